"""What a way of counting gives, and the hands that it counted, as a listing."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from random import Random
from typing import Any, Protocol

from handquery.engine.spaces.dealing import batches
from handquery.engine.spaces.space import Space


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

    def deal(self, ends: Sequence[int], indices: Sequence[int]) -> list[Any]:
        """For each end, the hand at that index among those that reach it."""

    def drawn(self, ends: Sequence[int], indices: Sequence[int], random: Random) -> list[Any]:
        """The same, for indices that are random."""


class Matches:
    """The hands that were counted, listed end by end in a given order."""

    def __init__(self, counted: Listable, ends: Sequence[int]) -> None:
        self._counted, self._ends = counted, ends
        self._starts = list(accumulate((counted.counts[end] for end in ends), initial=0))
        self.total = self._starts[-1]

    def at(self, indices: Sequence[int]) -> list[Any]:
        return self._counted.deal(*self._located(indices))

    def draw(self, number: int, random: Random) -> list[Any]:
        return self._counted.drawn(*self._located([random.randrange(self.total) for _ in range(number)]), random)

    def between(self, start: int, stop: int) -> Iterator[Any]:
        ranges = batches(start, min(stop, self.total), len(self._counted.space.pool))
        return chain.from_iterable(self.at(range(*each)) for each in ranges)

    def _located(self, indices: Sequence[int]) -> tuple[list[int], list[int]]:
        groups = [bisect_right(self._starts, index) - 1 for index in indices]
        within = [index - self._starts[group] for index, group in zip(indices, groups, strict=True)]
        return [self._ends[group] for group in groups], within
