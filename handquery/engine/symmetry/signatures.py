"""Proving that a question stays the same when some cards trade names.

Give every node a signature: a number that two nodes share only if they are the same function of the cards. A tally's
comes from its weight for each card, and a function's from the signatures of its operands, in any order if they commute.
Then work them out again with the cards in another order. If the root keeps its signature, the trade changes nothing.

>>> from handquery.expressions.lowered.scope import Binding, Scope
>>> from handquery.expressions.trees.tree import lower
>>> def is_kept(expression):
...     node, signatures = lower(expression._tree, Scope(Binding(STANDARD, {"": 5}))), Signatures()
...     return signatures.of(node, ["As", "Ks"]) == signatures.of(node, ["Ks", "As"])
>>> is_kept(maximum(count("As"), count("Ks"))), is_kept(count("As") // (count("Ks") + 1))
(True, False)

The proof rests on the nodes alone, and never on samples.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from handquery.basics.trees import fold_tree
from handquery.expressions.lowered.nodes import Apply, Call, Constant, Node, Running, Tally, children_of
from handquery.expressions.lowered.values import identity
from handquery.functions.leftovers import sameness


class Signatures:
    """If it `trusts_functions`, a user's function is taken to treat alike whatever cards it is shown."""

    def __init__(self, trusts_functions: bool = False) -> None:
        self.numbers, self._trusts_functions = dict[Hashable, int](), trusts_functions
        self._operands: dict[int, tuple[Hashable, Counter[int]]] = {}  # of one that commutes, ungrouped

    def number(self, key: Any) -> int:
        return self.numbers.setdefault(key, len(self.numbers))

    def of(self, root: Node, names: Sequence[str]) -> int:
        """As it reads cards of these names, in this order."""

        def signature(node: Node, operands: list[int]) -> int:
            if isinstance(node, Tally | Running | Call):
                return self.number((type(node), self.reading(node, names)))
            return self.applied(node, operands, isinstance(node, Apply) and node.commutes)

        return fold_tree(root, children_of, signature)

    def reading(self, leaf: Tally | Running | Call, names: Sequence[str], window: Hashable = None) -> Hashable:
        """What a leaf does with those cards. `window` may stand for what an order word is applied to."""
        if isinstance(leaf, Tally):
            return leaf.parts, leaf.offset, tuple([leaf.weights.get(name, 0) for name in names])
        seen = leaf.names if isinstance(leaf, Running) else leaf.view and leaf.view.names
        in_view = tuple([seen is None or name in seen for name in names])
        if isinstance(leaf, Running):
            return (
                in_view,
                leaf.folding,
                identity(leaf.folding.start),
                window or self.of(leaf.window, names),
                leaf.parts,
            )
        how = sameness(leaf.function), leaf.view and leaf.view.parts, leaf.is_verdict, leaf.in_order
        return how, in_view if self._trusts_functions else tuple(names)

    def applied(self, node: Node, operands: Sequence[int], commutes: bool) -> int:
        """Of a node that reads no card itself. (a + b) + c is the same as a + (c + b)."""
        function = sameness(node.function) if isinstance(node, Apply) else node
        if not commutes:
            return self.number(
                (identity(node.value),) if isinstance(node, Constant) else (function, type(node), *operands)
            )
        ungrouped = Counter[int]()
        for operand in operands:
            inner_function, inner = self._operands.get(operand, (None, None))
            ungrouped.update(inner if inner_function == function else [operand])
        number = self.number((function, frozenset(ungrouped.items())))
        self._operands[number] = function, ungrouped
        return number
