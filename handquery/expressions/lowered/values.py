"""The results of functions: errors as values, and which values are alike."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import fields
from decimal import Decimal
from enum import Enum
from functools import lru_cache, wraps
from types import FunctionType
from typing import Any, TypeVar

import numpy as np
from more_itertools import all_equal

from handquery.errors import Slip

F = TypeVar("F", bound=Callable[..., Any])


class Failure:
    """An exception as a value. It is raised only if it decides something about a hand that matters."""

    def __init__(self, error: Exception) -> None:
        self.error = error


NOT_YET_KNOWN = Failure(LookupError("not yet known"))  # while cards are still being drawn


def lenient(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a function that is shown failures, because its result may not depend on them."""
    function.is_lenient = True  # type: ignore[attr-defined]
    return function


def alike_from(bound: Callable[..., int]) -> Callable[[F], F]:
    """Mark a function of one count and some constants. All counts from `bound(*constants)` up give one result."""

    def marked(function: F) -> F:
        function.alike_from = bound  # type: ignore[attr-defined]
        return function

    return marked


def on_arrays(function: Callable[..., Any]) -> Callable[..., int]:
    """Mark a function from small whole numbers to small natural ones, whose first argument may also be an array."""

    @wraps(function)
    def of_numbers(*numbers: int, **named: int) -> int:
        return int(function(*numbers, **named))

    of_numbers.of_array = function  # type: ignore[attr-defined]
    return of_numbers


def of_array(function: Callable[..., Any]) -> Any:
    """The same for an array, if the function is so marked. Otherwise None."""
    return function.__dict__.get("of_array") if type(function) is FunctionType else None


def value_or_raise(result: Any) -> Any:
    if type(result) is Failure:
        raise result.error
    return result


def result_of(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """The function's result, or the failure that prevents one."""
    for argument in arguments:
        if type(argument) is Failure and getattr(function, "is_lenient", None) is not True:
            return argument
    try:
        return function(*arguments)
    except (MemoryError, Slip):
        raise
    except Exception as error:
        return Failure(error)


def results_of(function: Callable[..., Any], columns: Sequence[list[Any]]) -> list[Any]:
    """The same for each row of these columns of arguments."""
    if not any(Failure in map(type, column) for column in columns):
        with suppress(Exception):  # then each is tried alone, and the error is kept as its value
            if (on_array := of_array(function)) and all(all_equal(column) for column in columns[1:]):
                return on_array(np.array(columns[0]), *[column[0] for column in columns[1:]]).tolist()  # type: ignore[no-any-return]
            results = list(map(function, *columns))
            if len(results) == len(columns[0]):  # a stray StopIteration would end it early
                return results
    return [result_of(function, arguments) for arguments in zip(*columns, strict=True)]


class Numbering:
    """The values met so far, each with a number. Those that are alike share one."""

    def __init__(self, earlier: "Numbering | None" = None) -> None:
        """It may go on from the numbers of an earlier one."""
        self.all: list[Any] = list(earlier.all) if earlier else []
        self._numbers: dict[Hashable, int] = dict(earlier._numbers) if earlier else {}

    def number(self, value: Any) -> int:
        kind = type(value)
        key: Any = (
            value if kind is int else (type(value.error), str(value.error)) if kind is Failure else identity(value)
        )
        number = self._numbers.setdefault(key, len(self.all))
        if number == len(self.all):
            self.all.append(value)
        return number


def identity(value: Any) -> Hashable:
    """A key shared only by values that no function can tell apart: 1 and True are equal, but not alike."""
    kind: Any = type(value)
    if kind is int or isinstance(value, Enum):
        return kind, value
    if kind is Failure:
        return Failure
    if isinstance(value, tuple):
        inner = frozenset(map(type, value))
        return (kind, *inner, tuple(value)) if is_simple(inner) else (kind, tuple(map(identity, value)))
    if isinstance(value, frozenset):
        return kind, frozenset(map(identity, value))
    if isinstance(value, float | Decimal):
        return kind, repr(value)
    if not is_hashable(value):
        return None, id(value)
    if hasattr(kind, "__dataclass_fields__") and not kind.__module__.startswith("handquery."):
        return kind, value, tuple([identity(getattr(value, field.name, None)) for field in fields(value)])
    return kind, value


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


@lru_cache(maxsize=256)
def is_simple(kinds: frozenset[type]) -> bool:
    """Whether values of these types are alike whenever they are equal."""
    return len(kinds) <= 1 and all(kind in (int, bool, str) or issubclass(kind, Enum) for kind in kinds)
