"""Drawing the cards, for all states at once, and merging the states that have become alike.

Here two aces and two other cards are drawn until an ace shows. The first card is one in 2 of 4 ways, the second in
2 x 2 of 12, and the third in 2 x 1 x 2 of 24:

>>> dict(hands(until(has("ace")), Deck({"ace": 2, "other": 2})).group_by(count()).probability())
{1: 1/2 = 50.00% (1 in 2), 2: 1/3 = 33.33% (1 in 3), 3: 1/6 = 16.67% (1 in 6)}
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import partial, reduce
from math import perm
from operator import add
from typing import Any

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.basics.trees import bottom_up
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.paths import NO_CARD, Paths
from handquery.engine.draws.renaming import Renaming, rename, renamings_at
from handquery.engine.draws.states import Cell, Column, States, ValueTable, joined, spread
from handquery.engine.draws.terms import BEFORE_ALL, Stage, Term, Terms
from handquery.engine.draws.witnesses import Witnesses, after_draw, moved
from handquery.engine.probing.prober import NewFeature
from handquery.engine.running import progress
from handquery.engine.running.budget import Budget
from handquery.engine.spaces.process import checked_against
from handquery.engine.spaces.space import Space
from handquery.expressions.nodes import Call, Constant, Final, Node, Running, Tally
from handquery.expressions.outcomes import Failure, lenient, value_or_raise
from handquery.expressions.scope import Scope

# What is not yet known passes through functions as an error does: `False & unknown` is False, and `1 + unknown` is not.
_UNKNOWN = Failure(LookupError("not yet known"))
_FAILS = Enum("_Outcome", "FAILS").FAILS  # type: ignore[attr-defined]  # of a deal that does not meet the conditions


def draw_all(
    space: Space,
    stages: Sequence[Stage],
    conditions: Sequence[Node],
    key: Node,
    scopes: Mapping[Node, Scope],
    budget: Budget,
    *,
    keeps_paths: bool,
) -> "Forward":
    progress.begin("drawing card by card", "steps")
    witnesses = Witnesses(space, scopes)
    while True:
        budget.held = 0
        terms = Terms(stages, conditions, key, witnesses.features_of, witnesses.shown_to)
        try:
            return Forward(space, terms, witnesses, budget, keeps_paths)
        except NewFeature:
            continue


class Forward:
    """`chances` has the chance that the conditions hold and the key has each value, by that value's number."""

    def __init__(self, space: Space, terms: Terms, witnesses: Witnesses, budget: Budget, keeps_paths: bool) -> None:
        self._terms, self._witnesses, self._budget, self.values = terms, witnesses, budget, ValueTable(budget)
        every_term = bottom_up(terms.roots(0), lambda term: term.children)
        self._leaves = Leaves([term.node for term in every_term if term.is_leaf], space, budget)
        self.paths = Paths(self._leaves.atom_of) if keeps_paths else None
        self._may_swap_stages = not (terms.rules or witnesses or keeps_paths)
        self._last_risk = _last_risk(terms.stages)
        self._ends: Counter[tuple[int, int]] = Counter()  # a value and the cards left -> weight
        self._renamings: list[Renaming] = []
        self.states = self.widest = 0
        self.is_renamed = False

        states = self._root()
        for stage in range(len(terms.stages) + 1):
            states = self._undecided(self._entered(states, stage), stage, has_begun=False) if len(states) else states
            states = self._dealt(states, stage) if len(states) else states
        self.chances: Counter[int] = Counter()
        for (value, left), weight in self._ends.items():
            self.chances[value] += Fraction(weight, perm(len(space.pool), len(space.pool) - left))  # type: ignore[assignment]

    def summary(self) -> str:
        merged = ", with atoms that could be swapped taken as one" if self.is_renamed else ""
        return f"A draw card by card, through {self.states:,} states ({self.widest:,} at its widest{merged}),"

    def _root(self) -> States:
        atom_of = self._leaves.atom_of
        left = np.bincount(atom_of, minlength=1).astype(np.int16)[None]
        cards = atom_of[None, : len(atom_of) if self._witnesses else 0].copy()
        return States(left, {}, np.array([1], object), np.zeros(1, np.int32), cards)

    def _entered(self, states: States, stage: int) -> States:
        """Between two stages: work out what is now known, and forget what no longer matters, atoms included."""
        remembered = self._terms.remembered(stage)
        finished = [term for term in remembered if term.done < stage]
        columns = self._columns(finished, states, stage - 1, known=stage - 1)
        cells: dict[Cell, Array] = {
            term: spread(each, len(states)) for term, each in zip(finished, columns, strict=True)
        }
        live = [term.node for term in self._terms.needed(stage) if term.is_leaf and term.done >= stage]
        pooled = np.array(self._leaves.pooled(live) or [0])
        for term in (term for term in remembered if term.done >= stage):
            cells[term] = states.cells.get(term, spread(self._start(term), len(states)))
            for cell in _recent(term):
                cells[cell] = np.append(0, pooled + 1).take(states.cells.get(cell, spread(0, len(states))))
        left = np.zeros_like(states.left)
        np.add.at(left.T, pooled, states.left.T)
        atoms = sorted(set(pooled.tolist())) if live else []
        self._renamings = renamings_at(stage, self._terms, self._leaves, atoms, self._may_swap_stages)
        self.is_renamed |= bool(self._renamings)
        raw = States(left, cells, states.weights, states.nodes, states.cards[:, :0])
        return self._merged(raw, states, np.arange(len(states)), None, pooled=pooled)

    def _dealt(self, states: States, stage: int) -> States:
        """The states in which the stage's part is complete."""
        complete, turn = [states.take(np.arange(0))], 0
        may_end_early = any(_may_end_early(term) for term in self._terms.remembered(stage) if term.done >= stage)
        while len(states):
            is_complete = self._is_complete(states, stage, turn)
            if is_complete.any():
                complete.append(states.where(is_complete))
                self._budget.held += 2 * complete[-1].nbytes
                states = states.where(~is_complete)
            if len(states):
                states = self._drawn(states, stage, turn)
                states = self._undecided(states, stage, has_begun=True) if may_end_early else states
            turn += 1
        self._budget.held -= sum(2 * each.nbytes for each in complete)
        return joined(complete)

    def _is_complete(self, states: States, stage: int, turn: int) -> Array:
        parts, size, until = self._terms.stages[stage]
        left = states.left.sum(axis=1)
        if isinstance(size, int):
            checked_against(int(left.min()) + turn, size, parts[0])
            return np.full(len(states), turn == size)
        rule = spread(self._columns([self._terms.rules[stage]], states, stage, known=stage)[0], len(states))
        if until:
            is_open = left > 0
            stops = self.values.where(rule[is_open], _says_stop, 0) if is_open.any() else is_open[:0]
            is_open[is_open] = ~stops
            return np.asarray(~is_open)
        if not turn:
            _, examples = numbered_rows([rule, left])
            for number, cards in zip(rule.take(examples).tolist(), left.take(examples).tolist(), strict=True):
                checked_against(cards, value_or_raise(self.values.all[number]), parts[0])
        return self.values.where(rule, lambda size: checked_against(2**31, size, parts[0]) == turn, len(states))

    def _drawn(self, states: States, stage: int, turn: int) -> States:
        """Every state that one more card can lead to."""
        rows, atoms = states.left.nonzero()
        width = states.left.shape[1] + 2 * len(states.cells)
        sorting = sum(len(each.atoms) * (len(each.roles) + 2) for each in self._renamings)
        self._budget.spend(
            10_000 + len(rows) * (25 + width + 2 * sorting),
            states.nbytes + len(rows) * (200 + 6 * width + 12 * sorting),
        )
        raw = States(states.left, states.cells, states.weights, states.nodes, states.cards[:, :0]).take(rows)
        raw.weights = raw.weights * states.left[rows, atoms].astype(object)
        raw.left[np.arange(len(rows)), atoms] -= 1
        for term in [cell for cell in raw.cells if isinstance(cell, Term) and stage in cell.stages]:
            (self._add_to_tally if isinstance(term.node, Tally) else self._run_on)(term, raw.cells, atoms)
        return self._merged(raw, states, rows, atoms, when=(stage, turn))

    def _add_to_tally(self, term: Term, cells: dict[Cell, Array], atoms: Array) -> None:
        weights = np.array(list(map(self.values.number, self._leaves.looks[term.node])), np.int32)
        cells[term] = spread(self.values.applied(add, [cells[term], weights.take(atoms)]), len(atoms))

    def _run_on(self, term: Term, cells: dict[Cell, Array], atoms: Array) -> None:
        node: Any = term.node
        recent, folding = _recent(term), node.folding
        window = [*(cells[cell] for cell in recent), atoms + 1]
        value = self.values.computed(term, window, partial(self._window_value, node))
        state = self.values.applied(lenient(partial(folding.after)), [cells[term], value], name=(term, "after"))
        is_seen = np.array([look is not None for look in self._leaves.looks[node]]).take(atoms)
        cells[term] = np.where(is_seen & (window[0] > 0) if folding.waits else is_seen, state, cells[term])
        is_open = ~self.values.where(cells[term], lambda state: type(state) is Final, 0) if recent else True
        for cell, newer in zip(recent, window[1:], strict=True):
            cells[cell] = (np.where(is_seen, newer, cells[cell]) * is_open).astype(np.int32)

    def _window_value(self, node: Running, held: tuple[int, ...], _: int) -> Any:
        self._budget.spend(1_000, 0)
        if self._leaves.looks[node][held[-1] - 1] is None or (node.folding.waits and not held[0]):
            return None  # it will not be used
        return self._leaves.window_value(node, [self._leaves.cards[each - 1] for each in held if each])

    def _merged(
        self,
        raw: States,
        before: States,
        rows: Array,
        atoms: Array | None,
        *,
        pooled: Array | None = None,
        when: tuple[int, int] = (0, 0),
    ) -> States:
        """The different states among `raw`, each of which came from one of `rows` by drawing one of `atoms`."""
        moves = rename(raw, self._renamings) if self._renamings else None
        if pooled is not None:
            moves = np.broadcast_to(pooled, raw.left.shape) if moves is None else moves[:, pooled]
        numbers, examples = numbered_rows([*raw.left.T, *raw.cells.values()])
        states = raw.take(examples)
        states.weights = np.zeros(len(examples), object)
        np.add.at(states.weights, numbers, raw.weights)
        if self._witnesses:
            self._budget.spend(len(examples) * before.cards.shape[1], 4 * len(examples) * before.cards[0].nbytes)
            states.cards = before.cards.take(rows.take(examples), 0)
            if atoms is not None:
                after_draw(states.cards, atoms.take(examples), *when)
            states.cards = states.cards if moves is None else moved(states.cards, moves[examples])
        if self.paths:
            drawn, ways = (NO_CARD, 1) if atoms is None else (atoms, before.left[rows, atoms])
            states.nodes = self.paths.add(raw.nodes, drawn, ways, numbers, moves)
            self._budget.held += 60 * len(raw) + 120 * len(states)
        self.states, self.widest = self.states + len(states), max(self.widest, len(states))
        return states

    def _undecided(self, states: States, stage: int, has_begun: bool) -> States:
        """Less those whose outcome no later card can change, which are counted."""
        is_over = stage == len(self._terms.stages)
        known = self._columns([self._terms.verdict, self._terms.key], states, stage, known=stage - 1)
        outcomes = spread(self.values.applied(_outcome, known), len(states))
        fails = self.values.where(outcomes, lambda value: value is _FAILS, 0)
        is_safe = stage + has_begun > self._last_risk
        ends = (
            self.values.where(outcomes, lambda value: is_over or (is_safe and type(value) is not Failure), 0) & ~fails
        )
        if ends.any():
            self._count(states.where(ends), outcomes[ends])
        return states.where(~(ends | fails))

    def _count(self, states: States, values: Array) -> None:
        left = states.left.sum(axis=1)
        numbers, examples = numbered_rows([values, left])
        weights = np.zeros(len(examples), object)
        np.add.at(weights, numbers, states.weights)
        for value, cards, weight in zip(
            values.take(examples).tolist(), left.take(examples).tolist(), weights, strict=True
        ):
            self._ends[value, cards] += weight
        if self.paths:
            self.paths.end(states.nodes, values, left)

    def _columns(self, roots: Sequence[Term], states: States, stage: int, known: int) -> list[Column]:
        """The roots' values in states of that stage, taking every stage up to `known` as complete."""
        unknown = self.values.number(_UNKNOWN)
        columns: dict[Term, Column] = {}
        for term in bottom_up(roots, lambda term: () if 0 <= term.done < stage else term.children):
            operands = [columns[child] for child in term.children] if not 0 <= term.done < stage else []
            if 0 <= term.done < stage:
                columns[term] = states.cells[term]
            elif term.is_leaf:
                columns[term] = self._of_leaf(term, states, is_complete=term.done <= known)
            elif isinstance(term.node, Constant):
                columns[term] = self.values.number(term.node.value)
            elif isinstance(term.node, Call):
                columns[term] = self._of_call(term, operands, states) if term.done <= known else unknown
            else:
                columns[term] = self._of_function(term, operands, unknown)
        return [columns[root] for root in roots]

    def _start(self, leaf: Term) -> int:
        node: Any = leaf.node
        return self.values.number(node.offset if isinstance(node, Tally) else node.folding.start)

    def _of_leaf(self, term: Term, states: States, is_complete: bool) -> Column:
        state = states.cells.get(term, self._start(term))
        if not is_complete:
            return self.values.applied(_if_final, [state]) if _may_end_early(term) else self.values.number(_UNKNOWN)
        if isinstance(term.node, Running):
            return self.values.applied(term.node.folding.value_of, [state], name=(term, "value"))
        return state

    def _of_function(self, term: Term, operands: list[Column], unknown: int) -> Column:
        node: Any = term.node
        if not hasattr(node.function, "is_lenient") and any(type(each) is int and each == unknown for each in operands):
            return unknown
        if term.commutes:
            return reduce(lambda left, right: self.values.applied(node.function, [left, right]), operands)
        return self.values.applied(node.function, operands)

    def _of_call(self, term: Term, features: list[Column], states: States) -> Column:
        node: Any = term.node
        version = self._witnesses.version

        def result(_: tuple[int, ...], state: int) -> Any:
            self._budget.spend(8_000, 0)
            return self._witnesses.result(node, self._terms.stages, states.cards[state])

        column = self.values.computed(term, features, result)
        if self._witnesses.version > version:
            raise NewFeature
        return column


def _recent(term: Term) -> list[Cell]:
    """The cells for the last few cards that an order word has seen, oldest first."""
    return [(term, place) for place in range(term.node.folding.width - 1)] if isinstance(term.node, Running) else []


def _may_end_early(term: Term) -> bool:
    folding = term.node.folding if isinstance(term.node, Running) else None
    return folding is not None and (folding.cap is not None or (folding.only or (None,))[0] == 0)


def _last_risk(stages: Sequence[Stage]) -> int:
    """The last stage that might ask for more cards than are left. No deal is counted before it has begun."""
    rules = [number for number, stage in enumerate(stages) if not isinstance(stage.size, int)]
    return max((n for n, stage in enumerate(stages) if rules and n >= rules[0] and not stage.until), default=BEFORE_ALL)


def _if_final(state: Any) -> Any:
    return state.value if type(state) is Final else _UNKNOWN


@lenient
def _outcome(verdict: Any, key: Any) -> Any:
    if type(verdict) is Failure:
        return verdict
    return key if verdict else _FAILS


def _says_stop(verdict: Any) -> bool:
    return bool(value_or_raise(verdict))
