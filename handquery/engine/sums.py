"""Sums, which join a product without tables: a node is the sum so far."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from handquery.engine.diagram import DEAD, Addition, Columns, Diagram, Step, as_columns, by_choice
from handquery.engine.integers import integers


@dataclass
class Sum:
    """A tally, ready to join a product. Its node is 1 more than what it has gained beyond the least it could."""

    steps: dict[int, Addition]
    least: int
    reads: frozenset[int]
    bounds: frozenset[int] = frozenset()

    @property
    def most_values(self) -> int:
        steps = self.steps.values()
        return min(prod(len(step.amounts) for step in steps), max((step.width for step in steps), default=1))

    def as_one_layer(self) -> Diagram:
        """The diagram of a sum that has one step: an end for each column."""
        ((layer, (columns, amounts, _)),) = self.steps.items()
        ends = np.arange(len(amounts) + 1, dtype=np.int32)
        table = ends[1:] * ends[:2, None]
        values = [DEAD, *[self.least + amount for amount in amounts.tolist()]]
        return Diagram({layer: Step(columns, table, len(ends))}, ends, values, self.reads, settled=1)


def summed(gains: dict[int, tuple[Columns, list[int]]], least: int, reads: frozenset[int]) -> Sum:
    steps, width = {}, 2
    for layer, (columns, ascending) in sorted(gains.items()):
        lowest = ascending[0]
        least, width = least + lowest, width + ascending[-1] - lowest
        steps[layer] = Addition(columns, integers([gain - lowest for gain in ascending], width), width)
    return Sum(steps, least, reads)


def is_summand(diagram: Diagram) -> bool:
    """Whether the diagram gives a whole number by one layer alone, as a tally's step does."""
    kinds = set(map(type, diagram.values[1:])) if len(diagram.steps) <= 1 and not diagram.bounds else None
    return bool(kinds and kinds <= {int, bool})


def sum_of_summands(diagrams: Sequence[Diagram]) -> Sum:
    gains: dict[int, list[list[int]]] = defaultdict(list)
    for diagram in diagrams:
        for layer, step in diagram.steps.items():
            ends = diagram.ends.take(step.table[1].take(by_choice(step.columns)))
            gains[layer].append(list(map(diagram.values.__getitem__, ends.tolist())))
    least = sum(diagram.values[1] for diagram in diagrams if not diagram.steps)
    added = {layer: as_columns(list(map(sum, zip(*rows, strict=True)))) for layer, rows in gains.items()}
    return summed(added, least, frozenset().union(*(diagram.reads for diagram in diagrams)))
