"""Guards on the functions that users pass in, against variables that change before the query runs."""

import gc
from collections.abc import Callable, Iterator
from functools import cached_property
from inspect import ismodule
from itertools import islice
from operator import itemgetter
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from toolz import groupby

from handquery.errors import QueryError
from handquery.functions.bytecode import only_call_in, outer_variables, returns_none
from handquery.functions.chance import Watched, iterators_of
from handquery.functions.leftovers import check_no_leftover
from handquery.functions.reach import uses_random, walk
from handquery.functions.trust import Cached, Symbolic, cells_of, closure_of, global_of, is_ours, unwrapped

_UNBOUND = object()

# Games share constants that they put in different orders. A scale gives a constant back as one game orders it.
Scale = Callable[[Any], Any]


class GuardedFunction:
    """A function, with what its outer variables held when it was passed in."""

    scales: frozenset[Scale] = frozenset()  # that order the values which it is given

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.is_users = not is_ours(function)
        self._captured = _captured(function) if self.is_users else []
        for owner, captured in groupby(itemgetter(0), self._captured).items():
            check_no_leftover(owner, [name for _, name, value in captured if _may_be_of_a_loop(owner, name, value)])

    def unchanged(self) -> Callable[..., Any]:
        """The function, unless a variable that it reads has been rebound."""
        for owner, name, then in self._captured:
            if not _same(then, _read(owner, name)):
                raise QueryError(
                    f"The variable `{name}` was rebound after a function that reads it was passed in, so the "
                    f"function would see only its last value. Bind it there, as in `lambda c, {name}={name}: ...`, "
                    "or build the query again."
                )
        return self.function

    def checked(self) -> Callable[..., Any]:
        """The same, and watched if it could give other results for the same cards."""
        return Watched(self.unchanged()) if self.may_vary else self.unchanged()

    @cached_property
    def may_vary(self) -> bool:
        return self.is_users and (uses_random(self.function) or bool(iterators_of(self.function)))

    def check_gives_a_verdict(self) -> None:
        """One that gives None in only some of its branches means no by that."""
        if type(inner := unwrapped(self.function)) is FunctionType and _returns_nothing(inner):
            raise QueryError(
                f"The function {self!r} returns nothing, so it never holds. Write `return` before its verdict."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return GuardedFunction, (self.unchanged(),)

    def __repr__(self) -> str:
        return str(getattr(self.function, "__name__", None) or repr(self.function))


Functions = frozenset[GuardedFunction]  # those of users that have a part in something


def of_users(function: GuardedFunction) -> Functions:
    return frozenset([function] if function.is_users else [])


def _returns_nothing(function: FunctionType) -> bool:
    """Or hands on only what one helper gives, which is nothing."""
    helper = _read(function, name) if (name := only_call_in(function.__code__)) else None
    return any(type(each) is FunctionType and returns_none(each.__code__) == {True} for each in (function, helper))


def _may_be_of_a_loop(owner: FunctionType, name: str, value: object) -> bool:
    return name in owner.__code__.co_freevars or not (name.isupper() or callable(value) or ismodule(value))


def _captured(function: object) -> list[tuple[FunctionType, str, object]]:
    """Each outer variable that the function and its helpers read. Those that they assign are their own business."""
    owners = list(walk(_made_of(function), _helpers_of))
    written = {_place(owner, name) for owner in owners for name in outer_variables(owner.__code__)[1]}
    read = [(owner, name) for owner in owners for name in outer_variables(owner.__code__)[0]]
    found = [(owner, name, _read(owner, name)) for owner, name in read if _place(owner, name) not in written]
    return [(owner, name, value) for owner, name, value in found if value is not _UNBOUND]


def _helpers_of(owner: FunctionType) -> list[FunctionType]:
    """The functions that it calls by name, if they are of its own module or were made by another function."""
    used = [*(_read(owner, name) for name in outer_variables(owner.__code__)[0]), *(owner.__defaults__ or ())]
    helpers = (helper for value in used for helper in _made_of(value))
    return [each for each in helpers if each.__globals__ is owner.__globals__ or "<" in each.__qualname__]


def _made_of(thing: Any, depth: int = 4) -> Iterator[FunctionType]:
    """The plain functions inside a partial, a composition, any other wrapper, or a list."""
    if isinstance(thing, FunctionType):
        yield from [] if is_ours(thing) else [thing]
    elif isinstance(thing, MethodType | Cached):
        yield from _made_of(unwrapped(thing), depth)
    elif (
        depth
        and (callable(thing) or type(thing) in (list, tuple, dict))
        and not isinstance(thing, type | Symbolic | BuiltinFunctionType)
    ):
        for held in gc.get_referents(thing) if callable(thing) else [thing]:
            items: Any = held.values() if type(held) is dict else held if type(held) in (list, tuple) else [held]
            for item in islice(items, 20):
                yield from _made_of(item, depth - 1)


def _place(function: FunctionType, name: str) -> tuple[int, str]:
    """Where a variable is kept, since two functions may use one name for two."""
    return id(cells_of(function).get(name, function.__globals__)), name


def _read(function: FunctionType, name: str) -> object:
    is_global = name not in function.__code__.co_freevars
    return global_of(function, name, _UNBOUND) if is_global else closure_of(function).get(name, _UNBOUND)


def _same(then: object, now: object) -> bool:
    return then is now or (type(then) is type(now) and type(then) in (int, float, str) and then == now)
