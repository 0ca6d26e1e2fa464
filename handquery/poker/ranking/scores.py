"""The scores of five standard cards, by their ranks alone, each worked out when it is first needed."""

from collections.abc import Callable, Iterable

from handquery.poker.ranking import fives
from handquery.poker.ranking.bits import plain_score, score_of_ranks
from handquery.poker.ranking.lows import low_score


def code_of(ranks: Iterable[int]) -> int:
    """Codes add up: that of five cards is the sum of theirs."""
    return sum(8**rank for rank in ranks)


class Scores(dict[int, int]):
    def __init__(self, score: Callable[[list[int]], int]) -> None:
        self._score = score

    def __missing__(self, code: int) -> int:
        self[code] = self._score([rank for rank in range(2, 15) for _ in range(code >> 3 * rank & 7)])
        return self[code]


def _unsuited(ranks: list[int]) -> int:
    return score_of_ranks(*fives.levels_of(ranks)[1:5])


def _suited(ranks: list[int]) -> int:
    return plain_score(fives.levels_of(ranks)[1]) if len(set(ranks)) == 5 else 0


HIGHS, FLUSHES, LOWS = Scores(_unsuited), Scores(_suited), Scores(low_score)
