"""For each row and each inner set: its class, and how it fares against the hidden sets.

The hidden sets that avoid my cards A and B are, by inclusion and exclusion,

    all - those with A - those with B + those with both.

So keep a count, for each small subset, of the hidden sets that hold it. To compare values, sweep up them in order: when
my value is reached, one count holds just the hidden sets that are lower, and another those that are no higher. No pair
of sets is ever visited.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.sets.colex import are_apart, places_with, sets_of, sets_under, signs_of, subsets_of
from handquery.engine.sets.shared import Shared
from handquery.engine.sets.values import Codes

_SETS_AT_ONCE, _COUNTS_AT_ONCE = 20_000, 250_000


class Look(NamedTuple):
    """A view, as a row and a set meet it."""

    codes: Codes
    groups: list[int]  # the shared ones that it reads
    reads_the_set: bool
    classes: Array  # [code] -> what it adds to the number of the joint class
    ranks: Array | None  # [code] -> the place of its value, if that is compared


class Met(NamedTuple):
    """Some inner sets of one class."""

    places: Array  # in the block, row after row
    own_class: int
    counts: Array  # [(relation, hidden class), set] -> the hidden sets that are lower, no higher, and all


class _Seen(NamedTuple):
    """Each is [row, set], or can be stretched to that."""

    classes: Array
    ranks: list[Array]
    apart: Array
    values: int = 1  # how many ranks there are


@dataclass
class Sweep:
    cards: int
    inner: int  # the size of its sets
    hidden: int
    own_looks: list[Look]
    hidden_looks: list[Look]
    own_classes: int
    hidden_classes: int

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    @cached_property
    def _sets(self) -> dict[int, Array]:
        return {size: sets_of(self.cards, size) for size in (self.inner, self.hidden)}

    @cached_property
    def _subsets(self) -> dict[int, tuple[Array, list[int]]]:
        return {size: subsets_of(sets, self.cards, min(self._sets)) for size, sets in self._sets.items()}

    @cached_property
    def _hidden_subsets(self) -> Array:
        return np.ascontiguousarray(self._subsets[self.hidden][0].T)

    @property
    def _width(self) -> int:
        """How many subsets an inner set and a hidden one can share."""
        return sets_under(self.cards, min(self.inner, self.hidden) + 1)

    @property
    def _float(self) -> type:
        """Floats multiply far faster than integers, and are exact while no sum passes their precision."""
        return np.float32 if comb(self.cards, self.hidden) * 2**self.inner < 2**24 else np.float64

    def classes(self, shared: Shared) -> Array:
        """With no hidden sets: [row, set] -> its class and relation. One past the last where the set meets the row."""
        classes, ranks, apart, _ = self._looked_at(shared, self.inner, self.own_looks)
        classes = 3 * classes + (np.sign(ranks[0] - ranks[1]) + 1 if len(ranks) == 2 else 1)
        return np.where(apart, classes, 3 * self.own_classes)

    def _looked_at(self, shared: Shared, size: int, looks: list[Look]) -> _Seen:
        sets, classes, ranks = self._sets[size], np.zeros((1, 1), np.int32), []
        for look in looks:
            places = places_with(shared.of(look.groups), sets if look.reads_the_set else sets[:0, :1], self.cards)
            codes = look.codes.array.take(places, mode="clip")
            classes = classes + look.classes.take(codes)
            ranks += [] if look.ranks is None else [look.ranks.take(codes)]
        return _Seen(classes, ranks, are_apart(shared.cards, sets, self.cards))

    def swept(self, shared: Shared) -> Iterator[Met]:
        """A few rows at a time, so that their counts stay in the processor's cache."""
        in_a_row = comb(self.cards, self.inner)
        rows = max(1, _COUNTS_AT_ONCE // max(in_a_row, self._width * self.hidden_classes))
        for first in range(0, len(shared.weights), rows):
            for places, own_class, counts in self._swept(shared.take(slice(first, first + rows))):
                yield Met(places + first * in_a_row, own_class, counts)

    def _swept(self, shared: Shared) -> Iterator[Met]:
        mine, hidden = _ranked_by_row(
            self._looked_at(shared, self.inner, self.own_looks), self._looked_at(shared, self.hidden, self.hidden_looks)
        )
        places, ranks = _in_order(mine.ranks[0], mine.apart)
        avoiding = self._avoiding(places, ranks, hidden)
        by_class, classes = _in_order(np.broadcast_to(mine.classes, mine.apart.shape).take(places), np.True_)
        for start, stop in _runs(classes):
            yield Met(places.take(by_class[start:stop]), int(classes[start]), avoiding.take(by_class[start:stop], 1))

    def _avoiding(self, places: Array, ranks: Array, hidden: _Seen) -> Array:
        """The sweep, for inner sets in the order of their values. It gives the counts of a `Met`."""
        own, masks = self._subsets[self.inner]
        width, signs = self._width, signs_of(masks, self._float)
        counts = np.zeros((3, self.hidden_classes, len(hidden.apart) * width), signs.dtype)
        cells, ends = self._hidden_cells(hidden, width)
        _count(counts[2], cells)
        rows, sets = _rows_and_sets(places, own.shape[1])
        firsts, reached, found = rows * width, [0, 0], np.empty((3, self.hidden_classes, len(places)), signs.dtype)
        for start, stop in _runs(ranks):
            for relation in 0, 1:
                end = ends[ranks[start] + relation]
                _count(counts[relation], cells[reached[relation] : end])
                reached[relation] = end
            found[..., start:stop] = signs @ counts.take(own.take(sets[start:stop], 1) + firsts[start:stop], 2)
        return found.reshape(-1, len(places))

    def _hidden_cells(self, hidden: _Seen, width: int) -> tuple[Array, list[int]]:
        """[set, subset] -> where it is counted, in the order of the sets' values. And where each value starts."""
        subsets, (places, ranks) = self._hidden_subsets, _in_order(hidden.ranks[0], hidden.apart)
        rows, sets = _rows_and_sets(places, len(subsets))
        classes = np.broadcast_to(hidden.classes, hidden.apart.shape).take(places)
        cells = subsets.take(sets, 0) + ((classes * len(hidden.apart) + rows) * width)[:, None]
        return cells, ranks.searchsorted(np.arange(hidden.values + 1, dtype=np.int32)).tolist()


def _ranked_by_row(*sides: _Seen) -> list[_Seen]:
    """A row has few of the values, so a sweep up its own is far shorter than one up them all."""
    rows, ranks = len(sides[0].apart), [side.ranks[0] if side.ranks else np.zeros((1, 1), int) for side in sides]
    occurs = np.zeros((rows, 1 + max(int(own.max()) for own in ranks)), bool)
    places = [own + np.arange(0, occurs.size, occurs.shape[1])[:, None] for own in ranks]
    for own in places:
        occurs.ravel()[own] = True
    dense = occurs.cumsum(axis=1, dtype=np.int32)
    values = int(dense[:, -1].max()) + 1
    return [side._replace(ranks=[dense.take(own)], values=values) for side, own in zip(sides, places, strict=True)]


def _count(counts: Array, cells: Array) -> None:
    np.add.at(counts.ravel(), cells.ravel(), counts.dtype.type(1))


def _in_order(keys: Array, apart: Any) -> tuple[Array, Array]:
    """The places of the sets that are apart from their rows, by their keys. Keys of two bytes sort in one pass."""
    last = int(keys.max()) + 1
    keys = np.where(apart, keys.astype(np.min_scalar_type(last)), last).ravel()
    places = keys.argsort(kind="stable")[: np.count_nonzero(keys != last)]
    return places, keys.take(places).astype(np.int32)


def _runs(keys: Array) -> Iterator[tuple[int, int]]:
    """The start and the end of each stretch of equal keys. A long one is cut up."""
    starts = np.union1d((keys[1:] != keys[:-1]).nonzero()[0] + 1, np.arange(0, len(keys), _SETS_AT_ONCE))
    return pairwise([*starts.tolist(), len(keys)])


def _rows_and_sets(places: Array, in_a_row: int) -> tuple[Array, Array]:
    """As np.divmod, which is several times slower."""
    rows = places // in_a_row
    return rows, places - rows * in_a_row
