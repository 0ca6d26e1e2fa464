"""Every way to complete a board, in classes that give each player the same hands.

Without a flush only the board's ranks matter. A board can bring a flush in at most one suit, so the boards that do are
taken out of their rank's class, suit by suit, by the ranks that they hold in that suit.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from handquery.cards.card import Card
from handquery.cards.hand import Hand
from handquery.cards.ranks import SUITS, Suit
from handquery.poker.equities import multisets
from handquery.poker.games.play import GameSpec

Array = NDArray[Any]


class Runouts(NamedTuple):
    boards: Array  # how many there are in each class
    highs: Array  # [player, class] -> score
    lows: Array | None


def runouts(game: GameSpec, holes: Sequence[Hand], board: Hand, stub: Hand) -> Iterator[Runouts]:
    draws, left = 5 - len(board), stub.to_matrix()
    completed = multisets.with_ranks(draws, _ranks(board))
    highs = np.array([_best(game, "HIGHS", _ranks(hole))[5].take(completed) for hole in holes])
    lows = None
    if game.worst_low is not None:
        lows = np.array([_best(game, "LOWS", _ranks(hole))[5].take(completed) for hole in holes])
        lows *= lows >= game.worst_low
    plain = multisets.ways(draws, left.sum(axis=1))
    for suit in SUITS:
        for boards, classes, flushes in _flushes(game, holes, board, left, suit):
            np.subtract.at(plain, classes, boards)
            yield Runouts(
                boards, np.maximum(highs.take(classes, 1), flushes), None if lows is None else lows.take(classes, 1)
            )
    yield Runouts(plain, highs, lows)


def _flushes(
    game: GameSpec, holes: Sequence[Hand], board: Hand, left: Array, suit: Suit
) -> Iterator[tuple[Array, ...]]:
    """By the number drawn in the suit: the boards in each class, its ranks' class, and each player's flush."""
    draws, shown, in_suit = 5 - len(board), _ranks(board, suit), left[:, suit.value - 1]
    best = [_best(game, "FLUSHES", _ranks(hole, suit)) for hole in holes]
    for suited in range(max(0, 3 - len(shown)), draws + 1):
        size = suited + len(shown)
        if not any(size in each for each in best):
            continue
        ways, other_ways = multisets.ways(suited, in_suit), multisets.ways(draws - suited, left.sum(axis=1) - in_suit)
        possible = ways.nonzero()[0]
        held = multisets.with_ranks(suited, shown).take(possible)
        flushes = np.array([each[size].take(held) if size in each else np.zeros(len(held), np.int32) for each in best])
        classes = multisets.joining(suited, draws - suited).take(possible, 0).ravel()
        yield np.tile(other_ways, len(possible)), classes, flushes.repeat(len(other_ways), axis=1)


def _best(game: GameSpec, scores: str, hole: list[int]) -> dict[int, Array]:
    """For each number of board cards that makes five with the hole, the best score with each multiset of that many."""
    table = multisets.scored(scores)
    best: dict[int, Array] = {}
    for size in range(3, 6):
        used = 5 - size
        options = [best[size - 1].take(multisets.removing(size)).max(axis=0)] if size - 1 in best else []
        if used in game.from_hole:
            options += [table.take(multisets.with_ranks(size, list(own))) for own in set(combinations(hole, used))]
        if options:
            best[size] = np.maximum.reduce(options)
    return best


def _ranks(cards: Iterable[Card], suit: Suit | None = None) -> list[int]:
    return [card.rank - 2 for card in cards if suit is None or card.suit is suit]
