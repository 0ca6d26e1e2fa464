"""Lists and slices of items, within the limits of memory and of `islice`."""

from collections import deque
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from itertools import chain, islice
from operator import itemgetter
from sys import getsizeof, maxsize
from typing import Any, TypeVar

from more_itertools import unique_everseen

from handquery.cards.card import Card
from handquery.cards.deal import Deal, parts_of
from handquery.cards.hand import Hand
from handquery.engine import Options, check_list
from handquery.errors import QueryError
from handquery.results.keys import sort_key

T = TypeVar("T")

_SAMPLE = 20  # of the things that a container holds


def limited(items: Iterable[Any], number: int) -> Iterator[Any]:
    return islice(items, max(0, min(number, maxsize)))


def skipped(items: Iterable[Any], number: int) -> Iterator[Any]:
    return islice(items, min(number, maxsize), None) if number else iter(items)


def bytes_of(item: Any, depth: int = 6) -> int:
    """About what one more such item takes in a list, with all that it holds."""
    if isinstance(item, Hand):
        return 110 + 8 * len(item)
    if isinstance(item, Deal):
        return 250 + sum(map(bytes_of, parts_of(item).values()))
    if item is None or isinstance(item, bool | Card | Enum) or (type(item) is int and 0 <= item <= 256):
        return 8  # there is only one of it
    own = 8 + -(-getsizeof(item) // 16) * 16
    held = _held_by(item) if depth else ()
    sample = list(islice(held, _SAMPLE))
    return own + (sum(bytes_of(each, depth - 1) - 8 for each in sample) * len(held) // len(sample) if sample else 0)


def _held_by(item: Any) -> Collection[Any]:
    if isinstance(item, tuple | list | set | frozenset | deque):
        return item
    if isinstance(item, dict):
        return list(chain.from_iterable(item.items()))
    if isinstance(item, Fraction):
        return item.numerator, item.denominator
    return [vars(item)] if hasattr(item, "__dict__") and not callable(item) else ()


def within_memory(items: Iterable[T], options: Options, extra: int = 0) -> Iterator[T]:
    """The items, until all that have passed, with `extra` bytes for each, would not fit. A few are measured."""
    taken, next_measured, size = 0, 0, 0
    for seen, item in enumerate(items):
        if seen == next_measured:
            size = bytes_of(item) + extra
            check_list(seen + 1, (taken + size) // (seen + 1), options)
            next_measured += 1 + min(seen // 8, 100, options.max_memory // (50 * size))
        taken += size
        yield item


def listed(items: Iterable[Any], options: Options) -> list[Any]:
    return list(within_memory(items, options))


def ordered(keyed: Iterable[tuple[Any, Any]], descending: bool) -> list[Any]:
    """From pairs of a value and an item, the items by their values. Ties keep their order."""
    pairs = list(keyed)
    try:
        pairs.sort(key=lambda pair: sort_key(pair[0]), reverse=descending)
    except TypeError as error:
        raise QueryError(f"These values have no order: {error}. Order by a number, a rank or a tuple.") from None
    return list(map(itemgetter(1), pairs))


def unique(items: Iterable[Any]) -> Iterator[Any]:
    """Equal items once, in order. Those that cannot be hashed, such as lists, are told apart by their contents."""
    return unique_everseen(items, key=_hashable)


class _ByEquality:
    def __init__(self, item: Any) -> None:
        self.item = item

    def __hash__(self) -> int:
        return _hash_of_contents(self.item)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByEquality) and bool(self.item == other.item)


def _hashable(item: Any) -> Any:
    try:
        hash(item)
    except TypeError:
        return _ByEquality(item)
    return item


def _hash_of_contents(item: Any) -> int:
    """The same for items that are equal, whether or not they can be hashed."""
    if isinstance(item, list | tuple | deque):
        return hash(tuple(map(_hash_of_contents, item)))
    if isinstance(item, dict):
        # A Counter equals one that lacks its zeros, so those are left out.
        contents = {key: _hash_of_contents(value) for key, value in item.items()}
        return hash(frozenset((key, value) for key, value in contents.items() if value))
    if isinstance(item, set):
        return hash(frozenset(item))
    if isinstance(item, Hashable):
        return hash(item)
    compared = [field.name for field in fields(item) if field.compare] if is_dataclass(item) else []
    return _hash_of_contents([getattr(item, name) for name in compared])
