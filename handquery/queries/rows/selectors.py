"""Keys and conditions as the operators hold them: trees, which can also serve as functions of any item."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from toolz import juxt

from handquery.cards.deck import Deck, stock_of
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.primitives import equal, together
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.calling import TreeEvaluator
from handquery.expressions.trees.coercion import lower_call, plain_function
from handquery.expressions.trees.tree import Kind, Spelling, Tree
from handquery.functions.composition import composed
from handquery.functions.verdicts import is_true


def as_function(tree: Tree, deck: Deck) -> Callable[[Any], Any]:
    """A plain function is given the item as it is. An expression needs it to be a hand or a deal."""
    if guarded := plain_function(tree):
        return stock_of(deck).checked(guarded)
    if tree.lower is _lower_combined:
        return partial(
            _spread, tree.details["function"], juxt([as_function(operand, deck) for operand in tree.operands])
        )
    return TreeEvaluator(tree, deck)


def _spread(function: Callable[..., Any], operands: Callable[[Any], Any], item: Any) -> Any:
    return function(*operands(item))


def _combined(function: Callable[..., Any], trees: Sequence[Tree], before: str = "", after: str = "") -> Tree:
    spelling = Spelling((before, *[", "] * (len(trees) - 1), after))
    return Tree(_lower_combined, spelling, Kind.ANY, tuple(trees), {"function": function}, is_limited=False)


def _lower_combined(scope: Scope, nodes: list[Node], function: Callable[..., Any], **_: object) -> Node:
    return scope.apply(function, *nodes)


def tupled(keys: Sequence[Tree]) -> Tree:
    return _combined(together, keys)


def joint_key(keys: Sequence[Tree]) -> Tree:
    return keys[0] if len(keys) == 1 else tupled(keys)


def is_key(key: Tree, value: Any) -> Tree:
    return _combined(partial(_same_key, value), [key], after=f" == {value!r}")


def _same_key(wanted: Any, value: Any) -> bool:
    """As a dict would judge it: among mixed keys, a rank against text is no mistake."""
    return value is wanted or (hash(value) == hash(wanted) and bool(value == wanted))


def equals(key: Tree, value: Any) -> Tree:
    return _combined(partial(equal, value), [key], after=f" == {value!r}")


def negated(condition: Tree) -> Tree:
    return _combined(_fails, [condition], "not ")


def _fails(verdict: Any) -> bool:
    return not is_true(verdict)


def after(selected: Tree, later: Tree, deck: Deck, *, is_condition: bool = False) -> Tree:
    """`later`, which takes a selected value, as a function of the hand."""
    if later.lower is _lower_combined:
        tree = _with_operands(later, [after(selected, operand, deck) for operand in later.operands])
    else:
        if plain := plain_function(later):
            plain.scales = selected.scales
        tree = _combined(as_function(later, deck), [selected], f"{later!r} of ")
        tree.details = {**tree.details, "plain": plain}
        tree.functions |= later.functions
    return _combined(is_true, [tree]) if is_condition else tree


def fused(tree: Tree) -> Tree:
    """The tree, with each plain function of what a plain function selected as one function of the hand.

    Probing can then follow `[c.suit for c in h]` into the function that takes it, and see how little of it is used.
    """
    if tree.lower is not _lower_combined:
        return tree
    operands = [fused(operand) for operand in tree.operands]
    if tree.details["function"] is is_true and plain_function(operands[0]):
        return replace(operands[0], details={**operands[0].details, "is_verdict": True}, kind=Kind.CONDITION)
    then, first = tree.details.get("plain"), plain_function(operands[0])
    if then and first:
        details = {"function": composed(first, then), "is_verdict": False, "takes_deal": True}
        return Tree(lower_call, Spelling((repr(tree),)), Kind.ANY, details=details, functions=tree.functions)
    return tree if operands == list(tree.operands) else _with_operands(tree, operands)


def _with_operands(tree: Tree, operands: Sequence[Tree]) -> Tree:
    return replace(tree, operands=tuple(operands), size=0, is_limited=False)
