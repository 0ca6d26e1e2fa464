"""One run of a step or of a question from one state, and the checks on it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from math import inf
from typing import Any

from handquery.engine.deals.space import Space
from handquery.engine.limits.refusals import Cause
from handquery.engine.probing.observer import FunctionObserver
from handquery.engine.probing.plain_values import is_plain
from handquery.engine.steps.heaps import MOST_READINGS, Table
from handquery.engine.steps.kinds import Split
from handquery.engine.steps.simulation import Then
from handquery.engine.steps.state import Frozen, Open, State
from handquery.expressions.lowered.evaluate import Evaluator, call
from handquery.expressions.lowered.nodes import Call, Node
from handquery.expressions.lowered.scope import Binding, Scope
from handquery.expressions.trees.tree import Tree, lower
from handquery.formats.notation import MAX_CARDS
from handquery.functions.guards import GuardedFunction
from handquery.functions.recording import Reading, View
from handquery.functions.surroundings import Surroundings


class _Splitter(FunctionObserver):
    """Splits the kinds by whatever the functions are seen to read."""

    def __init__(self, table: Table, functions: Iterable[GuardedFunction]) -> None:
        reached: Any = tuple(each.function for each in functions)
        space = Space(table.deck, dict.fromkeys(table.simulation.piles, MAX_CARDS))
        super().__init__(Call(reached, None, False, False, ()), space, _scope(table), None)
        self._kinds = table.kinds

    def note(self, view: View, reading: Reading, detail: Any, cause: Cause | None = None) -> None:
        super().note(view, reading, detail, cause)
        if self.refusal:
            self._kinds.tell_all_apart()

    def _add(self, nodes: Iterable[Node]) -> None:
        if new := [node for node in nodes if node not in self.features]:
            super()._add(new)
            self._kinds.split_for(new)


def _scope(table: Table, one_by_one: bool = False) -> Scope:
    return Scope(Binding(table.deck, dict.fromkeys(table.simulation.piles), one_by_one=one_by_one))


class Asked:
    """A condition or a key, as a function of a state."""

    def __init__(self, table: Table, tree: Tree) -> None:
        self._table, self._observer = table, _Splitter(table, tree.functions)
        with suppress(Split):  # as nothing has been counted yet
            table.kinds.split_for([lower(tree, _scope(table))])
        self._evaluator = cache(lambda are_apart: Evaluator(lower(tree, _scope(table, are_apart))))

    def __call__(self, state: Frozen) -> Any:
        table, splits = self._table, self._table.kinds.splits
        table.observer = self._observer
        value = self._evaluator(table.kinds.are_apart)(State(table, state))
        if table.kinds.splits != splits:  # and a bare `except` has caught that
            raise Split
        if not is_plain(value):
            table.kinds.tell_all_apart()
        return value


class Step:
    """A stage of a simulation, ready to run."""

    def __init__(self, table: Table, stage: Then) -> None:
        self._table, self.name, self.times = table, repr(stage.step), stage.times
        self.givens = [Asked(table, tree) for tree in stage.givens]
        self.until = Asked(table, stage.until) if stage.until else _never
        self._observer, function = _Splitter(table, [stage.step]), stage.step.unchanged()
        self._call = Call(function, None, False, False, (), trial=table.kinds.stock.trial_of(stage.step))
        self._runs = 0

    def run(self, state: Frozen) -> Frozen:
        table, splits = self._table, self._table.kinds.splits
        table.observer, table.patience, table.lent = self._observer, MOST_READINGS, []
        self._runs += 1
        surroundings = Surroundings(self._call.function) if self._runs.bit_count() == 1 else None
        try:
            call(self._call, t := Open(table, state))
        finally:
            table.patience = inf
            if surroundings:
                surroundings.check()
        if table.kinds.splits != splits:  # and a bare `except` has caught that
            raise Split
        return t.frozen()


def _never(state: Frozen) -> bool:
    return False


@contextmanager
def unchanged_outside(stages: Iterable[Then]) -> Iterator[None]:
    """Single runs are checked only now and then. This finds a change in any of them, even one that led to an error."""
    surroundings = Surroundings(tuple(stage.step.function for stage in stages))
    try:
        yield
    finally:
        surroundings.check()
