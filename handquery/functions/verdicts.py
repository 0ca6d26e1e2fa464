"""What counts as yes or no when a user's function is a condition."""

from collections.abc import Iterator
from numbers import Integral

from handquery.errors import QueryError
from handquery.functions.trust import Symbolic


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
    return bool(verdict)
