"""Many deals at once, as arrays of the places that their cards have in the pool."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod
from random import Random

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

    def take(self, rows: Array) -> "Batch":
        places = {part: cards.take(rows, 1) for part, cards in self.places.items()}
        return Batch(len(rows), places, None if self.weights is None else self.weights.take(rows))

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

    >>> stacks = Stacks.shuffled(cards=3, rows=2, random=Random(1))
    >>> np.sort(stacks.deal(3), axis=0).T.tolist()
    [[0, 1, 2], [0, 1, 2]]
    """

    def __init__(self, decks: Array, generator: "np.random.Generator | None" = None) -> None:
        """`decks` is [turn, row] -> place. Without a generator they are dealt as they lie."""
        self._decks, self._generator = np.ascontiguousarray(decks), generator
        self.cards, self.rows = decks.shape
        self.dealt = np.zeros(self.rows, np.intp)

    @classmethod
    def shuffled(cls, cards: int, rows: int, random: Random) -> "Stacks":
        decks = np.arange(cards, dtype=np.min_scalar_type(cards)).repeat(rows).reshape(cards, rows)
        return cls(decks, np.random.default_rng(random.getrandbits(128)))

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
        assert self._generator
        for some in chunked(bounds, max(1, 32 // max(1, self.cards.bit_length()))):
            number = self._generator.integers(0, prod(some), self.rows, np.uint32)
            for bound in map(np.uint32, some):
                rest = number // bound
                yield number - rest * bound
                number = rest

    def draw(self, rows: Array) -> Array:
        """The next card of each of these rows."""
        flat, dealt = self._decks.ravel(), self.dealt.take(rows)
        picks = tops = dealt * self.rows + rows
        if self._generator:
            least = dealt.min()
            first = least if least == dealt.max() else dealt  # one bound for all is several times faster
            picks = self._generator.integers(first, self.cards, len(rows)) * self.rows + rows
        cards: Array = flat.take(picks)
        flat[picks] = flat.take(tops)
        self.dealt[rows] = dealt + 1
        return cards
