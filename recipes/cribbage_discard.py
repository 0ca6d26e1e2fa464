"""Which two of six cards should go to the crib? This counts the hand that is kept, and not the crib itself."""

from argparse import ArgumentParser
from collections import Counter
from fractions import Fraction
from itertools import combinations, groupby
from math import comb, prod

from handquery import ACE, JACK, STANDARD, Card, Hand, deal, discard

parser = ArgumentParser(description=__doc__)
parser.add_argument("cards", nargs="?", default="5h 5s 6d 7c Jh Qs", help="the six cards that were dealt")
try:
    dealt = Hand(parser.parse_args().cards)
except ValueError as error:
    parser.error(str(error))
if len(dealt) != 6:
    parser.error("Cribbage deals six cards.")


def score(hand: Hand, starter: Card) -> int:
    held = Counter(1 if card.rank == ACE else int(card.rank) for card in [*hand, starter])
    pips = [min(rank, 10) for rank in held.elements()]
    fifteens = sum(sum(some) == 15 for size in range(2, 6) for some in combinations(pips, size))
    pairs = sum(comb(copies, 2) for copies in held.values())
    stretches = [list(stretch) for _, stretch in groupby((held[rank] for rank in range(1, 14)), bool)]
    runs = sum(len(run) * prod(run) for run in stretches if len(run) >= 3)
    flush = 4 + (starter.suit == hand[0].suit) if len(set(hand.suits)) == 1 else 0
    nobs = any(card.rank == JACK and card.suit == starter.suit for card in hand)
    return 2 * fifteens + 2 * pairs + runs + flush + nobs


game = deal(hand=dealt, crib=discard("hand", size=2), starter=1)
discards = game.choices(lambda cards: score(cards.hand, cards.starter[0]))
print(discards)

# Cut each of the 46 starters in turn.
for crib, mean in discards.items():
    assert mean == Fraction(sum(score(dealt - crib, starter) for starter in STANDARD.without(dealt)), 46)
