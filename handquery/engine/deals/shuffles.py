"""Every order of some cards: a deal with a part of one card for each place, whose items are tuples."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat
from random import Random
from typing import Any

import numpy as np

from handquery.cards.deal import deal_of
from handquery.cards.deck import Deck, when_dealt
from handquery.cards.hand import as_listed, hand_of
from handquery.cards.ordered import Shuffle, drawn, shuffle_of
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.dealing import as_indices
from handquery.engine.deals.space import Item, Space
from handquery.errors import ExpressionError, shorten
from handquery.expressions.lowered.scope import Binding, Scope


@dataclass(frozen=True)
class Shuffles(Space):
    @classmethod
    def of(cls, deck: Deck, size: int) -> "Shuffles":
        return cls(deck, {f"place {place}": 1 for place in range(size)})

    @property
    def noun(self) -> str:
        return "shuffles"

    def scope(self, *, one_by_one: bool) -> Scope:
        is_whole = len(self.parts) == len(self.pool) and not self.replaces
        if one_by_one:
            return Scope(Binding(self.deck, {"": len(self.parts)}, is_whole, True, [""], is_sequence=True))
        return Scope(Binding(self.deck, self.parts, is_whole, is_sequence=True))

    def batch_at(self, indices: Sequence[int]) -> Batch:
        """An index has a digit for each place: which of the cards that are left lies there."""
        index, size = as_indices(indices, self.total), len(self.parts)
        cards = np.empty((size, len(indices)), np.int16)
        for turn in reversed(range(size)):
            left = len(self.pool) if self.replaces else len(self.pool) - turn
            index, cards[turn] = index // left, index % left
            if not self.replaces:
                cards[turn + 1 :] += cards[turn + 1 :] >= cards[turn]
        return self.in_parts(cards)

    def each_item(self, batch: Batch) -> Iterator[Any]:
        table = np.vstack([np.zeros((0, batch.rows), int), *(batch.places[part] for part in self.parts)])
        return map(shuffle_of, self.cards_at(table), repeat(self.deck))

    def for_nodes(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return partial(_of_shuffle, function)

    def as_dealt(self, item: Any) -> Item:
        return deal_of(
            {part: hand_of((card,), self.deck) for part, card in zip(self.parts, item, strict=True)}, self.deck
        )

    def own(self, item: Any) -> Any:
        if not isinstance(item, tuple | list):
            raise ExpressionError(f"This query holds tuples of cards, and {shorten(repr(item))} is not one of those.")
        cards = as_listed(item, self.deck)
        missing = Counter(set(cards) if self.replaces else cards) - Counter(self.pool)
        return shuffle_of(cards, self.deck) if len(cards) == len(self.parts) and not missing else None


@dataclass(frozen=True)
class Sequences(Shuffles):
    """Shuffles in which every card goes back at once."""

    replaces: bool = True

    @cached_property
    def total(self) -> int:
        return self.orders()

    def with_look_alikes_once(self) -> "Sequences":
        return Sequences(when_dealt(Deck(dict.fromkeys(self.pool, 1)), repeats=True), self.parts)

    def batch_drawn(self, number: int, random: Random) -> Batch:
        generator = np.random.default_rng(random.getrandbits(128))
        return self.in_parts(generator.integers(0, max(1, len(self.pool)), (len(self.parts), number), np.int16))


def _of_shuffle(function: Callable[[Any], Any], shuffle: Shuffle) -> Any:
    return function(drawn(shuffle, shuffle.deck))
