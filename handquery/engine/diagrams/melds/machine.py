"""A machine that reads a hand card by card, in the deck's order, and knows the least that can be left over.

It cannot know yet whether a card is best melded, so its state is a set of ways to have played the cards so far.

gap    The cards that would finish a meld that has been begun, as a set of alternatives. If one of them is no card at
       all, the meld may also end here. Melds with the same gap have the same future, however they began.
way    The gaps of the melds that are open, and how many more melds of each kind may be begun.
state  For each way, the least that it has left over so far. The least of those is taken off them all, and given out
       as the step's gain. So hands that differ only in what is certainly left over share a state.

Here the one meld is cards 0 and 1, which are worth 5 and 3. After card 0 there are two ways: it is left over, or it
waits for card 1. Nothing is certain yet, so the gain is 0. If card 1 then does not come, only the first way is left:

>>> machine = Machine([[(0, 1)]], [5, 3], [None], Bounds(cards=2), Budget(10**6, 10**6))
>>> targets, gains = machine.read(0, [1])
>>> waiting = targets[START, 0]
>>> int(gains[START, 0]), machine.read(1, [0, 1])[1][waiting].tolist()
(0, [5, 0])
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain
from math import inf
from typing import NamedTuple, TypeAlias

import numpy as np
from toolz import groupby

from handquery.basics.integers import Array, integers
from handquery.engine.limits.budget import Budget
from handquery.expressions.lowered.melding import Meld, one_fewer

TOO_MANY_CARDS, PAST_THE_CAP, START = range(3)  # states. The first two are never left

_COST_OF_A_STATE, _COST_OF_A_WAY, _COST_OF_A_NEW_WAY, _BYTES_OF_A_WAY = 100, 25, 500, 100

_Limits: TypeAlias = tuple[int | None, ...]
_State: TypeAlias = frozenset[tuple[int, int]]  # ways, each with what it has left over
_FINISHED = 0  # the gap for no more cards


class Bounds(NamedTuple):
    """A way that would pass either is dropped."""

    cards: int  # that a hand holds at most
    cap: float = inf  # on what is left over


class _Reached(NamedTuple):
    """The least that any hand has in a state."""

    cards: int
    left_over: int


class Machine:
    """`melds` has those of each kind. Cards are numbered in the order in which they will be read."""

    def __init__(
        self,
        melds: Sequence[Collection[Meld]],
        values: Sequence[int],
        limits: Sequence[int | None],
        bounds: Bounds,
        budget: Budget,
    ) -> None:
        self._ways, self._values, self._bounds, self._budget = _Ways(melds, budget), values, bounds, budget
        self._states: dict[_State, _Reached] = {frozenset([(self._ways.number((), tuple(limits)), 0)]): _Reached(0, 0)}

    def read(self, card: int, counts: Sequence[int]) -> tuple[Array, Array]:
        """[state, count] -> the next state, and the gain, if the hand holds so many of the card."""
        self._ways.turn_to(card, self._values[card])
        before, self._states, numbers = self._states, {}, dict[_State, int]()
        spent = self._budget.spent
        self._budget.spend(0, _BYTES_OF_A_WAY * sum(map(len, before)) * (1 + len(counts)))
        targets, gains = [[TOO_MANY_CARDS] * len(counts), [PAST_THE_CAP] * len(counts)], [[0] * len(counts)] * 2
        for state, reached in before.items():
            self._budget.spend(len(counts) * (_COST_OF_A_STATE + _COST_OF_A_WAY * len(state)))
            steps = [self._step(state, reached, count, numbers) for count in counts]
            targets.append([target for target, _ in steps])
            gains.append([gain for _, gain in steps])
        # The cards to come will cost about as much each, so a hopeless question is refused early.
        self._budget.expect((self._budget.spent - spent) * (len(self._values) - card - 1) // 2)
        return np.array(targets, np.int32), integers(gains, sum(self._values) * (self._bounds.cards + 1))

    def _step(self, state: _State, reached: _Reached, count: int, numbers: dict[_State, int]) -> tuple[int, int]:
        if (cards := reached.cards + count) > self._bounds.cards:
            return TOO_MANY_CARDS, 0
        ways = self._ways_after(state, count, self._bounds.cards - cards, self._bounds.cap - reached.left_over)
        if not ways:
            return PAST_THE_CAP, 0
        gain, beaten_by = min(ways.values()), self._ways.beaten_by
        beaten = {other for way, left in ways.items() for other in beaten_by(way) if ways.get(other, -1) >= left}
        after = frozenset([(way, left - gain) for way, left in ways.items() if way not in beaten])
        now = _Reached(cards, reached.left_over + gain)
        self._states[after] = _Reached(*map(min, now, self._states.get(after, now)))
        return numbers.setdefault(after, START + len(numbers)), gain

    def _ways_after(self, state: _State, count: int, room: int, allowed: float) -> dict[int, int]:
        ways: dict[int, int] = {}
        moves = self._ways.moves
        for way, left in state:
            for next_way, more, cards_needed in moves(way, count):
                if cards_needed <= room and left + more < ways.get(next_way, allowed):
                    ways[next_way] = left + more
        return ways


class _Ways:
    """Gaps and ways, each known by a number, and what the card that is being read does to them."""

    def __init__(self, melds: Sequence[Collection[Meld]], budget: Budget) -> None:
        self._budget, self._unbegun = budget, [groupby(min, own) for own in melds]
        self._gaps, self._fewest = [frozenset[Meld]([()])], [0]
        self._gap_numbers = {self._gaps[_FINISHED]: _FINISHED}
        self._ways: list[tuple[tuple[int, ...], _Limits]] = []
        self._way_numbers: dict[tuple[tuple[int, ...], _Limits], int] = {}
        self._open: set[int] = set()  # the gaps that there can be after this card

    def number(self, gaps: Sequence[int], limits: _Limits) -> int:
        way = tuple(sorted(filter(None, gaps))), limits
        if (number := self._way_numbers.setdefault(way, len(self._ways))) == len(self._ways):
            self._ways.append(way)
            self._budget.held += 3 * _BYTES_OF_A_WAY
        return number

    def turn_to(self, card: int, value: int) -> None:
        self._value, self._takes = value, {gap: self._split(self._gaps[gap], card) for gap in self._open}
        self._starts = [
            (kind, *take)
            for kind, by_first in enumerate(self._unbegun)
            for take in self._split(by_first.get(card, ()), card)
        ]
        self._open = {take[-1] for take in chain(self._starts, *self._takes.values())} - {_FINISHED}
        self.moves, self.beaten_by, self._narrower = cache(self._moves), cache(self._beaten_by), cache(self._subsets)

    def _split(self, alternatives: Collection[Meld], card: int) -> list[tuple[int, int]]:
        """How many copies of the card a meld with this gap can take, each with the gap that it then has."""
        self._budget.spend(_COST_OF_A_WAY * len(alternatives))
        by_copies: dict[int, list[Meld]] = defaultdict(list)
        for cards in alternatives:
            by_copies[copies := cards.count(card)].append(cards[copies:])
        return [(copies, self._gap(frozenset(rest))) for copies, rest in by_copies.items()]

    def _gap(self, alternatives: frozenset[Meld]) -> int:
        if (number := self._gap_numbers.setdefault(alternatives, len(self._gaps))) == len(self._gaps):
            self._gaps.append(alternatives)
            self._fewest.append(min(map(len, alternatives)))
            self._budget.held += _BYTES_OF_A_WAY * len(alternatives)
        return number

    def _moves(self, way: int, count: int) -> list[tuple[int, int, int]]:
        """Each way to play so many copies of the card: the next way, what is left over, and the cards that it lacks."""
        gaps, limits = self._ways[way]
        shares: Collection[tuple[tuple[int, ...], int]] = [((), count)]  # the gaps so far, and the copies still free
        for gap in gaps:
            takes = self._takes[gap]
            shares = [
                ((*done, rest), free - copies) for done, free in shares for copies, rest in takes if copies <= free
            ]
        moves = {
            (self.number(after, left), spare * self._value, sum(map(self._fewest.__getitem__, after)))
            for done, free in shares
            for after, left, spare in self._with_new_melds(done, limits, free, 0)
        }
        self._budget.spend(_COST_OF_A_NEW_WAY * (1 + len(moves)) // 2)
        return list(moves)

    def _with_new_melds(
        self, gaps: tuple[int, ...], limits: _Limits, free: int, first: int
    ) -> Iterator[tuple[tuple[int, ...], _Limits, int]]:
        yield gaps, limits, free
        for start in range(first, len(self._starts) if free else 0):
            kind, copies, gap = self._starts[start]
            if copies <= free and limits[kind] != 0:
                yield from self._with_new_melds((*gaps, gap), one_fewer(limits, kind), free - copies, start)

    def _beaten_by(self, way: int) -> list[int]:
        """Ways that can do nothing that this one cannot: they have a narrower gap, or may begin one meld fewer."""
        gaps, limits = self._ways[way]
        narrower = [
            self.number((*gaps[:place], other, *gaps[place + 1 :]), limits)
            for place, gap in enumerate(gaps)
            for other in self._narrower(gap)
        ]
        self._budget.spend(4 * _COST_OF_A_WAY * len(narrower))
        return narrower + [self.number(gaps, one_fewer(limits, kind)) for kind, limit in enumerate(limits) if limit]

    def _subsets(self, gap: int) -> list[int]:
        self._budget.spend(5 * len(self._open))
        return [other for other in (_FINISHED, *self._open) if self._gaps[other] < self._gaps[gap]]
