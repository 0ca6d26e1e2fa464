"""Where the ways of counting note their deals: by outcome for an equity, or by hand for `by_hand`.

Deals come either match-up by match-up, or in classes of match-ups that all have the same results.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import inf, lcm
from typing import NamedTuple, Self

import numpy as np

from handquery.basics.integers import Array, dtype_for
from handquery.poker.equities.matchups import Following, Holdings, Matchups, Spot
from handquery.poker.equities.outcomes import shares_in


class ByOutcome:
    def __init__(self) -> None:
        self.weights: Counter[int] = Counter()  # of each outcome. 0 is no deal at all

    def add(self, outcomes: Array, matchups: Matchups) -> Self:
        """`outcomes` is [match-up, board]."""
        self.weights.update(weighed(outcomes, matchups.weights[:, None]))
        return self

    def add_classes(self, boards: Mapping[int, Array], classes: Array, matchups: Matchups) -> Self:
        """`boards` has, for each outcome, on how many boards each class has it. `classes` has that of each match-up."""
        weights = np.zeros(classes.max(initial=-1) + 1, matchups.weights.dtype)
        np.add.at(weights, classes, matchups.weights)
        self.weights.update({outcome: int(each @ weights) for outcome, each in boards.items()})
        return self

    def update(self, other: Self) -> None:
        self.weights.update(other.weights)


class ByHand:
    """For each hand of one player: the weight of its deals, and of the pots that it wins, times `unit`."""

    def __init__(self, players: list[Holdings], following: Following) -> None:
        self._seat, self._players, self._numbers = following.seat, len(players), players[following.seat].numbers
        self.unit = 2 * lcm(*range(1, len(players) + 1))
        self.sums: Array = np.zeros((2, following.hands), dtype_for(following.most_deals * self.unit))

    def add(self, outcomes: Array, matchups: Matchups) -> Self:
        pots = np.zeros(int(outcomes.max(initial=0)) + 1, np.int16)
        occurring = np.flatnonzero(np.bincount(outcomes.ravel()))
        pots[occurring] = list(map(self._pot_of, occurring.tolist()))
        return self._add(np.count_nonzero(outcomes, axis=1), pots.take(outcomes).sum(axis=1), matchups)

    def add_classes(self, boards: Mapping[int, Array], classes: Array, matchups: Matchups) -> Self:
        nothing = np.zeros(classes.max(initial=-1) + 1, self.sums.dtype)
        deals = sum((each for outcome, each in boards.items() if outcome), nothing)
        pots = sum((each.astype(nothing.dtype) * self._pot_of(outcome) for outcome, each in boards.items()), nothing)
        return self._add(deals.take(classes), pots.take(classes), matchups)

    def update(self, other: Self) -> None:
        self.sums += other.sums

    def _add(self, deals: Array, pots: Array, matchups: Matchups) -> Self:
        hands, weights = self._numbers.take(matchups.picks[self._seat]), np.asarray(matchups.weights, self.sums.dtype)
        for sums, own in zip(self.sums, (deals, pots), strict=True):
            np.add.at(sums, hands, np.asarray(own, sums.dtype) * weights)
        return self

    def _pot_of(self, outcome: int) -> int:
        return int(self.unit * sum(shares_in(outcome, self._seat, self._players)))


Ledger = ByOutcome | ByHand


class Work(NamedTuple):
    """A job that gives the ledger of any range of its pieces, in this process or in another."""

    job: Callable[[int, int], Ledger]
    ranges: Sequence[tuple[int, int]]
    seconds: float  # about how long it all takes on one core


TOO_LARGE = Work(lambda *_: ByOutcome(), [], inf)


def ledger_for(spot: Spot) -> Ledger:
    return ByHand(spot.players, spot.following) if spot.following else ByOutcome()


def weighed(outcomes: Array, weights: Array) -> Counter[int]:
    """The weights broadcast over the outcomes."""
    if weights.size and weights.min() == weights.max():
        sums, each = np.bincount(outcomes.ravel()), int(weights.flat[0])
    else:
        sums, each = np.zeros(int(outcomes.max(initial=0)) + 1, weights.dtype), 1
        np.add.at(sums, outcomes.ravel(), np.broadcast_to(weights, outcomes.shape).ravel())
    return Counter({outcome: int(sums[outcome]) * each for outcome in sums.nonzero()[0].tolist()})
