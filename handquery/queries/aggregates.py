"""Exact aggregates of counted values."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from handquery.basics.exact import Exact, exact
from handquery.errors import QueryError, shorten

Counted = Iterable[tuple[Any, int]]


class Moments:
    """How many numbers there were, their sum, and the sum of their squares."""

    def __init__(self, frequencies: Counted = ()) -> None:
        self.count: int = 0
        self.sum: Any = 0
        self.squares: Any = 0
        for value, times in frequencies:
            self.add(value, times)

    def add(self, value: Any, times: int) -> None:
        number = exact(value)
        if not isinstance(number, int | Fraction):
            advice = "Rule it out with where(e != None)." if value is None else "Pass an expression that gives numbers."
            raise QueryError(f"{shorten(repr(value))} is not a number, so it cannot be added up. {advice}")
        self.count += times
        self.sum += number * times
        self.squares += number * number * times

    @property
    def mean(self) -> Fraction:
        if not self.count:
            raise nothing_matches("mean")
        return Exact(self.sum, self.count)

    @property
    def variance(self) -> Fraction:
        return Exact(-(self.mean**2) + Fraction(self.squares, self.count))


def extreme(frequencies: Counted, choose: Callable[[Any, Any], Any], name: str) -> Any:
    """None is passed over, unless there is nothing else."""
    best, is_empty = None, True
    for value, _ in frequencies:
        try:
            best, is_empty = choose(best, value), False
        except TypeError as error:
            raise QueryError(f"These values have no {name}: {error}. Pass an expression that gives numbers.") from None
    if is_empty:
        raise nothing_matches(name)
    return best


def nothing_matches(wanted: str) -> QueryError:
    return QueryError(f"Nothing matches, so there is no {wanted}. Ask any() beforehand.")
