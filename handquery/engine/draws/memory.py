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
from handquery.engine.draws.needs import EXACT
from handquery.engine.draws.states import Cell, States, ValueTable, recent_cells, spread, start_of
from handquery.engine.draws.terms import Term
from handquery.engine.limits.budget import Budget
from handquery.expressions.lowered.nodes import Final, Running
from handquery.expressions.lowered.values import lenient

_NO_CARD = 0  # in a cell for a recent card, which otherwise holds 1 more than its atom
_COST_OF_A_WINDOW = 1_000


class Memory:
    def __init__(self, leaves: Leaves, values: ValueTable, budget: Budget) -> None:
        self._leaves, self._values, self._budget = leaves, values, budget
        self._weights: dict[Term, Array] = {}  # of each tally: [atom] -> the number of its weight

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

    def forget(self, cells: dict[Cell, Array], stage: int) -> None:
        """After a card, keep no more of each count than is needed."""
        for term in [cell for cell in cells if isinstance(cell, Term) and stage in cell.stages and cell.need != EXACT]:
            reduced = self._values.applied(term.need.reduced, [cells[term]], name=term.need)
            cells[term] = spread(reduced, len(cells[term]))

    def _add_to_tally(self, term: Term, cells: dict[Cell, Array], atoms: Array) -> None:
        if term not in self._weights:
            self._weights[term] = np.array(list(map(self._values.number, self._leaves.looks[term.node])), np.int32)
        cells[term] = spread(self._values.applied(add, [cells[term], self._weights[term].take(atoms)]), len(atoms))

    def _add_to_order_word(self, term: Term, node: Running, cells: dict[Cell, Array], atoms: Array) -> None:
        values, recent, folding = self._values, recent_cells(term), node.folding
        is_in_view = np.array([look is not None for look in self._leaves.looks[node]]).take(atoms)
        card = np.where(is_in_view, atoms + 1, _NO_CARD)
        seen = values.mapped(cells[term], _cards_seen) if folding.head else np.zeros(len(atoms), int)
        head = [np.where(seen == place, card, cells[cell]) for place, cell in zip(folding.head, recent, strict=False)]
        window = [*(cells[cell] for cell in recent[len(head) :]), card] if folding.reach else []

        takes_a_step = is_in_view & (window[0] != _NO_CARD) if folding.waits else is_in_view
        shown = [np.where(takes_a_step, seen + 1, 0), *head, *window]
        window_value = values.computed(term, shown, partial(self._window_value, node))
        stepped = values.applied(lenient(partial(folding.after)), [cells[term], window_value], name=(term, "after"))
        cells[term] = np.where(takes_a_step, stepped, cells[term])

        if recent:
            # Once the value is final its cards are forgotten, so that states which differ only there are merged.
            is_final = values.are_final(cells[term])
            for cell, newer in zip(recent, [*head, *window[1:]], strict=True):
                shifted = np.where(is_in_view, newer, cells[cell])
                cells[cell] = np.where(is_final, _NO_CARD, shifted).astype(np.int32)

    def _window_value(self, node: Running, shown: tuple[int, ...], _: int) -> Any:
        seen, *kept = shown
        if not seen:
            return None  # it will not be used
        self._budget.spend(_COST_OF_A_WINDOW, 0)
        cards = [None if held == _NO_CARD else self._leaves.cards[held - 1] for held in kept]
        if node.folding.only:
            return self._leaves.window_value(node, node.folding.only.picked(seen, cards))
        return self._leaves.window_value(node, [card for card in cards if card is not None])


def _cards_seen(state: Any) -> int:
    """By an order word that picks places. Once it is final, no card is wanted."""
    return -1 if type(state) is Final else int(state[0])
