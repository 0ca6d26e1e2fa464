"""Counting one card at a time. It alone follows order and cards that go back, and is often best for many parts."""

from handquery.engine.deals.matches import Chances, Counted
from handquery.engine.draws.fixed import PartByPart
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.guide import Guide, Guided
from handquery.engine.draws.results import chances_of
from handquery.engine.draws.stages import stages_of
from handquery.engine.draws.terms import Terms
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer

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
    return len(question.space.sizes) >= parts and len(stages_of(question)) >= parts


def count(question: Question, budget: Budget) -> Counted:
    if question.space.look_alikes_once:
        raise OverBudget("cannot follow order words after distinct()")
    progress.begin("drawing card by card", "steps")
    terms, process = terms_for(question), question.process
    found = Forward(question.space, terms, question.unlimited_prober, budget, question.lists_hands).drawn()
    if not process:
        return PartByPart(question.space, terms.stages, found, budget)
    source = Guided(Guide(found, budget), Dealer(process, True), process) if question.lists_hands else None
    return Chances(found.summary(), chances_of(found, budget), source)


def terms_for(question: Question, earlier: Terms | None = None) -> Terms:
    return Terms(
        stages_of(question),
        list(question.conditions.values()),
        question.key,
        question.unlimited_prober.children_of,
        question.unlimited_prober.parts_shown_to,
        forgets=question.space.replaces or bool(question.goal),
        averages=question.averages,
        goal=question.goal,
        earlier=earlier,
    )
