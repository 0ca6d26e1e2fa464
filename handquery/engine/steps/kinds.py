"""Kinds: the groups of cards that nothing has told apart so far.

All cards start as one kind. To ask for some of them splits it, and whatever was being counted then starts again:

>>> deck = Deck({"Forest": 9, "Island": 8, "Wolf": 4})
>>> kinds = Kinds(deck._stock)
>>> try:
...     kinds.mask("Wolf")
... except Split:
...     pass
>>> kinds.groups
[['Forest', 'Island'], ['Wolf']]

A pile is one integer, with a field of 32 bits for each kind. So adding piles is an addition, and choosing some kinds is
a mask. The fields are digits in base 2**32, so their sum is the remainder by one less than that:

>>> pile = kinds.packed(Hand("Forest, Island, Wolf", deck))
>>> kinds.counts(pile), pile % FULL, (pile & kinds.mask("Wolf")) % FULL
((2, 1), 3, 1)
"""

from collections.abc import Callable, Hashable, Iterable
from itertools import repeat
from struct import Struct
from types import FunctionType
from typing import Any, TypeVar

from more_itertools import flatten
from toolz import groupby

from handquery.basics.trees import bottom_up
from handquery.cards.card import Card, place_of
from handquery.cards.hand import requirement, wanted
from handquery.cards.ranks import NamesCards
from handquery.cards.sets import Cards, CardSet, functions_of
from handquery.cards.stock import Stock
from handquery.engine.probing.causes import users_line
from handquery.expressions.lowered.nodes import Node, Tally, children_of

T = TypeVar("T")
BITS = 32
FULL: int = 2**BITS - 1
MOST_OF_A_KIND = 2**17  # so that the sum of a pile's fields fits in one
_REMEMBERED = 100_000


class Split(BaseException):
    """The kinds have changed. It is no Exception, so that a step does not catch it."""


class Kinds:
    def __init__(self, stock: Stock, *, are_apart: bool = False) -> None:
        self.stock, self.splits = stock, 0
        self.widest_split = 0, ""  # how many kinds it added, and the line of a user's that made it
        self.shown = 0  # the place, in each kind, of the card that stands for all of it
        self._become([[name] for name in stock.kinds] if are_apart else [list(stock.kinds)])

    def _become(self, groups: list[list[str]]) -> None:
        self.groups, self.are_apart = groups, len(groups) == len(self.stock.kinds)
        self._one = {name: 1 << BITS * place for place, group in enumerate(groups) for name in group}
        self._fields = Struct(f"<{len(groups)}I")
        self.overflow = self._mask_of(self.stock.names) // FULL * (FULL - MOST_OF_A_KIND + 1)
        self._masks: dict[Hashable, int] = {}
        self._demands: dict[Hashable, list[tuple[int, int]]] = {}
        self._values: dict[Hashable, Any] = {}

    def split(self, label: Callable[[str], Hashable]) -> None:
        """Tell apart the cards whose names differ in this."""
        groups = [part for group in self.groups for part in groupby(label, group).values()]
        if len(groups) > len(self.groups):
            self.widest_split = max(self.widest_split, (len(groups) - len(self.groups), users_line()))
            self._become(groups)
            self.splits += 1
            raise Split

    def tell_all_apart(self) -> None:
        if not self.are_apart:
            self.split(str)

    def split_for(self, roots: Iterable[Node]) -> None:
        """So that each tally under these nodes weighs the cards of a kind alike."""
        tallies = [node for node in bottom_up(roots, children_of) if isinstance(node, Tally)]
        self.split(lambda name: tuple(tally.weights.get(name, 0) for tally in tallies))

    def packed(self, cards: Iterable[Card]) -> int:
        return sum(self._one[card.name] for card in cards)

    def counts(self, packed: int) -> tuple[int, ...]:
        return self._fields.unpack(packed.to_bytes(self._fields.size, "little"))

    def cards(self, packed: int) -> tuple[Card, ...]:
        """In a hand's order, with one card standing for all of its kind."""
        held = zip(self.groups, self.counts(packed), strict=True)
        copies = [repeat(self.stock.kinds[group[self.shown]], number) for group, number in held if number]
        return tuple(sorted(flatten(copies), key=place_of))

    def mask(self, cards: Cards) -> int:
        key = cards if type(cards) is str else _key_of(cards)
        if (mask := self._masks.get(key)) is None:
            mask = _kept(self._masks, key, self._exact_mask(self.stock.members(cards)))
        return mask

    def demands(self, cards: Cards) -> list[tuple[int, int]]:
        """What it takes to have the cards: so many under each of these masks."""
        key = cards if type(cards) is str else _key_of(cards)
        if (demands := self._demands.get(key)) is None:
            demands = [(self._exact_mask(names), copies) for names, copies in wanted(requirement(cards), self.stock)]
            _kept(self._demands, key, demands)
        return demands

    def value(self, key: Hashable, find: Callable[[], Any]) -> Any:
        """Something that holds until the next split."""
        return self._values[key] if key in self._values else _kept(self._values, key, find())

    def _exact_mask(self, names: frozenset[str]) -> int:
        self.split(names.__contains__)
        return self._mask_of(names)

    def _mask_of(self, names: Iterable[str]) -> int:
        return FULL * sum({self._one[name] for name in names})


def _key_of(cards: Any) -> Any:
    """None if the same key might stand for other cards the next time. No step can change a global variable."""
    if type(cards) is FunctionType:
        return None if cards.__closure__ or cards.__defaults__ or cards.__kwdefaults__ else cards.__code__
    is_fixed = isinstance(cards, NamesCards) and not (isinstance(cards, CardSet) and functions_of(cards))
    return (type(cards), cards) if is_fixed else None


def _kept(table: dict[Hashable, T], key: Hashable, value: T) -> T:
    if len(table) >= _REMEMBERED:
        table.clear()
    if key is not None:
        table[key] = value
    return value
