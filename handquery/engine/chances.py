"""Planning a question about a deal with rules. It cannot be scanned, so what no method counts is refused."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf
from random import Random
from typing import Any, NamedTuple

import numpy as np
from more_itertools import sliced

from handquery.engine.arrays.dealer import Dealer
from handquery.engine.draws.paths import Paths
from handquery.engine.methods.card_by_card import DrawnChances
from handquery.engine.probing.prober import CannotProbe, refused_in_advance
from handquery.engine.question import Question
from handquery.engine.running.budget import BRIEF
from handquery.engine.running.options import Options
from handquery.engine.running.sampler import Draws
from handquery.engine.running.scan import Scan
from handquery.engine.search import Search
from handquery.engine.spaces.batch import Batch, Stacks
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


def chances(
    process: Process, conditions: Sequence[Tree], key: Tree | None, options: Options, work: float = inf
) -> Chances:
    if options.engine == "scan":
        raise QueryError("A deal with rules has no list of deals to scan. Drop engine='scan', or ask for estimate().")
    search = Search(options, work)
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
    if not isinstance(counted, DrawnChances) or not counted.paths:
        return rejecting._replace(causes="The conditions need too many states for such deals to be drawn directly. ")
    _chances_in(counted)  # which raises any error that a deal meets
    source = _AlongPaths(counted.paths, counted.end_of_true, dealer, len(process.space.pool))
    return Draws(source if source.orders else None, Scan(process, []))


class _AlongPaths(NamedTuple):
    """The deals that meet the conditions: an order of the deck that leads to one is drawn, and then dealt."""

    paths: Paths
    end: int
    dealer: Dealer
    cards: int

    @property
    def orders(self) -> int:
        return int(self.paths.ahead_of(self.end)[0])

    def batch_drawn(self, number: int, random: Random) -> Batch:
        indices = [random.randrange(self.orders) for _ in range(number)]
        orders = [self.paths.orders(self.end, some, self.cards) for some in sliced(indices, 200)]
        return self.dealer.deal(Stacks(np.vstack(orders).T))


def _searched(search: Search, question: Question) -> Counted | None:
    for refusal in refused_in_advance(question.scopes):
        raise refusal
    return search.count(question)


def _chances_in(counted: Counted) -> list[tuple[Any, Fraction]]:
    return list(zip(map(value_or_raise, counted.values[1:]), counted.counts[1:], strict=True))
