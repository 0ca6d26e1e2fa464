"""Counting by drawing one card at a time. It alone can follow order, and it is often the best for many parts."""

from fractions import Fraction
from typing import Any

from handquery.engine.draws.fixed import PartByPart
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.terms import Terms
from handquery.engine.question import Question
from handquery.engine.running import progress
from handquery.engine.running.budget import Budget, OverBudget
from handquery.engine.spaces.matches import Counted

# A diagram's layer has a choice for every way to share its cards among the parts, so it grows quickly with them.
_SEVERAL_PARTS, _MANY_PARTS = 3, 5


def is_needed(question: Question) -> bool:
    return bool(question.process) or question.has_order_words


def has_several_parts(question: Question) -> bool:
    return _reads_apart(question, _SEVERAL_PARTS)


def has_many_parts(question: Question) -> bool:
    return _reads_apart(question, _MANY_PARTS)


def _reads_apart(question: Question, parts: int) -> bool:
    if is_needed(question) or question.space.look_alikes_once:
        return False
    return len(question.space.sizes) >= parts and len(question.stages) >= parts


def count(question: Question, budget: Budget) -> Counted:
    if question.space.look_alikes_once:
        raise OverBudget("cannot follow order words after distinct()")
    progress.begin("drawing card by card", "steps")
    prober, conditions = question.unlimited_prober, list(question.conditions.values())
    terms = Terms(question.stages, conditions, question.key, prober.children_of, prober.parts_shown_to)
    found = Forward(question.space, terms, prober, budget, keeps_paths=question.lists_hands)
    return DrawnChances(found) if question.process else PartByPart(question.space, question.stages, found)


class DrawnChances:
    """For a deal with rules, the chance of each value of the key."""

    def __init__(self, found: Forward) -> None:
        self.values: list[Any] = [None, *(found.values.all[number] for number in found.chances)]
        self.counts: list[Any] = [0, *map(Fraction, found.chances.values())]
        self.paths, self.end_of_true, self._summary = found.paths, found.values.number(True), found.summary()

    def summary(self) -> str:
        return self._summary
