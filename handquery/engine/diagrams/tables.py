"""The rows of a layer's table: renaming what they lead to, and finding those that are equal.

>>> kept, places = different_rows(np.array([[0, 0], [1, 2], [1, 2]], np.int32), bound=3)
>>> kept.tolist(), places.tolist()
([[0, 0], [1, 2]], [0, 1, 1])
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count

import numpy as np

from handquery.basics.integers import FITS, Array, numbered

_FEW_ROWS, _ENTRIES_AT_ONCE = 300, 100_000


def positions(keys: Sequence[Hashable], different: Iterable[Hashable]) -> Array:
    return np.fromiter(map(dict(zip(different, count())).__getitem__, keys), np.int32, len(keys))


def with_new_names(table: Array, names: Array | None) -> tuple[Array, Array | None]:
    """The table under its targets' new names. A large one sheds the rows that have died, and says where each went."""
    if names is None or table.size <= _ENTRIES_AT_ONCE:
        return table if names is None else names.take(table), None
    kept, is_live = [table[:1]], np.empty(len(table), bool)
    for rows in _blocks(table):  # NumPy widens the indices first, which for a whole table would treble its memory
        block = names.take(table[rows])
        is_live[rows] = block.any(axis=1)
        kept.append(block[is_live[rows]])
    return np.concatenate(kept), None if is_live[1:].all() else is_live.cumsum(dtype=np.int32) * is_live


def different_rows(table: Array, bound: int) -> tuple[Array, Array | None]:
    """The table without repeated rows, and each row's place in it. None if no row has moved."""
    rows, columns = table.shape
    if rows > _FEW_ROWS and columns < 62 and bound**columns < FITS:
        as_numbers = _weighed(table, bound ** np.arange(columns, dtype=np.int64))  # a row's entries are the digits
        places, examples = numbered(as_numbers, bound**columns)
        return (table, None) if len(examples) == rows else (table.take(examples, 0), places)
    as_bytes = np.ascontiguousarray(table).view(f"V{4 * columns}").ravel().tolist()
    different = dict.fromkeys(as_bytes)
    if len(different) == rows:
        return table, None
    return np.frombuffer(b"".join(different), np.int32).reshape(-1, columns), positions(as_bytes, different)


def _weighed(table: Array, weights: Array) -> Array:
    return np.concatenate([table[rows] @ weights for rows in _blocks(table)])


def _blocks(table: Array) -> list[slice]:
    size = max(1, _ENTRIES_AT_ONCE // table.shape[1])
    return [slice(start, start + size) for start in range(0, len(table), size)]
