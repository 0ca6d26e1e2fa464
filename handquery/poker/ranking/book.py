"""The rule book: categories and strengths, written in the expression language for the deck at hand."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from handquery.cards.card import Card
from handquery.cards.deck import Deck, stock_of
from handquery.cards.ranks import RANKS, Rank, Suit
from handquery.cards.sets import CardSet
from handquery.errors import CardError
from handquery.expressions.expression import Expression
from handquery.expressions.words.combinators import any_of, apply, maximum, when
from handquery.expressions.words.features import count, pattern, total, total_of_groups
from handquery.functions.trust import trusted_when_bound
from handquery.poker.ranking import fives
from handquery.poker.ranking.categories import (
    FLUSH,
    GROUPS,
    ROYAL_FLUSH,
    STRAIGHT,
    STRAIGHT_FLUSH,
    SUITED,
    Category,
    category_at,
)
from handquery.poker.ranking.fives import PLACE
from handquery.poker.ranking.gaps import gaps_in_run, gaps_in_suit


class Variant(NamedTuple):
    """What rules may differ in."""

    wild: CardSet
    royal: bool
    order: tuple[Category, ...]
    lowest: Rank
    size: int = 5  # of the cards that play

    @property
    def categories(self) -> list[Category]:
        """Those that a hand can be put in, worst first."""
        possible = [category for category in self.order if self.cards_needed(category) <= self.size]
        return [category for category in possible if self.royal or category is not ROYAL_FLUSH]

    def cards_needed(self, category: Category) -> int:
        return sum(GROUPS.get(category, (self.size,)))


def score_as(category: Category, place: int, lowest: int, size: int, wilds: int, *held: int) -> int:
    """The best score in that category, or 0. `held` are the levels from 1 up, of one suit if the category needs it."""
    levels = fives.EVERY_RANK, *held
    if category in GROUPS:
        five = fives.cut(fives.grouped(GROUPS[category], levels, wilds), size)
    elif category is FLUSH:
        five = fives.flush(levels, wilds, size)
    else:
        five = fives.straight(levels[1], wilds, lowest, size)
    is_made = five == fives.cut(fives.ROYAL, size) if category is ROYAL_FLUSH else five > 0
    return place * PLACE + five if is_made else 0


def ranks_held(times: int, ranks: Iterable[Rank] = RANKS, bit: Callable[[Rank], int] = int) -> Expression:
    """The mask of the ranks held at least so many times."""
    return total_of_groups({rank: 2 ** bit(rank) for rank in ranks}, times)


def check_deck(deck: Deck) -> None:
    if not any(isinstance(card.rank, Rank) and card.suit is not None for card in deck):
        raise CardError("Poker needs cards with ranks and suits. Use STANDARD, or Deck.product(rank=RANKS, suit=...).")


def check_no_wilds(cards: Iterable[Card], ranking: str) -> None:
    if odd := next((card for card in cards if not isinstance(card.rank, Rank) or card.suit is None), None):
        raise CardError(
            f"{ranking} has no wild cards, and needs a rank and a suit of each card, which {odd.name} lacks. "
            "Deal from a deck without it."
        )


def suits_of(deck: Deck) -> list[CardSet]:
    suits = dict.fromkeys(card.suit for card in deck if card.suit is not None)
    return [CardSet(suit if isinstance(suit, Suit) else partial(_is_of, suit)) for suit in suits]


@trusted_when_bound
def _is_of(suit: object, card: Card) -> bool:
    return type(card.suit) is type(suit) and card.suit == suit


class RuleBook:
    def __init__(self, variant: Variant, deck: Deck) -> None:
        check_deck(deck)
        self.variant, self.natural = variant, ~variant.wild
        self.suits = [suit & self.natural for suit in suits_of(deck)]
        self.wilds = count(variant.wild)
        self.ranks_held = cache(ranks_held)  # one tree for each level, so that it is lowered once
        self.ranks = self.ranks_held(1)
        self.groups = pattern("rank").within(self.natural)
        self.deck, self.size = deck, variant.size
        copies = Counter((card.rank, card.suit) for card in deck if card.suit is not None)
        self.most_copies = 5 if stock_of(deck).repeats else max(copies.values())
        # With one copy of each card, the ranks of one suit never carry when they are simply added.
        self.ranks_of_a_suit = total({rank: 2**rank for rank in RANKS}) if self.most_copies == 1 else self.ranks

    @cached_property
    def most_wilds(self) -> int:
        stock = stock_of(self.deck)
        return min(5, sum(stock.most[name] for name in stock.members(self.variant.wild)))

    def contains(self, category: Category) -> Expression:
        plays = self.suits if category in SUITED else [self.natural]
        return self._checked(any_of(self._contains(category, cards) for cards in plays))

    def category(self) -> Expression:
        """The best that the hand contains: the highest place that its groups, its run or any one suit can claim."""
        places = {each: self.variant.order.index(each) for each in self.variant.categories}
        groups = tuple((GROUPS[each], place) for each, place in places.items() if each in GROUPS)
        by_groups = apply(_place_of_groups, self.groups, self.wilds, groups)
        gaps = apply(
            gaps_in_run, self.ranks.within(self.natural), int(self.variant.lowest), self.most_wilds + 1, self.size
        )
        by_run = apply(_place_of_run, gaps, self.wilds, places[STRAIGHT])
        by_suit = maximum(self._place_of_suit(suit, places) for suit in self.suits)
        return self._checked(apply(category_at, maximum(by_groups, by_run, by_suit), self.variant.order))

    def _place_of_suit(self, suit: CardSet, places: dict[Category, int]) -> Expression:
        suited = places[FLUSH], places[STRAIGHT_FLUSH], places.get(ROYAL_FLUSH, 0)
        ranks, lowest = self.ranks_of_a_suit.within(suit), int(self.variant.lowest)
        gaps = apply(gaps_in_suit, ranks, lowest, self.most_wilds + 1, ROYAL_FLUSH in places, self.size)
        place = apply(_place_in_suit, gaps, self.wilds, suited)
        has_repeats = self.most_copies > 1  # then five cards of a suit may show fewer than five ranks
        return maximum(place, self._contains(FLUSH, suit) * places[FLUSH]) if has_repeats else place

    def score(self) -> Expression:
        """The best five of any category. The better categories come first, since they settle most."""
        categories = self.variant.categories
        by_ranks = maximum(self._score_as(each, self.natural) for each in reversed(categories) if each not in SUITED)
        by_suit = maximum(
            maximum(self._score_as(each, suit) for each in categories if each in SUITED) for suit in self.suits
        )
        return self._checked(maximum(by_suit, by_ranks))

    def _contains(self, category: Category, cards: CardSet) -> Expression:
        if category in GROUPS:
            return apply(_wilds_needed, self.groups, GROUPS[category]) <= self.wilds
        return count(cards) + self.wilds >= self.size if category is FLUSH else self._score_as(category, cards) > 0

    def _score_as(self, category: Category, cards: CardSet) -> Expression:
        variant = self.variant
        rules = variant.order.index(category), int(variant.lowest), self.size
        return apply(score_as, category, *rules, self.wilds, *self._levels(category, cards))

    def _levels(self, category: Category, cards: CardSet) -> list[Any]:
        """As `fives` has them, but with no more ranks than the category can use."""
        if category in GROUPS:
            sizes = GROUPS[category]
            # Only the top few ranks of a level can play, and only the levels that wild cards can lift to a group.
            depths = {size - wilds: len(sizes) for size in sizes for wilds in range(self.most_wilds + 1)}
            if sum(sizes) < self.size:
                depths[1] = len(sizes) + self.size - sum(sizes)
        elif category is FLUSH:
            depths = {times: self.size // times for times in range(1, self.most_copies + 1)}
        else:
            return [(self.ranks if category is STRAIGHT else self.ranks_of_a_suit).within(cards)]
        return [
            apply(fives.top, self.ranks_held(n).within(cards), depths[n]) if n in depths else 0 for n in range(1, 6)
        ]

    def _checked(self, expression: Expression) -> Expression:
        too_low = [rank for rank in RANKS if rank < self.variant.lowest]
        if not too_low:
            return expression
        strays = count(too_low).within(self.natural)
        return when(strays == 0, expression, apply(refuse_strays, strays > 0, self.variant.lowest))


def refuse_strays(has_strays: bool, lowest: Rank) -> None:
    if has_strays:
        raise CardError(
            f"These rules have no rank below {lowest!r}, but the hand holds one. "
            f"Deal from STANDARD.only(lambda c: c.rank >= {lowest!r})."
        )


def _wilds_needed(held: tuple[int, ...], wanted: tuple[int, ...]) -> int:
    return sum(wanted) - sum(map(min, held, wanted))


def _place_of_groups(held: tuple[int, ...], wilds: int, places: tuple[tuple[tuple[int, ...], int], ...]) -> int:
    return max((place for wanted, place in places if _wilds_needed(held, wanted) <= wilds), default=0)


def _place_of_run(gaps: int, wilds: int, place: int) -> int:
    return place if gaps <= wilds else 0


def _place_in_suit(gaps: int, wilds: int, places: tuple[int, int, int]) -> int:
    return max((place for digit, place in zip(f"{gaps:03}", places, strict=True) if int(digit) <= wilds), default=0)
