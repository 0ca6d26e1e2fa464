"""What a draw card by card has found, as a chance for each value of the key."""

from fractions import Fraction
from typing import Any

import numpy as np

from handquery.basics.exact import Spread
from handquery.basics.integers import Array, values_in
from handquery.engine.draws.flows import Flows, added_up, chances_at_ends
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.graph import Graph
from handquery.engine.limits.budget import Budget
from handquery.expressions.lowered.values import Failure, value_or_raise


def chances_of(found: Forward, budget: Budget) -> list[tuple[Any, Fraction]]:
    """Where there are rewards, the last of the key's values is given as its mean and variance at that end."""
    graph, values = found.graph, found.values.all
    if graph.has_loops or found.terms.reward:
        flows = Flows(graph, budget, in_fractions=True)
        chances = _by_value(graph, reached := flows.reached())
    else:
        chances = chances_at_ends(graph, budget)
    if not found.terms.reward:
        return [(values[value], chance) for value, chance in chances.items() if chance]
    sums, squares = (_by_value(graph, each) for each in flows.rewards(reached, _rewards_of(graph, values)))
    return [
        (_with_reward(values[value], sums[value] / chance, squares[value] / chance), chance)
        for value, chance in chances.items()
        if chance
    ]


def _rewards_of(graph: Graph, values: list[Any]) -> Array:
    """[number of a value] -> that value, if it is some edge's reward."""
    rewards = np.zeros(len(values), object)
    for number in {number for step in graph.steps for number in values_in(step.edges.rewards).tolist()}:
        rewards[number] = value_or_raise(values[number])
    return rewards


def _by_value(graph: Graph, flow: Array) -> dict[int, Fraction]:
    return added_up((value, flow[vertex]) for vertex, value in graph.ends.items())


def _with_reward(key: Any, mean: Fraction, mean_square: Fraction) -> Any:
    return key if type(key) is Failure else (*key[:-1], Spread(key[-1] + mean, mean_square - mean * mean))
