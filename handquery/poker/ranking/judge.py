"""The strength of one hand, found directly. The tests hold it against the rule book."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter, itemgetter
from typing import Any

from more_itertools import first_true
from toolz import groupby

from handquery.cards.card import Card
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand, hand_of
from handquery.cards.ranks import RANKS, Rank, Suit
from handquery.cards.sets import functions_of
from handquery.functions.trust import trusted_when_bound
from handquery.poker.ranking import fives
from handquery.poker.ranking.bits import bit_of, plain_score
from handquery.poker.ranking.book import Variant, check_deck, refuse_strays, score_as
from handquery.poker.ranking.categories import (
    STANDARD_ORDER,
    SUITED,
    Category,
    category_at,
)
from handquery.poker.ranking.fives import PLACE
from handquery.poker.ranking.values import Strength


class Judge:
    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self._best_first = [(category, variant.order.index(category)) for category in reversed(variant.categories)]
        self._scale = f"{variant.size} {variant.order}"
        self._strengths: dict[int, Strength] = {}  # at most one for each five of each category
        self._bits: tuple[Deck | None, dict[str, int]] = None, {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Judge, (self.variant,)

    @trusted_when_bound
    def strength(self, hand: Hand) -> Strength:
        deck, bits = self._bits
        if deck is not hand._deck:
            deck, bits = self._bits = hand.deck, self._plain_cards(hand.deck)
        held, cards = 0, hand._cards
        for card in cards:
            held |= bits[card.name]
        score = plain_score(held, self.variant.royal) if held.bit_count() == len(cards) else self._best(hand)[0]
        return self._strengths.get(score) or self.strength_of(score)

    @trusted_when_bound
    def category(self, hand: Hand) -> Category:
        return self.strength(hand).category

    @trusted_when_bound
    def strength_of(self, score: int) -> Strength:
        if score not in self._strengths:
            place, five = divmod(score, PLACE)
            ranks = tuple([RANKS[rank - 2] for rank in fives.digits(five)])
            self._strengths[score] = Strength(category_at(place, self.variant.order), ranks, score, self._scale)
        return self._strengths[score]

    def best_five(self, hand: Hand) -> Hand:
        check_deck(hand.deck)
        score, naturals, wilds = self._best(hand)
        playing = []
        for rank in fives.digits(score % PLACE):
            card = next((card for card in naturals if card.rank == rank), None)
            playing.append(naturals.pop(naturals.index(card)) if card else wilds.pop(0))
        return hand_of(tuple(sorted(playing, reverse=True)), hand.deck)

    def score_of(self, ranks: Iterable[int], is_suited: bool, wilds: int = 0) -> int:
        """The best that these natural cards make, with so many wild ones. `is_suited` is whether all share a suit."""
        held, lowest, size = fives.levels_of(ranks)[1:], self.variant.lowest, self.variant.size
        scores = (
            score_as(category, place, lowest, size, wilds, *held)
            for category, place in self._best_first
            if is_suited or category not in SUITED
        )
        return first_true(scores, 0)

    def _plain_cards(self, deck: Deck) -> dict[str, int]:
        """A bit for each card that `plain_score` can judge: no two copies, no wild card, and the standard order."""
        check_deck(deck)
        variant = self.variant
        if (variant.order, variant.lowest, variant.size) != (STANDARD_ORDER, 2, 5) or functions_of(variant.wild):
            return defaultdict(int)
        stock = stock_of(deck)
        plain = [card for card in stock.kinds.values() if isinstance(card.rank, Rank) and isinstance(card.suit, Suit)]
        wild = stock.members(self.variant.wild)
        return defaultdict(int, {card.name: bit_of(card) for card in plain if card.name not in wild})

    def _best(self, hand: Hand) -> tuple[int, list[Card], list[Card]]:
        """The best score, the natural cards that may play in it, and the wild ones."""
        wild = stock_of(hand.deck).members(self.variant.wild)
        wilds = [card for card in hand if card.name in wild]
        naturals = [card for card in hand if card.name not in wild and isinstance(card.rank, Rank)]
        refuse_strays(any(card.rank < self.variant.lowest for card in naturals), self.variant.lowest)
        by_suit: dict[Any, list[Card]] = groupby(attrgetter("suit"), naturals)
        by_suit[None] = []  # a card without a suit is in no flush, but five wild cards are one
        suits = [cards for cards in by_suit.values() if len(cards) + len(wilds) >= self.variant.size]
        plays = [
            (self.score_of([card.rank for card in cards], cards is not naturals, len(wilds)), cards, wilds)
            for cards in (naturals, *suits)
        ]
        return max(plays, key=itemgetter(0))
