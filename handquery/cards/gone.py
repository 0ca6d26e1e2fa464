"""All the cards of a deal, once some have gone back in a reshuffle.

A part that went back still shows what it was dealt. To read it together with the others would count cards that are no
longer there, and some of them twice. So that is an error, unless the question cannot tell those cards.
"""

from collections.abc import Collection, Iterable
from typing import Any

from handquery.cards.deck import Deck, moves_of, stock_of
from handquery.cards.hand import Hand
from handquery.cards.sets import Cards
from handquery.errors import Slip


def gone_back(deck: Deck, dealt: Collection[str]) -> frozenset[str]:
    """The names of the cards that may have gone back once these parts are dealt."""
    return frozenset().union(*(names for part, names in moves_of(deck).returned if part in dealt))


def check_not_gone(names: Iterable[str], gone: frozenset[str]) -> None:
    if not gone.isdisjoint(names):
        raise Slip(
            "This reads all the parts together, but some of their cards went back into the deck in a reshuffle. Say "
            "which parts are meant, as in e.of('second', 'draws'), or d.second + d.draws in a function."
        )


def blind_to(gone: frozenset[str], hand: Hand) -> Hand:
    if not gone:
        return hand
    blind = object.__new__(_PartlyGone)
    blind._whole, blind._gone, blind._deck = hand, gone, hand.deck
    return blind


class _PartlyGone(Hand):
    __slots__ = ("_gone", "_whole")
    _gone: frozenset[str]
    _whole: Hand

    @property
    def _cards(self) -> Any:  # type: ignore[override]
        check_not_gone(self._gone, self._gone)

    def where(self, cards: Cards) -> Hand:
        check_not_gone(stock_of(self._deck).members(cards), self._gone)
        return self._whole.where(cards)

    def count(self, cards: Cards) -> int:
        return len(self.where(cards))

    def _holds(self, names: frozenset[str], copies: int) -> bool:
        check_not_gone(names, self._gone)
        return self._whole._holds(names, copies)
