"""Comparisons as trees, with those that could never hold refused."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Number
from typing import Any, NamedTuple

from handquery.basics.exact import exact
from handquery.cards.patterns import Pattern, as_pattern, without_zeros
from handquery.cards.ranks import NO_RANK_ONE, Rank, rank_or_suit
from handquery.cards.sets import lone_designator
from handquery.errors import ExpressionError, QueryError, shorten
from handquery.expressions.lowered import linear, primitives
from handquery.expressions.lowered.nodes import Constant, Node, Tally
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import result_of, value_or_raise
from handquery.expressions.trees.coercion import (
    application,
    as_tree,
    check_ordered,
    common_kind,
    constant,
    infix,
    is_constant,
    lower_count,
    on_one_scale,
    value_of,
)
from handquery.expressions.trees.sequences import capped
from handquery.expressions.trees.tree import NUMERIC, Kind, Precedence, Spelling, Tree, as_method, without_views
from handquery.functions.trust import Symbolic

_COMPARISONS = {
    "==": primitives.equal,
    "!=": primitives.unequal,
    "<": primitives.less,
    "<=": primitives.at_most,
    ">": primitives.greater,
    ">=": primitives.at_least,
}
_EQUALITIES = ("==", "!=")


def comparison(symbol: str, left: Tree, right: object) -> Tree:
    spelling = infix(symbol, Precedence.COMPARISON, Precedence.SUM, Precedence.SUM)
    operands: tuple[Tree, ...] = left, _against(left, right)
    if symbol not in _EQUALITIES:
        check_ordered(*operands)
        operands = on_one_scale(operands)
    details = {"symbol": symbol, "subject": _Subject.of(left)}
    return Tree(_lower_comparison, spelling, Kind.CONDITION, operands, details)


class _Subject(NamedTuple):
    """What is compared, as far as that decides whether a constant is a slip."""

    counted: object  # if it is a count of cards that one word names
    is_rank: bool

    @classmethod
    def of(cls, tree: Tree) -> "_Subject":
        cards = inner.details.get("cards") if (inner := without_views(tree)).lower is lower_count else None
        return cls(None if cards is None else lone_designator(cards), tree.kind is Kind.RANK)

    def check_one_can_occur(self, scope: Scope, node: Node, symbol: str, values: Sequence[Any]) -> None:
        """A number that is merely too large is no slip, since a sweep over sizes or decks meets those."""
        slips = (result_of(self._check, [scope, node, symbol, value]) for value in values)
        if (slip := next(slips, None)) and all(slips):
            value_or_raise(slip)

    def _check(self, scope: Scope, node: Node, symbol: str, value: Any) -> None:
        least = value + 1 if symbol == ">" and type(value) is int else value
        if isinstance(self.counted, str) and (check := scope.stock.plural_check(self.counted)):
            check(least)
        if check_value := scope.binding.value_checks.get(node):
            check_value(least)
        if isinstance(value, Pattern) and node in scope.binding.patterns and not scope.pieces:
            _check_pattern(symbol, value, *scope.binding.patterns[node])
        ranks = scope.stock.attributes.get("rank", ()) if self.is_rank and symbol in _EQUALITIES else ()
        if type(value) is int and value == 1 and set(map(type, ranks)) == {Rank}:
            raise ExpressionError(NO_RANK_ONE)


def _lower_comparison(scope: Scope, nodes: list[Node], symbol: str, subject: _Subject) -> Node:
    if isinstance(nodes[1], Constant):
        subject.check_one_can_occur(scope, nodes[0], symbol, [nodes[1].value])
    if scope.stock.repeats and all(isinstance(node, Tally) for node in nodes):  # each may be endless, and the gap not
        gap = linear.subtract(scope, *nodes)
        nodes = [gap, scope.constant(0)] if isinstance(gap, Tally) else nodes
    return scope.apply(_COMPARISONS[symbol], capped(scope, *nodes, reaching=symbol in (">=", "<")), nodes[1])


def between(tree: Tree, low: object, high: object) -> Tree:
    _, *bounds = on_one_scale([tree, _against(tree, low), _against(tree, high)])
    check_ordered(tree, *bounds)
    if all(map(is_constant, bounds)) and primitives.greater(*map(value_of, bounds)):
        raise ExpressionError(f"Nothing lies between {low!r} and {high!r}. Write the lower end first.")
    spelling = Spelling(("", ".between(", ", ", ")"), first_needs=Precedence.ATOM)
    return Tree(_lower_between, spelling, Kind.CONDITION, (tree, *bounds), {"subject": _Subject.of(tree)})


def _lower_between(scope: Scope, nodes: list[Node], subject: _Subject) -> Node:
    subject.check_one_can_occur(scope, nodes[0], "between", [nodes[1].value] if isinstance(nodes[1], Constant) else [])
    return scope.apply(primitives.between, capped(scope, *nodes), *nodes[1:])


def membership(tree: Tree, values: object) -> Tree:
    if isinstance(values, str | Symbolic) or not isinstance(values, Iterable):
        raise ExpressionError(f"is_in takes a list of values, as in is_in([{shorten(repr(values))}]).")
    given: Sequence[Any] = values if isinstance(values, range) else list(values)
    if not isinstance(given, range) and any(map(callable, given)):
        raise ExpressionError("is_in takes constants. For expressions or functions write any_of(e == a, e == b).")
    is_span = isinstance(given, range) and tree.kind is not Kind.PATTERN
    known = given if is_span else _possible_among(given, tree)
    details = {"values": known, "subject": _Subject.of(tree)}
    return Tree(_lower_membership, as_method(f".is_in({given!r})"), Kind.CONDITION, (tree,), details)


def _possible_among(values: Sequence[Any], tree: Tree) -> tuple[Any, ...]:
    """Those that a word's own check lets pass. One is enough, but for text, which may be misspelt."""
    check = tree.check_constant if tree.kind in NUMERIC else None
    possible = [value for value in values if not (check and result_of(check, [value]))]
    return tuple(value_of(_against(tree, value)) for value in possible or values)


def _lower_membership(scope: Scope, nodes: list[Node], values: Sequence[Any], subject: _Subject) -> Node:
    subject.check_one_can_occur(scope, nodes[0], "==", values[:2] if isinstance(values, range) else values)
    return scope.apply(primitives.is_in, nodes[0], scope.constant(values))


def looked_up(tree: Tree, mapping: Mapping[Any, Any]) -> Tree:
    """The keys are checked and read as the other side of `==` is."""
    if any(map(callable, (*mapping, *mapping.values()))):
        raise ExpressionError(
            "A mapping for map() holds constants. For expressions write when(e == a, x, e == b, y, z)."
        )
    keys = [_against(tree, key) for key in mapping]
    _, *values = on_one_scale([tree, *map(constant, mapping.values())])
    table = {_as_key(value_of(key)): value_of(value) for key, value in zip(keys, values, strict=True)}
    kind = common_kind(values) if values else Kind.ANY
    return application(_entry, [tree], as_method(f".map({dict(mapping)!r})"), kind, table, shorten(repr(tree)))


def _as_key(value: Any) -> Any:
    return without_zeros(value) if isinstance(value, Pattern) else exact(value)


def _entry(value: Any, table: dict[Any, Any], subject: str) -> Any:
    if _as_key(value) not in table:
        raise QueryError(
            f"`{subject}` can be {value!r}, which the mapping lacks. Add it, or rule it out with when(...)."
        )
    return table[_as_key(value)]


def _check_pattern(symbol: str, sizes: Pattern, cards: int | None, groups: int) -> None:
    """Patterns are ordered as tuples are, so 6-3-2-2 is greater than 5-5. Only `>= "5"` and `< "5"` read as meant."""
    spelt = "-".join(map(str, sizes))
    if symbol in _EQUALITIES and cards is not None and sum(sizes) != cards:
        raise ExpressionError(
            f"The pattern {spelt} is of {sum(sizes)} cards, but {cards} are in view, so it never occurs. "
            "Correct it or, in a deal, look at one hand at a time with .of(...)."
        )
    if symbol in _EQUALITIES and len(sizes) > groups:
        raise ExpressionError(f"The pattern {spelt} has {len(sizes)} groups, but this deck has {groups}. Correct it.")
    reads_as_meant = symbol == "between" or (len(sizes) == 1 and symbol in (">=", "<"))
    if cards is not None and sum(sizes) < cards and not reads_as_meant:
        meant = " & ".join(f"(e[{place}] {symbol} {size})" for place, size in enumerate(sizes))
        raise ExpressionError(
            f"A pattern or a shape is ordered by its largest group first, so one with a group of {sizes[0] + 1} is "
            f"greater than {spelt}, whatever its others are. Compare group by group, as in {meant}."
        )


def _against(tree: Tree, given: object) -> Tree:
    """The other side of a comparison, if the two could ever be equal."""
    other = as_tree(given)
    if given is None:
        return other
    if tree.check_constant and is_constant(other):
        tree.check_constant(given)
    if tree.kind is Kind.CONDITION and type(given) is int and not 0 <= given <= 1:
        refuse_numbers(given)
    if tree.kind is Kind.PATTERN and is_constant(other):
        return replace(other, details={"value": as_pattern(given)})
    if tree.kind is Kind.PATTERN and other.kind in NUMERIC:
        raise ExpressionError(f"{shorten(repr(tree))} is a pattern, not a number. Write e[0] for its largest group.")
    if tree.kind in NUMERIC and other.kind not in NUMERIC and (is_constant(other) or other.kind is Kind.PATTERN):
        advice = _instead_of(given, tree.kind)
        raise ExpressionError(f"{shorten(repr(tree))} is {tree.kind.value}, never {shorten(repr(other))}. {advice}")
    return other


def refuse_numbers(constant: object) -> None:
    if isinstance(constant, Number) and not isinstance(constant, bool):
        raise ExpressionError(
            f"A condition such as has(ACE) is true or false, so it cannot be compared with {constant!r}. "
            "For a number of cards write count(ACE) >= 2, and for none ~has(ACE)."
        )


def _instead_of(given: object, kind: Kind) -> str:
    if isinstance(given, tuple | list | set | frozenset | range):
        return "For any of several values write .is_in([2, 3]), and for a span .between(2, 3)."
    if not isinstance(given, str):
        return "Compare it with a number, or write has(...) for cards."
    meant = rank_or_suit(given) if kind is Kind.RANK else None
    return "Write a number without quotes, or has(...) for cards." if meant is None else f"Write {meant!r}."
