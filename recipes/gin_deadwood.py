"""How much deadwood is dealt at gin rummy? How often is a hand gin already, or good enough to knock?"""

import argparse
from itertools import combinations

from handquery import ACE, FACE, RANKS, TEN, Hand, count, distinct, hands, longest_run, most, unmatched

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=10, help="how many cards are dealt")
parser.add_argument("--plot", metavar="FILE", help="save the table as a chart")
arguments = parser.parse_args()

PIPS = {ACE: 1, FACE: 10} | {rank: int(rank) for rank in RANKS if rank <= TEN}
is_set = (count() >= 3) & (most("rank") == count())
is_run = (count() >= 3) & (distinct("suit") == 1) & (longest_run(ace="low") == count())
deadwood = unmatched(is_set, is_run, values=PIPS).named("deadwood")

table = hands(arguments.size).group_by(deadwood).count()
knocks = sum(table[points] for points in range(11))
print(table)
print(f"Gin: {table[0]:,} hands. A knock, with ten or less: {knocks:,} hands, or {knocks / table.total:.4%}.")
print(f"The mean deadwood is {sum(points * times for points, times in table.items()) / table.total:.3f}.")
if arguments.plot:
    table.plot().figure.savefig(arguments.plot)


def least_left(cards: frozenset[tuple[int, int]]) -> int:
    """By trying every meld of three, four or five cards. A longer run is two shorter ones."""
    left = [sum(min(rank, 10) for rank, _ in cards)]
    for meld in (meld for size in (3, 4, 5) for meld in combinations(sorted(cards), size)):
        (low, suit), (high, _) = meld[0], meld[-1]
        if low == high or meld == tuple((rank, suit) for rank in range(low, high + 1)):
            left.append(least_left(cards - set(meld)))
    return min(left)


def as_pairs(hand: Hand) -> frozenset[tuple[int, int]]:
    return frozenset((1 if card.rank == ACE else int(card.rank), hash(card.suit)) for card in hand)


# Hands that the count takes for knocks, and hands at random, are searched by a plain loop.
assert all(least_left(as_pairs(hand)) <= 10 for hand in hands(arguments.size).where(deadwood <= 10).sample(100, seed=1))
assert all(least_left(as_pairs(hand)) == deadwood(hand) for hand in hands(arguments.size).sample(100, seed=1))
