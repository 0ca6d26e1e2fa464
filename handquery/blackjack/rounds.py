"""One round against a known upcard, as an ordinary deal for each way to begin it.

Where the dealer peeks, a blackjack ends the round before any bet is raised. That is the same as playing on, and then
losing only the first bet. So a *gain* here is over all deals, and `Game` leaves out the dealer's blackjacks afterwards.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from handquery import (
    ACE,
    Deck,
    Expression,
    Hand,
    Rank,
    choose,
    count,
    deal,
    highest,
    lowest,
    minimum,
    until,
    when,
)
from handquery.blackjack.totals import points, soft

Start = tuple[Rank, Rank]  # the player's highest and lowest card
_START = highest().of("me"), lowest().of("me")
_MINE, _DEALERS = points.of("me", "second", "hits"), minimum(points, 22).of("up", "drawn")
_STANDS = (_MINE >= 21) | choose().of("me", "second", "hits")
_RESULT = when(_MINE > 21, -1, (_DEALERS > 21) | (_MINE > _DEALERS), 1, _MINE == _DEALERS, 0, -1)
_HAS_BLACKJACK = (_DEALERS == 21) & (count().of("drawn") == 1)
# A bust comes first, as the dealer's cards then need not be dealt.
_GAIN = when(_MINE > 21, -1, _HAS_BLACKJACK, -1, _RESULT)


@dataclass(frozen=True)
class Round:
    """`me` is the player's cards, or 2 for any two. Each method gives a figure for each start."""

    shoe: Deck
    me: Hand | int
    up: Hand
    hits_soft_17: bool
    peeks: bool

    def chances(self) -> Mapping[Start, Fraction]:
        return deal(self.shoe, me=self.me, up=self.up).group_by(*_START).probability()

    def dealers_blackjacks(self) -> Mapping[Start, Fraction]:
        dealt = deal(self.shoe, me=self.me, up=self.up, hole=1)
        return dealt.group_by(*_START).mean(points.of("up", "hole") == 21)

    def standing(self) -> Mapping[Start, Fraction]:
        return self._gains(_GAIN)

    def doubling(self) -> Mapping[Start, Fraction]:
        return self._gains(self._doubled, second=1)

    def hitting(self) -> Mapping[Start, Fraction]:
        return self._gains(_GAIN, second=1, hits=until(_STANDS))

    def half_of_a_split(self, may_double: bool) -> Mapping[Start, Fraction]:
        """`me` is one card of the pair. The halves have one mean, as the cards of one change no chance of the other."""
        if isinstance(self.me, Hand) and ACE in self.me:
            return self._gains(_GAIN, other=self.me, second=1)
        if not may_double:
            return self._gains(_GAIN, other=self.me, second=1, hits=until(_STANDS))
        doubles = choose().of("me", "second")
        hits = until(when(doubles, count().of("hits") == 1, _STANDS))
        return self._gains(when(doubles, self._doubled, _GAIN), other=self.me, second=1, hits=hits)

    @property
    def _doubled(self) -> Expression:
        return when(_HAS_BLACKJACK, -1 if self.peeks else -2, 2 * _RESULT)

    def _gains(self, gain: Expression, other: Any = 0, second: int = 0, hits: Any = 0) -> Mapping[Start, Fraction]:
        stands = (points >= 17) & ~(soft & (points == 17)) if self.hits_soft_17 else points >= 17
        drawn = until(stands.of("up", "drawn"))
        cards = deal(self.shoe, me=self.me, other=other, up=self.up, second=second, hits=hits, drawn=drawn)
        if isinstance(self.me, Hand):
            return {(max(self.me.ranks), min(self.me.ranks)): cards.best_play(gain).mean()}
        return cards.best_play(gain).group_by(*_START).mean(gain)
