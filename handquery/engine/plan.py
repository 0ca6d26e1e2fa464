"""Deciding how a question is answered: as much as possible by a diagram, and the rest by a scan of what is left."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from handquery.basics.trees import bottom_up
from handquery.engine.diagrams.atoms import Order, orders
from handquery.engine.diagrams.compiler import Compiler
from handquery.engine.diagrams.counting import CountedDiagram
from handquery.engine.diagrams.layout import Layout
from handquery.engine.draws.fixed import PartByPart, stages_of
from handquery.engine.probing.prober import CannotProbe, NewFeature, Prober
from handquery.engine.running import progress
from handquery.engine.running.budget import Budget, OverBudget, in_figures, work_allowed
from handquery.engine.running.options import Options
from handquery.engine.running.scan import ItemFunction, Scan
from handquery.engine.spaces.matches import Counted, Matches
from handquery.engine.spaces.space import Item, Listing, Space
from handquery.errors import QueryError, TooLargeError, shorten
from handquery.expressions import primitives
from handquery.expressions.coercion import plain_function
from handquery.expressions.evaluate import Evaluator
from handquery.expressions.nodes import Apply, Call, Node, Running, Tally, children_of
from handquery.expressions.outcomes import Failure
from handquery.expressions.tree import Tree, lower
from handquery.expressions.vocabulary import advice_of

_KEY = -1  # among the numbers of the conditions
_QUICK_TRY = 3_000_000  # edges
_LEAST_TRY = 2_000_000
# From so many parts that are read apart, drawing card by card is tried after the diagram; and from so many, before it.
_SOME_PARTS, _MANY_PARTS = 3, 5
_LEAST_DRAW, _QUICK_DRAW = 20_000_000, 60_000_000
_ORDER_WORDS = "To be counted at any size, write it with first, last, windows, streak or aggregate. "
_COST_OF_WEIGHING = 6  # a hand, in hands scanned
_FAST_SPELLING = (
    "To be counted at any size, let it loop only under sum, any, all, set, min, max, len, sorted or Counter. "
    "For work done suit by suit, write sum(feature(fn).within(suit) for suit in SUITS). "
)


class Aim(Enum):
    COUNT = auto()  # every hand will be accounted for, however long that takes
    SIZE = auto()  # their number, but only if no scan is needed
    LIST = auto()  # the hands themselves, and perhaps only the first few


class Group(NamedTuple):
    """The hands that pass the compiled conditions and have one value of the key."""

    key: Any
    hands: int
    end: int


@dataclass
class Plan:
    """`census` covers the conditions that compiled, and the key if `has_key`. The others are left `to_scan`."""

    space: Space
    census: Counted | None
    has_key: bool
    to_scan: list[Tree]
    causes: list[str] = field(default_factory=list)  # why there is a scan
    weigh: Callable[[Item], int] | None = None  # if the census has look-alike hands once: how many each stands for

    @property
    def count(self) -> int:
        """How many hands pass the conditions that compiled."""
        return sum(self.census.counts) if self.census else self.space.total

    @property
    def groups(self) -> list[Group]:
        if not self.census:
            return []
        ends = zip(self.census.values, self.census.counts, strict=True)
        return [Group(key, hands, end) for end, (key, hands) in enumerate(ends) if hands]

    def frequencies(self) -> list[tuple[Any, int]]:
        return [(group.key, group.hands) for group in self.groups]

    def scan(self, key: Tree | None, groups: Sequence[Group] | None = None) -> Scan:
        """The rest of the work, on the hands of these groups in this order, or of all."""
        if not self.census:
            return scan_of(self.space, self.space, self.to_scan, key)
        ends = [group.end for group in (self.groups if groups is None else groups)]
        return replace(scan_of(self.space, Matches(self.census, ends), self.to_scan, key), weigh=self.weigh)

    def summary(self, noun: str) -> list[str]:
        once = ", with those that look alike taken once" if self.weigh else ""
        return [f"{self.census.summary()} keeps {in_figures(self.count)} {noun}{once}."] if self.census else []


def scan_of(space: Space, listing: Listing, conditions: Sequence[Tree], key: Tree | None) -> Scan:
    if not conditions and key is None:
        return Scan(listing, [])
    scope = space.scope(one_by_one=True)

    def function(tree: Tree) -> ItemFunction:
        plain = plain_function(tree)
        return space.stock.checked(plain) if plain else space.for_nodes(Evaluator(lower(tree, scope)))

    return Scan(listing, list(map(function, conditions)), function(key) if key else None)


def count_within(budget: Budget, space: Space, conditions: Sequence[Tree], key: Tree) -> list[tuple[Any, int]]:
    """The frequencies of a key, for a caller that has many such questions and one budget. It never scans."""
    planner = _Planner(space, conditions, key, Options(max_memory=budget.memory), Aim.COUNT)
    return planner.frequencies(budget)


def plan(space: Space, conditions: Sequence[Tree], key: Tree | None, options: Options, aim: Aim) -> Plan:
    if options.engine == "scan":
        return Plan(space, None, False, list(conditions), ["engine='scan' was asked for. "])
    return _Planner(space, conditions, key, options, aim).plan()


class _Planner:
    def __init__(self, space: Space, conditions: Sequence[Tree], key: Tree | None, options: Options, aim: Aim) -> None:
        self.space, self.conditions, self.key, self.options, self.aim = space, conditions, key, options, aim
        self.lists, self.may_share = aim is Aim.LIST, aim is Aim.COUNT
        self.scope = space.scope(one_by_one=False)
        self.trees = dict(enumerate(conditions)) | ({_KEY: key} if key else {})
        self.compiled = {number: lower(tree, self.scope) for number, tree in self.trees.items()}
        self.prober = Prober(space, self.scope, list(self.compiled.values()), options, patient=aim is Aim.COUNT)
        self.causes: dict[int, str] = {}
        self.work = work_allowed(options, space.total)
        self.under_way, self.has_drawn_in_vain = _KEY, False

    def plan(self) -> Plan:
        for node in bottom_up(self.compiled.values(), children_of):
            if isinstance(node, Call) and node.in_order:
                self._set_aside_holders(CannotProbe(node, "is given the cards in order"), _ORDER_WORDS)
        only_counts = not self.lists and not any(node.has_call for node in self.compiled.values())
        while True:
            try:
                census = self._census(only_counts) if self.compiled or self.space.look_alikes_once else None
            except NewFeature:
                continue
            except CannotProbe as refusal:
                self._set_aside_holders(refusal)
            except OverBudget as over_budget:
                self._set_aside_overrun(over_budget)
            else:
                if not (only_counts and _failed_end(census)):
                    return self._with_look_alikes_once(self._finished(census))
            only_counts = False

    def frequencies(self, budget: Budget) -> list[tuple[Any, int]]:
        tallies = [node for node in bottom_up(self.compiled.values(), children_of) if isinstance(node, Tally)]
        order = min(orders(self.space, tallies), key=lambda each: each.is_uncertain)
        census = self._compile(Layout(self.space, tallies, order, budget), budget, only_counts=True)
        return Plan(self.space, census, True, []).frequencies()

    def _census(self, only_counts: bool) -> Counted:
        """The choice between the two ways to count, which is made here alone."""
        nodes = bottom_up(self.compiled.values(), children_of)
        if any(isinstance(node, Running) for node in nodes):
            if self.space.look_alikes_once:
                raise OverBudget("has order words, which cannot be counted after distinct()")
            return self._part_by_part(only_counts, self.work)
        slots = len(stages_of(self.space, list(self.compiled.values()))) if len(self.space.sizes) >= _SOME_PARTS else 0
        if slots < _SOME_PARTS or self.space.look_alikes_once:
            return self._by_diagram(only_counts)
        if slots >= _MANY_PARTS:
            with suppress(OverBudget):
                return self._part_by_part(only_counts, min(self.work, _QUICK_DRAW))
        try:
            return self._by_diagram(only_counts)
        except OverBudget:
            if self.has_drawn_in_vain:
                raise
            self.has_drawn_in_vain = True
            with suppress(OverBudget):
                return self._part_by_part(only_counts, work_allowed(self.options, self.space.total) // 3)
            raise

    def _part_by_part(self, only_counts: bool, work: int) -> Counted:
        budget = Budget(self.options.max_memory, work := max(work, _LEAST_DRAW))
        conditions = [node for number, node in sorted(self.compiled.items()) if number != _KEY]
        key = self.compiled.get(_KEY) or self.scope.constant(True)
        self.under_way = _KEY
        try:
            return PartByPart(self.space, self.scope, conditions, key, budget, keeps_paths=not only_counts)
        except OverBudget:
            self.work -= work - budget.work
            raise

    def _by_diagram(self, only_counts: bool) -> CountedDiagram:
        progress.begin("building the diagram", "edges")
        tallies = [n for n in bottom_up(self.compiled.values(), self.prober.children_of) if isinstance(n, Tally)]
        attempt = partial(self._attempt, tallies, only_counts)
        candidates = orders(self.space, tallies)
        if candidates[0].is_uncertain:
            with suppress(OverBudget):
                return attempt(candidates[0], min(self.work, _QUICK_TRY))
            candidates.sort(key=lambda order: not order.is_by_rank)
        *firsts, last = candidates
        is_long_shot = last.has_many_open and last.open_tallies > 2 * candidates[0].open_tallies
        most_for_last = self.work // 5 if is_long_shot else self.work
        for order in firsts:
            with suppress(OverBudget):
                return attempt(order, self.work * 4 // 5)
        return attempt(last, min(self.work, most_for_last))

    def _attempt(self, tallies: list[Tally], only_counts: bool, order: Order, work: int) -> CountedDiagram:
        budget = Budget(self.options.max_memory, work := max(work, _LEAST_TRY))
        try:
            return self._compile(Layout(self.space, tallies, order, budget), budget, only_counts)
        except (OverBudget, NewFeature):
            self.work -= work - budget.work
            raise

    def _compile(self, layout: Layout, budget: Budget, only_counts: bool) -> CountedDiagram:
        key = self.compiled.get(_KEY) or self.scope.constant(True)
        # Functions come last, so that they are shown only the hands that pass the other conditions.
        numbers = sorted(self.compiled.keys() - {_KEY}, key=lambda number: (self.compiled[number].has_call, number))
        compiler = Compiler([*map(self.compiled.__getitem__, numbers), key], layout, budget, self.prober, only_counts)
        for number in numbers:
            self.under_way = number
            compiler.keep(self.compiled[number], number)
        self.under_way = _KEY
        return compiler.counted(key)

    def _with_look_alikes_once(self, found: Plan) -> Plan:
        """A pure function cannot tell copies of a card apart, so a scan that counts needs each look-alike hand once."""
        scans = found.to_scan or (self.key and not found.has_key)
        if not (scans and self.may_share and self.space.has_copies) or self.space.look_alikes_once:
            return found
        space, self.space = self.space, replace(self.space, look_alikes_once=True)
        self.work = min(self.work, max(_LEAST_TRY, found.count))
        with suppress(OverBudget, NewFeature, CannotProbe):
            once = replace(found, census=self._census(only_counts=False), weigh=space.look_alikes_of)
            if once.count * _COST_OF_WEIGHING <= found.count or found.count > self.options.max_scan:
                return once
        return found

    def _set_aside_holders(self, refusal: CannotProbe, advice: str = _FAST_SPELLING) -> None:
        self.may_share &= not refusal.reads_nothing
        if refusal.raised_for is not None:
            self._try(refusal.raised_for)  # its error says more than a refusal to scan would
        for number, node in list(self.compiled.items()):
            if refusal.node in bottom_up([node], children_of):
                self._set_aside(number, f"has a function that {refusal.reason}. {advice}")
                if number != _KEY and (sure := [each for each in _conjuncts(node) if not each.has_call]):
                    self.compiled[number] = self.scope.fold(primitives.both, sure)

    def _set_aside_overrun(self, over_budget: OverBudget) -> None:
        if not self.compiled:
            raise TooLargeError(f"Telling look-alike hands apart {over_budget}. Deal fewer parts.")
        number = self.under_way if self.under_way in self.compiled else max(self.compiled)
        is_spent = self.work < _LEAST_TRY and len(self.causes) >= 3
        for each in list(self.compiled) if is_spent else [number]:
            lines = self.prober.lines(self.compiled[each]) if each in self.compiled else ""
            advice = advice_of(self.trees[each]) if each in self.trees and len(self.space.sizes) > 1 else ""
            self._set_aside(each, f"{over_budget}{lines}. {_FAST_SPELLING if lines else ''}{advice}")

    def _set_aside(self, number: int, cause: str) -> None:
        self.compiled.pop(number, None)
        role = "The key" if number == _KEY else f"Condition {number + 1}"
        self.causes.setdefault(number, f"{role}, `{shorten(repr(self.trees[number]), 80)}`, {cause}")
        if not self.lists:
            self.compiled.pop(_KEY, None)  # the scan will find it for each hand

    def _finished(self, census: Counted | None) -> Plan:
        to_scan = sorted(self.causes.keys() - {_KEY})
        failed = _failed_end(census)
        if census and failed and not to_scan:
            self._raise(census, failed)
        # Where something raised, only a scan can tell whether a function's verdict guards it.
        trees = list(self.conditions) if failed else [self.conditions[number] for number in to_scan]
        return Plan(self.space, census, _KEY in self.compiled and not failed, trees, list(self.causes.values()))

    def _try(self, item: Item) -> None:
        """Meet an error again on a real hand, which its note can then show, unless a condition guards against it."""
        list(scan_of(self.space, self.space, self.conditions, self.key).sift([item]))

    def _raise(self, census: Counted, end: int) -> None:
        (witness,) = census.deal([end], [0])
        self._try(witness)
        raise QueryError(
            f"A function raised an error once, but not again for {witness!r}, so it is not pure. "
            "Let it depend on the hand alone, or add .options(engine='scan')."
        )


def _failed_end(census: Counted | None) -> int:
    """An end that some hand reaches, and whose value is an error. 0, the dead end, if there is none."""
    ends = zip(census.values, census.counts, strict=True) if census else ()
    return next((end for end, (value, hands) in enumerate(ends) if hands and type(value) is Failure), 0)


def _conjuncts(node: Node) -> tuple[Node, ...]:
    return node.children if isinstance(node, Apply) and node.function is primitives.both else ()
