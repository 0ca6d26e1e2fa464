"""Telling our own functions from users'. Ours are pure, so their results may be cached, and they need no guard."""

import gc
import os
import sys
import types
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = __name__.partition(".")[0]
_BETWEEN_US_AND_THE_USER = (_PACKAGE, "more_itertools", "toolz")
_TRUSTED_WHEN_BOUND: set[object] = set()
Cached: Any = type(lru_cache(len))


class Symbolic:
    """Marks expressions, which are callable but must never pass for a user's function."""


class PlainData:
    """Marks cards, decks and what holds them. A search for the code that a function can reach stops at these."""

    __slots__ = ()


def trusted_when_bound(function: F) -> F:
    """Mark a function or method of ours that only we bind, and only to values that never change."""
    _TRUSTED_WHEN_BOUND.add(function)
    return function


def is_ours(function: object) -> bool:
    """A function of ours that a user has bound to something, as in `hand.count`, is the user's."""
    inner = unwrapped(function)
    if not isinstance(inner, FunctionType):
        return False
    if isinstance(function, MethodType | partial):
        return inner in _TRUSTED_WHEN_BOUND
    return is_our_module(inner.__globals__)


def is_our_module(variables: Mapping[str, Any]) -> bool:
    """Whether these are the global variables of a module of this package."""
    return _package_of(variables) == _PACKAGE


def is_in_a_library(code: CodeType) -> bool:
    """Whether it belongs to the standard library or to an installed package."""
    return code.co_filename.startswith(_library_folders())


def is_users_module(module: ModuleType) -> bool:
    path = str(vars(module).get("__file__"))
    return path.endswith(".py") and not path.startswith(_library_folders()) and not is_our_module(vars(module))


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [os.path.dirname(os.__file__), *(path for path in sys.path if path.endswith("-packages"))]
    return "<frozen ", *(folder + os.sep for folder in folders)


def is_generated(function: FunctionType) -> bool:
    """Whether `dataclass` or `namedtuple` wrote it. It has no source, and only stores and compares fields."""
    is_of_a_namedtuple = str(function.__globals__.get("__name__")).startswith("namedtuple_")
    return is_of_a_namedtuple or function.__code__.co_qualname.startswith("__create_fn__")


def _package_of(variables: Mapping[str, Any]) -> str:
    return str(variables.get("__package__")).partition(".")[0]


def unwrapped(function: object) -> object:
    while True:
        if isinstance(function, partial):
            function = function.func
        elif isinstance(function, MethodType):
            function = function.__func__
        elif not isinstance(function, FunctionType) and hasattr(type(function), "cache_info"):
            function = getattr(function, "__wrapped__", None)
        else:
            return function


def warn(message: str) -> None:
    """Warn at the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and _package_of(frame.f_globals) in _BETWEEN_US_AND_THE_USER:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


def global_of(function: FunctionType, name: str, default: object = None) -> Any:
    return resolved(function.__globals__.get(name, default))


def cells_of(function: FunctionType) -> dict[str, CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def closure_of(function: FunctionType) -> dict[str, Any]:
    """The variables of the functions around it, but for those that have no value yet."""
    return {name: value for name, cell in cells_of(function).items() for value in gc.get_referents(cell)}


def resolved(value: Any) -> Any:
    """After `lazy import`, a variable holds a stand-in until it is first used."""
    if type(value) is getattr(types, "LazyImportType", None):
        with suppress(ImportError):
            return value.resolve()
    return value
