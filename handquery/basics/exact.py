"""Exact numbers, and what a float means among them.

>>> exact(0.333), exact(5 / 6), exact(5 / 6) >= 5 / 6
(Fraction(333, 1000), Fraction(5, 6), True)
"""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from math import isfinite
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

_DIGITS_OF_A_QUOTIENT = 15  # nobody types so many, so a float that has them came from a division
_LARGEST_DENOMINATOR = 10**6


class Exact(Fraction):
    """A `Fraction` that compares with a float as that was meant, and formats on any Python.

    9/10 is less than the float 0.9, but whoever writes `p >= 0.9` means nine tenths.
    """

    __slots__ = ()
    __hash__ = Fraction.__hash__

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"

    def __neg__(self) -> "Exact":
        """A house edge is a mean with a minus sign, and should format as the mean does."""
        return Exact(-self.numerator, self.denominator)

    def __format__(self, spec: str, /) -> str:
        if spec[-1:] in ("e", "E", "g", "G") and (float(self) or not self):
            return format(float(self), spec)
        if spec[-1:] in ("%", "f", "F", "e", "E", "g", "G") or "." in spec:
            return format(as_decimal(self, 200), spec if "." in spec else f"{spec[:-1]}.6{spec[-1]}")
        return self._formatted_as_text(spec)

    def _formatted_as_text(self, spec: str) -> str:
        try:
            return super().__format__(spec)
        except (TypeError, ValueError):  # before Python 3.13, a fraction has no width
            return format(str(self), spec)

    def _meant(self, other: Any) -> Any:
        return other if type(other) is int or Fraction.__eq__(self, other) is True else exact(other)

    def __eq__(self, other: object) -> bool:
        return Fraction.__eq__(self, self._meant(other))

    def __lt__(self, other: Any) -> bool:
        return Fraction.__lt__(self, self._meant(other))

    def __le__(self, other: Any) -> bool:
        return Fraction.__le__(self, self._meant(other))

    def __gt__(self, other: Any) -> bool:
        return Fraction.__gt__(self, self._meant(other))

    def __ge__(self, other: Any) -> bool:
        return Fraction.__ge__(self, self._meant(other))


def exact(value: Any) -> Any:
    """A float as the fraction that it means, also inside a tuple, and a NumPy scalar as Python's own."""
    if isinstance(value, float):
        return _meaning(float(value)) if isfinite(value) else value
    if isinstance(value, np.floating | Decimal):
        return Exact(str(value)) if isfinite(value) else value
    if type(value) is tuple:
        return tuple(map(exact, value))
    return value.item() if isinstance(value, np.generic) else value


@lru_cache(maxsize=4096)
def _meaning(number: float) -> Exact:
    """The simple fraction that a long float was rounded from, if there is one. Otherwise, what it spells."""
    spelt = Decimal(repr(number))
    if len(spelt.as_tuple().digits) >= _DIGITS_OF_A_QUOTIENT:
        simple = Fraction(spelt).limit_denominator(_LARGEST_DENOMINATOR)
        if float(simple) == number:
            return Exact(simple)
    return Exact(spelt)


def as_result(value: Any) -> Any:
    """What arithmetic gave, ready to be compared with a user's floats."""
    return Exact(value) if type(value) is Fraction else value


def as_decimal(number: Fraction | int, digits: int = 40) -> Decimal:
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN).divide(number.numerator, number.denominator)


def is_count(value: object) -> bool:
    """Whether it is a whole number, 0 or more, and no truth value or rank that merely passes for one."""
    return isinstance(value, Integral) and not isinstance(value, bool | Enum) and int(value) >= 0


class Spread(NamedTuple):
    """Stands for a number of which only the mean and the variance are known."""

    mean: Fraction
    variance: Fraction
