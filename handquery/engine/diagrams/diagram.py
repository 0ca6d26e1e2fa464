"""The decision diagram: the recursion that deals hands, with the branches that are alike merged.

A diagram is a table for each layer of cards that it reads. A table leads from a vertex, by a way to share that
layer's cards among the parts, to a vertex of the next. At every depth vertex 0 is dead, and vertex 1 is the root.

Here two layers hold one ace each, and a column says whether it is taken. The diagram counts the aces.

>>> columns, _ = as_columns([0, 1])
>>> first = Step(columns, np.array([[0, 0], [1, 2]], np.int32), width=3)
>>> second = Step(columns, np.array([[0, 0], [1, 2], [2, 3]], np.int32), width=4)
>>> aces = Diagram({0: first, 1: second}, ends=np.arange(4, dtype=np.int32), values=[DEAD, 0, 1, 2])

A function of the count only gives the ends new values. Reducing then finds, unasked, that after one ace the other
no longer matters: vertex 2 of the second step leads to True either way.

>>> has_ace = reduced(aces.valued([n > 0 for n in (0, 1, 2)]), {})
>>> has_ace.values[1:], has_ace.steps[1].table.tolist()
([False, True], [[0, 0], [1, 2], [2, 2]])
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from more_itertools import flatten

from handquery.basics.integers import Array
from handquery.engine.diagrams.tables import different_rows, positions, with_new_names
from handquery.expressions.lowered.values import identity, is_simple

# For each choice of a layer, the column that it falls in. Choices that a diagram cannot tell apart share one.
# These are the bytes of an int32 array, so that they can be hashed.
Columns: TypeAlias = bytes


class _Dead(Enum):
    DEAD = 0
    __hash__ = object.__hash__


DEAD = _Dead.DEAD
_NO_VALUES = frozenset([_Dead, type(None)])


class Step(NamedTuple):
    columns: Columns
    table: Array  # [vertex, column] -> next vertex
    width: int  # how many vertices it leads to, the dead one included

    def move(self, vertices: Array, columns: Array) -> Array:
        return self.table.take(vertices, 0).take(columns, 1)


class Addition(NamedTuple):
    """A tally's step. Its vertex is the sum so far, so it needs no table."""

    columns: Columns
    amounts: Array
    width: int

    def move(self, vertices: Array, columns: Array) -> Array:
        return vertices[:, None] + self.amounts.take(columns)


@dataclass
class Diagram:
    steps: dict[int, Step]  # by layer, ascending; the layers that it does not read are left out
    ends: Array  # last vertex -> place in `values`
    values: list[Any]  # the first is DEAD
    reads: frozenset[int] = frozenset()  # slots
    bounds: frozenset[Hashable] = frozenset()  # the constraints that are built in, as edges to the dead vertex
    is_reduced: bool = False

    @property
    def is_empty(self) -> bool:
        return len(self.values) == 1

    @property
    def width(self) -> int:
        return max([step.width for step in self.steps.values()], default=2)

    @cached_property
    def nbytes(self) -> int:
        return sum(step.table.nbytes for step in self.steps.values()) + 100 * len(self.values)

    def under(self, columns: Mapping[int, Columns]) -> "Diagram":
        """The same tables, read by other columns: for hearts, say, where they were made for spades."""
        pairs = zip(columns.items(), self.steps.values(), strict=bool(self.steps))  # a constant has no tables
        steps = {layer: step._replace(columns=own) for (layer, own), step in pairs}
        return replace(self, steps=steps)

    def valued(self, results: list[Any]) -> "Diagram":
        """The diagram with a new value, perhaps DEAD, for each of its live ones."""
        results = [DEAD, *results]
        keys = results if _are_plain(results) else list(map(identity, results))
        values = dict(zip(keys, results, strict=True))
        ends = self.ends if len(values) == len(results) else positions(keys, values).take(self.ends)
        is_reduced = self.is_reduced and len(values) == len(results)
        return Diagram(self.steps, ends, list(values.values()), self.reads, self.bounds, is_reduced)


def constant(value: Any) -> Diagram:
    return Diagram({}, np.arange(2), [DEAD, value], is_reduced=True)


def empty() -> Diagram:
    return Diagram({}, np.zeros(1, np.int32), [DEAD], is_reduced=True)


def on_one_graph(diagrams: Sequence[Diagram]) -> tuple[Diagram, list[list[Any]]]:
    """Of constants and at most one other diagram: that diagram, and the value of each at every one of its ends."""
    if any(each.is_empty for each in diagrams):
        return empty(), [[] for _ in diagrams]
    graph = next((each for each in diagrams if each.steps), diagrams[0])
    live_ends = len(graph.values) - 1
    return graph, [each.values[1:] if each is graph else each.values[1:] * live_ends for each in diagrams]


def _are_plain(values: list[Any]) -> bool:
    """Whether values that are equal are also alike."""
    kinds = frozenset(map(type, values)) - _NO_VALUES
    if kinds != {tuple}:
        return is_simple(kinds)
    tuples = [value for value in values if type(value) is tuple]
    if is_simple(frozenset(map(type, flatten(tuples)))):
        return True
    # Tuples of keys are many, but are made of few objects, which are quicker to compare.
    parts = {id(part): part for part in flatten(tuples)}.values()
    with suppress(Exception):  # a part that cannot be hashed or compared
        return len(parts) < len(tuples) and len({(identity(part), part) for part in parts}) == len(set(parts))
    return False


def as_columns(keys: Sequence[Any]) -> tuple[Columns, list[Any]]:
    """Columns that put equal keys together, and the key of each. They ascend, so that two suits get the same tables."""
    different = sorted(set(keys))
    return positions(keys, different).tobytes(), different


def by_choice(columns: Columns) -> Array:
    return np.frombuffer(columns, np.int32)


def reduced(diagram: Diagram, rearrange: Mapping[int, Callable[[Step], Step]]) -> Diagram:
    """Merge the vertices whose futures are alike, from the last layer back.

    `rearrange` may first rewrite some steps.
    """
    if diagram.is_empty:
        return empty()
    if len(diagram.values) == 2 and not diagram.bounds:
        return constant(diagram.values[1])
    steps, width = dict(diagram.steps), len(diagram.values)
    # What each vertex that the step leads to is now called, or None if none has been merged.
    renamed = diagram.ends if len(diagram.ends) > width else None
    for layer, step in reversed(diagram.steps.items()):
        table, shed = with_new_names(step.table, renamed)
        step = Step(step.columns, table, width)
        step = rearrange[layer](step) if layer in rearrange else step
        table, renamed = different_rows(step.table, width)
        if shed is not None:
            renamed = shed if renamed is None else renamed.take(shed)
        steps[layer], width = Step(step.columns, table, width), len(table)
    if width == 1:
        return empty()
    return replace(diagram, steps=steps, ends=np.arange(len(diagram.values), dtype=np.int32), is_reduced=True)
