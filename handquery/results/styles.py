"""How a table shows each kind of value: the title of its column, the columns beside that, and the cells of a row."""

from collections.abc import Callable
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

from handquery.errors import QueryError, shorten
from handquery.results.estimate import Estimate, figures_of
from handquery.results.figures import approximately, one_in, percent, ratio, whole
from handquery.results.probability import Probability


class Style(NamedTuple):
    title: str
    beside: list[str]
    cells: Callable[[Any], list[str]]


def _of_number(value: Fraction) -> list[str]:
    return [ratio(value), approximately(value)]


def _of_probability(value: Fraction) -> list[str]:
    return [ratio(value), percent(value), one_in(value) if value else ""]


def _of_estimate(value: Estimate) -> list[str]:
    return [*figures_of(value), whole(value.trials)]


NUMBERS = Style("value", ["about"], _of_number)
PROBABILITIES = Style("probability", ["percent", "1 in"], _of_probability)
ESTIMATES = Style("estimate", ["95% from", "to", "trials"], _of_estimate)


def style_of(figures: list[Any]) -> Style:
    for kind, style in (Probability, PROBABILITIES), (Estimate, ESTIMATES), (Rational, NUMBERS):
        if all(isinstance(figure, kind) for figure in figures):
            return style
    stray = next(figure for figure in figures if not isinstance(figure, Rational))
    raise QueryError(f"A table holds exact numbers, or estimates alone, but one value is {shorten(repr(stray))}.")
