"""The one loop that tries the methods in turn, and keeps a record of why each gave up."""

from dataclasses import replace
from typing import NamedTuple

from more_itertools import unique_everseen

from handquery.engine.methods import METHODS, Method
from handquery.engine.probing.prober import NewFeature
from handquery.engine.question import Question
from handquery.engine.running.budget import Budget, OverBudget, work_allowed
from handquery.engine.running.options import Options
from handquery.engine.spaces.matches import Counted


class GaveUp(NamedTuple):
    method: Method
    reason: str
    during: int | None  # the number of the condition or key that it was working on, if it can tell


class Search:
    """The attempts at one query, which share one allowance of work. `hands` is how many a scan would visit."""

    def __init__(self, options: Options, hands: int | None) -> None:
        self._memory = options.max_memory
        self._allowed = self.work_left = work_allowed(options, hands)
        self._used_up: set[Method] = set()
        self.record: list[GaveUp] = []  # of the last question

    def count(self, question: Question) -> Counted | None:
        """The answer of the first method that does not give up."""
        self.record, work = [], self.work_left
        while method := self._next_method(question):
            allowed = self._work_for(method, work)
            budget = Budget(self._memory, allowed)
            try:
                return method.run(question, budget)
            except NewFeature:
                question = replace(question)  # a function read more, so what was derived from the nodes is out of date
            except OverBudget as error:
                self.record.append(GaveUp(method, str(error), error.during))
                if method.has_own_budget:
                    self._used_up.add(method)
            if not method.has_own_budget:
                self.work_left -= allowed - budget.work
        return None

    def reasons(self) -> list[str]:
        """The record, as sentences."""
        return list(unique_everseen(f"{each.method.name} {each.reason}." for each in self.record))

    def _next_method(self, question: Question) -> Method | None:
        tried = self._used_up.union(each.method for each in self.record)
        return next((method for method in METHODS if method not in tried and method.applies(question)), None)

    def _work_for(self, method: Method, at_the_start: int) -> int:
        work = (
            method.share * self._allowed if method.has_own_budget else min(method.share * at_the_start, self.work_left)
        )
        return int(max(method.at_least, min(work, method.at_most)))
