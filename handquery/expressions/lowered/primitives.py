"""What each operator does to values."""

import operator
from collections.abc import Callable, Container
from enum import Enum
from fractions import Fraction
from numbers import Rational
from typing import Any

from handquery.basics.exact import as_result, exact
from handquery.cards.patterns import Pattern, check_is_not_its_text, without_zeros
from handquery.errors import ExpressionError, shorten
from handquery.expressions.lowered.values import Failure, lenient


def _exactly(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if type(left) is int is type(right):
        return operation(left, right)
    return as_result(operation(exact(left), exact(right)))


def add(left: Any, right: Any) -> Any:
    return _exactly(operator.add, left, right)


def subtract(left: Any, right: Any) -> Any:
    return _exactly(operator.sub, left, right)


def multiply(left: Any, right: Any) -> Any:
    return _exactly(operator.mul, left, right)


def floor_divide(left: Any, right: Any) -> Any:
    return _exactly(operator.floordiv, left, right)


def remainder(left: Any, right: Any) -> Any:
    return _exactly(operator.mod, left, right)


def divide(left: Any, right: Any) -> Any:
    left, right = exact(left), exact(right)
    if isinstance(right, Rational) and right == 0:
        raise ZeroDivisionError("division by zero. Rule it out with an earlier condition, or with when(...).")
    return as_result((Fraction(left) if isinstance(left, Rational) else left) / right)


def equal(left: Any, right: Any) -> bool:
    if type(right) is str:
        check_is_not_its_text(left, right)
    return bool(_exactly(operator.eq, left, right))


def unequal(left: Any, right: Any) -> bool:
    return not equal(left, right)


def _ordered(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> bool:
    if left is None or right is None:
        return False
    if isinstance(left, Pattern) and isinstance(right, tuple):
        left, right = without_zeros(left), without_zeros(right)
    return bool(_exactly(operation, left, right))


def less(left: Any, right: Any) -> bool:
    return _ordered(operator.lt, left, right)


def at_most(left: Any, right: Any) -> bool:
    return _ordered(operator.le, left, right)


def greater(left: Any, right: Any) -> bool:
    return _ordered(operator.gt, left, right)


def at_least(left: Any, right: Any) -> bool:
    return _ordered(operator.ge, left, right)


def between(value: Any, low: Any, high: Any) -> bool:
    return at_least(value, low) and at_most(value, high)


def is_in(value: Any, values: Container[Any]) -> bool:
    value = exact(value)
    if isinstance(values, range) and type(value) is not int:  # or the range would be searched item by item
        if isinstance(value, Rational):
            return value.denominator == 1 and int(value.numerator) in values
        return value in values[:1]  # so that a value that refuses numbers says so
    for each in values[:1] if type(values) is tuple else ():
        check_is_not_its_text(value, each)
    return value in values


def _ranked(value: Any) -> Any:
    if type(value) is frozenset or type(value) is set:
        raise ExpressionError("Sets have no greatest or least. Use a sorted tuple, or the set's len.")
    return value


def larger(left: Any, right: Any) -> Any:
    return right if left is None or greater(_ranked(right), left) else left


def smaller(left: Any, right: Any) -> Any:
    return right if left is None or less(_ranked(right), left) else left


def only_truth(value: Any) -> bool:
    """An operand of `&`, `|` or `~` whose kind was not known when the expression was built."""
    if not isinstance(exact(value), bool):
        raise ExpressionError(
            f"`&`, `|` and `~` join conditions, but one side gave {shorten(repr(value))}. "
            "Put each comparison in brackets, as in (a >= 2) & (b >= 1)."
        )
    return bool(value)


@lenient
def both(left: Any, right: Any) -> Any:
    """False if either is, even where the other failed."""
    if left is False or right is False:
        return False
    return left if type(left) is Failure else right


@lenient
def either(left: Any, right: Any) -> Any:
    """True if either is, even where the other failed."""
    if left is True or right is True:
        return True
    return left if type(left) is Failure else right


class _Branch(Enum):
    NOT_TAKEN = 0


@lenient
def branch(condition: Any, value: Any) -> Any:
    if type(condition) is Failure:
        return condition
    return value if condition else _Branch.NOT_TAKEN


@lenient
def first_taken(left: Any, right: Any) -> Any:
    return right if left is _Branch.NOT_TAKEN else left


def together(*values: Any) -> tuple[Any, ...]:
    return values
