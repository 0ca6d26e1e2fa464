"""A look through everything that a function can reach, for the two things that probing cannot see it do."""

import ast
import builtins
import gc
import operator
from collections.abc import Iterable, Iterator
from enum import Enum, Flag, auto
from numbers import Number
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from handquery.functions.guards import nested
from handquery.functions.syntax import CannotAnalyse, NoSource, Syntax, definition_of
from handquery.functions.trust import PlainData

# Packages whose functions never ask for the identity or the exact type of what they are given.
_BLIND_TO_IDENTITY = frozenset(
    """_bisect _collections _functools _heapq _operator bisect builtins collections decimal enum fractions functools
    handquery heapq itertools math more_itertools operator re statistics string toolz typing""".split()  # noqa: SIM905
)
_SEE_IDENTITY = (id, type, object, eval, exec, globals, locals, vars, __import__, operator.is_, operator.is_not)
_MOST_OBJECTS = 20_000
USES_RANDOM = "cannot count a function that may draw random numbers, which has no exact answer"


class Hazard(Flag):
    NONE = 0
    IDENTITY = auto()  # it might tell a stand-in from a card
    RANDOM = auto()  # it might draw random numbers, and must then see every hand
    NO_SOURCE = auto()


def hazards_of(function: object) -> Hazard:
    try:
        return _hazards_within_reach(function)
    except Exception:  # a user's object may raise at any question
        return Hazard.IDENTITY


def _hazards_within_reach(function: object) -> Hazard:
    found, pending = Hazard.NONE, [function]
    seen: dict[int, object] = {}
    while pending and len(seen) < _MOST_OBJECTS:
        thing = pending.pop()
        if id(thing) not in seen and not isinstance(thing, str | Number | PlainData | None):
            seen[id(thing)] = thing
            hazard, reached = _looked_at(thing)
            found |= hazard
            pending += reached
    return found | Hazard.IDENTITY if pending else found


def uses_random(function: object) -> bool:
    return Hazard.RANDOM in hazards_of(function)


def _looked_at(thing: Any) -> tuple[Hazard, Iterable[Any]]:
    """The thing's own hazard, and what it leads to."""
    if any(thing is each for each in _SEE_IDENTITY):
        return Hazard.IDENTITY, ()
    is_named = isinstance(thing, ModuleType | type | FunctionType | BuiltinFunctionType)
    module = _module_of(thing if is_named else type(thing))
    if {"random", "_random", "secrets"} & set(module.split(".")):
        return Hazard.RANDOM | Hazard.IDENTITY, ()
    is_blind = module.partition(".")[0] in _BLIND_TO_IDENTITY
    if isinstance(thing, FunctionType):
        held = [*gc.get_referents(*(thing.__closure__ or ())), thing.__defaults__, thing.__kwdefaults__, vars(thing)]
        return (Hazard.NONE, held) if is_blind else (_hazard_in(thing), [*held, *_globals_of(thing)])
    if isinstance(thing, ModuleType):
        return Hazard.NONE if is_blind else Hazard.IDENTITY, ()
    if isinstance(thing, BuiltinFunctionType):
        return Hazard.NONE if is_blind else Hazard.IDENTITY, [thing.__self__]
    if isinstance(thing, type):
        bases = [base for base in thing.__bases__ if base is not object]
        return Hazard.NONE, () if is_blind else [*bases, *_members_of(thing)]
    held = [each for each in gc.get_referents(thing) if each is not type(thing)]
    return Hazard.NONE, () if is_blind and isinstance(thing, Enum) else [*held, *([] if is_blind else [type(thing)])]


def _module_of(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return str(vars(thing).get("__name__"))
    if isinstance(thing, FunctionType):  # `functools.wraps` copies __module__, so that may not be its own
        return str(thing.__globals__.get("__name__"))
    return getattr(thing, "__module__", None) or "builtins"


def _members_of(kind: type) -> Iterator[Any]:
    return (value for name, value in vars(kind).items() if name not in ("__annotations__", "_member_type_"))


def _globals_of(function: FunctionType) -> Iterator[Any]:
    """The values of all the names that it spells. A module of the user's stands for those names in it."""
    names = {name for code in nested(function.__code__) for name in code.co_names}
    for name in names:
        value = function.__globals__.get(name, vars(builtins).get(name))
        if isinstance(value, ModuleType) and str(vars(value).get("__file__")).endswith(".py"):
            members = [vars(value)[each] for each in names & vars(value).keys()]
            yield from members or [value]
        else:
            yield value


def _hazard_in(function: FunctionType) -> Hazard:
    try:
        syntax, definition = definition_of(function.__code__)
    except NoSource:
        return Hazard.IDENTITY | Hazard.NO_SOURCE
    except CannotAnalyse:
        return Hazard.IDENTITY
    hazard = Hazard.NONE
    for node in ast.walk(definition):
        match node:
            case ast.Import() | ast.ImportFrom():
                hazard |= _hazard_of_import(node)
            case ast.Attribute(attr=name) if name.startswith("_") or name in ("is_", "is_not"):
                hazard |= Hazard.IDENTITY
            case ast.Compare() if _compares_identities(node, syntax, function):
                hazard |= Hazard.IDENTITY
    return hazard


def _hazard_of_import(node: ast.Import | ast.ImportFrom) -> Hazard:
    words = set(ast.unparse(node).replace(".", " ").replace(",", " ").split())
    modules = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
    if words & {"random", "secrets"}:
        return Hazard.RANDOM | Hazard.IDENTITY
    is_blind = set(modules) <= _BLIND_TO_IDENTITY - {"builtins"} and not words & {"is_", "is_not"}
    return Hazard.NONE if is_blind else Hazard.IDENTITY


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
