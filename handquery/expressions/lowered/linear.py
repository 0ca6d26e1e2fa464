"""Sums and multiples of tallies are tallies again, which keeps a diagram's atoms coarse and its products few."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from toolz import groupby, merge_with, valfilter, valmap

from handquery.basics.trees import bottom_up
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Apply, Constant, Node, Tally, children_of, values_of
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import result_of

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
    if type(node) is not Apply or node.has_function:
        return None
    return _of_one_card(scope, node) or _of_one_place(scope, node)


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
        tally = _of_one_place(scope, node)
        return (tally.offset, *sorted(tally.weights.items())) if tally else node

    def as_one(alike: list[Node]) -> Node:
        needed = len(alike) if function is primitives.both else 1
        return scope.apply(primitives.at_least, add(scope, alike), scope.constant(needed))

    return [alike[0] if len(alike) == 1 else as_one(alike) for alike in groupby(question, conditions).values()]


def _of_one_place(scope: Scope, node: Node) -> Tally | None:
    """Any whole-number function of the one card at a place of a shuffle is a tally."""
    if not scope.binding.has_places or node.has_function:
        return None
    leaves = [each for each in bottom_up([node], children_of) if not isinstance(each, Apply | Constant)]
    if len(leaves) != 1 or not isinstance(card := leaves[0], Tally) or len(card.parts) != 1:
        return None

    nodes = bottom_up([node], children_of)
    values = {weight: values_of(nodes, {card: card.offset + weight})[node] for weight in {0, *card.weights.values()}}
    if not all(type(each) in (int, bool) for each in values.values()):
        return None
    weights = {name: values[weight] - values[0] for name, weight in card.weights.items()}
    return Tally(card.parts, valfilter(bool, weights), int(values[0]))


def _of_one_card(scope: Scope, node: Apply) -> Tally | None:
    """Any whole-number function of a card without copies is a tally: that card is held, or it is not."""
    card, *others = (child for child in node.children if not isinstance(child, Constant))
    if others or not isinstance(card, Tally) or len(card.weights) != 1:
        return None
    ((name, weight),) = card.weights.items()
    if scope.binding.available[name] > 1:
        return None
    lacking, holding = (
        result_of(node.function, [child.value if isinstance(child, Constant) else value for child in node.children])
        for value in (card.offset, card.offset + weight)
    )
    if not isinstance(lacking, int) or not isinstance(holding, int):
        return None
    return Tally(card.parts, {name: holding - lacking} if holding - lacking else {}, int(lacking))


def terms_of(symbol: str | None, operands: Sequence[T], number: Callable[[T], Any]) -> list[tuple[Any, T]]:
    """The operands with their factors, if that arithmetic is a sum. `number` gives the value of a constant."""
    if symbol in ("+", "-"):
        return [(-1 if place and symbol == "-" else 1, each) for place, each in enumerate(operands)]
    if symbol in ("*", "/") and (factor := number(operands[1])):
        return [(factor if symbol == "*" else 1 / Fraction(factor), operands[0])]
    return [(factor, operands[1])] if symbol == "*" and (factor := number(operands[0])) else []
