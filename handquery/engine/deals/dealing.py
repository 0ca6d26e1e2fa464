"""From numbers to cards: the generator's recursion, steered by counts, for many hands at once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb, prod

import numpy as np

from handquery.basics.integers import FITS, Array, dtype_for, integers
from handquery.engine.deals.batch import most_rows


def taken_at(free: Array, take: Array, ways: Array, index: Array) -> Array:
    """For each row, the `index`-th of the `ways` to take `take` of its free cards, in `all_hands` order.

    Of the ways to take k of n cards, the first k/n hold the first card. So the index says whether that card is taken.

    >>> taken_at(np.ones((1, 4), bool), take=np.array([2]), ways=np.array([6]), index=np.array([3])).tolist()
    [[False, True, True, False]]
    """
    dtype = dtype_for(int(ways.max()) * free.shape[1])
    ways, index, take = ways.astype(dtype), index.astype(dtype), take.astype(np.int64)
    left, taken = free.sum(axis=1), np.zeros(free.shape, bool, order="F")
    for card in range(free.shape[1]):
        is_free = free[:, card]
        with_card = ways * (take * is_free) // np.maximum(left, 1)
        taken[:, card] = is_taken = index < with_card
        index -= with_card * ~is_taken
        ways = np.where(is_taken, with_card, ways - with_card)
        take -= is_taken
        left -= is_free
    return taken


def ways_to_split(cards: int, sizes: Sequence[int]) -> list[int]:
    """The ways to deal each part in turn."""
    return [comb(cards - sum(sizes[:i]), size) for i, size in enumerate(sizes)]


def combinations_at(cards: int, size: int, index: Array) -> Array:
    """[row, turn] -> card: for each row, the `index`-th way to take `size` of the cards, in `all_hands` order.

    Counted from the last, the hands whose first card has n cards after it begin at comb(n, size). So a search among
    those numbers finds the first card, and what is left of the index finds the others.

    >>> combinations_at(4, 2, np.array([0, 3])).tolist()
    [[0, 1], [1, 2]]
    """
    ways = comb(cards, size)
    from_the_last, picks = ways - 1 - integers(index, ways), np.empty((size, len(index)), np.intp)
    for turn in range(size):
        starts = _binomials(size - turn, cards - turn, ways)
        after = starts.searchsorted(from_the_last, "right") - 1
        picks[turn], from_the_last = cards - 1 - after, from_the_last - starts.take(after)
    return picks.T


@lru_cache(maxsize=64)
def _binomials(size: int, cards: int, bound: int) -> Array:
    starts = [0] * min(size, cards)
    for after in range(size, cards):
        starts.append(starts[-1] * after // (after - size) if after > size else 1)
    return integers(starts, bound)


def split(places: Array, sizes: Sequence[int], index: Array) -> Iterator[Array]:
    """Deal each row's cards, given by their places in the deck, into parts. The last part changes fastest."""
    rows, ways = len(places), ways_to_split(places.shape[1], sizes)
    for i, size in enumerate(sizes):
        cards, later = places.shape[1], prod(ways[i + 1 :])
        if size == cards:
            yield places
            places = places[:, :0]
            continue
        picks = combinations_at(cards, size, index // later if later > 1 else index)
        yield np.take_along_axis(places, picks, 1)
        if i < len(sizes) - 1:
            is_left = np.ones(places.shape, bool)
            np.put_along_axis(is_left, picks, False, 1)
            places, index = places[is_left].reshape(rows, cards - size), index % later


def as_indices(indices: Sequence[int], total: int) -> Array:
    if isinstance(indices, range) and total < FITS:
        return np.arange(indices.start, indices.stop, indices.step)
    return integers(indices, total)


def batches(start: int, stop: int, cards: int, first: int = 32) -> Iterator[tuple[int, int]]:
    """Ranges that begin small, so that the first hand comes at once, and grow."""
    largest = most_rows(cards)
    size = min(first, largest)
    while start < stop:
        yield start, min(stop, start + size)
        start, size = start + size, min(largest, size * 4)
