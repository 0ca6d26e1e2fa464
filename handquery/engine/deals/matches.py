"""What a way of counting gives, and the hands that it counted, as a listing."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random
from typing import Any, Protocol

import numpy as np

from handquery.basics.integers import Array, integers
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.dealing import as_indices, batches
from handquery.engine.deals.space import Listing, RandomDeals, Space


class Counted(Protocol):
    """What a method gives. Each end has a value of the key, and a number of hands or, with rules, a chance.

    End 0 stands for the hands that fail the conditions, and has neither.
    """

    values: list[Any]
    counts: list[Any]

    def summary(self) -> str:
        """How it was counted, as the subject of a sentence in `explain()`."""


class Listable(Counted, Protocol):
    """What a method gives for a deal of fixed sizes."""

    space: Space

    def deal(self, ends: Array, indices: Array) -> Batch:
        """For each end, the hand at that index among those that reach it."""

    def drawn(self, ends: Array, indices: Array, random: Random) -> Batch:
        """The same, for indices that are random."""


class Chances:
    """What a method gives for a deal that goes by chance: that the conditions hold, and the key has each value.

    If the question lists hands, `source` deals those that meet the conditions. If it lists the options of a choice,
    they are the values, and each has its worth in the place of a chance.
    """

    def __init__(
        self, summary: str, chances: Iterable[tuple[Any, Any]] = (), source: RandomDeals | None = None
    ) -> None:
        self._summary, self.source = summary, source
        self.values, self.counts = map(list, zip((None, 0), *chances, strict=True))

    def summary(self) -> str:
        return self._summary


def items_at(counted: Listable, ends: Sequence[int], indices: Sequence[int]) -> list[Any]:
    space, found = counted.space, []
    for start, stop in batches(0, len(ends), len(space.pool), first=len(ends)):
        found += space.items(counted.deal(np.array(ends[start:stop]), integers(indices[start:stop], space.total)))
    return found


class Matches(Listing):
    """The hands that were counted, listed end by end in a given order."""

    space: Space
    total: int

    def __init__(self, counted: Listable, ends: Sequence[int]) -> None:
        self._counted, self._ends, self.space = counted, np.array(ends, np.intp), counted.space
        self._starts = integers(list(accumulate((counted.counts[end] for end in ends), initial=0)), self.space.total)
        self.total = int(self._starts[-1])

    def batch_at(self, indices: Sequence[int]) -> Batch:
        return self._counted.deal(*self._located(indices))

    def batch_drawn(self, number: int, random: Random) -> Batch:
        return self._counted.drawn(*self._located([random.randrange(self.total) for _ in range(number)]), random)

    def _located(self, indices: Sequence[int]) -> tuple[Array, Array]:
        index = as_indices(indices, self.space.total)
        groups = self._starts.searchsorted(index, "right") - 1
        return self._ends.take(groups), index - self._starts.take(groups)


class Held(Listing):
    """The deals of one batch."""

    space: Space
    total: int

    def __init__(self, space: Space, batch: Batch) -> None:
        self.space, self._batch, self.total = space, batch, batch.rows

    def batch_at(self, indices: Sequence[int]) -> Batch:
        return self._batch.take(as_indices(indices, self.total))
