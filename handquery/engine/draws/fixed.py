"""Deals of fixed sizes, shuffles among them, counted a part at a time, and listed from the paths that were taken."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb, factorial, prod
from random import Random
from typing import Any

import numpy as np
from more_itertools import nth_combination

from handquery.basics.integers import Array
from handquery.engine.deals.batch import Batch
from handquery.engine.draws.flows import chances_at_ends
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.paths import Paths, Walkers
from handquery.engine.limits.budget import Budget


class PartByPart:
    """How many deals give each value of the key. As in a diagram, the first end is the dead one."""

    def __init__(self, found: Forward, budget: Budget) -> None:
        self.space = space = found.space
        self._how, self._paths = found.summary(), Paths(found.graph, found.atom_of, space)
        self._orders_of_a_deal = space.orders() // space.total
        chances = chances_at_ends(found.graph, budget)
        self._numbers = [-1, *chances]
        self.values = [None, *(found.values.all[number] for number in chances)]
        self.counts = [0, *(int(chance * space.total) for chance in chances.values())]
        read = [part for stage in found.terms.stages for part in stage.parts]
        self._sizes = {part: space.sizes[part] for part in dict.fromkeys([*read, *space.sizes])}  # as they are dealt

    def summary(self) -> str:
        return self._how

    def deal(self, ends: Array, indices: Array) -> Batch:
        """For each end, the deal at that index among those that reach it."""
        if max(self._sizes.values(), default=0) > 1:
            pairs = zip(ends.tolist(), indices.tolist(), strict=True)
            return self._batch([self._deal_at(self._numbers[end], index) for end, index in pairs])
        return self._ordered(ends.tolist(), [index * self._orders_of_a_deal for index in indices.tolist()])

    def drawn(self, ends: Array, indices: Array, random: Random) -> Batch:
        """As good as `deal` where the indices are random, and faster: each deal is equally many orders of the cards."""
        each = self._orders_of_a_deal
        return self._ordered(ends.tolist(), [index * each + random.randrange(each) for index in indices.tolist()])

    def _ordered(self, ends: Sequence[int], indices: Sequence[int]) -> Batch:
        orders = np.zeros((len(ends), sum(self._sizes.values())), np.int64)
        for end in set(ends):
            rows = [row for row, each in enumerate(ends) if each == end]
            orders[rows] = self._paths.orders(self._numbers[end], [indices[row] for row in rows], orders.shape[1])
        return self._batch(orders)

    def _batch(self, orders: Any) -> Batch:
        table = np.array(orders, np.int64).reshape(len(orders), sum(self._sizes.values()))
        pieces = dict(zip(self._sizes, np.split(table.T, list(accumulate(self._sizes.values()))[:-1]), strict=False))
        return Batch(len(table), {part: pieces[part] for part in self.space.sizes})

    def _deal_at(self, value: int, index: int) -> list[int]:
        """A part has no order, so its choices are how many cards it takes of each atom, not which comes first."""
        walker, dealt, orders = self._paths.start(1), list[int](), self._orders_of_a_deal
        for size in self._sizes.values():
            orders //= factorial(size)
            places = walker.cards[0]
            atoms = [(places == atom).nonzero()[0].tolist() for atom in sorted(set(places[places >= 0].tolist()))]
            choices = list(_choices(list(map(len, atoms)), size))
            examples = [
                [card for cards, take in zip(atoms, each, strict=True) for card in cards[:take]] for each in choices
            ]
            reached = self._paths.ahead(value).take(self._after(walker, examples).vertices)
            each_ahead = reached // (self.space.orders(len(dealt) + size) * orders)  # deals of the later parts
            for choice, ahead in zip(choices, each_ahead, strict=True):
                ways = [comb(len(cards), take) for cards, take in zip(atoms, choice, strict=True)]
                if index < (deals := prod(ways) * ahead):
                    break
                index -= deals
            way, index = divmod(index, ahead)
            hand: list[int] = []
            for cards, take, times in zip(atoms, choice, ways, strict=True):
                way, own = divmod(way, times)
                hand += nth_combination(cards, take, own)
            walker, dealt = self._after(walker, [hand]), dealt + hand
        return dealt

    def _after(self, walker: Walkers, hands: list[list[int]]) -> Walkers:
        walkers = Walkers(*(column.repeat(len(hands), axis=0) for column in walker))
        for cards in np.array(hands, np.int64).T:
            walkers = self._paths.after(walkers, cards)
        return walkers


def _choices(held: list[int], size: int) -> Iterator[tuple[int, ...]]:
    if not held:
        if not size:
            yield ()
        return
    for take in range(min(size, held[0]), max(0, size - sum(held[1:])) - 1, -1):
        yield from ((take, *rest) for rest in _choices(held[1:], size - take))
