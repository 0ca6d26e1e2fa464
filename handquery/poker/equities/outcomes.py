"""Who wins. An outcome is a number: a bit for each player who wins for high, and above those, one for each low.

>>> from handquery.poker.games.game import spec_of
>>> outcomes_of(spec_of(poker.HOLDEM), np.array([[5, 3], [5, 4]]), []).tolist()  # a tie, and the second player's win
[3, 2]
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce

import numpy as np

from handquery.basics.integers import Array
from handquery.poker.games.play import GameSpec


def outcomes_of(game: GameSpec, highs: Sequence[Array], lows: Sequence[Array]) -> Array:
    """From each player's scores, where a low of 0 is none. Those of a side that the game lacks are not read."""
    sides = [(0, highs, reduce(np.maximum, highs))] if game.plays_high else []
    if game.plays_low:
        sides.append((len(lows), lows, np.maximum(reduce(np.maximum, lows), 1)))
    wins = {shift + seat: own == best for shift, scores, best in sides for seat, own in enumerate(scores)}
    dtype = np.min_scalar_type(1 << max(wins))
    bits = (won.view(np.uint8) * dtype.type(1 << place) for place, won in wins.items())
    return np.asarray(reduce(np.bitwise_or, bits))


@cache
def shares_in(outcome: int, seat: int, players: int) -> list[Fraction]:
    """What that player wins of the pot, by high and by low."""
    lows, highs = divmod(outcome, 1 << players)
    halves = bool(highs) + bool(lows)
    return [Fraction(side >> seat & 1, halves * side.bit_count() or 1) for side in (highs, lows)]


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
