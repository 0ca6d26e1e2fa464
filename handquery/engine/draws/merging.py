"""Merging the states that a step reaches, and keeping a record of the step."""

from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.engine.draws.cycles import Seen
from handquery.engine.draws.graph import Edges, Graph, Stride
from handquery.engine.draws.renaming import Renaming, rename
from handquery.engine.draws.states import States, ValueTable
from handquery.engine.draws.witnesses import NO_CARD, Witnesses
from handquery.engine.limits.budget import Budget

_BYTES_OF_A_STRIDE = 2_500  # however few its edges. A long wait has one for each card


class Origin(NamedTuple):
    """Where each of some new states came from: by a draw, by a choice or, between stages, by pooling atoms."""

    states: States
    rows: Array
    stage: int
    atoms: Array | int = NO_CARD
    ways: Array | int = 1
    rewards: Array | int = 0
    gains: Array | int = 0
    options: Array | int = 0
    pooled: Array | None = None  # atom -> the atom that it has become


class Merger:
    def __init__(self, graph: Graph, values: ValueTable, budget: Budget, keeps_names: bool) -> None:
        self._graph, self._values, self._budget, self._keeps_names = graph, values, budget, keeps_names
        self.renamings: list[Renaming] = []  # of the stage under way
        self.seen: Seen | None = None  # if that stage is endless
        self._states = self._widest = 0
        self._is_renamed = False

    def summary(self) -> str:
        merged = ", with atoms that could be swapped taken as one" if self._is_renamed else ""
        return f"{self._states:,} states ({self._widest:,} at its widest{merged})"

    def merged(self, reached: States, origin: Origin) -> States:
        """The different states among those reached, less any that an endless stage has had before."""
        new_names = rename(reached, self.renamings, self._values.are_final) if self.renamings else None
        self._is_renamed |= new_names is not None
        if (pooled := origin.pooled) is not None:
            new_names = np.broadcast_to(pooled, reached.left.shape) if new_names is None else new_names[:, pooled]
        numbers, examples = numbered_rows(reached.columns)
        states = reached.take(examples)
        is_new = self._numbered(states)
        self._record(origin, states.vertices.take(numbers), new_names if self._keeps_names else None)
        states, examples = states.where(is_new), examples[is_new]
        if origin.states.witnesses and len(states):
            states.witnesses = self._followed(origin.states.witnesses, origin.rows.take(examples), examples)
            if new_names is not None:
                states.witnesses.rename(new_names[examples])
        self._states, self._widest = self._states + len(states), max(self._widest, len(states))
        return states

    def _numbered(self, states: States) -> Array:
        """Give the states their vertices. Says which are new."""
        if self.seen:
            return self.seen.new_among(states)
        states.vertices = self._graph.new_vertices(len(states))
        self._budget.held += 120 * len(states) * self._keeps_names
        return np.ones(len(states), bool)

    def _record(self, origin: Origin, targets: Array, new_names: Array | None) -> None:
        moves = 0 if new_names is None else self._graph.moves_of(new_names)
        sources = origin.states.vertices.take(origin.rows)
        columns = sources, origin.atoms, origin.ways, targets, moves, origin.rewards, origin.gains, origin.options
        edges = Edges(*(np.broadcast_to(_compact(each), targets.shape) for each in columns))
        self._graph.steps.append(Stride(origin.stage, edges))
        self._budget.held += _BYTES_OF_A_STRIDE + (60 if self._keeps_names else 20) * len(targets)

    def _followed(self, before: Witnesses, rows: Array, edges: Array) -> Witnesses:
        """One real deal for the end of each of these edges of the last step, which start from those rows."""
        size = len(rows) * before.nbytes // len(before.atoms)
        self._budget.spend(size // 3, 4 * size)
        witnesses, step = before.take(rows), self._graph.steps[-1]
        witnesses.follow(np.arange(len(rows)), step.edges.take(edges), step.stage, self._graph.options)
        return witnesses


def _compact(column: Array | int) -> Array:
    """The ways of a whole ending may be too large for that."""
    return np.asarray(column, object if np.asarray(column).dtype == object else np.int32)
