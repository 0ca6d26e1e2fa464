"""Lists and slices of items, within the limits of memory and of `islice`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from sys import getsizeof, maxsize
from typing import Any

from more_itertools import chunked, unique_everseen

from handquery.cards.deal import Deal, parts_of
from handquery.cards.hand import Hand
from handquery.engine.budget import check_list
from handquery.engine.options import Options
from handquery.errors import QueryError
from handquery.results.keys import sort_key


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


def unique(items: Iterable[Any]) -> Iterator[Any]:
    """Equal items once, in order. Those that cannot be hashed, such as lists, are compared one by one."""
    return unique_everseen(items, key=_hashable)


class _ByEquality:
    def __init__(self, item: Any) -> None:
        self.item = item

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByEquality) and bool(self.item == other.item)


def _hashable(item: Any) -> Any:
    try:
        hash(item)
    except TypeError:
        return _ByEquality(item)
    return item
