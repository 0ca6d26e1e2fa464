"""What every table can do: find a key, print, export and plot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import Any, TypeVar

from handquery.errors import HandQueryError, near_misses, shorten
from handquery.formats.files import FilePath
from handquery.results import exports, plots
from handquery.results.grid import Grid, shortened
from handquery.results.keys import in_order, is_number, label
from handquery.results.lookup import KeyIndex
from handquery.results.styles import ESTIMATES, NUMBERS

V = TypeVar("V")

_MOST_TEXTS_COMPARED = 1_000


class NoSuchRowError(HandQueryError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Keyed(Mapping[Any, V]):
    """A read-only mapping from the keys of groups to numbers, which prints and exports as a table."""

    _title: str
    _style = NUMBERS

    def __init__(self, rows: Mapping[Any, V], headings: Sequence[str] = ("key",)) -> None:
        self._rows = {key: rows[key] for key in in_order(rows) or rows}
        self._headings, self._index = tuple(headings), KeyIndex(self._rows)

    def __getitem__(self, key: Any) -> V:
        stored = self._index.as_stored(key)
        if stored in self._rows:
            return self._rows[stored]
        is_whole = len(self._headings) == 1 or (isinstance(stored, tuple) and len(stored) == len(self._headings))
        if is_whole and self._index.could_occur(stored):
            return self._absent(stored)
        raise no_such_row(key, self)

    def __contains__(self, key: object) -> bool:
        return self._index.as_stored(key) in self._rows

    def get(self, key: Any, default: Any = None) -> Any:
        """The value of a real row, or the default.

        >>> hands(5).group_by(count(ACE)).count().get(5, "never")
        'never'
        """
        return self._rows.get(self._index.as_stored(key), default)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return self._at_a_glance().text()

    def _repr_html_(self) -> str:
        return self._grid(shortened(len(self))).html()

    def to_markdown(self) -> str:
        """Every row, as a Markdown table.

        >>> print(hands(1).group_by(count(RED).named("red")).count().to_markdown())
        | red | count | percent | 1 in |
        | --: | --: | --: | --: |
        | 0 | 26 | 50.00% | 2 |
        | 1 | 26 | 50.00% | 2 |
        | total | 52 | 100.00% |  |
        """
        return self._grid(range(len(self))).markdown()

    def to_csv(self, path: FilePath | None = None, *, spreadsheet: bool = False) -> str | None:
        """Every row as CSV: written to `path`, or returned as text. No text becomes a spreadsheet's formula.

        With `spreadsheet`, the file is for opening by a double click: accents and keys such as 3-2 stay as they are.

        >>> print(hands(1).group_by(count(RED).named("red")).count().to_csv())
        red,count
        0,26
        1,26
        """
        return exports.to_csv(*self._exported(), path, spreadsheet)

    def to_pandas(self, exact: bool = True) -> Any:
        """A DataFrame with a column for each key and one for the values. It needs the `pandas` extra.

        Fractions stay exact, as objects. With `exact=False` they become floats.

        >>> int(hands(5).group_by(count(ACE)).count().to_pandas()["count"].sum())
        2598960
        """
        return exports.to_pandas(*self._exported(), exact)

    def plot(self, *, log: bool = False, ax: Any = None) -> Any:
        """Bars, or a heat map for two keys, on Matplotlib axes, which are returned. It needs the `plot` extra.

        >>> hands(5).group_by(count(ACE)).count().plot(log=True).get_xlabel()
        'count(ACE)'
        """
        records = [record[: len(self._headings) + 1] for record in self._exported()[1]]  # less any interval
        return plots.plot(self._headings, self._title, records, log, ax)

    def _records(self) -> list[tuple[Any, ...]]:
        return [(*(key if len(self._headings) > 1 else [key]), value) for key, value in self._rows.items()]

    def _exported(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        if self._style != ESTIMATES:
            return [*self._headings, self._title], self._records()
        records = [(*key, *astuple(estimate)) for *key, estimate in self._records()]
        return [*self._headings, self._title, "low", "high", "trials"], records

    def _absent(self, key: Any) -> V:
        raise no_such_row(key, self)

    def _columns(self) -> list[str]:
        return [self._title, *self._style.beside]

    def _cells(self, value: V) -> list[str]:
        return self._style.cells(value)

    def _footer(self) -> list[str] | None:
        return None

    def _at_a_glance(self) -> Grid:
        grid = self._grid(shortened(len(self)))
        grid.header = [shorten(heading, 28) for heading in grid.header]
        return grid

    def _grid(self, shown: Sequence[int]) -> Grid:
        every = self._records()
        records, keys = [every[i] for i in shown], range(len(self._headings))
        rows = [[*map(label, record[:-1]), *self._cells(record[-1])] for record in records]
        sides = "".join(">" if all(is_number(record[i]) for record in records) else "<" for i in keys)
        footer = (totals := self._footer()) and ["total", *[""] * (len(keys) - 1), *totals]
        header = [*self._headings, *self._columns()]
        return Grid(header, rows, sides.ljust(len(header), ">"), footer, len(every) - len(rows))


def stored_key(key: Any, table: Keyed[Any]) -> Any:
    """The key of a real row, as the table holds it."""
    if key not in table:
        raise no_such_row(key, table)
    return table._index.as_stored(key)


def no_such_row(key: Any, table: Keyed[Any]) -> KeyError:
    if isinstance(key, str) and (texts := table._index.texts):
        hint = near_misses(key, texts[:_MOST_TEXTS_COMPARED])
        return NoSuchRowError(f"There is no row {key!r}. {hint} For 0 instead, write .get(key, 0).")
    example = f" Its keys are like {shorten(repr(next(iter(table))))}." if table else ""
    return NoSuchRowError(f"There is no row {shorten(repr(key))}.{example}")
