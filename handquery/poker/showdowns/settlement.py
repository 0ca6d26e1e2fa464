"""The showdown: who wins, and who gets which chips."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from more_itertools import always_iterable

from handquery.basics.exact import Exact, is_count
from handquery.cards.hand import Hand, HandLike
from handquery.errors import QueryError, shorten
from handquery.poker.games.game import Game, spec_of
from handquery.poker.games.play import Board, GameSpec, check_number
from handquery.poker.games.seats import Players, Seats
from handquery.poker.showdowns import pots
from handquery.poker.showdowns.commentary import Commentary
from handquery.poker.showdowns.pots import Pot

Bets = Sequence[int] | Mapping[Any, int]


class Showdown:
    """`.high_winners` and `.low_winners` of the main pot, each player's `.shares` and `.payouts`, and the `.pots`."""

    def __init__(self, seats: Seats[Hand | None], board: Board, live: list[int], stakes: "_Stakes") -> None:
        scores = _scores(seats, board, live)
        shares, chips = [Fraction(0)] * len(seats.names), list(stakes.returned)
        contested = sum(size for size, _ in stakes.pots)
        self.pots: list[Pot] = []
        for size, players in stakes.pots:
            high, low = (pots.best_of(side, players) for side in scores)
            sides = pots.halves(high, low)
            for seat, share in pots.in_fractions(Fraction(size, contested) if contested else Fraction(1), sides):
                shares[seat] += share
            for seat, won in pots.in_chips(size, sides):
                chips[seat] += won
            self.pots.append(Pot(size, seats.named(players), seats.named(high), seats.named(low)))
        self.high_winners, self.low_winners = self.pots[0].high_winners, self.pots[0].low_winners
        self.shares = seats.keyed(list(map(Exact, shares)))
        self.payouts = seats.keyed(list(chips)) if stakes.are_known else None
        paid = chips if stakes.are_known else None
        self._commentary = Commentary(seats, board, scores, self.pots, shares, paid, stakes.returned)

    def __repr__(self) -> str:
        return self._commentary.text()

    def _repr_html_(self) -> str:
        return self._commentary.html()


def _scores(seats: Seats[Hand | None], board: Board, live: list[int]) -> tuple[dict[int, int], dict[int, int]]:
    """The high and the low of each live seat. A lone player wins without showing."""
    if len(live) == 1:
        return {live[0]: int(board.game.plays_high)}, {live[0]: int(not board.game.plays_high)}
    highs, lows = zip(*map(board.scores, seats.shown(live, board.game)), strict=True)
    return dict(zip(live, highs, strict=True)), dict(zip(live, lows, strict=True))


@dataclass
class _Stakes:
    pots: list[tuple[int, list[int]]]
    returned: list[int]
    are_known: bool


def showdown(
    players: Players,
    board: HandLike = "",
    *,
    game: Game,
    pot: int | None = None,
    bets: Bets | None = None,
    folded: Iterable[Any] = (),
    antes: int = 0,
) -> Showdown:
    """Settle a hand of 2 to 10 players, listed in seat order from the button's left, or given by name in a dict.

    `pot` is one sum of chips; `bets` is what each player put in, from which side pots follow. With neither, `payouts`
    is None. `antes` are dead chips that join the main pot. A folded player's hand may be None.

    >>> players = {"flush": "Ah Kh Qc Jd", "wheel": "Ac 5d Ks Qs", "other wheel": "Ad 5c Kd Js"}
    >>> poker.showdown(players, "Th 9h 4h 2c 3d", game=poker.OMAHA8, pot=800).payouts
    {'flush': 400, 'wheel': 200, 'other wheel': 200}
    """
    rules = spec_of(game)
    seats, shared = Seats(players, partial(_shown, rules)), _shown(rules, board) or Hand()
    if isinstance(folded, Mapping):
        raise QueryError("folded lists the seats or names of those who folded, as in folded=[0, 2].")
    out = {seats.seat_of(name) for name in always_iterable(folded)}
    live = [seat for seat in range(len(seats.names)) if seat not in out]
    if not live:
        raise QueryError("Everyone has folded, so nobody can win. Leave at least one player out of folded=.")
    seats.check_dealt_once({"the board": shared})
    check_number(shared, [rules.board] if len(live) > 1 else range(rules.board + 1), "The board", rules)
    return Showdown(
        seats, Board(rules, shared), live, _stakes(seats, live, pot, bets, _chips(antes, "The sum of the antes"))
    )


def _shown(game: GameSpec, cards: "HandLike | None") -> Hand | None:
    return None if cards is None else game.dealt(cards)


def _stakes(seats: Seats[Hand | None], live: list[int], pot: int | None, bets: Bets | None, antes: int) -> _Stakes:
    if pot is not None and bets is not None:
        raise QueryError("Pass pot= for one sum of chips, or bets= for what each player put in, but not both.")
    if bets is None:
        chips = antes + (0 if pot is None else _chips(pot, "The pot"))
        return _Stakes([(chips, live)], [0] * len(seats.names), pot is not None or antes > 0)
    amounts = [_chips(bet, f"The bet of {seats.label(seat)}") for seat, bet in enumerate(_by_seat(seats, bets))]
    returned = pots.uncalled(amounts, live)
    called = [bet - back for bet, back in zip(amounts, returned, strict=True)]
    return _Stakes(pots.with_antes(pots.side_pots(called, live), antes, live), returned, True)


def _by_seat(seats: Seats[Hand | None], bets: Bets) -> list[Any]:
    if isinstance(bets, Mapping):
        listed = [bet for _, bet in sorted((seats.seat_of(name), bet) for name, bet in bets.items())]
    else:
        listed = list(bets) if isinstance(bets, Iterable) and not isinstance(bets, set | frozenset) else []
    if len(listed) != len(seats.names):
        raise QueryError(f"bets needs an amount for each of the {len(seats.names)} players. Write 0 for none.")
    return listed


def _chips(amount: Any, what: str) -> int:
    if not is_count(amount):
        raise QueryError(
            f"{what} must be a whole number of chips, 0 or more, not {shorten(repr(amount))}. "
            "Count in the smallest chip, such as cents."
        )
    return int(amount)
