"""All the tallies of a question, added up together.

Each tally has a few bits of a machine word, and a card's weights for all of them are packed in the same way. So one
look-up and one addition take in a card for as many tallies as fit in the word:

>>> aces, reds = (Tally(frozenset([""]), dict.fromkeys(names, 1), 0) for names in (["As", "Ah"], ["Ah", "Kh"]))
>>> tallies = Tallies([aces, reds], list(Hand("As Ah Kh")), {"": 2})
>>> words = tallies.begin(rows=1)
>>> for place in (0, 1):
...     tallies.add(words, "", np.array([place]))
>>> bin(words[0][0]), tallies.column(aces, words).tolist(), tallies.column(reds, words).tolist()
('0b110', [2], [1])
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import FITS, Array, integers
from handquery.cards.card import Card
from handquery.engine.arrays.lookup import LARGEST_TABLE, Column
from handquery.expressions.lowered.nodes import Tally
from handquery.expressions.lowered.values import Numbering

_BITS = FITS.bit_length() - 2


class _Field(NamedTuple):
    word: int
    shift: int
    bits: int
    values: range  # that the tally can have. The field holds the place of its value among them
    numbering: Numbering | None  # of those that have occurred, if the range is too long to index a table


class Tallies:
    """`sizes` has the most cards that each part can take. With `repeats`, they may all be the same card."""

    def __init__(
        self, tallies: Sequence[Tally], pool: Sequence[Card], sizes: Mapping[str, int], repeats: bool = False
    ) -> None:
        self._fields: dict[Tally, _Field] = {}
        self._starts: list[int] = []
        self._bits_used: list[int] = []
        self._gains: dict[str, dict[int, Array]] = defaultdict(dict)  # part -> word -> [place] -> what it adds
        for tally in tallies:
            weights = [*(tally.weights.get(card.name, 0) for card in pool), 0]
            cards = sum(map(sizes.__getitem__, tally.parts))
            ascending = [min(weights)] * max(1, cards) + [max(weights)] * max(1, cards) if repeats else sorted(weights)
            field = self._fields[tally] = self._new_field(tally, ascending, cards)
            self._starts[field.word] += (tally.offset - field.values.start) << field.shift
            gains = integers([weight << field.shift for weight in weights], 1 << field.bits)
            for part in tally.parts:
                if sizes[part]:
                    self._gains[part][field.word] = self._gains[part].get(field.word, 0) + gains

    def _new_field(self, tally: Tally, ascending: list[int], cards: int) -> _Field:
        least = sum(weight for weight in ascending[:cards] if weight < 0)
        most = sum(weight for weight in ascending[::-1][:cards] if weight > 0)
        bits = max(most - least, -ascending[0], ascending[-1]).bit_length()
        if not self._starts or self._bits_used[-1] + bits > _BITS:
            self._starts.append(0)
            self._bits_used.append(0)
        shift, self._bits_used[-1] = self._bits_used[-1], self._bits_used[-1] + bits
        values = range(tally.offset + least, tally.offset + most + 1)
        return _Field(
            len(self._starts) - 1, shift, bits, values, Numbering() if most - least >= LARGEST_TABLE else None
        )

    def begin(self, rows: int) -> list[Array]:
        return [
            integers([start], 1 << bits).repeat(rows) for start, bits in zip(self._starts, self._bits_used, strict=True)
        ]

    def add(self, words: list[Array], part: str, cards: Array) -> None:
        places = cards.astype(np.intp, copy=False)
        for word, gains in self._gains[part].items():
            words[word] += gains[places]

    def column(self, tally: Tally, words: list[Array]) -> Column:
        word, shift, bits, values, numbering = self._fields[tally]
        places = words[word] >> shift
        places &= (1 << bits) - 1
        if numbering is None:
            return Column(places, values)
        different, codes = np.unique(places, return_inverse=True)
        numbers = [numbering.number(values.start + place) for place in different.tolist()]
        return Column(np.array(numbers, np.intp).take(codes), numbering.all)
