"""Every discard that each state allows.

Cards of one atom in one pile are alike, so a discard is how many of each it takes. From two aces and a king, one card
can go in two different ways, of which one stands for two real discards:

>>> rows, moved, ways = every_discard(np.array([[[2, 1]]]), discard("hand", size=1), Budget(10**6, 10**6))
>>> moved[:, 0].tolist(), ways.tolist()
([[0, 1], [1, 0]], [1, 2])
"""

from math import comb

import numpy as np

from handquery.basics.integers import Array, values_in
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.expressions.words.sizes import Discard

_MOST_WAYS = 2**31  # an edge holds no more


def every_discard(held: Array, discard: Discard, budget: Budget) -> tuple[Array, Array, Array]:
    """`held` is [state, pile, atom] -> cards. Gives each discard's state, the cards that it moves, and its ways."""
    heaps = held.reshape(len(held), -1)
    sizes = {size for cards in values_in(heaps.sum(axis=1)).tolist() for size in discard.allowed(cards)}
    rows, moved, ways = np.arange(len(heaps)), np.zeros_like(heaps), np.ones(len(heaps), np.int64)
    for heap in np.flatnonzero(heaps.any(axis=0)).tolist():
        cards = heaps[:, heap].take(rows)
        options = 1 + np.minimum(cards, max(sizes) - moved.sum(axis=1))
        budget.spend(int(options.sum()) * (5 + heaps.shape[1] // 4), int(options.sum()) * (60 + 4 * heaps.shape[1]))
        before = np.arange(len(rows)).repeat(options)
        taken = np.arange(len(before)) - (options.cumsum() - options).take(before)
        rows, moved, ways = rows.take(before), moved.take(before, 0), ways.take(before)
        moved[:, heap] = taken
        ways *= _binomials(int(cards.max()), int(taken.max()))[cards.take(before), taken]
        if ways.max() >= _MOST_WAYS:
            raise OverBudget("meets a discard that can be made in too many ways")
    is_allowed = np.isin(moved.sum(axis=1), list(sizes))
    return rows[is_allowed], moved[is_allowed].reshape(-1, *held.shape[1:]), ways[is_allowed]


def _binomials(most_held: int, most_taken: int) -> Array:
    return np.array([[min(comb(n, k), _MOST_WAYS) for k in range(most_taken + 1)] for n in range(most_held + 1)])
