"""Every class of hands, in order, each with the number of its hands.

A *holding* is what one suit gives to each part, and a *shape* says how many cards that is, suit by suit. Within a block
the order of the suits does not matter, so only falling shapes are listed, and suits of equal length take a multiset of
holdings. For two cards there are two shapes:

    2 0 0 0   one of the 78 holdings of two cards      78 classes of 4 hands
    1 1 0 0   two of the 13 holdings of one card       78 classes of 12 hands, and 13 of 6 where the two are equal

>>> from collections import Counter
>>> classes = Classes(Suits(Space(STANDARD, {"": 2})))
>>> Counter(classes.batch_at(range(classes.total)).weights.tolist())
Counter({4: 78, 12: 78, 6: 13})

So an index is a shape and a digit for each run of equal suits, and any range of classes can be made without the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby
from math import comb, prod
from typing import NamedTuple

import numpy as np
from more_itertools import take

from handquery.basics.integers import Array, integers, numbered_rows
from handquery.engine.deals.batch import Batch, joined
from handquery.engine.deals.dealing import as_indices, combinations_at, ways_to_split
from handquery.engine.deals.matches import Held
from handquery.engine.deals.space import Listing, Space
from handquery.engine.symmetry.renamings import SuitCards, Suits
from handquery.errors import TooLargeError

Sizes = tuple[int, ...]  # a number of cards for each part

_MOST_SHAPES = 20_000


class _Run(NamedTuple):
    """Suits of one block that give equally many cards to each part."""

    suits: list[SuitCards]
    sizes: Sizes
    holdings: int

    @property
    def multisets(self) -> int:
        return comb(self.holdings + len(self.suits) - 1, len(self.suits))


class Classes(Listing):
    def __init__(self, suits: Suits) -> None:
        self._suits, self._holdings = suits, {block[0].copies: _Holdings(block[0].copies) for block in suits.blocks}
        in_turn = [(number, suit) for number, block in enumerate(suits.blocks) for suit in block]
        shapes = take(_MOST_SHAPES + 1, _shapes(in_turn, tuple(suits.space.sizes.values())))
        if len(shapes) > _MOST_SHAPES:
            raise TooLargeError("This deal has too many classes to list. Deal fewer cards, or drop up_to_suits().")
        self._shapes = [self._runs(in_turn, shape) for shape in shapes]
        sizes = [prod(run.multisets for run in runs) for runs in self._shapes]
        self._starts = integers(list(accumulate(sizes, initial=0)), suits.space.total)

    def __reduce__(self) -> tuple[object, ...]:
        return Classes, (self._suits,)

    def _runs(self, in_turn: list[tuple[int, SuitCards]], shape: tuple[Sizes, ...]) -> list[_Run]:
        runs = []
        for (_, sizes), run in groupby(zip(in_turn, shape, strict=True), lambda pair: (pair[0][0], pair[1])):
            suits = [suit for (_, suit), _ in run]
            runs.append(_Run(suits, sizes, self._holdings[suits[0].copies].number(0, sizes)))
        return runs

    @property
    def space(self) -> Space:
        return self._suits.space

    @property
    def total(self) -> int:
        return int(self._starts[-1])

    def batch_at(self, indices: Sequence[int]) -> Batch:
        index = as_indices(indices, self.space.total)
        shapes = self._starts.searchsorted(index, "right") - 1
        pieces = np.split(index - self._starts.take(shapes), cuts := np.flatnonzero(np.diff(shapes)) + 1)
        return joined(list(map(self._of_shape, shapes[[0, *cuts]].tolist(), pieces)), len(self.space.pool))

    def _of_shape(self, shape: int, index: Array) -> Batch:
        cards: list[list[Array]] = [[] for _ in self.space.sizes]
        ways, alike = integers(np.ones(len(index), int), self.space.total * self._suits.renamings), 1
        for run in reversed(self._shapes[shape]):
            number, holdings = len(run.suits), self._holdings[run.suits[0].copies].table(0, run.sizes)
            index, digit = (rest := index // run.multisets), index - rest * run.multisets
            picks = _multisets_at(run.holdings, number, digit)
            alike = alike * _orders_of_equals(picks).astype(ways.dtype, copy=False)
            for suit, pick in zip(run.suits, picks, strict=True):
                if self.space.has_copies:
                    ways = ways * holdings.ways[pick].astype(ways.dtype)
                for part, own in zip(cards, holdings.cards, strict=True):
                    part.append(suit.places[own].take(pick, 1))
        places = dict(zip(self.space.sizes, map(np.vstack, cards), strict=True))
        return Batch(len(ways), places, ways * self._suits.renamings // alike)


def _multisets_at(holdings: int, number: int, index: Array) -> Array:
    """[suit, row] -> holding. A multiset is a combination from which 0, 1, 2, ... has been subtracted."""
    if number == 1:
        return index.astype(np.intp, copy=False)[None]
    return combinations_at(holdings + number - 1, number, index).T - np.arange(number)[:, None]


def _orders_of_equals(picks: Array) -> Array:
    """For each row, how many renamings of these suits change nothing: 2 x 1 for holdings a, a, b."""
    orders = equals = np.ones(picks.shape[1], int if len(picks) < 20 else object)
    for is_same in picks[1:] == picks[:-1]:
        equals = equals * is_same + 1
        orders = orders * equals
    return orders


def _shapes(
    suits: list[tuple[int, SuitCards]], left: Sizes, at_most: Sizes | None = None
) -> Iterator[tuple[Sizes, ...]]:
    """`suits` has each with the number of its block."""
    (block, suit), *later = suits
    if not later:
        if sum(left) <= len(suit.places) and (at_most is None or left <= at_most):
            yield (left,)
        return
    room = sum(len(each.places) for _, each in later)
    for sizes in _takes(len(suit.places), left):
        if (at_most is None or sizes <= at_most) and sum(left) - sum(sizes) <= room:
            rest = _shapes(later, _less(left, sizes), sizes if later[0][0] == block else None)
            yield from ((sizes, *each) for each in rest)


def _takes(cards: int, left: Sizes) -> Iterator[Sizes]:
    """How many of so many cards each part may take, in falling order."""
    if not left:
        yield ()
        return
    for first in range(min(cards, left[0]), -1, -1):
        yield from ((first, *others) for others in _takes(cards - first, left[1:]))


def _less(left: Sizes, taken: Sizes) -> Sizes:
    return tuple(a - b for a, b in zip(left, taken, strict=True))


class _Table(NamedTuple):
    cards: list[Array]  # [part][turn, holding] -> place within the suit
    ways: Array  # [holding] -> in how many ways the copies can make it


class _Holdings:
    """Those of one suit, from some kind of card on: each takes some of one kind, and then a holding of later ones."""

    def __init__(self, copies: tuple[int, ...]) -> None:
        self._copies = copies
        self.number, self.table = cache(self._number), cache(self._table)

    def _choices(self, kind: int, sizes: Sizes) -> Iterator[tuple[int, Sizes]]:
        """The first kind that is held, and what the parts take of it."""
        for first in range(kind, len(self._copies)):
            yield from ((first, taken) for taken in _takes(self._copies[first], sizes) if any(taken))

    def _number(self, kind: int, sizes: Sizes) -> int:
        return (
            sum(self.number(first + 1, _less(sizes, taken)) for first, taken in self._choices(kind, sizes))
            if any(sizes)
            else 1
        )

    def _table(self, kind: int, sizes: Sizes) -> _Table:
        if not any(sizes):
            return _Table([np.zeros((0, 1), np.int16)] * len(sizes), np.ones(1, int))
        choices = [each for each in self._choices(kind, sizes) if self.number(each[0] + 1, _less(sizes, each[1]))]
        tables = [self._beginning_with(first, taken, sizes) for first, taken in choices]
        cards = [np.hstack(part) for part in zip(*(table.cards for table in tables), strict=True)]
        return _Table(cards, np.concatenate([table.ways for table in tables]))

    def _beginning_with(self, kind: int, taken: Sizes, sizes: Sizes) -> _Table:
        rest, place = self.table(kind + 1, _less(sizes, taken)), sum(self._copies[:kind])
        pairs = zip(rest.cards, taken, strict=True)
        cards = [np.vstack([np.full((number, len(rest.ways)), place, np.int16), own]) for own, number in pairs]
        bound = prod(ways_to_split(sum(self._copies), sizes))
        return _Table(cards, integers(rest.ways, bound) * prod(ways_to_split(self._copies[kind], taken)))


@dataclass
class _Altered(Listing):
    """Another listing, with each batch changed."""

    _listing: Listing

    @property
    def space(self) -> Space:
        return self._listing.space

    @property
    def total(self) -> int:
        return self._listing.total


@dataclass
class Members(_Altered):
    """A listing with each deal replaced by the member that stands for its class."""

    _suits: Suits

    def batch_at(self, indices: Sequence[int]) -> Batch:
        return self._suits.canonical(self._listing.batch_at(indices))

    def classes(self) -> Listing:
        """Each once, with the number of its deals."""
        space = self.space
        if not self.total or not any(space.sizes.values()):
            return self
        batch = joined(list(self.batches_between(0, self.total)), len(space.pool))
        first_copy = np.array(list(map(space.pool.index, space.pool)))
        columns = [turn for part in batch.places.values() for turn in np.sort(first_copy.take(part), axis=0)]
        numbers, examples = numbered_rows(columns)
        return Held(space, Batch(len(examples), batch.take(examples).places, np.bincount(numbers)))


class Unweighed(_Altered):
    """A listing of classes in which each counts once."""

    def batch_at(self, indices: Sequence[int]) -> Batch:
        return Batch(len(indices), self._listing.batch_at(indices).places)
