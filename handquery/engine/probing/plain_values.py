"""Which results of a function may be shared among all the hands of a class."""

from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import filterfalse
from typing import Any

import numpy as np

from handquery.basics.exact import Exact
from handquery.cards.card import Card
from handquery.cards.hand import Hand, cards_of
from handquery.cards.patterns import Pattern

_PLAIN = (type(None), bool, int, float, complex, str, bytes, Fraction, Exact, Decimal, Card, range)


def is_plain(value: Any) -> bool:
    """Whether a value is immutable through and through, and so holds no recorder and can be shared."""
    kind: Any = type(value)
    if _is_plain_kind(kind):
        return True
    if kind is Hand:
        return type(cards_of(value)) is tuple
    if isinstance(value, (tuple, frozenset)):
        return all(map(_is_plain_kind, set(map(type, value)))) or all(map(is_plain, value))
    if is_dataclass(value) and not isinstance(value, type) and value.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return type(value).__hash__ is not object.__hash__ and all(
            field.compare and is_plain(getattr(value, field.name)) for field in fields(value)
        )
    return False


@lru_cache(maxsize=256)
def _is_plain_kind(kind: Any) -> bool:
    return kind in _PLAIN or issubclass(kind, Enum | np.number | np.bool_ | Pattern)


def described(value: Any) -> str:
    """What it is that makes a value not plain."""
    if isinstance(value, tuple | frozenset):
        return f"a {type(value).__name__} that holds {described(next(filterfalse(is_plain, value)))}"
    return "one of its cards" if isinstance(value, Card) else f"a {type(value).__name__}"
