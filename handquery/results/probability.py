"""Exact probabilities."""

from fractions import Fraction
from typing import Any

from handquery.basics.exact import exact
from handquery.results.figures import as_decimal, one_in, percent, ratio


class Probability(Fraction):
    """An exact probability: a `Fraction` that also prints as a percentage and as odds.

    >>> p = hands(2).probability(count(ACE) == 2)
    >>> p
    1/221 = 0.45% (1 in 221)
    >>> f"{p:.3%}", p * 1326
    ('0.452%', Fraction(6, 1))
    """

    __slots__ = ()
    __hash__ = Fraction.__hash__

    def __repr__(self) -> str:
        if not 0 < self < 1:
            return f"{ratio(self)} = {percent(self)}"
        return f"{ratio(self)} = {percent(self)} (1 in {one_in(self)})"

    __str__ = __repr__

    def __format__(self, spec: str, /) -> str:
        if spec[-1:] in ("e", "E", "g", "G") and (float(self) or not self):
            return format(float(self), spec)
        if spec[-1:] in ("%", "f", "F", "e", "E", "g", "G") or "." in spec:
            return format(as_decimal(self, 200), spec if "." in spec else f"{spec[:-1]}.6{spec[-1]}")
        return format(str(self), spec)

    # 9/10 is less than the float 0.9, but whoever writes `p >= 0.9` means nine tenths.
    def _meant(self, other: Any) -> Any:
        return other if Fraction.__eq__(self, other) is True else exact(other)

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
