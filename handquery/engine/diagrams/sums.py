"""Sums, which join a product without tables: a vertex is the sum so far."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from handquery.basics.integers import Array, integers, numbered_rows
from handquery.engine.diagrams.diagram import DEAD, Addition, Columns, Diagram, Step, as_columns, by_choice, reduced


@dataclass
class Sum:
    """A tally, ready to join a product. Its vertex is 1 more than what it has gained beyond the least it could."""

    steps: dict[int, Addition]
    least: int
    reads: frozenset[int]
    bounds: frozenset[int] = frozenset()

    @property
    def paths(self) -> int:
        return prod(len(step.amounts) for step in self.steps.values())

    def contents(self) -> Hashable:
        """All of it but the columns."""
        return self.least, self.reads, *[tuple(step.amounts.tolist()) for step in self.steps.values()]

    def as_seen_by(self, reader: Callable[[Array], Array] | None) -> Diagram:
        """The diagram for one reader alone. Of the totals that it takes alike, one stands for all.

        No walk is needed: every path gets its own end, and the reader is given all their totals as one array.
        Without a reader the ends stay apart, which suits a sum of one step.

        >>> from handquery.engine.diagrams.example import two_cards_of
        >>> _, _, (aces,) = two_cards_of({"ace": 2, "other": 3}, ["ace"])
        >>> aces.as_seen_by(lambda totals: totals % 2).values[1:]
        [2, 1]
        """
        span = max([step.width for step in self.steps.values()], default=0)
        steps, totals = {}, integers([self.least], abs(self.least) + span)
        for layer, (columns, amounts, _) in self.steps.items():
            totals = (totals[:, None] + amounts).ravel()
            table = np.arange(1 - len(amounts), len(totals) + 1, dtype=np.int32).reshape(-1, len(amounts))
            table[0] = 0
            steps[layer] = Step(columns, table, len(totals) + 1)
        kinds, examples = numbered_rows([reader(totals) if reader else np.arange(len(totals))])
        ends = np.zeros(len(kinds) + 1, np.int32)
        ends[1:] = kinds + 1
        return reduced(Diagram(steps, ends, [DEAD, *totals.take(examples).tolist()], self.reads), {})


Operand = Diagram | Sum  # of a product


def reads_of(operands: Iterable[Operand]) -> frozenset[int]:
    return frozenset().union(*[each.reads for each in operands])


def bounds_of(operands: Iterable[Operand]) -> frozenset[Hashable]:
    return frozenset().union(*[each.bounds for each in operands])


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
    return summed(added, least, reads_of(diagrams))
