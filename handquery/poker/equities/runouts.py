"""Every way to complete a board for known hands, in classes that give each player the same scores.

Without a flush only the board's ranks matter. A board can bring a flush in at most one suit, so the boards that do are
taken out of their rank's class, suit by suit, by the ranks that they hold in that suit.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.poker.equities import multisets
from handquery.poker.equities.ledgers import Ledger, Work, ledger_for, weighed
from handquery.poker.equities.matchups import Matchups, Spot, mask_of, matchups_of, pieces
from handquery.poker.equities.outcomes import outcomes_of
from handquery.poker.equities.tables import tables_of

_SECONDS_A_PLAYER, _MATCHUPS_A_PIECE = 0.0008, 500
_CLUBS = mask_of(range(0, 52, 4))


def by_runouts(spot: Spot) -> Work:
    matchups = matchups_of(spot.players)
    classes, examples = _up_to_suits(spot, matchups)
    job = partial(_outcomes, spot, matchups, classes, examples)
    return Work(job, pieces(len(examples), _MATCHUPS_A_PIECE), len(examples) * len(spot.players) * _SECONDS_A_PLAYER)


def _up_to_suits(spot: Spot, matchups: Matchups) -> tuple[Array, Array]:
    """Match-ups that differ only by a renaming of suits are a class: each one's class, and an example of each."""
    number = len(matchups.weights)
    if number < 2:
        return np.arange(number), np.arange(number)
    shared = [np.full(number, mask_of(cards), np.int64) for cards in (spot.board, spot.stub)]
    by_suit = [
        np.unique(mask[:, None] >> np.arange(4, dtype=np.int64) & _CLUBS, return_inverse=True)[1].ravel()
        for mask in matchups.masks(spot.players) + shared
    ]
    suits = np.sort(numbered_rows(by_suit)[0].reshape(-1, 4))  # all that each suit holds, as one number
    return numbered_rows(list(suits.T))


def _outcomes(spot: Spot, matchups: Matchups, classes: Array, examples: Array, start: int, stop: int) -> Ledger:
    found: dict[int, Array] = defaultdict(lambda: np.zeros(stop - start, np.int64))
    for place, example in enumerate(examples[start:stop]):
        holes = [player.cards[own[example]].tolist() for player, own in zip(spot.players, matchups.picks, strict=True)]
        for outcomes, boards in _boards(spot, holes):
            for outcome, number in weighed(outcomes, boards).items():
                found[outcome][place] += number
    members = (start <= classes) & (classes < stop)
    return ledger_for(spot).add_classes(found, classes[members] - start, matchups.take(members))


def _boards(spot: Spot, holes: Sequence[list[int]]) -> Iterator[tuple[Array, Array]]:
    """Outcomes, and how many boards give each."""
    tables, draws, left = tables_of(spot.game), 5 - len(spot.board), spot.left
    left.ravel()[[card for hole in holes for card in hole]] = 0
    completed = multisets.with_ranks(draws, _ranks(spot.board))
    highs = [tables.highs.row(_ranks(hole), 5).take(completed) for hole in holes]
    lows = [tables.lows.row(_ranks(hole), 5).take(completed) for hole in holes if spot.game.plays_low]
    plain = multisets.ways(draws, left.sum(axis=1)).astype(np.int64)
    for boards, classes, flushes in _flushes(spot, holes, left):
        np.subtract.at(plain, classes.ravel(), boards.ravel())
        scores = [np.maximum(high.take(classes), flush[:, None]) for high, flush in zip(highs, flushes, strict=True)]
        yield outcomes_of(spot.game, scores, [low.take(classes) for low in lows]), boards
    yield outcomes_of(spot.game, highs, lows), plain


def _flushes(spot: Spot, holes: Sequence[list[int]], left: Array) -> Iterator[tuple[Array, Array, list[Array]]]:
    """By suit and the number drawn in it, for [those ranks, the others]: the boards, their class, and each flush."""
    draws, flushes = 5 - len(spot.board), tables_of(spot.game).flushes
    for suit, in_suit in enumerate(left.T):
        shown, held = _ranks(spot.board, suit), [_ranks(hole, suit) for hole in holes]
        for suited in range(max(0, 3 - len(shown)), min(draws, in_suit.sum()) + 1):
            size = suited + len(shown)
            if any(flushes.can_score(len(ranks), size) for ranks in held):
                possible = multisets.ways(suited, in_suit).nonzero()[0]
                on_board = multisets.with_ranks(suited, shown).take(possible)
                classes = multisets.joining(suited, draws - suited).take(possible, 0)
                others = multisets.ways(draws - suited, left.sum(axis=1) - in_suit).astype(np.int64)
                scores = [flushes.row(ranks, size).take(on_board) for ranks in held]
                yield np.tile(others, (len(classes), 1)), classes, scores


def _ranks(cards: Sequence[int], suit: int | None = None) -> list[int]:
    return sorted(card >> 2 for card in cards if suit is None or card & 3 == suit)
