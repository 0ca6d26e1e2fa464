"""In how many ways some cards can be drawn, for many decks and many endings at once.

Two cards of an atom that has n left can be drawn, in one order, in n (n - 1) ways. An ending's ways are a product of
such falling factorials, one for each atom. They pass 64 bits, and Python's own integers are slow. So each sum is taken
twice: in integers that wrap around, which gives its low 64 bits, and in floats, which gives the rest.

These are the three endings in `endings`, of which two have one result, for two decks of four cards:

>>> decks, endings = np.array([[2, 2], [1, 3]]), np.array([[1, 0], [1, 1], [0, 2]])
>>> ways_to_end(decks, endings, np.ones(3, object), np.array([0, 0, 1]), Budget(10**6, 10**6)).tolist()
[[10, 2], [6, 6]]
"""

from collections.abc import Callable
from itertools import starmap
from math import perm

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.engine.limits.budget import Budget

_CACHED = 30_000  # products that stay in the processor's cache
_MOST_PAIRS = 400_000_000  # of a deck and an ending
_PAIRS_AN_EDGE = 2
_SLOWER_IN_PYTHON = 30
_SURE = 2.0**114  # a sum times its number of roundings. Under this, a float is within 2 ** 62 of it


def ways_to_end(left: Array, drawn: Array, orders: Array, results: Array, budget: Budget) -> Array | None:
    """[deck, result] -> its ways. None if there are too many to try, or the endings do not cover some deck's draws.

    `left` is [deck, atom] -> cards, and `drawn` is the same for the endings.
    """
    sizes = drawn.sum(axis=1)
    groups, examples = numbered_rows([results, sizes])
    order = groups.argsort()
    sums = _exact_sums(left, drawn.take(order, 0), orders.take(order), _firsts(groups.take(order)), budget)
    if sums is None:
        return None
    # The shorter endings are drawn on to the length of the longest, so that all have one denominator.
    totals, deck = np.unique(left.sum(axis=1), return_inverse=True)
    longest = [(total, min(total, int(sizes.max()))) for total in totals.tolist()]
    rest = [
        [perm(n - size, most - size) if size <= most else 0 for size in sizes.take(examples).tolist()]
        for n, most in longest
    ]
    ways: Array = np.add.reduceat(sums * np.array(rest, object).take(deck, 0), _firsts(results.take(examples)), axis=1)
    return ways if (ways.sum(axis=1) == np.array(list(starmap(perm, longest)), object).take(deck)).all() else None


def _firsts(ascending: Array) -> Array:
    return np.flatnonzero(np.diff(ascending, prepend=-1))


def _exact_sums(left: Array, drawn: Array, orders: Array, firsts: Array, budget: Budget) -> Array | None:
    """[deck, group] -> the ways of the endings from each of the `firsts` to the next."""

    def sums(orders: Array) -> Array:
        blocks = np.array_split(left, 1 + pairs // _CACHED)
        factors = (np.maximum(some[:, :, None] - np.arange(drawn.max()), 0).astype(orders.dtype) for some in blocks)
        falling = (np.insert(own.cumprod(axis=2), 0, 1, axis=2) for own in factors)
        return np.vstack([np.add.reduceat(product(own) * orders, firsts, axis=1) for own in falling])

    if (pairs := len(left) * len(drawn)) > _MOST_PAIRS:
        return None
    budget.spend(pairs // _PAIRS_AN_EDGE + 30 * len(left) * len(firsts), 250 * len(left) * len(firsts))
    product = _product_for(drawn, range(drawn.shape[1]))
    rough = sums(orders.astype(float))
    if rough.max() * (len(drawn) + 2 * int(drawn.sum(axis=1).max())) > _SURE:
        budget.spend(pairs * _SLOWER_IN_PYTHON)
        return sums(orders)
    low = sums((orders % 2**64).astype(np.uint64))
    exact, high = low.astype(object), np.rint((rough - low) / 2.0**64).astype(np.int64)
    exact[high != 0] += high[high != 0].astype(object) << 64
    return exact


def _product_for(drawn: Array, atoms: range) -> Callable[[Array], Array]:
    """From [deck, atom, cards] -> ways, to [deck, ending] -> their product over these atoms.

    Many endings agree in half of the atoms, so the product for each half is taken only once.
    """
    if len(atoms) == 1:
        return lambda falling: falling[:, atoms[0]].take(drawn[:, atoms[0]], 1)
    halves = atoms[: len(atoms) // 2], atoms[len(atoms) // 2 :]
    (one, ones), (other, others) = (numbered_rows([drawn[:, atom] for atom in half]) for half in halves)
    of_one, of_other = map(_product_for, (drawn.take(ones, 0), drawn.take(others, 0)), halves)
    return lambda falling: of_one(falling).take(one, 1) * of_other(falling).take(other, 1)
