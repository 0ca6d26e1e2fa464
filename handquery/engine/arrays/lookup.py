"""A function of a few values, applied to every row by looking its results up.

>>> aces, kings = Column(np.array([0, 2, 0, 0]), range(5)), Column(np.array([1, 1, 1, 0]), range(5))
>>> larger = Lookup(max)
>>> larger(aces, kings).tolist()
[1, 2, 1, 0]
>>> larger.calls  # for (0, 1), (2, 1) and (0, 0)
3
"""

from collections.abc import Callable, Sequence
from math import prod
from operator import le
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.integers import Array, numbered_rows, values_in
from handquery.expressions.lowered.values import Numbering, results_of

LARGEST_TABLE = 2**18  # entries. Past that, only the combinations that occur are kept
_LARGEST_UNDER_A_BUDGET = 2**14
_MISSING = -1


class Column(NamedTuple):
    codes: Array  # for each row, the place of its value
    values: Sequence[Any]  # a code stands for the same value in every batch

    def tolist(self) -> list[Any]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def present(self) -> tuple[list[Any], Array]:
        """The values that occur, and for each row the place of its value among those."""
        numbers, examples = numbered_rows([self.codes])
        return [self.values[code] for code in self.codes.take(examples).tolist()], numbers

    def where(self, test: Callable[[Any], bool]) -> Array:
        """Which rows have a value that passes the test, which sees only values that occur."""
        occur = np.bincount(self.codes).nonzero()[0]
        passes = np.zeros(occur[-1] + 1, bool)
        passes[occur] = [test(self.values[code]) for code in occur.tolist()]
        return passes[self.codes]


class Fixed(NamedTuple):
    """An operand that is the same in every row."""

    value: Any


class Lookup:
    """Each operand must have the same `values` in every call, though more may have been added to them.

    One that is under a budget is told of its calls beforehand, and keeps only a small table.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        results: Numbering | None = None,
        before_calls: Callable[[int], None] | None = None,
    ) -> None:
        self._function, self._results, self._before_calls = function, results or Numbering(), before_calls
        self._table: Array | None = None  # [code, code, ...] -> code
        self._rows: dict[tuple[int, ...], int] = {}  # instead, once the table would be too large
        self.calls = 0

    @property
    def table_bytes(self) -> int:
        return 0 if self._table is None else self._table.nbytes

    def __call__(self, *operands: Column | Fixed) -> Column:
        columns = [each for each in operands if isinstance(each, Column)]
        table = self._table_for([len(column.values) for column in columns])
        codes = self._by_rows(operands, columns) if table is None else self._by_table(table, operands, columns)
        return Column(codes, self._results.all)

    def _table_for(self, sizes: list[int]) -> Array | None:
        old = self._table
        if old is not None and all(map(le, sizes, old.shape)):
            return old
        shape = [1 << (size - 1).bit_length() for size in sizes]
        fits = prod(shape) <= (_LARGEST_UNDER_A_BUDGET if self._before_calls else LARGEST_TABLE) and len(shape) <= 32
        self._table = np.full(shape, _MISSING, np.intp) if fits else None
        if old is not None and self._table is not None:
            self._table[tuple(map(slice, old.shape))] = old
        return self._table

    def _by_table(self, table: Array, operands: Sequence[Column | Fixed], columns: list[Column]) -> Array:
        places = columns[0].codes.astype(np.intp, copy=False)
        for column, room in zip(columns[1:], table.shape[1:], strict=True):
            places = places * room
            places += column.codes
        codes: Array = table.ravel()[places]
        if codes.min() == _MISSING:
            new = values_in(places[codes == _MISSING])
            table.put(new, self._computed(operands, [each.tolist() for each in np.unravel_index(new, table.shape)]))
            codes = table.ravel()[places]
        return codes

    def _by_rows(self, operands: Sequence[Column | Fixed], columns: list[Column]) -> Array:
        numbers, examples = numbered_rows([column.codes for column in columns])
        rows = list(zip(*(column.codes.take(examples).tolist() for column in columns), strict=True))
        if new := [row for row in rows if row not in self._rows]:
            self._rows.update(zip(new, self._computed(operands, list(zip(*new, strict=True))), strict=True))
        return np.array(list(map(self._rows.__getitem__, rows)), np.int32).take(numbers)

    def _computed(self, operands: Sequence[Column | Fixed], codes: Sequence[Sequence[int]]) -> list[int]:
        """`codes` has a list for each operand that is a column."""
        rows, own = len(codes[0]), iter(codes)
        self.calls += rows
        if self._before_calls:
            self._before_calls(rows)
        arguments = [
            list(map(each.values.__getitem__, next(own))) if isinstance(each, Column) else [each.value] * rows
            for each in operands
        ]
        return list(map(self._results.number, results_of(self._function, arguments)))
