"""From numbers to cards: the generator's recursion, steered by counts, for many hands at once."""

from collections.abc import Iterator, Sequence
from math import comb, prod

import numpy as np

from handquery.basics.integers import Array, dtype_for

_CELLS = 2_000_000  # hands times cards in one batch


def choose(free: Array, take: Array, ways: Array, index: Array) -> Array:
    """For each row, the `index`-th of the `ways` to take `take` of its free cards, in `all_hands` order.

    Of the ways to take k of n cards, the first k/n hold the first card. So the index says whether that card is taken.

    >>> choose(np.ones((1, 4), bool), take=np.array([2]), ways=np.array([6]), index=np.array([3])).tolist()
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


def split(places: Array, sizes: Sequence[int], index: Array) -> Iterator[Array]:
    """Deal each row's cards, given by their places in the deck, into parts. The last part changes fastest."""
    rows, ways = len(places), ways_to_split(places.shape[1], sizes)
    for i, size in enumerate(sizes):
        later = prod(ways[i + 1 :])
        if size == places.shape[1]:
            yield places
            places = places[:, :0]
            continue
        each: Array = np.full(rows, ways[i], dtype_for(ways[i]))
        taken = choose(np.ones(places.shape, bool), np.full(rows, size), each, index // later)
        yield places[taken].reshape(rows, size)
        places, index = places[~taken].reshape(rows, places.shape[1] - size), index % later


def batches(start: int, stop: int, cards: int, first: int = 32) -> Iterator[tuple[int, int]]:
    """Ranges that begin small, so that the first hand comes at once, and grow."""
    largest = max(1, _CELLS // max(cards, 64))
    size = min(first, largest)
    while start < stop:
        yield start, min(stop, start + size)
        start, size = start + size, min(largest, size * 4)
