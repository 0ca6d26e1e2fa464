"""Trying whether a function treats the suits alike.

A function cannot be looked into, so it is shown a few hundred random hands, each under two namings of the suits. Half
of them are lopsided, since a function that names a suit is often true only of rare hands, such as flushes.
"""

from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import Any

import numpy as np

from handquery.engine.running.scan import Scan
from handquery.engine.spaces.batch import Batch, most_rows
from handquery.engine.spaces.space import Listing
from handquery.engine.suits.renamings import Suits
from handquery.errors import QueryError, shorten
from handquery.expressions.tree import Tree

_CHECKED = 150  # hands of each sort


def check_functions(suits: Suits, listing: Listing, conditions: Sequence[Tree], key: Tree | None) -> bool:
    """On random hands of the listing, and lopsided ones. Gives whether the key is the hand itself."""
    if not listing.total or not any(tree.functions for tree in (*conditions, key) if tree):
        return False
    space, is_the_hand = suits.space, False
    scan, random = Scan.of(space, conditions, key, False), np.random.default_rng(0)
    rows = min(_CHECKED, most_rows(len(space.pool)))
    drawn = [listing.batch_drawn(rows, Random(0)), _lopsided(suits, rows, random)]
    renamed = [suits.at_random(batch, random) for batch in drawn]
    for pair in zip(chain(*map(space.items, drawn)), chain(*map(space.items, renamed)), strict=True):
        one, other = (list(scan.sift([item])) for item in pair)
        if len(one) == len(other) and (not one or one[0] is pair[0] and other[0] is pair[1]):
            is_the_hand |= bool(one and key)
        elif len(one) != len(other) or _are_unequal(one[0], other[0]):
            answers = [shorten(repr(each[0]) if key and one and other else repr(bool(each))) for each in (one, other)]
            raise QueryError(
                f"A function tells suits apart: it gives {answers[0]} for {pair[0]!r}, "
                f"but {answers[1]} for {pair[1]!r}. Drop up_to_suits(), or treat all suits alike."
            )
    return is_the_hand


def _lopsided(suits: Suits, rows: int, random: "np.random.Generator") -> Batch:
    """Random deals that favour one suit, or neighbouring ranks, or both, each to a random degree."""
    space = suits.space
    lateness = random.random((rows, len(space.pool)))
    (for_a_suit, for_ranks), middle = random.choice([0, 0.5, 99, 99], (2, rows, 1)), random.random((rows, 1))
    for suit in chain(*suits.blocks):
        along = np.linspace(0, 1, len(suit.kinds)).repeat(suit.copies)
        lateness[:, suit.places] += random.random((rows, 1)) * np.square(for_a_suit) + abs(along - middle) * for_ranks
    first = lateness.argsort()[:, : sum(space.sizes.values())]
    dealt = np.split(random.permuted(first, axis=1).T, np.cumsum(list(space.sizes.values()))[:-1])
    return Batch(rows, dict(zip(space.sizes, dealt, strict=False)))


def _are_unequal(one: Any, other: Any) -> bool:
    return not np.array_equal(one, other) if isinstance(one, np.ndarray) else bool(one != other)
