"""The keys of tables and groups: their order, their labels, and finding one as a user spells it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any

from more_itertools import first_true

from handquery.basics.exact import exact
from handquery.cards.patterns import Pattern, as_pattern
from handquery.cards.ranks import Rank
from handquery.errors import ExpressionError
from handquery.results.figures import ratio


def sort_key(value: Any) -> Any:
    """None comes before everything, and text after it."""
    if isinstance(value, set | frozenset):
        raise TypeError("one set is less than another only if it is a part of it")
    if isinstance(value, tuple):
        return 1, tuple(map(sort_key, value))
    return (0, 0) if value is None else (2 if isinstance(value, str) else 1, value)


def in_order(keys: Iterable[Any]) -> list[Any] | None:
    """The keys sorted, or None if they cannot be."""
    with suppress(TypeError):
        return sorted(keys, key=sort_key)
    return None


def label(key: Any) -> str:
    if isinstance(key, Pattern):
        return "-".join(map(str, key)) or "none"
    return ratio(key) if is_number(key) else str(key)


def is_number(key: Any) -> bool:
    return isinstance(key, int | Fraction) and not isinstance(key, bool | Enum)


def as_stored(key: Any, keys: Collection[Any], columns: int) -> Any:
    """The key as the table would hold it: a pattern may be spelt as text, and a fraction as a float."""
    with suppress(TypeError):  # a list may spell a pattern
        if key in keys:
            return key
    if columns == 1:
        return _like(key, keys)
    if not isinstance(key, tuple) or len(key) != columns:
        return key
    return tuple(_like(part, dict.fromkeys(each[i] for each in keys)) for i, part in enumerate(key))


def _like(key: Any, keys: Collection[Any]) -> Any:
    example = first_true(keys, pred=lambda each: isinstance(each, Pattern))
    if example is not None:
        with suppress(ExpressionError):
            sizes = as_pattern(key)
            return Pattern((*sizes, *[0] * (len(example) - len(sizes)))) if example.keeps_zeros else sizes
    spelt = exact(key)
    return first_true(keys, spelt, lambda each: isinstance(each, float) and exact(each) == spelt)


def could_occur(key: Any, keys: Collection[Any], columns: int) -> bool:
    """Whether an absent key is of the keys' own type, and so a row of nothing rather than a slip."""
    if columns > 1:
        is_whole = isinstance(key, tuple) and len(key) == columns
        return is_whole and all(could_occur(part, [each[i] for each in keys], 1) for i, part in enumerate(key))
    if isinstance(key, str):
        return any(isinstance(each, str) and each == key for each in keys)
    if type(key) is tuple and (alike := [each for each in keys if type(each) is tuple and len(each) == len(key)]):
        return len(key) < 2 or could_occur(key, alike, len(key))
    kinds = {_kind(each) for each in keys}
    return not kinds or _kind(key) in kinds or (Rank in kinds and type(key) is int and 2 <= key <= 14)


def _kind(key: Any) -> type:
    return Fraction if is_number(key) or isinstance(key, float) else type(key)
