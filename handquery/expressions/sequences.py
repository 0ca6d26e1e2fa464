"""Order words as trees. Each is one thing: a value carried along the cards, which looks at the last few each time.

    e.last(k)       keeps only the latest value of e
    e.first(k)      the same, but stops after k cards
    windows(k, e)   adds the values up
    aggregate       looks at one card, and streak is an aggregate

Where every place is a part of its own, as in a shuffle, `first` and `last` simply choose among the parts.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from handquery.cards.generator import checked_size
from handquery.expressions.evaluate import WindowEvaluator
from handquery.expressions.nodes import Constant, Final, Folding, Node, Running
from handquery.expressions.outcomes import lenient
from handquery.expressions.scope import Scope
from handquery.expressions.tree import Kind, Spelling, Tree, alike, as_method


def carried(folding: Callable[[], Folding], operand: Tree, spelling: Spelling, kind: Kind) -> Tree:
    """`folding` is asked for each time the query runs, so that a user's step can be checked then."""
    return Tree(_lower_carried, spelling, kind, (operand,), {"folding": folding}, _in_a_window)


def _in_a_window(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    scope.ordered_parts()
    return [(tree.operands[0], Scope(scope.binding.window))]


def _lower_carried(scope: Scope, nodes: list[Node], folding: Callable[[], Folding]) -> Node:
    return scope.running(nodes[0], folding())


def at_an_end(operand: Tree, end: str, number: int) -> Tree:
    """`operand.first(number)` or `operand.last(number)`."""
    details = {"end": end, "number": checked_size(number, f"The number of cards for {end}()")}
    spelling = as_method(f".{end}({number})")
    return alike(operand, _lower_end, spelling, details, _end_in_view)


def _chooses_parts(scope: Scope) -> bool:
    return scope.binding.has_places and scope.names is None


def _end_in_view(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    if not _chooses_parts(scope):
        return _in_a_window(scope, tree)
    places = scope.ordered_parts()[slice(*_bounds(**tree.details))]
    return [(tree.operands[0], scope._replace(parts=places))]


def _bounds(end: str, number: int) -> tuple[int | None, int | None]:
    return (-number, None) if end == "last" and number else (0, number)


def _lower_end(scope: Scope, nodes: list[Node], end: str, number: int) -> Node:
    if _chooses_parts(scope):
        return nodes[0]
    of_none = WindowEvaluator(nodes[0], scope.binding.deck).outcome(())
    if not number:
        return scope.constant(of_none)
    only = _bounds(end, number)
    if end == "last":
        return scope.running(nodes[0], Folding(number, _latest, of_none, only=only))
    return scope.running(nodes[0], Folding(number, _counting_down, (number, of_none), _second, only=only))


@lenient
def _latest(_: Any, value: Any) -> Any:
    return value


@lenient
def _counting_down(state: tuple[int, Any], value: Any) -> Any:
    return (state[0] - 1, value) if state[0] > 1 else Final(value)


def _second(state: tuple[int, Any]) -> Any:
    return state[1]


def capped(scope: Scope, node: Node, *bounds: Node, reaching: bool = False) -> Node:
    """A value that only rises, and is compared with constants, need not be followed once it has passed them all.

    With `reaching`, as for `>=`, it is enough to have reached them.
    """
    numbers = [each.value for each in bounds if isinstance(each, Constant) and type(each.value) is int]
    if not (isinstance(node, Running) and node.folding.rises and numbers and len(numbers) == len(bounds)):
        return node
    cap = max(1, max(numbers) + (not reaching))
    return scope.running_over(node.parts, node.names, node.window, replace(node.folding, cap=cap))
