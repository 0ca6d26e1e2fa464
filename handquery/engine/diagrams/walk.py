"""The kernel of a product: from the vertices of one layer, follow every edge, and number the combinations reached."""

from collections.abc import Collection, Sequence
from math import prod
from typing import Any

import numpy as np

from handquery.basics.integers import FITS, Array, numbered
from handquery.engine.diagrams.diagram import Addition, Step
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.sums import Operand
from handquery.engine.limits.budget import STEP, Budget

_BYTES_PER_EDGE = 44  # while a layer is being built, besides 4 for each operand
BYTES_PER_VERTEX = 200  # to reduce it, or to give it a value
_EDGES_AT_ONCE = 60_000


# The operands that read one layer, by number: each one's step, and its column for each of the product's.
_Readers = dict[int, tuple[Step | Addition, Array]]


class Walk:
    """It does not matter which of the first `interchangeable` operands is at which vertex."""

    def __init__(self, operands: Sequence[Operand], layout: Layout, budget: Budget, interchangeable: int) -> None:
        self._operands, self._layout, self._budget, self._interchangeable = operands, layout, budget, interchangeable
        self.vertices: dict[int, Array] = {}  # for each operand under way, its vertex in each of ours
        self._widths: dict[int, int] = {}
        self.width, self.nbytes = 2, 0

    def step(self, layer: int) -> Step:
        """Follow every column from every vertex, and make a new vertex of each combination that is reached."""
        steps = {i: operand.steps[layer] for i, operand in enumerate(self._operands) if layer in operand.steps}
        columns, picks = self._layout.joint(*[step.columns for step in steps.values()])
        readers: _Readers = dict(zip(steps, zip(steps.values(), picks, strict=True), strict=True))
        for i, step in steps.items():
            self._widths[i] = step.width
            if i not in self.vertices:
                self.vertices[i] = np.ones(self.width, np.int32)
        edges = self.width * picks.shape[1]
        self._spend(edges, steps.values())
        widths = self._widths.values()  # keys that had to be renumbered would differ from block to block
        is_large = edges - picks.shape[1] > _EDGES_AT_ONCE and prod(widths) < FITS and max(widths) < 2**31
        table, self.width = self._by_blocks(readers, picks.shape[1]) if is_large else self._at_once(readers)
        self.nbytes += 2 * table.nbytes  # once as it stands, and once reduced
        return Step(columns, table.reshape(-1, picks.shape[1]), self.width)

    def _at_once(self, readers: _Readers) -> tuple[Array, int]:
        moves = self._moves(readers, slice(None))
        keys, bound = self._keys(readers, moves)
        keys[0] = 0  # the dead vertex leads only to the dead vertex
        table, examples = numbered(keys.ravel(), bound)  # an example is one edge that leads to the new vertex
        self._spend_on_vertices(readers, table, len(examples))
        self.vertices = {
            i: move.take(examples if i in readers else examples // keys.shape[1]) for i, move in moves.items()
        }
        return table, len(examples)

    def _by_blocks(self, readers: _Readers, columns: int) -> tuple[Array, int]:
        """The same, a few rows at a time and keeping only the live edges, so that the work stays in the cache."""
        size = max(1, _EDGES_AT_ONCE // columns)
        edges, live_keys = [np.zeros(1, np.int32)], [np.zeros(1, np.int64)]  # the first edge stands for the dead ones
        for start in range(1, self.width, size):
            moves = self._moves(readers, slice(start, start + size))
            keys, bound = self._keys(readers, moves)
            live = (keys.ravel() != 0).nonzero()[0]
            edges.append((live + start * columns).astype(np.min_scalar_type(-self.width * columns)))
            live_keys.append(keys.take(live))
        places, keys = np.concatenate(edges), np.concatenate(live_keys)
        del edges, live_keys
        numbers, examples = numbered(keys, bound)
        table = np.zeros(self.width * columns, np.int32)
        table[places] = numbers
        keys = keys.take(examples)
        self._spend_on_vertices(readers, table, len(keys))
        for i in reversed(moves):  # a key's digits are the operands' vertices
            higher = keys // self._widths[i]
            self.vertices[i], keys = (keys - higher * self._widths[i]).astype(np.int32), higher
        return table, len(keys)

    def _moves(self, readers: _Readers, rows: slice) -> dict[int, Array]:
        """For each operand, its next vertex by each edge of these rows. One that skips the layer stays where it is."""
        moves = {i: step.move(self.vertices[i][rows], pick) for i, (step, pick) in readers.items()}
        for end in range(1, self._interchangeable if 0 in moves else 0):
            for i in range(end, 0, -1):  # an insertion sort, of all edges at once
                moves[i - 1], moves[i] = np.minimum(moves[i - 1], moves[i]), np.maximum(moves[i - 1], moves[i])
        return {i: vertices[rows, None] for i, vertices in self.vertices.items() if i not in moves} | moves

    def _keys(self, readers: _Readers, moves: dict[int, Array]) -> tuple[Array, int]:
        """For each edge, a number for where the operands go: 0 if any dies. And a bound on those."""
        keys, bound = self._packed(moves)
        for i in readers:
            if self._operands[i].bounds:
                keys *= moves[i] != 0
        return keys, bound

    def _spend_on_vertices(self, readers: _Readers, table: Array, width: int) -> None:
        waiting, operands = len(self.vertices) - len(readers), len(self._operands)
        self._budget.spend(width * waiting // 4, self.nbytes + 20 * table.size + 4 * (self.width + width) * operands)

    def _spend(self, edges: int, steps: Collection[Step | Addition]) -> None:
        exact = 60 * (max([step.width for step in steps]) >= FITS)  # Python's integers cost that much more
        building = edges * (_BYTES_PER_EDGE + 4 * len(steps) + exact) + self.width * 8 * len(self._operands)
        memory = max(building, 12 * edges + self.width * BYTES_PER_VERTEX)  # the layer is reduced later, not meanwhile
        self._budget.spend(STEP + edges * (1 + len(steps) // 4 + exact), self.nbytes + memory)

    def _packed(self, moves: dict[int, Array]) -> tuple[Array, int]:
        """One positive integer for each combination of the operands' vertices, and a bound on those."""
        keys: Any = None
        bound = 1
        for i, move in moves.items():
            width = self._widths[i]
            if width >= 2**31:
                move, width = _renumbered(move, width)
            if keys is None:
                keys, bound = move.astype(np.int64), width
                continue
            if bound * width >= FITS:
                keys, bound = _renumbered(keys, bound)
            keys *= width
            keys = np.add(keys, move, out=keys if keys.shape == move.shape else None)  # in place, where it fits
            bound *= width
        return keys, bound


def _renumbered(keys: Array, bound: int) -> tuple[Array, int]:
    numbers, examples = numbered(keys.ravel(), bound)
    return numbers.reshape(keys.shape).astype(np.int64) + 1, len(examples) + 1
