"""The results of functions: errors as values, and which values are alike."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields
from decimal import Decimal
from enum import Enum
from functools import lru_cache, wraps
from types import FunctionType
from typing import Any


class Failure:
    """An exception as a value. It is raised only if it decides something about a hand that matters."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def lenient(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a function that is shown failures, because its result may not depend on them."""
    function.is_lenient = True  # type: ignore[attr-defined]
    return function


def on_arrays(function: Callable[..., Any]) -> Callable[..., int]:
    """Mark a function from small whole numbers to small natural ones, whose first argument may also be an array."""

    recent = lru_cache(maxsize=64)(function)  # NumPy is slow on one number, and each suit brings the same few

    @wraps(function)
    def of_numbers(*numbers: int, **named: int) -> int:
        return int(recent(*numbers, **named))

    of_numbers.of_array = function  # type: ignore[attr-defined]
    return of_numbers


def of_array(function: Callable[..., Any]) -> Any:
    """The same for an array, if the function is so marked. Otherwise None."""
    return function.__dict__.get("of_array") if type(function) is FunctionType else None


def value_or_raise(result: Any) -> Any:
    if type(result) is Failure:
        raise result.error
    return result


def outcome(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """The function's result, or the failure that prevents one."""
    for argument in arguments:
        if type(argument) is Failure and getattr(function, "is_lenient", None) is not True:
            return argument
    try:
        return function(*arguments)
    except MemoryError:
        raise
    except Exception as error:
        return Failure(error)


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
    try:
        hash(value)
    except TypeError:
        return None, id(value)
    if hasattr(kind, "__dataclass_fields__") and not kind.__module__.startswith("handquery."):
        return kind, value, tuple([identity(getattr(value, field.name, None)) for field in fields(value)])
    return kind, value


@lru_cache(maxsize=256)
def is_simple(kinds: frozenset[type]) -> bool:
    """Whether values of these types are alike whenever they are equal."""
    return len(kinds) <= 1 and all(kind in (int, bool, str) or issubclass(kind, Enum) for kind in kinds)
