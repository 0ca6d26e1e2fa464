"""Rows dealt from a deck, whose conditions, keys and order the engine can compile."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from typing import Any, TypeVar

from handquery.engine import (
    BRIEF,
    Aim,
    Draws,
    Listing,
    Options,
    Plan,
    Scan,
    Shuffles,
    Space,
    advice_on_suits,
    by_ranges,
    check_scan,
    in_figures,
    more_memory,
    refusal,
    reported,
)
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.trees.summands import summands, windows_of
from handquery.expressions.trees.tree import Tree
from handquery.functions.guards import Functions
from handquery.functions.trust import warn
from handquery.queries.rows.aggregates import Frequencies
from handquery.queries.rows.base import Mapped, Ordering, Rows, Sorted, Unique
from handquery.queries.rows.lists import ordered, skipped, unique
from handquery.queries.rows.selecting import Selecting
from handquery.queries.rows.selectors import equals, fused, tupled

T = TypeVar("T")

_COST_OF_LISTING = 100  # one hand that a method has counted, at random
_HANDS_FOR_A_SEARCH = 50  # a scan visits so many in the time that it takes to find the melds of one


@dataclass(frozen=True)
class DealtSource:
    space: Space
    deals_cards = never_changes = True
    by_chance, functions = False, Functions()

    def rows(self, options: Options) -> Rows:
        return DealtRows(self.space, options)


@dataclass
class DealtRows(Selecting, Rows):
    space: Space
    options: Options
    conditions: tuple[Tree, ...] = ()
    ordering: Ordering = ()
    selected: Tree | None = None

    def __post_init__(self) -> None:
        self.deck, self.dealt = self.space.deck, self.space

    def order_by(self, key: Tree, descending: bool) -> "DealtRows":
        return replace(self, ordering=(*self.ordering, (self._of_hand(key), descending)))

    def distinct(self) -> Rows:
        if self.selected is not None:
            return DistinctValues(self)
        if not self.space.has_copies:
            return self
        if self.options.engine == "scan":
            return Unique(self)
        return replace(self, space=self.space.with_look_alikes_once())

    def _planned_by(self, key: Tree | None) -> Plan:
        """Probing sees further into a fused key, but only one that is not fused may give values such as lists."""
        joined = key and fused(key)
        found = self.planned(joined)
        if joined is not key and not found.has_key and not found.to_scan and (apart := self.planned(key)).has_key:
            return apart
        return found

    @cached_property
    def _counting(self) -> Plan:
        return self.planned(None)

    @cached_property
    def _sizing(self) -> Plan:
        return self.planned(None, Aim.SIZE) if any(each.functions for each in self.conditions) else self._counting

    @cached_property
    def _listing(self) -> Plan:
        return self.planned(tupled([key for key, _ in self.ordering]) if self.ordering else None, Aim.LIST)

    @property
    def _counted_listing(self) -> Plan | None:
        """The same, if it has been planned already and needs no scan."""
        return self._listing if "_listing" in vars(self) and not self._listing.to_scan else None

    @cached_property
    def _visited(self) -> Listing:
        """Where the order's keys compile, the hands come group by group, and none is sorted."""
        found = self._listing
        groups = found.groups
        for i, (_, descending) in enumerate(self.ordering):
            groups = ordered([(group.key[i], group) for group in groups], descending)
        return found.listing(groups)

    @cached_property
    def _scan(self) -> Scan:
        return self._listing.scan(self.selected, self.options)

    @cached_property
    def _sorted_in_memory(self) -> Rows | None:
        if not self.ordering or self._listing.has_key:
            return None
        rows: Rows = replace(self, ordering=(), selected=None)
        for key, descending in self.ordering:
            rows = Sorted(rows, key, descending)
        return Mapped(rows, self.selected) if self.selected else rows

    def _check(self, found: Plan, key: Tree | None) -> None:
        ways_out = ["sample it with estimate()", *more_memory(self.options) * found.may_improve]
        if found.searches_melds and found.count * _HANDS_FOR_A_SEARCH > self.options.max_scan:
            fewer = "use fewer cards" if key is None else "compare it with a small number, as in <= 10"
            opening = f"This would search for melds in {in_figures(found.count)} {self._noun} one by one, past max_scan"
            raise refusal(opening, found.causes, [fewer, *ways_out])
        if found.count > self.options.max_scan:
            ways_out[:0] = filter(None, [self._advice(found, key)])
            check_scan(found.count, self.options, found.causes, self._noun, ways_out)

    def _advice(self, found: Plan, key: Tree | None) -> str:
        return advice_on_suits(found, self.conditions, key, self.options)

    @property
    def _noun(self) -> str:
        """For what a scan visits."""
        return self.space.noun

    def _scanned(
        self, job: Callable[..., T], found: Plan, key: Tree | None, listing: Listing | None = None
    ) -> Iterator[T]:
        """The results of a method of `Scan`, range by range."""

        def if_slow() -> None:
            if advice := self._advice(found, key):
                warn(f"This scan will take a while. You could {advice}.")

        self._check(found, key)
        of_range = partial(job, found.scan(key, self.options), listing or found.listing())
        return by_ranges(of_range, found.count, self.options.workers, if_slow)

    def check_full_pass(self) -> None:
        self._check(self._listing, self.selected)

    def size(self) -> int | None:
        found = self._counted_listing or self._sizing
        return None if found.to_scan else found.count

    def count(self) -> int:
        found = self._counted_listing or self._counting
        return sum(self._scanned(Scan.count, found, None)) if found.to_scan else found.count

    def frequencies(self, key: Tree | None) -> Iterable[tuple[Any, int]]:
        key = self._key(key)
        found = self._planned_by(key)
        if found.has_key and not found.to_scan:
            return found.frequencies()
        return chain.from_iterable(self._scanned(Scan.frequencies, found, key))

    def _is_a_sum(self, key: Tree) -> bool:
        return super()._is_a_sum(key) or windows_of(summands(key)[0][1], self.space.scope(one_by_one=False)) is not None

    def _terms(self, key: Tree, by: Tree | None, work: float) -> Iterator[tuple[Fraction, Frequencies | None]]:
        """In a shuffle, `windows` is a sum too. Without conditions, each window is distributed as the first one is."""
        for factor, term in summands(key):
            if (windows := windows_of(term, self.space.scope(one_by_one=False))) is None:
                yield from ((factor, each) for _, each in super()._terms(term, by, work))
            elif self.conditions or by or self.space.look_alikes_once or not isinstance(self.space, Shuffles):
                yield from (
                    (factor, self.counted(tupled([by, each] if by else [each]), work)) for each in windows.each()
                )
            else:
                first = DealtRows(type(self.space).of(self.deck, windows.width), self.options)
                yield factor * len(windows.starts), self._scaled_from(first, tupled([windows.tree]))

    def _scaled_from(self, fewer: "DealtRows", key: Tree) -> Frequencies | None:
        with suppress(TooLargeError):
            return [(value, times * self.space.total // fewer.space.total) for value, times in fewer.frequencies(key)]
        return None

    def iterate(self, start: int = 0) -> Iterator[Any]:
        if self._sorted_in_memory:
            return self._sorted_in_memory.iterate(start)
        scan, listing = self._scan, self._visited
        if not scan.tests:
            return scan.sift(listing.between(start, listing.total) if start < listing.total else ())
        return skipped(scan.iterate(listing, listing.total), start)

    def everything(self) -> Iterator[Any]:
        items = super().everything()
        return items if self._listing.to_scan else reported(items, self.size())

    def found_within(self, visits: int) -> Iterator[Any]:
        rows = replace(self, ordering=()) if self.ordering else self
        return rows._scan.iterate(rows._visited, visits)

    def at(self, indices: Sequence[int]) -> list[Any]:
        if self._sorted_in_memory or self._scan.tests:
            return super().at(indices)
        listing = self._visited
        return list(self._scan.sift(listing.at([index for index in indices if index < listing.total])))

    def check_fits(self) -> None:
        if self._sorted_in_memory:
            self._sorted_in_memory.check_fits()
        elif not self._scan.tests:
            super().check_fits()

    def stream(self) -> Iterator[Any]:
        if self._sorted_in_memory or not self._scan.tests:
            return self.everything()
        return chain.from_iterable(self._scanned(Scan.matches, self._listing, self.selected, self._visited))

    def any(self) -> bool:
        if self.ordering:
            return replace(self, ordering=()).any()
        if (size := self.size()) is not None:
            return size > 0
        try:
            return super().any()
        except TooLargeError:
            return self.count() > 0  # which may probe more classes

    def draws(self, number: int, work: float) -> Draws:
        found = self._counted_listing or self.planned(None, Aim.LIST, work)
        if not found.to_scan and not self.ordering:
            self._listing = found
        return self._cheaper_draws(found, number)

    def _cheaper_draws(self, found: Plan, number: int) -> Draws:
        """Where the counted conditions are common, it is quicker to deal from the whole deck and test them too."""
        scan, space, options = found.scan(None, self.options), self.space, self.options
        cost = scan.cost + (_COST_OF_LISTING if found.counted else 0)
        listed = Draws(found.listing() if found.count else None, scan, cost, found.causes, found.may_improve)
        is_short = not found.to_scan and number * cost < BRIEF // 10
        if is_short or not (found.counted and found.count) or space.look_alikes_once:
            return listed
        whole = Scan.of(space, self.conditions, None, options.uses_arrays)
        if whole.calls_python or space.total > found.count * min(
            Fraction(cost / whole.cost), Fraction(options.max_scan, 4 * number)
        ):
            return listed
        return listed._replace(source=space, scan=whole, cost=whole.cost)

    def contains(self, item: Any) -> bool:
        if self.selected is not None:
            return replace(self, conditions=(*self.conditions, equals(self.selected, item))).any()
        own = self.space.own(item)
        return own is not None and bool(list(Scan.of(self.space, self.conditions, None, over_arrays=False).sift([own])))

    def explain(self, key: Tree | None = None) -> list[str]:
        key = self._key(key)
        found = self._planned_by(key) if key else self._counting
        lines = [f"{in_figures(self.space.total)} {self.space.noun} can be dealt.", *found.summary()]
        if found.to_scan or (key and not found.has_key):
            visits = found.count
            too_many = f", which is past max_scan={self.options.max_scan:,}" if visits > self.options.max_scan else ""
            lines += [f"A scan visits {in_figures(visits)} {self._noun} one by one{too_many}:"]
            lines += [f"  {cause}" for cause in found.causes]
        else:
            lines.append(f"The answer is counted, and no scan visits the {self.space.noun}.")
        if self.ordering:
            lines.append("They are sorted in memory." if self._sorted_in_memory else "They are listed group by group.")
        return lines


class DistinctValues(Unique):
    """The different values that were selected. Where they compile, they are the diagram's ends."""

    source: DealtRows

    @cached_property
    def _values(self) -> list[Any] | None:
        source = self.source
        assert source.selected
        found = source.planned(tupled([*(key for key, _ in source.ordering), source.selected]))
        if not found.has_key or found.to_scan:
            return None
        rows = [row for row, _ in found.frequencies()]
        with suppress(QueryError):
            rows = ordered([(row[-1], row) for row in rows], descending=False)
        for i, (_, descending) in enumerate(source.ordering):
            rows = ordered([(row[i], row) for row in rows], descending)
        return list(unique(row[-1] for row in rows))

    def size(self) -> int | None:
        return None if self._values is None else len(self._values)

    def iterate(self, start: int = 0) -> Iterator[Any]:
        return super().iterate(start) if self._values is None else skipped(self._values, start)

    def check_full_pass(self) -> None:
        if self._values is None:
            super().check_full_pass()

    def explain(self, key: Tree | None = None) -> list[str]:
        return [*self.source.explain(), "Each different value is kept once."]
