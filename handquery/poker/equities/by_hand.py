"""The table of one player's share of the pot, hand by hand."""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import Any, Self

from handquery.basics.exact import Exact
from handquery.basics.integers import Array
from handquery.cards.hand import Hand
from handquery.poker.equities.ledgers import ByHand
from handquery.poker.ranges import grid
from handquery.poker.ranges.range import combo_of, hand_from
from handquery.results.estimate import Estimate, wilson
from handquery.results.figures import percent, ratio
from handquery.results.styles import ESTIMATES, Style
from handquery.results.table import Ranked


def _cells(share: Fraction) -> list[str]:
    return [ratio(share), percent(share)]


_SHARES = Style("share", ["percent"], _cells)


class SharesByHand(Ranked):
    """`deals` has the weight of each hand's deals, in the same order."""

    def __init__(self, shares: dict[Hand, Any], deals: list[int]) -> None:
        style = ESTIMATES if isinstance(next(iter(shares.values())), Estimate) else _SHARES
        super().__init__(shares, "hand", style.title, style)
        self._deals = deals

    @classmethod
    def of(cls, cards: Array, found: ByHand, is_estimate: bool) -> Self:
        """Hands that no deal has are left out."""
        rows = zip(*found.sums.tolist(), cards[:, ::-1].tolist(), strict=True)
        best_first = sorted(((pots / deals, combo, pots, deals) for deals, pots, combo in rows if deals), reverse=True)

        @cache
        def share(pots: int, deals: int) -> Any:
            return wilson(pots / found.unit, deals) if is_estimate else Exact(pots, deals * found.unit)

        shares = {hand_from(combo): share(pots, deals) for _, combo, pots, deals in best_first}
        return cls(shares, [deals for *_, deals in best_first])

    def plot(self, *, log: bool = False, ax: Any = None) -> Any:
        """For hands of two cards, the 13 by 13 grid. A cell has the share of its hands over all of their deals."""
        if len(next(iter(self))) != 2:
            return super().plot(log=log, ax=ax)
        pots: Any = Counter()
        deals = Counter[Any]()
        for (hand, share), weight in zip(self._rows.items(), self._deals, strict=True):
            cell = grid.class_of(combo_of(hand))
            pots[cell] += (share.value if isinstance(share, Estimate) else share) * weight
            deals[cell] += weight
        return grid.plot_shares({cell: float(pots[cell] / deals[cell]) for cell in deals}, ax)
