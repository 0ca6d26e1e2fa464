"""Many deals at once, as arrays of the places that their cards have in the pool."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import prod
from random import Random
from typing import Any

import numpy as np
from more_itertools import chunked

from handquery.basics.integers import Array

_MOST_ROWS, _MOST_CELLS = 2**14, 2**22  # with more, a batch no longer stays in the processor's cache


@dataclass
class Batch:
    """Each deal is a row. A part that is shorter in some rows is filled up with `len(pool)`, which is no card."""

    rows: int
    places: dict[str, Array]  # part -> [turn, row] -> place. Known parts are left out
    weights: Array | None = None  # for how many deals each row stands, if not for one
    taken: dict[Any, Array] = field(default_factory=dict)  # choice -> [row] -> the place of the option that it took

    def take(self, rows: Array) -> "Batch":
        places = {part: cards.take(rows, 1) for part, cards in self.places.items()}
        taken = {choice: options.take(rows) for choice, options in self.taken.items()}
        return Batch(len(rows), places, None if self.weights is None else self.weights.take(rows), taken)

    def first(self, rows: int) -> "Batch":
        return self if rows >= self.rows else self.take(np.arange(rows))

    @property
    def deals(self) -> int:
        return self.rows if self.weights is None else int(self.weights.sum())


def joined(batches: Sequence[Batch], no_card: int) -> Batch:
    def padded(cards: Array, turns: int) -> Array:
        return (
            cards if len(cards) == turns else np.pad(cards, [(0, turns - len(cards)), (0, 0)], constant_values=no_card)
        )

    if len(batches) == 1:
        return batches[0]
    turns = {part: max(len(batch.places[part]) for batch in batches) for part in batches[0].places}
    places = {part: np.hstack([padded(batch.places[part], most) for batch in batches]) for part, most in turns.items()}
    weights = [batch.weights for batch in batches if batch.weights is not None]
    return Batch(sum(batch.rows for batch in batches), places, np.concatenate(weights) if weights else None)


def most_rows(cards: int) -> int:
    """Of a batch from a pool of so many cards."""
    return min(_MOST_ROWS, _MOST_CELLS // max(1, cards))


class Stacks:
    """A deck for each row, shuffled only as far as it is dealt.

    This is the Fisher-Yates shuffle, one step at a time for all rows: pick one of the cards that are left, and put the
    top card in its place.

    >>> stacks = Stacks(cards=3, rows=2, random=Random(1))
    >>> np.sort(stacks.deal(3), axis=0).T.tolist()
    [[0, 1, 2], [0, 1, 2]]
    """

    def __init__(self, cards: int, rows: int, random: Random, replaces: bool = False) -> None:
        self._decks = np.arange(cards, dtype=np.min_scalar_type(cards)).repeat(rows).reshape(cards, rows)
        self._generator, self._replaces = np.random.default_rng(random.getrandbits(128)), replaces
        self.cards, self.rows = cards, rows
        self.dealt = np.zeros(rows, np.intp)  # how many cards are out of each deck

    def deal(self, size: int) -> Array:
        """[turn, row] -> place: the first cards of decks from which none has been dealt."""
        decks, flat, rows = self._decks, self._decks.ravel(), np.arange(self.rows)
        for turn, digits in enumerate(self._digits(range(self.cards, max(1, self.cards - size), -1))):
            picks = digits.astype(np.intp)
            picks *= self.rows
            picks += rows
            left = flat[turn * self.rows :]
            picked = left.take(picks, mode="clip")
            left[picks] = decks[turn]
            decks[turn] = picked
        self.dealt += size
        return decks[:size]

    def _digits(self, bounds: range) -> Iterator[Array]:
        """For each bound, a random number under it for each row. One of 32 bits is split into several."""
        for some in chunked(bounds, max(1, 32 // max(1, self.cards.bit_length()))):
            number = self._generator.integers(0, prod(some), self.rows, np.uint32)
            for bound in map(np.uint32, some):
                rest = number // bound
                yield number - rest * bound
                number = rest

    def draw(self, rows: Array) -> Array:
        """The next card of each of these rows."""
        turns = self._generator.integers(self.dealt.take(rows), self.cards)
        return turns if self._replaces else self._taken(rows, turns)

    def take(self, rows: Array, cards: Array) -> None:
        """Deal these very cards, which are in those rows' decks."""
        if not self._replaces:
            is_in_deck = np.arange(self.cards)[:, None] >= self.dealt.take(rows)
            self._taken(rows, (is_in_deck & (self._decks.take(rows, 1) == cards)).argmax(axis=0))

    def put_back(self, rows: Array, cards: Array) -> None:
        self.dealt[rows] -= 1
        self._decks[self.dealt.take(rows), rows] = cards

    def _taken(self, rows: Array, turns: Array) -> Array:
        flat, dealt, picks = self._decks.ravel(), self.dealt.take(rows), turns * self.rows + rows
        cards: Array = flat.take(picks)
        flat[picks] = flat.take(dealt * self.rows + rows)
        self.dealt[rows] = dealt + 1
        return cards


class Scripted(Stacks):
    """Decks whose first cards have been settled. `script` is [turn, row] -> place, and ends in negative numbers."""

    def __init__(self, cards: int, script: Array, random: Random, replaces: bool) -> None:
        super().__init__(cards, script.shape[1], random, replaces)
        self._script, self._turns = np.pad(script, [(0, 1), (0, 0)], constant_values=-1), np.zeros(self.rows, np.intp)

    def draw(self, rows: Array) -> Array:
        cards: Array = self._script[self._turns.take(rows), rows]
        is_settled = cards >= 0
        self._turns[rows] += is_settled
        self.take(rows[is_settled], cards[is_settled])
        cards[~is_settled] = super().draw(rows[~is_settled])
        return cards
