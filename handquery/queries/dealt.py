"""Rows dealt from a deck, whose conditions, keys and order the engine can compile."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from random import Random
from typing import Any

from handquery.basics.lazy import is_known, lazy
from handquery.engine.plan import Plan, scan_of
from handquery.engine.planner import Aim, plan
from handquery.engine.running import progress
from handquery.engine.running.budget import check_list, check_scan, in_figures
from handquery.engine.running.options import Options
from handquery.engine.running.pacing import reported
from handquery.engine.running.scan import Scan
from handquery.engine.running.workers import by_ranges
from handquery.engine.spaces.space import Space
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.tree import Tree
from handquery.functions.guards import Functions
from handquery.queries.lists import bytes_of, ordered, skipped, unique
from handquery.queries.rows import Mapped, Ordering, Rows, Selecting, Sorted, Unique
from handquery.queries.selectors import equals, fused, tupled

_LARGEST_DRAW = 20_000
# Drawing stops once this share of max_scan has been tried without a match. Then all are scanned, if they are few.
_SHARE_OF_MAX_SCAN, _LEAST_TRIED = 500, 100_000


@dataclass(frozen=True)
class DealtSource:
    space: Space
    deals_cards = never_changes = True
    by_chance, functions = False, Functions()

    def rows(self, options: Options) -> Rows:
        return DealtRows(self.space, options)


@dataclass
class DealtRows(Selecting):
    space: Space
    options: Options
    conditions: tuple[Tree, ...] = ()
    ordering: Ordering = ()
    selected: Tree | None = None

    def __post_init__(self) -> None:
        self.deck = self.space.deck

    def order_by(self, key: Tree, descending: bool) -> "DealtRows":
        return replace(self, ordering=(*self.ordering, (self._of_hand(key), descending)))

    def distinct(self) -> Rows:
        if self.selected is not None:
            return DistinctValues(self)
        if not self.space.has_copies:
            return self
        if self.options.engine == "scan":
            return Unique(self)
        return replace(self, space=replace(self.space, look_alikes_once=True))

    def planned(self, key: Tree | None, aim: Aim = Aim.COUNT) -> Plan:
        return plan(self.space, self.conditions, key, self.options, aim)

    def _planned_by(self, key: Tree | None) -> Plan:
        """Probing sees further into a fused key, but only one that is not fused may give values such as lists."""
        joined = key and fused(key)
        found = self.planned(joined)
        if joined is not key and not found.has_key and not found.to_scan and (apart := self.planned(key)).has_key:
            return apart
        return found

    @lazy
    def _counting(self) -> Plan:
        return self.planned(None)

    @lazy
    def _sizing(self) -> Plan:
        return self.planned(None, Aim.SIZE) if any(each.functions for each in self.conditions) else self._counting

    @lazy
    def _listing(self) -> Plan:
        return self.planned(tupled([key for key, _ in self.ordering]) if self.ordering else None, Aim.LIST)

    @lazy
    def _scan(self) -> Scan:
        """Where the order's keys compile, the hands come group by group, and none is sorted."""
        found = self._listing
        groups = found.groups
        for i, (_, descending) in enumerate(self.ordering):
            groups = ordered(groups, [group.key[i] for group in groups], descending)
        return found.scan(self.selected, groups)

    @lazy
    def _sorted_in_memory(self) -> Rows | None:
        if not self.ordering or self._listing.has_key:
            return None
        rows: Rows = replace(self, ordering=(), selected=None)
        for key, descending in self.ordering:
            rows = Sorted(rows, key, descending)
        return Mapped(rows, self.selected) if self.selected else rows

    def _check(self, found: Plan) -> int:
        check_scan(found.count, self.options, "".join(found.causes), self.space.noun)
        return found.count

    def check(self, key: Tree | None) -> None:
        key = self._key(key)
        scan_of(self.space, self.space, self.conditions, key)

    def check_full_pass(self) -> None:
        self._check(self._listing)

    def size(self) -> int | None:
        found = self._listing if is_known(self, "_listing") and not self._listing.to_scan else self._sizing
        return None if found.to_scan else found.count

    def count(self) -> int:
        if is_known(self, "_listing") and not self._listing.to_scan:
            return self._listing.count
        if not self._counting.to_scan:
            return self._counting.count
        total = self._check(self._counting)
        return sum(by_ranges(self._counting.scan(None).count, total, self.options.workers))

    def frequencies(self, key: Tree | None) -> Iterable[tuple[Any, int]]:
        key = self._key(key)
        found = self._planned_by(key)
        if found.has_key and not found.to_scan:
            return found.frequencies()
        total = self._check(found)
        return chain.from_iterable(by_ranges(found.scan(key).frequencies, total, self.options.workers))

    def iterate(self, start: int = 0) -> Iterator[Any]:
        if self._sorted_in_memory:
            return self._sorted_in_memory.iterate(start)
        scan, total = self._scan, self._scan.listing.total
        if not scan.tests:
            return scan.sift(scan.listing.between(start, total) if start < total else ())
        return skipped(scan.sift(reported(scan.listing.between(0, total), total)), start)

    def everything(self) -> Iterator[Any]:
        items = super().everything()
        return items if self._listing.to_scan else reported(items, self.size())

    def found_within(self, visits: int) -> Iterator[Any]:
        scan = replace(self, ordering=())._scan if self.ordering else self._scan
        return scan.sift(scan.listing.between(0, visits))

    def at(self, indices: Sequence[int]) -> list[Any]:
        if self._sorted_in_memory or self._scan.tests:
            return super().at(indices)
        listing = self._scan.listing
        return list(self._scan.sift(listing.at([index for index in indices if index < listing.total])))

    def check_fits(self) -> None:
        if self._sorted_in_memory:
            self._sorted_in_memory.check_fits()
        elif not self._scan.tests:
            super().check_fits()

    def stream(self) -> Iterator[Any]:
        if self._sorted_in_memory or not self._scan.tests:
            return self.everything()
        total = self._check(self._listing)
        return chain.from_iterable(by_ranges(self._scan.matches, total, self.options.workers))

    def any(self) -> bool:
        if self.ordering:
            return replace(self, ordering=()).any()
        if (size := self.size()) is not None:
            return size > 0
        try:
            return super().any()
        except TooLargeError:
            return self.count() > 0  # which may probe more classes

    @property
    def draws_directly(self) -> bool:
        return True

    def draw(self, number: int, random: Random) -> list[Any]:
        """Where a function must see each hand, draw from the others' matches until enough pass."""
        if self.ordering:
            return replace(self, ordering=()).draw(number, random)
        scan, total = self._scan, self._scan.listing.total
        found: list[Any] = []
        tried = 0
        progress.begin("drawing", self.space.noun, number)
        while total and len(found) < number:
            has_found_none = not found and tried >= max(_LEAST_TRIED, self.options.max_scan // _SHARE_OF_MAX_SCAN)
            if has_found_none:
                cause = f"None of {tried:,} random {self.space.noun} passed. {''.join(self._listing.causes)}"
                check_scan(total, self.options, cause, self.space.noun, may_estimate=False)
            if has_found_none or (scan.tests and tried > total and len(found) * total < tried):
                return found + super().draw(number - len(found), random)
            needed = (number - len(found)) * (tried + 1) // (len(found) + 1)
            if scan.tests:
                check_scan(
                    min(needed, total), self.options, "".join(self._listing.causes), self.space.noun, may_estimate=False
                )
            batch = min(_LARGEST_DRAW, max(needed, 16) if scan.tests else number - len(found))
            passed = list(scan.sift(scan.listing.draw(batch, random)))
            found, tried = found + passed[: number - len(found)], tried + batch
            check_list(number, bytes_of(found[0]) if found else 0, self.options)
            progress.advance(len(passed))
        return found

    def contains(self, item: Any) -> bool:
        if self.selected is not None:
            return replace(self, conditions=(*self.conditions, equals(self.selected, item))).any()
        own = self.space.own(item)
        return own is not None and bool(list(scan_of(self.space, self.space, self.conditions, None).sift([own])))

    def explain(self, key: Tree | None = None) -> list[str]:
        key = self._key(key)
        found = self._planned_by(key)
        lines = [f"{in_figures(self.space.total)} {self.space.noun} can be dealt.", *found.summary(self.space.noun)]
        if found.to_scan or (key and not found.has_key):
            visits = found.count
            too_many = f", which is past max_scan={self.options.max_scan:,}" if visits > self.options.max_scan else ""
            lines += [f"A scan visits {in_figures(visits)} {self.space.noun} one by one{too_many}:"]
            lines += [f"  {cause.strip()}" for cause in found.causes]
        else:
            lines.append(f"The answer is counted, and no scan visits the {self.space.noun}.")
        if self.ordering:
            lines.append("They are sorted in memory." if self._sorted_in_memory else "They are listed group by group.")
        return lines


class DistinctValues(Unique):
    """The different values that were selected. Where they compile, they are the diagram's ends."""

    source: DealtRows

    @lazy
    def _values(self) -> list[Any] | None:
        source = self.source
        assert source.selected
        found = source.planned(tupled([*(key for key, _ in source.ordering), source.selected]))
        if not found.has_key or found.to_scan:
            return None
        rows = [row for row, _ in found.frequencies()]
        with suppress(QueryError):
            rows = ordered(rows, [row[-1] for row in rows], descending=False)
        for i, (_, descending) in enumerate(source.ordering):
            rows = ordered(rows, [row[i] for row in rows], descending)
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
