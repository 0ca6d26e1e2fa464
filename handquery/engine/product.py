"""The product of diagrams: all of them walked together, over the nodes that can be reached."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from handquery.engine.budget import Budget
from handquery.engine.diagram import DEAD, Diagram, Step, empty
from handquery.engine.integers import FITS, Array, numbered
from handquery.engine.layout import Layout, Sum

Operand = Diagram | Sum

_BYTES_PER_EDGE = 44  # while a layer is being built, besides 4 for each operand
_BYTES_PER_NODE = 200  # to reduce it, or to give it a value
_LEAST_EDGES = 1_500  # what a layer costs in overhead, however small
_ROOT = np.arange(2, dtype=np.int32)


class TooWide(Exception):
    """A product grew past the width that it was given."""


class Product:
    """`diagram` has a last node for each combination of the operands' values that occurs."""

    def __init__(self, operands: Sequence[Operand], layout: Layout, budget: Budget, widest: float = inf) -> None:
        self._operands, self._layout, self._budget = operands, layout, budget
        self._nodes: dict[int, Array] = {}  # for each operand under way, its node in each of ours
        self._widths: dict[int, int] = {}
        self._stored = 0
        self.diagram = empty() if any(isinstance(o, Diagram) and o.is_empty for o in operands) else self._walk(widest)

    def values(self, operand: int) -> list[Any]:
        """The operand's value at each of our live ends."""
        source = self._operands[operand]
        if self.diagram.is_empty:
            return []
        nodes = self._nodes.get(operand, _ROOT[1:].repeat(len(self.diagram.ends)))[1:]
        if isinstance(source, Sum):
            return [node + source.least - 1 for node in nodes.tolist()]
        return list(map(source.values.__getitem__, nodes.tolist()))

    def _walk(self, widest: float) -> Diagram:
        readers = defaultdict(list)
        for i, operand in enumerate(self._operands):
            for layer in operand.steps:
                readers[layer].append(i)
        steps, settled, width = {}, 0, 2
        for layer in sorted(readers):
            first = readers[layer][0]
            source = self._operands[first]
            if len(readers[layer]) == 1 and self._widths.keys() <= {first} and isinstance(source, Diagram):
                # No other operand has begun, so this one's step is ours.
                step, settled = source.steps[layer], settled + 1
                self._nodes[first], self._widths[first] = np.arange(step.width, dtype=np.int32), step.width
            else:
                step = self._step(layer, readers[layer], width)
                if step.width > widest:
                    raise TooWide
            steps[layer], width = step, step.width
        self._budget.spend(20 * width, self._stored + width * (_BYTES_PER_NODE + 16 * len(self._operands)))
        reads = frozenset().union(*(operand.reads for operand in self._operands))
        bounds = frozenset().union(*(operand.bounds for operand in self._operands))
        return Diagram(steps, np.arange(width, dtype=np.int32), [DEAD, *range(1, width)], reads, bounds, settled)

    def _step(self, layer: int, readers: list[int], rows: int) -> Step:
        steps = [self._operands[i].steps[layer] for i in readers]
        columns, picks = self._layout.joint(*[step.columns for step in steps])
        shape = rows, len(picks[0])
        self._spend(rows, rows * shape[1], len(readers))
        waiting = {i: nodes for i, nodes in self._nodes.items() if i not in readers}
        moves = {}
        for i, step, pick in zip(readers, steps, picks, strict=True):
            nodes = self._nodes.get(i)
            moves[i] = step.move(_ROOT[1:].repeat(rows) if nodes is None else nodes, pick)
            self._widths[i] = step.width
        keys, bound = self._packed({i: nodes[:, None] for i, nodes in waiting.items()} | moves)
        for i, move in moves.items():
            if self._operands[i].bounds:
                keys *= move != 0
        keys[0] = 0
        table, examples = numbered(keys.ravel(), bound)
        sources = examples // shape[1] if waiting else examples
        self._nodes = {i: nodes.take(sources) for i, nodes in waiting.items()}
        for i, move in moves.items():
            self._nodes[i] = move.take(examples)
        self._stored += 2 * table.nbytes  # once as it stands, and once reduced
        return Step(columns, table.reshape(shape), len(examples))

    def _spend(self, rows: int, edges: int, readers: int) -> None:
        exact = 60 * any(width >= FITS for width in self._widths.values())
        memory = edges * (_BYTES_PER_EDGE + 4 * readers + exact) + rows * (_BYTES_PER_NODE + 8 * len(self._operands))
        self._budget.spend(_LEAST_EDGES + edges * (1 + readers // 4 + exact), self._stored + memory)

    def _packed(self, moves: dict[int, Array]) -> tuple[Array, int]:
        """One positive integer for each combination of the operands' nodes, and a bound on those."""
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
            keys, bound = keys * width + move, bound * width
        return keys, bound


def _renumbered(keys: Array, bound: int) -> tuple[Array, int]:
    numbers, examples = numbered(keys.ravel(), bound)
    return numbers.reshape(keys.shape).astype(np.int64) + 1, len(examples) + 1
