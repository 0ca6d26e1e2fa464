"""What a draw card by card has found, as a chance for each value of the key."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np

from handquery.basics.exact import Spread
from handquery.basics.integers import Array
from handquery.engine.draws.flows import Flows, NeverStops
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.graph import Graph
from handquery.engine.limits.budget import Budget
from handquery.errors import QueryError
from handquery.expressions.lowered.values import Failure, value_or_raise


def chances_by_number(found: Forward, flows: Flows) -> tuple[dict[int, Fraction], Array]:
    """By the number of each value. And what reaches each vertex."""
    try:
        reached = flows.reached()
    except NeverStops as error:
        raise never_stops(found, error.stage) from None
    return {
        value: Fraction(flow, flows.scale) for value, flow in _by_value(found.graph, reached).items() if flow
    }, reached


def chances_of(found: Forward, budget: Budget) -> list[tuple[Any, Fraction]]:
    """Where there are rewards, the last of the key's values is given as its mean and variance at that end."""
    graph, values, flows = (
        found.graph,
        found.values.all,
        Flows(found.graph, budget, has_rewards=bool(found.terms.reward)),
    )
    chances, reached = chances_by_number(found, flows)
    if not found.terms.reward:
        return [(values[value], chance) for value, chance in chances.items()]
    sums, squares = (_by_value(graph, each) for each in flows.rewards(reached, rewards_of(found, graph)))
    return [
        (_with_reward(values[value], sums[value] / chance, squares[value] / chance), chance)
        for value, chance in chances.items()
    ]


def never_stops(found: Forward, stage: int) -> QueryError:
    (part,) = found.terms.stages[stage].parts
    return QueryError(
        f"The rule for {part or 'the hand'} may never stop: it can become impossible to meet, and with replace=True "
        "the deck never runs out. Give it an end, as in until(condition | (count() == 100))."
    )


def rewards_of(found: Forward, graph: Graph) -> Array:
    """[number of a value] -> that value, if it is some edge's reward."""
    rewards = np.zeros(len(found.values.all), object)
    for number in {number for step in graph.steps for number in np.unique(step.edges.rewards).tolist()}:
        rewards[number] = value_or_raise(found.values.all[number])
    return rewards


def _by_value(graph: Graph, flow: Array) -> dict[int, Any]:
    sums: dict[int, Any] = defaultdict(int)
    for vertex, value, _ in graph.ends():
        sums[value] += flow[vertex]
    return sums


def _with_reward(key: Any, mean: Fraction, mean_square: Fraction) -> Any:
    return key if type(key) is Failure else (*key[:-1], Spread(key[-1] + mean, mean_square - mean * mean))
