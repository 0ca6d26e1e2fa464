"""Last parts whose rule reads little of what came before, as a dealer's does: their endings are listed only once.

An *ending* is the cards that these parts take, and the number of orders in which they can come so. That is the same
for every state which the rule cannot tell apart, and only its chance depends on the cards that are left. Here
cards are drawn until one is red, or two are black:

    ending             orders   ways, from r red and b black cards
    red                1        r
    black and red      1        b r
    two black          1        b (b - 1)

`falling` works those out for all the states at once. Endings that give the question the same values are one *result*,
and each state gets an edge for each result, in place of a vertex for every way to get there.

>>> game = deal(first=choose(1, 2), last=until((has(RED) | (count() == 2)).of("last")))
>>> "endings listed once" in game.best_play(count(RED).of("last")).explain()
True
"""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple, cast

import numpy as np
from more_itertools import flatten

from handquery.basics.integers import Array, numbered_rows
from handquery.basics.trees import bottom_up
from handquery.engine.draws.evaluation import Evaluation
from handquery.engine.draws.falling import ways_to_end
from handquery.engine.draws.memory import Memory
from handquery.engine.draws.states import Cell, States, ValueTable, joined, spread
from handquery.engine.draws.terms import Term, Terms, needed_at
from handquery.engine.limits.budget import STEP, Budget

_LONGEST = 24  # cards. Longer waits have so many endings that the states are better merged as they go
_LEAST_SHARING = 8  # states for each list of endings


class Ended(NamedTuple):
    """An edge for each state and result."""

    rows: Array
    ways: Array
    reached: States


class LastParts:
    """The stages from `first` on."""

    def __init__(
        self, first: int, terms: Terms, memory: Memory, evaluation: Evaluation, values: ValueTable, budget: Budget
    ) -> None:
        self._first, self._terms, self._last = first, terms, len(terms.stages) - 1
        self._memory, self._evaluation, self._values, self._budget = memory, evaluation, values, budget
        self._needed = terms.needed(first)
        self._read_by_rule = set(needed_at([terms.rules[self._last]], first))

    def _children(self, term: Term) -> tuple[Term, ...]:
        return () if term.is_finished_before(self._first) else term.children

    def _is_carried(self, term: Term) -> bool:
        """Whether its value, so far, makes a difference to the endings."""
        return term in self._read_by_rule or not term.is_finished_before(self._first)

    def ended(self, states: States) -> Ended | None:
        """None if that would gain nothing, or some state can run out of cards or meet an error in the rule."""
        cells = dict(states.cells)
        for leaf in (term for term in self._needed if term.is_leaf and term.done >= self._first):
            cells |= self._memory.carried_over(leaf, states, np.arange(states.left.shape[1]))
        carried = {cell: own for cell, own in cells.items() if not isinstance(cell, Term) or self._is_carried(cell)}
        lists, examples = numbered_rows([np.zeros(len(states), int), *carried.values()])
        # A game's graph is read three times, so there a first list always pays.
        if len(states) < _LEAST_SHARING * (len(examples) - bool(self._terms.worth)):
            return None
        states, found = States(states.left, cells, states.vertices), []
        for number in range(len(examples)):
            if not (own := self._of_one_list(states, (lists == number).nonzero()[0])):
                return None
            found.append(own)
        rows, ways, reached = zip(*found, strict=True)
        return Ended(np.concatenate(rows), np.concatenate(ways), joined(reached))

    def _of_one_list(self, states: States, rows: Array) -> Ended | None:
        left = states.left.take(rows, 0)
        start = States(left.max(axis=0, keepdims=True), states.take(rows[:1]).cells, np.ones(1, object))
        if not len(endings := self._endings(start)):
            return None
        results, examples = numbered_rows([np.zeros(len(endings), int), *self._columns(self._results(), endings)])
        ways = ways_to_end(left, start.left - endings.left, endings.vertices, results, self._budget)
        if ways is None:
            return None
        row, result = ways.nonzero()
        pairs, ending = states.take(rows.take(row)), endings.take(examples.take(result))
        pairs.cells |= {
            cell: own for cell, own in ending.cells.items() if isinstance(cell, Term) and self._is_carried(cell)
        }
        roots = self._terms.remembered(self._last + 1)
        cells: dict[Cell, Array] = dict(zip(roots, self._columns(roots, pairs), strict=True))
        return Ended(rows.take(row), ways[row, result], States(np.zeros_like(pairs.left), cells, pairs.vertices))

    def _results(self) -> list[Term]:
        """The largest terms that an ending settles alone."""
        settled = set[Term]()
        for term in self._needed:
            settled |= {term} if self._is_carried(term) and settled.issuperset(self._children(term)) else set()
        others = [term for term in self._needed if term not in settled]
        return [
            term
            for term in (*self._terms.roots(self._last + 1), *flatten(map(self._children, others)))
            if term in settled
        ]

    def _columns(self, terms: Sequence[Term], states: States) -> list[Array]:
        return [spread(each, len(states)) for each in self._evaluation.columns(terms, states, self._first, self._last)]

    def _endings(self, states: States) -> States:
        """As states, each with its number of orders in the place of a vertex."""
        for stage in range(self._first, self._last):
            for _ in range(cast(int, self._terms.stages[stage].size)):
                states = self._after_one_card(states, stage)
        endings = []
        for _ in range(_LONGEST):
            (rule,) = self._columns([self._terms.rules[self._last]], states)
            endings.append(states.where(self._values.where(rule, lambda says: says is True, 0)))
            states = states.where(self._values.where(rule, lambda says: says is False, 0))
            if not states.left.any():
                return joined(endings)
            states = self._after_one_card(states, self._last)
        return states.take(np.arange(0))

    def _after_one_card(self, states: States, stage: int) -> States:
        rows, atoms = states.left.nonzero()
        self._budget.spend(8 * STEP + len(rows) * 60, len(rows) * 500)
        drawn = states.take(rows)
        drawn.left[np.arange(len(rows)), atoms] -= 1
        self._memory.add_card(drawn.cells, atoms, stage)
        self._memory.forget(drawn.cells, stage)
        numbers, examples = numbered_rows(drawn.columns)
        merged = replace(drawn.take(examples), vertices=np.zeros(len(examples), object))
        np.add.at(merged.vertices, numbers, drawn.vertices)
        return merged


def are_last_parts(first: int, terms: Terms) -> bool:
    """Whether the stages from there on are an `until`, and before it only cards that its rule reads."""
    *fixed, last = terms.stages[first:]
    if not last.until or any(stage.chooses for stage in (*fixed, last)):
        return False
    read = set(flatten(term.stages for term in bottom_up([terms.rules[len(terms.stages) - 1]], attrgetter("children"))))
    return all(isinstance(stage.size, int) and number in read for number, stage in enumerate(fixed, first))
