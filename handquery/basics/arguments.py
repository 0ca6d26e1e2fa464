"""A call with the wrong number of arguments gets an error of ours, which shows how to write it."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from types import FunctionType
from typing import Any, TypeVar, cast

from handquery.errors import ExpressionError

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)


def spelt_as(*examples: str) -> Callable[[F], F]:
    """Without examples, the error shows the function's parameters."""

    def decorated(function: F) -> F:
        @wraps(function)
        def checked(*arguments: Any, **named: Any) -> Any:
            try:
                return function(*arguments, **named)
            except TypeError as error:
                if error.__traceback__ and error.__traceback__.tb_next:  # the function had begun
                    raise
                parameters = ", ".join(name for name in signature(function).parameters if name != "self")
                spellings = " or ".join(examples) or f"{function.__name__}({parameters})"
                raise ExpressionError(f"{error}. Write {spellings}.") from None

        return cast(F, checked)

    return decorated


def with_spellings(kind: C) -> C:
    """The same for each public method that has none of its own."""
    for name, method in list(vars(kind).items()):
        if type(method) is FunctionType and not name.startswith("_") and not hasattr(method, "__wrapped__"):
            setattr(kind, name, spelt_as()(method))
    return kind
