"""The words for cards that are drawn in order."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from handquery.basics.arguments import spelt_as
from handquery.cards.card import Card
from handquery.cards.generator import checked_size
from handquery.cards.sets import Cards, CardSet, spelt
from handquery.errors import ExpressionError, QueryError, shorten
from handquery.expressions.expression import Expression, inside_of
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Folding, Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import is_hashable
from handquery.expressions.trees.coercion import as_feature
from handquery.expressions.trees.sequences import carried
from handquery.expressions.trees.tree import Kind, Spelling, Tree
from handquery.expressions.words.features import count, run_on
from handquery.functions.guards import GuardedFunction, of_users
from handquery.functions.trust import Symbolic


@spelt_as("windows(2, has(KING, QUEEN))")
def windows(size: int, expression: Any, /) -> Expression:
    """The sum of the expression over every `size` consecutive cards: for a condition, in how many places it holds.

    A plain function is given those cards as a tuple.

    >>> shuffles().probability(windows(2, has(KING, QUEEN)) > 0)
    284622747/585307450 = 48.63% (1 in 2.06)
    """
    if not checked_size(size, "The size of a window"):
        raise QueryError("A window holds at least one card, as in windows(2, has(KING, QUEEN)).")
    tree = as_feature(expression, "windows")
    folding = partial(Folding, int(size), primitives.add, 0, waits=True, rises=tree.kind is Kind.CONDITION)
    return Expression(
        inside_of(tree, lambda inner: carried(folding, inner, Spelling((f"windows({size}, ", ")")), Kind.NUMBER))
    )


@spelt_as("streak(ACE | KING)")
def streak(cards: Cards) -> Expression:
    """The most consecutive cards that are all among those.

    >>> streak(RED)(tuple(Card(text) for text in ["Ah", "2s", "Kd", "7h"]))
    2
    """
    card_set = CardSet(cards)
    folding = partial(Folding, 1, run_on, (0, 0), _longest, rises=True)
    return Expression(
        carried(folding, as_feature(count(card_set), "streak"), Spelling((f"streak({spelt(card_set)})",)), Kind.NUMBER)
    )


def _longest(runs: tuple[int, int]) -> int:
    return runs[0]


@spelt_as()
def aggregate(step: Callable[[Any, Any], Any], start: Hashable, expression: Any, /) -> Expression:
    """LINQ's Aggregate: `step(so_far, value)`, from `start`, over the expression's value for each card in turn.

    A plain function in the expression's place is given the card. What `step` gives must be hashable.

    >>> lead = aggregate(lambda so_far, red: max(0, so_far + (1 if red else -1)), 0, has(RED))
    >>> shuffles(3).max(lead)
    3
    """
    if not callable(step) or isinstance(step, Symbolic) or callable(start):
        raise ExpressionError("Write aggregate(step, start, expression), as in aggregate(max, 0, highest()).")
    taken, tree = GuardedFunction(step), as_feature(expression, "aggregate")
    if not isinstance(expression, Symbolic):
        tree = Tree(
            _lower_of_card,
            tree.spelling,
            Kind.ANY,
            details={"function": tree.details["function"]},
            functions=tree.functions,
        )
    spelling = Spelling((f"aggregate({taken!r}, {_state(start)!r}, ", ")"))
    result = Expression(
        inside_of(tree, lambda inner: carried(partial(_by_step, taken, start), inner, spelling, Kind.ANY))
    )
    result._tree.functions |= of_users(taken)
    return result


def _by_step(step: GuardedFunction, start: Hashable) -> Folding:
    return Folding(1, _Step(step.checked()), start)


@dataclass(frozen=True)
class _Step:
    function: Callable[[Any, Any], Any]

    def __call__(self, so_far: Any, value: Any) -> Any:
        return _state(self.function(so_far, value))


def _state(state: Any) -> Any:
    if not is_hashable(state):
        raise QueryError(f"The state {shorten(repr(state))} is not hashable. Use a tuple or a frozenset.")
    return state


def _lower_of_card(scope: Scope, _: list[Node], function: GuardedFunction) -> Node:
    return scope.call(
        GuardedFunction(partial(_of_card, scope.stock.checked(function))), is_verdict=False, takes_deal=True
    )


def _of_card(function: Callable[[Card], Any], cards: tuple[Card, ...]) -> Any:
    return function(cards[0])
