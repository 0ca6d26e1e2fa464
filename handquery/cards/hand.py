"""Hands."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from html import escape
from itertools import combinations
from sys import getrefcount
from types import CodeType, FunctionType
from typing import Any, TypeAlias
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike, NDArray

from handquery.basics.arguments import spelt_as
from handquery.cards import representations
from handquery.cards.card import Card, hash_of, name_of, place_of
from handquery.cards.deck import STANDARD, Deck, each_copy, stock_of
from handquery.cards.generator import checked_size
from handquery.cards.ranks import DIAMONDS, HEARTS, Rank, Suit
from handquery.cards.sets import Cards, CardSet, called_on
from handquery.cards.stock import Stock
from handquery.cards.views import are_apart, merged
from handquery.errors import CardError, ExpressionError, quoted, shorten
from handquery.formats.notation import lists_hands, write_names
from handquery.functions.recording import Reading, Recorder
from handquery.functions.verdicts import is_true

_CHECKED: WeakSet[CodeType] = WeakSet()

HandLike: TypeAlias = "Hand | str | Card | Iterable[Card | str]"


class Hand:
    """Some cards, in no particular order. It iterates by rank, then suit, highest first.

    Text is read in the standard deck unless another is given.

    >>> hand = Hand("10h As Kd Ah")
    >>> hand, hand.count(ACE), "As Kd" in hand
    (Hand('As Ah Kd Th'), 2, True)
    >>> hand - "As" + "2c"
    Hand('Ah Kd Th 2c')
    """

    __slots__ = ("_cards", "_deck")

    _cards: tuple[Card, ...] | Recorder
    _deck: Deck

    def __init__(self, cards: HandLike = "", deck: Deck | None = None) -> None:
        if deck is None:
            deck = cards._deck if isinstance(cards, Hand) else STANDARD
        stock = stock_of(deck)
        held = as_listed(cards, deck)
        if len(set(map(name_of, held))) < len(held) or not all(stock.copies[card.name] for card in held):
            _check_copies(held, stock)
        self._cards, self._deck = tuple(sorted(held, key=place_of)), deck

    @property
    def deck(self) -> Deck:
        """The deck that the hand came from. It plays no part in equality.

        >>> Hand("As As", STANDARD * 2).deck
        STANDARD * 2
        """
        return self._deck

    @property
    def ranks(self) -> tuple[Any, ...]:
        """The ranks held, with repeats, highest first. A joker has none.

        >>> Hand("2s Kd Kh").ranks
        (KING, KING, TWO)
        """
        cards = self._cards if isinstance(self._cards, tuple) else self._cards.reveal_groups("rank")
        ranks = [card.rank for card in cards if card.rank is not None]
        return tuple(ranks) if ranks else self._values(cards, "rank")  # which refuses a deck without ranks

    @property
    def suits(self) -> tuple[Any, ...]:
        """The suits held, with repeats, highest first, and so not in step with `ranks`.

        >>> Hand("2s Kd Kh").suits
        (SPADES, HEARTS, DIAMONDS)
        """
        cards = self._cards if isinstance(self._cards, tuple) else self._cards.reveal_groups("suit")
        return self._values(cards, "suit")

    @spelt_as("h.count(ACE | KING)")
    def count(self, cards: Cards) -> int:
        """How many of those cards the hand holds.

        >>> Hand("As Kd Th").count(RED)
        2
        """
        if type(cards) is not FunctionType:
            return self._count(self._deck._stock.members(cards))
        # In a scan the same lambda comes anew with each hand. Once it has been checked, it need see only these cards.
        if type(self._cards) is tuple and cards.__code__ in _CHECKED:
            return sum([is_true(called_on(card, cards)) for card in self._cards])
        number = self._count(self._deck._stock.members(cards))
        _CHECKED.add(cards.__code__)
        return number

    def where(self, cards: Cards) -> "Hand":
        """The hand of those of its cards.

        >>> Hand("As Kd Th").where(RED)
        Hand('Kd Th')
        """
        return hand_of(merged([self._cards], self._deck._stock.members(cards)), self._deck)

    def subhands(self, size: int, /) -> Iterator["Hand"]:
        """Every hand of that size within this one.

        >>> list(Hand("As Kd Th").subhands(2))
        [Hand('As Kd'), Hand('As Th'), Hand('Kd Th')]
        """
        return as_hands(combinations(self._cards, checked_size(size, "The size of a subhand")), self._deck)

    def to_arrays(self) -> tuple[list[int], list[int]]:
        """The ranks (2 to 14) and the suits (1 to 4) as two lists, in increasing rank.

        >>> Hand("Ad Qh 2c").to_arrays()
        ([2, 12, 14], [1, 3, 2])
        """
        return representations.to_arrays(self)

    @classmethod
    def from_arrays(cls, ranks: Iterable[int], suits: Iterable[int], deck: Deck = STANDARD) -> "Hand":
        """The hand with these ranks and suits, in any order.

        >>> Hand.from_arrays([12, 14, 2], [3, 2, 1])
        Hand('Ad Qh 2c')
        """
        return cls(representations.from_arrays(ranks, suits), deck)

    def to_matrix(self, totals: bool = False) -> NDArray[np.int64]:
        """A 13 by 4 array of counts, indexed [rank - 2, suit - 1]. With `totals`, a last column and row of sums.

        >>> Hand("Ad Ah 2c").to_matrix(totals=True)[12:].tolist()
        [[0, 1, 1, 0, 2], [1, 1, 1, 0, 3]]
        """
        return representations.to_matrix(self, totals)

    @classmethod
    def from_matrix(cls, matrix: ArrayLike, /, deck: Deck = STANDARD) -> "Hand":
        """The hand of a matrix, with or without its totals.

        >>> Hand.from_matrix(Hand("Ad Qh 2c").to_matrix())
        Hand('Ad Qh 2c')
        """
        return cls(representations.from_matrix(matrix, stock_of(deck).size), deck)

    def packed_ranks(self) -> int:
        """The ranks as one number: two decimal digits a card, highest first.

        >>> Hand("Js 8s 6s 3s 2s").packed_ranks()
        1108060302
        """
        return sum(rank * 100**place for place, rank in enumerate(self.to_arrays()[0]))

    def rank_mask(self) -> int:
        """A number with bit `rank - 1` set for each rank held.

        >>> bin(Hand("Js 8s 6s 3s 2s").rank_mask())
        '0b10010100110'
        """
        return sum(1 << (rank - 1) for rank in set(self.to_arrays()[0]))

    def __contains__(self, cards: Cards) -> bool:
        stock = stock_of(self._deck)
        return all(self._holds(*demand) for demand in wanted(requirement(cards), stock))

    def __add__(self, other: HandLike) -> "Hand":
        if isinstance(other, Hand) and other._deck._stock.longest > self._deck._stock.longest:
            return other + self
        if isinstance(other, Hand) and are_apart(self._cards, other._cards):
            return hand_of(merged([self._cards, other._cards]), self._deck)
        return Hand([*self, *as_listed(other, self._deck)], self._deck)

    def __sub__(self, other: HandLike) -> "Hand":
        left = Counter(self)
        left.subtract(as_listed(other, self._deck))
        for card, copies in left.items():
            if copies < 0:
                raise CardError(f"{quoted(card.name)} cannot be taken from {quoted(str(self))}, which lacks it.")
        return hand_of(tuple(left.elements()), self._deck)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    def __getitem__(self, position: int) -> Card:
        if isinstance(self._cards, Recorder) and type(position) is int and position == 0:
            return self._cards.first()
        return tuple(self._cards)[position]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise ExpressionError("A hand never equals text. Write h == Hand('As Kd'), or h in poker.Range('AA').")
        if isinstance(other, Hand):
            return tuple(self._cards) == tuple(other._cards)
        if isinstance(other, Card | Rank | Suit):
            raise ExpressionError(
                f"A hand never equals a {type(other).__name__.lower()}, even if it holds one card. A function is given "
                f"the hand, so write `{other!r} in h`, or has({other!r})."
            )
        if type(other) in (list, tuple, set, frozenset) and set(map(type, other)) in ({Card}, {str}):  # type: ignore[call-overload]
            raise ExpressionError(f"A hand never equals a {type(other).__name__}. Write h == Hand(cards).")
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(map(hash_of, self._cards)))

    def __str__(self) -> str:
        return write_names(list(map(name_of, self)), spaced=not stock_of(self._deck).own_names)

    def __repr__(self) -> str:
        return f"Hand({str(self)!r})"

    def _repr_html_(self) -> str:
        return f'<span style="font-size:1.1em">{" ".join(map(_card_html, self)) or "(no cards)"}</span>'

    def __reduce__(self) -> tuple[Any, ...]:
        return hand_of, (tuple(self._cards), self._deck)

    def _count(self, names: frozenset[str]) -> int:
        cards = self._cards if isinstance(self._cards, tuple) else self._cards.reveal(Reading.COUNT, names)
        return sum(map(names.__contains__, map(name_of, cards)))

    def _holds(self, names: frozenset[str], copies: int) -> bool:
        if isinstance(self._cards, Recorder) and self._deck._stock.repeats:  # then the count itself has no bound
            return sum(card.name in names for card in self._cards.reveal(Reading.ENOUGH, (names, copies))) >= copies
        return self._count(names) >= copies

    def _values(self, cards: tuple[Card, ...], attribute: str) -> tuple[Any, ...]:
        values, places = self._deck._stock.ladder(attribute)
        held = sorted([places[card.name] for card in cards if card.name in places])
        return tuple([values[place] for place in held])


def hand_of(cards: tuple[Card, ...] | Recorder, deck: Deck) -> Hand:
    """A hand of cards that are known to be the deck's, and in its order."""
    hand = object.__new__(Hand)
    hand._cards, hand._deck = cards, deck
    return hand


def as_hands(groups: Iterable[tuple[Card, ...]], deck: Deck) -> Iterator[Hand]:
    """`hand_of` for each group, without the cost of a call: a scan spends its time here."""
    new = object.__new__
    for cards in groups:
        hand = new(Hand)
        hand._cards = cards
        hand._deck = deck
        yield hand


def count_passing(groups: Iterable[tuple[Card, ...]], deck: Deck, test: Callable[[Hand], Any]) -> tuple[int, int]:
    """How many hands pass the test, and how many were judged before one gave an error or no plain truth value.

    Making a hand costs as much as a short test. So one that nobody has kept is filled again, as
    `itertools.combinations` does with its tuples.
    """
    hand, passed, failed = hand_of((), deck), 0, 0
    unshared = getrefcount(hand)
    with suppress(Exception):
        for hand._cards in groups:
            if (verdict := test(hand)) is True:
                passed += 1
            elif verdict is False:
                failed += 1
            else:
                break
            if getrefcount(hand) != unshared:
                hand = hand_of((), deck)
    return passed, passed + failed


def cards_of(hand: Hand) -> tuple[Card, ...] | Recorder:
    return hand._cards


def requirement(cards: Cards) -> Hand | CardSet:
    """One argument of `has`, or the left side of `in`."""
    if isinstance(cards, Hand):
        return cards
    if isinstance(cards, Iterable) and not isinstance(cards, str):
        raise ExpressionError(
            "A list could mean all of its cards or any of them. Write has(a, b) or has(*cards) for all, "
            "and has(CardSet([a, b])) for any."
        )
    if isinstance(cards, str) and "," in cards and lists_hands(cards):
        raise ExpressionError(
            f"{quoted(cards)} asks for all of these cards at once. For any one of these hands "
            'write has("AsKs") | has("AhKh"); for all the cards, leave out the commas.'
        )
    return CardSet(cards)


def wanted(cards: Hand | CardSet, stock: Stock) -> list[tuple[frozenset[str], int]]:
    """What it takes to have the cards: so many from each of these sets."""
    if isinstance(cards, Hand):
        return [(stock.members(card), copies) for card, copies in Counter(cards).items()]
    return stock.wanted(cards)


def as_listed(cards: HandLike, deck: Deck) -> list[Card]:
    """The deck's own cards, in the order given."""
    stock = stock_of(deck)
    if isinstance(cards, str):
        return stock.read(cards)
    if isinstance(cards, Card):
        return [stock.own(cards)]
    if not isinstance(cards, Iterable) or isinstance(cards, bytes):
        raise CardError(f'{shorten(repr(cards))} is not a hand. Write text such as "As Kd", or a list of cards.')
    held: list[Card] = []
    for card in each_copy(cards):
        if not isinstance(card, str | Card):
            raise CardError(f'{shorten(repr(card))} is not a card. Write text such as "As", or Card(ACE, SPADES).')
        held += as_listed(card, deck)
        if len(held) > stock.longest:
            break
    return held


def _check_copies(held: list[Card], stock: Stock) -> None:
    for name, times in Counter(map(name_of, held)).items():
        if times > stock.most[name]:
            raise CardError(
                f"{quoted(name)} appears {'once' if times == 1 else f'{times} times'}, but the deck holds "
                f"{stock.copies[name] or 'none'}. Remove it, or pass a deck with more copies as deck=."
            )


def _card_html(card: Card) -> str:
    style = "border:1px solid #bbb;border-radius:4px;padding:1px 4px;background:#fff;white-space:nowrap"
    colour = "#c00" if card.suit is HEARTS or card.suit is DIAMONDS else "#000"
    is_standard = isinstance(card.suit, Suit) and len(card.name) == 2
    face = card.name[0].replace("T", "10") + "♣♦♥♠"[card.suit.value - 1] if is_standard else escape(card.name)
    return f'<span style="{style};color:{colour}">{face}</span>'
