"""Chances, read from a graph.

Forward from the start, each vertex hands its chance on along its edges. Backward from the ends, each vertex is worth
the mean of what its edges lead to. In a loop the vertices depend on each other, so there these are linear equations.

Without loops or rewards every number is kept whole, as a multiple of one common denominator, which is far quicker than
fractions.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import lcm, prod
from operator import floordiv, truediv
from typing import Any

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.draws.equations import NoSolution, Row, solved
from handquery.engine.draws.graph import Edges, Graph, Stride
from handquery.engine.limits.budget import CALL, Budget


class NeverStops(Exception):
    """In this stage, some states lead only to each other."""

    def __init__(self, stage: int) -> None:
        self.stage = stage


class Flows:
    """Each of its numbers is `scale` times the true one."""

    def __init__(self, graph: Graph, budget: Budget, *, has_rewards: bool = False) -> None:
        self._graph, self._budget = graph, budget
        self._in_fractions = has_rewards or any(step.is_loop for step in graph.steps)
        self._divide: Callable[[Any, Any], Any] = truediv if self._in_fractions else floordiv
        self.scale: Any = Fraction(1) if self._in_fractions else _common_denominator(graph)

    def reached(self) -> Array:
        """[vertex] -> its chance. In a loop, that is the mean number of visits."""
        start = self._zeros()
        start[0] = self.scale
        return self._forward(start)

    def rewards(self, reached: Array, values: Array) -> tuple[Array, Array]:
        """[vertex] -> the sum of the rewards on the way there, and its square, each weighed by the chance of that way.

        An edge with the reward r turns a sum s into s + r, and its square into s² + 2rs + r².
        """
        gained, gained_squared = self._zeros(), self._zeros()
        rewarded = [step.edges.take((values.take(step.edges.rewards) != 0).nonzero()[0]) for step in self._graph.steps]
        all_ways = [step.edges.all_ways[values.take(step.edges.rewards) != 0] for step in self._graph.steps]
        for edges, ways in zip(rewarded, all_ways, strict=True):
            gain = reached.take(edges.sources) * values.take(edges.rewards)
            np.add.at(gained, edges.targets, self._shares(gain, edges, ways))
        sums = self._forward(gained)
        for edges, ways in zip(rewarded, all_ways, strict=True):
            reward = values.take(edges.rewards)
            gain = reward * (2 * sums.take(edges.sources) + reward * reached.take(edges.sources))
            np.add.at(gained_squared, edges.targets, self._shares(gain, edges, ways))
        return sums, self._forward(gained_squared)

    def ahead(self, worth: Mapping[int, int]) -> Array:
        """[vertex] -> the mean worth of the end that it leads to.

        `worth` is by vertex, and 0 for those that it lacks.
        """
        ahead = self._zeros()
        ahead[list(worth)] = [each * self.scale for each in worth.values()]
        for step in reversed(self._graph.steps):
            self._step_back(step, ahead)
        return ahead

    def _step_back(self, step: Stride, ahead: Array) -> None:
        edges = step.edges
        self._spend_on(edges)
        if step.is_loop:
            self._solve(step, ahead, edges.sources, edges.targets)
        else:
            sums = edges.by_source(np.add, ahead.take(edges.targets) * edges.ways.astype(object))
            ahead[edges.sources.take(edges.firsts)] += self._divide(sums, edges.ways_by_source.astype(object))

    def _forward(self, flow: Array) -> Array:
        """What each vertex gets, if at first they have this."""
        for step in self._graph.steps:
            edges = step.edges
            self._spend_on(edges)
            if step.is_loop:
                self._solve(step, flow, edges.targets, edges.sources)
            else:
                per_way = self._divide(flow.take(edges.sources.take(edges.firsts)), edges.ways_by_source.astype(object))
                np.add.at(flow, edges.targets, edges.to_each_edge(per_way) * edges.ways.astype(object))
        return flow

    def _solve(self, step: Stride, numbers: Array, takers: Array, givers: Array) -> None:
        """Along each edge, the taker adds the giver's number times the edge's chance to its own."""
        rows: dict[int, Row] = {vertex: defaultdict(int) for vertex in np.union1d(takers, givers).tolist()}
        chances = map(Fraction, step.edges.ways.tolist(), step.edges.all_ways.tolist())
        for taker, giver, chance in zip(takers.tolist(), givers.tolist(), chances, strict=True):
            if chance:
                rows[taker][giver] += chance
        try:
            found = solved(rows, {vertex: numbers[vertex] for vertex in rows}, self._budget)
        except NoSolution:
            raise NeverStops(step.stage) from None
        numbers[list(found)] = list(found.values())

    def _shares(self, numbers: Array, edges: Edges, all_ways: Array) -> Array:
        return self._divide(numbers, all_ways.astype(object)) * edges.ways.astype(object)  # type: ignore[no-any-return]

    def _zeros(self) -> Array:
        self._budget.held += self._graph.vertices * self._bytes_each
        return np.full(self._graph.vertices, self.scale * 0, object)

    @property
    def _bytes_each(self) -> int:
        return 200 if self._in_fractions else 40 + int(self.scale.bit_length()) // 8

    def _spend_on(self, edges: Edges) -> None:
        work = 3 * CALL if self._in_fractions else CALL // 15 + self._bytes_each // 16
        self._budget.spend(len(edges.sources) * work, 3 * len(edges.sources) * self._bytes_each)


def _common_denominator(graph: Graph) -> int:
    """Of the chances of all paths. Unless cards go back, no path draws twice from the same number of cards."""
    of_draws, others = set[int](), list[int]()
    for _, edges, _ in graph.steps:
        totals = np.unique(edges.ways_by_source)
        if edges.atoms[0] >= 0 and not graph.cards_return:
            of_draws.update(totals.tolist())
        else:
            others.append(lcm(*totals.tolist()))
    return prod(of_draws) * prod(others)
