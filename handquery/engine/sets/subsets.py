"""Every subset of every hand, as a place in one flat table.

The sets of each size lie together, in `colex` order. So the place of a subset is that of a smaller one plus one more
binomial. A subset of a hand is known by a
*mask*, with a bit for each card that it keeps. Of four cards, the hand of the second and the fourth has these:

>>> subsets = Subsets(cards=4, largest=2)
>>> subsets.places(np.array([[1], [3]])).ravel().tolist()  # none, the second, the fourth, both
[0, 2, 4, 9]
"""

from collections.abc import Iterator
from functools import cache, partial
from math import comb

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.sets.colex import sets_of

_MOST_CELLS = 2**18  # with more, a batch no longer stays in the processor's cache


class Subsets:
    def __init__(self, cards: int, largest: int) -> None:
        self._cards, self._sets = cards, cache(partial(sets_of, cards))
        sizes = [comb(cards, size) for size in range(largest + 1)]
        self.total = sum(sizes)
        # [size, card] -> how much further on a set of that size lies, once it gains that card as its highest.
        self._steps = np.array(
            [[sizes[size] + comb(card, size + 1) for card in range(cards)] for size in range(largest)]
        )

    def hands(self, size: int) -> Iterator[tuple[slice, Array]]:
        """All of that size, in batches. Each is their indices, and [turn, row] -> card, ascending."""
        total, rows = comb(self._cards, size), max(1, _MOST_CELLS >> size)
        for start in range(0, total, rows):
            indices = np.arange(start, min(total, start + rows))
            yield slice(start, start + rows), self.hands_at(size, indices)

    def hands_at(self, size: int, indices: Array) -> Array:
        return self._sets(size).take(indices, 1).astype(np.intp)

    def places(self, hands: Array) -> Array:
        """[mask, row] -> place."""
        places = np.zeros((2 ** len(hands), hands.shape[1]), np.intp)
        for turn, cards in enumerate(hands):
            steps = self._steps[: turn + 1].take(cards, 1)
            for mask in range(2**turn):
                np.add(places[mask], steps[mask.bit_count()], out=places[mask + 2**turn])
        return places


def without_supersets(totals: Array) -> Array:
    """From the total of all that holds each subset, to the total of all that holds it and no more of the hand.

    This is inclusion and exclusion, one card at a time. It changes the array, which is [mask, row].

    >>> without_supersets(np.array([[10], [4], [5], [1]])).ravel().tolist()
    [2, 3, 4, 1]
    """
    for turn in range(len(totals).bit_length() - 1):
        halves = totals.reshape(-1, 2, 2**turn * totals.shape[1])
        halves[:, 0] -= halves[:, 1]
    return totals
