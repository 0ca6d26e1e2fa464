"""The loop that draws the cards, for all states at once.

One turn of it has three steps. Draw: every state draws each atom that it has left. Merge: states that are now alike
become one, and their weights are added. Count: a state whose outcome is decided leaves the loop.

Here two aces and two other cards are drawn until an ace shows. A state is the cards left, and its weight is the number
of orders that lead to it:

    turn   states that go on            states that end, as an ace was drawn      out of
    0      2 aces, 2 others: weight 1
    1      2 aces, 1 other:  weight 2   after 1 card:  weight 2                   4 orders
    2      2 aces:           weight 2   after 2 cards: weight 2 x 2               4 x 3
    3                                   after 3 cards: weight 2 x 2               4 x 3 x 2

>>> wait = hands(until(has("ace")), Deck({"ace": 2, "other": 2}))
>>> {cards: str(Fraction(chance)) for cards, chance in wait.group_by(count()).probability().items()}
{1: '1/2', 2: '1/3', 3: '1/6'}

`memory` updates a state's cells for a card, and `evaluation` finds the values of the question from them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from math import perm
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.exact import exact
from handquery.basics.integers import Array, numbered_rows
from handquery.basics.trees import bottom_up
from handquery.engine.draws.evaluation import Evaluation, may_end_early
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.memory import Memory
from handquery.engine.draws.paths import NO_CARD, Paths
from handquery.engine.draws.renaming import Renaming, rename
from handquery.engine.draws.states import Cell, States, ValueTable, joined, spread
from handquery.engine.draws.swaps import renamings_at
from handquery.engine.draws.terms import BEFORE_ALL, Stage, Terms
from handquery.engine.draws.witnesses import after_draw, moved
from handquery.engine.probing.prober import Prober
from handquery.engine.running.budget import Budget
from handquery.engine.spaces.process import checked_against
from handquery.engine.spaces.space import Space
from handquery.expressions.outcomes import Failure, lenient, value_or_raise

_COST_OF_A_TURN = 10_000  # however few the states


class _Origin(NamedTuple):
    """Where each of some new states came from: by drawing a card or, between stages, by pooling atoms."""

    states: States
    rows: Array
    atoms: Array | None = None  # that each drew
    when: tuple[int, int] = (0, 0)  # the stage and the turn of that draw
    pooled: Array | None = None  # atom -> the atom that it has become


class _Outcome(Enum):
    FAILS = auto()  # of a deal that does not meet the conditions


class Forward:
    """`chances` has the chance that the conditions hold and the key has each value, by that value's number."""

    def __init__(self, space: Space, terms: Terms, prober: Prober, budget: Budget, keeps_paths: bool) -> None:
        self._terms, self._budget, self.values = terms, budget, ValueTable(budget)
        self._keeps_witnesses = prober.has_functions
        every_term = bottom_up(terms.roots(0), lambda term: term.children)
        self._leaves = Leaves([term.node for term in every_term if term.is_leaf], space, budget)
        self._memory = Memory(self._leaves, self.values, budget)
        self._evaluation = Evaluation(space, terms, prober, self._leaves.atom_of, self.values, budget)
        self.paths = Paths(self._leaves.atom_of) if keeps_paths else None
        self._may_swap_stages = not (terms.rules or prober.has_functions or keeps_paths)
        self._last_to_overdraw = _last_to_overdraw(terms.stages)
        self._ends: Counter[tuple[int, int]] = Counter()  # a value and the number of cards left -> weight
        self._renamings: list[Renaming] = []  # of the stage under way
        self._states = self._widest = 0
        self._is_renamed = False
        self._draw_every_stage()
        self.chances = self._chances(len(space.pool))

    def summary(self) -> str:
        merged = ", with atoms that could be swapped taken as one" if self._is_renamed else ""
        return f"A draw card by card, through {self._states:,} states ({self._widest:,} at its widest{merged}),"

    def _draw_every_stage(self) -> None:
        """After the last stage every outcome is decided, so no state is left."""
        states, stage = self._first_state(), 0
        while len(states):
            states = self._undecided(self._entered(states, stage), stage, has_begun=False)
            if len(states):
                states = self._after_stage(states, stage)
            stage += 1

    def _chances(self, cards: int) -> dict[int, Fraction]:
        chances: dict[int, Fraction] = defaultdict(Fraction)
        for (value, left), weight in self._ends.items():
            chances[value] += Fraction(weight, perm(cards, cards - left))
        return chances

    def _first_state(self) -> States:
        atom_of = self._leaves.atom_of
        left = np.bincount(atom_of, minlength=1).astype(np.int16)[None]
        cards = atom_of[None, : len(atom_of) if self._keeps_witnesses else 0].copy()
        return States(left, {}, np.array([1], object), np.zeros(1, np.int32), cards)

    def _entered(self, states: States, stage: int) -> States:
        """Between two stages: work out what is now known, and forget what no longer matters, atoms included."""
        remembered = self._terms.remembered(stage)
        finished = [term for term in remembered if term.done < stage]
        columns = self._evaluation.columns(finished, states, stage - 1, known=stage - 1)
        cells: dict[Cell, Array] = {
            term: spread(column, len(states)) for term, column in zip(finished, columns, strict=True)
        }

        leaves_to_come = [term.node for term in self._terms.needed(stage) if term.is_leaf and term.done >= stage]
        pooled = np.array(self._leaves.pooled(leaves_to_come) or [0])
        for term in remembered:
            if term.done >= stage:
                cells |= self._memory.carried_over(term, states, pooled)
        left = np.zeros_like(states.left)
        np.add.at(left.T, pooled, states.left.T)

        atoms = sorted(set(pooled.tolist())) if leaves_to_come else []
        self._renamings = renamings_at(stage, self._terms, self._leaves, atoms, self._may_swap_stages)
        self._is_renamed |= bool(self._renamings)
        entered = States(left, cells, states.weights, states.nodes, states.cards[:, :0])
        return self._merged(entered, _Origin(states, np.arange(len(states)), pooled=pooled))

    def _after_stage(self, states: States, stage: int) -> States:
        """The states in which the stage's part is complete."""
        complete, turn = [states.take(np.arange(0))], 0
        can_decide_early = any(may_end_early(term) for term in self._terms.remembered(stage) if term.done >= stage)
        while len(states):
            is_complete = self._is_complete(states, stage, turn)
            if is_complete.any():
                complete.append(states.where(is_complete))
                self._budget.held += 2 * complete[-1].nbytes
                states = states.where(~is_complete)
            if len(states):
                states = self._after_one_card(states, stage, turn)
                if can_decide_early:
                    states = self._undecided(states, stage, has_begun=True)
            turn += 1
        self._budget.held -= sum(2 * each.nbytes for each in complete)
        return joined(complete)

    def _is_complete(self, states: States, stage: int, turn: int) -> Array:
        """Which states have drawn all of the stage's cards, after so many turns."""
        (part, *_), size, is_until = self._terms.stages[stage]
        left = states.left.sum(axis=1)
        if isinstance(size, int):
            checked_against(int(left.min()) + turn, size, part)
            return np.full(len(states), turn == size)
        (column,) = self._evaluation.columns([self._terms.rules[stage]], states, stage, known=stage)
        rule = spread(column, len(states))
        if is_until:
            stops: Array = left == 0
            if not stops.all():
                stops[left > 0] = self.values.where(rule[left > 0], _says_stop, 0)
            return stops
        if turn == 0:
            self._check_sizes(rule, left, part)
        return self.values.where(rule, lambda size: exact(size) == turn, len(states))

    def _check_sizes(self, sizes: Array, left: Array, part: str) -> None:
        _, examples = numbered_rows([sizes, left])
        for size, cards in zip(sizes.take(examples).tolist(), left.take(examples).tolist(), strict=True):
            checked_against(cards, value_or_raise(self.values.all[size]), part)

    def _after_one_card(self, states: States, stage: int, turn: int) -> States:
        rows, atoms = states.left.nonzero()  # an edge for each state and each atom that it has left
        self._spend_on(states, edges=len(rows))
        drawn = replace(states, cards=states.cards[:, :0]).take(rows)
        drawn.weights = drawn.weights * states.left[rows, atoms].astype(object)
        drawn.left[np.arange(len(rows)), atoms] -= 1
        self._memory.add_card(drawn.cells, atoms, stage)
        return self._merged(drawn, _Origin(states, rows, atoms, when=(stage, turn)))

    def _spend_on(self, states: States, edges: int) -> None:
        width = states.left.shape[1] + 2 * len(states.cells)
        sorting = sum(len(each.atoms) * (len(each.roles) + 2) for each in self._renamings)
        work_per_edge, bytes_per_edge = 25 + width + 2 * sorting, 200 + 6 * width + 12 * sorting
        self._budget.spend(_COST_OF_A_TURN + edges * work_per_edge, states.nbytes + edges * bytes_per_edge)

    def _merged(self, reached: States, origin: _Origin) -> States:
        """The different states among those reached."""
        new_names = rename(reached, self._renamings) if self._renamings else None
        if (pooled := origin.pooled) is not None:
            new_names = np.broadcast_to(pooled, reached.left.shape) if new_names is None else new_names[:, pooled]
        numbers, examples = numbered_rows([*reached.left.T, *reached.cells.values()])
        states = reached.take(examples)
        states.weights = _added_up(reached.weights, numbers, len(examples))
        if self._keeps_witnesses:
            states.cards = self._witnesses_of(examples, origin, new_names)
        if self.paths:
            atoms = origin.atoms
            drawn, ways = (NO_CARD, 1) if atoms is None else (atoms, origin.states.left[origin.rows, atoms])
            states.nodes = self.paths.add(reached.nodes, drawn, ways, numbers, new_names)
            self._budget.held += 60 * len(reached) + 120 * len(states)
        self._states, self._widest = self._states + len(states), max(self._widest, len(states))
        return states

    def _witnesses_of(self, edges: Array, origin: _Origin, new_names: Array | None) -> Array:
        """One real deal for the end of each of these edges."""
        before = origin.states.cards
        self._budget.spend(len(edges) * before.shape[1], 4 * len(edges) * before[0].nbytes)
        cards = before.take(origin.rows.take(edges), 0)
        if origin.atoms is not None:
            after_draw(cards, origin.atoms.take(edges), *origin.when)
        return cards if new_names is None else moved(cards, new_names[edges])

    def _undecided(self, states: States, stage: int, has_begun: bool) -> States:
        """Less the states that fail the conditions, and those whose outcome is known, which are counted."""
        known = self._evaluation.columns([self._terms.verdict, self._terms.key], states, stage, known=stage - 1)
        outcomes = spread(self.values.applied(_outcome, known), len(states))
        fails = self.values.where(outcomes, lambda value: value is _Outcome.FAILS, 0)
        is_over = stage == len(self._terms.stages)
        may_count = stage + has_begun > self._last_to_overdraw
        is_known = self.values.where(outcomes, lambda value: is_over or (may_count and type(value) is not Failure), 0)
        if (ends := is_known & ~fails).any():
            self._count(states.where(ends), outcomes[ends])
        return states.where(~(ends | fails))

    def _count(self, states: States, values: Array) -> None:
        left = states.left.sum(axis=1)
        numbers, examples = numbered_rows([values, left])
        ends = zip(values.take(examples).tolist(), left.take(examples).tolist(), strict=True)
        self._ends.update(dict(zip(ends, _added_up(states.weights, numbers, len(examples)), strict=True)))
        if self.paths:
            self.paths.end(states.nodes, values, left)


def _added_up(weights: Array, groups: Array, number: int) -> Array:
    sums = np.zeros(number, object)
    np.add.at(sums, groups, weights)
    return sums


def _last_to_overdraw(stages: Sequence[Stage]) -> int:
    """The last stage that might ask for more cards than are left. No deal is counted before it has begun."""
    rules = [number for number, stage in enumerate(stages) if not isinstance(stage.size, int)]
    return max((n for n, stage in enumerate(stages) if rules and n >= rules[0] and not stage.until), default=BEFORE_ALL)


@lenient
def _outcome(verdict: Any, key: Any) -> Any:
    if type(verdict) is Failure:
        return verdict
    return key if verdict else _Outcome.FAILS


def _says_stop(verdict: Any) -> bool:
    return bool(value_or_raise(verdict))
