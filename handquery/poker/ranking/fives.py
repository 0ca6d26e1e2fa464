"""Finding the best five ranks of a category, with bit masks.

A mask has bit `r` set for each rank `r`. `levels[n]` is the mask of the ranks held at least `n` times, so `levels[0]`
has them all. A five is five ranks as hexadecimal digits, the most significant first: kings over fours is 0xDDD44.
A greater five is better within its category, and 0 is none.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import product
from operator import lshift

ACE = 14
EVERY_RANK = 0b111111111111100
ROYAL = 0xEDCBA
PLACE = 16**5  # a score is a category's place in the order times this, plus its five

Levels = Sequence[int]


def levels_of(ranks: Iterable[int]) -> list[int]:
    levels = [EVERY_RANK, 0, 0, 0, 0, 0]
    for rank in ranks:
        bit, times = 1 << rank, 1
        while times < 5 and levels[times] & bit:
            times += 1
        levels[times] |= bit
    return levels


def digits(five: int) -> list[int]:
    """The ranks of a five. A hand of fewer cards has fewer."""
    return [rank for shift in (16, 12, 8, 4, 0) if (rank := five >> shift & 15)]


def packed(ranks: Iterable[int]) -> int:
    return sum(map(lshift, ranks, (16, 12, 8, 4, 0)))


def cut(five: int, size: int) -> int:
    """Its first so many ranks, for rules under which fewer than five cards play."""
    return five >> 4 * (5 - size) << 4 * (5 - size)


def top(mask: int, number: int) -> int:
    """The mask of the highest so many ranks."""
    for _ in range(mask.bit_count() - number):
        mask &= mask - 1
    return mask


@lru_cache(maxsize=2**13)
def singles(mask: int) -> int:
    """The five highest ranks, once each."""
    return packed(rank for rank in range(ACE, 0, -1) if mask >> rank & 1)


def grouped(sizes: tuple[int, ...], levels: Levels, wilds: int) -> int:
    """Groups of these sizes, then kickers, with the wild cards spent in the best way."""
    if not wilds:
        return _grouped(sizes, (0,) * len(sizes), levels, 0)
    ways_to_spend = product(*(range(min(size, wilds) + 1) for size in sizes))
    return max(_grouped(sizes, spent, levels, wilds - sum(spent)) for spent in ways_to_spend if sum(spent) <= wilds)


def _grouped(sizes: tuple[int, ...], spent: tuple[int, ...], levels: Levels, spare: int) -> int:
    ranks: list[int] = []
    unused = EVERY_RANK
    for size, wilds in zip(sizes, spent, strict=True):
        rank = (levels[size - wilds] & unused).bit_length() - 1
        if rank < 0:
            return 0
        ranks += [rank] * size
        unused &= ~(1 << rank)
    if sizes == (2, 2):
        ranks.sort(reverse=True)
    kickers = levels[1] & unused | (top(unused & ~levels[1], spare) if spare else 0)
    return packed(ranks) | singles(kickers) >> 4 * len(ranks)


def flush(levels: Levels, wilds: int, size: int) -> int:
    """From the levels of one suit. A wild card is an ace, even beside the real one."""
    held = [rank for level in levels[1:] for rank in digits(singles(level))]
    ranks = [ACE] * min(wilds, 5) + sorted(held, reverse=True)
    return packed(ranks[:size]) if len(ranks) >= size else 0


@cache
def straights(lowest: int, size: int = 5) -> list[tuple[int, int]]:
    """Each straight's mask and five, best first. The ace plays below the lowest rank."""
    ladder = [*range(ACE, lowest - 1, -1), ACE]
    runs = [run for i in range(len(ladder)) if len(set(run := ladder[i : i + size])) == size]
    return [(sum(1 << rank for rank in run), packed(run)) for run in runs]


@lru_cache(maxsize=2**13)
def straight(mask: int, wilds: int = 0, lowest: int = 2, size: int = 5) -> int:
    return next((five for run, five in straights(lowest, size) if (mask & run).bit_count() + wilds >= size), 0)
