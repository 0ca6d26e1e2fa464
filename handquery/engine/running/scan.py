"""The scan: functions shown the hands one by one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from more_itertools import ilen

from handquery.cards.hand import count_passing
from handquery.engine.spaces.space import Listing, Space
from handquery.errors import shorten
from handquery.functions.verdicts import holds

T = TypeVar("T")
ItemFunction = Callable[[Any], Any]


def passing(tests: Sequence[ItemFunction], items: Iterable[T]) -> Iterator[T]:
    test = tests[0] if len(tests) == 1 else lambda item: all(holds(each(item)) for each in tests)
    for item in items:
        try:
            verdict = test(item)
            if verdict is False or (verdict is not True and not holds(verdict)):
                continue
        except Exception as error:
            _note(error, item)
            raise
        yield item


def mapped(function: ItemFunction, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        try:
            value = function(item)
        except Exception as error:
            _note(error, item)
            raise
        yield value


def _note(error: Exception, item: object) -> None:
    note = f"Raised for {shorten(repr(item), 250)}."
    if note not in getattr(error, "__notes__", ()):
        error.add_note(note)


def frequencies_of(values: Iterable[Any]) -> list[tuple[Any, int]]:
    """Each value with its number of occurrences. Those that cannot be hashed stand alone."""
    listed = list(values)
    try:
        return list(Counter(listed).items())
    except TypeError:
        return [(value, 1) for value in listed]


@dataclass
class Scan:
    listing: Listing
    tests: Sequence[ItemFunction]
    key: ItemFunction | None = None
    weigh: Callable[[Any], int] | None = None  # for how many hands each one is counted

    def sift(self, items: Iterable[Any]) -> Iterator[Any]:
        """The key of each item that passes every test, or the item itself."""
        items = passing(self.tests, items) if self.tests else items
        return iter(items) if self.key is None else mapped(self.key, items)

    def matches(self, start: int, stop: int) -> list[Any]:
        return list(self.sift(self.listing.between(start, stop)))

    def count(self, start: int, stop: int) -> int:
        space, passed = self.listing, 0
        if isinstance(space, Space) and space.is_one_hand and len(self.tests) == 1:
            passed, judged = count_passing(space.cards_between(start, stop), space.deck, self.tests[0])
            start += judged
        rest = self.sift(self.listing.between(start, stop) if start < stop else ())
        return passed + (sum(map(self.weigh, rest)) if self.weigh else ilen(rest))

    def frequencies(self, start: int, stop: int) -> list[tuple[Any, int]]:
        if not self.weigh:
            return frequencies_of(self.sift(self.listing.between(start, stop)))
        items = replace(self, key=None).matches(start, stop)
        return list(zip(mapped(self.key, items) if self.key else items, map(self.weigh, items), strict=True))
