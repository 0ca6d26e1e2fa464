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

    def take(self, rows: slice | Array) -> "Shared":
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
        self.all = np.array(sorted(found), np.min_scalar_type(-self.cards))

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
        return (keys // self.cards ** np.arange(turns - 1, -1, -1)[:, None] % self.cards).astype(self.all.dtype)

    def shared(self, sizes: tuple[int, ...]) -> Shared:
        """Card by card. Without its last card, a row that stands for its images still does, so only such rows grow."""
        rows = Shared((), np.zeros((0, 1), self.all.dtype), np.ones(1, int))
        for group, size in enumerate(sizes):
            for held in range(1, size + 1):
                begun = *sizes[:group], held
                pieces = np.array_split(rows.cards, 1 + len(rows.weights) // _ROWS_AT_ONCE, axis=1)
                found = [self._least_of(self._longer(some, ascending=held > 1), begun) for some in pieces]
                rows = Shared(begun, *map(np.hstack, zip(*found, strict=True)))
        return rows._replace(sizes=sizes)

    def _least_of(self, cards: Array, sizes: tuple[int, ...]) -> tuple[Array, Array]:
        """The rows that stand for their images, and how many those are."""
        own, repeats = self.keys(cards, sizes), np.ones(cards.shape[1], int)
        for renaming in self.all[1:]:
            image = self.keys(renaming.take(cards), sizes)
            stays = (image >= own).nonzero()[0]
            cards, own, repeats = cards.take(stays, 1), own.take(stays), (repeats + (image == own)).take(stays)
        return cards, len(self.all) // repeats

    def _longer(self, cards: Array, ascending: bool) -> Array:
        every = np.arange(self.cards)
        is_free = (cards[:, :, None] != every).all(axis=0)
        rows, more = (is_free & (every > cards[-1, :, None]) if ascending else is_free).nonzero()
        return np.vstack([cards.take(rows, 1), more.astype(cards.dtype)])


def _closed(renamings: set[tuple[int, ...]]) -> set[tuple[int, ...]]:
    products = {tuple(first[place] for place in second) for first in renamings for second in renamings}
    return renamings if products == renamings else _closed(products)
