"""The states of an endless stage. One that comes again is not drawn from again, which closes a cycle in the graph.

The stage is complete when no new state turns up. That never happens if some sum that the rule does not read must be
remembered exactly, as for a table of the number of cards. This is noticed early. Leave those sums out of the states. If
there have been more turns than there are states so shortened, then the shortest way to some state has gone round a
cycle that changed only the sums, and so it could go round for ever.
"""

import numpy as np

from handquery.basics.integers import Array
from handquery.basics.trees import bottom_up
from handquery.engine.draws.graph import Graph
from handquery.engine.draws.needs import EXACT, NOTHING, need_of_leaf
from handquery.engine.draws.states import States
from handquery.engine.draws.terms import Term, Terms
from handquery.engine.limits.budget import CALL, DIAGRAM, Budget
from handquery.errors import QueryError
from handquery.expressions.lowered.nodes import Running, Tally

_ROOM_FOR_TABLES = 2**18  # bytes. A count that goes on rising outgrows its tables, which are charged only once made
_OF_A_WAIT = (
    "Give it a bound, as in minimum(count(), 20) or count() <= 20, or sample it with estimate(). A mean or variance "
    "needs no bound if it is of a sum that is written as an expression, such as count(), and not as a function."
)
_OF_A_GAME = (
    "Let the rule stop at a bound that best play will not reach, as in until(choose() | (points >= 100)), and check "
    "that a higher bound gives the same answer."
)


class Endless(QueryError):
    """The question has endlessly many answers, or states."""


class Seen:
    def __init__(self, states: States, stage: int, terms: Terms, graph: Graph, budget: Budget) -> None:
        self._part, self._graph, self._budget = terms.stages[stage].parts[0], graph, budget
        self._is_a_game = terms.known is not None
        read_by_rule = set(bottom_up([terms.rules[stage]], lambda term: term.children))
        self._sums = {term for term in terms.remembered(stage) if _is_a_sum(term, stage)} - read_by_rule
        self._vertices = dict(zip(_keys(states.columns), states.vertices.tolist(), strict=True))
        self._shortened, self._turns = set(self._without_sums(states)), 0

    def new_among(self, states: States) -> Array:
        """Give these different states their vertices. Says which are new."""
        self._budget.spend(DIAGRAM // 3 + CALL // 4 * len(states), min(self._budget.held, _ROOM_FOR_TABLES))
        keys = _keys(states.columns)
        is_new = np.array([key not in self._vertices for key in keys])
        new = [key for key in keys if key not in self._vertices]
        self._vertices.update(zip(new, self._graph.new_vertices(len(new)).tolist(), strict=True))
        self._budget.held += len(new) * (150 + 2 * len(keys[0])) * (2 if self._sums else 1)
        states.vertices = np.array([self._vertices[key] for key in keys], np.int32)
        if new and self._sums:
            self._check_ends(states)
        return is_new

    def _check_ends(self, states: States) -> None:
        self._turns += 1
        self._shortened.update(self._without_sums(states))
        if self._turns > len(self._shortened):
            raise Endless(
                f"With replace=True, {self._part or 'the hand'} can be of any length, so a count in this question has "
                f"endlessly many values. {_OF_A_GAME if self._is_a_game else _OF_A_WAIT}"
            )

    def _without_sums(self, states: States) -> list[bytes]:
        cells = [column for cell, column in states.cells.items() if cell not in self._sums]
        return _keys([*states.left.T, *cells])


def _is_a_sum(term: Term, stage: int) -> bool:
    node = term.node
    is_under_way = isinstance(node, Tally | Running) and stage in term.stages and term.need == EXACT
    return is_under_way and need_of_leaf(node, NOTHING) == NOTHING  # type: ignore[arg-type]


def _keys(columns: list[Array]) -> list[bytes]:
    return list(map(bytes, np.column_stack(columns).astype(np.int32)))
