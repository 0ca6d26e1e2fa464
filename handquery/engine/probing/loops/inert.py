"""Code and values that cannot change anything, so that running them on each card, in any order, shows all they do.

An expression is inert if all that it can reach is plain data and inert functions, and it spells no way to change data.
The built-in containers have only so many such ways, so they can be listed.
"""

import ast
import builtins
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import MISSING, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter, itemgetter
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from handquery.basics.exact import Exact
from handquery.cards.card import Card, is_joker
from handquery.cards.ranks import Rank, Suit
from handquery.cards.sets import CardSet, functions_of
from handquery.functions.source import definition_of
from handquery.functions.syntax import CannotAnalyse, spelt
from handquery.functions.trust import is_generated, is_in_a_library, unwrapped

_ATOMS = frozenset([type(None), bool, int, str, bytes, range, Fraction, Exact, Rank, Suit, Card])
_BUILTINS = """abs all any bool dict divmod enumerate filter float frozenset int isinstance len list map max min
    ord pow range repr reversed round set sorted str sum tuple zip"""
_HARMLESS = {
    id(each): each
    for each in [
        *(getattr(builtins, name) for name in _BUILTINS.split()),
        *(math, *vars(math).values()),
        *(Card, CardSet, Counter, Fraction, Rank, Suit, attrgetter, itemgetter, is_joker),
    ]
    if callable(each) or each is math
}
_MUTATORS = frozenset(
    """add append clear difference_update discard extend insert intersection_update pop popitem remove reverse
    setdefault sort subtract symmetric_difference_update update""".split()  # noqa: SIM905
)
_EFFECTS = (
    ast.AugAssign, ast.Await, ast.ClassDef, ast.Delete, ast.Global, ast.Import, ast.ImportFrom, ast.NamedExpr,
    ast.Nonlocal, ast.With, ast.Yield, ast.YieldFrom,
)  # fmt: skip
_DEEPEST = 12


def check_inert(parts: Iterable[ast.AST]) -> None:
    for node in (node for part in parts for node in ast.walk(part)):
        is_stored_into = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
        word = node.attr if isinstance(node, ast.Attribute) else node.value if isinstance(node, ast.Constant) else ""
        if isinstance(node, _EFFECTS) or is_stored_into or (isinstance(word, str) and _could_change(word)):
            raise CannotAnalyse(f"{spelt(node)} could change something")


def _could_change(attribute: str) -> bool:
    return attribute in _MUTATORS or attribute.startswith("_")


def fingerprint(value: Any, *, frozen: bool = False, depth: int = 0) -> Any:
    """A key that two inert values share only if they act alike. With `frozen`, nobody else can change it either."""
    kind = type(value)
    if kind in _ATOMS:
        return kind, value
    if kind in (float, Decimal) and value == value:
        return kind, repr(value)
    if id(value) in _HARMLESS:
        return id(value)
    if depth > _DEEPEST:
        raise CannotAnalyse("it uses a value that is nested too deeply")
    label, held = _contents(value, frozen, depth)
    return kind, label, tuple([fingerprint(each, frozen=frozen, depth=depth + 1) for each in held])


def check_global(value: Any, depth: int = 0) -> None:
    """A pure function leaves global variables as they are, so a table with a default is as good as any other."""
    is_table = type(value) is defaultdict and value.default_factory in (int, float)
    fingerprint(dict(value) if is_table else value, depth=depth)


def _contents(value: Any, frozen: bool, depth: int) -> tuple[Hashable, Iterable[Any]]:
    kind = type(value)
    if kind in (tuple, frozenset) or (kind in (list, set) and not frozen):
        return None, value
    if kind in (dict, Counter) and not frozen:
        return None, value.items()
    if kind is CardSet:
        return value, [each.function for each in functions_of(value)]
    if kind is itemgetter or (kind is attrgetter and not any(map(_could_change, re.findall(r"\w+", repr(value))))):
        return None, value.__reduce__()[1]
    if kind is BuiltinFunctionType and not _could_change(value.__name__):
        return value.__name__, [value.__self__]
    if hasattr(kind, "cache_info") and isinstance(unwrapped(value), FunctionType):
        return None, [value.__wrapped__]
    if _is_record(kind) and is_immutable(value):
        return None, [kind, *fields_of(value)]
    if isinstance(value, type) and _is_record(value):
        return value, _members_of(value)
    if kind is FunctionType:
        return (value.__code__, id(value.__globals__)), _captured_by(value, frozen, depth)
    raise CannotAnalyse(f"it uses {_described(value)}, which could change or have effects")


def _is_record(kind: type) -> bool:
    """Whether it is a namedtuple, or a dataclass that compares by its fields, with no base class of the user's."""
    if type(kind) is not type or set(kind.__bases__) - {tuple, object}:
        return False
    return hasattr(kind, "_fields") if issubclass(kind, tuple) else is_dataclass(kind) and kind.__dataclass_params__.eq  # type: ignore[attr-defined]


def is_immutable(value: Any) -> bool:
    """False for a dataclass that is not frozen."""
    return isinstance(value, type) or not is_dataclass(value) or value.__dataclass_params__.frozen  # type: ignore[union-attr]


def fields_of(record: Any) -> list[Any]:
    return list(record) if isinstance(record, tuple) else [getattr(record, each.name, None) for each in fields(record)]


def _members_of(kind: type) -> list[Any]:
    """What the user has put into a record's class: methods, properties, constants and default values."""
    members = [getattr(value, "fget", value) for name, value in vars(kind).items() if _is_users(name, value)]
    if is_dataclass(kind):
        defaults = [default for each in fields(kind) for default in (each.default, each.default_factory)]
        return members + [default for default in defaults if default is not MISSING]
    return members + list(getattr(kind, "_field_defaults", {}).values())


def _is_users(name: str, member: Any) -> bool:
    function = getattr(member, "__func__", member)
    if isinstance(function, FunctionType):
        return not (is_generated(function) or is_in_a_library(function.__code__) or "annotate" in name)
    is_a_field = type(member).__name__ in ("_tuplegetter", "member_descriptor")
    return not is_a_field and (not name.startswith("_") or (callable(member) and not isinstance(member, type)))


def _described(value: Any) -> str:
    name = getattr(value, "__name__", None) if callable(value) or isinstance(value, ModuleType) else None
    return f"`{name}`" if isinstance(name, str) else f"a {type(value).__name__}"


def _captured_by(function: FunctionType, frozen: bool, depth: int) -> list[Any]:
    """The defaults and closure of an inert function. Its global variables are checked too."""
    if vars(function).keys() - {"__wrapped__"}:  # attributes, which can be given new values
        raise CannotAnalyse(f"the function `{function.__name__}` has attributes, which could change")
    syntax, definition = definition_of(function.__code__)
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    check_inert(body)
    for node in (node for part in body for node in ast.walk(part) if isinstance(node, ast.Name)):
        if node.id in syntax.rebound_elsewhere:
            raise CannotAnalyse(f"`{node.id}` is declared global or nonlocal")
        if (scope := syntax.scope_of(node.id, node)) is None:
            check_global(global_named(node.id, function.__globals__), depth + 3)
        elif frozen and node.id in function.__code__.co_freevars and not syntax.is_assigned_once(node.id, scope):
            raise CannotAnalyse(f"`{node.id}` may be given another value before `{function.__name__}` is called")
    try:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        raise CannotAnalyse(f"`{function.__name__}` reads a variable that has no value yet") from None
    return [*cells, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]


def global_named(name: str, variables: dict[str, Any]) -> Any:
    if name not in variables and not hasattr(builtins, name):
        raise CannotAnalyse(f"`{name}` is not defined")
    return variables[name] if name in variables else getattr(builtins, name)
