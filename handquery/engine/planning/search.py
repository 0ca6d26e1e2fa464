"""The one loop that tries the methods in turn, and keeps a record of why each gave up."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import inf

from more_itertools import unique_everseen

from handquery.engine.deals.matches import Counted
from handquery.engine.limits.budget import BRIEF, Budget, OverBudget, work_allowed
from handquery.engine.limits.options import Options
from handquery.engine.planning.methods import METHODS, Method
from handquery.engine.probing.prober import NewFeature
from handquery.engine.question import Question


class Search:
    """The attempts at one query, which share one allowance of work: what `max_memory` warrants, and `at_most`.

    A method that has not ended after a brief time goes on only for as long as it would take to do without.
    `alternative` gives that work. It is not asked sooner, as most questions are answered before it could tell.
    """

    def __init__(self, options: Options, at_most: float = inf, alternative: Callable[[], float] = lambda: inf) -> None:
        self._memory, self._at_most, self._alternative = options.max_memory, at_most, cache(alternative)
        self._allowed, self.spent = min(work_allowed(options), at_most), 0
        self._used_up: set[Method] = set()
        self._record: dict[Method, str] = {}  # why each gave up on the last question

    def count(self, question: Question) -> Counted | None:
        """The answer of the first method that does not give up."""
        self._record, before = {}, self.spent
        while method := self._next_method(question):
            budget = self._budget_for(method, before)
            try:
                return method.run(question, budget)
            except NewFeature:
                question = replace(question)  # a function read more, so what was derived from the nodes is out of date
            except OverBudget as error:
                self._record[method] = f"{method.name} {error}."
                if method.has_own_budget:
                    self._used_up.add(method)
            finally:
                self.spent += 0 if method.has_own_budget else budget.spent
        return None

    def reasons(self) -> list[str]:
        return list(unique_everseen(self._record.values()))

    def _next_method(self, question: Question) -> Method | None:
        tried = self._used_up.union(self._record)
        return next((method for method in METHODS if method not in tried and method.applies(question)), None)

    def _budget_for(self, method: Method, spent_before: int) -> Budget:
        at_first = min(self._work_for(method, spent_before), max(BRIEF, method.at_least))

        def more() -> int:
            if self._work_for(method, spent_before) > at_first:
                self._allowed = min(self._allowed, self._alternative())
            return max(0, self._work_for(method, spent_before) - at_first)

        return Budget(self._memory, at_first, more)

    def _work_for(self, method: Method, spent_before: int) -> int:
        """`spent_before` is the work on earlier questions."""
        work = method.share * self._allowed
        if not method.has_own_budget:
            work = min(method.share * (self._allowed - spent_before), self._allowed - self.spent)
        return int(max(min(method.at_least, self._at_most), min(work, method.at_most)))
