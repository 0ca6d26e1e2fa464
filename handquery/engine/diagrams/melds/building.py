"""The machine, run over every hand. A vertex of the diagram is its state, what is left over, and the cards so far."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import inf

import numpy as np
from more_itertools import flatten
from toolz import groupby

from handquery.basics.integers import Array, numbered_rows
from handquery.cards.card import name_of
from handquery.engine.deals.space import Space
from handquery.engine.diagrams.atoms import LayerOrder
from handquery.engine.diagrams.diagram import DEAD, Diagram, Step
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.melds.machine import PAST_THE_CAP, START, TOO_MANY_CARDS, Bounds, Machine
from handquery.engine.diagrams.melds.order import Runs, best_order
from handquery.engine.diagrams.sums import reads_of
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.expressions.lowered.melding import Meld, TooManyMelds
from handquery.expressions.lowered.nodes import Constant, Node, Tally, Unmatched

_BYTES_PER_EDGE, _COST_OF_AN_EDGE = 100, 3
_BEFORE_ALL = -1  # the layer of known cards that are read first


def in_order_of_melds(node: Unmatched, order: LayerOrder, space: Space) -> LayerOrder:
    """The same atoms, as the melds would have them."""
    with suppress(TooManyMelds):  # the diagram will say so
        atom_of = {name: atom for atom in order.atoms for name in atom.names}
        dealt = {card: atom_of[min(each.weights)] for card, each in enumerate(node.children) if isinstance(each, Tally)}
        runs = [[dealt[card] for card in run if card in dealt] for run in _order(node, space)]
        others = [[atom for atom in run if atom not in dealt.values()] for run in order.runs]
        return LayerOrder("in the order of the melds", list(filter(None, runs + others)))
    return order


def diagram_of(node: Unmatched, layout: Layout, budget: Budget) -> Diagram:
    try:
        return _Builder(node, layout, budget).diagram()
    except TooManyMelds as error:
        raise OverBudget(str(error)) from None
    except OverBudget as error:
        raise OverBudget(f"{error}, as too many melds can be unfinished at once") from None


def _known(count: Node) -> int:
    return int(count.value) if isinstance(count, Constant) else count.offset  # type: ignore[attr-defined]


def _most_cards(node: Unmatched, space: Space) -> int:
    parts = {part for count in node.children if isinstance(count, Tally) for part in count.parts}
    return sum(map(_known, node.children)) + sum(space.sizes[part] for part in parts)


def _melds(node: Unmatched, space: Space) -> list[list[Meld]]:
    """Of each kind, those that the cards in view could make."""
    size = _most_cards(node, space)
    copies = {name: size if space.replaces else held for name, held in Counter(map(name_of, space.pool)).items()}
    most = [_known(each) + (copies[min(each.weights)] if isinstance(each, Tally) else 0) for each in node.children]
    return [
        [meld for meld in kind.up_to(size) if len(meld) <= size and all(meld.count(c) <= most[c] for c in meld)]
        for kind in node.melding.kinds
    ]


def _order(node: Unmatched, space: Space) -> Runs:
    names = node.melding.names

    def runs_by(attribute: str) -> Runs:
        places = space.stock.ladder(attribute)[1]
        return [run for _, run in sorted(groupby(lambda card: places.get(names[card], inf), range(len(names))).items())]

    return best_order(list(flatten(_melds(node, space))), len(names), list(map(runs_by, space.stock.attributes)))


class _Builder:
    def __init__(self, node: Unmatched, layout: Layout, budget: Budget) -> None:
        self._node, self._layout, self._budget, space = node, layout, budget, layout.space
        self._sums = {card: layout.sum_of(each) for card, each in enumerate(node.children) if isinstance(each, Tally)}
        self._layers = self._by_layer(list(flatten(_order(node, space))))
        self._turns = {card: turn for turn, card in enumerate(flatten(self._layers.values()))}
        melds = [[tuple(sorted(map(self._turns.__getitem__, meld))) for meld in kind] for kind in _melds(node, space)]
        values = [node.melding.values[card] for card in self._turns]
        self._bounds = Bounds(_most_cards(node, space), inf if node.cap is None else node.cap)
        self._machine = Machine(melds, values, node.melding.limits, self._bounds, budget)

    def _by_layer(self, order: Sequence[int]) -> dict[int, list[int]]:
        """A card that is not dealt is read with the one before it."""
        layers, layer = defaultdict(list), _BEFORE_ALL
        for card in order:
            layer = min(self._sums[card].steps) if card in self._sums else layer
            layers[layer].append(card)
        return dict(sorted(layers.items()))

    def diagram(self) -> Diagram:
        steps, nodes = {}, [np.array([TOO_MANY_CARDS, START]), np.zeros(2, int), np.zeros(2, int)]
        for layer, cards in self._layers.items():
            dealt = [card for card in cards if card in self._sums]
            counts = {card: np.array([_known(self._node.children[card])]) for card in cards}
            if dealt:
                columns, picks = self._layout.joint(*[self._sums[card].steps[layer].columns for card in dealt])
                for card, pick in zip(dealt, picks, strict=True):
                    counts[card] = self._sums[card].least + self._sums[card].steps[layer].amounts.take(pick)
            table, nodes = self._after(nodes, counts)
            if dealt:
                steps[layer] = Step(columns, table, len(nodes[0]))
                self._budget.held += 2 * table.nbytes
        reads, bounds = reads_of(self._sums.values()), frozenset([("melds", self._node)])
        ends = Diagram(steps, np.arange(len(nodes[0]), dtype=np.int32), [DEAD, *range(1, len(nodes[0]))], reads, bounds)
        return ends.valued(nodes[1][1:].tolist())

    def _after(self, nodes: list[Array], counts: dict[int, Array]) -> tuple[Array, list[Array]]:
        """The table of one layer, and its new nodes. `counts` has, for each card, how many are held in each column."""
        edges = len(nodes[0]) * max(map(len, counts.values()))
        self._budget.spend(edges * (_COST_OF_AN_EDGE + len(counts) // 2), edges * _BYTES_PER_EDGE)
        states, left_over, cards = (column[:, None] for column in nodes)
        for card, held in counts.items():
            different, column = np.unique(held, return_inverse=True)
            targets, gains = self._machine.read(self._turns[card], different.tolist())
            states, left_over, cards = targets[states, column], left_over + gains[states, column], cards + held
        if self._node.cap is not None:
            is_past = (states == PAST_THE_CAP) | (left_over >= self._node.cap)
            states = np.where(is_past & (states != TOO_MANY_CARDS), PAST_THE_CAP, states)
            left_over = np.where(is_past, self._node.cap, left_over)
        is_live = (states != TOO_MANY_CARDS) & (cards <= self._bounds.cards)
        reached = [(column * is_live).ravel() for column in (states, left_over, cards)]
        small = reached[1] if reached[1].max() < 2**31 else np.unique(reached[1], return_inverse=True)[1]
        table, examples = numbered_rows([reached[0], small.astype(np.int64), reached[2]])
        return table.reshape(is_live.shape), [column.take(examples) for column in reached]
