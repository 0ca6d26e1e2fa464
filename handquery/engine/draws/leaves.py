"""How the tallies and order words of a question see the cards, and the atoms that follow from that."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np

from handquery.cards.card import Card
from handquery.engine.deals.space import Space
from handquery.engine.limits.budget import Budget
from handquery.expressions.lowered.evaluate import WindowEvaluator
from handquery.expressions.lowered.nodes import Node, Running, Tally, nodes_within
from handquery.expressions.lowered.values import identity

_LARGEST_TABLE = 150_000  # of windows that are each shown to a function


class Leaves:
    """Cards that no leaf tells apart are one atom, for which its first card stands.

    The sets of cards in `apart` are told from the others too, each before its stage.
    """

    def __init__(
        self, nodes: Iterable[Node], apart: Mapping[frozenset[str], int], space: Space, budget: Budget
    ) -> None:
        self._apart: dict[Node, int] = {Tally(frozenset(), dict.fromkeys(names, 1), 0): n for names, n in apart.items()}
        self._kinds, self.budget = list(dict.fromkeys(space.pool)), budget
        self.evaluator_of = cache(lambda window: WindowEvaluator(window, space.deck))
        looks = {node: self._looks(node) for node in (*nodes, *self._apart)}
        kind_of = {card.name: kind for kind, card in enumerate(self._kinds)}
        atoms = space.atoms(lambda card: tuple(look[kind_of[card.name]] for look in looks.values()))
        self.cards, self.atom_of = [space.pool[places[0]] for places in atoms], np.zeros(len(space.pool), np.int32)
        for atom, places in enumerate(atoms):
            self.atom_of[places] = atom
        self.looks = {node: [look[kind_of[card.name]] for card in self.cards] for node, look in looks.items()}

    def apart(self, stage: int) -> list[Node]:
        """Leaves that stand for the sets that are still to be kept apart."""
        return [node for node, until in self._apart.items() if stage < until]

    def pooled(self, nodes: Sequence[Node]) -> list[int]:
        """For each atom, the first that looks the same to all of these leaves."""
        firsts: dict[Hashable, int] = {}
        return [
            firsts.setdefault(tuple(self.looks[node][atom] for node in nodes), atom) for atom in range(len(self.cards))
        ]

    def table(self, node: Running, cards: Sequence[Card]) -> list[tuple[tuple[Card, ...], Hashable]] | None:
        """The value of every window of these cards, where that says more than its nodes do, or is as cheap."""
        width = node.folding.width
        if width > 1 and (not _calls_a_function(node) or len(cards) ** width > _LARGEST_TABLE):
            return None
        widths = [width] if node.folding.waits else range(1, width + 1)
        self.budget.spend(100 * len(cards) ** width, 300 * len(cards) ** width)
        windows = (window for size in widths for window in product(cards, repeat=size))
        return [(window, identity(self.evaluator_of(node.window).value_of(window))) for window in windows]

    def _looks(self, node: Node) -> list[Hashable]:
        """For each kind of card, all that the leaf sees of it."""
        if isinstance(node, Tally):
            return [node.weights.get(card.name, 0) for card in self._kinds]
        assert isinstance(node, Running)
        in_view = [card for card in self._kinds if node.names is None or card.name in node.names]
        look = self._look_of_window(node, in_view)
        seen, numbers = set(in_view), dict[Hashable, int]()
        return [numbers.setdefault(look(card), len(numbers)) if card in seen else None for card in self._kinds]

    def _look_of_window(self, node: Running, cards: Sequence[Card]) -> Callable[[Card], Hashable]:
        if (table := self.table(node, cards)) is not None:
            # Two cards are alike if, in each place of each window, the one gives what the other does.
            results: dict[Card, list[Hashable]] = {card: [] for card in cards}
            for place in range(node.folding.width):
                for window, value in table:
                    if place < len(window):
                        results[window[place]].append(value)
            return lambda card: tuple(results[card])
        if _calls_a_function(node):
            return lambda card: card.name
        inner = nodes_within(node.window)
        weights = [each.weights for each in inner if isinstance(each, Tally)]
        views = [each.names for each in inner if isinstance(each, Running) and each.names is not None]
        return lambda card: (*(each.get(card.name, 0) for each in weights), *(card.name in each for each in views))


def _calls_a_function(node: Running) -> bool:
    return any(each.has_call for each in nodes_within(node.window))
