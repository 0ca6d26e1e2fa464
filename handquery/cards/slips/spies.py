"""Cards that note what they are compared with, and hands that show their cards in another order.

A set never asks a rank whether it equals "J", since their hashes differ. So a spy can be told to hash as "J" does. If
it is then compared with "J", the function has looked for a rank among text.

Our own code is shown the real thing, and a spy equals nothing once its call is over, so no cache is spoilt by one.
"""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar, copy_context
from enum import Enum
from functools import partialmethod
from operator import ge, gt, le, lt
from types import CodeType
from typing import Any, NamedTuple, Self

from handquery.cards.card import Card
from handquery.cards.deal import Deal
from handquery.cards.hand import Hand
from handquery.cards.ordered import Drawn, Shuffle
from handquery.cards.patterns import Pattern
from handquery.cards.ranks import NamesCards, Rank, Suit
from handquery.cards.slips.objections import (
    Objection,
    RefusedBy,
    ToKeyOfMember,
    Words,
    to_key_of_card,
    to_key_of_hand,
    to_key_of_pattern,
    to_key_of_rank,
    to_key_of_suit,
    to_sorted_values,
    to_tags,
)
from handquery.errors import Slip
from handquery.functions.guards import Scale
from handquery.functions.recording import unobserved
from handquery.functions.trust import Cached, is_our_module

_Site = tuple[CodeType, int]  # an instruction
_Check = Callable[[Any], None] | None
_WORN: ContextVar["Disguise | None"] = ContextVar("worn", default=None)


class Compared(NamedTuple):
    real: Any
    objection: Objection
    other: Any
    site: _Site


class Showing:
    """A way to show a function its arguments. This one shows each hand in another order, or only these parts."""

    def __init__(
        self, arrange: Callable[[list[Card]], Iterable[Card]] = list, parts: Collection[str] | None = None
    ) -> None:
        self._arrange, self._parts, self.was_sliced = arrange, parts, False

    def call(self, function: Any, arguments: Sequence[Any]) -> Any:
        """Gives the result in a list, or None for an error. If that matters, the real call has raised it."""
        try:
            return [(function.__wrapped__ if type(function) is Cached else function)(*map(self.of, arguments))]
        except Slip:
            raise
        except Exception:
            return None

    def of(self, value: Any) -> Any:
        if type(value) in (Hand, Drawn):
            return _ShownHand.of(value, self)
        if not isinstance(value, Deal):
            return value
        if shown_by := getattr(value, "_shown_by", None):  # as the state of a simulation is
            return shown_by(self)
        shown = object.__new__(_ShownDeal)
        shown._deck, shown._showing = value._deck, self
        shown._parts = {
            n: self.of(h) if self._parts is None or n in self._parts else h for n, h in value._parts.items()
        }
        return shown

    def cards(self, hand: Hand) -> list[Any]:
        return list(map(self.of, self._arrange(list(hand._cards))))

    def values(self, hand: Hand, attribute: str, values: tuple[Any, ...]) -> tuple[Any, ...]:
        return values

    def result(self, value: Any, check: _Check, no_order: str = "", scales: Iterable[Scale] = ()) -> Any:
        """What an expression gives for the hand, or what it counts. `check` refuses what that is never equal to."""
        return value


class Disguise(Showing):
    """Shows spies. Those whose objection is among the `keys` hash as its key does."""

    def __init__(self, words: Callable[[str], Words], keys: Mapping[Objection, object]) -> None:
        super().__init__()
        self.words, self.keys, self.is_on = words, keys, True
        self.compared: list[Compared] = []
        self.hashed: dict[Objection, None] = {}
        self.taken: list[tuple[Hand, str, int, _Site]] = []  # the places that were read of h.ranks and h.suits
        self.slips: list[str] = []
        self.subtracts = False  # from a rank, which may then give 1
        self.scales: set[Scale] = set()  # of the expressions that were called
        self.ordered: list[tuple[Any, Any]] = []  # pairs of constants

    def call(self, function: Any, arguments: Sequence[Any]) -> Any:
        (context := copy_context()).run(_WORN.set, self)
        return context.run(super().call, function, arguments)

    def of(self, value: Any) -> Any:
        if isinstance(value, Card):
            return self._spy(_CardSpy(), value, to_key_of_card)
        if isinstance(value, Rank):
            return self._spy(_RankSpy(value), value, to_key_of_rank)
        if isinstance(value, Suit):
            return self._spy(_Proxy(), value, to_key_of_suit)
        if isinstance(value, Pattern):
            return self._spy(_TupleSpy(value), value, to_key_of_pattern)
        if type(value) in (Hand, Drawn):
            return self._spy(_HandSpy.of(value, self), super().of(value), to_key_of_hand)
        if type(value) in (tuple, list, Shuffle):
            return (list if type(value) is list else tuple)(map(self.of, value))
        return super().of(value)

    def attribute(self, name: str, value: Any) -> Any:
        """Of a card. A card without tags is given one that equals nothing, to see what is sought among them."""
        if name == "tags":
            self.hashed[self.words(name).to_word] = None
            tags = [self._word(name, tag) for tag in value or [""] * (self.words(name).to_word in self.keys)]
            return self._spy(_TagsSpy(tags), value, to_tags)
        return self._word(name, value) if type(value) is str else self.of(value)

    def _word(self, attribute: str, text: str) -> Any:
        words = self.words(attribute)
        return self._spy(_WordSpy(text), text, words.to_word, to_piece=words.to_piece)

    def values(self, hand: Hand, attribute: str, values: tuple[Any, ...]) -> Any:
        return self._spy(_SortedSpy(map(self.of, values)), values, to_sorted_values, source=(hand, attribute))

    def result(self, value: Any, check: _Check, no_order: str = "", scales: Iterable[Scale] = ()) -> Any:
        self.scales.update(scales)
        if isinstance(value, Enum) and not isinstance(value, NamesCards):
            return self._spy(_Proxy(), value, ToKeyOfMember(value.__objclass__))  # type: ignore[attr-defined]
        if not check or type(value) not in (int, str):
            return self.of(value)
        kind = _NumberSpy if type(value) is int else _TextSpy
        return self._spy(kind(value), value, RefusedBy(check), no_order=no_order)

    def _spy(self, spy: "_Spy", real: object, objection: Objection, **more: object) -> Any:
        vars(spy).update(_real=real, _disguise=self, _objection=objection, **more)
        return spy


def note_ordered(one: object, other: object) -> None:
    """For a constant that games put in different orders, when it is compared with another and so no spy is asked."""
    if disguise := _WORN.get():
        disguise.ordered.append((one, other))


def _real(value: Any) -> Any:
    return value._real if issubclass(type(value), _Spy) else value


def _caller() -> _Site | None:
    """Of the method that asks. None if that is our own code."""
    frame = sys._getframe(2)
    is_ours = is_our_module(frame.f_globals) and frame.f_code is not Showing.call.__code__
    return None if is_ours else (frame.f_code, frame.f_lasti)


class _Spy:
    _real: Any
    _disguise: Disguise
    _objection: Objection

    def __hash__(self) -> int:
        disguise, is_for_a_user = self._disguise, _caller() is not None
        if is_for_a_user:
            disguise.hashed[self._objection] = None
        wears_a_key = is_for_a_user or isinstance(self, _WordSpy)
        return hash(disguise.keys.get(self._objection, self._real) if wears_a_key else self._real)

    def __eq__(self, other: object) -> bool:
        return self._is_equal(other, _caller())

    def __ne__(self, other: object) -> bool:
        return not self._is_equal(other, _caller())

    def _is_equal(self, other: object, site: _Site | None) -> bool:
        if site and self._disguise.is_on and other is _real(other):
            self._disguise.compared.append(Compared(self._real, self._objection, other, site))
        return self._disguise.is_on and bool(self._real == _real(other))


class _Proxy(_Spy):
    __class__ = property(lambda self: type(self._real))  # so that isinstance holds

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def _pass_on(self, name: str, *arguments: Any) -> Any:
        return getattr(self._real, name)(*map(_real, arguments))


# Python would not ask `__getattr__` for these.
for _name in "str", "repr", "format", "lt", "le", "gt", "ge", "or", "and", "invert", "bool":
    setattr(_Proxy, f"__{_name}__", partialmethod(_Proxy._pass_on, f"__{_name}__"))


class _CardSpy(_Proxy):
    def __hash__(self) -> int:
        """Never the real card's, so that a function with a cache is run."""
        self._disguise.hashed[to_key_of_card] = None
        return hash(self._disguise.keys.get(to_key_of_card, id(self)))

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._real, name)
        return self._disguise.attribute(name, value) if _caller() else value


class _RankSpy(_Proxy, int):
    def __sub__(self, other: Any) -> Any:
        self._disguise.subtracts = True
        return int(self) - other

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)

    def __mod__(self, other: Any) -> Any:
        return (self - 0) % other


class _TupleSpy(_Spy, tuple[Any, ...]):
    """A pattern of counts, or the sorted values of a hand."""


class _SortedSpy(_TupleSpy):
    source: tuple[Hand, str]

    def __iter__(self) -> Iterator[Any]:
        for place, value in enumerate(tuple.__iter__(self)):
            self._note(place, _caller())
            yield value

    def __getitem__(self, place: Any) -> Any:
        if type(place) is slice and place.step is None:
            return self._disguise.values(*self.source, self._real[place])
        self._note(place, _caller())
        return tuple.__getitem__(self, place)

    def _note(self, place: int, site: _Site | None) -> None:
        self._disguise.taken += [(*self.source, place, site)] if site else []

    def _is_equal(self, other: Any, site: _Site | None) -> bool:
        for own, its in zip(tuple.__iter__(self), other if type(other) is tuple else (), strict=False):
            if issubclass(type(own), _Spy):
                _Spy._is_equal(own, its, site)
        return super()._is_equal(other, site)


class _TagsSpy(_Spy, frozenset[Any]):
    """The tags of a card."""


class _WordSpy(_Spy, str):
    to_piece: Objection

    def __contains__(self, piece: Any) -> bool:
        return self._noting(piece) in self._real

    def startswith(self, piece: Any, *more: Any) -> bool:
        return bool(self._real.startswith(self._noting(piece), *more))

    def _noting(self, piece: Any) -> Any:
        self._disguise.slips += filter(None, [self.to_piece(piece)])
        return piece


class _ResultSpy(_Spy):
    no_order: str

    def _ordered(self, other: Any, operation: Callable[[Any, Any], bool]) -> bool:
        if other is _real(other):
            self._disguise.slips += filter(None, [self.no_order or self._objection(other)])
        return operation(self._real, _real(other))

    __lt__, __le__, __gt__, __ge__ = [
        partialmethod(_ordered, operation=lt),
        partialmethod(_ordered, operation=le),
        partialmethod(_ordered, operation=gt),
        partialmethod(_ordered, operation=ge),
    ]


class _NumberSpy(_ResultSpy, int):
    """A count, or a number that an expression gives."""


class _TextSpy(_ResultSpy, str):
    """Text that an expression gives, such as the name of a starting hand."""


class Shown(Hand):
    """A hand that gives its cards and their values through a showing."""

    __slots__ = ()
    _showing: Showing

    def __iter__(self) -> Iterator[Card]:
        return iter(self._showing.cards(self) if _caller() else self._cards)

    def __getitem__(self, place: Any) -> Any:
        self._showing.was_sliced |= type(place) is slice
        return tuple(self._showing.cards(self))[place]

    @property
    def ranks(self) -> tuple[Any, ...]:
        return self._showing.values(self, "rank", super().ranks)

    @property
    def suits(self) -> tuple[Any, ...]:
        return self._showing.values(self, "suit", super().suits)

    def count(self, cards: Any) -> Any:
        check = self._deck._stock.plural_check(cards) if type(cards) is str else None
        return self._showing.result(super().count(_real(cards)), check)

    def where(self, cards: Any) -> Any:
        return self._showing.of(super().where(_real(cards)))

    def subhands(self, size: int, /) -> Iterator[Hand]:
        return map(self._showing.of, super().subhands(size))

    def __contains__(self, cards: Any) -> bool:
        return super().__contains__(_real(cards))

    def __add__(self, other: Any) -> Any:
        return self._showing.of(super().__add__(other))


class _ShownHand(Shown):
    __slots__ = ("_showing",)

    @classmethod
    def of(cls, hand: Hand, showing: Showing) -> Self:
        shown = object.__new__(cls)
        shown._cards, shown._deck, shown._showing = unobserved(hand._cards), hand._deck, showing
        return shown


class _HandSpy(_Spy, _ShownHand):
    """A hand that is sought in a set or a dict."""


class _ShownDeal(Deal):
    __slots__ = ("_showing",)
    _showing: Showing

    @property
    def cards(self) -> Any:
        return self._showing.of(super().cards)
