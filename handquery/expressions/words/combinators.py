"""Expressions made of several others."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from more_itertools import take

from handquery.errors import ExpressionError
from handquery.expressions.expression import Expression, applied
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Constant, Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import (
    as_condition,
    as_tree,
    check_ordered,
    common_kind,
    is_constant,
    lower_fold,
    on_one_scale,
)
from handquery.expressions.trees.tree import MAX_NODES, Kind, Tree, as_call
from handquery.functions.trust import Symbolic


def apply(function: Callable[..., Any], /, *expressions: Any) -> Expression:
    """Any pure function of the expressions' values.

    >>> apply(lambda hearts, spades: abs(hearts - spades), count(HEARTS), count(SPADES))("Ah Kh 2s 3c")
    1
    """
    if not expressions:
        raise ExpressionError("apply needs expressions, as in apply(fn, count(ACE)). For a hand write feature(fn).")
    trees = list(map(as_tree, expressions))
    return Expression(applied(function, trees, lambda name: as_call("apply", len(trees), name)))


def all_of(*conditions: Any) -> Expression:
    """Whether every condition holds. It takes several, or one iterable of them.

    >>> hands(5).count(all_of(has(suit) for suit in SUITS))
    685464
    """
    return _folded("all_of", each_of(conditions, as_condition), Kind.CONDITION, function=primitives.both, empty=True)


def any_of(*conditions: Any) -> Expression:
    """Whether some condition holds. It takes several, or one iterable of them.

    >>> hands(5).count(any_of(count(suit) == 5 for suit in SUITS))
    5148
    """
    return _folded("any_of", each_of(conditions, as_condition), Kind.CONDITION, function=primitives.either, empty=False)


def maximum(*values: Any) -> Expression:
    """The greatest of several expressions or constants, or of one iterable of them. None is passed over.

    >>> maximum(count(HEARTS), count(SPADES))("Ah Kh 2s")
    2
    """
    return _extreme("maximum", values, primitives.larger)


def minimum(*values: Any) -> Expression:
    """The least of several expressions or constants, or of one iterable of them. None is passed over.

    >>> minimum(count(HEARTS), 3)("Ah Kh Qh Jh")
    3
    """
    return _extreme("minimum", values, primitives.smaller)


def when(*cases: Any) -> Expression:
    """`when(c1, a, c2, b, ..., default)`: the value after the first condition that holds.

    >>> when(count(ACE) >= 2, "several", has(ACE), "one", "none")("As Kd")
    'one'
    """
    if len(cases) < 3 or len(cases) % 2 == 0:
        raise ExpressionError("when takes pairs of a condition and a value, then a default: when(has(ACE), 1, 0).")
    is_condition = [i % 2 == 0 and i < len(cases) - 1 for i in range(len(cases))]
    trees = [as_condition(case) if test else as_tree(case) for case, test in zip(cases, is_condition, strict=True)]
    kind = common_kind([*trees[1::2], trees[-1]])
    return Expression(Tree(lower_when, as_call("when", len(trees)), kind, on_one_scale(trees)))


def lower_when(scope: Scope, nodes: list[Node]) -> Node:
    cases = zip(nodes[:-1:2], nodes[1::2], strict=True)
    possible = [(test, value) for test, value in cases if not (isinstance(test, Constant) and test.value is False)]
    branches = [scope.apply(primitives.branch, *case) for case in possible]
    return scope.fold(primitives.first_taken, [*branches, nodes[-1]], commutes=False)


def each_of(given: tuple[Any, ...], convert: Callable[[Any], Tree]) -> list[Tree]:
    is_one_iterable = len(given) == 1 and isinstance(given[0], Iterable) and not isinstance(given[0], Symbolic | str)
    if len(listed := take(MAX_NODES + 1, given[0] if is_one_iterable else given)) > MAX_NODES:
        raise ExpressionError(f"An expression takes at most {MAX_NODES:,} options, values or conditions. List fewer.")
    return list(map(convert, listed))


def _folded(name: str, trees: Sequence[Tree], kind: Kind, **details: Any) -> Expression:
    size = 1 + sum(map(is_constant, trees))
    return Expression(Tree(lower_fold, as_call(name, len(trees)), kind, tuple(trees), details, size=size))


def _extreme(name: str, values: tuple[Any, ...], choose: Callable[[Any, Any], Any]) -> Expression:
    trees = each_of(values, as_tree)
    if not trees:
        raise ExpressionError(f"{name} needs at least one value, as in {name}(count(HEARTS), count(SPADES)).")
    check_ordered(*trees)
    return _folded(name, on_one_scale(trees), common_kind(trees), function=choose)
