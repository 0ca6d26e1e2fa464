"""Functions that users pass in, watched for variables that change before the query runs."""

import dis
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from os.path import dirname, sep
from types import CodeType, FunctionType, MethodType
from typing import Any

from handquery.errors import QueryError

_UNBOUND = object()
_WRITES = {"STORE_GLOBAL", "STORE_DEREF"}


class Symbolic:
    """Marks expressions, which are callable but must never pass for a user's function."""


class Watched:
    """A function, with what its outer variables held when it was passed in."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.is_users = not _is_ours(function)
        self._bindings = _bindings(function) if self.is_users else []

    def checked(self) -> Callable[..., Any]:
        """The function, unless a variable that it reads has been rebound."""
        for owner, name, then in self._bindings:
            if not _same(then, _read(owner, name)):
                raise QueryError(
                    f"The variable `{name}` was rebound after a function that reads it was passed in, so the "
                    f"function would see only its last value. Bind it there, as in `lambda c, {name}={name}: ...`, "
                    "or build the query again."
                )
        return self.function

    def __reduce__(self) -> tuple[Any, ...]:
        return Watched, (self.checked(),)

    def __repr__(self) -> str:
        return str(getattr(self.function, "__name__", None) or repr(self.function))


def _unwrapped(function: object) -> object:
    while True:
        if isinstance(function, partial):
            function = function.func
        elif isinstance(function, MethodType):
            function = function.__func__
        elif not isinstance(function, FunctionType) and hasattr(function, "cache_info"):
            function = getattr(function, "__wrapped__", None)
        else:
            return function


def _is_ours(function: object) -> bool:
    inner = _unwrapped(function)
    return isinstance(inner, FunctionType) and inner.__code__.co_filename.startswith(_PACKAGE_FOLDER)


_PACKAGE_FOLDER = dirname(dirname(_unwrapped.__code__.co_filename)) + sep


def _bindings(function: object) -> list[tuple[FunctionType, str, object]]:
    """Each outer variable that the function and its helpers read. Those that they assign are their own business."""
    owners = list(_with_helpers(function))
    written = {name for owner in owners for name in _names(owner.__code__)[1]}
    found = [(owner, name, _read(owner, name)) for owner in owners for name in _names(owner.__code__)[0] - written]
    return [binding for binding in found if binding[2] is not _UNBOUND]


def _with_helpers(function: object) -> Iterator[FunctionType]:
    """The function, and the functions of its own module that it calls by name."""
    first = _unwrapped(function)
    pending, seen = [first] if isinstance(first, FunctionType) else [], {id(first)}
    while pending:
        owner = pending.pop()
        yield owner
        for name in _names(owner.__code__)[0]:
            value = _read(owner, name)
            helper = _unwrapped(value) if callable(value) else None
            if isinstance(helper, FunctionType) and helper.__globals__ is owner.__globals__ and id(helper) not in seen:
                seen.add(id(helper))
                pending.append(helper)


@lru_cache(maxsize=256)
def _names(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """The outer variables that the code reads, and those that it assigns."""
    steps = [step for inner in _nested(code) for step in dis.get_instructions(inner)]
    read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    return frozenset(read.union(code.co_freevars)), frozenset(s.argval for s in steps if s.opname in _WRITES)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _read(function: FunctionType, name: str) -> object:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name not in cells:
        return function.__globals__.get(name, _UNBOUND)
    try:
        return cells[name].cell_contents
    except ValueError:
        return _UNBOUND


def _same(then: object, now: object) -> bool:
    return then is now or (type(then) is type(now) and type(then) in (int, float, str) and then == now)


def callers_level() -> int:
    """The `stacklevel` at which a warning points to the user's own line."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        level, frame = level + 1, frame.f_back
    return level
