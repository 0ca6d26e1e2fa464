"""`equity`: reading the players, and choosing a way to count."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import comb, inf, prod
from typing import Any, TypeAlias

import numpy as np

from handquery.cards.generator import checked_size
from handquery.cards.hand import Hand, HandLike
from handquery.engine import progress
from handquery.engine.options import changes_to_options
from handquery.engine.workers import number_of, over_ranges
from handquery.errors import CardError, QueryError, TooLargeError
from handquery.formats.notation import mentions_a_card
from handquery.poker.equities.boards import by_boards
from handquery.poker.equities.kinds import by_kinds
from handquery.poker.equities.matchups import Holdings, Spot, holdings_of, mask_of, subsets, unweighted
from handquery.poker.equities.outcomes import Outcomes, Work
from handquery.poker.equities.runouts import by_runouts
from handquery.poker.equities.shares import Equity
from handquery.poker.equities.studs import SEVEN, against_unknown, by_completions
from handquery.poker.equities.trials import by_trials
from handquery.poker.games.game import HOLDEM, Game, spec_of
from handquery.poker.games.play import GameSpec, check_number
from handquery.poker.games.seats import Players, Seats
from handquery.poker.ranges.range import Range, combo_of, ranks_behind, size_of, weights_of
from handquery.queries.query import Query
from handquery.queries.sampling import seeded

RANDOM = "random"
Player: TypeAlias = Hand | Range | str

_MOST_SECONDS = 240
_MOST_HANDS, _MOST_MATCHUPS = 8_000_000, 2_000_000  # of one player; and to be sorted into classes
_FEW_MATCHUPS = 2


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
    if trials is not None and not checked_size(trials, "The number of trials"):
        raise QueryError("trials is at least 1. Leave it out for the exact answer.")
    seats = Seats(players, partial(_player, spec))
    shared, gone = _cards(spec, board), _cards(spec, dead)
    check_number(shared, [0, 3, 4, 5] if spec.board else [0], "The board", spec)
    seats.check_dealt_once({"the board": shared, "the dead cards": gone})
    hole = _hole_size(seats, spec)
    spot = _spot(seats, spec, shared, gone, hole)
    with progress.reporting(None):
        work = _exactly(spot, hole) if trials is None else by_trials(spot, hole, trials, seeded(seed).getrandbits(64))
        if work.seconds > _MOST_SECONDS * number_of(workers):
            raise TooLargeError(
                "Counting every deal would take over a few minutes. Pass trials=1_000_000 for an estimate, "
                "or narrow the ranges."
            )
        outcomes = _run(work, workers, "trials" if trials else "pieces")
    if not any(weight for outcome, weight in outcomes.items() if outcome):
        raise QueryError("Every choice of these players' hands shares a card, so there is no deal. Widen a range.")
    return Equity(spec, seats, shared, outcomes, prod(player.scale for player in spot.players), trials is not None)


def _exactly(spot: Spot, hole: int) -> Work:
    unknown = [not player.cards.shape[1] for player in spot.players]
    if not spot.game.board:
        is_last_to_come = sum(unknown) == 1 and sum(map(spot.certain, spot.players)) == SEVEN * (len(unknown) - 1)
        return against_unknown(spot) if is_last_to_come else by_completions(spot)
    if any(unknown):
        if comb(len(spot.stub), hole) > _MOST_HANDS:
            return Work(lambda *_: Counter(), [], inf)
        every = unweighted(subsets(spot.stub, hole))
        spot = spot._replace(
            players=[every if is_so else each for is_so, each in zip(unknown, spot.players, strict=True)]
        )
    if spot.most_matchups <= _FEW_MATCHUPS:
        return by_runouts(spot)
    if hole == 2:
        return by_kinds(spot)
    if spot.board:
        return by_boards(spot)
    return by_runouts(spot) if spot.most_matchups <= _MOST_MATCHUPS else Work(lambda *_: Counter(), [], inf)


def _run(work: Work, workers: int, unit: str) -> Outcomes:
    found: Outcomes = Counter()
    progress.begin("dealing", unit, work.ranges[-1][1] if work.ranges else 0)
    for outcomes in over_ranges(work.job, work.ranges, workers if len(work.ranges) > 1 else 1):
        found.update(outcomes)
    return found


def _cards(game: GameSpec, cards: HandLike) -> Hand:
    game.check_deck_of(cards)
    return game.read(cards)


def _sizes(game: GameSpec) -> Sequence[int]:
    return game.holes if game.board else range(3, SEVEN + 1)


def _player(game: GameSpec, given: Any) -> Player:
    if given is None:
        raise QueryError('equity needs every player. For an unknown hand write "random".')
    if isinstance(given, str) and given.strip().casefold() == RANDOM:
        return RANDOM
    if isinstance(given, Iterable) and not isinstance(given, str | Hand | Range | Query | dict):
        given = list(given)
    hand = None if isinstance(given, Range | Query) else _as_hand(game, given)
    if hand is not None and (len(hand) in _sizes(game) or isinstance(given, Hand)):
        return _cards(game, given)
    try:
        hands = Range(given)
    except CardError:
        if hand is None and not (
            isinstance(given, str) and mentions_a_card(given, {}) and " " in given and "," not in given
        ):
            raise
        return Hand(given)  # cards were meant, so their error or their number is what is wrong
    game.check_ranks(ranks_behind(hands))
    return hands


def _as_hand(game: GameSpec, given: Any) -> Hand | None:
    try:
        is_of_hands = (
            isinstance(given, list) and len(given) > 1 and all(len(Hand(each)) in _sizes(game) for each in given)
        )
        return None if is_of_hands else Hand(given)
    except CardError:
        return None


def _hole_size(seats: Seats[Player], game: GameSpec) -> int:
    """How many cards each player has at the end."""
    sizes = {}
    for seat, player in enumerate(seats.hands):
        if isinstance(player, Hand):
            check_number(player, _sizes(game), f"The hand of {seats.label(seat)}", game)
            sizes[seat] = len(player)
        elif isinstance(player, Range):
            if (size := size_of(player)) is None:
                raise QueryError(f"The range of {seats.label(seat)} is empty. Give it a hand.")
            if size not in _sizes(game):
                check_number(next(iter(player)), _sizes(game), f"A hand in the range of {seats.label(seat)}", game)
            sizes[seat] = size
    if game.board and len(set(sizes.values())) > 1:
        listed = ", ".join(f"{seats.label(seat)} has {size}" for seat, size in sizes.items())
        raise CardError(f"The hands differ in size: {listed}. Give every player the same number of cards.")
    return max(sizes.values(), default=game.holes[0]) if game.board else SEVEN


def _spot(seats: Seats[Player], game: GameSpec, board: Hand, dead: Hand, hole: int) -> Spot:
    known = [player for player in seats.hands if isinstance(player, Hand)]
    gone = mask_of(range(4 * (game.lowest - 2))) | mask_of(
        card for hand in (*known, board, dead) for card in combo_of(hand)
    )
    players = [_holdings(player, gone, seats.label(seat)) for seat, player in enumerate(seats.hands)]
    stub = [card for card in range(52) if not gone >> card & 1]
    needed = game.board - len(board) + hole * len(players) - sum(map(len, known))
    if len(stub) < needed:
        raise CardError(
            f"Only {len(stub)} cards are left, and {needed} must be dealt. List fewer dead cards or players."
        )
    return Spot(game, players, list(combo_of(board)), stub)


def _holdings(player: Player, gone: int, who: str) -> Holdings:
    if not isinstance(player, Range):
        return unweighted(np.array([combo_of(player) if isinstance(player, Hand) else ()], np.int8))
    holdings = holdings_of(weights_of(player), gone)
    if not holdings.size:
        raise QueryError(f"Every hand in the range of {who} holds a card that is elsewhere, or not in this deck.")
    return holdings
