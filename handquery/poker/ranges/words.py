"""Ranges and starting hands as expressions."""

from functools import partial
from typing import Any

from handquery.basics.arguments import spelt_as
from handquery.cards.deck import Deck
from handquery.cards.sets import JOKER
from handquery.errors import ExpressionError, QueryError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.trees.tree import Kind
from handquery.expressions.words.combinators import apply
from handquery.expressions.words.features import count, distinct, highest, lowest
from handquery.expressions.words.vocabulary import word
from handquery.formats.ranges import ACE, name_of
from handquery.poker.ranges.range import Range, is_among, weights_of

_STARTING_HANDS = {
    name_of((high, low, suits))
    for high in range(ACE + 1)
    for low in range(high + 1)
    for suits in ([""] if high == low else "so")
}


@spelt_as("poker.holds('AA, KK')")
def holds(hands: Any, /) -> Expression:
    """A condition: the cards are one of the hands of a range, or of anything that makes one.

    >>> deal(hole=2, flop=3).given(poker.holds("77").of("hole")).probability(has(SEVEN).of("flop"))
    144/1225 = 11.76% (1 in 8.51)
    """
    held = Range(hands)
    if any(weight != 1 for weight in weights_of(held).values()):
        raise QueryError(
            "A condition holds or it does not, so it cannot use a range with weights. "
            "Drop them, as in poker.holds(list(r)), or ask about each weight's hands apart."
        )
    spelling = str(held) if len(held) < 2000 else f"{len(held):,} hands"
    return word(f"poker.holds({spelling!r})", partial(is_among, held), Kind.CONDITION)


def _starting_hand(_: Deck) -> Expression:
    """An expression for two cards: "AA", "AKs", "72o" or another of the 169.

    >>> poker.starting_hand("Kh Ah"), hands(2).count(poker.starting_hand == "72o")
    ('AKs', 12)
    """
    return apply(_named, highest(), lowest(), distinct("suit"), count(), count(JOKER))


def _named(high: int, low: int, suits: int, cards: int, jokers: int) -> str:
    if cards != 2:
        raise QueryError(f"A starting hand is two cards, but {cards} are in view. Add .of('hole').")
    if jokers:
        raise QueryError("A hand with a joker is none of the 169 starting hands. Put ~has(JOKER) before it.")
    return name_of((high - 2, low - 2, "" if high == low else "s" if suits == 1 else "o"))


def _check_spelling(value: object) -> None:
    if not isinstance(value, str) or value not in _STARTING_HANDS:
        raise ExpressionError(
            f'No starting hand is called {shorten(repr(value))}. Write "AA", "AKs" or "AKo", the higher card first; '
            'for several write poker.holds("AK, QQ+").'
        )


starting_hand = word(
    "poker.starting_hand",
    _starting_hand,
    no_order='Starting hands are text, and compare by the alphabet. For "QQ or better" write poker.holds("QQ+").',
    check_constant=_check_spelling,
)
