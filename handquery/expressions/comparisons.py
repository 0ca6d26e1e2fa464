"""Comparisons as trees, with those that could never hold refused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from handquery.cards.patterns import Pattern, as_pattern
from handquery.cards.ranks import NO_RANK_ONE, Rank, rank_or_suit
from handquery.errors import ExpressionError, shorten
from handquery.expressions import linear, primitives
from handquery.expressions.coercion import (
    as_tree,
    infix,
    is_constant,
    lower_count,
    value_of,
    warn_of_order,
)
from handquery.expressions.nodes import Constant, Node, Tally
from handquery.expressions.scope import Scope
from handquery.expressions.sequences import capped
from handquery.expressions.tree import NUMERIC, Kind, Precedence, Spelling, Tree, as_method
from handquery.functions.trust import Symbolic, warn

_COMPARISONS = {
    "==": primitives.equal,
    "!=": primitives.unequal,
    "<": primitives.less,
    "<=": primitives.at_most,
    ">": primitives.greater,
    ">=": primitives.at_least,
}


def comparison(symbol: str, left: Tree, right: object) -> Tree:
    spelling = infix(symbol, Precedence.COMPARISON, Precedence.SUM, Precedence.SUM)
    operands = left, _against(left, right)
    if symbol not in ("==", "!="):
        warn_of_order(*operands)
    if left.kind is Kind.CONDITION and type(right) is int and right > 1:
        warn(f"{shorten(repr(left))} is true or false, so it is never {right}. For a number of cards write count(...).")
    details = {"symbol": symbol, "counted": _cards_counted(left), "is_rank": left.kind is Kind.RANK}
    return Tree(_lower_comparison, spelling, Kind.CONDITION, operands, details)


def _cards_counted(tree: Tree) -> Any:
    return tree.details.get("cards") if tree.lower is lower_count else None


def _lower_comparison(scope: Scope, nodes: list[Node], symbol: str, counted: Any, is_rank: bool) -> Node:
    if counted is not None and isinstance(nodes[1], Constant) and symbol in ("==", ">=", ">"):
        _warn_of_one_card(scope, counted, nodes[1].value, symbol)
    if isinstance(nodes[1], Constant):
        _warn_of_too_few_cards(scope, nodes[0], [nodes[1].value])
    if isinstance(nodes[1], Constant) and symbol not in ("==", "!="):
        _warn_of_part_of_a_pattern(scope, nodes[0], nodes[1].value, symbol)
    if isinstance(nodes[1], Constant) and symbol in ("==", "!="):
        _warn_of_patterns(scope, nodes[0], [nodes[1].value])
        has_standard_ranks = is_rank and set(map(type, scope.stock.attributes.get("rank", ()))) == {Rank}
        if has_standard_ranks and type(nodes[1].value) is int and nodes[1].value == 1:
            warn(NO_RANK_ONE)
    if scope.stock.repeats and all(isinstance(node, Tally) for node in nodes):  # each may be endless, and the gap not
        gap = linear.add(scope, [nodes[0], linear.multiply(scope, nodes[1], scope.constant(-1))])
        nodes = [gap, scope.constant(0)] if isinstance(gap, Tally) else nodes
    return scope.apply(_COMPARISONS[symbol], capped(scope, *nodes, reaching=symbol in (">=", "<")), nodes[1])


def _warn_of_one_card(scope: Scope, cards: Any, wanted: Any, symbol: str) -> None:
    names = scope.stock.listed(cards) if wanted is not None and "rank" in scope.stock.attributes else None
    card = scope.stock.kinds.get(names[0]) if names and len(names) == 1 else None
    if card and isinstance(card.rank, Rank) and wanted + (symbol == ">") > max(1, scope.stock.most[card.name]):
        warn(
            f"{card.name!r} is one card, of which the deck holds {scope.stock.copies[card.name]}, so its count is "
            f"never {symbol} {wanted}. For every card of that rank write count({card.rank!r})."
        )


def between(tree: Tree, low: object, high: object) -> Tree:
    bounds = _against(tree, low), _against(tree, high)
    warn_of_order(tree)
    if all(map(is_constant, bounds)) and primitives.greater(*map(value_of, bounds)):
        raise ExpressionError(f"Nothing lies between {low!r} and {high!r}. Write the lower end first.")
    spelling = Spelling(("", ".between(", ", ", ")"), first_needs=Precedence.ATOM)
    return Tree(_lower_between, spelling, Kind.CONDITION, (tree, *bounds))


def _lower_between(scope: Scope, nodes: list[Node]) -> Node:
    return scope.apply(primitives.between, capped(scope, *nodes), *nodes[1:])


def membership(tree: Tree, values: object) -> Tree:
    if isinstance(values, str | Symbolic) or not isinstance(values, Iterable):
        raise ExpressionError(f"is_in takes a list of values, as in is_in([{shorten(repr(values))}]).")
    given: Sequence[Any] = values if isinstance(values, range) else list(values)
    if not isinstance(given, range) and any(map(callable, given)):
        raise ExpressionError("is_in takes constants. For expressions or functions write any_of(e == a, e == b).")
    is_span = isinstance(given, range) and tree.kind is not Kind.PATTERN
    known = given if is_span else tuple(value_of(_against(tree, value)) for value in given)
    return Tree(_lower_membership, as_method(f".is_in({given!r})"), Kind.CONDITION, (tree,), {"values": known})


def _lower_membership(scope: Scope, nodes: list[Node], values: Sequence[Any]) -> Node:
    _warn_of_patterns(scope, nodes[0], values)
    _warn_of_too_few_cards(scope, nodes[0], () if isinstance(values, range) else values)
    return scope.apply(primitives.is_in, nodes[0], scope.constant(values))


def _warn_of_patterns(scope: Scope, node: Node, values: Iterable[Any]) -> None:
    """Of any that the cards in view cannot make."""
    if node not in scope.binding.patterns or scope.pieces:  # a part in pieces has many sizes, and this is one
        return
    cards, groups = scope.binding.patterns[node]
    for sizes in (value for value in values if isinstance(value, Pattern)):
        spelt = "-".join(map(str, sizes))
        if cards is not None and sum(sizes) != cards:
            warn(
                f"The pattern {spelt} is of {sum(sizes)} cards, but {cards} are in view, so it never occurs. "
                "Correct it or, in a deal, look at one hand at a time with .of(...)."
            )
            return
        if len(sizes) > groups:
            warn(f"The pattern {spelt} has {len(sizes)} groups, but this deck has {groups}. Correct it.")
            return


def _warn_of_part_of_a_pattern(scope: Scope, node: Node, sizes: Any, symbol: str) -> None:
    """Patterns are ordered as tuples are, so 6-3-2-2 is greater than 5-5. Only `>= "5"` and `< "5"` read as meant."""
    cards = scope.binding.patterns[node][0] if node in scope.binding.patterns and not scope.pieces else None
    is_partial = isinstance(sizes, Pattern) and cards is not None and sum(sizes) < cards
    if is_partial and not (len(sizes) == 1 and symbol in (">=", "<")):
        meant = " & ".join(f"(e[{place}] {symbol} {size})" for place, size in enumerate(sizes))
        warn(
            f"Patterns are ordered by their largest group first, so one with a group of {sizes[0] + 1} is greater than "
            f"{'-'.join(map(str, sizes))}, whatever its others are. To compare group by group, write {meant}."
        )


def _warn_of_too_few_cards(scope: Scope, node: Node, values: Iterable[Any]) -> None:
    """Of a value, such as a flush, that a game's word cannot have with the cards in view."""
    if node in scope.binding.words:
        for value in values:
            warn_if_too_few_for(value, scope.binding.words[node])


def warn_if_too_few_for(value: object, scope: Scope) -> None:
    needed = getattr(value, "_cards_needed", 0)
    cards = scope.fixed_number_of(scope.stock.names) if needed and not scope.pieces else None
    if cards is not None and cards < needed:
        warn(
            f"{value!r} takes {needed} cards, but {cards} are in view, so it never occurs. Deal more cards, or "
            'describe what is meant, as in distinct("suit") == 1 or longest_run() == 3.'
        )


def _against(tree: Tree, given: object) -> Tree:
    """The other side of a comparison, if the two could ever be equal."""
    other = as_tree(given)
    if given is None:
        return other
    if tree.check_constant and is_constant(other):
        tree.check_constant(given)
    if tree.kind is Kind.PATTERN and is_constant(other):
        return replace(other, details={"value": as_pattern(given)})
    if tree.kind is Kind.PATTERN and other.kind in NUMERIC:
        raise ExpressionError(f"{shorten(repr(tree))} is a pattern, not a number. Write e[0] for its largest group.")
    if tree.kind in NUMERIC and other.kind not in NUMERIC and (is_constant(other) or other.kind is Kind.PATTERN):
        advice = _instead_of(given, tree.kind)
        raise ExpressionError(f"{shorten(repr(tree))} is {tree.kind.value}, never {shorten(repr(other))}. {advice}")
    return other


def _instead_of(given: object, kind: Kind) -> str:
    if isinstance(given, tuple | list | set | frozenset | range):
        return "For any of several values write .is_in([2, 3]), and for a span .between(2, 3)."
    if not isinstance(given, str):
        return "Compare it with a number, or write has(...) for cards."
    meant = rank_or_suit(given) if kind is Kind.RANK else None
    return "Write a number without quotes, or has(...) for cards." if meant is None else f"Write {meant!r}."
