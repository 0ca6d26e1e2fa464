"""An expression as a sum of terms, for a mean that is too large to be counted at once.

>>> summands((2 * count(ACE) - most("suit")).of("north")._tree)
[(Fraction(2, 1), count(ACE).of('north')), (Fraction(-1, 1), most('suit').of('north'))]
"""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.linear import terms_of
from handquery.expressions.lowered.nodes import Running
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import is_constant, value_of
from handquery.expressions.trees.operators import symbol_of
from handquery.expressions.trees.sequences import at_places
from handquery.expressions.trees.tree import Tree, lower, without_views


def summands(root: Tree) -> list[tuple[Fraction, Tree]]:
    """Each term with its factor. What narrows the cards in view, such as `of`, is handed down to the terms."""
    found, pending = [], [(Fraction(1), root, list[Tree]())]
    while pending:
        factor, tree, around = pending.pop()
        if tree.is_a_view:
            pending.append((factor, tree.operands[0], [tree, *around]))
        elif terms := terms_of(symbol_of(tree), tree.operands, _number):
            pending += [(factor * own, term, around) for own, term in reversed(terms)]
        else:
            for view in around:
                tree = replace(view, operands=(tree,), size=0, is_limited=False)
            found.append((factor, tree))
    return found


def _number(tree: Tree) -> Fraction | None:
    return Fraction(value_of(tree)) if is_constant(tree) and isinstance(value_of(tree), int | Fraction) else None


class Windows(NamedTuple):
    tree: Tree  # `windows(width, e)`
    width: int
    starts: range  # the places of the shuffle at which a window begins

    def each(self) -> list[Tree]:
        return [at_places(self.tree, [range(start, start + self.width)]) for start in self.starts]


def windows_of(term: Tree, scope: Scope) -> Windows | None:
    """If the term is `windows(...)` over neighbouring places of a shuffle."""
    node = lower(term, scope) if scope.binding.has_places else None
    term = without_views(term)
    if not (isinstance(node, Running) and node.folding.step is primitives.add and node.names is None):
        return None
    first, width = scope.binding.parts.index(node.parts[0]), node.folding.width
    are_neighbours = node.parts == scope.binding.parts[first : first + len(node.parts)]
    is_split = are_neighbours and width < len(node.parts) and "folding" in term.details
    return Windows(term, width, range(first, first + len(node.parts) - width + 1)) if is_split else None
