"""Estimates from random draws."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from handquery.results.figures import percent

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations


@dataclass(frozen=True, repr=False)
class Estimate:
    """A probability found by sampling: `.value`, and the 95% Wilson interval from `.low` to `.high`.

    >>> estimate = hands(5).where(has(ACE)).estimate(10_000, seed=1)
    >>> estimate.low < 0.3412 < estimate.high, estimate.trials
    (True, 10000)
    """

    value: float
    low: float
    high: float
    trials: int

    def __repr__(self) -> str:
        value, low, high = (percent(Fraction(each)) for each in (self.value, self.low, self.high))
        return f"about {value} (an estimate from {self.trials:,} trials; 95% interval {low} to {high})"


def wilson(hits: int, trials: int) -> Estimate:
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(hits / trials, centre - margin if hits else 0.0, centre + margin if hits < trials else 1.0, trials)
