"""The walks over a finished diagram: forward to count the hands, and back, steered by those counts, to deal them.

Forward, the hands that reach a vertex are the sum, over the edges into it, of those that reached the edge's source
times the edge's ways. Two cards from two aces and three others hold no ace in 3 ways, one in 2 x 3, and both in 1:

>>> from handquery.engine.diagrams.example import two_cards_of
>>> from handquery.engine.diagrams.product import Product
>>> layout, budget, (aces,) = two_cards_of({"ace": 2, "other": 3}, ["ace"])
>>> product = Product([aces, layout.size_of(0)], layout, budget)
>>> counted = CountedDiagram(product.diagram.valued(product.values(0)), layout)
>>> dict(zip(counted.values[1:], counted.counts[1:]))
{0: 3, 1: 6, 2: 1}

Back, the hands that reach a vertex are numbered edge by edge. So an index picks one edge, one of its ways, and an
index at its source, and so on to the root. The last of the six hands with one ace:

>>> from handquery.engine.deals.matches import items_at
>>> items_at(counted, [counted.values.index(1)], [5])
[Hand('ace, other')]
"""

from math import comb, prod
from random import Random
from typing import Any

import numpy as np

from handquery.basics.integers import Array, dtype_for, integers, numbered_rows
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.dealing import split, taken_at, ways_to_split
from handquery.engine.diagrams.diagram import Diagram, by_choice
from handquery.engine.diagrams.layout import Layer, Layout


class CountedDiagram:
    """How many hands reach each value of a diagram that holds every slot to its size."""

    def __init__(self, diagram: Diagram, layout: Layout) -> None:
        self.diagram, self.values, self.space, self.label = diagram, diagram.values, layout.space, layout.label
        self.layers = [layout.layers[layer] for layer in diagram.steps]
        self._bound = layout.total
        self._groups = [*layout.slots, layout.unread]
        sizes = [*layout.sizes, len(self.space.pool) - sum(layout.sizes)]
        self._splits = [  # for each slot, in how many ways its cards can be shared among its parts
            prod(ways_to_split(cards, [self.space.sizes[part] for part in group]))
            for cards, group in zip(sizes, self._groups, strict=True)
        ]
        # A last table of one column leads from the last vertices to their values.
        self._tables = [step.table for step in diagram.steps.values()] + [diagram.ends[:, None]]
        self._ways = [_ways_by_column(*pair) for pair in zip(self.layers, diagram.steps.values(), strict=True)] + [[1]]
        at_the_start = [0, 1] if len(self._tables[0]) > 1 else [0]
        self._reaching = [np.array(at_the_start, np.int64)]  # [depth][vertex] -> hands
        self._count()
        self.total = layout.total * prod(self._splits)  # of all the deals, whether or not they pass
        self.counts: list[int] = [0] + [n * prod(self._splits) for n in self._reaching[-1].tolist()[1:]]

    def _count(self) -> None:
        """Sums may wrap at vertices that lead nowhere. At any other they are at most the number of deals."""
        bound, widths = 1, [*map(len, self._tables[1:]), len(self.diagram.values)]
        for table, ways, width in zip(self._tables, self._ways, widths, strict=True):
            bound = min(self._bound, bound * sum(ways))
            live = (table.ravel() != 0).nonzero()[0]
            sources = live // len(ways)
            hands = self._reaching[-1].take(sources) * integers(ways, bound).take(live - sources * len(ways))
            after: Array = np.zeros(width, dtype_for(bound))
            np.add.at(after, table.take(live), hands)
            self._reaching.append(after)

    def drawn(self, ends: Array, indices: Array, random: Random) -> Batch:
        return self.deal(ends, indices)

    def summary(self) -> str:
        diagram = self.diagram
        vertices = sum(len(step.table) - 1 for step in diagram.steps.values())
        return (
            f"A diagram of {len(diagram.steps)} layers, {self.label}, "
            f"with {vertices:,} nodes ({diagram.width - 1:,} at its widest)"
        )

    def deal(self, vertices: Array, index: Array) -> Batch:
        """For each end, the hand at that index among those that reach it."""
        rows, splits = len(vertices), prod(self._splits)
        index, split_index = integers(index // splits, self._bound), index % splits
        # [hand, card] -> its slot. Every card starts in the last, with the undealt ones.
        owners = np.full((rows, len(self.space.pool)), len(self._groups) - 1, np.int16)
        vertices, index, _, _ = self._back(len(self.layers), vertices, index)
        for depth, step in reversed(list(enumerate(self.diagram.steps.values()))):
            vertices, index, column, way = self._back(depth, vertices, index)
            _share(self.layers[depth], *self._choice(self.layers[depth], step.columns, column, way), owners)
        places: dict[str, Array] = {}
        for slot, (group, ways) in enumerate(zip(self._groups, self._splits, strict=True)):
            if not group:
                continue
            held = (np.flatnonzero(owners == slot) % len(self.space.pool)).reshape(rows, -1)
            parts = split(held, [self.space.sizes[part] for part in group], split_index % ways)
            places |= dict(zip(group, parts, strict=True))
            split_index = split_index // ways
        return Batch(rows, {part: places[part].T for part in self.space.sizes})

    def _back(self, depth: int, vertices: Array, index: Array) -> tuple[Array, Array, Array, Array]:
        """The edge by which the index-th hand reached each vertex: its source, the index there, its column and way."""
        table, ways = self._tables[depth], integers(self._ways[depth], self._bound)
        edges = _edges_into(vertices, table, len(self._reaching[depth + 1]))
        sources, columns = np.divmod(edges, table.shape[1])
        hands_by_edge = self._reaching[depth].take(sources) * ways.take(columns)
        first_edges = table.take(edges).searchsorted(vertices)
        edge, index = _locate(hands_by_edge, first_edges, index)
        column = columns.take(edge)
        times = ways.take(column)
        return sources.take(edge), index // times, column, index % times

    def _choice(self, layer: Layer, columns: bytes, column: Array, way: Array) -> tuple[Array, Array]:
        """From a way through a column to one of its choices, and a way through that."""
        order = by_choice(columns).argsort(kind="stable")
        sizes = integers(layer.choices.ways, self._bound).take(order)
        choice, way = _locate(sizes, by_choice(columns).take(order).searchsorted(column), way)
        return order.take(choice), way


def _edges_into(vertices: Array, table: Array, width: int) -> Array:
    """The places in the flattened table that lead to any of these vertices, in the order of where they lead."""
    wanted = np.zeros(width, bool)
    wanted[vertices] = True
    edges = wanted.take(table.ravel()).nonzero()[0]
    return edges.take(table.take(edges).argsort(kind="stable"))


def _locate(sizes: Array, first: Array, index: Array) -> tuple[Array, Array]:
    """Which stretch each index falls in, counting from the stretch `first`, and where in it."""
    starts = sizes.cumsum() - sizes
    index = starts.take(first) + index
    stretch = starts.searchsorted(index, "right") - 1
    return stretch, index - starts.take(stretch)


def _ways_by_column(layer: Layer, step: Any) -> list[int]:
    ways = [0] * step.table.shape[1]
    for column, times in zip(by_choice(step.columns).tolist(), layer.choices.ways, strict=True):
        ways[column] += times
    return ways


def _share(layer: Layer, choice: Array, way: Array, owners: Array) -> None:
    """Give the layer's physical cards, which all start as undealt, to the slots."""
    takes = layer.choices.takes.take(choice, 0)
    undealt = takes.shape[2]
    for i, atom in enumerate(layer.atoms):
        cards = len(atom.places)
        if cards == 1:
            owners[:, atom.places[0]] = undealt + takes[:, i] @ np.arange(-undealt, 0)
            continue
        free = np.ones((len(choice), cards), bool, order="F")
        for slot in range(undealt):
            take = takes[:, i, slot]
            ways = _binomials(free.sum(axis=1), take)
            taken, way = taken_at(free, take, ways, way % ways), way // ways
            owners[:, atom.places] -= taken * np.int16(undealt - slot)
            free ^= taken


def _binomials(cards: Array, take: Array) -> Array:
    pairs, examples = numbered_rows([cards, take])
    ways = list(map(comb, cards.take(examples).tolist(), take.take(examples).tolist()))
    return integers(ways, max(ways)).take(pairs)
