"""What does a cribbage hand score, over every four cards and starter? A game of your own, partly in plain Python."""

from collections import Counter
from itertools import combinations, groupby
from math import comb, prod

from handquery import ACE, JACK, SUITS, Hand, any_of, deal, distinct, feature, has, when


def by_ranks(hand: Hand) -> int:
    """It reads only `hand.ranks`, so it runs once for each set of ranks, not once for each hand."""
    held = Counter(1 if rank == ACE else int(rank) for rank in hand.ranks)
    pips = [min(rank, 10) for rank in held.elements()]
    fifteens = sum(sum(some) == 15 for size in range(2, 6) for some in combinations(pips, size))
    pairs = sum(comb(copies, 2) for copies in held.values())
    stretches = [list(stretch) for _, stretch in groupby((held[rank] for rank in range(1, 14)), bool)]
    return 2 * fifteens + 2 * pairs + sum(len(run) * prod(run) for run in stretches if len(run) >= 3)


nobs = any_of(has(JACK & suit).of("hand") & has(suit).of("starter") for suit in SUITS)
flush = when(distinct("suit") == 1, 5, distinct("suit").of("hand") == 1, 4, 0)
score = (feature(by_ranks) + nobs + flush).named("score")

table = deal(hand=4, starter=1).group_by(score).count()
print(table)
print(f"The mean is {sum(points * n for points, n in table.items()) / table.total:.4f}.")

# 29 takes three fives and the jack of the fourth five's suit. 28 is four fives and any other ten-card.
assert (table[29], table[28], table[19]) == (4, 16 * 5 - 4, 0)
