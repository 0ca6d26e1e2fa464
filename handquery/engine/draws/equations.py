"""Sparse linear equations, solved exactly.

A coin is tossed until two heads come in a row. How often does it stand at no head (x0), and at one (x1)? It starts at
x0 and comes back there after any tail, and half of the visits to x0 lead on to x1:

>>> half = Fraction(1, 2)
>>> solved({0: {0: half, 1: half}, 1: {0: half}}, {0: 1}, Budget(10**6, 10**6))
{0: Fraction(4, 1), 1: Fraction(2, 1)}

This is Gaussian elimination, in an order that suits a graph: each unknown after those that it depends on, as far as
cycles allow. So only the unknowns of one strongly connected component are ever tied to each other.
"""

from collections.abc import Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any

from handquery.basics.trees import bottom_up
from handquery.engine.limits.budget import CALL, Budget

_CONSTANT = -1  # among the unknowns of a row

Row = dict[int, Any]  # unknown -> its factor


class NoSolution(Exception):
    """Some unknowns lead only to each other."""


def solved(rows: Mapping[int, Row], constants: Mapping[int, Any], budget: Budget) -> dict[int, Fraction]:
    """The x for which each x[i] is constants[i] plus the sum of rows[i][j] * x[j]. The factors are chances."""
    known: dict[int, Fraction] = {}
    waiting: dict[int, tuple[int, Row]] = {}  # each with its turn, in terms of unknowns whose turn came later
    for turn, unknown in enumerate(_dependencies_first(rows)):
        row = _substituted({**rows[unknown], _CONSTANT: constants.get(unknown, 0)}, known, waiting, budget)
        if (own := row.pop(unknown, 0)) == 1:
            raise NoSolution
        waiting[unknown] = turn, {other: factor / (1 - own) for other, factor in row.items()} if own else row
        budget.held += sum(map(_bytes_of, waiting[unknown][1].values()))
        _settle(known, waiting, budget)
    return known


def _dependencies_first(rows: Mapping[int, Row]) -> list[int]:
    same = {unknown: unknown for unknown in rows}  # the walk knows things by identity
    return bottom_up(rows, lambda unknown: map(same.__getitem__, rows[unknown]))


def _substituted(row: Row, known: Row, waiting: Mapping[int, tuple[int, Row]], budget: Budget) -> Row:
    """The row without any unknown that has had its turn."""
    to_replace = [(waiting[other][0], other) for other in row if other in waiting]
    heapify(to_replace)
    while to_replace:
        _, replaced = heappop(to_replace)
        factor, terms = row.pop(replaced), waiting[replaced][1]
        budget.spend(len(terms) * _cost(factor))
        for other, its_factor in terms.items():
            if other in waiting and other not in row:
                heappush(to_replace, (waiting[other][0], other))
            row[other] = row.get(other, 0) + factor * its_factor
    return _with_known(row, known, budget)


def _with_known(row: Row, known: Row, budget: Budget) -> Row:
    for other in [each for each in row if each in known]:
        budget.spend(_cost(known[other]))
        row[_CONSTANT] += row.pop(other) * known[other]
    return row


def _settle(known: dict[int, Fraction], waiting: dict[int, tuple[int, Row]], budget: Budget) -> None:
    """Once a component's last unknown is known, the others follow, from the last back."""
    while waiting and len(row := _with_known(waiting[last := next(reversed(waiting))][1], known, budget)) == 1:
        known[last] = Fraction(row[_CONSTANT])
        budget.held += _bytes_of(known[last]) - _bytes_of(0)
        del waiting[last]


def _bytes_of(number: Fraction | int) -> int:
    """The chance of a rare stop may have thousands of digits."""
    return 200 + (number.numerator.bit_length() + number.denominator.bit_length()) // 7


def _cost(number: Fraction) -> int:
    words = number.denominator.bit_length() // 64
    return CALL + 30 * words + words * words // 2
