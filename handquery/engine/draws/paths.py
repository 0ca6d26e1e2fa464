"""Listing the deals of fixed sizes that a graph has counted.

A pass backwards counts, for each state, the orders of the remaining cards that end well. Then an index picks the first
card, and the next, as it would among all permutations. Where atoms were renamed, a walker renames its cards too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.deals.space import Space
from handquery.engine.draws.graph import Edges, Graph
from handquery.engine.draws.witnesses import NO_CARD, moved


@dataclass
class Walkers:
    """Deals under way."""

    vertices: Array
    cards: Array  # [walker, card of the pool] -> its atom, or a negative number once it is dealt
    ahead: Array  # the orders of the remaining cards that end well

    def take(self, rows: Array) -> "Walkers":
        return Walkers(self.vertices.take(rows), self.cards.take(rows, 0), self.ahead.take(rows))


class Paths:
    def __init__(self, graph: Graph, atom_of: Array, space: Space) -> None:
        self._graph, self._space, self._vertices, self._moves = graph, space, graph.vertices, graph.renamings
        self._atom_of, self._width = atom_of.astype(np.int16), int(atom_of.max(initial=0)) + 2
        self._ahead: dict[int, Array] = {}

    def start(self, value: int, number: int) -> Walkers:
        """So many walkers, on their way to the ends with that value."""
        ahead = np.full(number, self.ahead_of(value)[0], object)
        return self._past_stages(Walkers(np.zeros(number, np.int64), np.tile(self._atom_of, (number, 1)), ahead))

    def ahead_of(self, value: int) -> Array:
        """For each vertex, and last for none: the orders of its remaining cards that end with that value."""
        if value not in self._ahead:
            ahead = np.zeros(self._vertices + 1, object)
            orders_after = cache(lambda drawn: self._space.orders() // self._space.orders(drawn))
            for vertex, its_value, drawn in self._graph.ends():
                ahead[vertex] = orders_after(drawn) if its_value == value else 0
            for _, edges, _ in reversed(self._graph.steps):
                np.add.at(ahead, edges.sources, ahead.take(edges.targets) * edges.ways.astype(object))
            self._ahead = {value: ahead}
        return self._ahead[value]

    def by_card(self, walkers: Walkers, value: int) -> Array:
        """[walker, card] -> the orders that end well and have that card next."""
        is_free = walkers.cards >= 0
        edges = self._edges_from(walkers.vertices[:, None], np.maximum(walkers.cards, NO_CARD))
        onward = self.ahead_of(value).take(np.where(is_free, self._table.targets.take(edges), self._vertices))
        at_an_end = self._is_end.take(walkers.vertices)
        if at_an_end.any():  # from there, every order ends well
            each = walkers.ahead[at_an_end] // is_free[at_an_end].sum(axis=1).astype(object)
            onward[at_an_end] = each[:, None] * is_free[at_an_end]
        return onward

    def after(self, walkers: Walkers, cards: Array, value: int) -> Walkers:
        """The walkers once each has drawn its card."""
        rows, at_an_end = np.arange(len(cards)), self._is_end.take(walkers.vertices)
        edges = self._edges_from(walkers.vertices, walkers.cards[rows, cards])
        vertices = np.where(at_an_end, walkers.vertices, self._table.targets.take(edges))
        free = (walkers.cards >= 0).sum(axis=1).astype(object)
        ahead = np.where(at_an_end, walkers.ahead // free, self.ahead_of(value).take(vertices))
        places = moved(walkers.cards, self._moves.take(self._table.moves.take(edges), 0))
        if not self._space.replaces:
            places[rows, cards] = NO_CARD
        return self._past_stages(Walkers(vertices, places, ahead))

    def pick(self, walkers: Walkers, indices: Array, value: int) -> tuple[Array, Array]:
        """The next card of the order at each index, and the index among the orders that begin with it."""
        by_card = self.by_card(walkers, value)
        ends, rows = by_card.cumsum(axis=1), np.arange(len(indices))
        cards = (ends <= indices[:, None]).sum(axis=1)
        return cards, indices - ends[rows, cards] + by_card[rows, cards]

    def orders(self, value: int, indices: Sequence[int], length: int) -> Array:
        """[index, turn] -> card: the first cards of the orders at those indices, among all that end with the value."""
        walkers, left = self.start(value, len(indices)), np.array(indices, object)
        drawn = np.zeros((len(indices), length), np.int64)
        for turn in range(length):
            drawn[:, turn], left = self.pick(walkers, left, value)
            walkers = self.after(walkers, drawn[:, turn], value)
        return drawn

    def _past_stages(self, walkers: Walkers) -> Walkers:
        while True:
            edges = self._edges_from(walkers.vertices, np.full(len(walkers.vertices), NO_CARD))
            exists = edges < len(self._keys) - 1
            if not exists.any():
                return walkers
            cards = moved(walkers.cards, self._moves.take(self._table.moves.take(edges), 0))
            walkers = Walkers(np.where(exists, self._table.targets.take(edges), walkers.vertices), cards, walkers.ahead)

    def _edges_from(self, vertices: Array, atoms: Array) -> Array:
        """Their places in the table. Its last edge leads to no vertex, and stands for any that does not exist."""
        wanted = vertices.astype(np.int64) * self._width + atoms + 1
        places = self._keys.searchsorted(wanted)
        return np.where(self._keys.take(places) == wanted, places, len(self._keys) - 1)

    @cached_property
    def _table(self) -> Edges:
        none = Edges(*np.array([[self._vertices + 1], [0], [0], [self._vertices], [0], [0], [0], [0]], np.int32))
        edges = Edges(*map(np.concatenate, zip(*(step.edges for step in self._graph.steps), none, strict=True)))
        return edges.take(np.lexsort([edges.atoms, edges.sources]))

    @cached_property
    def _keys(self) -> Array:
        return self._table.sources.astype(np.int64) * self._width + self._table.atoms + 1

    @cached_property
    def _is_end(self) -> Array:
        is_end = np.zeros(self._vertices + 1, bool)
        is_end[[vertex for vertex, _, _ in self._graph.ends()]] = True
        return is_end
