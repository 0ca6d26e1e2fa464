"""Poker: categories, strengths, lows, showdowns and equities.

>>> hands(7).given(has("As Ks")).probability(poker.category >= poker.FLUSH)
18925/211876 = 8.93% (1 in 11.2)
"""

from handquery.poker.equities.planning import equity
from handquery.poker.games.game import HOLDEM, OMAHA, OMAHA8, RAZZ, STUD, STUD8, Game
from handquery.poker.games.made import Made
from handquery.poker.ranges.range import Range
from handquery.poker.ranges.words import holds, starting_hand
from handquery.poker.ranking.badugis import badugi
from handquery.poker.ranking.categories import (
    FIVE_OF_A_KIND,
    FLUSH,
    FOUR_OF_A_KIND,
    FULL_HOUSE,
    HIGH_CARD,
    ONE_PAIR,
    ROYAL_FLUSH,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
    TWO_PAIR,
    Category,
)
from handquery.poker.ranking.deuce_to_seven import low27
from handquery.poker.ranking.lows import low, low8
from handquery.poker.ranking.rules import FOUR_CARD, SHORT_DECK, SHORT_DECK_WSOP, STANDARD_RULES, THREE_CARD, Rules
from handquery.poker.showdowns.settlement import showdown

category, strength = STANDARD_RULES.category, STANDARD_RULES.strength
contains, best_five = STANDARD_RULES.contains, STANDARD_RULES.best_five

__all__ = [
    "FIVE_OF_A_KIND", "FLUSH", "FOUR_OF_A_KIND", "FULL_HOUSE", "HIGH_CARD", "ONE_PAIR", "ROYAL_FLUSH", "SHORT_DECK",
    "STRAIGHT", "STRAIGHT_FLUSH", "THREE_OF_A_KIND", "TWO_PAIR", "Category", "Rules",
    "best_five", "category", "contains", "low", "low8", "strength",
    "HOLDEM", "OMAHA", "OMAHA8", "RAZZ", "STUD", "STUD8", "Game", "equity", "showdown",
    "SHORT_DECK_WSOP", "Made", "Range", "holds", "starting_hand", "THREE_CARD", "FOUR_CARD", "low27", "badugi",
]  # fmt: skip
