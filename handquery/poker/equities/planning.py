"""`equity`, and its choice of a way to count."""

from functools import partial
from math import comb, prod
from typing import Any

from handquery.cards.generator import checked_size
from handquery.cards.hand import HandLike
from handquery.engine import changes_to_options, number_of, over_ranges, progress
from handquery.errors import QueryError, TooLargeError
from handquery.functions.trust import warn
from handquery.poker.equities.boards import by_boards
from handquery.poker.equities.by_hand import SharesByHand
from handquery.poker.equities.kinds import by_kinds
from handquery.poker.equities.ledgers import TOO_LARGE, Work, ledger_for
from handquery.poker.equities.matchups import HEADROOM, SEVEN, Following, Spot, subsets, unweighted
from handquery.poker.equities.players import read_player, spot_of
from handquery.poker.equities.runouts import by_runouts
from handquery.poker.equities.shares import Equity
from handquery.poker.equities.studs import against_unknown, by_completions
from handquery.poker.equities.trials import by_trials
from handquery.poker.games.game import HOLDEM, Game, spec_of
from handquery.poker.games.play import check_number
from handquery.poker.games.seats import Players, Seats
from handquery.queries.sampling import MOST_TRIALS, seeded

_MOST_SECONDS = 240
_MOST_HANDS, _MOST_MATCHUPS = 8_000_000, 2_000_000  # of one player; and to be sorted into classes
_FEW_MATCHUPS = 2
_MOST_ROWS = 300_000  # of a table by hand: every hand of four cards
_MOST_COMPLETIONS = 2**48  # more than the ways to finish one match-up, in a game without a board


def equity(
    players: Players,
    board: HandLike = "",
    *,
    dead: HandLike = "",
    game: Game = HOLDEM,
    trials: int | None = None,
    seed: int | str | None = None,
    workers: int = 1,
) -> Equity:
    """The exact result of 2 to 10 players over every deal. Each is a hand, a `Range` or its text, or "random".

    What would take over a few minutes is refused. With `trials`, the shares are estimated instead.

    >>> poker.equity(["Ah Kh", "Qs Qd"])
    HOLDEM before the flop: 1,712,304 boards
    player  hand   wins all  wins part  pot share
    seat 0  Ah Kh    46.02%      0.39%     46.21%
    seat 1  Qs Qd    53.59%      0.39%     53.79%
    """
    spec, workers = spec_of(game), changes_to_options(workers=workers)["workers"]
    if trials is not None and not 0 < checked_size(trials, "The number of trials") <= MOST_TRIALS:
        raise QueryError(f"trials is at least 1 and at most {MOST_TRIALS:,}. Leave it out for the exact answer.")
    if seed is not None and trials is None:
        warn("Without trials= the answer is exact, so the seed does nothing. For an estimate add trials=1_000_000.")
    seats = Seats(players, partial(read_player, spec))
    shared, gone = spec.dealt(board), spec.dealt(dead)
    check_number(shared, [0, 3, 4, 5] if spec.board else [0], "The board", spec)
    seats.check_dealt_once({"the board": shared, "the dead cards": gone})
    spot = spot_of(seats, spec, shared, gone)
    how = trials, seeded(seed).getrandbits(64), workers
    found = _counted(spot, *how)
    if not any(weight for outcome, weight in found.weights.items() if outcome):
        raise QueryError("Every choice of these players' hands shares a card, so there is no deal. Widen a range.")
    scale = prod(player.scale for player in spot.players)
    return Equity(spec, seats, shared, found.weights, scale, trials is not None, partial(_by_hand, spot, *how))


def _counted(spot: Spot, trials: int | None, seed: int, workers: int) -> Any:
    """The ledger of every deal, of the kind that the spot asks for."""
    with progress.reporting(None):
        work = _exactly(spot) if trials is None else by_trials(spot, trials, seed)
        if work.seconds > _MOST_SECONDS * number_of(workers):
            raise TooLargeError(
                "Counting every deal would take over a few minutes. Pass trials=1_000_000 for an estimate, "
                "or narrow the ranges."
            )
        found: Any = ledger_for(spot)
        progress.begin("dealing", "trials" if trials else "pieces", work.ranges[-1][1] if work.ranges else 0)
        for piece in over_ranges(work.job, work.ranges, workers if len(work.ranges) > 1 else 1):
            found.update(piece)
    return found


def _by_hand(spot: Spot, trials: int | None, seed: int, workers: int, seat: int) -> SharesByHand:
    """The same deals again, noted by that player's hands."""
    held, every_hand = spot.players[seat], comb(len(spot.stub), spot.hole)
    if not held.cards.size:
        if every_hand > _MOST_ROWS:
            raise TooLargeError("A random player has too many hands here for a table. Give that player a range.")
        held = unweighted(subsets(spot.stub, spot.hole))
    weight = prod(each.scale * each.size if each.cards.size else every_hand for each in spot.players)
    following = Following(seat, held.size, trials or weight * (HEADROOM if spot.game.board else _MOST_COMPLETIONS))
    found = _counted(spot.with_player(seat, held)._replace(following=following), trials, seed, workers)
    return SharesByHand.of(held.cards, found, is_estimate=trials is not None)


def _exactly(spot: Spot) -> Work:
    unknown = sum(not player.cards.size for player in spot.players)
    if not spot.game.board:
        is_last_to_come = unknown == 1 and sum(map(spot.certain, spot.players)) == SEVEN * (len(spot.players) - 1)
        return Work(partial(against_unknown, spot), [(0, 1)], 0) if is_last_to_come else by_completions(spot)
    if unknown:
        if comb(len(spot.stub), spot.hole) > _MOST_HANDS:
            return TOO_LARGE
        every = unweighted(subsets(spot.stub, spot.hole))
        spot = spot._replace(players=[each if each.cards.size else every for each in spot.players])
    if spot.most_matchups <= _FEW_MATCHUPS:
        return by_runouts(spot)
    if spot.hole == 2:
        return by_kinds(spot)
    if spot.board:
        return by_boards(spot)
    return by_runouts(spot) if spot.most_matchups <= _MOST_MATCHUPS else TOO_LARGE
