"""The mean of a sum over the cards of an endless part, which needs no memory of that sum.

What each card adds is a *reward*, noted on the edge that draws it. The mean of `2 * count() + has(ACE)` is that of
`has(ACE)`, which a state remembers, plus a reward of 2 on every edge.
"""

from typing import Any

from handquery.engine.draws.needs import NOTHING, constant_number, need_of_leaf
from handquery.expressions.lowered import primitives as p
from handquery.expressions.lowered.linear import terms_of
from handquery.expressions.lowered.nodes import Apply, Constant, Fold, Node, Running, Tally

_SYMBOLS = {id(p.add): "+", id(p.subtract): "-", id(p.multiply): "*", id(p.divide): "/"}


def without_rewards(key: Node, endless: frozenset[str]) -> tuple[Node, Node | None]:
    """The key as two terms: the rest of it, and its sums over the cards of endless parts, if it has any."""
    rest: list[Node] = []
    rewards: list[Node] = []
    pending: list[tuple[Any, Node]] = [(1, key)]
    while pending:
        factor, node = pending.pop()
        if isinstance(node, Tally) and node.parts & endless:
            rest.append(_times(factor, Constant(node.offset)))
            rewards.append(_times(factor, Tally(node.parts, node.weights, 0)))
        elif isinstance(node, Running) and endless & set(node.parts) and need_of_leaf(node, NOTHING) == NOTHING:
            rewards.append(_times(factor, node))
        elif isinstance(node, Apply) and (
            terms := terms_of(_SYMBOLS.get(id(node.function)), node.children, constant_number)
        ):
            pending += [(factor * own, term) for own, term in terms]
        else:
            rest.append(_times(factor, node))
    return (_sum(rest), _sum(rewards)) if rewards else (key, None)


def _times(factor: Any, node: Node) -> Node:
    return Apply(p.multiply, (node, Constant(factor)))


def _sum(terms: list[Node]) -> Node:
    return Fold(p.add, (Constant(0), *terms), commutes=True)
