"""Sums and multiples of tallies are tallies again, which keeps a diagram's atoms coarse and its products few."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from more_itertools import first
from toolz import groupby, merge_with, valfilter, valmap

from handquery.basics.trees import bottom_up
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Apply, Constant, Node, Tally, children_of, values_of
from handquery.expressions.lowered.scope import Scope

T = TypeVar("T")


def add(scope: Scope, numbers: Iterable[Node]) -> Node:
    """A sum, in which the tallies over the same parts become one."""
    nodes = [_as_tally(scope, node) or node for node in numbers]
    tallies = [node for node in nodes if isinstance(node, Tally)]
    tallies = _across_places(tallies) if scope.binding.has_places else tallies
    offset, terms = sum(tally.offset for tally in tallies), []
    for parts, alike in groupby(lambda tally: tally.parts, tallies).items():
        if parts:
            weights = valfilter(bool, merge_with(sum, [tally.weights for tally in alike]))
            terms.append(scope.tally_of(parts, weights, offset))
            offset = 0
    rest = [node for node in nodes if not isinstance(node, Tally)]
    if offset or (not terms and len(rest) < 2):  # adding 0 also makes a number of a lone condition
        terms.append(scope.constant(offset))
    return scope.fold(primitives.add, terms + rest)


def subtract(scope: Scope, left: Node, right: Node) -> Node:
    return add(scope, [left, multiply(scope, right, scope.constant(-1))])


def multiply(scope: Scope, left: Node, right: Node) -> Node:
    for factor, other in (left, right), (right, left):
        if isinstance(factor, Constant) and type(factor.value) is int and (tally := _as_tally(scope, other)):
            scaled = valmap(factor.value.__mul__, tally.weights) if factor.value else {}
            return scope.tally_of(tally.parts, scaled, tally.offset * factor.value)
    return scope.apply(primitives.multiply, left, right)


def _as_tally(scope: Scope, node: Node) -> Tally | None:
    if isinstance(node, Tally):
        return node
    if isinstance(node, Constant):
        return Tally(frozenset(), {}, int(node.value)) if isinstance(node.value, int) else None
    return _of_one_card(scope, node) if type(node) is Apply else None


def _across_places(tallies: list[Tally]) -> list[Tally]:
    """Those that weigh the cards alike at different places of a shuffle are one, so those places are dealt together."""
    found: list[Tally] = []
    for alike in groupby(lambda tally: frozenset(tally.weights.items()), tallies).values():
        parts = frozenset().union(*(tally.parts for tally in alike))
        are_apart = len(parts) == sum(len(tally.parts) for tally in alike)
        found += [Tally(parts, alike[0].weights, sum(tally.offset for tally in alike))] if are_apart else alike
    return found


def joined(scope: Scope, function: Callable[[Any, Any], Any], conditions: list[Node]) -> list[Node]:
    """The operands of `any_of` or `all_of`, with those that ask the same of different places of a shuffle as one."""

    def question(node: Node) -> Hashable:
        tally = _of_one_card(scope, node)
        return (tally.offset, *sorted(tally.weights.items())) if tally else node

    def as_one(alike: list[Node]) -> Node:
        needed = len(alike) if function is primitives.both else 1
        return scope.apply(primitives.at_least, add(scope, alike), scope.constant(needed))

    return [alike[0] if len(alike) == 1 else as_one(alike) for alike in groupby(question, conditions).values()]


def _of_one_card(scope: Scope, node: Node) -> Tally | None:
    """Any whole-number function of one card is a tally: of a card without copies, or of that at a place of a shuffle.

    Only in a shuffle are functions of functions followed, as a long chain of them would be walked from each link.
    """
    is_deep = scope.binding.has_places
    below = bottom_up(node.children, children_of) if is_deep else node.children
    varying = [each for each in below if not isinstance(each, (Apply, Constant) if is_deep else Constant)]
    if node.has_function or len(varying) != 1 or not isinstance(card := varying[0], Tally):
        return None
    has_no_copies = len(card.weights) == 1 and scope.binding.available[first(card.weights)] == 1
    if not (has_no_copies or (scope.binding.has_places and len(card.parts) == 1)):
        return None
    nodes = [*below, node]
    values = {weight: values_of(nodes, {card: card.offset + weight})[node] for weight in {0, *card.weights.values()}}
    if not all(type(each) in (int, bool) for each in values.values()):
        return None
    weights = {name: values[weight] - values[0] for name, weight in card.weights.items()}
    return Tally(card.parts, valfilter(bool, weights), int(values[0]))


def terms_of(symbol: str | None, operands: Sequence[T], number: Callable[[T], Any]) -> list[tuple[Any, T]]:
    """The operands with their factors, if that arithmetic is a sum. `number` gives the value of a constant."""
    if symbol in ("+", "-"):
        return [(-1 if place and symbol == "-" else 1, each) for place, each in enumerate(operands)]
    if symbol in ("*", "/") and (factor := number(operands[1])):
        return [(factor if symbol == "*" else 1 / Fraction(factor), operands[0])]
    return [(factor, operands[1])] if symbol == "*" and (factor := number(operands[0])) else []
