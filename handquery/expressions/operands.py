"""From what users write to trees: constants, plain functions, conditions and operators, with their slips refused."""

import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from numbers import Number
from typing import Any

from handquery.basics.exact import exact
from handquery.basics.functions import Symbolic, Watched, callers_level
from handquery.basics.patterns import as_pattern
from handquery.basics.verdicts import holds
from handquery.cards.ranks import NamesCards, Rank, rank_or_suit
from handquery.errors import ExpressionError, shorten
from handquery.expressions import operators
from handquery.expressions.nodes import Constant, Node
from handquery.expressions.scope import Scope
from handquery.expressions.tree import NUMERIC, Kind, Precedence, Spelling, Tree, as_method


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
    return tree if tree.kind is Kind.CONDITION else _unseen(bool if tree.kind is Kind.NUMBER else holds, tree)


def _instead_of(constant: object) -> str:
    if isinstance(constant, str | NamesCards):
        return f"Write has({shorten(repr(constant))}) for hands that hold it, or compare an expression with it."
    if isinstance(constant, Iterable):
        return "Write all_of(...) or any_of(...) for several conditions, and has(hand) for cards."
    return "Python settles `is`, `in` and `not` at once. Write e != None, e.is_in([...]) or ~e."


def constant(value: object) -> Tree:
    if isinstance(value, float | Decimal) and value != value:
        raise ExpressionError("nan equals nothing and has no order. Write None for a missing value.")
    if isinstance(value, tuple | list) and any(isinstance(item, Symbolic) for item in value):
        raise ExpressionError("A tuple or list cannot hold expressions. Write apply(lambda *values: values, a, b).")
    spelling, value = Spelling((repr(value),)), exact(value)
    kind = _KINDS.get(type(value), Kind.NUMBER if isinstance(value, Number) else Kind.ANY)
    return Tree(_lower_constant, spelling, kind, details=(value,), size=0)


_KINDS = {bool: Kind.CONDITION, int: Kind.NUMBER, Rank: Kind.RANK}


def is_constant(tree: Tree) -> bool:
    return tree.lower is _lower_constant


def _lower_constant(scope: Scope, _: list[Node], value: object) -> Node:
    return scope.constant(value)


def _function(function: Any, is_verdict: bool) -> Tree:
    watched = Watched(function)
    kind = Kind.CONDITION if is_verdict else Kind.ANY
    return Tree(lower_call, Spelling((repr(watched),)), kind, details=(watched, is_verdict, True), has_function=True)


def lower_call(scope: Scope, _: list[Node], function: Watched, is_verdict: bool, takes_deal: bool) -> Node:
    return scope.call(function, is_verdict=is_verdict, takes_deal=takes_deal)


def plain_function(tree: Tree) -> Watched | None:
    """The function, if the tree is no more than a plain function of the item."""
    return tree.details[0] if tree.lower is lower_call and tree.details[2] else None


def lower_apply(scope: Scope, nodes: list[Node], function: Callable[..., Any] | Watched, *constants: Any) -> Node:
    return scope.apply(function, *nodes, *map(scope.constant, constants))


def lower_fold(scope: Scope, nodes: list[Node], function: Callable[[Any, Any], Any], empty: object = None) -> Node:
    return scope.fold(function, nodes) if nodes else scope.constant(empty)


def _unseen(truth: Callable[[Any], bool], tree: Tree) -> Tree:
    """The tree's value as true or false, spelt as the tree is."""
    return Tree(lower_apply, Spelling(("", ""), tree.spelling.binds), Kind.CONDITION, (tree,), (truth,), size=0)


def _infix(symbol: str, binds: int, left_needs: int = 0, right_needs: int = 0) -> Spelling:
    return Spelling(("", f" {symbol} ", ""), binds, left_needs or binds, right_needs or binds + 1)


def _chained(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    """The operands of a chain such as a + b + c, all at once."""
    found = []
    link = tree
    while link.expand is _chained and link.details == tree.details:
        link, last = link.operands
        found.append(last)
    return [(operand, scope) for operand in (link, *reversed(found))]


def logic(symbol: str, left: object, right: object) -> Tree:
    binds, function = (Precedence.AND, operators.both) if symbol == "&" else (Precedence.OR, operators.either)
    operands = _truth(left, symbol), _truth(right, symbol)
    return Tree(lower_fold, _infix(symbol, binds), Kind.CONDITION, operands, (function,), _chained)


def negation(given: object) -> Tree:
    spelling = Spelling(("~", ""), Precedence.UNARY, Precedence.UNARY)
    return Tree(lower_apply, spelling, Kind.CONDITION, (_truth(given, "~"),), (operator.not_,))


def _truth(given: object, symbol: str) -> Tree:
    tree = as_tree(given) if isinstance(given, Symbolic) or not callable(given) else as_condition(given)
    if is_constant(tree) or tree.kind not in (Kind.CONDITION, Kind.ANY):
        raise ExpressionError(
            f"`{symbol}` takes conditions, and {shorten(repr(tree))} is not one. It binds tighter than a comparison, "
            "so put each in brackets: (a >= 2) & (b >= 1). For cards write has(ACE)."
        )
    return tree if tree.kind is Kind.CONDITION else _unseen(operators.only_truth, tree)


_ARITHMETIC = {
    "+": operators.add,
    "-": operators.subtract,
    "*": operators.multiply,
    "/": operators.divide,
    "//": operators.floor_divide,
    "%": operators.remainder,
}


def arithmetic(symbol: str, left: object, right: object) -> Tree:
    operands = as_tree(left), as_tree(right)
    for operand, other in operands, operands[::-1]:
        if other.kind in NUMERIC and is_constant(operand) and operand.kind not in NUMERIC:
            raise ExpressionError(f"`{symbol}` needs a number, not {shorten(repr(operand))}. For cards write count().")
    spelling = _infix(symbol, Precedence.SUM if symbol in "+-" else Precedence.PRODUCT)
    if not all(operand.kind in NUMERIC for operand in operands):
        return Tree(lower_apply, spelling, Kind.ANY, operands, (_ARITHMETIC[symbol],))
    if symbol == "+":
        return Tree(_lower_sum, spelling, Kind.NUMBER, operands, (symbol,), _chained)
    return Tree(_lower_arithmetic, spelling, Kind.NUMBER, operands, (symbol,))


def _lower_sum(scope: Scope, nodes: list[Node], _: str) -> Node:
    return scope.add(nodes)


def _lower_arithmetic(scope: Scope, nodes: list[Node], symbol: str) -> Node:
    left, right = nodes
    if symbol == "-":
        return scope.add([left, scope.multiply(right, scope.constant(-1))])
    return scope.multiply(left, right) if symbol == "*" else scope.apply(_ARITHMETIC[symbol], left, right)


_COMPARISONS = {
    "==": operators.equal,
    "!=": operators.unequal,
    "<": operators.less,
    "<=": operators.at_most,
    ">": operators.greater,
    ">=": operators.at_least,
}


def comparison(symbol: str, left: Tree, right: object) -> Tree:
    spelling = _infix(symbol, Precedence.COMPARISON, Precedence.SUM, Precedence.SUM)
    operands = left, _against(left, right)
    return Tree(_lower_comparison, spelling, Kind.CONDITION, operands, (symbol, _cards_counted(left)))


def _cards_counted(tree: Tree) -> Any:
    return tree.details[0] if tree.lower is lower_count and tree.details else None


def lower_count(scope: Scope, _: list[Node], cards: Any = None) -> Node:
    return scope.number_of(scope.stock.names if cards is None else scope.stock.members(cards))


def _lower_comparison(scope: Scope, nodes: list[Node], symbol: str, counted: Any) -> Node:
    if counted is not None and isinstance(nodes[1], Constant) and symbol in ("==", ">=", ">"):
        _warn_of_one_card(scope, counted, nodes[1].value, symbol)
    return scope.apply(_COMPARISONS[symbol], *nodes)


def _warn_of_one_card(scope: Scope, cards: Any, wanted: Any, symbol: str) -> None:
    names = scope.stock.listed(cards) if wanted is not None else None
    card = scope.stock.kinds.get(names[0]) if names and len(names) == 1 else None
    if card and isinstance(card.rank, Rank) and wanted + (symbol == ">") > max(1, scope.stock.copies[card.name]):
        warnings.warn(
            f"{card.name!r} is one card, of which the deck holds {scope.stock.copies[card.name]}, so its count is "
            f"never {symbol} {wanted}. For every card of that rank write count({card.rank!r}).",
            stacklevel=callers_level(),
        )


def between(tree: Tree, low: object, high: object) -> Tree:
    bounds = _against(tree, low), _against(tree, high)
    if all(map(is_constant, bounds)) and operators.greater(bounds[0].details[0], bounds[1].details[0]):
        raise ExpressionError(f"Nothing lies between {low!r} and {high!r}. Write the lower end first.")
    spelling = Spelling(("", ".between(", ", ", ")"), first_needs=Precedence.ATOM)
    return Tree(lower_apply, spelling, Kind.CONDITION, (tree, *bounds), (operators.between,))


def membership(tree: Tree, values: object) -> Tree:
    if isinstance(values, str | Symbolic) or not isinstance(values, Iterable):
        raise ExpressionError(f"is_in takes a list of values, as in is_in([{shorten(repr(values))}]).")
    given: Sequence[Any] = values if isinstance(values, range) else list(values)
    if any(isinstance(value, Symbolic) for value in ([] if isinstance(given, range) else given)):
        raise ExpressionError("is_in takes constants. For expressions write any_of(e == a, e == b).")
    is_span = isinstance(given, range) and tree.kind is not Kind.PATTERN
    known = given if is_span else tuple(_against(tree, value).details[0] for value in given)
    return Tree(lower_apply, as_method(f".is_in({given!r})"), Kind.CONDITION, (tree,), (operators.is_in, known))


def _against(tree: Tree, given: object) -> Tree:
    """The other side of a comparison, if the two could ever be equal."""
    other = as_tree(given)
    if given is None:
        return other
    if tree.kind is Kind.PATTERN and is_constant(other):
        other.details = (as_pattern(given),)
    elif tree.kind is Kind.PATTERN and other.kind in NUMERIC:
        raise ExpressionError(f"{shorten(repr(tree))} is a pattern, not a number. Write e[0] for its largest group.")
    elif tree.kind in NUMERIC and other.kind not in NUMERIC and (is_constant(other) or other.kind is Kind.PATTERN):
        meant = rank_or_suit(given) if isinstance(given, str) and tree.kind is Kind.RANK else None
        advice = "Write a number without quotes, or has(...) for cards." if meant is None else f"Write {meant!r}."
        raise ExpressionError(f"{shorten(repr(tree))} is {tree.kind.value}, never {shorten(repr(other))}. {advice}")
    return other
