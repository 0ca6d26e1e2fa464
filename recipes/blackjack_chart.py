"""Hit or stand? Blackjack's chart for hard totals. Here the dealer stands on every 17, and takes no hole card."""

from argparse import ArgumentParser
from fractions import Fraction
from functools import cache

from handquery import ACE, FACE, RANKS, TEN, Table, choose, count, deal, has, total, until, when

parser = ArgumentParser(description=__doc__)
parser.add_argument("upcards", nargs="*", type=int, help="the dealer's cards, from 2 to 11 for the ace")
parser.add_argument("--plot", metavar="FILE", help="save the chart as a picture")
arguments = parser.parse_args()

hard = total({ACE: 1, FACE: 10} | {rank: int(rank) for rank in RANKS if rank <= TEN})
points = when(has(ACE) & (hard <= 11), hard + 10, hard)
mine, dealers = points.of("mine", "hits"), points.of("up", "drawn")
is_natural = (dealers == 21) & (count().of("drawn") == 1)
winnings = when((mine > 21) | is_natural, -1, (dealers > 21) | (mine > dealers), 1, mine == dealers, 0, -1)


def gain_by_hitting(my_total: int, up: int) -> Fraction:
    """From an infinite shoe. For six decks, write deal(STANDARD * 6, ...) and drop replace=True."""
    stands = choose()
    game = deal(
        up=f"{'A' if up == 11 else up}s",
        mine=f"Th {my_total - 10}h",
        hits=until((mine >= 21) | stands),
        drawn=until(dealers >= 17),
        replace=True,
    )
    worth = game.choices(winnings)
    return worth[False] - worth[True]


TOTALS, UPCARDS = range(12, 19), sorted(set(arguments.upcards or range(2, 12)))
gains = {(up, my_total): gain_by_hitting(my_total, up) for up in UPCARDS for my_total in TOTALS}
print("    " + "".join(f"{up:>6}" for up in UPCARDS))
for my_total in TOTALS:
    print(f"{my_total:4}" + "".join(f"{'hit' if gains[up, my_total] > 0 else 'stand':>6}" for up in UPCARDS))
if arguments.plot:
    axes = Table(gains, ["the dealer's card", "my total"]).plot()
    axes.images[0].set(cmap="RdBu_r", clim=(-0.3, 0.3))
    axes.set_title("What a hit gains over standing")
    for (up, my_total), gain in gains.items():
        place = UPCARDS.index(up), TOTALS.index(my_total)
        axes.annotate(
            "hit" if gain > 0 else "stand", place, ha="center", color="white" if abs(gain) > 0.18 else "black"
        )
    axes.figure.savefig(arguments.plot)

# The same by a plain recursion. Once a hand is worth 12 without an ace, an ace can only count 1.
CARDS = [*range(1, 11), 10, 10, 10]


@cache
def standing(my_total: int, low: int, has_ace: bool) -> Fraction:
    theirs = low + 10 if has_ace and low <= 11 else low
    if theirs >= 17:
        return Fraction(1 if theirs > 21 else (my_total > theirs) - (my_total < theirs))
    return sum(standing(my_total, low + card, has_ace or card == 1) for card in CARDS) / Fraction(13)


def stand(my_total: int, up: int) -> Fraction:
    low = 1 if up == 11 else up
    results = [-1 if {low, card} == {1, 10} else standing(my_total, low + card, 1 in (low, card)) for card in CARDS]
    return sum(results) / Fraction(13)


@cache
def hit(my_total: int, up: int) -> Fraction:
    after = [my_total + card for card in CARDS]
    return sum(-1 if new > 21 else max(stand(new, up), hit(new, up)) for new in after) / Fraction(13)


assert all(gain == hit(my_total, up) - stand(my_total, up) for (up, my_total), gain in gains.items())
