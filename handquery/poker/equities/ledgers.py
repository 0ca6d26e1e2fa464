"""Where the ways of counting note their deals: by outcome for an equity, or by hand for `by_hand`.

Deals come either row by row, or in classes of match-ups that all have the same results.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import lcm
from typing import NamedTuple, Self

import numpy as np

from handquery.basics.integers import Array, dtype_for
from handquery.poker.equities.matchups import Following, Holdings, Spot, added_up


class Classified(NamedTuple):
    """Match-ups, each with its class."""

    classes: Array
    weights: Array
    hands: Array | None  # of the player who is followed


class ByOutcome:
    def __init__(self) -> None:
        self.weights: Counter[int] = Counter()  # of each outcome. 0 is no deal at all

    def add(self, outcomes: Array, weights: Array, hands: Array | None) -> Self:
        """`outcomes` is [row] or [row, board], and there is a weight for each row, or one for all."""
        self.weights.update(weighed(outcomes, weights if outcomes.ndim == 1 else weights[:, None]))
        return self

    def add_classes(self, boards: Mapping[int, Array], members: Classified) -> Self:
        """`boards` has, for each outcome, on how many boards each class has it."""
        if boards:
            weights = added_up(members.classes, len(next(iter(boards.values()))), members.weights)
            self.weights.update({outcome: int(each @ weights) for outcome, each in boards.items()})
        return self

    def update(self, other: Self) -> None:
        self.weights.update(other.weights)


class ByHand:
    """For each hand of one player: the weight of its deals, and of the pots that it wins, times `unit`."""

    def __init__(self, following: Following) -> None:
        self._following, self.unit = following, 2 * lcm(*range(1, following.players + 1))
        self.deals: Array = np.zeros(following.hands, dtype_for(following.most_deals * self.unit))
        self.pots: Array = self.deals.copy()

    def add(self, outcomes: Array, weights: Array, hands: Array | None) -> Self:
        table, pots = outcomes.reshape(len(outcomes), -1), np.zeros(int(outcomes.max(initial=0)) + 1, np.int16)
        occurring = np.flatnonzero(np.bincount(table.ravel())) if len(pots) > 256 else np.arange(len(pots))
        pots[occurring] = list(map(self._pot_of, occurring.tolist()))
        return self._add(np.count_nonzero(table, axis=1), pots.take(table).sum(axis=1), weights, hands)

    def add_classes(self, boards: Mapping[int, Array], members: Classified) -> Self:
        if not boards:
            return self
        deals = np.sum([each for outcome, each in boards.items() if outcome], axis=0)
        pots = np.sum(
            [each.astype(self.pots.dtype) * self._pot_of(outcome) for outcome, each in boards.items()], axis=0
        )
        return self._add(deals.take(members.classes), pots.take(members.classes), members.weights, members.hands)

    def update(self, other: Self) -> None:
        self.deals += other.deals
        self.pots += other.pots

    def _add(self, deals: Array, pots: Array, weights: Array, hands: Array | None) -> Self:
        assert hands is not None
        for sums, own in (self.deals, deals), (self.pots, pots):
            np.add.at(sums, hands, own.astype(sums.dtype, copy=False) * weights.astype(sums.dtype, copy=False))
        return self

    def _pot_of(self, outcome: int) -> int:
        halves = [winners for winners in divmod(outcome, 1 << self._following.players) if winners]
        won = [winners for winners in halves if winners >> self._following.seat & 1]
        return sum(self.unit // (len(halves) * winners.bit_count()) for winners in won)


Ledger = ByOutcome | ByHand


def ledger_for(spot: Spot) -> Ledger:
    return ByHand(spot.following) if spot.following else ByOutcome()


def followed(spot: Spot, players: Sequence[Holdings], picks: Sequence[Array]) -> Array | None:
    """For each match-up, the hand of the player who is followed, if one is."""
    return players[spot.following.seat].numbers.take(picks[spot.following.seat]) if spot.following else None


def weighed(outcomes: Array, weights: Array) -> Counter[int]:
    """The weights broadcast over the outcomes."""
    if weights.size == 1 or (weights.ndim > 1 and (weights == weights.flat[0]).all()):
        sums, each = np.bincount(outcomes.ravel()), int(weights.flat[0])
    else:
        sums, each = np.zeros(int(outcomes.max(initial=0)) + 1, weights.dtype), 1
        np.add.at(sums, outcomes.ravel(), np.broadcast_to(weights, outcomes.shape).ravel())
    return Counter({outcome: int(sums[outcome]) * each for outcome in sums.nonzero()[0].tolist()})
