"""Exact probabilities."""

from handquery.basics.exact import Exact
from handquery.results.figures import one_in, percent, ratio


class Probability(Exact):
    """An exact probability: a `Fraction` that also prints as a percentage and as odds.

    >>> p = hands(2).probability(count(ACE) == 2)
    >>> p
    1/221 = 0.45% (1 in 221)
    >>> f"{p:.3%}", p * 1326
    ('0.452%', Fraction(6, 1))
    """

    __slots__ = ()

    def __repr__(self) -> str:
        if not 0 < self < 1:
            return f"{ratio(self)} = {percent(self)}"
        return f"{ratio(self)} = {percent(self)} (1 in {one_in(self)})"

    __str__ = __repr__

    def _formatted_as_text(self, spec: str) -> str:
        return format(str(self), spec)
