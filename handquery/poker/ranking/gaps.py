"""How many wild cards a mask of ranks lacks for a straight or a flush, for one mask or for an array of them.

From `too_many` on, all gaps count as that, since the deck has no more wild cards. Five, six, eight and nine lack one:

>>> gaps_in_run(0b1101100000, lowest=2, too_many=3), gaps_in_suit(0b1101100000, lowest=2, too_many=3, royal=True)
(1, 113)
"""

from typing import Any

import numpy as np

from handquery.expressions.lowered.values import on_arrays
from handquery.poker.ranking.fives import EVERY_RANK, straights


@on_arrays
def gaps_in_run(ranks: Any, lowest: int, too_many: int, size: int = 5) -> Any:
    return _gaps(ranks, [mask for mask, _ in straights(lowest, size)], too_many, size)


@on_arrays
def gaps_in_suit(ranks: Any, lowest: int, too_many: int, royal: bool, size: int = 5) -> Any:
    """Three digits: the gaps in a flush, in a straight flush, and in a royal flush."""
    runs = [mask for mask, _ in straights(lowest, size)]
    wanted = [EVERY_RANK], runs, runs[:1] if royal else []
    flush, straight_flush, royal_flush = (_gaps(ranks, masks, too_many, size) for masks in wanted)
    return 100 * flush + 10 * straight_flush + royal_flush


def _gaps(ranks: Any, masks: list[int], too_many: int, size: int) -> Any:
    """How many more ranks would give so many within one of the masks."""
    within = np.bitwise_and.outer(np.array(masks, np.int16), np.int16(ranks))
    held = np.bitwise_count(within).max(axis=0, initial=0).astype(np.int16)
    return np.minimum(np.maximum(size - held, 0), too_many)
