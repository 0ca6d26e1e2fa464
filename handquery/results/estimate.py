"""Estimates from random draws."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from math import cos, pi, sin, sqrt, tan

from handquery.results.figures import approximately, percent

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations
_FEW, _STEPS = 100, 2**30  # degrees of freedom; and angles, among which the point is sought


@dataclass(frozen=True, repr=False)
class Estimate:
    """A probability or a mean found by sampling: `.value`, and the 95% interval from `.low` to `.high`.

    >>> estimate = hands(5).where(has(ACE)).estimate(10_000, seed=1)
    >>> estimate.low < 0.3412 < estimate.high, estimate.trials
    (True, 10000)
    """

    value: float
    low: float
    high: float
    trials: int

    def __repr__(self) -> str:
        value, low, high = figures_of(self)
        if self.value in (0, 1) and not isinstance(self, MeanEstimate):
            bound, hits = (f"at least {low}", "every one a hit") if self.value else (f"at most {high}", "with no hit")
            return f"{bound} (a 95% bound from {self.trials:,} trials, {hits})"
        return f"about {value} (an estimate from {self.trials:,} trials; 95% interval {low} to {high})"


class MeanEstimate(Estimate):
    """One that is no probability, and so prints as a number."""


def figures_of(estimate: Estimate) -> list[str]:
    written = approximately if isinstance(estimate, MeanEstimate) else percent
    return [written(Fraction(each)) for each in (estimate.value, estimate.low, estimate.high)]


def of_mean(mean: Fraction, variance: Fraction, trials: int) -> Estimate:
    """Student's interval, from the mean and the population variance of the values that were drawn."""
    margin = _student(trials - 1) * sqrt(variance / (trials - 1))
    return MeanEstimate(float(mean), float(mean) - margin, float(mean) + margin, trials)


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t. Its series is too low for few degrees of freedom, so those are solved for."""
    if freedom <= _FEW:
        place = bisect_left(range(_STEPS), 0.95, key=lambda step: _within(pi / 2 * step / _STEPS, freedom))
        return sqrt(freedom) * tan(pi / 2 * place / _STEPS)
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) * tan(angle). Each two degrees of freedom add one term."""
    is_odd = freedom % 2
    chance, term = (2 / pi * angle, 2 / pi * sin(angle) * cos(angle)) if is_odd else (0.0, sin(angle))
    for power in range(is_odd, freedom - 1, 2):
        chance, term = chance + term, term * cos(angle) ** 2 * (power + 1) / (power + 2)
    return chance


def wilson(hits: float, trials: int) -> Estimate:
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(hits / trials, centre - margin if hits else 0.0, centre + margin if hits < trials else 1.0, trials)
