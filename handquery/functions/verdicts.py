"""What counts as yes or no when a user's function is a condition."""

from collections.abc import Iterator
from enum import Enum
from math import isclose
from numbers import Integral
from typing import Any

import numpy as np

from handquery.errors import QueryError
from handquery.functions.trust import Symbolic

_CONTAINERS = (list, tuple, set, frozenset)
_BY_IDENTITY: Any = object.__eq__


def is_true(verdict: object) -> bool:
    """The truth of a verdict, unless it is of a kind that Python would take for true by accident."""
    if verdict is True or verdict is False:
        return verdict
    if isinstance(verdict, Symbolic):
        raise QueryError(
            "A function returned an expression, not a verdict. Pass the expression itself, as in "
            "where(count(ACE) == 2), or ask the hand: `lambda h: h.count(ACE) == 2`."
        )
    if isinstance(verdict, Iterator):
        raise QueryError("A function returned a generator, which is always true. Wrap it in any(...) or all(...).")
    if callable(verdict):
        raise QueryError("A function returned another function, which is always true. Call it, as in h.count(ACE).")
    if isinstance(verdict, Integral) and verdict < 0:
        raise QueryError(
            f"A function returned {verdict} as its verdict, as ~True or ~False would. "
            "Inside a function write `not`, or a comparison such as `!= 0`."
        )
    items: Any = verdict.values() if type(verdict) is dict else verdict if type(verdict) in _CONTAINERS else ()
    if any(map(_is_false, items)):
        raise QueryError(
            f"A function returned a {type(verdict).__name__} of truth values, which counts as true whatever they are. "
            "Wrap it in any(...) or all(...), and join conditions with `and`, not with commas."
        )
    return bool(verdict)


def _is_false(item: object) -> bool:
    return item is False or item is np.False_


def are_unequal(one: Any, other: Any) -> bool:
    """Of two results. Floats that were added in another order are equal, and so is all that has no `==`."""
    if isinstance(one, float) and isinstance(other, float):
        return not (isclose(one, other) or one != one)
    if isinstance(one, np.ndarray):
        return not np.array_equal(one, other)
    if type(one) in (tuple, list) and type(other) is type(one) and len(one) == len(other):
        return any(map(are_unequal, one, other))
    has_no_equality = one is not None and type(one) is type(other) and type(one).__eq__ is _BY_IDENTITY
    return bool(one != other) and (isinstance(one, Enum) or not has_no_equality)
