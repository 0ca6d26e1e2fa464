"""Hold'em ranges, counted by ranks alone and then corrected for flushes.

First every board is judged as if suits did not exist, so only the ranks of each hand matter: AKs and AKo are one.
Then, suit by suit, the boards with three or more of that suit are judged again, and the difference is added. For one
suit, a hand's *kind* is its ranks in the suit and its ranks outside it: for hearts, AhKs and AhKd are one kind. How
many boards of a class avoid some hands, and who wins on them, depends only on their kinds.

A class of such boards is its ranks in the suit, and its ranks outside it. Each choice of the first can be dealt in
only one way, so a yes or no for each is packed into bits, and counting boards is counting bits.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import combinations, pairwise
from math import comb, prod
from typing import TypeAlias

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.poker.equities import multisets
from handquery.poker.equities.ledgers import Ledger, Work, ledger_for
from handquery.poker.equities.matchups import Matchups, Spot, matchups_between, pieces
from handquery.poker.equities.outcomes import by_winners
from handquery.poker.equities.tables import tables_of

_MATCHUPS_A_PIECE, _MOST_MATCHUPS_A_PIECE = 400_000, 12_000_000
_CELLS = 250_000  # of one array, so that it stays in the processor's cache
_NO_SUIT = -1


# [kind of match-up, player, place] -> twice the rank, plus 1 if it is in the suit.
_Kinds: TypeAlias = Array
_Boards: TypeAlias = dict[int, Array]  # outcome -> [kind of match-up] -> on how many boards it has that outcome


def by_kinds(spot: Spot) -> Work:
    """A piece of the work is some hands of one player. Hands of the same ranks stay together, to be merged."""
    widest = spot.players[spot.widest]
    ranks = multisets.number_of(widest.cards >> 2)
    known = [card for player in spot.players if spot.certain(player) for card in player.cards[0].tolist()]
    spot = spot.with_player(spot.widest, widest.take(ranks.argsort()))._replace(stub=spot.stub + known)  # dealt alike
    each = spot.most_matchups // len(ranks)
    cuts = [0]
    for first in [*np.flatnonzero(np.diff(np.sort(ranks))).tolist(), len(ranks) - 1]:
        if (first + 1 - cuts[-1]) * each >= _MATCHUPS_A_PIECE or first == len(ranks) - 1:
            cuts.append(first + 1)
    ranges = list(pairwise(cuts)) if 16 * each <= _MOST_MATCHUPS_A_PIECE else pieces(len(ranks), 1)
    return Work(partial(_outcomes, spot), ranges, np.inf if each > _MOST_MATCHUPS_A_PIECE else _seconds(spot))


def _seconds(spot: Spot) -> float:
    kinds = prod(len(set(map(tuple, _coded(player.cards, 0).tolist()))) for player in spot.players)
    classes = comb(12 + 5 - len(spot.board), 5 - len(spot.board))
    return len(spot.players) * (1e-7 * spot.most_matchups + kinds * (3e-7 + 2e-9 * classes))


def _outcomes(spot: Spot, start: int, stop: int) -> Ledger:
    matchups, found = matchups_between(spot, start, stop), ledger_for(spot)
    if not len(matchups.weights):
        return found
    kinds, classes = _kinds_in(_NO_SUIT, spot, matchups)
    found.add_classes(_by_ranks(spot, kinds), classes, matchups)
    done: list[tuple[tuple[Array, ...], _Boards]] = []  # suits that are alike have the same correction
    for suit in range(4):
        shown = sorted(card >> 2 for card in spot.board if card & 3 == suit)
        if len(spot.board) - len(shown) <= 2:
            kinds, classes = _kinds_in(suit, spot, matchups)
            own = kinds, spot.left[:, suit], np.array(shown)
            alike = next((boards for other, boards in done if all(map(np.array_equal, own, other))), None)
            done.append((own, _correction(spot, suit, shown, kinds) if alike is None else alike))
            found.add_classes(done[-1][1], classes, matchups)
    return found


def _kinds_in(suit: int, spot: Spot, matchups: Matchups) -> tuple[_Kinds, Array]:
    """The kinds of match-up that occur, and which of them each match-up is."""
    players = [(_coded(player.cards, suit), own) for player, own in zip(spot.players, matchups.picks, strict=True)]
    classes, examples = numbered_rows([(cards[:, 0] * 26 + cards[:, 1]).take(own) for cards, own in players])
    return np.stack([cards[own.take(examples)] for cards, own in players], axis=1), classes


def _no_boards(kinds: _Kinds) -> _Boards:
    return defaultdict(lambda: np.zeros(len(kinds), np.int32))


def _coded(cards: Array, suit: int) -> Array:
    return np.sort((cards >> 2).astype(np.int16) * 2 + (cards & 3 == suit))


def _held(ranks: Array, counted: Array | bool = True) -> Array:
    """[match-up, rank] -> how many cards of it the players hold."""
    rows = np.arange(len(ranks))[:, None, None] * 13 + ranks
    return np.bincount(rows[np.broadcast_to(counted, rows.shape)], minlength=13 * len(ranks)).reshape(-1, 13)


def _scores_by_ranks(spot: Spot, ranks: Array) -> tuple[Array, Array]:
    """A row for each hand's two ranks, and the table: [row, the ranks still to come] -> score."""
    pairs = multisets.number_of(ranks)
    rows, examples = numbered_rows([pairs.ravel()])
    completed = multisets.with_ranks(5 - len(spot.board), [card >> 2 for card in spot.board])
    return rows.reshape(pairs.shape), tables_of(spot.game).highs.rows(2, 5, pairs.take(examples)).take(completed, 1)


def _by_ranks(spot: Spot, kinds: _Kinds) -> _Boards:
    found = _no_boards(kinds)
    pairs, table = _scores_by_ranks(spot, ranks := kinds >> 1)
    left = spot.left.sum(axis=1) - _held(ranks)
    for start, stop in pieces(len(pairs), _CELLS // table.shape[1]):
        scores = [table.take(own, 0) for own in pairs[start:stop].T]
        best, ways = reduce(np.maximum, scores), multisets.ways(5 - len(spot.board), left[start:stop])
        for outcome, places in by_winners(ways > 0, [own == best for own in scores]):
            found[outcome][start:stop] = (ways * places).sum(axis=1, dtype=np.int32)
    return found


def _correction(spot: Spot, suit: int, shown: list[int], kinds: _Kinds) -> _Boards:
    found = _no_boards(kinds)
    draws, longest = 5 - len(spot.board), (kinds & 1).sum(axis=2).max(axis=1)
    for suited in range(max(0, 3 - len(shown)), draws + 1):
        has_flush = longest + suited + len(shown) >= 5
        if has_flush.any() and spot.left[:, suit].sum() >= suited:
            for outcome, boards in _SuitedBoards(spot, suit, shown, suited).correction(kinds[has_flush]).items():
                found[outcome][has_flush] += boards
    return found


class _SuitedBoards:
    """The boards that draw so many cards of one suit. Arrays are [..., the ranks outside the suit, those in it]."""

    def __init__(self, spot: Spot, suit: int, shown: list[int], suited: int) -> None:
        self._others, self._size = 5 - len(spot.board) - suited, suited + len(shown)
        self._left_outside = spot.left.sum(axis=1) - spot.left[:, suit]
        possible = multisets.ways(suited, spot.left[:, suit]).nonzero()[0]
        self._word = np.dtype(np.uint16 if len(possible) <= 16 else np.uint64)
        padded = np.resize(possible, -(-len(possible) // (8 * self._word.itemsize)) * 8 * self._word.itemsize)
        drawn = multisets.members(suited).take(padded, 0)
        avoids = (drawn[None] != np.arange(14)[:, None, None]).all(axis=2) & (np.arange(len(padded)) < len(possible))
        self._avoiding = self._packed(avoids)  # [rank, or 13 for none] -> the boards that lack it in the suit
        self._spot, self._classes = spot, multisets.joining(suited, self._others).take(padded, 0).T
        self._on_board = multisets.with_ranks(suited, shown).take(padded)

    def correction(self, kinds: _Kinds) -> _Boards:
        ranks, in_suit = kinds >> 1, (kinds & 1).astype(bool)
        (pairs, by_ranks), suited = _scores_by_ranks(self._spot, ranks), np.where(in_suit, ranks, 13)
        by_ranks = by_ranks.take(self._classes, 1)
        with_flushes, scores = self._with_flushes(pairs, by_ranks, np.sort(suited))
        left = self._left_outside - _held(ranks, ~in_suit)
        found = _no_boards(kinds)
        for start, stop in pieces(len(pairs), 40 * _CELLS // self._classes.size):
            avoiding = self._avoiding.take(suited[start:stop].reshape(stop - start, -1).T, 0)
            possible = np.bitwise_and.reduce(avoiding)[:, None]
            weights = multisets.ways(self._others, left[start:stop])
            for sign, table, rows in (1, scores, with_flushes), (-1, by_ranks, pairs):
                for outcome, places in by_winners(possible, self._wins(table, rows[start:stop])):
                    boards = np.einsum("mtw,mt->m", np.bitwise_count(places), weights, dtype=np.int32)
                    found[outcome][start:stop] += sign * boards
        return found

    def _with_flushes(self, pairs: Array, by_ranks: Array, suited: Array) -> tuple[Array, Array]:
        """A row for each hand, and the table of those rows' scores. Hands that cannot make a flush share theirs."""
        suited = np.where(((suited < 13).sum(axis=2) + self._size >= 5)[..., None], suited, 13).reshape(-1, 2)
        numbers, examples = numbered_rows([pairs.ravel(), *suited.T])
        suited, flushes = suited.take(examples, 0), np.zeros((len(examples), len(self._on_board)), np.int16)
        for held in range(max(0, 5 - self._size), 3):
            own = (suited < 13).sum(axis=1) == held
            holes = multisets.number_of(suited[own, :held])
            flushes[own] = tables_of(self._spot.game).flushes.rows(held, self._size, holes).take(self._on_board, 1)
        scores = np.maximum(by_ranks.take(pairs.take(examples), 0), flushes[:, None])
        return numbers.reshape(pairs.shape), scores

    def _wins(self, table: Array, rows: Array) -> list[Array]:
        """For each player, the boards on which no other scores higher. Two rows are compared only once."""
        at_least: list[list[Array]] = [[] for _ in rows.T]
        for first, second in combinations(range(rows.shape[1]), 2):
            numbers, examples = numbered_rows([rows[:, first], rows[:, second]])
            compared = [
                self._compared(*(table.take(rows[examples[start:stop], seat], 0) for seat in (first, second)))
                for start, stop in pieces(len(examples), _CELLS // table[0].size)
            ]
            for seat, bits in zip((first, second), zip(*compared, strict=True), strict=True):
                at_least[seat].append(np.concatenate(bits).take(numbers, 0))
        return [reduce(np.bitwise_and, each) for each in at_least]

    def _compared(self, ours: Array, theirs: Array) -> Sequence[Array]:
        return self._packed(ours >= theirs), self._packed(theirs >= ours)

    def _packed(self, truths: Array) -> Array:
        return np.packbits(truths.ravel()).view(self._word).reshape(*truths.shape[:-1], -1)
