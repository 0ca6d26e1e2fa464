"""Which cards should be held at video poker, and what does a whole pay table return under best play?"""

from argparse import ArgumentParser
from fractions import Fraction

from handquery import ACE, FACE, STANDARD, Hand, count, deal, discard, hands, most, poker, when

parser = ArgumentParser(description=__doc__)
parser.add_argument("cards", nargs="?", default="6h 6s 9h Jh 3h", help="the five cards that were dealt")
parser.add_argument("--game", action="store_true", help="also play every hand, which takes some seconds")
arguments = parser.parse_args()
try:
    dealt = Hand(arguments.cards)
except ValueError as error:
    parser.error(str(error))
if len(dealt) != 5:
    parser.error("Video poker deals five cards.")

# Jacks or Better, 9/6. A category that is missing here is an error, and does not pay 0 in silence.
PAYS = {
    poker.ROYAL_FLUSH: 800,
    poker.STRAIGHT_FLUSH: 50,
    poker.FOUR_OF_A_KIND: 25,
    poker.FULL_HOUSE: 9,
    poker.FLUSH: 6,
    poker.STRAIGHT: 4,
    poker.THREE_OF_A_KIND: 3,
    poker.TWO_PAIR: 2,
    poker.ONE_PAIR: 0,
    poker.HIGH_CARD: 0,
}
is_high_pair = (poker.category == poker.ONE_PAIR) & (most("rank").within(FACE | ACE) == 2)
payout = when(is_high_pair, 1, poker.category.map(PAYS))
final_payout = payout.of("hand", "new").named("pays")
redraw = {"thrown": discard("hand"), "new": count().of("thrown")}

discards = deal(hand=dealt, **redraw).choices(final_payout)
for thrown in list(discards)[:5]:
    print(f"Hold {str(dealt - thrown) or 'nothing':15} returns {discards[thrown]:.4f}")

# Play out every draw to the best hold that keeps two cards or more.
thrown = next(each for each in discards if len(each) <= 3)
returns = [payout(dealt - thrown + new) for new in hands(len(thrown), STANDARD.without(dealt))]
assert discards[thrown] == Fraction(sum(returns), len(returns))

if arguments.game:
    table = deal(hand=5, **redraw).best_play(final_payout).group_by(final_payout).probability()
    mean = sum(pays * chance for pays, chance in table.items())
    variance = sum(pays**2 * chance for pays, chance in table.items()) - mean**2
    print(f"{table}\nThe game returns {float(mean):.4%}, with a variance of {float(variance):.2f}.")
    # The return that is published for this pay table. Drop the check if you change it.
    assert round(float(mean), 6) == 0.995439
