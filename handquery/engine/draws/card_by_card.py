"""Counting one card at a time. It alone follows order and cards that go back, and is often best for many parts."""

from handquery.engine.deals.matches import Chances, Counted
from handquery.engine.draws.fixed import PartByPart
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.guide import Guide, Guided
from handquery.engine.draws.results import chances_of
from handquery.engine.draws.stages import stages_of
from handquery.engine.draws.terms import Terms
from handquery.engine.limits import progress
from handquery.engine.limits.budget import STEP, Budget, OverBudget
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer

# A diagram's layer has a choice for every way to share its cards among the parts, so it grows quickly with them.
_SEVERAL_PARTS, _MANY_PARTS = 3, 5
_WORK_OF_A_TURN = 14 * STEP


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
    if question.rules:  # a wait may take a turn for each card of a large deck, however few its states are
        budget.work += _WORK_OF_A_TURN * len(question.space.pool)
    found, process = Forward(question, Terms(question), budget).drawn(), question.process
    if not process:
        return PartByPart(found, budget)
    source = Guided(Guide(found, budget), Dealer(process, over_arrays=True)) if question.lists_hands else None
    return Chances(found.summary(), chances_of(found, budget), source)
