"""Keys and conditions as the operators hold them: trees, which can also serve as functions of any item."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from toolz import juxt

from handquery.cards.deck import Deck
from handquery.expressions.coercion import plain_function
from handquery.expressions.evaluate import TreeEvaluator
from handquery.expressions.nodes import Node
from handquery.expressions.primitives import equal, together
from handquery.expressions.scope import Scope
from handquery.expressions.tree import Kind, Spelling, Tree
from handquery.functions.verdicts import holds


def as_function(tree: Tree, deck: Deck) -> Callable[[Any], Any]:
    """A plain function is given the item as it is. An expression needs it to be a hand or a deal."""
    if guarded := plain_function(tree):
        return guarded.checked()
    if tree.lower is _lower_combined:
        return partial(
            _spread, tree.details["function"], juxt([as_function(operand, deck) for operand in tree.operands])
        )
    return TreeEvaluator(tree, deck)


def _spread(function: Callable[..., Any], operands: Callable[[Any], Any], item: Any) -> Any:
    return function(*operands(item))


def _combined(function: Callable[..., Any], trees: Sequence[Tree], before: str = "", after: str = "") -> Tree:
    spelling = Spelling((before, *[", "] * (len(trees) - 1), after))
    size = -sum(tree.size for tree in trees)  # each was within the limit when the user wrote it
    return Tree(_lower_combined, spelling, Kind.ANY, tuple(trees), {"function": function}, size=size)


def _lower_combined(scope: Scope, nodes: list[Node], function: Callable[..., Any]) -> Node:
    return scope.apply(function, *nodes)


def tupled(keys: Sequence[Tree]) -> Tree:
    return _combined(together, keys)


def joint_key(keys: Sequence[Tree]) -> Tree:
    return keys[0] if len(keys) == 1 else tupled(keys)


def is_key(key: Tree, value: Any) -> Tree:
    return _combined(partial(_same_key, value), [key], after=f" == {value!r}")


def _same_key(wanted: Any, value: Any) -> bool:
    """As a dict would judge it: among mixed keys, a rank against text is no slip."""
    return value is wanted or (hash(value) == hash(wanted) and bool(value == wanted))


def equals(key: Tree, value: Any) -> Tree:
    return _combined(partial(equal, value), [key], after=f" == {value!r}")


def negated(condition: Tree) -> Tree:
    return _combined(_fails, [condition], "not ")


def _fails(verdict: Any) -> bool:
    return not holds(verdict)


def after(selected: Tree, later: Tree, deck: Deck, *, is_condition: bool = False) -> Tree:
    """`later`, which takes a selected value, as a function of the hand."""
    tree = _combined(as_function(later, deck), [selected], f"{later!r} of ")
    tree.functions |= later.functions
    return _combined(holds, [tree]) if is_condition else tree
