"""Many states at once, as columns of small integers. Each value that a cell can hold is known by a number."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.arrays.lookup import Column, Fixed, Lookup
from handquery.engine.draws.terms import Term
from handquery.engine.draws.witnesses import Witnesses
from handquery.engine.limits.budget import CALL, STEP, Budget
from handquery.expressions.lowered.nodes import Final, Running
from handquery.expressions.lowered.values import Numbering, result_of

# A term, or a term and a place among its last few cards. Such a cell holds 1 more than an atom, and 0 for no card.
Cell: TypeAlias = Term | tuple[Term, int]
Numbers: TypeAlias = Array | int  # a number for each state, or one for them all


@dataclass
class States:
    left: Array  # [state, atom] -> cards
    cells: dict[Cell, Array]
    vertices: Array  # their numbers among all states
    witnesses: Witnesses | None = None  # if functions must be shown a deal
    piles: dict[Any, Array] = field(default_factory=dict)  # like `left`, for dealt cards that may move again

    def __len__(self) -> int:
        return len(self.left)

    def take(self, rows: Array) -> "States":
        cells, piles = ({key: table.take(rows, 0) for key, table in each.items()} for each in (self.cells, self.piles))
        witnesses = self.witnesses and self.witnesses.take(rows)
        return States(self.left.take(rows, 0), cells, self.vertices.take(rows), witnesses, piles)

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
        return self.left.nbytes * len(self.tables) + shown + len(self) * (4 * len(self.cells) + 20)


def joined(batches: Sequence[States]) -> States:
    first = batches[0]
    if len(batches) == 1:
        return first
    cells = {cell: np.concatenate([each.cells[cell] for each in batches]) for cell in first.cells}
    piles = {pile: np.concatenate([each.piles[pile] for each in batches]) for pile in first.piles}
    left, vertices = (np.concatenate([getattr(each, name) for each in batches]) for name in ("left", "vertices"))
    witnesses = first.witnesses and Witnesses.joined([each.witnesses for each in batches if each.witnesses])
    return States(left, cells, vertices, witnesses, piles)


class ValueTable(Numbering):
    """The values met so far, and functions of them, each worked out once."""

    def __init__(self, budget: Budget, earlier: Numbering | None = None) -> None:
        super().__init__(earlier)
        self._budget, self._is_final = budget, np.zeros(0, bool)
        self._lookups: dict[Hashable, Lookup] = {}

    def numbers(self, values: Iterable[Any]) -> Array:
        return np.array(list(map(self.number, values)), np.int32)

    def charge(self, calls: int) -> None:
        self._budget.held += 250 * calls
        self._budget.spend(CALL * calls)

    def applied(self, function: Callable[..., Any], columns: Sequence[Numbers], name: Hashable = None) -> Numbers:
        """The function of the values in those columns."""
        fixed = tuple(each if isinstance(each, int) else None for each in columns)
        if None not in fixed:
            return self.number(result_of(function, [self.all[number] for number in fixed]))  # type: ignore[index]
        operands = [Fixed(self.all[each]) if isinstance(each, int) else Column(each, self.all) for each in columns]
        if (key := (name or id(function), fixed)) not in self._lookups:
            self._lookups[key] = Lookup(function, self, self.charge)
        self._budget.spend(sum(STEP + len(each) for each in columns if not isinstance(each, int)))
        lookup = self._lookups[key]
        self._budget.held -= lookup.table_bytes
        results = lookup(*operands)
        self._budget.held += lookup.table_bytes
        return results.codes

    def where(self, column: Numbers, test: Callable[[Any], bool], rows: int) -> Array:
        """Which states have a value that passes the test."""
        if isinstance(column, int):
            return np.full(rows, test(self.all[column]))
        return Column(column, self.all).where(test)

    def are_final(self, numbers: Array) -> Array:
        """Which of these states of order words no later card can change."""
        if len(self._is_final) < len(self.all):
            self._is_final = np.append(self._is_final, [type(v) is Final for v in self.all[len(self._is_final) :]])
        return self._is_final.take(numbers)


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


def added_by_atom(table: Array, atoms: Array, width: int) -> Array:
    """[state, atom] -> cards, once each atom has become the one that `atoms` says."""
    sums = np.zeros((len(table), width), table.dtype)
    np.add.at(sums.T, atoms, table.T)
    return sums
