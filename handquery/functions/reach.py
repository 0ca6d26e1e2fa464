"""A look through everything that a function can reach, for the two things that probing cannot see it do.

It may draw random numbers, and then no hand can answer for another. Or it may ask which object a card is, with `is`,
`id` or `type`, and then it cannot be given stand-ins for the cards.
"""

import ast
import builtins
import dis
import gc
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from numbers import Number
from types import BuiltinFunctionType, FunctionType, GetSetDescriptorType, ModuleType
from typing import Any

from handquery.functions.guards import nested
from handquery.functions.source import definition_of
from handquery.functions.syntax import CannotAnalyse, Syntax, spelt
from handquery.functions.trust import PlainData, is_generated, is_in_a_library, is_our_module

# Packages whose functions never ask for the identity or the exact type of what they are given.
_BLIND_TO_IDENTITY = frozenset(
    """_bisect _collections _functools _heapq _operator bisect builtins collections dataclasses decimal enum fractions
    functools handquery heapq itertools math more_itertools numpy operator pandas re reprlib statistics string toolz
    typing""".split()  # noqa: SIM905
)
_SEE_IDENTITY = (id, type, object, eval, exec, globals, locals, vars, __import__, operator.is_, operator.is_not)
_RANDOM = frozenset(["random", "_random", "secrets"])
_MAKE_IT = ("__init__", "__post_init__", "__new__", "__dataclass_", "__annotat")  # done with, once an object exists
_WRAPPERS = (staticmethod, classmethod)
_MOST_OBJECTS = 20_000


def uses_random(function: object) -> bool:
    """Whether its own code can reach a random generator. A method or an attribute counts only if some code names it."""
    pending, seen, spelt_names = [function], dict[int, object](), set[str]()
    members: dict[str, list[Any]] = defaultdict(list)  # that no code has named so far
    while pending and len(seen) < _MOST_OBJECTS:
        thing = pending.pop()
        if id(thing) in seen or _is_plain(thing):
            continue
        seen[id(thing)] = thing
        if _RANDOM.intersection(_module_of(thing).split(".")):
            return True
        if type(thing) is FunctionType and _is_users(thing):
            if _imports_random(thing):
                return True
            spelt_names |= _names_in(thing)
        held, named = _leads_to(thing)
        for name, member in named:
            members[name].append(member)
        pending += filter(gc.is_tracked, held)
        for name in [name for name in members if name in spelt_names or str(name).startswith("__")]:
            pending += members.pop(name)
    return False


def _leads_to(thing: Any) -> tuple[Iterable[Any], Iterable[tuple[str, Any]]]:
    """What it holds, and the members that it has by name. No library's code is looked into."""
    kind = type(thing)
    if kind is FunctionType:
        return [*_held_by(thing), *(_globals_of(thing) if _is_users(thing) else ())], ()
    if issubclass(kind, ModuleType):
        return (), ()
    if issubclass(kind, type):
        return thing.__bases__, vars(thing).items() if _has_users_methods(thing) else ()
    if _has_users_methods(kind) and type(attributes := getattr(thing, "__dict__", None)) is dict:
        methods = [
            pair for base in kind.__mro__[:-1] for pair in vars(base).items() if not pair[0].startswith(_MAKE_IT)
        ]
        own = [(name, each) for name, each in methods if not isinstance(each, GetSetDescriptorType)]
        return (), [*attributes.items(), *own]
    return gc.get_referents(thing), ()


def _imports_random(function: FunctionType) -> bool:
    """Inside its body, or as `np.random`, which NumPy loads only when it is first used."""
    if _RANDOM.isdisjoint(names := _names_in(function)):
        return False
    steps = (step for code in nested(function.__code__) for step in dis.get_instructions(code))
    imported = {word for step in steps if step.opname.startswith("IMPORT_") for word in str(step.argval).split(".")}
    modules = {_module_of(each) for name in names if type(each := function.__globals__.get(name)) is ModuleType}
    return not _RANDOM.isdisjoint(imported) or "numpy" in modules


def _has_users_methods(kind: type) -> bool:
    functions = (getattr(each, "__func__", None) if type(each) in _WRAPPERS else each for each in vars(kind).values())
    return any(type(each) is FunctionType and _is_users(each) for each in functions)


def _is_users(function: FunctionType) -> bool:
    return not (is_our_module(function.__globals__) or is_in_a_library(function.__code__) or is_generated(function))


def check_blind_to_identity(function: object) -> None:
    """Raise `CannotAnalyse` if it might tell a stand-in from a card."""
    pending, seen = [function], {}
    while pending:
        thing = pending.pop()
        if id(thing) not in seen and not _is_plain(thing):
            seen[id(thing)] = thing
            pending += _checked_for_identity(thing)
        if len(seen) > _MOST_OBJECTS:
            raise CannotAnalyse(f"it can reach more than {_MOST_OBJECTS:,} objects")


def _checked_for_identity(thing: Any) -> Iterable[Any]:
    """What it leads to."""
    kind, module = type(thing), _module_of(thing)
    is_blind = module.partition(".")[0] in _BLIND_TO_IDENTITY or module.startswith("_pytest.assertion")
    if any(thing is each for each in _SEE_IDENTITY):
        raise CannotAnalyse(f"it can reach `{thing.__name__}`, which could tell one card from another")
    if kind is FunctionType:
        if is_blind or is_generated(thing):
            return _held_by(thing)
        _check_source(thing)
        return [*_held_by(thing), *_globals_of(thing)]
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


def _held_by(function: FunctionType) -> list[Any]:
    cells = gc.get_referents(*(function.__closure__ or ()))
    return [*cells, function.__defaults__, function.__kwdefaults__, vars(function)]


def _members_of(kind: type) -> Iterator[Any]:
    passed_over = ("__annotat", "_member_type_", "__dataclass_", "__orig_bases__")
    for name, member in vars(kind).items():
        is_generated_method = type(inner := getattr(member, "__wrapped__", member)) is FunctionType and is_generated(
            inner
        )
        if not name.startswith(passed_over) and not is_generated_method:
            yield member
    yield from (field.default_factory for field in vars(kind).get("__dataclass_fields__", {}).values())


def _names_in(function: FunctionType) -> set[str]:
    return {name for code in nested(function.__code__) for name in code.co_names}


def _globals_of(function: FunctionType) -> Iterator[Any]:
    """The values of all the names that it spells. A module of the user's stands for those names in it."""
    names = _names_in(function)
    for name in names:
        value = function.__globals__.get(name, vars(builtins).get(name))
        if isinstance(value, ModuleType) and str(vars(value).get("__file__")).endswith(".py"):
            members = [vars(value)[each] for each in names & vars(value).keys()]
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
