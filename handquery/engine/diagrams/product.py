"""The product of diagrams: all of them walked together, over the vertices that can be reached.

A vertex of the product is one vertex of each operand. So at an end every operand's value is known, and any function of
them can be applied. Walking the number of aces beside the number of kings gives every pair of the two:

>>> from handquery.engine.diagrams.example import two_cards_of
>>> layout, budget, (aces, kings) = two_cards_of({"ace": 2, "king": 2}, ["ace"], ["king"])
>>> len(Product([aces, kings], layout, budget).values(0))
9

A constraint is one more operand. Its dead edges are dead in the product, which leaves the hands of two cards:

>>> both = Product([aces, kings, layout.size_of(0)], layout, budget)
>>> sorted(zip(both.values(0), both.values(1)))
[(0, 2), (1, 1), (2, 0)]
"""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from handquery.engine.diagrams.diagram import DEAD, Columns, Diagram, empty
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.sums import Operand, Sum, bounds_of, reads_of
from handquery.engine.diagrams.walk import BYTES_PER_VERTEX, Walk
from handquery.engine.limits.budget import Budget


class TooWide(Exception):
    """A product grew past the width that it was given."""


class Product:
    """`diagram` has a last vertex for each combination of the operands' values that occurs."""

    def __init__(
        self, operands: Sequence[Operand], layout: Layout, budget: Budget, widest: float = inf, interchangeable: int = 0
    ) -> None:
        self._operands = operands
        if any(isinstance(operand, Diagram) and operand.is_empty for operand in operands):
            self.diagram = empty()
            return
        walk, steps = Walk(operands, layout, budget, interchangeable), {}
        for layer in _layers_of(operands):
            steps[layer] = walk.step(layer)
            if walk.width > widest:
                raise TooWide
        self._budget, self._taken = budget, walk.nbytes + walk.width * (BYTES_PER_VERTEX + 4 * len(operands))
        budget.spend(20 * walk.width + 100 * len(steps), self._taken)
        self._vertices = walk.vertices
        ends = np.arange(walk.width, dtype=np.int32)
        self.diagram = Diagram(steps, ends, [DEAD, *range(1, walk.width)], reads_of(operands), bounds_of(operands))

    def values(self, operand: int) -> list[Any]:
        """The operand's value at each of our live ends."""
        source = self._operands[operand]
        if self.diagram.is_empty:
            return []
        self._taken += 16 * len(self.diagram.ends)
        self._budget.spend(len(self.diagram.ends), self._taken)
        vertices = self._vertices[operand][1:].tolist() if source.steps else [1] * (len(self.diagram.ends) - 1)
        if isinstance(source, Sum):
            return list(map((source.least - 1).__add__, vertices))
        return list(map(source.values.__getitem__, vertices))


def joint_columns(operands: Sequence[Operand], layout: Layout) -> dict[int, Columns]:
    """Those that their product would have."""
    layers = _layers_of(operands)
    return {i: layout.joint(*[each.steps[i].columns for each in operands if i in each.steps])[0] for i in layers}


def _layers_of(operands: Sequence[Operand]) -> list[int]:
    return sorted(set().union(*[operand.steps for operand in operands]))
