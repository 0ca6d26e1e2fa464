"""What counts as yes or no when a user's function is a condition."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np

from handquery.errors import QueryError
from handquery.functions.trust import Symbolic, warn

_CONTAINERS = (list, tuple, set, frozenset)


def holds(verdict: object) -> bool:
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
    if type(verdict) in _CONTAINERS and any(map(_is_false, verdict)):  # type: ignore[call-overload]
        warn(
            f"A function returned a {type(verdict).__name__} of truth values, which counts as true whatever they are. "
            "Wrap it in any(...) or all(...), and join conditions with `and`, not with commas."
        )
    return bool(verdict)


def _is_false(item: object) -> bool:
    return item is False or item is np.False_
