"""Rows dealt by rules, or with cards that go back. They are not equally likely, so they have chances and no list."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any, NoReturn

from toolz import keyfilter

from handquery.basics.lazy import lazy
from handquery.cards.hand import Hand
from handquery.engine.chances import Chances, chances, draws_by_rules
from handquery.engine.deals.process import Process
from handquery.engine.draws.cycles import Endless
from handquery.engine.limits.options import Options
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer
from handquery.engine.scan.sampler import Draws
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.lowered.evaluate import needs_best_play
from handquery.expressions.trees.tree import Tree, lower
from handquery.expressions.words.features import count
from handquery.expressions.words.sizes import Until
from handquery.functions.guards import Functions
from handquery.queries.rows.aggregates import Frequencies
from handquery.queries.rows.base import Rows
from handquery.queries.rows.selecting import Selecting
from handquery.queries.rows.selectors import fused, tupled

_TRIED = 16  # deals


@dataclass(frozen=True)
class ProcessSource:
    process: Process
    deals_cards = by_chance = True

    @property
    def functions(self) -> Functions:
        return self.process.functions

    @property
    def never_changes(self) -> bool:
        return not self.functions

    def rows(self, options: Options) -> Rows:
        if self.process.has_choices:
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

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise _not_equally_likely()

    iterate = check_full_pass = count = size = order_by = take = skip = distinct = select_many = contains = at = _refuse

    def check(self, key: Tree | None) -> None:
        Question.of(self.process, self.conditions, self._key(key), self.options)

    def weight(self) -> Fraction:
        return self._chance

    @lazy
    def _chance(self) -> Fraction:
        return Fraction(sum(chance for _, chance in chances(self.process, self.conditions, None, self.options).chances))

    def frequencies(self, key: Tree | None) -> Iterable[tuple[Any, Any]]:
        return self._chances(key).chances

    def counted(self, key: Tree, work: float) -> Frequencies | None:
        with suppress(TooLargeError):
            return chances(self.process, self.conditions, fused(key), self.options, work).chances
        return None

    def averaged(self, key: Tree | None, by: Tree | None = None) -> Frequencies:
        return self.spread(key, by) if self.process.is_endless else super().averaged(key, by)

    def spread(self, key: Tree | None, by: Tree | None = None) -> Frequencies:
        """Of an endless part there is no table, but a sum over its cards still has a mean and a variance."""
        if not self.process.is_endless:
            return super().spread(key)
        keys = [tree for tree in (by and self._key(by), self._key(key)) if tree]
        found = chances(self.process, self.conditions, fused(tupled(keys)), self.options, averages=True)
        return [(values if by else values[0], chance) for values, chance in found.chances]

    def _chances(self, key: Tree | None) -> Chances:
        key = self._key(key)
        return chances(self.process, self.conditions, key and fused(key), self.options)

    def any(self) -> bool:
        return self._chance > 0

    def draws(self, number: int, work: float) -> Draws:
        return draws_by_rules(self.process, self.conditions, self.options, work)

    def explain(self, key: Tree | None = None) -> list[str]:
        try:
            return [self._opening, *self._chances(key).explanation]
        except (TooLargeError, Endless) as refusal:
            return [self._opening, str(refusal)]

    @property
    def _opening(self) -> str:
        return "Some sizes are rules or some cards go back, so each deal is weighed by its chance."


def _not_equally_likely() -> QueryError:
    return QueryError(
        "With a rule for a size, a choice, or cards that go back, deals are not equally likely, so they cannot be "
        "counted or listed. Ask for probability(), mean(...) or group_by(...).probability(), or see some with "
        "sample(). To count draws with replacement in their order, write shuffles(4, replace=True)."
    )


def check_no_empty_wait(process: Process) -> None:
    """In `deal(a=until(has(ACE)), b=until(has(ACE)))` the second rule sees the first ace, and so b is always empty."""
    for dealt, (name, part) in enumerate(process.parts.items()):
        so_far = replace(process, parts=dict(islice(process.parts.items(), dealt + 1)))
        so_far = replace(so_far, reshuffles=keyfilter(so_far.parts.__contains__, process.reshuffles))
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
        return not chances(process, [(count().of(name) > 0)._tree], None, Options()).chances
    return False
