"""What each play of a game gives in each class of deals, as columns of integers."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import comb, gcd, lcm, prod
from typing import Any, NamedTuple

import numpy as np
from more_itertools import flatten

from handquery.basics.exact import exact
from handquery.basics.integers import Array, dtype_for
from handquery.engine.deals.game import as_worth
from handquery.engine.limits.budget import CALL, Budget, OverBudget
from handquery.engine.sets.shared import Shared
from handquery.engine.sets.sweep import Sweep
from handquery.engine.sets.tables import Tables
from handquery.engine.sets.worths import Use
from handquery.expressions.lowered.nodes import Choice, Chosen
from handquery.expressions.lowered.values import Failure, Numbering, result_of, value_or_raise

_MOST_CASES, _MOST_COLUMNS = 300_000, 300
_EXACT_IN_A_FLOAT = 2**53
_A_NUMBER = Ellipsis  # stands for any. Unlike a new object, it is still itself in a worker


class _Case(NamedTuple):
    """What one play gives in one class of deals."""

    worth: Any = 0
    outcome: int | None = None  # the number of the key's value, or of an error. None where a condition fails
    amount: Any = 0  # if only a mean is wanted: the key itself


class Payoffs:
    """Each play has a column for the objective, and then one for each outcome: a value of the key, or an error.

    If only a mean is wanted, the second column is the key itself, and all the numbers are one outcome.
    """

    def __init__(self, tables: Tables, choices: Sequence[Choice], wants_mean: bool, budget: Budget) -> None:
        sweep, self._wants_mean = tables.sweep, wants_mean
        self._shape = sweep.own_classes, sweep.hidden_classes, 3
        plays = list(product(*(range(len(choice.options)) for choice in choices)))
        if len(plays) * prod(self._shape) > _MOST_CASES:
            raise OverBudget("finds too many combinations of the parts' values and the options")
        budget.spend(len(plays) * prod(self._shape) * len(tables.views.above) * CALL // 4)
        nodes = {node: choices.index(node.choice) for node in tables.views.above if isinstance(node, Chosen)}
        self._outcomes = Numbering()
        cases = [self._cases(tables, {node: play[place] for node, place in nodes.items()}) for play in plays]
        cases = list(zip(*map(self._with_shared_errors, zip(*cases, strict=True)), strict=True))
        if len(self._outcomes.all) > _MOST_COLUMNS:
            raise OverBudget("is asked about too many different values")
        self._is_certain = len({case.outcome for case in flatten(cases)}) == 1 == len(self._outcomes.all)
        rows = list(map(self._rows, cases))
        self._units = [lcm(*(number.denominator for number in flatten(own))) for own in zip(*rows, strict=True)]
        self.columns, self.bound = dict[tuple[int, ...], int](), 1
        self.plays = {play: tuple(map(self._use, own, self._units)) for play, own in zip(plays, rows, strict=True)}

    def _cases(self, tables: Tables, chosen: dict[Any, int]) -> Sequence[Any]:
        """For each class. It is a failure where the objective is one."""
        classes = product(*map(range, self._shape))
        return [result_of(self._case, [tables.values(own, hidden, how, chosen)]) for own, hidden, how in classes]

    def _case(self, values: list[Any]) -> _Case:
        given, objective, verdict, key = values
        if not value_or_raise(given):
            return _Case()
        if type(verdict) is not Failure and not verdict:
            return _Case(as_worth(objective))
        outcome = verdict if type(verdict) is Failure else result_of(exact, [key]) if self._wants_mean else key
        if self._wants_mean and isinstance(outcome, int | Fraction):
            return _Case(as_worth(objective), self._outcomes.number(_A_NUMBER), outcome)
        return _Case(as_worth(objective), self._outcomes.number(outcome))

    def _with_shared_errors(self, cases: Sequence[Any]) -> Sequence[_Case]:
        """An objective that fails in any play is an error wherever its class occurs, which is not yet known."""
        failure = next((case for case in cases if type(case) is Failure), None)
        return cases if failure is None else [_Case(0, self._outcomes.number(failure))] * len(cases)

    def _rows(self, cases: Sequence[_Case]) -> list[Sequence[Any]]:
        """A number for each class, in each of one play's columns. An outcome that is certain needs none."""
        worths, outcomes, amounts = zip(*cases, strict=True)
        counted = range(0 if self._is_certain else len(self._outcomes.all))
        return [worths, *[amounts] * self._wants_mean, *([int(each == own) for each in outcomes] for own in counted)]

    def _use(self, row: Sequence[Any], unit: int) -> Use:
        whole = [int(number * unit) for number in row]
        if not any(whole):
            return (0, 0) if self.columns else (self._use([1] * len(row), 1)[0], 0)
        factor = gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
        self.bound = max(self.bound, *map(abs, whole))
        return self.columns.setdefault(tuple(number // factor for number in whole), len(self.columns)), factor

    def of(self, sweep: Sweep, shared: Shared, hidden_sets: int) -> list[Array]:
        """Each column for each row and inner set, summed over the hidden sets."""
        dtype = dtype_for(self.bound * hidden_sets)
        table = np.array(list(self.columns), object).reshape(-1, *self._shape)
        if not sweep.hidden:
            classes = sweep.classes(shared)
            return [np.append(column.ravel(), 0).astype(dtype).take(classes) for column in table]
        is_small = self.bound * hidden_sets * 6 * sweep.hidden_classes < _EXACT_IN_A_FLOAT
        # The counts are of the lower, of the no higher and of all, so each takes the difference from the next.
        factors = (-np.diff(table, append=0)).transpose(1, 0, 3, 2).reshape(sweep.own_classes, len(table), -1)
        factors = factors.astype(float if is_small else object)
        sums: list[Array] = [np.zeros((len(shared.weights), comb(sweep.cards, sweep.inner)), dtype) for _ in table]
        for met in sweep.swept(shared):
            found = factors[met.own_class] @ (met.counts if is_small else met.counts.astype(int).astype(object))
            for column, own in zip(sums, found.astype(dtype), strict=True):
                column.ravel()[met.places] = own
        return sums

    def chances(self, means: Sequence[Fraction]) -> list[tuple[Any, Fraction]]:
        """From the mean of each of a play's columns."""
        _, *others = (mean / unit for mean, unit in zip(means, self._units, strict=True))
        total = others.pop(0) if self._wants_mean else 0
        found = zip(self._outcomes.all, [Fraction(1)] if self._is_certain else others, strict=True)
        return [(total / own if value is _A_NUMBER else value_or_raise(value), own) for value, own in found if own]
