"""Exact aggregates of counted values."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Any

from handquery.basics.exact import Exact, Spread, exact
from handquery.errors import QueryError, shorten
from handquery.queries.rows.lists import ordered

Frequencies = Iterable[tuple[Any, Any]]  # values, each with a count or a chance


class Moments:
    """How many numbers there were, their sum, and the sum of their squares."""

    def __init__(self, frequencies: Frequencies = ()) -> None:
        self.count: int = 0
        self.sum: Any = 0
        self.squares: Any = 0
        for value, times in frequencies:
            self.add(value, times)

    def add(self, value: Any, times: int) -> None:
        number, variance = value if type(value) is Spread else (as_number(value), 0)
        self.count += times
        self.sum += number * times
        self.squares += (number * number + variance) * times

    @property
    def mean(self) -> Fraction:
        if not self.count:
            raise nothing_matches("mean")
        return Exact(self.sum, self.count)

    @property
    def variance(self) -> Fraction:
        return Exact(-(self.mean**2) + Fraction(self.squares, self.count))


def as_number(value: Any) -> int | Fraction:
    number = exact(value)
    if not isinstance(number, int | Fraction):
        advice = "Rule it out with where(e != None)." if value is None else "Pass an expression that gives numbers."
        raise QueryError(f"{shorten(repr(value))} is not a number, so it cannot be added up. {advice}")
    return number


def median(frequencies: Frequencies) -> Any:
    """The middle value, or the mean of the two in the middle."""
    counts: Counter[Any] = Counter()
    for value, times in frequencies:
        counts[exact(value) if value is not None and isinstance(value, Hashable) else as_number(value)] += times
    if not counts:
        raise nothing_matches("median")
    values = ordered(zip(counts, counts, strict=True), descending=False)
    doubled = list(accumulate(2 * counts[value] for value in values))
    low, high = (values[find(doubled, counts.total())] for find in (bisect_left, bisect_right))
    if low is high:
        return low
    if not isinstance(low, int | Fraction):
        raise QueryError(f"The median lies between {low!r} and {high!r}, which have no mean. Pass numbers.")
    return Exact(low + as_number(high), 2)


def extreme(frequencies: Frequencies, choose: Callable[[Any, Any], Any], name: str) -> Any:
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
