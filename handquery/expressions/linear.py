"""Sums and multiples of tallies are tallies again, which keeps a diagram's atoms coarse and its products few."""

from collections.abc import Iterable

from toolz import groupby, merge_with, valfilter, valmap

from handquery.expressions import primitives
from handquery.expressions.nodes import Apply, Constant, Node, Tally
from handquery.expressions.outcomes import outcome
from handquery.expressions.scope import Scope


def add(scope: Scope, numbers: Iterable[Node]) -> Node:
    """A sum, in which the tallies over the same parts become one."""
    nodes = [_as_tally(scope, node) or node for node in numbers]
    tallies = [node for node in nodes if isinstance(node, Tally)]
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
    return _of_one_card(scope, node) if type(node) is Apply and not node.has_function else None


def _of_one_card(scope: Scope, node: Apply) -> Tally | None:
    """Any whole-number function of a card without copies is a tally: that card is held, or it is not."""
    card, *others = (child for child in node.children if not isinstance(child, Constant))
    if others or not isinstance(card, Tally) or len(card.weights) != 1:
        return None
    ((name, weight),) = card.weights.items()
    if scope.binding.available[name] > 1:
        return None
    lacking, holding = (
        outcome(node.function, [child.value if isinstance(child, Constant) else value for child in node.children])
        for value in (card.offset, card.offset + weight)
    )
    if not isinstance(lacking, int) or not isinstance(holding, int):
        return None
    return Tally(card.parts, {name: holding - lacking} if holding - lacking else {}, int(lacking))
