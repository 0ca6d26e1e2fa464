"""Counting one card at a time. It alone follows order and cards that go back, and is often best for many parts."""

from typing import Any

from handquery.engine.deals.matches import Counted
from handquery.engine.draws.fixed import PartByPart
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.guide import Guide
from handquery.engine.draws.results import chances_by_graph, chances_by_weights
from handquery.engine.draws.terms import Terms
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.question import Question

# A diagram's layer has a choice for every way to share its cards among the parts, so it grows quickly with them.
_SEVERAL_PARTS, _MANY_PARTS = 3, 5


def is_needed(question: Question) -> bool:
    return not question.goal and (bool(question.process) or question.has_order_words or question.space.replaces)


def has_several_parts(question: Question) -> bool:
    return _reads_apart(question, _SEVERAL_PARTS)


def has_many_parts(question: Question) -> bool:
    return _reads_apart(question, _MANY_PARTS)


def _reads_apart(question: Question, parts: int) -> bool:
    if question.goal or is_needed(question) or question.space.look_alikes_once:
        return False
    return len(question.space.sizes) >= parts and len(question.stages) >= parts


def count(question: Question, budget: Budget) -> Counted:
    if question.space.look_alikes_once:
        raise OverBudget("cannot follow order words after distinct()")
    progress.begin("drawing card by card", "steps")
    prober, space, terms = question.unlimited_prober, question.space, terms_of(question)
    weighs = not (question.process and space.stock.repeats)
    found = Forward(space, terms, prober, budget, keeps_paths=question.lists_hands, weighs=weighs)
    if not question.process:
        return PartByPart(space, question.stages, found)
    if weighs:
        chances = [(found.values.all[number], chance) for number, chance in chances_by_weights(found).items()]
    else:
        chances = chances_by_graph(found, budget)
    return DrawnChances(chances, found.summary(), Guide(found, budget) if question.lists_hands else None)


def terms_of(question: Question) -> Terms:
    return Terms(
        question.stages,
        list(question.conditions.values()),
        question.key,
        question.unlimited_prober.children_of,
        question.unlimited_prober.parts_shown_to,
        forgets=question.space.replaces or bool(question.goal),
        averages=question.averages,
        goal=question.goal,
    )


class DrawnChances:
    """For a deal that goes by chance, the chance of each value of the key."""

    def __init__(self, chances: list[tuple[Any, Any]], summary: str, guide: Guide | None) -> None:
        self.values: list[Any] = [None, *(value for value, _ in chances)]
        self.counts: list[Any] = [0, *(chance for _, chance in chances)]
        self.guide, self._summary = guide, summary

    def summary(self) -> str:
        return self._summary
