"""What an expression becomes once it is bound to a deck: tallies, and pure functions of them."""

from collections.abc import Callable
from typing import Any

from handquery.functions.spy import View


class Node:
    """Nodes of one `Binding` are shared, so two that mean the same are the same object."""

    children: tuple["Node", ...] = ()
    has_function = False  # a user's function is involved
    has_call = False  # and it is shown cards, not values


class Constant(Node):
    def __init__(self, value: Any) -> None:
        self.value = value


class Tally(Node):
    """`offset`, plus the weight of each card that is dealt to any of `parts`."""

    def __init__(self, parts: frozenset[str], weights: dict[str, int], offset: int) -> None:
        self.parts, self.weights, self.offset = parts, weights, offset


class Apply(Node):
    """A pure function of the children's values."""

    def __init__(self, function: Callable[..., Any], children: tuple[Node, ...], is_users: bool = False) -> None:
        self.function, self.children = function, children
        self.has_function = is_users or any(child.has_function for child in children)
        self.has_call = any(child.has_call for child in children)


class Fold(Apply):
    """A function of two values, applied from left to right. One that `commutes` may take them in any order."""

    def __init__(self, function: Callable[[Any, Any], Any], children: tuple[Node, ...], commutes: bool) -> None:
        super().__init__(function, children)
        self.commutes = commutes


class Call(Node):
    """A user's function of the cards in `view`, or of the whole deal.

    It has no children of its own. The features that it reads are found by probing, and kept by the `Prober`.
    """

    has_function = has_call = True

    def __init__(self, function: Callable[[Any], Any], view: View | None, is_verdict: bool) -> None:
        self.function, self.view, self.is_verdict = function, view, is_verdict


def children_of(node: Node) -> tuple[Node, ...]:
    return node.children
