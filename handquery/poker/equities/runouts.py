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
from handquery.poker.equities.ledgers import Classified, Ledger, followed, ledger_for, weighed
from handquery.poker.equities.matchups import Spot, added_up, mask_of, matchups_of, pieces
from handquery.poker.equities.outcomes import Work, results_of
from handquery.poker.equities.tables import tables_of

_SECONDS_A_PLAYER = 0.0008
_CLUBS = mask_of(range(0, 52, 4))


def by_runouts(spot: Spot) -> Work:
    """Match-ups that differ only by a renaming of suits are worked out once."""
    hands, _, weights = matchups_of(spot.players)
    members = Classified(np.arange(len(weights)), weights, followed(spot, spot.players, hands))
    if len(weights) > 1:
        masks = [player.masks.take(picks) for player, picks in zip(spot.players, hands, strict=True)]
        masks += [np.full(len(weights), mask_of(cards), np.int64) for cards in (spot.board, spot.stub)]
        by_suit = [
            np.unique(mask[:, None] >> np.arange(4, dtype=np.int64) & _CLUBS, return_inverse=True)[1].ravel()
            for mask in masks
        ]
        suits = np.sort(numbered_rows(by_suit)[0].reshape(-1, 4))  # all that each suit holds, as one number
        numbers, examples = numbered_rows(list(suits.T))
        hands, weights = [picks.take(examples) for picks in hands], added_up(numbers, len(examples), weights)
        members = (
            members._replace(classes=numbers) if spot.following else Classified(np.arange(len(weights)), weights, None)
        )
    holes = np.stack([player.cards.take(picks, 0) for player, picks in zip(spot.players, hands, strict=True)], axis=1)
    job = partial(_of_matchups, spot._replace(players=[]), holes, members)
    return Work(job, pieces(len(weights), 100), len(weights) * len(hands) * _SECONDS_A_PLAYER)


def _of_matchups(spot: Spot, holes: Array, members: Classified, start: int, stop: int) -> Ledger:
    found: dict[int, Array] = defaultdict(lambda: np.zeros(stop - start, np.int64))
    for place, cards in enumerate(holes[start:stop].tolist()):
        for outcomes, boards in _classes(spot, cards):
            for outcome, number in weighed(outcomes, boards).items():
                found[outcome][place] += number
    rows = ((start <= members.classes) & (members.classes < stop)).nonzero()[0]
    hands = None if members.hands is None else members.hands.take(rows)
    return ledger_for(spot).add_classes(
        found, Classified(members.classes.take(rows) - start, members.weights.take(rows), hands)
    )


def _classes(spot: Spot, holes: Sequence[list[int]]) -> Iterator[tuple[Array, Array]]:
    """Outcomes, and how many boards give each."""
    tables, draws, left = tables_of(spot.game), 5 - len(spot.board), spot.left
    left.ravel()[[card for hole in holes for card in hole]] = 0
    completed = multisets.with_ranks(draws, _ranks(spot.board))
    highs = [tables.highs.row(_ranks(hole), 5).take(completed) for hole in holes]
    lows = None if spot.game.worst_low is None else [tables.lows.row(_ranks(hole), 5).take(completed) for hole in holes]
    plain = multisets.ways(draws, left.sum(axis=1)).astype(np.int64)
    for suit in range(4):
        for boards, classes, flushes in _flushes(spot, holes, left, suit):
            np.subtract.at(plain, classes.ravel(), boards.ravel())
            scores = [
                np.maximum(high.take(classes), flush[:, None]) for high, flush in zip(highs, flushes, strict=True)
            ]
            yield results_of(scores, lows and [low.take(classes) for low in lows]).ravel(), boards.ravel()
    yield results_of(highs, lows), plain


def _flushes(
    spot: Spot, holes: Sequence[list[int]], left: Array, suit: int
) -> Iterator[tuple[Array, Array, list[Array]]]:
    """By the number drawn in the suit, for [those ranks, the others]: the boards, their class, and each flush."""
    draws, shown, in_suit = 5 - len(spot.board), _ranks(spot.board, suit), left[:, suit]
    flushes, held = tables_of(spot.game).flushes, [_ranks(hole, suit) for hole in holes]
    for suited in range(max(0, 3 - len(shown)), draws + 1):
        size = suited + len(shown)
        if any(flushes.can_score(len(ranks), size) for ranks in held):
            possible = multisets.ways(suited, in_suit).nonzero()[0]
            others = multisets.ways(draws - suited, left.sum(axis=1) - in_suit).astype(np.int64)
            on_board = multisets.with_ranks(suited, shown).take(possible)
            classes = multisets.joining(suited, draws - suited).take(possible, 0)
            scores = [flushes.row(ranks, size).take(on_board) for ranks in held]
            if len(possible):
                yield np.broadcast_to(others, classes.shape), classes, scores


def _ranks(cards: Sequence[int], suit: int | None = None) -> list[int]:
    return sorted(card >> 2 for card in cards if suit is None or card & 3 == suit)
