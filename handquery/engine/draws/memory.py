"""What the states remember, and how one more card changes it.

A tally has one cell, its sum so far. An order word has a cell for its value so far, and one for each earlier card of
its window. For `windows(2, has(KING, QUEEN))`, after a king and then a queen:

    cell           at first   after the king   after the queen
    (term, 0)      no card    king             queen             the card before the next one
    term           0          0                1                 the windows so far that held both
"""

from functools import cache
from operator import add
from typing import Any

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.arrays.lookup import Column, Lookup
from handquery.engine.arrays.order_words import Carried, OrderWord
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.needs import EXACT
from handquery.engine.draws.states import Cell, States, ValueTable, recent_cells, spread, start_of
from handquery.engine.draws.terms import Term
from handquery.expressions.lowered.nodes import Final, Running

_NO_CARD = 0  # in a cell for a recent card, which otherwise holds 1 more than its atom


class Memory:
    def __init__(self, leaves: Leaves, values: ValueTable) -> None:
        self._leaves, self._values, self._word = leaves, values, cache(self._new_word)
        self._weights = cache(lambda tally: values.numbers(leaves.looks[tally]))  # [atom] -> the number of its weight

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
                weights = self._weights(term.node).take(atoms)
                cells[term] = spread(self._values.applied(add, [cells[term], weights]), len(atoms))

    def forget(self, cells: dict[Cell, Array], stage: int) -> None:
        """After a card, keep no more of each count than is needed."""
        for term in [cell for cell in cells if isinstance(cell, Term) and stage in cell.stages and cell.need != EXACT]:
            reduced = self._values.applied(term.need.reduced, [cells[term]], name=term.need)
            cells[term] = spread(reduced, len(cells[term]))

    def _add_to_order_word(self, term: Term, node: Running, cells: dict[Cell, Array], atoms: Array) -> None:
        word, recent, head = self._word(node), recent_cells(term), len(node.folding.head)
        kinds = len(self._leaves.cards) + 1  # the last is no card, which a cell holds as 0
        kept = [(cells[cell] - 1) % kinds for cell in recent]
        window = [np.full(len(atoms), kinds - 1), *kept[head:]] if node.folding.reach else []
        if node.folding.only:  # its value is taken after every card, so that it may become final
            states, places = Column(cells[term], self._values.all).present()
            carried = Carried(np.array(list(map(_cards_seen, states))).take(places), kept[:head], window)
            word.add(carried, atoms)
            stepped = word.after(cells[term], word.column(carried))
            cells[term] = np.where(word.is_in_view.take(atoms), stepped, cells[term])
        else:
            word.add(carried := Carried(cells[term].copy(), [], window), atoms)
            cells[term] = carried.states
        # Once the value is final its cards are forgotten, so that states which differ only there are merged.
        for cell, cards in zip(recent, [*carried.head, *carried.window[1:]], strict=True):
            cells[cell] = np.where(self._values.are_final(cells[term]), _NO_CARD, (cards + 1) % kinds).astype(np.int32)

    def _new_word(self, node: Running) -> OrderWord:
        def of_window(window: list[Array]) -> Column:
            return lookup(*[Column(each, cards) for each in window])

        cards, values = [*self._leaves.cards, None], self._values
        lookup = Lookup(self._leaves.evaluator_of(node.window).of_cards, None, lambda calls: values.charge(6 * calls))
        return OrderWord(node, self._leaves.cards, of_window, values, values.charge)


def _cards_seen(state: Any) -> int:
    """By an order word that picks places. Once it is final, no card is wanted."""
    return -1 if type(state) is Final else int(state[0])
