"""What a query runs on. `Rows` answers every operator by visiting items, and a subclass knows better where it can."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import chain, islice
from random import Random
from sys import getsizeof, maxsize
from typing import Any

from more_itertools import chunked, ilen, unique_everseen

from handquery.cards.deal import Deal, parts_of
from handquery.cards.deck import Deck
from handquery.cards.generator import AllHands, at_indices, number_of
from handquery.cards.hand import Hand
from handquery.engine.budget import Options, check_list, check_scan
from handquery.engine.scan import mapped, passing, reported, tallied
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.tree import Tree
from handquery.queries.selectors import as_function
from handquery.results.keys import sort_key

Ordering = Sequence[tuple[Tree, bool]]  # keys and whether each descends, the one that counts most last

_CHUNK = 20_000
_GLANCE = 200_000  # items that `any` looks at before it refuses a hopeless scan


class Rows(ABC):
    deck: Deck
    options: Options

    @abstractmethod
    def iterate(self, start: int = 0) -> Iterator[Any]:
        """Lazy, and never refused for its length."""

    @abstractmethod
    def check_full_pass(self) -> None:
        """Refuse, before it begins, a visit to every item that is known to be too long."""

    @abstractmethod
    def explain(self, key: Tree | None = None) -> list[str]: ...

    def size(self) -> int | None:
        """The number of items, if that is known without visiting them."""
        return None

    def where(self, condition: Tree) -> "Rows":
        return Filtered(self, condition)

    def select(self, key: Tree) -> "Rows":
        return Mapped(self, key)

    def order_by(self, key: Tree, descending: bool) -> "Rows":
        return Sorted(self, key, descending)

    def sliced(self, start: int, stop: int | None) -> "Rows":
        return Sliced(self, start, stop)

    def distinct(self) -> "Rows":
        return Unique(self)

    def everything(self) -> Iterator[Any]:
        self.check_full_pass()
        return self.iterate()

    def count(self) -> int:
        size = self.size()
        return ilen(self.everything()) if size is None else size

    def tally(self, key: Tree | None) -> Iterable[tuple[Any, int]]:
        """Values of the key, or the items themselves, each with a count. A value may come more than once."""
        values = mapped(as_function(key, self.deck), self.everything()) if key else self.everything()
        return chain.from_iterable(map(tallied, chunked(values, _CHUNK)))

    def to_list(self) -> list[Any]:
        if size := self.size():
            check_list(size, bytes_of(next(self.iterate())), self.options)
        return listed(self.everything(), self.options)

    def at(self, indices: Sequence[int]) -> list[Any]:
        """The items at those indices that exist."""
        check_scan(max(indices, default=0), self.options, "")
        wanted = set(indices)
        found = {i: item for i, item in enumerate(limited(self.iterate(), max(wanted, default=-1) + 1)) if i in wanted}
        return [found[index] for index in indices if index in found]

    def draw(self, number: int, random: Random) -> list[Any]:
        total = self.count()
        return self.at([random.randrange(total) for _ in range(number)]) if total else []

    def any(self) -> bool:
        try:
            self.check_full_pass()
        except TooLargeError:
            if ilen(islice(self.glance(min(_GLANCE, self.options.max_scan)), 1)):
                return True
            raise
        return bool(ilen(islice(self.iterate(), 1)))

    def glance(self, visits: int) -> Iterator[Any]:
        """The items that turn up within so many visits."""
        return islice(self.iterate(), visits)

    def contains(self, item: Any) -> bool:
        return any(self.matching(item))

    def matching(self, item: Any) -> Iterator[bool]:
        read: list[Hand] = []
        for each in self.everything():
            if isinstance(each, Hand) and isinstance(item, str):
                read = read or [Hand(item, each.deck)]
                yield each == read[0]
            else:
                yield bool(each == item)


def limited(items: Iterable[Any], number: int) -> Iterator[Any]:
    return islice(items, max(0, min(number, maxsize)))


def skipped(items: Iterable[Any], number: int) -> Iterator[Any]:
    return islice(items, min(number, maxsize), None) if number else iter(items)


def bytes_of(item: Any) -> int:
    """About what one more such item takes in a list."""
    if isinstance(item, Hand):
        return 110 + 8 * len(item)
    return 250 + sum(map(bytes_of, parts_of(item).values())) if isinstance(item, Deal) else 8 + getsizeof(item)


def listed(items: Iterable[Any], options: Options) -> list[Any]:
    found: list[Any] = []
    for chunk in chunked(items, 1000):
        check_list(len(found) + len(chunk), bytes_of(chunk[0]), options)
        found += chunk
    return found


def ordered(items: list[Any], values: Sequence[Any], descending: bool) -> list[Any]:
    """The items by their values. Ties keep their order."""
    try:
        order = sorted(range(len(items)), key=list(map(sort_key, values)).__getitem__, reverse=descending)
    except TypeError as error:
        raise QueryError(f"These values have no order: {error}. Order by a number, a rank or a tuple.") from None
    return [items[i] for i in order]


@dataclass
class Items(Rows):
    """A user's own items. Text is read as hands."""

    items: Iterable[Any]
    deck: Deck
    options: Options
    reads_text: bool = True

    def size(self) -> int | None:
        return number_of(self.items) if isinstance(self.items, AllHands) else None

    def _length(self) -> int | None:
        if isinstance(self.items, range):
            return (self.items[-1] - self.items[0]) // self.items.step + 1 if self.items else 0
        return len(self.items) if isinstance(self.items, Sized) else self.size()

    def iterate(self, start: int = 0) -> Iterator[Any]:
        items = reported(skipped(self.items, start), self._length())
        return (
            (Hand(item, self.deck) if isinstance(item, str) else item for item in items) if self.reads_text else items
        )

    def draw(self, number: int, random: Random) -> list[Any]:
        items, length = self.items, self._length()
        if not length or not isinstance(items, Sequence | AllHands):
            return super().draw(number, random)
        check_list(number, 8, self.options)
        indices = [random.randrange(length) for _ in range(number)]
        drawn = at_indices(items, indices) if isinstance(items, AllHands) else [items[i] for i in indices]
        return list(replace(self, items=drawn).iterate())

    def check_full_pass(self) -> None:
        check_scan(self._length() or 0, self.options, "", "items")

    def explain(self, key: Tree | None = None) -> list[str]:
        length = self._length()
        return [f"Scans {'the' if length is None else f'{length:,}'} items one by one."]


class Stage(Rows):
    """An operator that works on the items of the rows before it."""

    def __init__(self, source: Rows) -> None:
        self.source, self.deck, self.options = source, source.deck, source.options

    def check_full_pass(self) -> None:
        self.source.check_full_pass()

    def explain(self, key: Tree | None = None) -> list[str]:
        return [*self.source.explain(), self.summary()]

    @abstractmethod
    def summary(self) -> str: ...


class Filtered(Stage):
    def __init__(self, source: Rows, condition: Tree) -> None:
        super().__init__(source)
        self.condition, self.test = condition, as_function(condition, self.deck)

    def iterate(self, start: int = 0) -> Iterator[Any]:
        return skipped(passing(self.test, self.source.iterate()), start)

    def glance(self, visits: int) -> Iterator[Any]:
        return passing(self.test, self.source.glance(visits))

    def summary(self) -> str:
        return f"Then tests `{self.condition!r}` on each."


class Mapped(Stage):
    def __init__(self, source: Rows, key: Tree) -> None:
        super().__init__(source)
        self.key, self.function = key, as_function(key, self.deck)

    def size(self) -> int | None:
        return self.source.size()

    def iterate(self, start: int = 0) -> Iterator[Any]:
        return mapped(self.function, self.source.iterate(start))

    def at(self, indices: Sequence[int]) -> list[Any]:
        return list(mapped(self.function, self.source.at(indices)))

    def glance(self, visits: int) -> Iterator[Any]:
        return mapped(self.function, self.source.glance(visits))

    def summary(self) -> str:
        return f"Then finds `{self.key!r}` for each."


class Sorted(Stage):
    def __init__(self, source: Rows, key: Tree, descending: bool) -> None:
        super().__init__(source)
        self.key, self.descending = key, descending

    def size(self) -> int | None:
        return self.source.size()

    def iterate(self, start: int = 0) -> Iterator[Any]:
        items = self.source.to_list()
        return skipped(ordered(items, list(mapped(as_function(self.key, self.deck), items)), self.descending), start)

    def summary(self) -> str:
        return f"Then sorts them in memory by `{self.key!r}`."


class Sliced(Stage):
    def __init__(self, source: Rows, start: int, stop: int | None) -> None:
        super().__init__(source)
        self.start, self.stop = start, stop

    def size(self) -> int | None:
        size = self.source.size()
        return None if size is None else max(0, (size if self.stop is None else min(size, self.stop)) - self.start)

    def iterate(self, start: int = 0) -> Iterator[Any]:
        first = self.start + start
        if self.stop is None:
            return self.source.iterate(first)
        return limited(self.source.iterate(first), self.stop - first) if first < self.stop else iter(())

    def at(self, indices: Sequence[int]) -> list[Any]:
        return self.source.at([self.start + i for i in indices if self.stop is None or self.start + i < self.stop])

    def check_full_pass(self) -> None:
        if self.stop is not None and self.stop - self.start <= self.options.max_scan:
            return
        size = self.size()
        if size is None:
            self.source.check_full_pass()
        else:
            check_scan(size, self.options, "After take or skip, every operator scans. ")

    def summary(self) -> str:
        return f"Then skips {self.start:,}." if self.stop is None else f"Then takes {self.stop:,}."


class Unique(Stage):
    def iterate(self, start: int = 0) -> Iterator[Any]:
        return skipped(self._within_memory(unique_everseen(self.source.iterate())), start)

    def _within_memory(self, items: Iterator[Any]) -> Iterator[Any]:
        for seen, item in enumerate(items):
            if seen % 1000 == 999:
                check_list(seen, 60 + bytes_of(item), self.options)
            yield item

    def contains(self, item: Any) -> bool:
        return self.source.contains(item)

    def glance(self, visits: int) -> Iterator[Any]:
        return unique_everseen(self.source.glance(visits))

    def summary(self) -> str:
        return "Then drops those that it has seen."
