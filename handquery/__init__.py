"""Lazy, exact queries over hands of cards.

>>> hands(5).where(distinct("suit") == 4).count()
685464
>>> hands(13).where(count(FOUR) == 3).probability()
858/20825 = 4.12% (1 in 24.3)

Only the names in `__all__`, here and in `poker`, `bridge` and `blackjack`, are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from handquery.cards.card import Card
from handquery.cards.deal import Deal
from handquery.cards.deck import STANDARD, Deck
from handquery.cards.generator import all_hands
from handquery.cards.hand import Hand
from handquery.cards.ranks import (
    ACE,
    CLUBS,
    DIAMONDS,
    EIGHT,
    FIVE,
    FOUR,
    HEARTS,
    JACK,
    KING,
    NINE,
    QUEEN,
    RANKS,
    SEVEN,
    SIX,
    SPADES,
    SUITS,
    TEN,
    THREE,
    TWO,
    Rank,
    Suit,
)
from handquery.cards.sets import BLACK, FACE, JOKER, RED, CardSet
from handquery.errors import CardError, ExpressionError, HandQueryError, QueryError, TooLargeError
from handquery.expressions.expression import Expression
from handquery.expressions.words.choices import choose
from handquery.expressions.words.combinators import all_of, any_of, apply, maximum, minimum, when
from handquery.expressions.words.features import (
    count,
    distinct,
    feature,
    has,
    highest,
    longest_run,
    lowest,
    most,
    pattern,
    total,
)
from handquery.expressions.words.order import aggregate, streak, windows
from handquery.expressions.words.sizes import discard, reshuffled, until
from handquery.queries.groups import Groups
from handquery.queries.melds import unmatched
from handquery.queries.query import Query
from handquery.queries.sources import deal, hands, piles, query, read_hands, shuffles
from handquery.results.estimate import Estimate
from handquery.results.probability import Probability
from handquery.results.table import Table

if TYPE_CHECKING:
    from handquery import blackjack, bridge, poker
else:

    def __getattr__(name: str) -> object:
        """The games are loaded when they are first named."""
        if name in ("blackjack", "bridge", "poker"):
            return import_module(f"handquery.{name}")
        raise AttributeError(f"module 'handquery' has no attribute {name!r}")


__version__ = "0.4.0"

__all__ = [
    "ACE", "BLACK", "CLUBS", "DIAMONDS", "EIGHT", "FACE", "FIVE", "FOUR", "HEARTS", "JACK", "JOKER", "KING", "NINE",
    "QUEEN", "RANKS", "RED", "SEVEN", "SIX", "SPADES", "STANDARD", "SUITS", "TEN", "THREE", "TWO",
    "Card", "CardError", "CardSet", "Deal", "Deck", "Estimate", "Expression", "ExpressionError", "Groups", "Hand",
    "HandQueryError", "Probability", "Query", "QueryError", "Rank", "Suit", "Table", "TooLargeError",
    "all_hands", "all_of", "any_of", "apply", "count", "deal", "distinct", "feature", "hands", "has", "highest",
    "longest_run", "lowest", "maximum", "minimum", "most", "pattern", "query", "read_hands", "total", "when",
    "aggregate", "choose", "discard", "piles", "reshuffled", "shuffles", "streak", "unmatched", "until", "windows",
    "blackjack", "bridge", "poker",
]  # fmt: skip
