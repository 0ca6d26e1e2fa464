"""Shoes and hands as users give them, checked, and with one card standing for all of its value."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from handquery import SPADES, STANDARD, Card, CardError, Deck, Hand, QueryError, deal
from handquery.basics.exact import is_count
from handquery.blackjack.totals import VALUES, points
from handquery.cards.hand import HandLike
from handquery.errors import shorten

_MOST_DECKS, _RANK = 20, "[2-9TJQKA]|10"
# With aces as 1, a player can hold 21 and the dealer 16 and still need a card. The first half of a split can hold 30.
_MOST_HELD, _MOST_IN_A_HALF = 37, 30
_STANDS_FOR = {card.rank: Card("Ts") if VALUES[card.rank] == 10 else card for card in STANDARD.only(SPADES)}


def checked_shoe(shoe: Any, splits: bool) -> Deck:
    deck = STANDARD * shoe if is_count(shoe) and 1 <= shoe <= _MOST_DECKS else shoe
    if not isinstance(deck, Deck) or len(deck) > _MOST_DECKS * len(STANDARD):
        raise QueryError(
            f"The shoe is a number of decks from 1 to {_MOST_DECKS}, or a Deck of no more cards, such as "
            f"(STANDARD * 6).without('5s'). It cannot be {shorten(repr(shoe))}."
        )
    if stray := next((card for card in deck if card.rank not in VALUES), None):
        raise CardError(
            f"The shoe holds {stray}, which has no points at blackjack. Take it out with deck.without(...)."
        )
    if (held := sum(VALUES[card.rank] for card in deck)) <= (needed := _MOST_HELD + _MOST_IN_A_HALF * splits):
        raise QueryError(
            f"This shoe could run out during a round. Its cards add up to {held}, with aces as 1, and a round needs "
            f"more than {needed}. Add some cards{', or play with splits=False' * (held > _MOST_HELD)}."
        )
    return deck


def by_value(deck: Deck) -> Deck:
    return Deck(Counter(_STANDS_FOR[card.rank] for card in deck))


def hands_from(deck: Deck, shoe: Deck, hand: HandLike, up: HandLike) -> tuple[Hand, Hand]:
    """They are cards of the deck, or ranks as in a chart. They become cards of the shoe that is made `by_value`."""
    if not _are_ranks(hand) and not _are_ranks(up):
        deal(deck, hand=hand, up=up)  # which objects to a card that is in both
    me, shown = ([_STANDS_FOR[card.rank] for card in _cards_in(each, deck)] for each in (hand, up))
    if len(me) < 2 or len(shown) != 1:
        raise QueryError("The player has two cards or more, and the dealer shows one, as in choices('Ts 6h', '9d').")
    if lacking := Counter(me + shown) - Counter(shoe):
        raise CardError(f"The shoe has too few cards worth {VALUES[next(iter(lacking)).rank]} for {hand} against {up}.")
    if (total := points(Hand(me, shoe))) > 21:
        raise QueryError(f"{hand} is bust with {total}, so no action is left. Give the hand before its last card.")
    return Hand(me, shoe), Hand(shown, shoe)


def _are_ranks(cards: Any) -> bool:
    return isinstance(cards, str) and bool(re.fullmatch(rf"(\s*({_RANK}))+\s*", cards))


def _cards_in(cards: Any, deck: Deck) -> Iterable[Card]:
    return [Card(f"{rank}s") for rank in re.findall(_RANK, cards)] if _are_ranks(cards) else Hand(cards, deck)
