"""The players of a showdown or an equity: their names, their cards, and the checks on both."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from handquery.cards.deal import check_dealt_once
from handquery.cards.deck import STANDARD
from handquery.cards.hand import Hand
from handquery.errors import CardError, QueryError, near_misses
from handquery.poker.games.play import GameSpec, check_number
from handquery.queries.query import Query

T = TypeVar("T")
P = TypeVar("P")  # what a player holds

Players = Sequence[Any] | Mapping[Any, Any]


class Seats(Generic[P]):
    """Players in seat order, known by their names if they came as a mapping, and else by their seats."""

    def __init__(self, players: Players, read: Callable[[Any], P]) -> None:
        if isinstance(players, str | Hand | Query | set | frozenset) or not isinstance(players, Iterable):
            raise QueryError("players is a list of hands, such as ['As Ks', 'Qh Qd'], or a dict of them by name.")
        self.are_named = isinstance(players, Mapping)
        given = dict(players if isinstance(players, Mapping) else enumerate(players))
        if not 2 <= len(given) <= 10:
            raise QueryError(f"A table has 2 to 10 players, not {len(given)}. Give each hand as its own item.")
        self.names = list(given)
        if len({*map(str, given), "the board", "the dead cards"}) < len(given) + 2:
            raise QueryError("Two players' names read alike, or one is called the board or the dead cards. Rename one.")
        self.hands = [self._read(read, seat, cards) for seat, cards in enumerate(given.values())]

    def label(self, seat: int) -> str:
        return str(self.names[seat]) if self.are_named else f"seat {seat}"

    def keyed(self, values: list[T]) -> "list[T] | dict[Any, T]":
        return dict(zip(self.names, values, strict=True)) if self.are_named else values

    def named(self, seats: Iterable[int]) -> list[Any]:
        return [self.names[seat] for seat in seats]

    def seat_of(self, name: Any) -> int:
        if isinstance(name, bool) or name not in self.names:
            advice = near_misses(str(name), map(str, self.names)) if self.are_named else "Seats count from 0."
            raise QueryError(f"There is no player {name!r}. {advice}")
        return self.names.index(name)

    def check_dealt_once(self, others: Mapping[str, Hand]) -> None:
        held = {self.label(seat): hand for seat, hand in enumerate(self.hands) if isinstance(hand, Hand)}
        check_dealt_once({**held, **others}, STANDARD)

    def shown(self, seats: Sequence[int], game: GameSpec) -> list[Hand]:
        """The hands of those who show, if each has the right number of cards."""
        hands: list[Hand] = [held if isinstance(held := self.hands[seat], Hand) else Hand() for seat in seats]
        for seat, hand in zip(seats, hands, strict=True):
            check_number(hand, game.holes, f"The hand of {self.label(seat)}", game)
            if len(hand) != len(hands[0]):
                raise CardError(
                    f"The hand of {self.label(seat)} has {len(hand)} cards, but that of {self.label(seats[0])} "
                    f"has {len(hands[0])}. Give every player the same number."
                )
        return hands

    def _read(self, read: Callable[[Any], P], seat: int, cards: Any) -> P:
        try:
            return read(cards)
        except CardError as error:
            raise CardError(f"The hand of {self.label(seat)}: {error}") from None
