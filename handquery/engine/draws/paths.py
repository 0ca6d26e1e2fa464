"""Listing the deals of fixed sizes that a graph has counted.

A pass backwards gives each state's chance of ending with some value. Then an index picks the first card, and the next,
as it would among all permutations. Where atoms were renamed, a walker renames its cards too. One that has reached an
end stays there, whatever it draws.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.deals.space import Space
from handquery.engine.draws.graph import Edges, Graph
from handquery.engine.draws.witnesses import NO_CARD, moved


class Walkers(NamedTuple):
    """Deals under way."""

    vertices: Array
    cards: Array  # [walker, card of the pool] -> its atom, or a negative number once it is dealt


class Paths:
    def __init__(self, graph: Graph, atom_of: Array, space: Space) -> None:
        self._graph, self._space = graph, space
        self._atom_of, self._width = atom_of.astype(np.int16), int(atom_of.max(initial=0)) + 2
        self._ahead: dict[int, Array] = {}  # only the latest

    def ahead(self, value: int) -> Array:
        """[vertex] -> its chance of ending with that value, times the number of all orders of the cards."""
        if value not in self._ahead:
            ahead = np.zeros(self._graph.vertices, object)
            ahead[[vertex for vertex, own in self._graph.ends.items() if own == value]] = self._space.orders()
            for edges in (step.edges for step in reversed(self._graph.steps)):
                sums = edges.by_source(np.add, ahead.take(edges.targets) * edges.ways)
                ahead[edges.sources.take(edges.firsts)] = sums // edges.ways_by_source
            self._ahead = {value: ahead}
        return self._ahead[value]

    def start(self, number: int) -> Walkers:
        return self._past_stages(Walkers(np.zeros(number, np.int64), np.tile(self._atom_of, (number, 1))))

    def after(self, walkers: Walkers, cards: Array) -> Walkers:
        """The walkers once each has drawn its card."""
        drawn = np.arange(len(cards)), cards
        walkers = self._walked(walkers, walkers.cards[drawn])
        if not self._space.replaces:
            walkers.cards[drawn] = NO_CARD
        return self._past_stages(walkers)

    def orders(self, value: int, indices: Sequence[int], length: int) -> Array:
        """[index, turn] -> card: the first cards of the orders at those indices, among all that end with the value."""
        walkers, points = self.start(len(indices)), np.array(indices, object)
        drawn, rows = np.zeros((len(indices), length), np.int64), np.arange(len(indices))
        for turn in range(length):
            is_free = walkers.cards >= 0
            points *= int(is_free[0].sum())  # with each card, `ahead` counts an order of the rest so many times more
            targets, _ = self._edges_from(walkers.vertices[:, None], walkers.cards)
            lengths = np.where(is_free, self.ahead(value).take(targets), 0)
            ends = lengths.cumsum(axis=1)
            drawn[:, turn] = cards = (ends <= points[:, None]).sum(axis=1)
            points -= ends[rows, cards] - lengths[rows, cards]
            walkers = self.after(walkers, cards)
        return drawn

    def _past_stages(self, walkers: Walkers) -> Walkers:
        while True:
            onward = self._walked(walkers, NO_CARD)
            if (onward.vertices == walkers.vertices).all():
                return walkers
            walkers = onward

    def _walked(self, walkers: Walkers, atoms: Array | int) -> Walkers:
        targets, moves = self._edges_from(walkers.vertices, atoms)
        return Walkers(targets, moved(walkers.cards, self._graph.renamings.take(moves, 0)))

    def _edges_from(self, vertices: Array, atoms: Array | int) -> tuple[Array, Array]:
        """Their targets and moves. Where there is no such edge, nothing changes."""
        keys, targets, moves = self._table
        wanted = self._keys(vertices, atoms)
        places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        exists = keys.take(places) == wanted
        return np.where(exists, targets.take(places), vertices), moves.take(places) * exists

    @cached_property
    def _table(self) -> tuple[Array, Array, Array]:
        edges = Edges.of(self._graph.steps)
        order = (keys := self._keys(edges.sources, edges.atoms)).argsort()
        return keys.take(order), edges.targets.take(order), edges.moves.take(order)

    def _keys(self, vertices: Array, atoms: Array | int) -> Array:
        return vertices.astype(np.int64) * self._width + atoms
