"""Piles, and the hands that come out of them. Both are hands that know only how many they hold of each kind.

Counting them or testing for a card splits the kinds directly. Any other reading goes through `Hand`, which finds a
recorder in place of the cards, and the observer of that splits them.
"""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf
from typing import Any, NoReturn, Self

from handquery.cards.card import Card
from handquery.cards.deck import Deck
from handquery.cards.generator import checked_size
from handquery.cards.hand import Hand, HandLike, as_listed
from handquery.cards.ranks import NamesCards
from handquery.cards.sets import Cards
from handquery.cards.slips.spies import Showing, Shown
from handquery.engine.steps.chance import AtRandom, EveryWay, never_ends
from handquery.engine.steps.kinds import FULL, MOST_OF_A_KIND, Kinds
from handquery.engine.steps.simulation import Simulation
from handquery.errors import QueryError, counted, shorten
from handquery.functions.recording import Observer, Recorder, View
from handquery.functions.trust import PlainData

MOST_READINGS = 1_000_000  # in one run of a step


class Table(PlainData):
    """What the piles of one simulation share while a step or a question runs."""

    chance: EveryWay | AtRandom
    observer: Observer

    def __init__(self, simulation: Simulation, kinds: Kinds, showing: Showing | None = None) -> None:
        self.simulation, self.deck, self.kinds, self.showing = simulation, simulation.deck, kinds, showing
        self.heap, self.pile = (_ShownHeap, _ShownPile) if showing else (Heap, Pile)
        self.patience: float = inf  # the readings that are left before a step is taken to be endless
        self.lent: list[tuple[Pile, int]] = []  # the piles whose cards a sum took to another, as they were then

    def bear(self) -> None:
        self.patience -= 1
        if self.patience < 0:
            raise never_ends(f"used t {MOST_READINGS:,} times")


class Heap(Hand):
    __slots__ = ("_packed", "_sources", "_table")

    def __init__(self, table: Table, packed: int, sources: tuple["Pile", ...] = ()) -> None:
        self._table, self._packed, self._sources = table, packed, sources

    @property
    def _deck(self) -> Deck:  # type: ignore[override]
        return self._table.deck

    @property
    def _cards(self) -> tuple[Card, ...] | Recorder:  # type: ignore[override]
        table = self._table
        table.bear()
        cards = table.kinds.cards(self._packed)
        return cards if table.kinds.are_apart else Recorder(cards, View((*table.simulation.piles,)[:1]), table.observer)

    def _remembered(self, expression: Hashable, find: Callable[[Hand], Any]) -> Any:
        self._table.bear()
        return self._table.kinds.value((expression, self._packed), partial(find, self))

    def __len__(self) -> int:
        self._table.bear()
        return self._packed % FULL

    def count(self, cards: Cards) -> int:
        self._table.bear()
        return (self._packed & self._table.kinds.mask(cards)) % FULL

    def __contains__(self, cards: Cards) -> bool:
        self._table.bear()
        for mask, copies in self._table.kinds.demands(cards):  # noqa: SIM110, as all() takes twice as long
            if (self._packed & mask) % FULL < copies:
                return False
        return True

    def where(self, cards: Cards) -> Hand:
        return self._table.heap(self._table, self._packed & self._table.kinds.mask(cards))

    def __add__(self, other: HandLike) -> Hand:
        sources = [pile for each in (self, other) if isinstance(each, Heap) for pile in each._piles()]
        return self._table.heap(self._table, self._plus(other), tuple(sources))

    def __radd__(self, other: object) -> Hand:
        if not isinstance(other, Hand | list):
            raise QueryError(
                f"Cards cannot be added to {shorten(repr(other))}, which is a plain value. Start a pile as a list or a "
                "Hand, as in piles(hand=[]), or add their number, as in t.drawn += len(cards)."
            )
        return self + other

    def _plus(self, other: HandLike) -> int:
        table = self._table
        is_ours = isinstance(other, Heap) and other._table is table
        packed = self._packed + (other._packed if is_ours else table.kinds.packed(as_listed(other, table.deck)))  # type: ignore[union-attr]
        if packed & table.kinds.overflow:
            raise QueryError(
                f"A pile has grown to {MOST_OF_A_KIND:,} cards. Move cards with draw(), or count in a value."
            )
        return packed

    def _piles(self) -> tuple["Pile", ...]:
        return self._sources

    def draw(self, *_: Any, **__: Any) -> Hand:
        raise QueryError(
            "Only a pile can be drawn from, and only in a step. Draw in a function that is given to then(...), and to "
            "draw from cards that were drawn, put them on a pile first, as in t.top += t.deck.draw(3)."
        )

    draw_all = draw


class Pile(Heap):
    __slots__ = ()

    def draw(self, n: int = 1, cards: "Cards | None" = None) -> Hand:
        table = self._table
        table.bear()
        among = self._packed if cards is None else self._packed & table.kinds.mask(cards)
        if type(n) is not int or not 0 <= n <= among % FULL:
            n = _checked(n, among % FULL, cards)
        taken = table.chance.taken(among, n)
        self._packed -= taken
        return table.heap(table, taken)

    def draw_all(self, cards: "Cards | None" = None) -> Hand:
        table = self._table
        table.bear()
        taken = self._packed if cards is None else self._packed & table.kinds.mask(cards)
        self._packed -= taken
        return table.heap(table, taken)

    def __iadd__(self, cards: HandLike) -> Self:
        if type(cards) is not Heap or cards._sources:  # cards that were just drawn need no check
            if isinstance(cards, Pile):
                raise in_two_places()
            self.note_sources(cards)
        self._packed = self._plus(cards)
        return self

    def note_sources(self, cards: object, replaced: "Pile | None" = None) -> None:
        if isinstance(cards, Heap) and cards._sources:
            self._table.lent += [(pile, pile._packed) for pile in cards._sources if pile is not replaced]

    def _piles(self) -> tuple["Pile", ...]:
        return (self,)

    def __getitem__(self, position: int) -> Card:
        if isinstance(position, slice):
            raise QueryError("A pile has no order, and so no top. Write t.deck.draw(3), or sorted(t.hand, key=...).")
        return super().__getitem__(position)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"A pile has no {name}. Cards leave it by draw(n, cards) or draw_all(cards), and join it by +=. "
            "It has no order, so it needs no shuffling."
        )


class _ShownHeap(Shown, Heap):
    __slots__ = ()
    _showing = property(lambda self: self._table.showing)


class _ShownPile(_ShownHeap, Pile):
    __slots__ = ()


def _checked(number: Any, held: int, cards: "Cards | None") -> int:
    if isinstance(number, str | NamesCards | Hand) or callable(number):
        raise QueryError(f"draw() takes a number first, and then the cards. Write draw(1, {shorten(repr(number))}).")
    if (number := checked_size(number, "The number of cards to draw")) > held:
        among = "" if cards is None else f" of {shorten(repr(cards))}"
        raise QueryError(
            f"A step draws {counted(number, 'card')} from a pile that holds {held}{among}. Test for that first, as in "
            "`if len(t.deck) >= 2` or `if 'land' in t.deck`."
        )
    return int(number)


def in_two_places() -> QueryError:
    return QueryError(
        "A pile was added to another or kept under two names, so its cards would lie in two places. Move them with "
        "draw_all(), as in t.deck += t.hand.draw_all()."
    )
