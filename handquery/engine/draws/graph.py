"""Every state as a vertex, and every draw as an edge.

The edges are kept in strides, in the order in which they were drawn. So the sources of a stride come from earlier ones,
except in an endless stage, all of whose edges make one stride: a loop.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.expressions.lowered.nodes import Choice


class Edges(NamedTuple):
    """A vertex's edges are neighbours, and the chance of each is its share of their ways."""

    sources: Array
    atoms: Array  # that is drawn. Between two stages, none
    ways: Array
    targets: Array
    moves: Array  # how the atoms are renamed, as a row of the graph's `renamings`
    rewards: Array  # as numbers of values
    gains: Array  # the same, for a player's objective
    options: Array  # if the player picks the edge: its place in the graph's `options`. Otherwise 0

    @staticmethod
    def of(steps: Iterable["Stride"]) -> "Edges":
        return Edges(*map(np.concatenate, zip(*(step.edges for step in steps), strict=True)))

    def take(self, rows: Array) -> "Edges":
        return Edges(*(column.take(rows) for column in self))

    @property
    def all_ways(self) -> Array:
        """For each edge, the ways of all the edges from its source."""
        return self.to_each_edge(self.ways_by_source)

    @property
    def ways_by_source(self) -> Array:
        return self.by_source(np.add, self.ways.astype(np.result_type(self.ways, np.int64)))

    @property
    def firsts(self) -> Array:
        """The place of each source's first edge."""
        return np.flatnonzero(np.diff(self.sources, prepend=-1))

    def by_source(self, combine: np.ufunc, values: Array) -> Array:
        """From a value for each edge, to one for each source."""
        return combine.reduceat(values, self.firsts)

    def to_each_edge(self, values: Array) -> Array:
        """From a value for each source."""
        return values.repeat(np.diff(self.firsts, append=len(self.sources)))

    def among_siblings(self, combine: np.ufunc, values: Array) -> Array:
        """For each edge, the values of all the edges from its source, combined."""
        return self.to_each_edge(self.by_source(combine, values))


class Option(NamedTuple):
    """Something that the player may do. Of those that are equally good, the ones of least rank are taken."""

    rank: int  # its place among the choice's options, or the number of cards that it discards
    choice: Choice | None = None
    moved: Array | None = None  # if it is a discard: [pile, atom] -> cards
    holders: tuple[list[int], ...] = ()  # and the stages that make up each pile


class Stride(NamedTuple):
    stage: int
    edges: Edges
    endless_part: str = ""  # if it is a loop: what the user calls that

    @property
    def is_loop(self) -> bool:
        return bool(self.endless_part)


class Graph:
    """Vertex 0 is the start. A vertex without edges is an end or, if it has no value, has failed the conditions."""

    def __init__(self, atoms: int, cards_return: bool) -> None:
        self.vertices, self.cards_return = 1, cards_return
        self.steps: list[Stride] = []
        self.options = [Option(0)]
        self.ends: dict[int, int] = {}  # vertex -> the number of its value
        self._renamings, self._renamed = [np.arange(atoms, dtype=np.int16)[None]], 1

    def new_vertices(self, number: int) -> Array:
        self.vertices += number
        return np.arange(self.vertices - number, self.vertices, dtype=np.int32)

    def moves_of(self, new_names: Array) -> Array:
        """The rows of `renamings` that these will have."""
        places, examples = numbered_rows(list(new_names.T))
        self._renamings.append(new_names[examples].astype(np.int16))
        self._renamed += len(examples)
        return places + (self._renamed - len(examples))

    def new_options(self, options: list[Option]) -> Array:
        self.options += options
        return np.arange(len(self.options) - len(options), len(self.options), dtype=np.int32)

    def make_a_loop(self, first: int, part: str) -> None:
        """Of the steps from that one on."""
        if steps := self.steps[first:]:
            self.steps[first:] = [Stride(steps[0].stage, Edges.of(steps), part or "the hand")]

    def add_ends(self, vertices: Array, values: Array) -> None:
        self.ends.update(zip(vertices.tolist(), values.tolist(), strict=True))

    @property
    def has_loops(self) -> bool:
        return any(step.is_loop for step in self.steps)

    @property
    def renamings(self) -> Array:
        """[move, atom] -> what that atom is called after it."""
        self._renamings = [np.concatenate(self._renamings)] if len(self._renamings) > 1 else self._renamings
        return self._renamings[0]
