"""Exact all-in equities."""

from fractions import Fraction
from html import escape
from math import lcm

import numpy as np

from handquery.basics.exact import Exact
from handquery.cards.deck import STANDARD
from handquery.cards.hand import Hand, HandLike, hand_of
from handquery.errors import CardError, QueryError
from handquery.poker.equities.runouts import Array, Runouts, runouts
from handquery.poker.games.game import HOLDEM, Game, spec_of
from handquery.poker.games.play import GameSpec, check_number
from handquery.poker.games.seats import Players, Seats
from handquery.results.figures import percent
from handquery.results.grid import Grid

_POT = 2 * lcm(*range(1, 11))  # so that half of it divides among any number of players
_EACH = np.array([0, *(_POT // 2 // winners for winners in range(1, 11))], np.int16)


class Equity:
    """Over `.total` boards, each player's `.wins` of the whole pot, `.ties` for part of it, and `.shares` of it."""

    def __init__(self, game: GameSpec, seats: Seats, board: Hand, stub: Hand) -> None:
        self._game, self._seats, self._board = game, seats, board
        classes = list(runouts(game, seats.shown(range(len(seats.names)), game), board, stub))
        self.total = sum(int(each.boards.sum()) for each in classes)
        self._wins, self._ties, self._high, self._low = sum(map(_counted, classes)).tolist()  # type: ignore[union-attr]
        self.wins, self.ties = seats.keyed(list(self._wins)), seats.keyed(list(self._ties))
        self.shares = seats.keyed([self._share(high + low) for high, low in zip(self._high, self._low, strict=True)])

    def __repr__(self) -> str:
        return f"{self._title()}\n{self._grid().text()}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._title())}</p>{self._grid().html()}"

    def _share(self, pieces: int) -> Fraction:
        return Exact(pieces, _POT * self.total)

    def _title(self) -> str:
        start = f"after {self._board}" if self._board else "before the flop"
        return f"{self._game.name} {start}: {self.total:,} board{'s' * (self.total != 1)}"

    def _grid(self) -> Grid:
        is_split, rows = self._game.worst_low is not None, []
        for seat, (wins, ties, high, low) in enumerate(zip(self._wins, self._ties, self._high, self._low, strict=True)):
            shares = [Fraction(wins, self.total), Fraction(ties, self.total), self._share(high + low)]
            shares += [self._share(high), self._share(low)] * is_split
            rows.append([self._seats.label(seat), str(self._seats.hands[seat]), *map(percent, shares)])
        header = ["player", "hand", "wins all", "wins part", "pot share", *["by high", "by low"] * is_split]
        return Grid(header, rows, "<<".ljust(len(header), ">"))


def _counted(classes: Runouts) -> Array:
    """For each player: the boards won and shared, and the pieces of pot won by high and by low."""
    high = _half(classes.highs)
    low = np.zeros_like(high) if classes.lows is None else _half(classes.lows)
    high *= 1 + (low.max(axis=0) == 0)
    pieces = high + low
    wins = pieces == _POT
    return np.array([each @ classes.boards for each in (wins, (pieces > 0) & ~wins, high, low)])


def _half(scores: Array) -> Array:
    wins = (scores == scores.max(axis=0)) & (scores > 0)
    return np.asarray(wins * _EACH.take(wins.sum(axis=0, dtype=np.int8)))


def equity(players: Players, board: HandLike = "", *, dead: HandLike = "", game: Game = HOLDEM) -> Equity:
    """The exact result of 2 to 10 hands over every completion of the board, in `HOLDEM`, `OMAHA` or `OMAHA8`.

    >>> poker.equity(["Ah Kh", "Qs Qd"])
    HOLDEM before the flop: 1,712,304 boards
    player  hand   wins all  wins part  pot share
    seat 0  Ah Kh    46.02%      0.39%     46.21%
    seat 1  Qs Qd    53.59%      0.39%     53.79%
    """
    rules, seats = spec_of(game), Seats(players)
    shared, gone = Hand(board, STANDARD), Hand(dead, STANDARD)
    if not rules.board:
        raise QueryError(f"equity completes a board, and {game!r} has none. Use HOLDEM, OMAHA or OMAHA8.")
    if any(hand is None for hand in seats.hands):
        raise QueryError("equity needs every hand. Against an unknown one, write a deal(...) and estimate() it.")
    check_number(shared, [0, 3, 4, 5], "The board", rules)
    seats.check_dealt_once({"the board": shared, "the dead cards": gone})
    seen = {card.name for hand in (*seats.hands, shared, gone) if hand for card in hand}
    stub = hand_of(tuple(card for card in STANDARD if card.name not in seen), STANDARD)
    if len(stub) < 5 - len(shared):
        raise CardError(f"Only {len(stub)} cards are left, too few to complete the board. List fewer dead cards.")
    return Equity(rules, seats, shared, stub)
