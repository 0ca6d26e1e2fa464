"""What a value of a card is never rightly compared with. Each function gives the message, or None if all is well."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any

from handquery.cards.card import WORDS_IN_USE
from handquery.cards.patterns import spells_a_pattern
from handquery.cards.ranks import Rank, Suit, rank_or_suit
from handquery.cards.sets import set_word
from handquery.cards.stock import Stock
from handquery.errors import ExpressionError, quoted
from handquery.formats.notation import folded

Objection = Callable[[Any], str | None]

_NEARLY = 0.85
_MOST_COMPARED = 2_000  # words of a deck, past which only the letter case is looked at


def _without_quotes(other: object, kind: type) -> str | None:
    if type(other) is not str or not isinstance(meant := rank_or_suit(other), kind):
        return None
    return f"A {kind.__name__.lower()} is never found under the text {other!r}. Write {meant!r}, without quotes."


to_key_of_rank = partial(_without_quotes, kind=Rank)
to_key_of_suit = partial(_without_quotes, kind=Suit)


def to_key_of_pattern(other: object) -> str | None:
    if type(other) is not str or not spells_a_pattern(other):
        return None
    return f"A pattern is never found under the text {other!r} in a set or a dict. Write a list, as in [{other!r}]."


def to_key_of_card(other: object) -> str | None:
    is_a_name = type(other) is str and folded(other) in WORDS_IN_USE
    return (
        f"A card is never found under the text {other!r}. Write c in CardSet({other!r}), or c.name."
        if is_a_name
        else None
    )


def to_key_of_hand(other: object) -> str | None:
    spells_cards = type(other) is str and (isinstance(rank_or_suit(other[:1]), Rank) or folded(other) in WORDS_IN_USE)
    advice = "Write h in {Hand('As Kd')}, or h in poker.Range('AA')."
    return f"A hand is never found under the text {other!r}. {advice}" if spells_cards else None


@dataclass(frozen=True)
class ToKeyOfMember:
    """Of an enum of ours, such as the categories of poker."""

    kind: type[Enum]

    def __call__(self, other: object) -> str | None:
        spelt = folded(other).replace("_", " ") if type(other) is str else None
        meant = [member for member in self.kind if str(member) == spelt]
        return f"{meant[0]!r} is never found under the text {other!r}. Write it without quotes." if meant else None


def to_sorted_values(other: Any) -> str | None:
    is_constant = type(other) is tuple and set(map(type, other)) in ({Rank}, {int}, {Rank, int}, {Suit})
    if type(other) in (list, str, Rank, Suit) or (is_constant and list(other) != sorted(other, reverse=True)):
        return (
            "h.ranks and h.suits are tuples, highest first, so they equal no list, text or single value, and no "
            "other order. "
            "Write h.ranks == (ACE, KING)."
        )
    return None


def to_tags(other: object) -> str | None:
    is_never_equal = type(other) in (str, list, tuple)
    return 'c.tags is a set, and never equals text or a list. Write "land" in c.tags.' if is_never_equal else None


@dataclass(frozen=True)
class RefusedBy:
    """A number or a text that this check of an expression's would refuse."""

    check: Callable[[Any], None]

    def __call__(self, other: object) -> str | None:
        try:
            if type(other) in (int, str):
                self.check(other)
        except ExpressionError as error:
            return str(error)
        return None


def _words_of(stock: Stock, attribute: str) -> set[str]:
    held = (card.tags if attribute == "tags" else [getattr(card, attribute, None)] for card in stock.kinds.values())
    return {word for words in held for word in words if isinstance(word, str)}


class Words:
    """The names of a deck's cards, their tags, or the values of one attribute.

    `spelt` has a function's texts and the words in them, and `whole` only the former. A function may serve many decks,
    so a word that is unlike any of these is no slip. One that names both attributes may try a word as each.
    """

    def __init__(
        self, stock: Stock, attribute: str, spelt: Collection[object], whole: Collection[str], names: Collection[str]
    ) -> None:
        self._known, other = _words_of(stock, attribute), {"name": "tags", "tags": "name"}.get(attribute)
        self._of_the_other = _words_of(stock, other) if other and other not in names else set()
        self._noun, self._stock, self._spelt, self._whole = attribute.replace("tags", "tag"), stock, spelt, whole
        self._unspelt = {folded(word): word for word in sorted(self._known) if word not in whole}

    def to_word(self, text: object) -> str | None:
        if type(text) is not str or text not in self._spelt:
            return None
        if self._noun == "name" and (missed := sorted(self._stock.found_by_plain_name(text).difference(self._whole))):
            return (
                f"c.name is {quoted(missed[0])} for a card that {quoted(text)} finds, so the two are not equal. "
                f"Write c in CardSet({text!r}), or h.count({text!r})."
            )
        meant = None if text in self._known else self._meant_by(text)
        return meant and f"No card of this deck has the {self._noun} {quoted(text)}. {meant}"

    def to_piece(self, text: object) -> str | None:
        """As in `"forest" in c.name`."""
        if type(text) is not str or text not in self._spelt or any(text in word for word in self._known):
            return None
        meant = next((word for word in self._unspelt.values() if text.casefold() in word.casefold()), None)
        return (
            meant and f"No {self._noun} in this deck holds {quoted(text)}. Letter case counts, as in {quoted(meant)}."
        )

    def _meant_by(self, text: str) -> str | None:
        from difflib import get_close_matches

        wanted = folded(text)
        if text in self._of_the_other:
            return f"Write c in CardSet({text!r}), which finds both names and tags."
        if self._noun == "name" and not self._stock.own_names:
            if (meaning := set_word(text)) is not None:
                return f"Write c in CardSet({meaning!r})."
            wanted = wanted.replace("10", "t")
        is_sought = wanted not in self._unspelt and len(self._unspelt) <= _MOST_COMPARED
        close = get_close_matches(wanted, self._unspelt, 1, _NEARLY) if is_sought else [wanted]
        meant = self._unspelt.get(close[0]) if close else None
        return meant and f"Did you mean {quoted(meant)}?"
