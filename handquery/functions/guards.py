"""Guards on the functions that users pass in, against variables that change before the query runs."""

import dis
import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from inspect import ismodule
from itertools import islice
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType
from typing import Any, TypeVar

from handquery.errors import QueryError
from handquery.functions.trust import Symbolic, is_ours, unwrapped, warn

T = TypeVar("T")

_UNBOUND = object()
_Cached: Any = type(lru_cache(len))


class GuardedFunction:
    """A function, with what its outer variables held when it was passed in."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.is_users = not is_ours(function)
        self._captured = _captured(function) if self.is_users else []

    def checked(self) -> Callable[..., Any]:
        """The function, unless a variable that it reads has been rebound."""
        for owner, name, then in self._captured:
            if not _same(then, _read(owner, name)):
                raise QueryError(
                    f"The variable `{name}` was rebound after a function that reads it was passed in, so the "
                    f"function would see only its last value. Bind it there, as in `lambda c, {name}={name}: ...`, "
                    "or build the query again."
                )
        return self.function

    def with_helpers(self) -> Iterator[tuple[FunctionType, dict[str, object]]]:
        """The function and its helpers, each with its outer variables."""
        for owner in _with_helpers(self.function) if self.is_users else ():
            yield owner, {name: value for each, name, value in self._captured if each is owner}

    def makeup(self) -> tuple[object, ...]:
        """The objects that two functions share if one line made them from the same values."""
        code = self.function.__code__ if type(self.function) is FunctionType else self.function
        return code, *[value for _, _, value in self._captured]

    def __reduce__(self) -> tuple[Any, ...]:
        return GuardedFunction, (self.checked(),)

    def __repr__(self) -> str:
        return str(getattr(self.function, "__name__", None) or repr(self.function))


Functions = frozenset[GuardedFunction]  # those of users that have a part in something


def of_users(function: GuardedFunction) -> Functions:
    return frozenset([function] if function.is_users else [])


def told_apart(arguments: Iterable[T]) -> Iterator[T]:
    """The arguments of one call, unless two are functions from a loop that has ended."""
    seen: dict[object, FunctionType] = {}
    for each in arguments:
        if advice := _loop_advice(each, seen):
            raise QueryError(f"These functions were made in a loop, and all see its variable's last value. {advice}")
        yield each


def warn_of_loops(functions: Collection[GuardedFunction]) -> None:
    """The same rule for all the functions of a query or a deck. They may be meant to be alike, so it only warns."""
    seen: dict[object, FunctionType] = {}
    for each in functions if len(functions) > 1 else ():
        for inner in _made_of(each.function):
            if advice := _loop_advice(inner, seen):
                warn(f"Two functions were made by one line in a loop, so both see its variable's last value. {advice}")
                return


def sameness(function: object) -> tuple[int, ...]:
    """Two functions with the same code, defaults and outer variables cannot differ, and get the same key."""
    if not isinstance(function, FunctionType):
        return (id(function),)
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    return tuple(map(id, (function.__code__, function.__globals__, *(function.__closure__ or ()), *defaults)))


def _loop_advice(function: object, seen: dict[object, FunctionType]) -> str | None:
    """Making two functions that cannot differ was a mistake."""
    if not isinstance(function, FunctionType):
        return None
    if seen.setdefault(sameness(function), function) is function or not (names := _loop_variables(function)):
        return None
    name = min(names, key=len)
    return f"Bind it in each, as in `lambda c, {name}={name}: ...`."


def _loop_variables(function: FunctionType) -> Sequence[str]:
    """The variables that a loop around the function's definition could have changed."""
    if function.__closure__ or "<locals>" in function.__qualname__:
        return function.__code__.co_freevars
    return [
        name for _, name, value in _captured(function) if not (name.isupper() or callable(value) or ismodule(value))
    ]


def _captured(function: object) -> list[tuple[FunctionType, str, object]]:
    """Each outer variable that the function and its helpers read. Those that they assign are their own business."""
    owners = list(_with_helpers(function))
    written = {_place(owner, name) for owner in owners for name in _names(owner.__code__)[1]}
    read = [(owner, name) for owner in owners for name in _names(owner.__code__)[0]]
    found = [(owner, name, _read(owner, name)) for owner, name in read if _place(owner, name) not in written]
    return [(owner, name, value) for owner, name, value in found if value is not _UNBOUND]


def _with_helpers(function: object) -> Iterator[FunctionType]:
    """The functions that a callable is made of, and those of their own modules that they call by name."""
    pending, seen = list(_made_of(function)), set()
    while pending:
        owner = pending.pop()
        if id(owner) not in seen:
            seen.add(id(owner))
            yield owner
            used = [*(_read(owner, name) for name in _names(owner.__code__)[0]), *(owner.__defaults__ or ())]
            helpers = (helper for value in used for helper in _made_of(value))
            pending += [each for each in helpers if each.__globals__ is owner.__globals__ or "<" in each.__qualname__]


def _made_of(thing: object, depth: int = 4) -> Iterator[FunctionType]:
    """The plain functions inside a partial, a composition or any other wrapper."""
    if isinstance(thing, FunctionType):
        yield from [] if is_ours(thing) else [thing]
    elif isinstance(thing, MethodType | _Cached):
        yield from _made_of(unwrapped(thing), depth)
    elif depth and callable(thing) and not isinstance(thing, type | Symbolic | BuiltinFunctionType):
        for held in gc.get_referents(thing):
            items = held.values() if type(held) is dict else held if type(held) is tuple else [held]
            for item in islice(items, 20):
                yield from _made_of(item, depth - 1)


@lru_cache(maxsize=256)
def _names(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """The outer variables that the code reads, and those that it assigns."""
    steps = [step for inner in nested(code) for step in dis.get_instructions(inner)]
    read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}.union(code.co_freevars)
    own = {name for inner in nested(code) for name in inner.co_cellvars}
    written = {
        s.argval for s in steps if s.opname == "STORE_GLOBAL" or (s.opname == "STORE_DEREF" and s.argval not in own)
    }
    return frozenset(read), frozenset(written)


def _place(function: FunctionType, name: str) -> tuple[int, str]:
    """Where a variable is kept, since two functions may use one name for two."""
    return id(_cells(function).get(name, function.__globals__)), name


def _cells(function: FunctionType) -> dict[str, Any]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _read(function: FunctionType, name: str) -> object:
    cells = _cells(function)
    if name not in cells:
        return function.__globals__.get(name, _UNBOUND)
    try:
        return cells[name].cell_contents
    except ValueError:
        return _UNBOUND


def _same(then: object, now: object) -> bool:
    return then is now or (type(then) is type(now) and type(then) in (int, float, str) and then == now)
