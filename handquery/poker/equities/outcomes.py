"""Who wins. An outcome is a number: a bit for each player who wins for high, and above those, one for each low.

>>> results_of([np.array([5, 3]), np.array([5, 4])], None).tolist()  # a tie, and a win for the second player
[3, 2]
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from math import inf
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.poker.equities.ledgers import ByOutcome, Ledger
from handquery.poker.equities.matchups import Spot


class Work(NamedTuple):
    """A job that gives the outcomes of any range of its pieces, in this process or in another."""

    job: Callable[[int, int], Ledger]
    ranges: Sequence[tuple[int, int]]
    seconds: float  # about how long it all takes on one core


def results_of(highs: Sequence[Array] | None, lows: Sequence[Array] | None) -> Array:
    """From each player's scores, where a low of 0 is none."""
    players = len(highs or lows or ())
    dtype = np.min_scalar_type(4**players - 1 if lows else 2**players - 1)
    found = np.zeros((), dtype)
    for shift, scores in (0, highs), (players, lows):
        if scores:
            best = np.maximum(reduce(np.maximum, scores), 1) if shift else reduce(np.maximum, scores)
            for seat, own in enumerate(scores):
                found = found | (own == best).view(np.uint8) * dtype.type(1 << (seat + shift))
    return found


def by_winners(possible: Array, wins: Sequence[Array]) -> Iterator[tuple[int, Array]]:
    """Each outcome that occurs, and where. The arrays are of truth values, or of bits packed into integers."""
    pending = [(0, 0, possible)]
    while pending:
        seat, outcome, places = pending.pop()
        if seat == len(wins):
            yield outcome, places
            continue
        won = places & wins[seat]
        splits = [(outcome | 1 << seat, won)] + ([(outcome, places ^ won)] if outcome or seat < len(wins) - 1 else [])
        pending += [(seat + 1, *split) for split in splits if split[1].any()]


TOO_LARGE = Work(lambda *_: ByOutcome(), [], inf)


def outcomes_in(spot: Spot, highs: list[Array], lows: list[Array]) -> Array:
    return results_of(highs if spot.game.plays_high else None, None if spot.game.worst_low is None else lows)
