"""Items that are equally likely, in an order.

`Rows` answers by visiting them, and a subclass knows better where it can.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, islice, tee
from random import Random
from typing import Any

from more_itertools import chunked, ilen
from toolz import compose

from handquery.cards.hand import Hand
from handquery.engine import Cause, ItemFunction, check_list, check_scan, frequencies_of, mapped, passing
from handquery.errors import QueryError, TooLargeError, shorten
from handquery.expressions.trees.tree import Tree
from handquery.queries.rows.lists import bytes_of, limited, listed, ordered, skipped, unique, within_memory
from handquery.queries.rows.selectors import as_function
from handquery.queries.rows.weighed import Weighed

Ordering = Sequence[tuple[Tree, bool]]  # keys and whether each descends, the one that counts most last

_CHUNK = 20_000
_VISITS_BEFORE_REFUSAL = 200_000  # items that `any` looks at before it refuses a scan that is too long


class Rows(Weighed):
    def listable(self) -> "Rows":
        return self

    @abstractmethod
    def iterate(self, start: int = 0) -> Iterator[Any]:
        """Lazy, and never refused for its length."""

    @abstractmethod
    def check_full_pass(self) -> None:
        """Refuse, before it begins, a visit to every item that is known to be too long."""

    def size(self) -> int | None:
        """The number of items, if that is known without visiting them."""
        return None

    def where(self, condition: Tree) -> "Rows":
        return Filtered(self, [as_function(condition, self.deck)], shorten(repr(condition), 200))

    def select(self, key: Tree) -> "Rows":
        return Mapped(self, key)

    def select_many(self, key: Tree) -> "Rows":
        return Piped(self, partial(_flat, as_function(key, self.deck)), f"Then lists what `{key!r}` gives for each.")

    def order_by(self, key: Tree, descending: bool) -> "Rows":
        return Sorted(self, key, descending)

    def take(self, number: int) -> "Rows":
        return Sliced(self, 0, number)

    def skip(self, number: int) -> "Rows":
        return Sliced(self, number, None)

    def distinct(self) -> "Rows":
        return Unique(self)

    def everything(self) -> Iterator[Any]:
        self.check_full_pass()
        return self.iterate()

    def count(self) -> int:
        size = self.size()
        return ilen(self.everything()) if size is None else size

    def weight(self) -> int | Fraction:
        return self.count()

    def frequencies(self, key: Tree | None) -> Iterable[tuple[Any, Any]]:
        values = mapped(as_function(key, self.deck), self.everything()) if key else self.everything()
        return chain.from_iterable(map(frequencies_of, chunked(values, _CHUNK)))

    def check_fits(self) -> None:
        """Refuse, before it begins, a list of every item that is known to be too large."""
        if size := self.size():
            check_list(size, bytes_of(next(self.iterate())), self.options)

    def stream(self) -> Iterator[Any]:
        """Every item, for a caller that will take them all, so that workers may run ahead."""
        return self.everything()

    def to_list(self) -> list[Any]:
        self.check_fits()
        return listed(self.stream(), self.options)

    def at(self, indices: Sequence[int]) -> list[Any]:
        """The items at those indices that exist."""
        check_scan(max(indices, default=0), self.options)
        wanted = set(indices)
        numbered = enumerate(limited(self.iterate(), max(wanted, default=-1) + 1))
        found = dict(within_memory(((i, item) for i, item in numbered if i in wanted), self.options, extra=100))
        return [found[index] for index in indices if index in found]

    def draw(self, number: int, random: Random) -> list[Any]:
        total = self.count()
        return self.at([random.randrange(total) for _ in range(number)]) if total else []

    def any(self) -> bool:
        try:
            self.check_full_pass()
        except TooLargeError:
            if ilen(islice(self.found_within(min(_VISITS_BEFORE_REFUSAL, self.options.max_scan)), 1)):
                return True
            raise
        return bool(ilen(islice(self.iterate(), 1)))

    def found_within(self, visits: int) -> Iterator[Any]:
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


class Operator(Rows):
    """An operator that works on the items of the rows before it. `explain()` shows its summary."""

    def __init__(self, source: Rows, summary: str) -> None:
        self.source, self.deck, self.options, self._summary = source, source.deck, source.options, summary

    def check_full_pass(self) -> None:
        self.source.check_full_pass()

    def explain(self, key: Tree | None = None) -> list[str]:
        return [*self.source.explain(), self._summary]


class Piped(Operator):
    """One that passes them, as they come, through a function."""

    def __init__(self, source: Rows, pipe: Callable[[Iterable[Any]], Iterator[Any]], summary: str) -> None:
        super().__init__(source, summary)
        self.pipe = pipe

    def iterate(self, start: int = 0) -> Iterator[Any]:
        return skipped(self.pipe(self.source.iterate()), start)

    def found_within(self, visits: int) -> Iterator[Any]:
        return self.pipe(self.source.found_within(visits))


class Filtered(Piped):
    def __init__(self, source: Rows, tests: list[ItemFunction], spelling: str) -> None:
        super().__init__(source, partial(passing, tests), f"Then tests `{spelling}` on each.")
        self._tests, self._spelling = tests, spelling

    def where(self, condition: Tree) -> Rows:
        """One stage for them all, so that a thousand conditions are not a thousand generators deep."""
        tests = [*self._tests, as_function(condition, self.deck)]
        return Filtered(self.source, tests, shorten(f"{self._spelling}, {condition!r}", 200))


class Mapped(Piped):
    def __init__(self, source: Rows, key: Tree) -> None:
        super().__init__(source, partial(mapped, as_function(key, source.deck)), f"Then finds `{key!r}` for each.")

    def size(self) -> int | None:
        return self.source.size()

    def iterate(self, start: int = 0) -> Iterator[Any]:
        return self.pipe(self.source.iterate(start))

    def at(self, indices: Sequence[int]) -> list[Any]:
        return list(self.pipe(self.source.at(indices)))


def _flat(function: ItemFunction, items: Iterable[Any]) -> Iterator[Any]:
    for several in mapped(function, items):
        if not isinstance(several, Iterable):
            raise QueryError(f"select_many needs several items, not {shorten(repr(several))}. For one write select.")
        yield from several


class Sorted(Operator):
    def __init__(self, source: Rows, key: Tree, descending: bool) -> None:
        super().__init__(source, f"Then sorts them in memory by `{key!r}`.")
        self.key, self.descending = key, descending

    def size(self) -> int | None:
        return self.source.size()

    def check_fits(self) -> None:
        self.source.check_fits()

    def iterate(self, start: int = 0) -> Iterator[Any]:
        self.source.check_fits()
        for_keys, items = tee(self.source.stream())
        keyed = zip(mapped(as_function(self.key, self.deck), for_keys), items, strict=True)
        return skipped(ordered(within_memory(keyed, self.options, extra=100), self.descending), start)


class Sliced(Operator):
    def __init__(self, source: Rows, start: int, stop: int | None) -> None:
        super().__init__(source, f"Then skips {start:,}." if stop is None else f"Then takes {stop:,}.")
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
            check_scan(size, self.options, [Cause("after take or skip every operator scans")])


class Unique(Piped):
    def __init__(self, source: Rows) -> None:
        pipe = compose(partial(within_memory, options=source.options, extra=150), unique)
        super().__init__(source, pipe, "Then drops those that it has seen.")

    def contains(self, item: Any) -> bool:
        return self.source.contains(item)
