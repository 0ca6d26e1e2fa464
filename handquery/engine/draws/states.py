"""Many states at once, as columns of small integers. Each value that a cell can hold is known by a number."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.engine.draws.terms import Term
from handquery.engine.draws.witnesses import Witnesses
from handquery.engine.limits.budget import Budget
from handquery.expressions.lowered.nodes import Final, Running
from handquery.expressions.lowered.values import Numbering, result_of

# A term, or a term and a place among its last few cards. Such a cell holds 1 more than an atom, and 0 for no card.
Cell: TypeAlias = Term | tuple[Term, int]
Numbers: TypeAlias = Array | int  # a number for each state, or one for them all

_COST_OF_A_CALL, _COST_OF_A_COLUMN = 150, 1_500


@dataclass
class States:
    left: Array  # [state, atom] -> cards
    cells: dict[Cell, Array]
    weights: Array | None  # unless the chances are read from a graph
    vertices: Array  # their numbers among all states, if a graph is kept
    witnesses: Witnesses | None = None  # if functions must be shown a deal
    piles: dict[Any, Array] = field(default_factory=dict)  # like `left`, for dealt cards that may move again

    def __len__(self) -> int:
        return len(self.left)

    def take(self, rows: Array) -> "States":
        cells, piles = ({key: table.take(rows, 0) for key, table in each.items()} for each in (self.cells, self.piles))
        weights = None if self.weights is None else self.weights.take(rows)
        witnesses = self.witnesses and self.witnesses.take(rows)
        return States(self.left.take(rows, 0), cells, weights, self.vertices.take(rows), witnesses, piles)

    def where(self, mask: Array) -> "States":
        return self if mask.all() else self.take(mask.nonzero()[0])

    @property
    def tables(self) -> list[Array]:
        """Those with a column for each atom."""
        return [self.left, *self.piles.values()]

    @property
    def columns(self) -> list[Array]:
        """All that tells the states apart."""
        return [*(column for table in self.tables for column in table.T), *self.cells.values()]

    @property
    def nbytes(self) -> int:
        shown = self.witnesses.nbytes if self.witnesses else 0
        return self.left.nbytes * len(self.tables) + shown + len(self) * (4 * len(self.cells) + 80)


def joined(batches: Sequence[States]) -> States:
    first = batches[0]
    if len(batches) == 1:
        return first
    cells = {cell: np.concatenate([each.cells[cell] for each in batches]) for cell in first.cells}
    piles = {pile: np.concatenate([each.piles[pile] for each in batches]) for pile in first.piles}
    left, vertices = (np.concatenate([getattr(each, name) for each in batches]) for name in ("left", "vertices"))
    weights = None if first.weights is None else np.concatenate([each.weights for each in batches])
    witnesses = first.witnesses and Witnesses.joined([each.witnesses for each in batches if each.witnesses])
    return States(left, cells, weights, vertices, witnesses, piles)


class ValueTable(Numbering):
    """The values met so far, and functions of them, each worked out once."""

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self._budget, self._is_final = budget, np.zeros(0, bool)
        self._results: dict[Hashable, dict[tuple[int, ...], int]] = {}

    def applied(self, function: Callable[..., Any], columns: Sequence[Numbers], name: Hashable = None) -> Numbers:
        """The function of the values in those columns."""

        def compute(numbers: tuple[int, ...], _: int) -> Any:
            return result_of(function, [self.all[number] for number in numbers])

        return self.computed(name or id(function), columns, compute)

    def computed(
        self, name: Hashable, columns: Sequence[Numbers], compute: Callable[[tuple[int, ...], int], Any]
    ) -> Numbers:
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

    def where(self, column: Numbers, test: Callable[[Any], bool], rows: int) -> Array:
        """Which states have a value that passes the test."""
        if isinstance(column, int):
            return np.full(rows, test(self.all[column]))
        return self.mapped(column, test, bool)

    def are_final(self, numbers: Array) -> Array:
        """Which of these states of order words no later card can change."""
        if len(self._is_final) < len(self.all):
            self._is_final = np.append(self._is_final, [type(v) is Final for v in self.all[len(self._is_final) :]])
        return self._is_final.take(numbers)

    def mapped(self, column: Array, function: Callable[[Any], Any], dtype: type = int) -> Array:
        """The function's own results, and not their numbers."""
        numbers, examples = numbered_rows([column])
        return np.array([function(self.all[each]) for each in column.take(examples).tolist()], dtype).take(numbers)


def spread(column: Numbers, rows: int) -> Array:
    return np.full(rows, column, np.int32) if isinstance(column, int) else column


def recent_cells(term: Term) -> list[Cell]:
    """The cells for the cards that an order word keeps: any at places from the start, and then the last few."""
    if not isinstance(term.node, Running):
        return []
    return [(term, place) for place in range(len(term.node.folding.head) + max(0, term.node.folding.reach - 1))]


def start_of(leaf: Term) -> Any:
    """What its cell holds before any card."""
    node: Any = leaf.node
    return node.folding.start if isinstance(node, Running) else node.offset
