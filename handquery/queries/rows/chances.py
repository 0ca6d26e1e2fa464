"""Rows dealt by rules, or with cards that go back. They are not equally likely, so they have chances and no list."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, NoReturn

from toolz import keyfilter

from handquery.cards.hand import Hand
from handquery.engine import (
    BRIEF,
    Aim,
    Dealer,
    Draws,
    Endless,
    Options,
    Plan,
    PlayedDeal,
    Process,
    Scan,
    more_memory,
    plan,
    refusal,
)
from handquery.errors import QueryError, TooLargeError, shorten
from handquery.expressions.lowered.evaluate import needs_best_play
from handquery.expressions.trees.tree import Tree, heading_of, lower
from handquery.expressions.words.features import count
from handquery.expressions.words.sizes import Until
from handquery.functions.guards import Functions
from handquery.queries.rows.aggregates import Frequencies
from handquery.queries.rows.selecting import Selecting
from handquery.queries.rows.selectors import fused, tupled
from handquery.queries.rows.weighed import Weighed

_TRIED = 16  # deals
_COST_OF_A_PLAYED_DEAL = 50


@dataclass(frozen=True)
class ProcessSource:
    process: Process
    objective: Tree | None = None  # of a game, as the user wrote it
    deals_cards = by_chance = True

    @property
    def functions(self) -> Functions:
        return self.process.functions

    @property
    def never_changes(self) -> bool:
        return not self.functions

    def rows(self, options: Options) -> "ChanceRows":
        if self.process.has_choices and not isinstance(self.process, PlayedDeal):
            raise needs_best_play()
        check_no_empty_wait(self.process)
        return ChanceRows(replace(self.process) if self.functions else self.process, options)


@dataclass
class ChanceRows(Selecting):
    process: Process
    options: Options
    conditions: tuple[Tree, ...] = ()
    selected: Tree | None = None

    def __post_init__(self) -> None:
        self.deck, self.dealt = self.process.deck, self.process
        self._objective = self.process.objective if isinstance(self.process, PlayedDeal) else None
        self._of_objective: Frequencies | None = None

    def listable(self) -> NoReturn:
        raise QueryError(
            "With a rule for a size, a choice, or cards that go back, deals are not equally likely, so they cannot be "
            "counted or listed. Ask for probability(), mean(...) or group_by(...).probability(), or see some with "
            "sample(). To count draws with replacement in their order, write shuffles(4, replace=True)."
        )

    def weight(self) -> Fraction:
        return self._chance

    @cached_property
    def _chance(self) -> Fraction:
        is_certain = self._objective and not (self.conditions or getattr(self.process, "givens", ()))
        return Fraction(1 if is_certain else sum(chance for _, chance in self.answered(None)))

    def answered(self, key: Tree | None, aim: Aim = Aim.COUNT) -> Frequencies:
        found = self.planned(key and fused(key), aim)
        if not found.counted:
            raise self._refusal(found)
        return (
            zip(found.counted.values[1:], found.counted.counts[1:], strict=True)
            if aim is Aim.OPTIONS
            else found.frequencies()
        )

    def _refusal(self, found: Plan) -> TooLargeError:
        ways_out = more_memory(self.options) * found.may_improve
        if not isinstance(game := self.process, PlayedDeal) or game.solved:
            sampling = "sample it with estimate(), estimate(mean=...) or group_by(...).estimate()"
            return refusal("This question has no exact answer here", found.causes, [sampling, *ways_out])
        ways_out += ["start from known cards"] * (not game.starts_from_known_cards)
        return refusal(
            "Best play is never approximated, and this game cannot be solved",
            found.causes,
            [*ways_out, "tell fewer kinds of card apart"],
        )

    def frequencies(self, key: Tree | None) -> Frequencies:
        return self.answered(self._key(key))

    def averaged(self, key: Tree | None, by: Tree | None = None) -> Frequencies:
        """The terms of a game's sum would each be drawn along the whole game."""
        if self._objective and not (by or self.process.is_endless or self.process.discards):
            return self.answered(self._key(key), Aim.WORTH)
        return self.spread(key, by) if self.process.is_endless or self._objective else super().averaged(key, by)

    def spread(self, key: Tree | None, by: Tree | None = None) -> Frequencies:
        if key is not self._objective or by or not key:
            return self._spread(key, by)
        self._of_objective = self._of_objective or self._spread(key, by)
        return self._of_objective

    def _spread(self, key: Tree | None, by: Tree | None) -> Frequencies:
        """Of an endless part there is no table, but a sum over its cards still has a mean and a variance."""
        if not self.process.is_endless:
            return Weighed.averaged(self, key, by)
        found = self.answered(tupled([tree for tree in (by and self._key(by), self._key(key)) if tree]), Aim.MEAN)
        return [(values if by else values[0], chance) for values, chance in found]

    def draws(self, number: int, work: float) -> Draws:
        """Dealing and rejecting is tried first. With more work, deals that meet the conditions are drawn directly."""
        may_improve = work <= BRIEF
        with suppress(Endless):
            if work > BRIEF and (found := self.planned(None, Aim.LIST, work)).counted:
                return Draws(found.counted.source if found.frequencies() else None, Scan(self.process, []))
            may_improve = may_improve or found.may_improve
        scan, (source, cost) = Scan.of(self.process, self.conditions, None, self.options.uses_arrays), self._any_deals
        return Draws(source, scan, cost + scan.cost, may_improve=may_improve)

    @cached_property
    def _any_deals(self) -> tuple[Any, int]:
        """With the cost of one."""
        if not self._objective:
            return (dealer := Dealer(self.process, self.options.uses_arrays)), dealer.cost
        if not (found := plan(self.process, [], None, self.options, Aim.LIST)).counted:
            raise self._refusal(found)
        return found.counted.source if found.frequencies() else None, _COST_OF_A_PLAYED_DEAL

    def explain(self, key: Tree | None = None) -> list[str]:
        opening = "Some sizes are rules or some cards go back, so each deal is weighed by its chance."
        if self._objective:
            objective = shorten(heading_of(self._objective), 80)
            opening = f"Each choice makes the mean of `{objective}` greatest, and each deal is weighed by its chance."
        try:
            found = self.planned((key := self._key(key)) and fused(key))
        except Endless as cause:
            return [opening, str(cause)]
        return [opening, *found.summary(), *([] if found.counted else [str(self._refusal(found))])]


def check_no_empty_wait(process: Process) -> None:
    """In `deal(a=until(has(ACE)), b=until(has(ACE)))` the second rule sees the first ace, and so b is always empty."""
    for dealt, (name, part) in enumerate(process.parts.items()):
        parts = dict(islice(process.parts.items(), dealt + 1))
        so_far = Process(process.deck, parts, keyfilter(parts.__contains__, process.reshuffles), process.replaces)
        earlier = [each for each in so_far.parts.values() if not isinstance(each, Hand)][:-1]
        if isinstance(part, Until) and earlier and not so_far.has_choices and _is_empty_by_a_slip(name, so_far):
            raise QueryError(
                f"The rule for {name} also reads the parts before it, and holds of those at once, so {name} is empty "
                f"in every deal. To wait for cards of its own, write until(condition.of({name!r}))."
            )


def _is_empty_by_a_slip(name: str, process: Process) -> bool:
    """A few random deals clear most rules at once."""
    rule, scope = process.rules[name], process.scope(name)
    if lower(rule, scope) is lower(rule, scope.of([name])):
        return False
    with suppress(Exception):  # an error in a rule comes again with the question, and its note
        if len(Dealer(process, over_arrays=True).batch_drawn(_TRIED, Random(0)).places[name]):
            return False
        return not ChanceRows(process, Options(), ((count().of(name) > 0)._tree,)).any()
    return False
