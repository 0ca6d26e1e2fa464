"""What the states remember, and how one more card changes it.

A tally has one cell, its sum so far. An order word has a cell for its value so far, and one for each earlier card of
its window. For `windows(2, has(KING, QUEEN))`, after a king and then a queen:

    cell           at first   after the king   after the queen
    (term, 0)      no card    king             queen             the card before the next one
    term           0          0                1                 the windows so far that held both
"""

from functools import partial
from operator import add
from typing import Any

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.states import Cell, States, ValueTable, recent_cells, spread, start_of
from handquery.engine.draws.terms import Term
from handquery.engine.running.budget import Budget
from handquery.expressions.nodes import Final, Running
from handquery.expressions.outcomes import lenient

_NO_CARD = 0  # in a cell for a recent card, which otherwise holds 1 more than its atom
_COST_OF_A_WINDOW = 1_000


class Memory:
    def __init__(self, leaves: Leaves, values: ValueTable, budget: Budget) -> None:
        self._leaves, self._values, self._budget = leaves, values, budget

    def carried_over(self, term: Term, states: States, pooled: Array) -> dict[Cell, Array]:
        """An unfinished leaf's cells at the start of a stage, where each atom has become the one that `pooled` says."""
        at_first = spread(self._values.number(start_of(term)), len(states))
        cells: dict[Cell, Array] = {term: states.cells.get(term, at_first)}
        new_names = np.append(_NO_CARD, pooled + 1)
        for cell in recent_cells(term):
            cells[cell] = new_names.take(states.cells.get(cell, spread(_NO_CARD, len(states))))
        return cells

    def add_card(self, cells: dict[Cell, Array], atoms: Array, stage: int) -> None:
        """Update the cells of states that have each just drawn a card of their atom."""
        for term in [cell for cell in cells if isinstance(cell, Term) and stage in cell.stages]:
            if isinstance(term.node, Running):
                self._add_to_order_word(term, term.node, cells, atoms)
            else:
                self._add_to_tally(term, cells, atoms)

    def _add_to_tally(self, term: Term, cells: dict[Cell, Array], atoms: Array) -> None:
        weights = np.array(list(map(self._values.number, self._leaves.looks[term.node])), np.int32)
        cells[term] = spread(self._values.applied(add, [cells[term], weights.take(atoms)]), len(atoms))

    def _add_to_order_word(self, term: Term, node: Running, cells: dict[Cell, Array], atoms: Array) -> None:
        values, recent = self._values, recent_cells(term)
        window = [*(cells[cell] for cell in recent), atoms + 1]
        window_value = values.computed(term, window, partial(self._window_value, node))
        step = lenient(partial(node.folding.after))
        stepped = values.applied(step, [cells[term], window_value], name=(term, "after"))

        is_in_view = np.array([look is not None for look in self._leaves.looks[node]]).take(atoms)
        is_window_full = window[0] != _NO_CARD
        takes_a_step = is_in_view & is_window_full if node.folding.waits else is_in_view
        cells[term] = np.where(takes_a_step, stepped, cells[term])

        if recent:
            # Once the value is final its window is emptied, so that states which differ only there are merged.
            is_final = values.where(cells[term], lambda state: type(state) is Final, len(atoms))
            for cell, newer in zip(recent, window[1:], strict=True):
                shifted = np.where(is_in_view, newer, cells[cell])
                cells[cell] = np.where(is_final, _NO_CARD, shifted).astype(np.int32)

    def _window_value(self, node: Running, window: tuple[int, ...], _: int) -> Any:
        self._budget.spend(_COST_OF_A_WINDOW, 0)
        is_in_view = self._leaves.looks[node][window[-1] - 1] is not None
        if not is_in_view or (node.folding.waits and window[0] == _NO_CARD):
            return None  # it will not be used
        return self._leaves.window_value(node, [self._leaves.cards[held - 1] for held in window if held != _NO_CARD])
