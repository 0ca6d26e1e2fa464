"""Many states at once, as columns of small integers. Each value that a cell can hold is known by a number."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.engine.draws.terms import Term
from handquery.engine.running.budget import Budget
from handquery.expressions.nodes import Running
from handquery.expressions.outcomes import Numbering, outcome

# A term, or a term and a place among its last few cards. Such a cell holds 1 more than an atom, and 0 for no card.
Cell: TypeAlias = Term | tuple[Term, int]
Column: TypeAlias = Array | int  # a number for each state, or one for them all

_COST_OF_A_CALL, _COST_OF_A_COLUMN = 150, 1_500


@dataclass
class States:
    left: Array  # [state, atom] -> cards
    cells: dict[Cell, Array]
    weights: Array
    nodes: Array  # their numbers among all states, if paths are kept
    cards: Array  # [state, card] -> where it is in one deal that leads there, if functions must be shown one

    def __len__(self) -> int:
        return len(self.left)

    def take(self, rows: Array) -> "States":
        cells = {cell: column.take(rows) for cell, column in self.cells.items()}
        return States(
            self.left.take(rows, 0), cells, self.weights.take(rows), self.nodes.take(rows), self.cards.take(rows, 0)
        )

    def where(self, mask: Array) -> "States":
        return self if mask.all() else self.take(mask.nonzero()[0])

    @property
    def nbytes(self) -> int:
        return self.left.nbytes + self.cards.nbytes + len(self) * (4 * len(self.cells) + 80)


def joined(batches: Sequence[States]) -> States:
    if len(batches) == 1:
        return batches[0]
    cells = {cell: np.concatenate([each.cells[cell] for each in batches]) for cell in batches[0].cells}
    left, weights, nodes, cards = (
        np.concatenate([getattr(each, name) for each in batches]) for name in ("left", "weights", "nodes", "cards")
    )
    return States(left, cells, weights, nodes, cards)


class ValueTable(Numbering):
    """The values met so far, and functions of them, each worked out once."""

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self._budget = budget
        self._results: dict[Hashable, dict[tuple[int, ...], int]] = {}

    def applied(self, function: Callable[..., Any], columns: Sequence[Column], name: Hashable = None) -> Column:
        """The function of the values in those columns."""

        def compute(numbers: tuple[int, ...], _: int) -> Any:
            return outcome(function, [self.all[number] for number in numbers])

        return self.computed(name or id(function), columns, compute)

    def computed(
        self, name: Hashable, columns: Sequence[Column], compute: Callable[[tuple[int, ...], int], Any]
    ) -> Column:
        """`compute` is given each different row that is new under this name, and the place of a state that has it."""
        known, varying = self._results.setdefault(name, {}), [each for each in columns if not isinstance(each, int)]
        numbers, examples = numbered_rows(varying) if varying else (None, np.zeros(1, int))
        listed = [[each] * len(examples) if isinstance(each, int) else each.take(examples).tolist() for each in columns]
        rows = list(zip(*listed, strict=True)) or [()]
        new = [(row, place) for row, place in zip(rows, examples.tolist(), strict=True) if row not in known]
        work = _COST_OF_A_COLUMN + len(varying) * (0 if numbers is None else len(numbers)) + 20 * len(rows)
        self._budget.held += 250 * len(new)
        self._budget.spend(work + _COST_OF_A_CALL * len(new), 0)
        for row, place in new:
            known[row] = self.number(compute(row, place))
        results = [known[row] for row in rows]
        return results[0] if numbers is None else np.array(results, np.int32).take(numbers)

    def where(self, column: Column, test: Callable[[Any], bool], rows: int) -> Array:
        """Which states have a value that passes the test."""
        if isinstance(column, int):
            return np.full(rows, test(self.all[column]))
        numbers, examples = numbered_rows([column])
        return np.array([test(self.all[each]) for each in column.take(examples).tolist()], bool).take(numbers)


def spread(column: Column, rows: int) -> Array:
    return np.full(rows, column, np.int32) if isinstance(column, int) else column


def recent_cells(term: Term) -> list[Cell]:
    """The cells for the last few cards that an order word has seen, oldest first."""
    return [(term, place) for place in range(term.node.folding.width - 1)] if isinstance(term.node, Running) else []


def start_of(leaf: Term) -> Any:
    """What its cell holds before any card."""
    node: Any = leaf.node
    return node.folding.start if isinstance(node, Running) else node.offset
