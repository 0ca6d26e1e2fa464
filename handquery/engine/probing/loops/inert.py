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
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter, itemgetter
from types import BuiltinFunctionType, FunctionType
from typing import Any

from handquery.basics.exact import Exact
from handquery.cards.card import Card, is_joker
from handquery.cards.ranks import Rank, Suit
from handquery.cards.sets import CardSet, functions_of
from handquery.functions.syntax import CannotAnalyse, definition_of
from handquery.functions.trust import unwrapped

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
        spelt = node.attr if isinstance(node, ast.Attribute) else node.value if isinstance(node, ast.Constant) else ""
        if isinstance(node, _EFFECTS) or is_stored_into or (isinstance(spelt, str) and _could_change(spelt)):
            raise CannotAnalyse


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
        raise CannotAnalyse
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
    if kind is FunctionType:
        return (value.__code__, id(value.__globals__)), _captured_by(value, frozen, depth)
    raise CannotAnalyse


def _captured_by(function: FunctionType, frozen: bool, depth: int) -> list[Any]:
    """The defaults and closure of an inert function. Its global variables are checked too."""
    if vars(function).keys() - {"__wrapped__"}:  # attributes, which can be given new values
        raise CannotAnalyse
    syntax, definition = definition_of(function.__code__)
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    check_inert(body)
    for node in (node for part in body for node in ast.walk(part) if isinstance(node, ast.Name)):
        if node.id in syntax.rebound_elsewhere:
            raise CannotAnalyse
        if (scope := syntax.scope_of(node.id, node)) is None:
            check_global(global_named(node.id, function.__globals__), depth + 3)
        elif frozen and node.id in function.__code__.co_freevars and not syntax.is_assigned_once(node.id, scope):
            raise CannotAnalyse  # the function around it may give the variable another value before this one is called
    try:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        raise CannotAnalyse from None
    return [*cells, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]


def global_named(name: str, variables: dict[str, Any]) -> Any:
    if name in variables:
        return variables[name]
    if not hasattr(builtins, name):
        raise CannotAnalyse
    return getattr(builtins, name)
