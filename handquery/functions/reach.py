"""A look through everything that a function can reach, for what probing cannot see it do.

It may draw random numbers, and then no hand can answer for another. Or it may ask which object a card is, with `is`,
`id` or `type`, and then it cannot be given stand-ins for the cards.
"""

import ast
import builtins
import gc
import operator
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import partial
from io import IOBase
from itertools import filterfalse, islice
from numbers import Number
from random import SystemRandom
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from more_itertools import flatten, ilen

from handquery.functions.bytecode import imports_of, names_in, nested
from handquery.functions.source import definition_of
from handquery.functions.syntax import CannotAnalyse, Syntax, spelt
from handquery.functions.trust import (
    Cached,
    PlainData,
    closure_of,
    global_of,
    is_generated,
    is_in_a_library,
    is_our_module,
    is_users_module,
    resolved,
)

# Packages whose functions never ask for the identity or the exact type of what they are given.
_BLIND_TO_IDENTITY = frozenset(
    """_bisect _collections _functools _heapq _operator bisect builtins collections dataclasses decimal enum fractions
    functools handquery heapq itertools math more_itertools numpy operator pandas re reprlib statistics string toolz
    typing""".split()  # noqa: SIM905
)
_SEE_IDENTITY = (id, type, object, eval, exec, globals, locals, vars, __import__, operator.is_, operator.is_not)
_RANDOM = frozenset(["random", "_random", "secrets"])
_MAKE_IT = ("__init__", "__post_init__", "__new__", "__dataclass_", "__annotat")  # done with, once an object exists
_WRAPPERS = (staticmethod, classmethod, property, partial, MethodType, BuiltinFunctionType, Cached)
_CONTAINERS = (dict, list, tuple, set, frozenset)
_MOST_OBJECTS, _MOST_OF_A_TABLE = 20_000, 300


def walk(start: Iterable[Any], leads_to: Callable[[Any], Iterable[Any]]) -> Iterator[Any]:
    """Each object that is met on the way, once. It is lazy, as there may be no end of them."""
    pending, seen = list(start), dict[int, object]()
    while pending:
        if id(thing := pending.pop()) not in seen:
            seen[id(thing)] = thing
            yield thing
            pending += leads_to(thing)


def reached(function: object, into_libraries: bool = True) -> Iterator[Any]:
    """All that its own code can reach. A method or an attribute counts only if some code names it.

    No library's code is looked into, and without `into_libraries` none of a library's objects either.
    """
    spelt_names: set[str] = set()
    members: dict[str, list[Any]] = defaultdict(list)  # that no code has named so far

    def onward(thing: Any) -> list[Any]:
        if is_users_function(thing):
            spelt_names.update(names_in(thing.__code__))
        held, named = _leads_to(thing, into_libraries)
        for name, member in named:
            members[name].append(member)
        due = [name for name in members if name in spelt_names or str(name).startswith("__")]
        return [*held, *flatten(map(members.pop, due))]

    return islice(walk([function], onward), _MOST_OBJECTS)


def held_by(thing: Any) -> list[Any]:
    """What `reached` may go on to from it, short of a library's objects."""
    held, named = _leads_to(thing, into_libraries=False)
    return [*held, *(member for name, member in named if not str(name).startswith("__"))]


def _leads_to(thing: Any, into_libraries: bool) -> tuple[Iterable[Any], Iterable[tuple[str, Any]]]:
    """What it holds, and the members that it has by name."""
    kind = type(thing)
    if _is_plain(thing) or issubclass(kind, ModuleType | CodeType):
        return (), ()
    if is_users_function(thing):
        return [*_variables_of(thing), *_globals_of(thing), *(code.co_consts for code in nested(thing.__code__))], ()
    if kind is FunctionType:
        return _variables_of(thing), ()
    if issubclass(kind, type):
        return thing.__bases__, vars(thing).items() if _is_of_a_user(thing) else ()
    if kind.__module__ != "builtins" and _is_of_a_user(kind) and type(own := getattr(thing, "__dict__", None)) is dict:
        methods = [
            pair for base in kind.__mro__[:-1] for pair in vars(base).items() if not pair[0].startswith(_MAKE_IT)
        ]
        methods = [(name, each) for name, each in methods if not isinstance(each, GetSetDescriptorType)]
        return _contents_of(thing), [*own.items(), *methods]
    if issubclass(kind, _CONTAINERS):
        return _contents_of(thing), ()
    is_a_wrapper = issubclass(kind, _WRAPPERS) or (issubclass(kind, Iterator) and not issubclass(kind, IOBase))
    return gc.get_referents(thing) if into_libraries or is_a_wrapper else (), ()


def _contents_of(thing: Any) -> list[Any]:
    """Of a long table, only the start and whatever may hold more."""
    if not issubclass(type(thing), _CONTAINERS):
        return []
    held = [*dict.keys(thing), *gc.get_referents(thing)] if issubclass(type(thing), dict) else gc.get_referents(thing)
    return [*held[:_MOST_OF_A_TABLE], *filter(gc.is_tracked, held[_MOST_OF_A_TABLE:])]


def uses_random(function: object) -> bool:
    """Whether it can reach a random generator."""
    return any(_is_random(each) for each in reached(function) if not _is_plain(each))


def _is_random(thing: Any) -> bool:
    """A function may import it inside its body, or name it as `np.random`, which NumPy loads when it is first used."""
    if not is_users_function(thing):
        return not _RANDOM.isdisjoint(_module_of(thing).split(".")) or thing is os.urandom
    imported = {word for name in imports_of(thing.__code__) for word in name.split(".")}
    names = names_in(thing.__code__)
    modules = {_module_of(each) for name in names if type(each := global_of(thing, name)) is ModuleType}
    return not _RANDOM.isdisjoint(imported) or ("numpy" in modules and "random" in names)


def is_true_chance(thing: Any) -> bool:
    """A source of random numbers that has no state to watch."""
    if is_users_function(thing):
        return "secrets" in imports_of(thing.__code__) or bool({"SystemRandom", "urandom"} & names_in(thing.__code__))
    return thing is os.urandom or type(thing) is SystemRandom or (callable(thing) and _module_of(thing) == "secrets")


def _is_of_a_user(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    is_plain_data = kind is SimpleNamespace or kind.__module__ == "__main__" or (module and is_users_module(module))
    return bool(is_plain_data) or _has_users_methods(kind)


def _has_users_methods(kind: type) -> bool:
    members = vars(kind).values()
    return any(
        is_users_function(each.__func__ if type(each) in (staticmethod, classmethod) else each) for each in members
    )


def is_users_function(thing: Any) -> bool:
    if type(thing) is not FunctionType:
        return False
    return not (is_our_module(thing.__globals__) or is_in_a_library(thing.__code__) or is_generated(thing))


def check_blind_to_identity(function: object) -> None:
    """Raise `CannotAnalyse` if it might tell a stand-in from a card."""
    things = walk([function], lambda thing: filterfalse(_is_plain, _checked_for_identity(thing)))
    if ilen(islice(things, _MOST_OBJECTS + 1)) > _MOST_OBJECTS:
        raise CannotAnalyse(f"it can reach more than {_MOST_OBJECTS:,} objects")


def _checked_for_identity(thing: Any) -> Iterable[Any]:
    """What it leads to."""
    kind, module = type(thing), _module_of(thing)
    is_blind = module.partition(".")[0] in _BLIND_TO_IDENTITY or module.startswith("_pytest.assertion")
    if any(thing is each for each in _SEE_IDENTITY):
        raise CannotAnalyse(f"it can reach `{thing.__name__}`, which could tell one card from another")
    if kind is FunctionType:
        if is_blind or is_generated(thing):
            return _variables_of(thing)
        _check_source(thing)
        return [*_variables_of(thing), *_globals_of(thing)]
    if issubclass(kind, ModuleType | BuiltinFunctionType):
        if not is_blind:
            raise CannotAnalyse(f"it uses the module `{module}`, which could tell one card from another")
        return [thing.__self__] if kind is BuiltinFunctionType else ()
    if issubclass(kind, type):
        bases = [base for base in thing.__bases__ if base is not object]
        return () if is_blind else [*bases, *_members_of(thing)]
    held = [each for each in gc.get_referents(thing) if each is not kind]
    if module.startswith(("numpy", "pandas")):  # their insides name `object` and `type`, but never use them on a card
        return [each for each in held if not any(each is known for known in _SEE_IDENTITY)]
    return () if is_blind and issubclass(kind, Enum) else [*held, *([] if is_blind else [kind])]


def _is_plain(thing: object) -> bool:
    return thing is None or issubclass(type(thing), str | Number | PlainData)


def _module_of(thing: Any) -> str:
    kind = type(thing)
    if issubclass(kind, ModuleType):
        return str(vars(thing).get("__name__"))
    if kind is FunctionType:  # `functools.wraps` copies __module__, so that may not be its own
        return str(thing.__globals__.get("__name__"))
    return str(
        getattr(thing if issubclass(kind, type | BuiltinFunctionType) else kind, "__module__", None) or "builtins"
    )


def _variables_of(function: FunctionType) -> list[Any]:
    return [*closure_of(function).values(), function.__defaults__, function.__kwdefaults__, vars(function)]


def _members_of(kind: type) -> Iterator[Any]:
    passed_over = ("__annotat", "_member_type_", "__dataclass_", "__orig_bases__")
    for name, member in vars(kind).items():
        inner = getattr(member, "__wrapped__", member)
        is_generated_method = type(inner) is FunctionType and is_generated(inner)
        if not name.startswith(passed_over) and not is_generated_method:
            yield member
    yield from (field.default_factory for field in vars(kind).get("__dataclass_fields__", {}).values())


def _globals_of(function: FunctionType) -> Iterator[Any]:
    """The values of all the names that it spells. A module of the user's stands for those names in it."""
    names = names_in(function.__code__)
    for name in names:
        value = global_of(function, name, vars(builtins).get(name))
        if isinstance(value, ModuleType) and str(vars(value).get("__file__")).endswith(".py"):
            members = [resolved(vars(value)[each]) for each in names & vars(value).keys()]
            yield from members or [value]
        else:
            yield value


def _check_source(function: FunctionType) -> None:
    syntax, definition = definition_of(function.__code__)
    for node in ast.walk(definition):
        match node:
            case ast.Import() | ast.ImportFrom():
                could_tell = _imports_more_than_is_blind(node)
            case ast.Attribute(attr=name):
                could_tell = name.startswith("_") or name in ("is_", "is_not")
            case _:
                could_tell = isinstance(node, ast.Compare) and _compares_identities(node, syntax, function)
        if could_tell:
            where = f" in `{function.__qualname__}`" if is_in_a_library(function.__code__) else ""
            raise CannotAnalyse(f"{spelt(node)}{where} could tell one card from another")


def _imports_more_than_is_blind(node: ast.Import | ast.ImportFrom) -> bool:
    names = {alias.name for alias in node.names}
    modules = {node.module} if isinstance(node, ast.ImportFrom) else names
    return not modules <= _BLIND_TO_IDENTITY - {"builtins"} or bool(names & {"is_", "is_not"})


def _compares_identities(node: ast.Compare, syntax: Syntax, function: FunctionType) -> bool:
    def is_no_card(side: ast.expr) -> bool:
        if isinstance(side, ast.Name) and syntax.scope_of(side.id, side) is None:
            return isinstance(function.__globals__.get(side.id), Enum)
        return isinstance(side, ast.Constant) or (isinstance(side, ast.Attribute) and side.attr in ("rank", "suit"))

    sides = [node.left, *node.comparators]
    return any(
        isinstance(operator, ast.Is | ast.IsNot) and not (is_no_card(left) or is_no_card(right))
        for operator, left, right in zip(node.ops, sides, sides[1:], strict=False)
    )
