"""The sets of cards of one size, in colexicographic order: the cards a < b < c come at C(a, 1) + C(b, 2) + C(c, 3).

Sets are arrays of [turn, row] -> card, ascending along the turns.

>>> sets_of(4, 2).tolist(), places_of(np.array([[1], [3]]), 4).tolist()
([[0, 0, 1, 0, 1, 2], [1, 2, 2, 3, 3, 3]], [4])
"""

from collections.abc import Iterable
from functools import cache
from math import comb

import numpy as np

from handquery.basics.integers import Array


def sets_of(cards: int, size: int) -> Array:
    sets = np.zeros((0, 1), kind := np.min_scalar_type(-cards))
    for smaller in range(size):
        under = [comb(card, smaller) for card in range(cards)]
        highest = np.arange(cards, dtype=kind).repeat(under)
        sets = np.vstack([np.hstack([sets[:, :number] for number in under]), highest])
    return sets


@cache
def binomials(cards: int, size: int) -> Array:
    """[card] -> C(card, size)."""
    return np.array([comb(card, size) for card in range(cards)])


def places_of(sets: Array, cards: int) -> Array:
    places = np.zeros(sets.shape[1], np.intp)
    for turn, own in enumerate(sets):
        places += binomials(cards, turn + 1).take(own)
    return places


def places_renamed(renaming: Array, size: int) -> Array:
    """[set] -> the place of the set that it becomes, when each card takes the place that the renaming gives it."""
    return places_of(np.sort(renaming.take(sets_of(len(renaming), size)), axis=0), len(renaming))


def places_with(shared: Array, sets: Array, cards: int) -> Array:
    """[row, set] -> the place of that row's shared cards together with that set. It means nothing where they overlap.

    A card that joins adds its own binomial, and moves each shared card above it up by one turn. That depends only on
    the card and on its turn within the set, so a place is a sum of one look-up for each card.
    """
    shared, every = np.sort(shared, axis=0), np.arange(cards)
    are_above = shared[:, :, None] > every
    below, places = len(shared) - are_above.sum(axis=0), places_of(shared, cards)[:, None]
    table = np.array([binomials(cards, size) for size in range(len(shared) + len(sets) + 1)])
    for turn, own in enumerate(sets, 1):
        turns = np.arange(len(shared))[:, None] + turn
        moves = table[turns + 1, shared] - table[turns, shared]
        gains = table[below + turn, every] + (are_above * moves[:, :, None]).sum(axis=0)
        places = (gains + places).take(own, 1) if turn == 1 else np.add(places, gains.take(own, 1), out=places)
    return places


def are_apart(shared: Array, sets: Array, cards: int) -> Array:
    """[row, set] -> whether they have no card in common."""
    is_free = (shared[:, :, None] != np.arange(cards)).all(axis=0)
    apart = np.ones((shared.shape[1], sets.shape[1]), bool)
    for own in sets:
        apart &= is_free.take(own, 1)
    return apart


def sets_under(cards: int, size: int) -> int:
    """How many sets are smaller. In a table of sets of several sizes, those come first."""
    return sum(comb(cards, smaller) for smaller in range(size))


def subsets_of(sets: Array, cards: int, largest: int) -> tuple[Array, list[int]]:
    """[subset, row] -> its place in such a table. And each subset as a mask, with a bit for each turn that it holds.

    >>> places, masks = subsets_of(np.array([[1], [3]]), 4, 2)
    >>> places.ravel().tolist(), masks
    ([0, 2, 4, 9], [0, 1, 2, 3])
    """
    places, masks = np.zeros((sets_under(len(sets), largest + 1), sets.shape[1]), np.int32), [0]
    for turn, own in enumerate(sets):
        steps = np.array([comb(cards, size) + binomials(cards, size + 1) for size in range(largest)], np.int32)
        steps = steps.reshape(largest, cards)[: turn + 1].take(own, 1)
        for smaller, mask in enumerate(masks.copy()):
            if mask.bit_count() < largest:
                np.add(places[smaller], steps[mask.bit_count()], out=places[len(masks)])
                masks.append(mask + 2**turn)
    return places, masks


def signs_of(masks: Iterable[int], dtype: type = int) -> Array:
    """For inclusion and exclusion."""
    return np.array([(-1) ** mask.bit_count() for mask in masks], dtype)
