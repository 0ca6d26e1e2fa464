"""Which cards should be held in 9/6 Jacks or Better? Usage: video_poker.py ["6h 6s 9h Jh 3h"]"""

from argparse import ArgumentParser
from fractions import Fraction

from handquery import ACE, FACE, STANDARD, Hand, deal, hands, maximum, most, poker

parser = ArgumentParser(description=__doc__)
parser.add_argument("cards", nargs="?", default="6h 6s 9h Jh 3h")
try:
    dealt = Hand(parser.parse_args().cards)
except ValueError as error:
    parser.error(str(error))
if len(dealt) != 5:
    parser.error("Video poker deals five cards.")

pays = dict(zip(poker.Category, [0, 0, 2, 3, 4, 6, 9, 25, 50, 800], strict=False))
high_pair = most("rank").within(FACE | ACE) >= 2
payout = maximum(poker.category.map(pays.get), 1 * high_pair)


def worth(held: Hand) -> Fraction:
    """The discards are a part of the deal too, so that they are not drawn again."""
    return deal(held=held, discards=dealt - held, draw=5 - len(held)).mean(payout.of("held", "draw"))


holds = {held: worth(held) for size in range(6) for held in dealt.subhands(size)}
ranked = sorted(holds, key=holds.__getitem__, reverse=True)
for held in ranked[:5]:
    print(f"Hold {str(held) or 'nothing':15} returns {float(holds[held]):.4f}")

# Play out every draw to the best hold that keeps two cards or more.
held = next(each for each in ranked if len(each) >= 2)
returns = [payout(held + draw) for draw in hands(5 - len(held), STANDARD.without(dealt))]
assert holds[held] == Fraction(sum(returns), len(returns))
