"""Boards by their ranks alone: the multisets of up to five ranks, numbered, with tables that lead between them."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from handquery.basics.integers import Array
from handquery.poker.ranking import scores

_RANK_CODES = np.array([scores.code_of([rank]) for rank in range(2, 15)])
_BINOMIALS = np.array([[comb(n, k) for k in range(6)] for n in range(5)], np.int64)


@cache
def members(size: int) -> Array:
    """Each multiset as a row of ranks, counted from 0, in the order of their codes."""
    rows = np.array(list(combinations_with_replacement(range(13), size)), np.int64).reshape(comb(12 + size, size), size)
    return rows.take(np.argsort(_RANK_CODES[rows].sum(axis=1)), 0)


@cache
def codes(size: int) -> Array:
    return np.asarray(_RANK_CODES[members(size)].sum(axis=1))


def _found(size: int, wanted: Array) -> Array:
    return np.asarray(codes(size).searchsorted(wanted))


@cache
def removing(size: int) -> Array:
    """[place, multiset] -> the multiset without the rank in that place."""
    return _found(size - 1, codes(size) - _RANK_CODES[members(size).T.copy()])


@cache
def joining(first: int, second: int) -> Array:
    """[multiset, multiset] -> the two together."""
    return _found(first + second, codes(first)[:, None] + codes(second))


def with_ranks(size: int, ranks: list[int]) -> Array:
    """Each multiset of that size, with these ranks added."""
    return np.asarray(joining(len(ranks), size)[number_of(np.array(ranks, int))])


@cache
def _ways_by_rank(size: int) -> Array:
    """[rank, cards of it that are left, multiset] -> the ways to draw that rank's share of the multiset."""
    times = (members(size)[None] == np.arange(13)[:, None, None]).sum(axis=2)
    return np.ascontiguousarray(_BINOMIALS.astype(np.int16)[:, times].transpose(1, 0, 2))


def ways(size: int, left: Array) -> Array:
    """In how many ways each multiset can be drawn, with so many cards of each rank left. `left` may have rows."""
    table = _ways_by_rank(size)
    found = table[0].take(left[..., 0], 0)
    for rank in range(1, 13):
        found *= table[rank].take(left[..., rank], 0)
    return np.asarray(found)


def number_of(ranks: Array) -> Array:
    """The multiset of each row of ranks."""
    return _found(ranks.shape[-1], _RANK_CODES.take(ranks).sum(axis=-1))
