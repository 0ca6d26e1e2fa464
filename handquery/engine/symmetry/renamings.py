"""Which suits may trade names, and the one member that stands for a class.

Two suits may trade names if the deck and each known part hold the same of both. Such suits make a *block*. In the
member that stands for a class, the suits of a block are in falling order: by how many cards they have in each part, and
then by their highest cards.

>>> space = Space(STANDARD, {"hole": Hand("As Ks"), "flop": 3})
>>> suits = Suits(space)
>>> [[suit.name for suit in block] for block in suits.blocks]
[[SPADES], [HEARTS, DIAMONDS, CLUBS]]
>>> space.items(suits.canonical(space.batch_at([space.total - 1])))
[Deal(hole='As Ks', flop='2h 2d 2c')]
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from math import factorial, prod
from typing import Any, NamedTuple

import numpy as np
from toolz import dissoc, groupby

from handquery.basics.integers import Array
from handquery.cards.card import Card, attributes_of
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.space import Space


class SuitCards(NamedTuple):
    """Its cards are in the same order as those of the other suits in its block."""

    name: Any  # None for the cards that have no suit
    kinds: list[Card]
    copies: tuple[int, ...]  # of each kind, in the pool
    places: Array  # in the pool, kind by kind


class Suits:
    def __init__(self, space: Space) -> None:
        self.space = space
        places = groupby(lambda place: space.pool[place].name, range(len(space.pool)))
        blocks: dict[Hashable, list[SuitCards]] = defaultdict(list)
        for name, kinds in groupby(lambda card: card.suit, dict.fromkeys(space.deck)).items():
            held = [places.get(card.name, []) for card in kinds]
            suit = SuitCards(name, kinds, tuple(map(len, held)), np.array(sum(held, []), np.int16))
            blocks[name is None, suit.copies, self._profile(kinds)].append(suit)
        self.blocks = list(blocks.values())

    def _profile(self, kinds: list[Card]) -> Hashable:
        """All about a suit's cards but the suit itself."""
        known = [Counter(hand) for hand in self.space.known.values()]
        return tuple(
            (frozenset(dissoc(attributes_of(card), "suit").items()), card.tags, *(part[card] for part in known))
            for card in kinds
        )

    @property
    def renamings(self) -> int:
        return prod(factorial(len(block)) for block in self.blocks)

    def swaps(self) -> Iterator[dict[str, str]]:
        """Exchanges of two suits, from name to name of their cards. Every renaming is a chain of these."""
        for block in self.blocks:
            for one, other in pairwise(block):
                pairs = [(a.name, b.name) for a, b in zip(one.kinds, other.kinds, strict=True)]
                yield dict(pairs) | {b: a for a, b in pairs}

    def canonical(self, batch: Batch) -> Batch:
        """Each deal as the member that stands for its class."""
        return self._renamed(batch, [self._falling(block, batch) for block in self.blocks])

    def at_random(self, batch: Batch, random: "np.random.Generator") -> Batch:
        """Each deal as any member of its class."""
        return self._renamed(batch, [random.random((batch.rows, len(block))).argsort() for block in self.blocks])

    def _falling(self, block: list[SuitCards], batch: Batch) -> Array:
        """[row, suit of the block] -> its place in the falling order."""
        kinds, parts, cards = len(block[0].kinds), len(batch.places), len(self.space.pool)
        if len(block) == 1 or not parts:
            return np.tile(np.arange(len(block)), (batch.rows, 1))
        kind_of, suit_of = np.full(cards, kinds), np.zeros(cards, np.intp)  # one more kind, for all other cards
        for number, suit in enumerate(block):
            kind_of[suit.places], suit_of[suit.places] = np.arange(kinds).repeat(suit.copies), number
        held, rows = np.zeros((kinds + 1, parts, batch.rows, len(block)), np.int16), np.arange(batch.rows)
        for part, turns in enumerate(batch.places.values()):
            for places in turns:
                held[kind_of.take(places), part, rows, suit_of.take(places)] -= 1
        keys = np.concatenate([held[:kinds].sum(axis=0, dtype=np.int16), *held[:kinds]])
        return np.lexsort(keys[::-1], axis=-1).argsort()

    def _renamed(self, batch: Batch, new_suits: list[Array]) -> Batch:
        moves = np.empty((batch.rows, len(self.space.pool)), np.int16)  # [row, place] -> new place
        for block, new in zip(self.blocks, new_suits, strict=True):
            places = np.stack([suit.places for suit in block])
            for number, suit in enumerate(block):
                moves[:, suit.places] = places.take(new[:, number], 0)
        rows = np.arange(batch.rows)
        return Batch(batch.rows, {part: moves[rows, turns] for part, turns in batch.places.items()}, batch.weights)
