"""The scores of five standard cards, by their ranks alone, each worked out when it is first needed."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from handquery.cards.sets import CardSet
from handquery.poker.ranking.book import Variant
from handquery.poker.ranking.categories import STANDARD_ORDER
from handquery.poker.ranking.judge import Judge
from handquery.poker.ranking.lows import low_score


def code_of(ranks: Iterable[int]) -> int:
    """Codes add up: that of five cards is the sum of theirs."""
    return sum(8**rank for rank in ranks)


class Scores(dict[int, int]):
    def __init__(self, score: Callable[[list[int]], int]) -> None:
        self._of_ranks = score

    def __missing__(self, code: int) -> int:
        self[code] = self._of_ranks([rank for rank in range(2, 15) for _ in range(code >> 3 * rank & 7)])
        return self[code]


LOWS = Scores(low_score)


class HighScores:
    """Under one set of rules: the scores of five cards of several suits, and of five of one suit."""

    def __init__(self, judge: Judge) -> None:
        self.judge, variant = judge, judge.variant
        self.are_standard = variant.order == STANDARD_ORDER and variant.lowest == 2 and variant.royal
        self.unsuited = Scores(partial(judge.score_of, is_suited=False))
        self.suited = Scores(self._of_one_suit)

    def _of_one_suit(self, ranks: list[int]) -> int:
        return self.judge.score_of(ranks, is_suited=True) if len(set(ranks)) == 5 else 0

    def __reduce__(self) -> tuple[Any, ...]:
        return high_scores, (self.judge.variant._replace(wild=CardSet([])),)


@lru_cache(maxsize=16)
def high_scores(variant: Variant) -> HighScores:
    return HighScores(Judge(variant))
