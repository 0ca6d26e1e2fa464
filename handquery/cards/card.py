"""One card."""

from collections.abc import Iterable, Mapping
from numbers import Real
from operator import attrgetter
from typing import Any, NoReturn
from zlib import crc32

from handquery.cards.ranks import RANKS, SUITS, NamesCards, Rank, Suit
from handquery.errors import CardError, ExpressionError, quoted
from handquery.formats.notation import JOKER_NAME, RANK_LETTERS, SUIT_LETTERS, folded, read_names
from handquery.functions.trust import PlainData


class Card(NamesCards, PlainData):
    """One card: `.rank`, `.suit`, `.name`, `.tags`, and any attribute that its deck gave it.

    >>> card = Card("10h")
    >>> str(card), card.rank, card.suit, card == Card(TEN, HEARTS)
    ('Th', TEN, HEARTS, True)
    """

    __slots__ = ("__dict__", "_hash", "_place", "name", "rank", "suit", "tags")

    name: str
    rank: Any
    suit: Any
    tags: frozenset[str]
    _hash: int
    _place: tuple[Any, ...]

    def __new__(cls, rank: "str | Rank | Card", suit: Suit | None = None) -> "Card":
        if isinstance(rank, Card) and suit is None:
            return rank
        if isinstance(rank, str) and suit is None:
            names = read_names(rank, {})
            if len(names) != 1:
                raise CardError(f"{quoted(rank)} is {len(names)} cards, not one. Write Hand(...) for several.")
            return NOTATED[names[0]]
        if not (isinstance(rank, int) and rank in RANKS and isinstance(suit, Suit)):
            raise CardError(f'Card({rank!r}, {suit!r}) is not a card. Write Card("As") or Card(ACE, SPADES).')
        return NOTATED[_short_name(rank, suit)]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A card cannot be changed. Give cards attributes with Deck.product, or tags with Deck.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Card):
            return self is other or (self.name == other.name and self._place == other._place)
        if isinstance(other, str | NamesCards):
            raise ExpressionError(
                f"A card never equals {other!r}. Write c == Card('As'), c.rank == ACE or c in CardSet('Forest'). "
                "In a shuffle or a window, which is a tuple of cards, write any(c.rank == ACE for c in cards)."
            )
        return NotImplemented

    def __lt__(self, other: "Card") -> bool:
        return self._place > other._place if isinstance(other, Card) else NotImplemented

    def __le__(self, other: "Card") -> bool:
        return self._place >= other._place if isinstance(other, Card) else NotImplemented

    def __bool__(self) -> bool:
        return True

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Card({self.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        if NOTATED.get(self.name) is self:
            return Card, (self.name,)
        return make_card, (self.name, vars(self) | attributes_of(self), self.tags)


place_of = attrgetter("_place")  # the sort key of hands and decks, highest card first
name_of, hash_of = attrgetter("name"), attrgetter("_hash")


# Every name, tag and value that a card has had. A card does not know its deck, so only this can tell that the word in
# `card in CardSet("haerts")` is no other card's either. It decides an error, and never an answer.
WORDS_IN_USE: set[str] = set()


def make_card(name: str, attributes: Mapping[str, Any], tags: Iterable[str] = ()) -> Card:
    """A card of any deck."""
    card, tags = object.__new__(Card), frozenset(tags)
    WORDS_IN_USE.update(map(folded, [name, *tags, *map(str, attributes.values())]))
    rank, suit = attributes.get("rank"), attributes.get("suit")
    others = tuple((key, repr(attributes[key])) for key in sorted(attributes) if attributes[key] is not None)
    place = (highest_first(rank), highest_first(suit), name.casefold(), name, others)
    fields = {"rank": None, "suit": None, **attributes, "name": name, "tags": tags}
    for field, value in (fields | {"_hash": crc32(name.encode(errors="replace")), "_place": place}).items():
        object.__setattr__(card, field, value)
    return card


def card_with(attributes: Mapping[str, Any]) -> Card:
    """The card that has these attributes, named after them."""
    rank, suit = attributes.get("rank"), attributes.get("suit")
    if len(attributes) == 2 and isinstance(rank, Rank) and isinstance(suit, Suit):
        return Card(rank, suit)
    return make_card("-".join(map(_word, attributes.values())), attributes)


def attributes_of(card: Card) -> dict[str, Any]:
    every = {"rank": card.rank, "suit": card.suit, **vars(card)}
    return {attribute: value for attribute, value in every.items() if value is not None}


def is_joker(card: Card) -> bool:
    return card.rank is None and card.name.casefold() == JOKER_NAME.casefold()


def highest_first(value: object) -> tuple[int, Any]:
    """A sort key for the values of any attribute, however mixed."""
    if isinstance(value, Suit):
        return 0, -value.value
    if isinstance(value, Real):
        return 1, -value
    return (3, "") if value is None else (2, str(value))


def _word(value: object) -> str:
    if isinstance(value, Rank):
        return RANK_LETTERS[value - 2]
    return value.name.lower() if isinstance(value, Suit) else str(value)


def _short_name(rank: int, suit: Suit) -> str:
    return RANK_LETTERS[rank - 2] + SUIT_LETTERS[suit.value - 1]


NOTATED = {
    _short_name(rank, suit): make_card(_short_name(rank, suit), {"rank": rank, "suit": suit})
    for rank in reversed(RANKS)
    for suit in reversed(SUITS)
} | {JOKER_NAME: make_card(JOKER_NAME, {})}
