"""Backward over sets: a table of worths for fewer cards sums the table for more, and a choice is a maximum of tables.

A *play* is an option for each choice so far. Each play has a table for the objective, and one for each other thing that
is asked, which follows the objective's best options. Most of those are multiples of each other, as when a bet is
doubled, so each is kept as a column and a factor.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product
from math import comb, prod
from operator import add
from typing import NamedTuple

import numpy as np
from more_itertools import all_equal, flatten, map_reduce

from handquery.basics.integers import Array, dtype_for, values_in
from handquery.engine.deals.dealing import ways_to_split
from handquery.engine.sets.colex import places_of, places_renamed, sets_of
from handquery.engine.sets.shared import Renamings, Shared

Use = tuple[int, int]  # a column, and a factor
Plays = Mapping[tuple[int, ...], tuple[Use, ...]]
_CACHED = 50_000  # cells that stay in the processor's cache


class Picks(NamedTuple):
    """Best play at one choice, for some rows."""

    keys: Array  # of the rows, ascending
    best: Mapping[tuple[int, ...], Array]  # by the play so far: [row, inner set] -> option, or one for all


@dataclass
class Worths:
    shared: Shared
    inner: int  # the size of its sets
    columns: list[Array]  # [row, inner set] -> the sum over all that is still to be dealt, or 0 if they share a card
    plays: Plays
    bound: int  # on any worth
    whole: int  # in how many ways the rest can be dealt
    renamings: Renamings
    picks: tuple[list[Picks], ...] = ()  # of each choice that has been made, the last first, block by block

    def table(self, use: Use) -> Array:
        return self.columns[use[0]] if use[1] == 1 else self.columns[use[0]] * use[1]

    def _growing(self, ways: int, more: int = 1) -> "Worths":
        columns: list[Array] = [
            column.astype(dtype_for(self.bound * ways * more), copy=False) for column in self.columns
        ]
        return replace(self, columns=columns, bound=self.bound * ways, whole=self.whole * ways)

    def with_inner(self, size: int) -> "Worths":
        """Summed over the inner cards that come later."""
        cards, rows = self.renamings.cards, len(self.shared.weights)
        if size == self.inner:
            return self
        grown = self._growing(comb(cards - len(self.shared.cards) - size, self.inner - size))
        if not size:
            return replace(grown, inner=0, columns=[each.sum(axis=1, keepdims=True) for each in grown.columns])
        sums = [np.zeros((rows, comb(cards, size)), each.dtype) for each in grown.columns]
        sets = sets_of(cards, self.inner)
        for turns in combinations(range(self.inner), size):
            places = (np.arange(rows)[:, None] * comb(cards, size) + places_of(sets[list(turns)], cards)).ravel()
            for total, column in zip(sums, grown.columns, strict=True):
                np.add.at(total.ravel(), places, column.ravel())
        return replace(grown, inner=size, columns=sums)

    def chosen(self) -> "Worths":
        """With the last choice made."""
        options = map_reduce(self.plays, lambda play: play[:-1], self.plays.__getitem__, tuple)
        columns, made = list(self.columns), {own: (np.zeros((1, 1), np.int8), own[0]) for own in options.values()}
        made |= {own: self._best_of(own, columns) for own in made if not all_equal(own)}
        used = list(dict.fromkeys(column for _, uses in made.values() for column, _ in uses))
        plays = {play: tuple((used.index(column), n) for column, n in made[own][1]) for play, own in options.items()}
        keys = self.renamings.keys(self.shared.cards, self.shared.sizes)
        picks = Picks(keys, {play: made[own][0] for play, own in options.items()})
        return replace(self, columns=[columns[each] for each in used], plays=plays, picks=(*self.picks, [picks]))

    def _best_of(self, options: tuple[tuple[Use, ...], ...], columns: list[Array]) -> tuple[Array, tuple[Use, ...]]:
        """The best option, with ties to the first, and what it gives. It adds the columns that it needs."""
        objective, *others = zip(*options, strict=True)
        top, best = self.table(objective[0]), np.zeros(self.columns[0].shape, np.min_scalar_type(len(options)))
        for option, table in enumerate(map(self.table, objective[1:]), 1):
            best, top = np.maximum(best, (table > top) * best.dtype.type(option)), np.maximum(top, table)
        found = {uses: uses[0] for uses in (objective, *others) if all_equal(uses)}
        for uses in objective, *others:
            if uses not in found:
                are_taken = (best == option for option in range(len(uses)))
                columns.append(top if uses == objective else np.select(list(are_taken), list(map(self.table, uses))))
                found[uses] = len(columns) - 1, 1
        return best, tuple(found[uses] for uses in (objective, *others))

    def onto(self, target: Shared) -> "Worths":
        """What these rows add to those of fewer shared cards. Add up all such, and then ask for `evened`."""
        renamings, sizes = self.renamings, self.shared.sizes
        fewer = [more - less for more, less in zip(sizes, target.sizes, strict=True)]
        ways = prod(ways_to_split(renamings.cards - len(target.cards) - self.inner, fewer))
        grown = self._growing(ways, more=len(renamings.all))
        weighed = np.empty(
            (len(self.shared.weights), len(self.columns), self.columns[0].shape[1]), grown.columns[0].dtype
        )
        for place, column in enumerate(grown.columns):
            np.multiply(column, self.shared.weights[:, None], out=weighed[:, place])
        kept, holders = _kept_cards(self, target)
        keys = renamings.keys_of_images(kept, target.sizes)
        rows, taken = renamings.keys(target.cards, target.sizes).searchsorted(keys.min(axis=0)), keys.argmin(axis=0)
        totals = np.zeros((len(target.weights), *weighed.shape[1:]), weighed.dtype)
        for renaming in values_in(taken).tolist():
            sources, own = self._sources(renaming), (taken == renaming).nonzero()[0]
            for some in np.array_split(own, 1 + len(own) * weighed[0].size // _CACHED):
                totals[rows[some]] += _sums(weighed, [holders[each] for each in some]).take(sources, 2)
        return replace(grown, shared=target, columns=list(totals.swapaxes(0, 1)))

    def plus(self, other: "Worths") -> "Worths":
        picks = tuple(map(add, self.picks, other.picks))
        return replace(self, columns=list(map(np.add, self.columns, other.columns)), picks=picks)

    def evened(self) -> "Worths":
        """Each row that was added stood for all of its images.

        Those that reach the same row differ by its own symmetries.
        """
        keys = self.renamings.keys_of_images(self.shared.cards, self.shared.sizes)
        sums = [np.zeros_like(column) for column in self.columns]
        for renaming, stays in enumerate(keys == keys[0]):
            sources = self._sources(renaming)
            for total, column in zip(sums, self.columns, strict=True):
                total[stays] += column[stays].take(sources, 1)
        return replace(self, columns=[total // len(keys) for total in sums])

    def _sources(self, renaming: int) -> Array:
        """[inner set] -> the one that is renamed to it."""
        return places_renamed(self.renamings.all[renaming].argsort(), self.inner)


def _kept_cards(worths: Worths, target: Shared) -> tuple[Array, list[Array]]:
    """The different sets that are left of the rows' cards, and the rows that hold each."""
    shared, renamings = worths.shared, worths.renamings
    turns = [range(sum(shared.sizes[:group]), sum(shared.sizes[: group + 1])) for group in range(len(shared.sizes))]
    ways = product(*map(combinations, turns, target.sizes))
    keys = np.concatenate([renamings.keys(shared.cards[list(flatten(way))], target.sizes) for way in ways])
    order = keys.argsort()
    different, starts = np.unique(keys.take(order), return_index=True)
    return renamings.cards_of(different, len(target.cards)), np.split(order % len(shared.weights), starts[1:])


def _sums(rows: Array, groups: list[Array]) -> Array:
    return np.array([rows.take(group, 0).sum(axis=0) for group in groups], rows.dtype).reshape(-1, *rows.shape[1:])
