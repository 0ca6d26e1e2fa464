"""What each play of a game gives in each class of deals, as columns of integers."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import comb, gcd, lcm, prod
from typing import Any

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


class Payoffs:
    """Each play has the objective, and then a column for each outcome: a value of the key, or an error.

    If only a mean is wanted, the outcomes are the key itself and whether the conditions hold.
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
        cases = {play: self._cases(tables, {node: play[place] for node, place in nodes.items()}) for play in plays}
        self._fill(cases)

    def _cases(self, tables: Tables, chosen: dict[Any, int]) -> list[Any]:
        """For each class: the objective and the outcome, or a failure. The outcome is None where a condition fails."""
        found: list[Any] = []
        for own, hidden, relation in product(*map(range, self._shape)):
            if relation and not tables.views.pair:
                found.append(found[-1])
            else:
                found.append(result_of(self._case, [tables.values(own, hidden, relation, chosen)]))
        return found

    def _case(self, values: list[Any]) -> tuple[Any, Any]:
        given, objective, verdict, key = values
        if not value_or_raise(given):
            return 0, None
        if type(verdict) is not Failure and not verdict:
            return as_worth(objective), None
        outcome = verdict if type(verdict) is Failure else result_of(exact, [key]) if self._wants_mean else key
        is_a_row = not (self._wants_mean and isinstance(outcome, int | Fraction))
        return as_worth(objective), (self._outcomes.number(outcome), 0) if is_a_row else (-1, outcome)

    def _fill(self, cases: dict[tuple[int, ...], list[Any]]) -> None:
        """An objective that fails in any play is an error wherever its class occurs, which is not yet known."""
        failed = [
            next((case for case in own if type(case) is Failure), None) for own in zip(*cases.values(), strict=True)
        ]
        errors = [case and self._outcomes.number(case) for case in failed]
        if len(self._outcomes.all) > _MOST_COLUMNS:
            raise OverBudget("is asked about too many different values")
        rows, is_certain = {}, not any(failed) and all(case[1] and case[1][0] < 0 for case in flatten(cases.values()))
        self._has_chance = self._wants_mean and not is_certain
        for play, own in cases.items():
            pairs = [(case if error is None else (0, (error, 0))) for case, error in zip(own, errors, strict=True)]
            outcomes = [outcome or (None, 0) for _, outcome in pairs]
            numbers = [-1] * self._has_chance + list(range(len(self._outcomes.all)))
            rows[play] = [[worth for worth, _ in pairs], *[[amount for _, amount in outcomes]] * self._wants_mean]
            rows[play] += [[int(outcome == number) for outcome, _ in outcomes] for number in numbers]
        self._units = [
            lcm(*(n.denominator for own in rows.values() for n in own[place])) for place in range(len(rows[play]))
        ]
        self.columns: dict[tuple[int, ...], int] = {}
        self.bound = 1
        self.plays = {play: tuple(map(self._use, own, self._units)) for play, own in rows.items()}

    def _use(self, row: list[Any], unit: int) -> Use:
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
        total = others.pop(0) if self._wants_mean else Fraction(0)
        chance = others.pop(0) if self._has_chance else Fraction(self._wants_mean)
        found = [(value_or_raise(value), own) for value, own in zip(self._outcomes.all, others, strict=True) if own]
        return [*found, (total / chance, chance)] if chance else found
