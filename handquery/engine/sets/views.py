"""A question as a function of a few values, each of which reads one set of cards.

A *view* is some parts that are read as one set. In `when(choose().of("me"), when(mine > theirs, 1, -1), 0)` there are
two, and the question depends only on the choice and on which of their values is greater.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from toolz import groupby

from handquery.basics.trees import bottom_up
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Apply, Call, Chosen, Constant, Node, Tally, children_of, values_of

Parts = frozenset[str]
_COMPARISONS = (
    primitives.less, primitives.at_most, primitives.greater, primitives.at_least, primitives.equal, primitives.unequal,
)  # fmt: skip
_RELATIONS = (0, 1), (0, 0), (1, 0)  # the first of the pair is less, equal, greater
ORDERED = object()  # stands for a compared value, unless that is None or a failure


class Views(NamedTuple):
    roots: Sequence[Node]
    above: list[Node]  # the nodes that read several views or a choice, after their children
    read: dict[Parts, list[Node]]  # what those read of each view, apart from the pair
    pair: tuple[Node, ...]  # two values of different views that are compared, or none
    parts: Mapping[Node, Parts]

    def values(self, known: Mapping[Node, Any], marks: Mapping[Node, Any], relation: int) -> list[Any]:
        """Of the roots. `known` has what is read and chosen, and `marks` has the pair."""
        numbers = zip(self.pair, _RELATIONS[relation], strict=False)
        sides = {node: number if marks[node] is ORDERED else marks[node] for node, number in numbers}
        compared = {n: n.of([sides[side] for side in n.children]) for n in self.above if _compares(n, self.pair)}  # type: ignore[attr-defined]
        found = values_of(self.above, {**known, **compared})
        return [found[root] for root in self.roots]


def views_of(roots: Sequence[Node], sizes: Mapping[str, int], may_pair: bool = True) -> Views | None:
    """None if something reads cards in their order, or the whole deal."""
    parts: dict[Node, Parts] = {}
    nodes = bottom_up(roots, children_of)
    for node in nodes:
        if isinstance(node, Tally) or (isinstance(node, Call) and node.view):
            parts[node] = frozenset(filter(sizes.get, node.parts if isinstance(node, Tally) else node.view.parts))  # type: ignore[union-attr]
            if not parts[node]:
                return None
        elif not isinstance(node, Apply | Constant | Chosen):
            return None
        elif not isinstance(node, Chosen):
            read = set(map(parts.get, node.children)) - {frozenset[str]()}
            parts |= {node: frozenset[str]().union(*filter(None, read))} if len(read) <= 1 and None not in read else {}
    above = [node for node in nodes if not parts.get(node)]
    pairs = [node.children for node in above if _is_a_comparison(node) and all(map(parts.get, node.children))]
    pair = pairs[0] if pairs and may_pair else ()
    used = [*roots, *(child for node in above if not _compares(node, pair) for child in node.children)]
    read_of = {parts[node]: list[Node]() for node in pair} | groupby(parts.get, _of_a_view(used, parts))
    return Views(roots, above, read_of, pair, parts)


def _of_a_view(nodes: Iterable[Node], parts: Mapping[Node, Parts]) -> list[Node]:
    return [node for node in dict.fromkeys(nodes) if parts.get(node)]


def _is_a_comparison(node: Node) -> bool:
    return isinstance(node, Apply) and node.function in _COMPARISONS


def _compares(node: Node, pair: tuple[Node, ...]) -> bool:
    return _is_a_comparison(node) and set(node.children) == set(pair)
