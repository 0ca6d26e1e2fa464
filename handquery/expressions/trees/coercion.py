"""From what users write to trees: constants, plain functions and conditions, with their mistakes refused."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

from more_itertools import all_equal

from handquery.basics.exact import exact
from handquery.cards.ranks import NamesCards, Rank
from handquery.cards.sets import spelt
from handquery.errors import CardError, ExpressionError, shorten
from handquery.expressions.lowered import linear, primitives
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import is_hashable
from handquery.expressions.trees.tree import NUMERIC, Kind, Spelling, Tree, scales_of, without_views
from handquery.functions.guards import GuardedFunction
from handquery.functions.trust import Symbolic
from handquery.functions.verdicts import is_true


def as_tree(given: object) -> Tree:
    """An expression's tree, a plain function of the hand or deal, or a constant."""
    if isinstance(given, Symbolic):
        return given._tree  # type: ignore[attr-defined, no-any-return]
    return _function(given, is_verdict=False) if callable(given) else constant(given)


def as_feature(given: object, use: str) -> Tree:
    """An expression or a function: something that depends on the hand."""
    if not callable(given):
        raise ExpressionError(
            f"{use} takes an expression or a function, not {shorten(repr(given))}. "
            "Write, for example, count(ACE), pattern('suit') or lambda h: h.ranks."
        )
    return as_tree(given)


def as_condition(given: object) -> Tree:
    if not callable(given):
        raise ExpressionError(f"{shorten(repr(given))} is a constant, not a condition. {_instead_of(given)}")
    if not isinstance(given, Symbolic):
        return _function(given, is_verdict=True)
    tree = as_tree(given)
    if tree.kind is Kind.RANK:
        raise ExpressionError(f"{shorten(repr(tree))} is a rank, not a condition. Compare it, as in highest() >= TEN.")
    return tree if tree.kind is Kind.CONDITION else as_truth(bool if tree.kind is Kind.NUMBER else is_true, tree)


def check_ordered(*trees: Tree) -> None:
    """For the operators that rely on which of two values is the greater."""
    for tree in trees:
        if tree.no_order:
            raise ExpressionError(tree.no_order)
    words = [inner for inner in map(without_views, trees) if not inner.operands]
    if len(scales_of(words)) > 1:
        raise ExpressionError(
            f"{' and '.join(repr(word) for word in words if word.scales)} are of rules with different orders. "
            "Compare those of one Rules."
        )


def on_one_scale(trees: Sequence[Tree]) -> tuple[Tree, ...]:
    """The trees, with each constant as the game of the others orders it. Two constants then compare in that order."""
    if len(scales := scales_of(trees)) != 1:
        return tuple(trees)
    (scale,) = scales
    return tuple(
        replace(each, details={"value": scale(value_of(each))}) if is_constant(each) else each for each in trees
    )


def _instead_of(constant: object) -> str:
    if isinstance(constant, str | NamesCards):
        return f"Write has({shorten(repr(constant))}) for hands that hold it, or compare an expression with it."
    if advice := getattr(type(constant), "_as_a_condition", ""):
        return advice
    if isinstance(constant, Iterable):
        return "Write all_of(...) or any_of(...) for several conditions, and has(hand) for cards."
    return "Python settles `is`, `in` and `not` at once. Write e != None, e.is_in([...]) or ~e."


def constant(value: object) -> Tree:
    if isinstance(value, float | Decimal) and value != value:
        raise ExpressionError("nan equals nothing and has no order. Write None for a missing value.")
    if isinstance(value, tuple | list) and any(isinstance(item, Symbolic) for item in value):
        raise ExpressionError("A tuple or list cannot hold expressions. Write apply(lambda *values: values, a, b).")
    spelling = Spelling((repr(Fraction(value) if isinstance(value, Fraction) else value),))
    value = exact(value if is_hashable(value) else deepcopy(value))  # a list could change before the query runs
    kind = _KINDS.get(type(value), Kind.NUMBER if isinstance(value, Number) else Kind.ANY)
    return Tree(_lower_constant, spelling, kind, details={"value": value}, size=0)


_KINDS = {bool: Kind.CONDITION, int: Kind.NUMBER, Rank: Kind.RANK}


def is_constant(tree: Tree) -> bool:
    return tree.lower is _lower_constant


def value_of(constant: Tree) -> Any:
    return constant.details["value"]


def common_kind(trees: Sequence[Tree]) -> Kind:
    kinds = [tree.kind for tree in trees]
    return kinds[0] if all_equal(kinds) else Kind.NUMBER if set(kinds) <= set(NUMERIC) else Kind.ANY


def _lower_constant(scope: Scope, _: list[Node], value: object) -> Node:
    return scope.constant(value)


def _function(function: Any, is_verdict: bool) -> Tree:
    taken = GuardedFunction(function)
    if is_verdict:
        taken.check_gives_a_verdict()
    kind = Kind.CONDITION if is_verdict else Kind.ANY
    details = {"function": taken, "is_verdict": is_verdict, "takes_deal": True}
    return Tree(lower_call, Spelling((repr(taken),)), kind, details=details, functions=frozenset([taken]))


def lower_call(scope: Scope, _: list[Node], function: GuardedFunction, is_verdict: bool, takes_deal: bool) -> Node:
    return scope.call(function, is_verdict=is_verdict, takes_deal=takes_deal)


def plain_function(tree: Tree) -> GuardedFunction | None:
    """The function, if the tree is no more than a plain function of the item."""
    return tree.details["function"] if tree.lower is lower_call and tree.details["takes_deal"] else None


def lower_apply(
    scope: Scope, nodes: list[Node], function: Callable[..., Any] | GuardedFunction, constants: tuple[Any, ...] = ()
) -> Node:
    return scope.apply(function, *nodes, *map(scope.constant, constants))


def application(function: Any, operands: Iterable[Tree], spelling: Spelling, kind: Kind, *constants: Any) -> Tree:
    """The function of the operands' values, followed by any constants."""
    return Tree(lower_apply, spelling, kind, tuple(operands), {"function": function, "constants": constants})


def lower_fold(scope: Scope, nodes: list[Node], function: Callable[[Any, Any], Any], empty: object = None) -> Node:
    if scope.binding.has_places and function in (primitives.both, primitives.either):
        nodes = linear.joined(scope, function, nodes)
    return scope.fold(function, nodes) if nodes else scope.constant(empty)


def as_truth(truth: Callable[[Any], bool], tree: Tree) -> Tree:
    """The tree's value as true or false, spelt as the tree is."""
    return Tree(
        lower_apply, Spelling(("", ""), tree.spelling.binds), Kind.CONDITION, (tree,), {"function": truth}, size=0
    )


def infix(symbol: str, binds: int, left_needs: int = 0, right_needs: int = 0) -> Spelling:
    return Spelling(("", f" {symbol} ", ""), binds, left_needs or binds, right_needs or binds + 1)


def lower_count(scope: Scope, _: list[Node], cards: Any = None) -> Node:
    try:
        return scope.number_of(scope.stock.names if cards is None else scope.stock.members(cards))
    except CardError:
        if part := next((part for part in scope.binding.dealt if part and repr(part) == spelt(cards)), None):
            raise CardError(f"{part!r} is a part, not a card. For its size write count().of({part!r}).") from None
        raise
