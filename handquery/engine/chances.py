"""Planning a question about a deal that goes by chance. It cannot be scanned, so what no method counts is refused."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from random import Random
from typing import Any, NamedTuple

from handquery.engine.deals.batch import Batch, Scripted
from handquery.engine.deals.matches import Counted
from handquery.engine.deals.process import Process
from handquery.engine.draws.card_by_card import DrawnChances
from handquery.engine.draws.cycles import Endless
from handquery.engine.draws.guide import MOST_GUIDED, Guide
from handquery.engine.limits.budget import BRIEF
from handquery.engine.limits.options import Options
from handquery.engine.planning.search import Search
from handquery.engine.probing.prober import CannotProbe, refused_in_advance
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer
from handquery.engine.scan.sampler import Draws
from handquery.engine.scan.scan import Scan
from handquery.errors import HandQueryError, QueryError, TooLargeError
from handquery.expressions.lowered.nodes import Call
from handquery.expressions.lowered.values import value_or_raise
from handquery.expressions.trees.tree import Tree

_ESTIMATES = "estimate(), estimate(mean=...) or group_by(...).estimate()."
_OF_RULES = "A rule's function is given the Hand so far, or in deal() the Deal. until() first tests it on no cards."
_OF_ENDLESS = (
    "With replace=True each count must be bounded, as in minimum(count(), 20) or count() <= 20, and a lower bound "
    "needs fewer states. "
)


class Chances(NamedTuple):
    chances: list[tuple[Any, Fraction]]  # that the conditions hold, and the key has each value
    explanation: list[str]


def chances(
    process: Process,
    conditions: Sequence[Tree],
    key: Tree | None,
    options: Options,
    work: float = inf,
    averages: bool = False,
) -> Chances:
    """If it `averages`, the key is a tuple, whose last value may be given as a `Spread`."""
    search = Search(options, work)
    question = replace(Question.of(process, conditions, key, options), averages=averages)
    counted = answered(search, question, options)
    explanation = [*search.reasons(), *question.probed(), f"{counted.summary()} answers it exactly."]
    return Chances(chances_in(counted), explanation)


def answered(search: Search, question: Question, options: Options) -> Counted:
    process = question.process
    assert process
    if options.engine == "scan":
        raise QueryError("A deal that goes by chance has no list to scan. Drop engine='scan', or ask for estimate().")
    way_out = _of_a_game(question) if question.goal else f"You could also sample it with {_ESTIMATES}"
    try:
        if counted := _searched(search, question):
            return counted
    except CannotProbe as refusal:
        raise TooLargeError(f"This question cannot be counted, as it {refusal} {way_out}") from None
    except (ValueError, LookupError, AttributeError) as error:
        if any(rule.functions for rule in process.rules.values()) and not isinstance(error, HandQueryError):
            error.add_note(_OF_RULES)
        raise
    raise TooLargeError(
        f"This question cannot be counted. {' '.join(search.reasons())} {_OF_ENDLESS * process.is_endless}"
        f"Ask about fewer kinds of card, or raise .options(max_memory=...). {way_out}"
    )


def _of_a_game(question: Question) -> str:
    assert question.goal
    advice = "Best play is never approximated, but it is easier to find from known cards."
    if isinstance(objective := question.goal.objective, Call) and not objective.view:
        advice += " If your function needs only the final hand, say so, as in feature(function).of('hand', 'new')."
    if question.nodes and set(question.nodes.values()) != {objective}:
        advice += f" If the game's own mean() can be found, you can sample this question with {_ESTIMATES}"
    return advice


def draws_by_rules(process: Process, conditions: Sequence[Tree], options: Options, work: float) -> Draws:
    """Dealing and rejecting is tried first. With more work, deals that meet the conditions are drawn directly."""
    dealer, scan = Dealer(process, options.uses_arrays), Scan.of(process, conditions, None, options.uses_arrays)
    rejecting = Draws(dealer, scan, dealer.cost + scan.cost, may_improve=True)
    if work <= BRIEF:
        return rejecting
    try:
        counted = _searched(Search(options, work), Question.of(process, conditions, None, options, lists_hands=True))
    except CannotProbe as refusal:
        return rejecting._replace(causes=f"The question {refusal} ", may_improve=False)
    except Endless:
        return rejecting._replace(may_improve=False)
    if not isinstance(counted, DrawnChances) or not counted.guide:
        return rejecting._replace(causes="The conditions need too many states for such deals to be drawn directly. ")
    is_possible = any(chance for _, chance in chances_in(counted))  # which also raises any error that a deal meets
    return Draws(_Guided(counted.guide, dealer, process) if is_possible else None, Scan(process, []))


class _Guided(NamedTuple):
    """The deals that meet the conditions: the cards that decide that are picked first, and then dealt."""

    guide: Guide
    dealer: Dealer
    process: Process

    @property
    def most_rows(self) -> int:
        return min(MOST_GUIDED, self.dealer.most_rows)

    def batch_drawn(self, number: int, random: Random) -> Batch:
        script, space = self.guide.script(number, random), self.process.space
        return self.dealer.deal(Scripted(len(space.pool), script, random, space.replaces))


def _searched(search: Search, question: Question) -> Counted | None:
    for refusal in refused_in_advance(question.scopes):
        raise refusal
    return search.count(question)


def chances_in(counted: Counted) -> list[tuple[Any, Fraction]]:
    return list(zip(map(value_or_raise, counted.values[1:]), counted.counts[1:], strict=True))
