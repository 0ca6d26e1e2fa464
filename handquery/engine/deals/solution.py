"""What a method finds for a game."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from handquery.engine.deals.space import RandomDeals


class Solution:
    """The chance of each value of the key under best play.

    If the question lists hands, `source` deals those that meet its conditions. If it lists options, `options` has the
    worth of each.
    """

    def __init__(
        self,
        summary: str,
        chances: Iterable[tuple[Any, Any]] = (),
        source: RandomDeals | None = None,
        options: Sequence[tuple[Any, Fraction]] = (),
    ) -> None:
        self._summary, self.source, self.options = summary, source, options
        self.values, self.counts = map(list, zip((None, 0), *chances, strict=True))

    def summary(self) -> str:
        return self._summary
