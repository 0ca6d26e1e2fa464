"""Cards that remember the order in which they were drawn."""

from collections.abc import Iterable
from typing import Any

from handquery.cards.card import Card, place_of
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand


class Drawn(Hand):
    """A hand like any other, except that order words can read it."""

    __slots__ = ("_order",)
    _order: tuple[Card, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return drawn, (self._order, self._deck)


def drawn(cards: Iterable[Card], deck: Deck) -> Drawn:
    hand = object.__new__(Drawn)
    hand._order = tuple(cards)
    hand._cards, hand._deck = tuple(sorted(hand._order, key=place_of)), deck
    return hand


def order_of(hand: Any) -> tuple[Card, ...]:
    return hand._order  # type: ignore[no-any-return]


class Shuffle(tuple[Card, ...]):
    """A tuple of cards that knows its deck, so that an expression can be called on it."""

    deck: Deck


def shuffle_of(cards: Iterable[Card], deck: Deck) -> Shuffle:
    shuffle = Shuffle(cards)
    shuffle.deck = deck
    return shuffle
