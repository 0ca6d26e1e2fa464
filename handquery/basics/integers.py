"""Arrays of exact integers: `int64` while every value provably fits, and Python's own past that."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

FITS = 2**62


def dtype_for(bound: int) -> type:
    return np.int64 if bound < FITS else object


def integers(values: Any, bound: int) -> Array:
    """The values, none of which exceeds `bound` in size, as an array that holds them exactly."""
    return np.asarray(values, dtype=dtype_for(bound))


def values_in(array: Array) -> Array:
    """Each once, ascending. Without the counts np.unique imports np.ma, which takes as long as a small question."""
    return np.unique(array, return_counts=True)[0]


def numbered(keys: Array, bound: int) -> tuple[Array, Array]:
    """Number the different keys, all in range(bound), in ascending order: each key's number, and a place of each.

    >>> [each.tolist() for each in numbered(np.array([70, 20, 70]), 100)]
    [[1, 0, 1], [1, 2]]
    """
    if bound <= 4 * len(keys) + 4096:
        places = np.full(bound, -1, np.int32)
        places[keys] = np.arange(len(keys), dtype=np.int32)
        present = (places >= 0).nonzero()[0]
        examples = places.take(present)
        places[present] = np.arange(len(present), dtype=np.int32)
        return places.take(keys), examples
    order, ascending = _sorted(keys, bound)
    is_new = np.empty(len(keys), bool)
    is_new[0] = False
    np.not_equal(ascending[1:], ascending[:-1], out=is_new[1:])
    del ascending
    numbers, running = np.empty(len(keys), np.int32), is_new.astype(np.int32)
    numbers[order] = running.cumsum(out=running)
    is_new[0] = True
    return numbers, order[is_new]


def _sorted(keys: Array, bound: int) -> tuple[Array, Array]:
    """The order that sorts the keys, and the keys in it."""
    bits = len(keys).bit_length()
    if bound << bits >= FITS:
        order = keys.argsort()
        return order, keys.take(order)
    # Sorting values is several times faster than argsort, so each key carries its place in its low bits.
    packed = keys << bits
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return order, packed


def numbered_rows(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Number the different rows of these columns: each row's number, and a place of each.

    >>> [each.tolist() for each in numbered_rows([np.array([3, 1, 3]), np.array([0, 5, 0])])]
    [[1, 0, 1], [1, 2]]
    """
    keys = columns[0].astype(np.int64)
    bound = int(keys.max()) + 1
    for column in columns[1:]:
        radix = int(column.max()) + 1
        if bound * radix >= FITS:
            numbers, examples = numbered(keys, bound)
            keys, bound = numbers.astype(np.int64), len(examples)
        keys *= radix
        keys += column
        bound *= radix
    return numbered(keys, bound)
