"""Boards by their ranks alone: the multisets of up to five ranks, numbered, with tables that lead between them."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handquery.poker.ranking import scores

Integers = NDArray[Any]

_RANK_CODES = np.array([scores.code_of([rank]) for rank in range(2, 15)])
_BINOMIALS = np.array([[comb(n, k) for k in range(6)] for n in range(5)], np.int64)


@cache
def members(size: int) -> Integers:
    """Each multiset as a row of ranks, counted from 0, in the order of their codes."""
    rows = np.array(list(combinations_with_replacement(range(13), size)), np.int64).reshape(comb(12 + size, size), size)
    return rows.take(np.argsort(_RANK_CODES[rows].sum(axis=1)), 0)


@cache
def _codes(size: int) -> Integers:
    return np.asarray(_RANK_CODES[members(size)].sum(axis=1))


def _found(size: int, codes: Integers) -> Integers:
    return np.asarray(_codes(size).searchsorted(codes))


@cache
def adding(size: int) -> Integers:
    """[rank, multiset] -> the multiset with that rank added."""
    return _found(size + 1, _RANK_CODES[:, None] + _codes(size))


@cache
def removing(size: int) -> Integers:
    """[place, multiset] -> the multiset without the rank in that place."""
    return _found(size - 1, _codes(size) - _RANK_CODES[members(size).T.copy()])


@cache
def joining(first: int, second: int) -> Integers:
    """[multiset, multiset] -> the two together."""
    return _found(first + second, _codes(first)[:, None] + _codes(second))


def with_ranks(size: int, ranks: list[int]) -> Integers:
    """Each multiset of that size, with these ranks added."""
    places = np.arange(len(members(size)))
    for added, rank in enumerate(ranks):
        places = adding(size + added)[rank].take(places)
    return places


@cache
def _repeats(size: int) -> Integers:
    """[place, multiset] -> an index into a table of [rank, times]. Each rank counts in the first place that has it."""
    rows = members(size)
    times = (rows[:, :, None] == rows[:, None, :]).sum(axis=2)
    times[:, 1:][rows[:, 1:] == rows[:, :-1]] = 0
    return np.ascontiguousarray((6 * rows + times).T)


def ways(size: int, left: Integers) -> Integers:
    """In how many ways each multiset can be drawn, with so many cards of each rank left."""
    return np.asarray(_BINOMIALS[left].take(_repeats(size)).prod(axis=0))


@cache
def scored(name: str) -> NDArray[np.int32]:
    """A table of `scores` for every multiset of five."""
    return np.array([getattr(scores, name)[code] for code in _codes(5).tolist()], np.int32)
