"""Order words as trees. Each is one thing: a value carried along the cards, which looks at the last few each time.

    e.at(places)    keeps only the latest value of e, for the cards at those places. So do first and last
    windows(k, e)   adds the values up
    aggregate       looks at one card, and streak is an aggregate

Where every place is a part of its own, as in a shuffle, `at`, `first` and `last` simply choose among the parts.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Integral
from typing import Any

from more_itertools import collapse

from handquery.cards.generator import checked_size
from handquery.errors import QueryError, counted, shorten
from handquery.expressions.lowered.evaluate import WindowEvaluator
from handquery.expressions.lowered.nodes import Constant, Folding, Node, Places, Running, Unmatched
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.tree import MAX_NODES, Kind, Spelling, Tree, alike


def carried(folding: Callable[[], Folding], operand: Tree, spelling: Spelling, kind: Kind) -> Tree:
    """`folding` is asked for each time the query runs, so that a user's step can be checked then."""
    return Tree(_lower_carried, spelling, kind, (operand,), {"folding": folding}, _in_a_window)


def _in_a_window(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    scope.ordered_parts()
    return [(tree.operands[0], Scope(scope.binding.window))]


def _lower_carried(scope: Scope, nodes: list[Node], folding: Callable[[], Folding]) -> Node:
    asked = folding()
    fitted = replace(asked, width=min(asked.width, scope.stock.longest + 1))
    return scope.running_over(scope.ordered_parts(), scope.names, nodes[0], fitted)


def at_an_end(operand: Tree, end: str, number: int) -> Tree:
    """`operand.first(number)` or `operand.last(number)`."""
    size = checked_size(number, f"The number of cards for {end}()")
    places = range(size) if end == "first" else range(-size, 0)
    return alike(operand, _lower_places, f".{end}({number})", _places_in_view, places=places, must_exist=False)


def at_places(operand: Tree, given: Sequence[int | Iterable[int]]) -> Tree:
    places = list(islice(collapse(given, levels=1), MAX_NODES + 1))
    if not given or not all(isinstance(place, Integral) and not isinstance(place, bool) for place in places):
        raise QueryError(
            f"at() takes places, which are whole numbers, not {shorten(repr(tuple(given)))}. "
            "Write at(0) for the first card, at(-1) for the last, or at(range(0, 52, 4))."
        )
    if len(places) > MAX_NODES:
        raise QueryError(f"at() takes at most {MAX_NODES:,} places. For all from one end, write first(n) or last(n).")
    text = f".at({', '.join(map(repr, given if len(given) == 1 and type(given[0]) is range else places))})"
    return alike(operand, _lower_places, text, _places_in_view, places=sorted(set(map(int, places))), must_exist=True)


def _chooses_parts(scope: Scope) -> bool:
    return scope.binding.has_places and scope.names is None


def _places_in_view(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    parts, places, binding = scope.ordered_parts(), tree.details["places"], scope.binding
    if tree.details["must_exist"] and binding.is_sequence and set(parts) <= binding.sizes.keys():
        _check_places(places, sum(binding.sizes[part] for part in parts))
    if not _chooses_parts(scope):
        return _in_a_window(scope, tree)
    return [(tree.operands[0], scope._replace(parts=tuple(_within(places, len(parts)).of(parts))))]


def _check_places(places: Sequence[int], cards: int) -> None:
    for place in places:
        if not -cards <= place < cards:
            raise QueryError(
                f"There is no place {place} among the {counted(cards, 'card')} in view. "
                "Places count from 0, so the tenth card is at(9), and the last is at(-1)."
            )


def _within(places: Sequence[int], cards: int) -> Places:
    """Those that so many cards can fill."""
    if isinstance(places, range):
        places = range(max(places.start, -cards), min(places.stop, cards))
    return Places(tuple(p for p in places if 0 <= p < cards), tuple(p for p in places if -cards <= p < 0))


def _lower_places(scope: Scope, nodes: list[Node], places: Sequence[int], **_: object) -> Node:
    if _chooses_parts(scope):
        return nodes[0]
    of_none, only = WindowEvaluator(nodes[0], scope.binding.deck).value_of(()), _within(places, scope.stock.longest)
    if not (width := len(only.head) + len(only.tail)):
        return scope.constant(of_none)
    return scope.running_over(
        scope.ordered_parts(), scope.names, nodes[0], Folding(width, only, (0, of_none), _second, only=only)
    )


def _second(state: tuple[int, Any]) -> Any:
    return state[1]


def capped(scope: Scope, node: Node, *bounds: Node, reaching: bool = False) -> Node:
    """A value that only rises, and is compared with constants, need not be followed once it has passed them all.

    With `reaching`, as for `>=`, it is enough to have reached them.
    """
    numbers = [each.value for each in bounds if isinstance(each, Constant) and type(each.value) is int]
    if not numbers or len(numbers) < len(bounds):
        return node
    cap = max(1, max(numbers) + (not reaching))
    if isinstance(node, Unmatched):
        return scope.binding.shared(Unmatched, (node.melding, node.children, cap), node.melding, node.children, cap)
    if not (isinstance(node, Running) and node.folding.rises):
        return node
    return scope.running_over(node.parts, node.names, node.window, replace(node.folding, cap=cap))
