"""Logic and arithmetic as trees."""

import operator

from handquery.errors import ExpressionError, shorten
from handquery.expressions.lowered import linear, primitives
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import (
    application,
    as_condition,
    as_tree,
    as_truth,
    infix,
    is_constant,
    lower_fold,
)
from handquery.expressions.trees.tree import NUMERIC, Kind, Precedence, Spelling, Tree, operands_as_they_stand
from handquery.functions.trust import Symbolic


def _chained(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    """The operands of a chain such as a + b + c, all at once."""
    found = []
    link = tree
    while link.expand is _chained and link.details == tree.details:
        link, last = link.operands
        found.append(last)
    return [(operand, scope) for operand in (link, *reversed(found))]


def logic(symbol: str, left: object, right: object) -> Tree:
    binds, function = (Precedence.AND, primitives.both) if symbol == "&" else (Precedence.OR, primitives.either)
    operands = _truth(left, symbol), _truth(right, symbol)
    return Tree(lower_fold, infix(symbol, binds), Kind.CONDITION, operands, {"function": function}, _chained)


def negation(given: object) -> Tree:
    spelling = Spelling(("~", ""), Precedence.UNARY, Precedence.UNARY)
    return application(operator.not_, [_truth(given, "~")], spelling, Kind.CONDITION)


def _truth(given: object, symbol: str) -> Tree:
    tree = as_tree(given) if isinstance(given, Symbolic) or not callable(given) else as_condition(given)
    if is_constant(tree) or tree.kind not in (Kind.CONDITION, Kind.ANY):
        raise ExpressionError(
            f"`{symbol}` takes conditions, and {shorten(repr(tree))} is not one. It binds tighter than a comparison, "
            "so put each in brackets: (a >= 2) & (b >= 1). For cards write has(ACE)."
        )
    return tree if tree.kind is Kind.CONDITION else as_truth(primitives.only_truth, tree)


_ARITHMETIC = {
    "+": primitives.add,
    "-": primitives.subtract,
    "*": primitives.multiply,
    "/": primitives.divide,
    "//": primitives.floor_divide,
    "%": primitives.remainder,
}


def arithmetic(symbol: str, left: object, right: object) -> Tree:
    operands = as_tree(left), as_tree(right)
    for operand, other in operands, operands[::-1]:
        if other.kind in NUMERIC and is_constant(operand) and operand.kind not in NUMERIC:
            raise ExpressionError(f"`{symbol}` needs a number, not {shorten(repr(operand))}. For cards write count().")
    spelling = infix(symbol, Precedence.SUM if symbol in "+-" else Precedence.PRODUCT)
    if not all(operand.kind in NUMERIC for operand in operands):
        return application(_ARITHMETIC[symbol], operands, spelling, Kind.ANY)
    expand = _chained if symbol == "+" else operands_as_they_stand
    return Tree(_lower_arithmetic, spelling, Kind.NUMBER, operands, {"symbol": symbol}, expand)


def symbol_of(tree: Tree) -> str | None:
    """Its operator, if the tree is arithmetic."""
    symbol = tree.spelling.pieces[1].strip() if len(tree.operands) == 2 else None
    return symbol if symbol in _ARITHMETIC else None


def _lower_arithmetic(scope: Scope, nodes: list[Node], symbol: str) -> Node:
    if symbol == "+":
        return linear.add(scope, nodes)
    if symbol == "-":
        return linear.subtract(scope, *nodes)
    return linear.multiply(scope, *nodes) if symbol == "*" else scope.apply(_ARITHMETIC[symbol], *nodes)
