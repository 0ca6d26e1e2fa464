"""The values of terms in many states at once, as far as the cards so far decide them.

What is not yet known passes through functions as an error does: `False & unknown` is False, and `1 + unknown` is
unknown. So a state that has failed one condition is dropped without waiting for the others.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.engine.deals.space import Item
from handquery.engine.draws.needs import EXACT, Need
from handquery.engine.draws.states import Numbers, States, ValueTable, spread, start_of
from handquery.engine.draws.terms import Term, needed_at
from handquery.engine.draws.witnesses import Witnesses
from handquery.engine.limits.budget import Budget
from handquery.engine.probing.prober import LEAST_CHECKED, MOST_CHECKED, Prober
from handquery.expressions.lowered.nodes import Apply, Call, Chosen, Constant, Final, Running
from handquery.expressions.lowered.values import NOT_YET_KNOWN

_COST_OF_PROBING = 8_000


class Evaluation:
    def __init__(self, prober: Prober, atom_of: Array, values: ValueTable, budget: Budget) -> None:
        self._prober, self._atom_of, self._values, self._budget = prober, atom_of, values, budget
        self._checked: Counter[Call] = Counter()
        self._results: dict[Term, dict[tuple[int, ...], int]] = defaultdict(dict)
        self._needed = cache(needed_at)
        self._unknown = values.number(NOT_YET_KNOWN)

    def columns(self, roots: Sequence[Term], states: States, stage: int, known: int) -> list[Numbers]:
        """The roots' values in states of that stage, taking every stage up to `known` as complete."""
        columns: dict[Term, Numbers] = {}
        for term in self._needed(tuple(roots), stage):
            if term.is_finished_before(stage):
                columns[term] = states.cells[term]
            else:
                operands = [columns[child] for child in term.children]
                columns[term] = self._column(term, operands, states, is_complete=term.done <= known)
        return [columns[root] for root in roots]

    def _column(self, term: Term, operands: list[Numbers], states: States, is_complete: bool) -> Numbers:
        if term.is_leaf:
            return self._of_leaf(term, states, is_complete)
        if isinstance(term.node, Constant):
            return self._values.number(term.node.value)
        if isinstance(term.node, Call):
            return self._of_call(term, term.node, operands, states) if is_complete else self._unknown
        if isinstance(term.node, Chosen):
            return states.cells[term] if is_complete else self._unknown
        assert isinstance(term.node, Apply)
        return self._of_function(term.node.function, operands, term.commutes)

    def _of_leaf(self, term: Term, states: States, is_complete: bool) -> Numbers:
        state = states.cells.get(term, self._values.number(start_of(term)))
        if not is_complete:
            if not may_end_early(term):
                return self._unknown
            return self._values.applied(partial(_if_final, term.need), [state], name=(term.need, "final"))
        if isinstance(term.node, Running):
            return self._values.applied(term.node.folding.value_of, [state], name=(term, "value"))
        return state

    def _of_function(self, function: Callable[..., Any], operands: list[Numbers], commutes: bool) -> Numbers:
        has_an_unknown = any(type(each) is int and each == self._unknown for each in operands)
        if has_an_unknown and not hasattr(function, "is_lenient"):
            return self._unknown
        if commutes:
            return reduce(lambda left, right: self._values.applied(function, [left, right]), operands)
        return self._values.applied(function, operands)

    def _of_call(self, term: Term, node: Call, features: list[Numbers], states: States) -> Numbers:
        """The function is shown one deal of each class that is new."""
        columns, known = [spread(each, len(states)) for each in (0, *features)], self._results[term]
        classes, examples = numbered_rows(columns)
        keys = list(zip(*(column.take(examples).tolist() for column in columns), strict=True))
        new = {key: state for key, state in zip(keys, examples.tolist(), strict=True) if key not in known}
        self._values.charge(len(new))
        for key, state in new.items():
            self._budget.spend(_COST_OF_PROBING)
            known[key] = self._values.number(self._prober.result(node, self._item(node, states.witnesses, state)))
        self._prober.end_round(node, self._item(node, states.witnesses, 0))
        column = np.array([known[key] for key in keys], np.int32).take(classes)
        self._check(node, [column, *columns], states)
        return column

    def _check(self, node: Call, columns: list[Array], states: States) -> None:
        """Try the function on another deal of each class. The columns are its results, and then its features."""
        checked = self._checked[node]
        if checked >= MOST_CHECKED:
            return
        random = np.random.default_rng(checked)
        order = random.permutation(len(states))
        rows = order.take(numbered_rows([column.take(order) for column in columns])[1])[: MOST_CHECKED - checked]
        for row in rows.repeat(max(1, (LEAST_CHECKED - checked) // (2 * len(rows)))).tolist():
            assert states.witnesses
            other = states.witnesses.take(np.array([row])).shuffled_within_atoms(self._atom_of, random)
            self._prober.check(node, self._item(node, other, 0), self._values.all[columns[0][row]])
            self._checked[node] += 1

    def _item(self, node: Call, witnesses: Witnesses | None, row: int) -> Item:
        assert witnesses
        return witnesses.item(row, self._prober.parts_shown_to(node))


def may_end_early(term: Term) -> bool:
    """Whether it is a leaf whose value can be final before its last card."""
    if isinstance(term.node, Running):
        return term.node.folding.cap is not None or not term.node.folding.reach
    return term.need != EXACT and not term.need.is_cyclic


def _if_final(need: Need, state: Any) -> Any:
    if type(state) is Final:
        return state.value
    return state if need != EXACT and need.is_passed_by(state) else NOT_YET_KNOWN
