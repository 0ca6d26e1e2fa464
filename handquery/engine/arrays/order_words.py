"""An order word over many rows: a state for each, which a table of steps carries from card to card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from handquery.basics.integers import Array
from handquery.cards.card import Card
from handquery.engine.arrays.lookup import Column, Lookup
from handquery.expressions.lowered.nodes import Places, Running
from handquery.expressions.lowered.values import Numbering, lenient


@dataclass
class Carried:
    """A card that is still to come is no card."""

    states: Array  # for a word that only picks places, how many cards have been in view
    head: list[Array]  # the cards at those of its places that count from the start
    window: list[Array]  # the last few cards in view, oldest first

    def take(self, rows: Array) -> "Carried":
        head, window = ([cards.take(rows) for cards in each] for each in (self.head, self.window))
        return Carried(self.states.take(rows), head, window)


class OrderWord:
    """`of_window` gives the value of what the word is applied to, from the columns of a window's cards."""

    def __init__(
        self,
        node: Running,
        pool: Sequence[Card],
        of_window: Callable[[list[Array]], Column],
        states: Numbering | None = None,
        before_calls: Callable[[int], None] | None = None,
    ) -> None:
        self._folding, self._of_window, self._no_card = node.folding, of_window, len(pool)
        self._sees_all = node.names is None
        self.is_in_view = np.array([*(node.names is None or card.name in node.names for card in pool), False])
        self._states = states or Numbering()
        self._step = Lookup(lenient(partial(node.folding.after)), self._states, before_calls)
        self._finish = Lookup(lenient(partial(node.folding.value_of)))

    @property
    def calls(self) -> int:
        return self._step.calls

    def begin(self, rows: int) -> Carried:
        folding, none = self._folding, np.full(rows, self._no_card, np.int16)
        states = np.full(rows, 0 if folding.only else self._states.number(folding.start), np.intp)
        return Carried(states, [none] * len(folding.head), [none] * folding.reach)

    def add(self, carried: Carried, cards: Array) -> None:
        is_taken = None if self._sees_all and cards.max() < self._no_card else self.is_in_view.take(cards)
        shifted = [*carried.window, cards][1:]
        if is_taken is None:
            carried.window = shifted
        elif is_taken.any():
            carried.window = [np.where(is_taken, new, old) for new, old in zip(shifted, carried.window, strict=True)]
        if carried.head:
            self._add_to_head(carried, cards, np.ones(len(cards), bool) if is_taken is None else is_taken)
        elif not self._folding.only:
            self._take_a_step(carried, is_taken)

    def column(self, carried: Carried) -> Column:
        if self._folding.only:
            return self._of_window(self._picked(carried, self._folding.only))
        return self._finish(Column(carried.states, self._states.all))

    def _add_to_head(self, carried: Carried, cards: Array, is_taken: Array) -> None:
        seen = carried.states
        next_places = range(seen.min(), seen.max() + 1)
        for number, place in enumerate(self._folding.head):
            if place in next_places:
                carried.head[number] = np.where(is_taken & (seen == place), cards, carried.head[number])
        carried.states = seen + is_taken

    def _picked(self, carried: Carried, places: Places) -> list[Array]:
        """Among few cards the head and the tail may cross, so they are put in order, with each card once."""
        picked = [*carried.head, *(carried.window[place] for place in places.tail)]
        if not (places.head and places.tail):
            return picked
        turns = np.stack(np.broadcast_arrays(*places.head, *(carried.states + place for place in places.tail)))
        order = turns.argsort(axis=0)
        cards, turns = np.take_along_axis(np.stack(picked), order, 0), np.take_along_axis(turns, order, 0)
        cards[1:][turns[1:] == turns[:-1]] = self._no_card
        return list(cards)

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
        return self.after(carried.states, self._of_window(carried.window))

    def after(self, states: Array, values: Column) -> Array:
        return self._step(Column(states, self._states.all), values).codes
