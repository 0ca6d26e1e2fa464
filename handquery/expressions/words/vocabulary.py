"""Words of a game's vocabulary: expressions with a name, whose definition is written out only when it is needed."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from handquery.basics.trees import bottom_up
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand
from handquery.expressions.expression import Expression
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import as_tree
from handquery.expressions.trees.tree import Kind, Spelling, Tree
from handquery.functions.guards import Functions, GuardedFunction, Scale


def word(
    spelling: str,
    define: Callable[[Deck], Expression],
    kind: Kind = Kind.ANY,
    *,
    doc: str | None = None,
    direct: Callable[[Hand], Any] | None = None,
    functions: Functions = frozenset(),
    no_order: str = "",
    scale: Scale | None = None,
    advice: str = "",
    check_constant: Callable[[object], None] | None = None,
    check: Callable[[Scope], Scope | None] | None = None,
    check_value: Callable[[Scope, object], None] | None = None,
) -> Expression:
    """An expression that prints as `spelling`, and means what `define` writes for the deck at hand.

    `direct` gives the same value for a single hand, faster. `check` is shown the scope in which the word is used,
    so that it can object to cards that it does not describe, or give another scope for its definition. `check_value`
    is also shown each constant that the word is compared with there. `advice` is for a deal that is too large to count.
    `scale` puts the constants beside the word in the order of its own game.
    """
    heading = spelling.rpartition(".")[2] if spelling.rpartition(".")[2].isidentifier() else spelling
    details = {
        "define": define,
        "direct": GuardedFunction(direct) if direct else None,
        "check": check,
        "check_value": check_value,
        "advice": advice,
    }
    tree = Tree(_lower, Spelling((spelling,)), kind, (), details, _defined, functions, heading, direct=direct)
    tree.no_order, tree.check_constant, tree.scales = no_order, check_constant, frozenset([scale] if scale else [])
    expression = Expression(tree)
    expression.__doc__ = doc or define.__doc__
    return expression


def advice_of(root: Tree) -> str:
    """What the words in the tree say of a better way."""
    trees = bottom_up([root], attrgetter("operands"))
    return max((tree.details["advice"] for tree in trees if tree.lower is _lower), default="")


def _defined(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    inner = ((check := tree.details["check"]) and check(scope)) or scope
    if tree.direct and scope.binding.one_by_one:
        return []
    return [(as_tree(tree.details["define"](scope.binding.deck)), inner._replace(is_inner=True))]


def _lower(scope: Scope, nodes: list[Node], direct: GuardedFunction, check_value: Any, **_: object) -> Node:
    node = nodes[0] if nodes else scope.call(direct, is_verdict=False, takes_deal=False)
    if check_value:
        scope.binding.value_checks[node] = partial(check_value, scope)
    return node
