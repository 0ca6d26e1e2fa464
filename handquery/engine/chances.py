"""Deciding how a question about a deal with rules is answered: card by card, or as ordinary deals of each size."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from handquery.basics.lazy import is_known
from handquery.cards.hand import Hand
from handquery.engine.draws.fixed import summary_of
from handquery.engine.draws.forward import Forward, draw_all
from handquery.engine.draws.paths import Paths
from handquery.engine.draws.terms import Stage
from handquery.engine.running.budget import Budget, OverBudget, work_allowed
from handquery.engine.running.options import Options
from handquery.engine.sizes import BySizes
from handquery.engine.spaces.process import Process
from handquery.errors import HandQueryError, QueryError, TooLargeError
from handquery.expressions.coercion import constant
from handquery.expressions.order import Until
from handquery.expressions.outcomes import value_or_raise
from handquery.expressions.tree import Tree, lower

_QUICK_DRAW = 40_000_000  # before the diagrams are tried
_SHARE_FOR_DIAGRAMS = 3
_OF_RULES = "A rule's function is given the Hand so far, or in deal() the Deal. until() first tests it on no cards."


class Chances(NamedTuple):
    chances: list[tuple[Any, Fraction]]  # that the conditions hold, and the key has each value
    summary: str


def chances(process: Process, conditions: Sequence[Tree], key: Tree | None, options: Options) -> Chances:
    if options.engine == "scan":
        raise QueryError("A deal with rules has no list of deals to scan. Drop engine='scan', or ask for estimate().")
    try:
        return _by_the_best_way(process, conditions, key, options)
    except (ValueError, LookupError, AttributeError) as error:
        if any(rule.functions for rule in process.rules.values()) and not isinstance(error, HandQueryError):
            error.add_note(_OF_RULES)
        raise


def _by_the_best_way(process: Process, conditions: Sequence[Tree], key: Tree | None, options: Options) -> Chances:
    question, work = Question(process, conditions, key), work_allowed(options)
    first_try = min(work, _QUICK_DRAW) if question.suits_diagrams else work
    try:
        return _counted(question.drawn(Budget(options.max_memory, first_try)))
    except OverBudget as over_budget:
        cause = str(over_budget)
    if question.suits_diagrams:
        with suppress(OverBudget):
            by_sizes = BySizes(process, Budget(options.max_memory, work // _SHARE_FOR_DIAGRAMS))
            found = list(by_sizes.chances(conditions, key or constant(True)))
            return Chances(found, f"A sum over the sizes that the parts can have, by {by_sizes.diagrams:,} diagrams,")
    if work > first_try:
        try:
            return _counted(question.drawn(Budget(options.max_memory, work)))
        except OverBudget as over_budget:
            cause = str(over_budget)
    raise TooLargeError(
        f"Drawn card by card, this question {cause}. Ask about fewer kinds of card, raise .options(max_memory=...), or "
        "sample it with estimate(), estimate(mean=...) or group_by(...).estimate()."
    )


def _counted(found: Forward) -> Chances:
    listed = [(value_or_raise(found.values.all[number]), Fraction(chance)) for number, chance in found.chances.items()]
    return Chances(listed, summary_of(found))


def paths_to(process: Process, conditions: Sequence[Tree], options: Options) -> tuple[Paths, int] | None:
    """The ways to the deals that meet the conditions, and the end that they lead to. None if they are too many."""
    with suppress(OverBudget):
        budget = Budget(options.max_memory, work_allowed(options))
        found = Question(process, conditions, None).drawn(budget, keeps_paths=True)
        _counted(found)  # which raises any error that a deal meets
        assert found.paths
        return found.paths, found.values.number(True)
    return None


class Question:
    """The rules, the conditions and the key, each lowered in its own scope."""

    def __init__(self, process: Process, conditions: Sequence[Tree], key: Tree | None) -> None:
        self._process, scope = process, process.scope()
        self._conditions = [lower(condition, scope) for condition in conditions]
        self._key = lower(key or constant(True), scope)
        self._scopes = dict.fromkeys([*self._conditions, self._key], scope)
        self._stages: list[Stage] = []
        for name, part in process.parts.items():
            if isinstance(part, int):
                self._stages.append(Stage((name,), part))
            elif not isinstance(part, Hand):
                rule = lower(process.rules[name], own := process.scope(name))
                self._scopes[rule] = own
                self._stages.append(Stage((name,), rule, isinstance(part, Until)))

    @property
    def suits_diagrams(self) -> bool:
        has_order_words = any(is_known(scope.binding, "window") for scope in self._scopes.values())
        return not has_order_words and not any(node.has_call for node in self._scopes)

    def drawn(self, budget: Budget, keeps_paths: bool = False) -> Forward:
        space = self._process.space
        return draw_all(space, self._stages, self._conditions, self._key, self._scopes, budget, keeps_paths=keeps_paths)
