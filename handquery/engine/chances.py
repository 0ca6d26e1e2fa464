"""Planning a question about a deal with rules. It cannot be scanned, so what no method counts is refused."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from handquery.engine.draws.paths import Paths
from handquery.engine.methods.card_by_card import DrawnChances
from handquery.engine.probing.prober import CannotProbe, refused_in_advance
from handquery.engine.question import Question
from handquery.engine.running.options import Options
from handquery.engine.search import Search
from handquery.engine.spaces.matches import Counted
from handquery.engine.spaces.process import Process
from handquery.errors import HandQueryError, QueryError, TooLargeError
from handquery.expressions.outcomes import value_or_raise
from handquery.expressions.tree import Tree

_ESTIMATES = "estimate(), estimate(mean=...) or group_by(...).estimate()."
_OF_RULES = "A rule's function is given the Hand so far, or in deal() the Deal. until() first tests it on no cards."


class Chances(NamedTuple):
    chances: list[tuple[Any, Fraction]]  # that the conditions hold, and the key has each value
    explanation: list[str]


def chances(process: Process, conditions: Sequence[Tree], key: Tree | None, options: Options) -> Chances:
    if options.engine == "scan":
        raise QueryError("A deal with rules has no list of deals to scan. Drop engine='scan', or ask for estimate().")
    search = Search(options, None)
    try:
        if counted := _searched(search, question := Question.of(process, conditions, key, options)):
            answered = f"{counted.summary()} answers it exactly."
            return Chances(_chances_in(counted), [*search.reasons(), *question.probed(), answered])
    except CannotProbe as refusal:
        raise TooLargeError(f"This question cannot be counted, as it {refusal} Sample it with {_ESTIMATES}") from None
    except (ValueError, LookupError, AttributeError) as error:
        if any(rule.functions for rule in process.rules.values()) and not isinstance(error, HandQueryError):
            error.add_note(_OF_RULES)
        raise
    raise TooLargeError(
        f"This question cannot be counted. {' '.join(search.reasons())} Ask about fewer kinds of card, raise "
        f".options(max_memory=...), or sample it with {_ESTIMATES}"
    )


def paths_to(process: Process, conditions: Sequence[Tree], options: Options) -> tuple[Paths, int] | None:
    """The ways to the deals that meet the conditions, and the end that they lead to. None if they are too many."""
    try:
        counted = _searched(Search(options, None), Question.of(process, conditions, None, options, lists_hands=True))
    except CannotProbe:
        return None
    if not isinstance(counted, DrawnChances) or not counted.paths:
        return None
    _chances_in(counted)  # which raises any error that a deal meets
    return counted.paths, counted.end_of_true


def _searched(search: Search, question: Question) -> Counted | None:
    for refusal in refused_in_advance(question.scopes):
        raise refusal
    return search.count(question)


def _chances_in(counted: Counted) -> list[tuple[Any, Fraction]]:
    return list(zip(map(value_or_raise, counted.values[1:]), counted.counts[1:], strict=True))
