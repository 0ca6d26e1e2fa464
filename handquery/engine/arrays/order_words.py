"""An order word over many rows: a state for each, which a table of steps carries from card to card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from handquery.basics.integers import Array
from handquery.cards.card import Card
from handquery.engine.arrays.lookup import Column, Lookup
from handquery.expressions.nodes import Running
from handquery.expressions.outcomes import Numbering, lenient


@dataclass
class Carried:
    states: Array
    window: list[Array]  # the last few cards in view, oldest first. Those that are still to come are no card

    def take(self, rows: Array) -> "Carried":
        return Carried(self.states.take(rows), [cards.take(rows) for cards in self.window])


class OrderWord:
    """`of_window` gives the value of what the word is applied to, from the columns of a window's cards."""

    def __init__(self, node: Running, pool: Sequence[Card], of_window: Callable[[list[Array]], Column]) -> None:
        self._folding, self._of_window, self._no_card = node.folding, of_window, len(pool)
        self._sees_all = node.names is None
        self._is_in_view = np.array([*(node.names is None or card.name in node.names for card in pool), False])
        self._states = Numbering()
        self._step = Lookup(lenient(partial(node.folding.after)), self._states)
        self._finish = Lookup(lenient(partial(node.folding.value_of)))

    @property
    def calls(self) -> int:
        return self._step.calls

    def begin(self, rows: int) -> Carried:
        states = np.full(rows, self._states.number(self._folding.start), np.intp)
        return Carried(states, [np.full(rows, self._no_card, np.int16)] * self._folding.width)

    def add(self, carried: Carried, cards: Array) -> None:
        only, oldest = self._folding.only, carried.window[0]
        is_taken = None if self._sees_all and cards.max() < self._no_card else self._is_in_view.take(cards)
        if only and only[0] == 0:  # the first few cards: a full window takes no more
            is_taken = self._is_in_view.take(cards) & (oldest == self._no_card)
        shifted = [*carried.window[1:], cards]
        if is_taken is None:
            carried.window = shifted
        elif is_taken.any():
            carried.window = [np.where(is_taken, new, old) for new, old in zip(shifted, carried.window, strict=True)]
        if not only:
            self._take_a_step(carried, is_taken)

    def column(self, carried: Carried) -> Column:
        if self._folding.only:
            return self._of_window(carried.window)
        return self._finish(Column(carried.states, self._states.all))

    def _take_a_step(self, carried: Carried, is_taken: Array | None) -> None:
        """In the rows that have taken a card, and whose window is full."""
        oldest = carried.window[0]
        if is_taken is None and (len(carried.window) == 1 or oldest.max() < self._no_card):
            carried.states = self._stepped(carried)
            return
        is_full = oldest < self._no_card
        if len(rows := (is_full if is_taken is None else is_full & is_taken).nonzero()[0]):
            carried.states[rows] = self._stepped(carried.take(rows))

    def _stepped(self, carried: Carried) -> Array:
        return self._step(Column(carried.states, self._states.all), self._of_window(carried.window)).codes
