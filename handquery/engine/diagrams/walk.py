"""The kernel of a product: from the vertices of one layer, follow every edge, and number the combinations reached."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.integers import FITS, Array, numbered
from handquery.engine.diagrams.diagram import Addition, Columns, Step
from handquery.engine.limits.budget import STEP, Budget

_BYTES_PER_EDGE = 44  # while a layer is being built, besides 4 for each operand
BYTES_PER_VERTEX = 200  # to reduce it, or to give it a value
_EDGES_AT_ONCE = 60_000
_ROOT = np.ones(1, np.int32)


class JointLayer(NamedTuple):
    """The operands that read one layer, by number: each one's step, and its column for each of the product's."""

    readers: list[int]
    steps: list[Step | Addition]
    columns: Columns
    picks: Array


class WalkOptions(NamedTuple):
    bounded: tuple[bool, ...]  # which operands have edges to the dead vertex
    widest: float
    interchangeable: int  # it does not matter which of the first so many operands is at which vertex


class Walk:
    """The tables of a product, layer by layer, until they are done or too wide."""

    def __init__(self, layers: list[JointLayer], options: WalkOptions, budget: Budget) -> None:
        self._options, self._budget = options, budget
        self.vertices: dict[int, Array] = {}  # for each operand under way, its vertex in each of ours
        self._widths: dict[int, int] = {}
        self.tables: list[tuple[Array, int]] = []
        self.width, self.nbytes = 2, 0
        for layer in layers:
            self.tables.append(self._table(layer))
            self.width = self.tables[-1][1]
            if self.width > options.widest:
                return

    def _table(self, layer: JointLayer) -> tuple[Array, int]:
        """Follow every column from every vertex, and make a new vertex of each combination that is reached."""
        rows, columns = self.width, layer.picks.shape[1]
        for i, step in zip(layer.readers, layer.steps, strict=True):
            self._widths[i] = step.width
            if i not in self.vertices:
                self.vertices[i] = _ROOT.repeat(rows)
        self._spend(rows, rows * columns, layer.steps)
        widths = self._widths.values()  # keys that had to be renumbered would differ from block to block
        is_large = (rows - 1) * columns > _EDGES_AT_ONCE and prod(widths) < FITS and max(widths) < 2**31
        table, width = self._by_blocks(layer) if is_large else self._at_once(layer)
        self.nbytes += 2 * table.nbytes  # once as it stands, and once reduced
        return table.reshape(rows, columns), width

    def _at_once(self, layer: JointLayer) -> tuple[Array, int]:
        moves = self._moves(layer, slice(None))
        keys, bound = self._keys(layer, moves)
        keys[0] = 0  # the dead vertex leads only to the dead vertex
        table, examples = numbered(keys.ravel(), bound)  # an example is one edge that leads to the new vertex
        sources = examples
        if len(moves) > len(layer.readers):
            self._spend_on_vertices(layer, table, len(examples))
            sources = examples // keys.shape[1]
        self.vertices = {i: move.take(examples if move.size == table.size else sources) for i, move in moves.items()}
        return table, len(examples)

    def _by_blocks(self, layer: JointLayer) -> tuple[Array, int]:
        """The same, a few rows at a time and keeping only the live edges, so that the work stays in the cache."""
        columns = layer.picks.shape[1]
        size = max(1, _EDGES_AT_ONCE // columns)
        edges, live_keys = [np.zeros(1, np.int32)], [np.zeros(1, np.int64)]  # the first edge stands for the dead ones
        for start in range(1, self.width, size):
            moves = self._moves(layer, slice(start, start + size))
            keys, bound = self._keys(layer, moves)
            live = (keys.ravel() != 0).nonzero()[0]
            edges.append((live + start * columns).astype(np.min_scalar_type(-self.width * columns)))
            live_keys.append(keys.take(live))
        places, keys = np.concatenate(edges), np.concatenate(live_keys)
        del edges, live_keys
        numbers, examples = numbered(keys, bound)
        table = np.zeros(self.width * columns, np.int32)
        table[places] = numbers
        keys = keys.take(examples)
        self._spend_on_vertices(layer, table, len(keys))
        for i in reversed(moves):  # a key's digits are the operands' vertices
            higher = keys // self._widths[i]
            self.vertices[i], keys = (keys - higher * self._widths[i]).astype(np.int32), higher
        return table, len(keys)

    def _moves(self, layer: JointLayer, rows: slice) -> dict[int, Array]:
        """For each operand, its next vertex by each edge of these rows."""
        moves = {}
        for i, step, pick in zip(layer.readers, layer.steps, layer.picks, strict=True):
            moves[i] = step.move(self.vertices[i][rows], pick)
        for end in range(1, self._options.interchangeable if 0 in moves else 0):
            for i in range(end, 0, -1):  # an insertion sort, of all edges at once
                moves[i - 1], moves[i] = np.minimum(moves[i - 1], moves[i]), np.maximum(moves[i - 1], moves[i])
        if len(moves) == len(self.vertices):
            return moves
        return {i: vertices[rows, None] for i, vertices in self.vertices.items() if i not in moves} | moves

    def _keys(self, layer: JointLayer, moves: dict[int, Array]) -> tuple[Array, int]:
        """For each edge, a number for where the operands go: 0 if any dies. And a bound on those."""
        keys, bound = self._packed(moves)
        for i in layer.readers:
            if self._options.bounded[i]:
                keys *= moves[i] != 0
        return keys, bound

    def _spend_on_vertices(self, layer: JointLayer, table: Array, width: int) -> None:
        waiting, operands = len(self.vertices) - len(layer.readers), len(self._options.bounded)
        self._budget.spend(width * waiting // 4, self.nbytes + 20 * table.size + 4 * (self.width + width) * operands)

    def _spend(self, rows: int, edges: int, steps: list[Step | Addition]) -> None:
        exact = 60 * (max([step.width for step in steps]) >= FITS)  # Python's integers cost that much more
        building = edges * (_BYTES_PER_EDGE + 4 * len(steps) + exact) + rows * 8 * len(self._options.bounded)
        memory = max(building, 12 * edges + rows * BYTES_PER_VERTEX)  # the layer is reduced later, not meanwhile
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
