"""Chances, read from a graph.

Forward from the start, each vertex hands its chance on along its edges. Backward from the ends, each vertex is worth
the mean of what its edges lead to. In a loop the vertices depend on each other, so there these are linear equations.

Without loops or rewards the numbers are kept whole, as multiples of a common denominator, which is far quicker than
fractions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd, lcm, prod
from operator import floordiv, truediv
from typing import Any

import numpy as np

from handquery.basics.integers import Array, values_in
from handquery.engine.draws.equations import NoSolution, Row, solved
from handquery.engine.draws.graph import Edges, Graph, Stride
from handquery.engine.limits.budget import CALL, Budget
from handquery.errors import QueryError

_BYTES_OF_A_FRACTION = 200


def never_stops(loop: Stride) -> QueryError:
    return QueryError(
        f"The rule for {loop.endless_part} may never stop: it can become impossible to meet, and with replace=True "
        "the deck never runs out. Give it an end, as in until(condition | (count() == 100))."
    )


def chances_at_ends(graph: Graph, budget: Budget) -> dict[int, Fraction]:
    """By the number of each value, for a graph without loops.

    The targets of each step have a denominator of their own, in lowest terms. One for the whole graph would be as long
    as the factorial of the deck, where the chances of a long wait need only a binomial.
    """
    numerators, denominators = np.zeros(graph.vertices, object), np.ones(graph.vertices, object)
    numerators[0] = 1
    for step in graph.steps:
        edges, targets = step.edges, values_in(step.edges.targets)
        sources = edges.sources.take(edges.firsts)
        of_one_way = denominators.take(sources) * edges.ways_by_source
        common = lcm(*set(of_one_way))
        _spend_on_whole(edges, common, budget)
        per_way = numerators.take(sources) * (common // of_one_way)
        np.add.at(numerators, edges.targets, edges.to_each_edge(per_way) * edges.ways)
        factor = gcd(common, *numerators.take(targets))
        numerators[targets] //= factor
        denominators[targets] = common // factor
        budget.held += len(targets) * _bytes_of(common)
    sums: dict[tuple[int, int], int] = defaultdict(int)
    for vertex, value in graph.ends.items():
        sums[value, denominators[vertex]] += numerators[vertex]
    return added_up((value, Fraction(own, denominator)) for (value, denominator), own in sums.items())


def added_up(pairs: Iterable[tuple[int, Any]]) -> dict[int, Any]:
    sums: dict[int, Any] = defaultdict(int)
    for value, number in pairs:
        sums[value] += number
    return sums


class Flows:
    """Each of its numbers is `scale` times the true one."""

    def __init__(self, graph: Graph, budget: Budget, *, in_fractions: bool = False) -> None:
        self._graph, self._budget, self._in_fractions = graph, budget, in_fractions or graph.has_loops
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
        every_edge = Edges.of(self._graph.steps)
        rewarded = (values != 0).take(every_edge.rewards).nonzero()[0]
        edges, all_ways = every_edge.take(rewarded), every_edge.all_ways.take(rewarded)

        def handed_on(gains: Array) -> Array:
            gained = self._zeros()
            np.add.at(gained, edges.targets, self._shares(gains, edges, all_ways))
            return self._forward(gained)

        reward, visits = values.take(edges.rewards), reached.take(edges.sources)
        sums = handed_on(reward * visits)
        return sums, handed_on(reward * (2 * sums.take(edges.sources) + reward * visits))

    def ahead(self) -> Array:
        """[vertex] -> the chance that it leads to an end."""
        ahead = self._zeros()
        ahead[list(self._graph.ends)] = self.scale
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
                np.add.at(flow, edges.targets, self._shares(flow.take(edges.sources), edges, edges.all_ways))
        return flow

    def _solve(self, step: Stride, numbers: Array, takers: Array, givers: Array) -> None:
        """Along each edge, the taker adds the giver's number times the edge's chance to its own."""
        rows: dict[int, Row] = {vertex: defaultdict(int) for vertex in values_in(np.append(takers, givers)).tolist()}
        chances = map(Fraction, step.edges.ways.tolist(), step.edges.all_ways.tolist())
        for taker, giver, chance in zip(takers.tolist(), givers.tolist(), chances, strict=True):
            rows[taker][giver] += chance
        try:
            found = solved(rows, {vertex: numbers[vertex] for vertex in rows}, self._budget)
        except NoSolution:
            raise never_stops(step) from None
        numbers[list(found)] = list(found.values())

    def _shares(self, numbers: Array, edges: Edges, all_ways: Array) -> Array:
        return self._divide(numbers, all_ways.astype(object)) * edges.ways.astype(object)  # type: ignore[no-any-return]

    def _zeros(self) -> Array:
        self._budget.held += self._graph.vertices * (
            _BYTES_OF_A_FRACTION if self._in_fractions else _bytes_of(self.scale)
        )
        return np.full(self._graph.vertices, self.scale * 0, object)

    def _spend_on(self, edges: Edges) -> None:
        if self._in_fractions:
            self._budget.spend(3 * CALL * len(edges.sources), 3 * _BYTES_OF_A_FRACTION * len(edges.sources))
        else:
            _spend_on_whole(edges, self.scale, self._budget)


def _bytes_of(number: int) -> int:
    return 40 + number.bit_length() // 8


def _spend_on_whole(edges: Edges, scale: int, budget: Budget) -> None:
    size = _bytes_of(scale)
    budget.spend(len(edges.sources) * (CALL // 15 + size // 16), 3 * len(edges.sources) * size)


def _common_denominator(graph: Graph) -> int:
    """Of the chances of all paths. Unless cards go back, no path draws twice from the same number of cards."""
    of_draws, others = set[int](), list[int]()
    for step in graph.steps:
        totals = values_in(step.edges.ways_by_source)
        if step.edges.atoms[0] >= 0 and not graph.cards_return:
            of_draws.update(totals.tolist())
        else:
            others.append(lcm(*totals.tolist()))
    return prod(of_draws) * prod(others)
