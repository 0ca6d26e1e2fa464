"""The `t` that a step or a question is given. Between runs it is a tuple: each pile packed, and then each value."""

from collections.abc import Collection, Hashable, Iterable
from html import escape
from random import Random
from typing import Any

from toolz import dissoc

from handquery.basics.terminal import printable
from handquery.cards.card import Card
from handquery.cards.deal import Deal, UnknownPartError
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand
from handquery.cards.ranks import NamesCards
from handquery.cards.slips.spies import Showing
from handquery.engine.probing.plain_values import is_plain
from handquery.engine.steps.chance import AtRandom
from handquery.engine.steps.heaps import MOST_READINGS, Heap, Pile, Table, in_two_places
from handquery.engine.steps.kinds import Kinds
from handquery.engine.steps.simulation import Simulation
from handquery.errors import QueryError, near_misses, shorten
from handquery.expressions.lowered.values import identity

Frozen = tuple[Any, ...]
_SIMPLE = frozenset([int, bool, str, type(None)])
_set = object.__setattr__


class State(Deal):
    """Each pile and each value is an attribute."""

    __slots__ = ("__dict__", "_begun", "_table")
    _begun: Frozen
    _table: Table

    def __init__(self, table: Table, frozen: Frozen) -> None:
        _set(self, "_table", table)
        _set(self, "_begun", frozen)
        own, simulation, kind = self.__dict__, table.simulation, table.pile if type(self) is Open else table.heap
        for name, packed in zip(simulation.piles, frozen, strict=False):
            own[name] = kind(table, packed)
        if simulation.values:
            own.update(zip(simulation.values, frozen[len(own) :], strict=False))

    @property
    def _deck(self) -> Deck:  # type: ignore[override]
        return self._table.deck

    @property
    def _parts(self) -> dict[str, Hand]:  # type: ignore[override]
        return {name: self.__dict__[name] for name in self._table.simulation.piles}

    def _shown_by(self, showing: Showing) -> "State":
        """As it began, with cards that are spies."""
        simulation, kinds = self._table.simulation, self._table.kinds
        table = Table(simulation, Kinds(kinds.stock, are_apart=True), showing)
        table.chance, table.patience = AtRandom(table.kinds, Random(0)), MOST_READINGS / 100
        piles = [table.kinds.packed(kinds.cards(packed)) for packed in self._begun[: len(simulation.piles)]]
        return type(self)(table, (*piles, *self._begun[len(piles) :]))

    def __getitem__(self, name: str) -> Any:
        if name not in self.__dict__:
            raise self._unknown(name)
        return self.__dict__[name]

    def __setattr__(self, name: str, value: Any) -> None:
        raise QueryError("A question only reads t. Change it in a step that is given to then(...).")

    def __dir__(self) -> list[str]:
        return ["cards", *self.__dict__]

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        return f"State({', '.join(f'{name}={each!r}' for name, each in vars(self).items())})"

    def __str__(self) -> str:
        width = max(map(len, vars(self)))
        return printable("\n".join(f"{name:{width}}  {each}".rstrip() for name, each in vars(self).items()))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def __reduce__(self) -> tuple[Any, ...]:
        piles = {name: tuple(pile) for name, pile in self._parts.items()}
        return _at_start, (Simulation(self._deck, piles, dissoc(vars(self), *piles)),)

    def _unknown(self, name: str) -> QueryError:
        return UnknownPartError(
            f"There is no pile or value {name!r}. {near_misses(str(name), vars(self))} Each is named in piles(...)."
        )


class Open(State):
    """A state that a step may change."""

    __slots__ = ()

    def __setattr__(self, name: str, value: Any) -> None:
        if value is not self.__dict__.get(name, State):
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        own, table = self.__dict__, self._table
        if name not in own:
            raise self._unknown(name)
        table.bear()
        own[name] = self._as_pile(name, value) if name in table.simulation.piles else as_value(name, value, table)

    def _as_pile(self, name: str, cards: Any) -> Pile:
        if isinstance(cards, Pile):
            return cards
        if not isinstance(cards, Hand | list | Deck):
            raise QueryError(f"{name} is a pile, and cannot become {shorten(repr(cards))}. Give it a Hand or a list.")
        pile = self._table.pile(self._table, 0)
        pile._packed = pile._plus(cards)
        pile.note_sources(cards, replaced=self.__dict__[name])
        return pile

    def frozen(self) -> Frozen:
        table, held = self._table, list(self.__dict__.values())
        piles = held[: len(table.simulation.piles)]
        places = set(map(id, piles))
        if len(places) < len(piles):
            raise in_two_places()
        while table.lent:
            pile, packed = table.lent.pop()
            if id(pile) in places and packed and pile._packed == packed:
                raise in_two_places()
        return _frozen([pile._packed for pile in piles], held[len(piles) :])


def _frozen(piles: Iterable[int], values: Collection[Any]) -> Frozen:
    """It ends with marks that keep apart the states whose values are equal but not alike, as 1 and True are."""
    marks = [(place, identity(value)) for place, value in enumerate(values) if type(value) is not int]
    return *piles, *values, *marks


def start_of(table: Table) -> Frozen:
    return _frozen(map(table.kinds.packed, table.simulation.piles.values()), table.simulation.values.values())


def _at_start(simulation: Simulation) -> State:
    table = Table(simulation, Kinds(stock_of(simulation.deck), are_apart=True))
    return State(table, start_of(table))


def as_value(name: str, value: Any, table: Table | None = None) -> Any:
    """Many states share one value, so it must be something that no step can change."""
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, Pile):
        raise in_two_places()
    if isinstance(value, Card | Hand):
        if table:
            table.kinds.tell_all_apart()
        return Hand(value) if isinstance(value, Heap) else value
    if isinstance(value, tuple | frozenset):
        held = [as_value(name, each, table) for each in value]
        return tuple(held) if type(value) is tuple else value
    if is_plain(value) or callable(value) or isinstance(value, NamesCards):
        return value
    if not isinstance(value, Hashable) or type(value).__hash__ is object.__hash__ or hasattr(value, "__dict__"):
        raise QueryError(
            f"{name} is no pile, so it must be a value that cannot change, and {shorten(repr(value))} can. Use a "
            "number, text, a tuple or a frozenset, as in t.seen += (rank,). A pile starts as a list of cards."
        )
    return value
