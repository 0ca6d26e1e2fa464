"""Ranks and suits."""

from collections.abc import Callable
from enum import Enum, IntEnum
from functools import lru_cache, total_ordering
from typing import Any, ClassVar
from zlib import crc32

from handquery.errors import ExpressionError
from handquery.formats.notation import (
    RANK_LETTERS,
    RANK_SPELLINGS,
    RANK_WORDS,
    SUIT_LETTERS,
    SUIT_SPELLINGS,
    SUIT_WORDS,
    folded,
)


class NamesCards:
    """Anything that stands for some cards, and so combines with `|`, `&` and `~`."""

    __slots__ = ()
    _combined: ClassVar[Callable[..., Any]]  # given by `sets`, which is built on ranks and suits

    def __or__(self, other: Any) -> Any:
        return self._combined("|", self, other)

    def __ror__(self, other: Any) -> Any:
        return self._combined("|", other, self)

    def __and__(self, other: Any) -> Any:
        return self._combined("&", self, other)

    def __rand__(self, other: Any) -> Any:
        return self._combined("&", other, self)

    def __invert__(self) -> Any:
        return self._combined("~", self)

    def __bool__(self) -> bool:
        raise ExpressionError(
            f"{self!r} has no truth value, so `or`, `and` and `not` cannot be used on it. Write ACE | KING, "
            "ACE & RED or ~HEARTS for cards, and `c.rank in (ACE, KING)` or `c.rank is None` in a function."
        )


class SteadyHash:
    """An enum hashes by its name, which differs from process to process, and with it the order of a set.

    Here `__hash__` is a slot for a method that gives a fixed number. It runs no Python code, as a scan hashes suits by
    the million.
    """

    __slots__ = ("__hash__",)


def _check_comparable(value: "Rank | Suit", other: object) -> None:
    """Refuse the comparisons that look true of some cards and are false of all."""
    if advice := _instead_of(other):
        raise ExpressionError(f"A {type(value).__name__.lower()} never equals {other!r}. {advice}")


def _instead_of(other: object) -> str | None:
    if type(other) in (Rank, Suit):
        return "Compare c.rank with a rank such as ACE, and c.suit with a suit such as SPADES."
    if isinstance(other, NamesCards) and not isinstance(other, Enum):
        return "Write `c in RED` for a card set, and `c == Card('As')` for a card."
    if type(other) is int:
        return "Write CLUBS, DIAMONDS, HEARTS or SPADES."
    return _instead_of_word(other) if isinstance(other, str) else None


@lru_cache(maxsize=256)
def _instead_of_word(text: str) -> str | None:
    from difflib import get_close_matches

    if (meant := rank_or_suit(text)) is not None:
        return f"Compare with {meant!r}, without quotes."
    if folded(text) in ("red", "black", "face"):
        return f"Write `c in {folded(text).upper()}`."
    close = get_close_matches(folded(text)[:20], [*RANK_WORDS, *SUIT_WORDS], 1, 0.8) if len(text) > 4 else []
    return f"Compare with {rank_or_suit(close[0])!r}, without quotes." if close else None


class Rank(NamesCards, IntEnum):
    """A card's rank: an integer from TWO (2) to ACE (14). It also names the cards of that rank.

    >>> KING - 1 == QUEEN, Hand("Ks Kd 2c").count(KING)
    (True, 2)
    """

    TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(2, 15)

    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        if type(other) is Rank or type(other) is int:
            return int.__eq__(self, other)
        _check_comparable(self, other)
        return NotImplemented

    __ne__ = object.__ne__  # the opposite of `__eq__`, where int's would pass over it

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec[-1:].isalpha() and spec[-1] != "s" else self.name, spec)


@total_ordering
class Suit(NamesCards, SteadyHash, Enum):
    """A card's suit, in bridge order. It also names the cards of that suit.

    >>> CLUBS < SPADES, Hand("Ks Kd 2s").count(SPADES)
    (True, 2)
    """

    CLUBS, DIAMONDS, HEARTS, SPADES = range(1, 5)

    __hash__: Any = vars(SteadyHash)["__hash__"]  # which `__eq__` would hide

    def __init__(self, value: int) -> None:
        self.__hash__ = crc32(b"suit %d" % value).conjugate

    def __eq__(self, other: object) -> bool:
        if type(other) is Suit:
            return self is other
        _check_comparable(self, other)
        return NotImplemented

    def __lt__(self, other: "Suit") -> bool:
        return self._value_ < other._value_ if type(other) is Suit else NotImplemented

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


RANKS = TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = tuple(Rank)
SUITS = CLUBS, DIAMONDS, HEARTS, SPADES = tuple(Suit)


NO_RANK_ONE = "No card has the rank 1: an ace is 14. Write ACE."


def rank_or_suit(text: str) -> Rank | Suit | None:
    """What a word such as "A", "aces" or "hearts" spells."""
    word = folded(text)
    if word in RANK_SPELLINGS:
        return RANKS[RANK_LETTERS.index(RANK_SPELLINGS[word])]
    return SUITS[SUIT_LETTERS.index(SUIT_SPELLINGS[word])] if word in SUIT_SPELLINGS else None
