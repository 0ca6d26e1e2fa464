"""Finding a table's key as a user spells it: a pattern or a hand as text, a fraction as a float, and the reverse."""

from collections.abc import Collection
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Any

from more_itertools import first_true
from toolz import groupby

from handquery.basics.exact import exact
from handquery.cards.hand import Hand
from handquery.cards.patterns import Pattern, as_pattern
from handquery.cards.ranks import Rank
from handquery.errors import CardError, ExpressionError
from handquery.results.keys import is_number


class KeyIndex:
    """What kinds of key a table has. Each fact is gathered once, so no look-up passes over the rows."""

    def __init__(self, keys: Collection[Any]) -> None:
        self._keys = keys

    def as_stored(self, key: Any) -> Any:
        """The key as the table would hold it."""
        if isinstance(key, str) and self._a_hand is not None and not self.texts:
            with suppress(CardError):
                return Hand(key, self._a_hand.deck)
        with suppress(TypeError):  # a list may spell a pattern
            if key in self._keys:
                return key
        if type(key) is tuple and len(key) in self._columns:
            return tuple(column.as_stored(part) for column, part in zip(self._columns[len(key)], key, strict=True))
        if self._a_pattern is not None:
            with suppress(ExpressionError):
                return self._a_pattern.like(as_pattern(key))
        meant = exact(key)
        return self._floats.get(meant, meant) if is_number(meant) else meant

    def could_occur(self, key: Any) -> bool:
        """Whether an absent key is of the keys' own type, and so a row of nothing rather than a mistake."""
        if isinstance(key, str):
            return key in self._keys
        if type(key) is tuple and len(key) > 1 and len(key) in self._columns:
            return all(column.could_occur(part) for column, part in zip(self._columns[len(key)], key, strict=True))
        is_a_rank = Rank in self._kinds and type(key) is int and 2 <= key <= 14
        return not self._kinds or _kind(key) in self._kinds or is_a_rank

    @cached_property
    def texts(self) -> list[str]:
        return [key for key in self._keys if isinstance(key, str)]

    @cached_property
    def _columns(self) -> dict[int, list["KeyIndex"]]:
        """For the keys that are tuples of each length, an index of each of their places."""
        by_length = groupby(len, (key for key in self._keys if type(key) is tuple))
        return {
            length: [KeyIndex(set(column)) for column in zip(*keys, strict=True)] for length, keys in by_length.items()
        }

    @cached_property
    def _a_pattern(self) -> Pattern | None:
        return first_true(self._keys, pred=lambda key: isinstance(key, Pattern))

    @cached_property
    def _a_hand(self) -> Hand | None:
        return first_true(self._keys, pred=lambda key: isinstance(key, Hand))

    @cached_property
    def _floats(self) -> dict[Any, float]:
        return {exact(key): key for key in self._keys if isinstance(key, float)}

    @cached_property
    def _kinds(self) -> set[type]:
        return set(map(_kind, self._keys))


def _kind(key: Any) -> type:
    if isinstance(key, Enum):
        return key.__objclass__  # type: ignore[attr-defined, no-any-return]  # for a category in another order, too
    return Fraction if is_number(key) or isinstance(key, float) else type(key)
