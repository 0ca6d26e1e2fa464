"""Omaha ranges from the flop on. Each pair of cards is scored on each runout, and a hand takes its best pair."""

from functools import partial, reduce
from itertools import combinations
from math import comb

import numpy as np

from handquery.basics.integers import Array
from handquery.poker.equities.ledgers import Ledger, Work, ledger_for
from handquery.poker.equities.matchups import Spot, masks_of, matchups_between, pieces, subsets
from handquery.poker.equities.outcomes import outcomes_of
from handquery.poker.equities.tables import Boards

_CELLS, _CELLS_A_PIECE, _MOST_MATCHUPS_A_PIECE = 200_000, 30_000_000, 12_000_000


def by_boards(spot: Spot) -> Work:
    hands, runouts = spot.players[spot.widest].size, comb(len(spot.stub), 5 - len(spot.board))
    each = spot.most_matchups // hands
    seconds = spot.most_matchups * len(spot.players) * (1e-7 + 5e-9 * runouts)
    ranges = pieces(hands, min(_CELLS_A_PIECE // (each * runouts), 1_000_000 // each))
    return Work(partial(_outcomes, spot), ranges, np.inf if each > _MOST_MATCHUPS_A_PIECE else seconds)


def _outcomes(spot: Spot, start: int, stop: int) -> Ledger:
    runouts = subsets(spot.stub, 5 - len(spot.board))
    boards = Boards(spot.game, np.column_stack([np.tile(np.array(spot.board, np.int8), (len(runouts), 1)), runouts]))
    first, second = np.divmod(np.arange(52 * 52)[:, None], 52)
    highs, lows = boards.scores(first, second)
    lacks = masks_of(runouts) >> np.arange(52)[:, None] & 1 == 0  # [card, runout]
    matchups, found = matchups_between(spot, start, stop), ledger_for(spot)
    for piece in pieces(len(matchups.weights), _CELLS // len(runouts)):
        some = matchups.take(slice(*piece))
        # A known hand is one row, which broadcasts.
        held = [
            each.cards if each.size == 1 else each.cards[own]
            for each, own in zip(spot.players, some.picks, strict=True)
        ]
        high = [_best(highs, cards) for cards in held]
        low = [_best(lows, cards) for cards in held if spot.game.plays_low]
        is_possible = reduce(np.logical_and, (lacks.take(column, 0) for cards in held for column in cards.T))
        found.add(outcomes_of(spot.game, high, low) * is_possible, some)
    return found


def _best(scores: Array, cards: Array) -> Array:
    pairs = combinations(cards.T.astype(np.int32), 2)
    return np.asarray(reduce(np.maximum, (scores.take(52 * first + second, 0) for first, second in pairs)))
