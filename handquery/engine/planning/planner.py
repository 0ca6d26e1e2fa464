"""Planning a query: as much of it as possible is counted by a method, and the rest is left to a scan.

Take `hands(13).where(count(SPADES) >= 12, lambda h: "As" in str(h))`. The search first tries both conditions, and finds
that the function needs every card. So that condition is set aside, and a second search counts the 508 hands that pass
the other. The plan is to scan those:

>>> conditions = [(count(SPADES) >= 12)._tree, feature(lambda h: "As" in str(h))._tree]
>>> found = plan(Space(STANDARD, {"": 13}), conditions, None, Options(), Aim.COUNT)
>>> found.count, found.to_scan
(508, [feature(<lambda>)])

If it is not a function that is in the way, but the size of the diagram, `easy` finds the conditions that still fit.

A deal that goes by chance has no list of hands to scan. So there a plan counts all or nothing, and says why not.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from math import inf
from typing import cast

from more_itertools import unique_everseen
from toolz import dissoc

from handquery.basics.trees import bottom_up
from handquery.engine.deals.matches import Counted, Listable, items_at
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Item, Space
from handquery.engine.limits.budget import BRIEF, work_allowed
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import Cause
from handquery.engine.planning.easy import easy_part, scan_cost
from handquery.engine.planning.methods import LEAST_WORK
from handquery.engine.planning.plan import Plan
from handquery.engine.planning.search import Search
from handquery.engine.probing.prober import CannotProbe, refused_in_advance
from handquery.engine.question import KEY, Question
from handquery.engine.scan.scan import Scan
from handquery.engine.scan.sieve import suits_arrays
from handquery.errors import HandQueryError, QueryError, TooLargeError
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Call, children_of, conjuncts_of
from handquery.expressions.lowered.values import Failure
from handquery.expressions.trees.tree import Tree
from handquery.expressions.words.vocabulary import advice_of

_MOST_REFUSALS = 20
_COST_OF_WEIGHING = 6  # finding how many hands look like one, in hands scanned
_TOO_MANY_CASES = "has too many different cases to be counted"
_TOO_MANY_MELDS = "has too many melds to be counted"
_OF_RULES = "A rule's function is given the Hand so far, or in deal() the Deal. until() first tests it on no cards."
_OF_ENDLESS = "With replace=True each count must be bounded, as in minimum(count(), 20), and a lower bound is quicker."
_SHARE_FOR_EASY_PART = 1 / 3  # of the work that is allowed, after all of it was spent on the whole question


class Aim(Enum):
    COUNT = auto()  # every hand will be accounted for, however long that takes
    SIZE = auto()  # their number, but only if no scan is needed
    LIST = auto()  # the hands themselves, and perhaps only the first few
    EVERY = auto()  # the hands themselves, and all of them
    SIFT = auto()  # the hands that pass the expressions, each of which will be shown to the functions
    MEAN = auto()  # as COUNT, but the key is a tuple, and its last value may be given as just its mean and variance
    WORTH = auto()  # as COUNT, but the key of a game may be given as just its mean
    OPTIONS = auto()  # the worth of each option of a game's first choice


class _NoScan(Exception):
    """Something would be left to a scan, but the deal goes by chance."""


def plan(
    dealt: Space | Process, conditions: Sequence[Tree], key: Tree | None, options: Options, aim: Aim, work: float = inf
) -> Plan:
    """`work` is the most that a method may take, if that is less than the options allow."""
    if options.engine != "scan":
        return _Planner(dealt, conditions, key, options, aim, work).plan()
    if isinstance(dealt, Process):
        raise QueryError("A deal that goes by chance has no list to scan. Drop engine='scan', or ask for estimate().")
    return Plan(dealt, None, False, list(conditions), [Cause("engine='scan' was asked for")])


class _Planner:
    def __init__(
        self,
        dealt: Space | Process,
        conditions: Sequence[Tree],
        key: Tree | None,
        options: Options,
        aim: Aim,
        work: float,
    ) -> None:
        self._dealt, self._conditions, self._key, self._options, self._aim = dealt, conditions, key, options, aim
        lists_hands, probes_long = aim in (Aim.LIST, Aim.EVERY, Aim.SIFT), aim in (Aim.COUNT, Aim.EVERY)
        question = Question.of(dealt, conditions, key, options, lists_hands=lists_hands, probes_long=probes_long)
        self._question = replace(
            question, averages=aim is Aim.MEAN, wants_mean=aim is Aim.WORTH, lists_options=aim is Aim.OPTIONS
        )
        self._space, self._search = dealt.space, Search(options, work, alternative=self._cost_of_scanning)
        self._work = min(work, work_allowed(options))
        self._causes: dict[int, Cause] = {}  # why each condition, or the key, was set aside
        self._notes: list[str] = []  # why each method gave up
        self._gave_up = self._searches_melds = False
        self._may_share_calls = aim is Aim.COUNT  # among hands that look alike

    def plan(self) -> Plan:
        try:
            for refusal in refused_in_advance(self._question.scopes):
                self._set_aside_function(refusal)
            for node in bottom_up(self._question.nodes.values(), children_of) if self._aim is Aim.SIFT else ():
                if isinstance(node, Call):
                    self._set_aside_function(CannotProbe(node, Cause("is called once for each class")))
            return self._with_look_alikes_once(self._finished(self._counted()))
        except _NoScan as cause:
            causes, notes = list(cause.args), self._search.reasons()
            return Plan(self._dealt, None, False, list(self._conditions), causes, notes, may_improve=self._gave_up)
        except (ValueError, LookupError, AttributeError) as error:
            has_functions = any(rule.has_function for rule in self._question.rules.values())
            if has_functions and not isinstance(error, HandQueryError):
                error.add_note(_OF_RULES)
            raise

    def _counted(self) -> Listable | None:
        """As much as some method can count. None if that is nothing."""
        while self._question.nodes or self._question.process or self._space.look_alikes_once:
            try:
                counted = self._search.count(self._question)
            except CannotProbe as refusal:
                self._set_aside_function(refusal)
            else:
                if counted is None:
                    return self._easy_part()
                if self._question.lists_hands or self._question.process or not _failed_end(counted):
                    return cast(Listable, counted)
            self._question = replace(self._question, lists_hands=True)  # for a scan, or to show the hand that raised
        return None

    def _with_look_alikes_once(self, found: Plan) -> Plan:
        """A pure function cannot tell copies of a card apart, so a scan that counts needs each look-alike hand once."""
        space, scans = self._space, not found.counts_all(self._key)
        if not (scans and self._may_share_calls and space.has_copies) or space.look_alikes_once or space.replaces:
            return found
        search = Search(self._options, max(LEAST_WORK, found.count))
        question = replace(self._question, space=replace(space, look_alikes_once=True), lists_hands=True)
        with suppress(CannotProbe):
            if counted := search.count(question):
                once = replace(found, counted=cast(Listable, counted), weigh=space.look_alikes_of)
                if once.count * _COST_OF_WEIGHING <= found.count or found.count > self._options.max_scan:
                    return once
        return found

    def _set_aside_function(self, refusal: CannotProbe) -> None:
        if self._question.process:
            raise _NoScan(Cause(f"it {refusal}", refusal.advice))
        self._may_share_calls &= not refusal.may_be_impure
        if refusal.raised_for is not None:
            self._try(refusal.raised_for)  # its error says more than a refusal to scan would
        is_last = len(self._causes) == _MOST_REFUSALS  # each costs a search, so then the other functions go with it
        self._may_share_calls &= not is_last
        for number, node in self._question.nodes.items():
            if node.has_call if is_last else refusal.node in bottom_up([node], children_of):
                self._set_aside(number, Cause(str(refusal), refusal.advice))
                if number != KEY and (others := list(filter(suits_arrays, conjuncts_of(node)))):
                    rest = self._question.scope.fold(primitives.both, others)
                    self._question = replace(self._question, nodes={**self._question.nodes, number: rest})

    def _cost_of_scanning(self) -> float:
        """Of doing without the methods, but for the conditions that they count at once."""
        if self._question.process:
            return inf
        hands = easy_part(self._question, self._options, BRIEF).hands
        return scan_cost(self._question, hands) if hands <= self._options.max_scan else inf

    def _easy_part(self) -> Listable | None:
        """Every method has given up. Count the conditions without the key, or else as many of them as fit."""
        question, self._gave_up = self._question, True
        self._notes += self._search.reasons()
        if question.process:
            raise _NoScan(Cause(f"it {_TOO_MANY_CASES}", _advice_by_chance(question)))
        work = max(self._work * _SHARE_FOR_EASY_PART, min(self._work, BRIEF))
        if not question.nodes:
            raise TooLargeError("This deal has too many different cases for distinct(). Deal fewer parts.")
        if KEY in question.nodes:
            self._set_aside_as_hard(KEY)
            self._search = Search(self._options, work, alternative=self._cost_of_scanning)
            return self._counted()
        easy = easy_part(question, self._options, work)
        for number, node in question.nodes.items():
            if easy.nodes.get(number) is not node:
                self._set_aside_as_hard(number)
        self._question = replace(question, nodes=easy.nodes, lists_hands=True)
        return easy.counted or self._counted()

    def _set_aside_as_hard(self, number: int) -> None:
        question = self._question
        advice = advice_of(question.trees[number]) if len(self._space.sizes) > 1 else ""
        cases = _TOO_MANY_CASES + question.prober.lines(question.nodes[number])
        self._set_aside(number, Cause(_TOO_MANY_MELDS if self._has_melds(number) else cases, advice))

    def _has_melds(self, number: int) -> bool:
        node = self._question.nodes.get(number)
        return bool(node and replace(self._question, nodes={number: node}).melds)

    def _set_aside(self, number: int, cause: Cause) -> None:
        self._searches_melds |= self._has_melds(number)
        self._causes.setdefault(number, cause._replace(reason=f"{self._question.name_of(number)} {cause.reason}"))
        # The scan finds the key of each hand that it visits. Only a listing still needs it counted, for its order.
        dropped = [number] if self._aim is Aim.LIST else [number, KEY]
        self._question = replace(self._question, nodes=dissoc(self._question.nodes, *dropped), lists_hands=True)

    def _finished(self, counted: Listable | None) -> Plan:
        to_scan, failed = sorted(self._causes.keys() - {KEY}), 0 if self._question.process else _failed_end(counted)
        if counted and failed and not to_scan:
            self._raise(counted, failed)
        # Where something raised, only a scan can tell whether a function's verdict guards it.
        trees = list(self._conditions) if failed else [self._conditions[number] for number in to_scan]
        notes = [*unique_everseen([*self._notes, *self._search.reasons()]), *self._question.probed()]
        return Plan(
            self._dealt,
            counted,
            KEY in self._question.nodes and not failed,
            trees,
            [*self._causes.values()],
            notes,
            may_improve=self._gave_up,
            searches_melds=self._searches_melds,
        )

    def _try(self, item: Item) -> None:
        """Meet an error again on a real hand, which its note can then show, unless a condition guards against it."""
        list(Scan.of(self._space, self._conditions, self._key, over_arrays=False).sift([item]))

    def _raise(self, counted: Listable, end: int) -> None:
        (example,) = items_at(counted, [end], [0])
        self._try(example)
        raise QueryError(
            f"A function raised an error once, but not again for {example!r}, so it is not pure. "
            "Let it depend on the hand alone, or add .options(engine='scan')."
        )


def _failed_end(counted: Counted | None) -> int:
    """An end that some hand reaches, and whose value is an error. 0, the dead end, if there is none."""
    ends = zip(counted.values, counted.counts, strict=True) if counted else ()
    return next((end for end, (value, hands) in enumerate(ends) if hands and type(value) is Failure), 0)


def _advice_by_chance(question: Question) -> str:
    if question.goal and isinstance(objective := question.goal.objective, Call) and not objective.view:
        return "If your function needs only the final hand, say so, as in feature(function).of('hand', 'new')."
    return _OF_ENDLESS if question.process and question.process.is_endless else ""
