"""The result of an equity: from the weight of each outcome to each player's share of the pot."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from html import escape
from typing import Any

from handquery.basics.exact import Exact
from handquery.cards.hand import Hand
from handquery.errors import counted, shorten
from handquery.poker.equities.by_hand import SharesByHand
from handquery.poker.equities.outcomes import shares_in
from handquery.poker.games.play import GameSpec
from handquery.poker.games.seats import Seats
from handquery.results.estimate import figures_of, wilson
from handquery.results.figures import percent
from handquery.results.grid import Grid
from handquery.results.table import Table


def _winnings(outcomes: Mapping[int, int], seat: int, players: int) -> Any:
    """One player's: the weight of the deals won whole and in part, and of the pots won, in all and by each side."""
    won: Any = Counter()
    for outcome, weight in outcomes.items():
        high, low = shares_in(outcome, seat, players)
        if share := high + low:
            won["wins all" if share == 1 else "wins part"] += weight
            won.update({"pot share": weight * share, "by high": weight * high, "by low": weight * low})
    return won


class Equity:
    """Over `.total` deals, each player's `.wins` of the whole pot, `.ties` for part of it, and `.shares` of it."""

    def __init__(
        self,
        game: GameSpec,
        seats: Seats[Any],
        board: Hand,
        outcomes: Mapping[int, int],
        scale: int,
        is_estimate: bool,
        by_hand: Callable[[int], SharesByHand],
    ) -> None:
        self._by_hand = by_hand
        self._game, self._seats, self._board, self._is_estimate = game, seats, board, is_estimate
        self._total = sum(weight for outcome, weight in outcomes.items() if outcome)
        self._winnings = [_winnings(outcomes, seat, len(seats.names)) for seat in range(len(seats.names))]

        def unscaled(weight: int) -> int | Fraction:
            return weight if is_estimate or scale == 1 else Exact(weight, scale)

        self.total = unscaled(self._total)
        self.wins = seats.keyed([unscaled(each["wins all"]) for each in self._winnings])
        self.ties = seats.keyed([unscaled(each["wins part"]) for each in self._winnings])
        pots = [each["pot share"] for each in self._winnings]
        # A share varies no more than a coin does, so Wilson's interval is on the safe side.
        self._shares: list[Any] = [
            wilson(float(each), self._total) if is_estimate else Exact(each, self._total) for each in pots
        ]
        self.shares = seats.keyed(list(self._shares))

    def by_hand(self, player: Any = 0) -> Table:
        """Each hand that the player can hold, with its share of the pot, and the best first. `plot()` gives the grid.

        The player is a name, or a seat from 0. The deals are counted again, so keep the table if you use it twice.

        >>> poker.equity(["AKs", "QQ, AQs"], "Td 9d 5c 2h").by_hand()["Ad Kd"]
        Fraction(71, 132)
        """
        is_a_seat = type(player) is int and player not in self._seats.names and 0 <= player < len(self._shares)
        seat = player if is_a_seat else self._seats.seat_of(player)
        hand = self._seats.hands[seat]
        return SharesByHand({hand: self._shares[seat]}, [1]) if isinstance(hand, Hand) else self._by_hand(seat)

    def __repr__(self) -> str:
        return f"{self._title()}\n{self._grid().text()}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._title())}</p>{self._grid().html()}"

    def _title(self) -> str:
        start = f" after {self._board}" if self._board else (" before the flop" if self._game.board else "")
        are_known = self._game.board and all(isinstance(hand, Hand) for hand in self._seats.hands)
        if self._is_estimate:
            return f"{self._game.name}{start}: an estimate from {self.total:,} trials"
        if isinstance(self.total, Fraction):
            return f"{self._game.name}{start}: deals of a total weight of {self.total:,.2f}"
        return f"{self._game.name}{start}: {counted(self.total, 'board' if are_known else 'deal')}"

    def _grid(self) -> Grid:
        columns = ["wins all", "wins part", "pot share", *(["by high", "by low"] if self._game.is_split else [])]
        header = ["player", "hand", *columns, *(["95% interval"] if self._is_estimate else [])]
        rows = []
        for seat, won in enumerate(self._winnings):
            cells = [percent(Fraction(won[column], self._total)) for column in columns]
            interval = [" to ".join(figures_of(self._shares[seat])[1:])] if self._is_estimate else []
            rows.append([self._seats.label(seat), shorten(str(self._seats.hands[seat]), 28), *cells, *interval])
        return Grid(header, rows, "<<".ljust(len(header), ">"))
