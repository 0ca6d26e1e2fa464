"""The best score that a few hole cards make with each board, by ranks. Scores are renumbered from 1, to be small."""

from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from handquery.basics.integers import FITS, Array, numbered
from handquery.poker.equities import multisets
from handquery.poker.games.play import GameSpec
from handquery.poker.ranking.categories import FLUSH, GROUPS, ROYAL_FLUSH, STANDARD_ORDER, STRAIGHT, STRAIGHT_FLUSH
from handquery.poker.ranking.fives import PLACE, ROYAL, straights
from handquery.poker.ranking.scores import LOWS, HighScores, Scores


class Best:
    """`best[hole, board]`, for so many cards of each, is [the hole's multiset, the board's] -> score, or 0 for none."""

    def __init__(self, fives: Array, plays_two: bool) -> None:
        self._fives, self._plays_two = fives, plays_two
        self._tables: dict[tuple[int, int], tuple[Array, Array]] = {}  # and which of its rows have been filled

    def __getitem__(self, sizes: tuple[int, int]) -> Array:
        return self._filled(*sizes, np.arange(len(multisets.members(sizes[0]))))

    def rows(self, hole: int, board: int, holes: Array) -> Array:
        """Only for these multisets of the hole, which is quicker than the whole table."""
        return self._filled(hole, board, holes).take(holes, 0)

    def row(self, ranks: list[int], board: int) -> Array:
        """For a hole with these ranks, however many: the best of its pairs."""
        size = min(len(ranks), 2)
        holes = multisets.number_of(np.array(sorted(set(combinations(ranks, size))), int, ndmin=2))
        return np.asarray(self.rows(size, board, holes).max(axis=0))

    def _filled(self, hole: int, board: int, holes: Array) -> Array:
        if (hole, board) not in self._tables:
            shape = len(multisets.members(hole)), len(multisets.members(board))
            self._tables[hole, board] = np.zeros(shape, np.int16), np.zeros(shape[0], bool)
        table, is_filled = self._tables[hole, board]
        if len(missing := holes[~is_filled.take(holes)]) and self.can_score(hole, board):
            table[missing], is_filled[missing] = self._of(hole, board, missing), True
        return table

    def can_score(self, hole: int, board: int) -> bool:
        return hole + board >= 5 and (hole >= 2 or not self._plays_two)

    def _of(self, hole: int, board: int, holes: Array) -> Array:
        """Five cards are looked up. Of more, one card is left out, in each way that the game allows."""
        if hole + board == 5:
            return self._fives.take(multisets.joining(hole, board).take(holes, 0))
        fewer = self.rows(hole, board - 1, holes)
        options = [fewer.take(places, 1) for places in multisets.removing(board)]
        if hole and not self._plays_two:
            options += [self.rows(hole - 1, board, places) for places in multisets.removing(hole).take(holes, 1)]
        return np.asarray(np.maximum.reduce(options))


class Tables:
    def __init__(self, highs: HighScores, plays_two: bool, worst_low: int) -> None:
        self._scores, self._plays_two, self._worst_low = highs, plays_two, worst_low

    @cached_property
    def _high_fives(self) -> Array:
        both = self._scores.unsuited, self._scores.suited
        if not self._scores.are_standard:
            return _renumbered(list(map(_of_every_five, both)))
        found = standard_scores(multisets.members(5) + 2)
        for scores, values in zip(both, found, strict=True):  # showdowns then need not work them out again
            scores.update(zip(multisets.codes(5).tolist(), values.tolist(), strict=True))
        return _renumbered(found)

    @cached_property
    def highs(self) -> Best:
        return Best(self._high_fives[0], self._plays_two)

    @cached_property
    def flushes(self) -> Best:
        """For the cards of one suit."""
        return Best(self._high_fives[1], self._plays_two)

    @cached_property
    def lows(self) -> Best:
        scores = _of_every_five(LOWS)
        return Best(_renumbered([score * (score >= self._worst_low) for score in scores]), self._plays_two)

    @cached_property
    def flushes_by_mask(self) -> Array:
        """[one hole card's rank in the suit, the other's, the board's ranks in it as bits]. 13 is another suit."""
        table = np.zeros((14, 14, 2**13), np.int16)
        for size in range(3, 6):
            boards = np.array(list(combinations(range(13), size)))
            masks, places = (1 << boards).sum(axis=1), multisets.number_of(boards)
            table[:13, :13, masks] = self.flushes[2, size].take(places, 1).take(multisets.joining(1, 1), 0)
            table[13, :13][:, masks] = table[:13, 13][:, masks] = self.flushes[1, size].take(places, 1)
            table[13, 13, masks] = self.flushes[0, size][0].take(places)
        return table


def standard_scores(ranks: Array) -> tuple[Array, Array]:
    """For each row of five ranks: its score in several suits, and in one, where that can be.

    Each card counts the cards of its rank. Sorted by that they are the five, and the counts' sum tells the category.
    """
    times = (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2)
    five = np.sort(times * 16 + ranks) % 16 @ 16 ** np.arange(5)
    places = np.zeros(26, int)
    for category, sizes in GROUPS.items():
        places[5 + sum(size * (size - 1) for size in sizes)] = STANDARD_ORDER.index(category)
    run, masks = np.zeros_like(five), np.bitwise_or.reduce(1 << ranks, axis=1)
    for mask, straight in straights(2):
        run[masks == mask] = straight
    at = {category: place * PLACE for place, category in enumerate(STANDARD_ORDER)}
    unsuited = np.where(run, at[STRAIGHT] + run, places.take(times.sum(axis=1)) * PLACE + five)
    suited = np.where(run, np.where(run == ROYAL, at[ROYAL_FLUSH], at[STRAIGHT_FLUSH]) + run, at[FLUSH] + five)
    return unsuited, suited * (times.max(axis=1) == 1)


def _of_every_five(scores: Scores) -> list[int]:
    return [scores[code] for code in multisets.codes(5).tolist()]


def _renumbered(scores: Any) -> Array:
    numbers, _ = numbered(np.append(scores, 0), FITS)
    return np.asarray(numbers[:-1].reshape(np.shape(scores)).astype(np.int16))


def tables_of(game: GameSpec) -> Tables:
    return _tables(game.highs, game.from_hole == (2,), game.worst_low)


_tables = lru_cache(maxsize=8)(Tables)


class Boards:
    """Boards of five cards, ready to be played with pairs of hole cards. The arrays of both broadcast."""

    def __init__(self, game: GameSpec, cards: Array) -> None:
        self._game, self._tables = game, tables_of(game)
        ranks, suits = cards >> 2, cards & 3
        self._multiset = multisets.number_of(ranks)
        # Three of five is a majority, so the middle one of the sorted suits is the only one that can bring a flush.
        self._suit = np.sort(suits, axis=-1)[..., 2]
        self._mask = ((suits == self._suit[..., None]) << ranks.astype(np.int16)).sum(axis=-1)

    def scores(self, first: Array, second: Array) -> tuple[Array, Array]:
        """The high and the low of each. 0 where there is none."""
        game, tables = self._game, self._tables
        at = multisets.joining(1, 1)[first >> 2, second >> 2] * len(multisets.members(5)) + self._multiset
        high = low = np.zeros(at.shape, np.int16)
        if game.plays_high:
            one, other = (np.where(cards & 3 == self._suit, cards >> 2, 13) for cards in (first, second))
            high = np.maximum(tables.highs[2, 5].take(at), tables.flushes_by_mask[one, other, self._mask])
        if game.plays_low:
            low = tables.lows[2, 5].take(at)
        return high, low

    def best(self, holes: Array) -> tuple[Array, Array]:
        """The same for hands of any size, along the last axis: the best of their pairs."""
        scores = [self.scores(holes[..., i], holes[..., j]) for i, j in combinations(range(holes.shape[-1]), 2)]
        high, low = map(np.maximum.reduce, zip(*scores, strict=True))
        return high, low
