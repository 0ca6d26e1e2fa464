"""The cards of the outer loop, such as a board: one row for each way to deal them, up to suits.

Of the 22,100 flops, 1,755 differ by more than the names of their suits. Each row has a weight, which is how many it
stands for.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce
from toolz import dissoc

from handquery.basics.integers import Array
from handquery.cards.card import Card

_ROWS_AT_ONCE = 20_000


class Shared(NamedTuple):
    sizes: tuple[int, ...]  # of the groups of parts, each of which is one set
    cards: Array  # [turn, row] -> card, group after group
    weights: Array

    def of(self, groups: Sequence[int]) -> Array:
        spans = list(pairwise(accumulate(self.sizes, initial=0)))
        return self.cards[[turn for group in groups for turn in range(*spans[group])]]

    def take(self, rows: slice) -> "Shared":
        return Shared(self.sizes, self.cards[:, rows], self.weights[rows])


class Renamings:
    """The ways to trade suits that change nothing. Each gives the new place of every card of the pool."""

    def __init__(self, pool: Sequence[Card], is_kept_by: Callable[[Array], bool]) -> None:
        self.cards, found = len(pool), {tuple(range(len(pool)))}
        suits = map_reduce(range(len(pool)), lambda place: pool[place].suit)
        for first, second in combinations([*dissoc(suits, None).values()][:5], 2):
            if [pool[place].rank for place in first] == [pool[place].rank for place in second]:
                swap = np.arange(len(pool))
                swap[first + second] = second + first
                if tuple(swap.tolist()) not in found and is_kept_by(swap):
                    found = _closed(found | {tuple(swap.tolist())})
        self.all = np.array(sorted(found), np.int8)

    def keys(self, cards: Array, sizes: tuple[int, ...]) -> Array:
        """A number for each row: its cards as digits, ascending within each group."""
        keys = np.zeros(cards.shape[1], np.int64)
        for start, stop in pairwise(accumulate(sizes, initial=0)):
            for own in np.sort(cards[start:stop], axis=0):
                keys = keys * self.cards + own
        return keys

    def keys_of_images(self, cards: Array, sizes: tuple[int, ...]) -> Array:
        """[renaming, row]. The row with the least key stands for all of its images."""
        return np.array([self.keys(renaming.take(cards), sizes) for renaming in self.all])

    def cards_of(self, keys: Array, turns: int) -> Array:
        return (keys // self.cards ** np.arange(turns - 1, -1, -1)[:, None] % self.cards).astype(np.int8)

    def shared(self, sizes: tuple[int, ...]) -> Shared:
        """Card by card: each row so far takes each other card, and the results are merged up to suits."""
        cards = np.zeros((0, 1), np.int8)
        for turns in range(1, sum(sizes) + 1):
            begun = tuple(np.diff(np.minimum(list(accumulate(sizes, initial=0)), turns)).tolist())
            keys = [np.unique(self.keys_of_images(self._longer(some), begun).min(axis=0)) for some in _pieces(cards)]
            cards = self.cards_of(np.unique(np.concatenate(keys)), turns)
        images = (self.keys_of_images(some, sizes) for some in _pieces(cards))
        return Shared(sizes, cards, np.concatenate([len(each) // (each == each[0]).sum(axis=0) for each in images]))

    def _longer(self, cards: Array) -> Array:
        rows, more = (cards[:, :, None] != np.arange(self.cards)).all(axis=0).nonzero()
        return np.vstack([cards.take(rows, 1), more.astype(np.int8)])


def _pieces(cards: Array) -> list[Array]:
    return np.array_split(cards, 1 + cards.shape[1] // _ROWS_AT_ONCE, axis=1)


def _closed(renamings: set[tuple[int, ...]]) -> set[tuple[int, ...]]:
    products = {tuple(first[place] for place in second) for first in renamings for second in renamings}
    return renamings if products == renamings else _closed(products)
