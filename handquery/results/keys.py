"""The keys of tables and groups: their order, and their labels."""

from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any

from more_itertools import flatten
from toolz import valmap

from handquery.cards.hand import Hand
from handquery.cards.patterns import Pattern
from handquery.cards.ranks import Rank, Suit
from handquery.results.figures import ratio


def sort_key(value: Any) -> Any:
    """None comes before everything, and suits and text after it."""
    if isinstance(value, set | frozenset):
        raise TypeError("one set is less than another only if it is a part of it")
    if isinstance(value, tuple):
        return 1, tuple(map(sort_key, value))
    if value is None:
        return 0, 0
    return 3 if isinstance(value, str) else 2 if isinstance(value, Suit) else 1, value


def in_order(keys: Iterable[Any]) -> list[Any] | None:
    """The keys sorted, or None if they cannot be."""
    keys = list(keys)
    if {*map(type, keys)} <= {tuple, Pattern} and {*map(type, flatten(keys))} <= {int, bool, Rank}:
        return sorted(keys, key=lambda key: tuple(map(int, key)))  # the same order, for a fraction of the work
    with suppress(TypeError):
        if {*map(type, keys)} == {tuple}:  # the keys of several columns share their parts
            parts = {id(part): part for part in flatten(keys)}
            place_of = valmap(sort_key, parts).__getitem__
            return sorted(keys, key=lambda key: tuple(map(place_of, map(id, key))))
        return sorted(keys, key=sort_key)
    return None


def label(key: Any) -> str:
    if isinstance(key, Pattern):
        return "-".join(map(str, key)) or "none"
    if isinstance(key, Hand):
        return str(key) or "none"
    return ratio(key) if is_number(key) else str(key)


def is_number(key: Any) -> bool:
    return isinstance(key, int | Fraction) and not isinstance(key, bool | Enum)
