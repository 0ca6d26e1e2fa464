"""Tables: what a grouped query answers with."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeVar

from toolz import valfilter

from handquery.basics.lazy import lazy
from handquery.errors import QueryError, near_misses, shorten
from handquery.formats.files import FilePath
from handquery.results import exports, plots
from handquery.results.figures import approximately, one_in, percent, ratio, whole
from handquery.results.grid import LINE, Grid, shortened
from handquery.results.keys import in_order, is_number, label, sort_key
from handquery.results.lookup import KeyIndex
from handquery.results.probability import Probability

V = TypeVar("V", bound=Fraction | int)

_LONGEST_BAR, _SHORTEST_BAR = 20, 5
_MOST_TEXTS_COMPARED = 1_000


class NoSuchRowError(KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Keyed(Mapping[Any, V]):
    """A read-only mapping from the keys of groups to exact numbers, which prints and exports as a table."""

    _title: str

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
        return exports.to_csv([*self._headings, self._title], self._records(), path, spreadsheet)

    def to_pandas(self) -> Any:
        """A DataFrame with a column for each key and one for the values. It needs the `pandas` extra.

        >>> int(hands(5).group_by(count(ACE)).count().to_pandas()["count"].sum())
        2598960
        """
        return exports.to_pandas([*self._headings, self._title], self._records())

    def plot(self, *, log: bool = False, ax: Any = None) -> Any:
        """Bars, or a heat map for two keys, on Matplotlib axes, which are returned. It needs the `plot` extra.

        >>> hands(5).group_by(count(ACE)).count().plot(log=True).get_xlabel()
        'count(ACE)'
        """
        return plots.plot(self._headings, self._title, self._records(), log, ax)

    def _records(self) -> list[tuple[Any, ...]]:
        return [(*(key if len(self._headings) > 1 else [key]), value) for key, value in self._rows.items()]

    def _absent(self, key: Any) -> V:
        raise no_such_row(key, self)

    @abstractmethod
    def _columns(self) -> list[str]: ...

    @abstractmethod
    def _cells(self, value: V) -> list[str]: ...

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


class Table(Keyed[int]):
    """How many hands have each key: a read-only mapping, in key order and without rows of zero.

    An absent key of the keys' own type gives 0. Absent text, or a key of another type, is a `KeyError`.

    >>> table = hands(5).group_by(count(ACE).named("aces")).count()
    >>> table[4], table[5], table.total
    (48, 0, 2598960)
    >>> table
     aces      count   percent    1 in
        0  1,712,304    65.88%    1.52  ####################
        1    778,320    29.95%    3.34  #########
        2    103,776     3.99%    25.0  #
        3      4,512     0.17%     576
        4         48  0.00185%  54,145
    total  2,598,960   100.00%
    """

    _title = "count"

    def __init__(self, rows: Mapping[Any, int], headings: Sequence[str] = ("key",)) -> None:
        super().__init__(valfilter(bool, rows), headings)
        self._total = sum(self._rows.values())

    @property
    def total(self) -> int:
        """The number of hands in all.

        >>> hands(2).group_by(count(ACE)).count().total
        1326
        """
        return self._total

    def cumulative(self) -> "Table":
        """The running totals: how many hands have each key or a lower one.

        >>> dict(hands(2).group_by(count(ACE)).count().cumulative())
        {0: 1128, 1: 1320, 2: 1326}
        """
        if in_order(self._rows) is None:
            raise QueryError("These keys have no order, so they have no running total. Group by numbers instead.")
        running = _Cumulative(dict(zip(self._rows, accumulate(self._rows.values()), strict=True)), self._headings)
        running._total = max(running._rows.values(), default=0)
        return running

    def _absent(self, key: Any) -> int:
        return 0

    def _columns(self) -> list[str]:
        return [self._title, "percent", "1 in"]

    def _cells(self, value: int) -> list[str]:
        share = Fraction(value, self._total)
        return [whole(value), percent(share), one_in(share)]

    def _footer(self) -> list[str] | None:
        return [whole(self._total), "100.00%" if self._total else "", ""]

    def _at_a_glance(self) -> Grid:
        """With bars in whatever room the counts leave, and without the odds if they leave none."""
        grid = super()._at_a_glance()
        if grid.width > LINE:
            return grid.without_last_column()
        room = min(_LONGEST_BAR, LINE - grid.width - 2)
        if room < _SHORTEST_BAR or not self._rows:
            return grid
        counts = list(self._rows.values())
        largest = max(counts)
        return grid.with_column(["#" * round(Fraction(room * counts[i], largest)) for i in shortened(len(counts))])


class _Cumulative(Table):
    _title = "up to here"

    def _absent(self, key: Any) -> int:
        below = bisect_right(self._keys, sort_key(key), key=sort_key)
        return self._rows[self._keys[below - 1]] if below else 0

    @lazy
    def _keys(self) -> list[Any]:
        return list(self._rows)

    def _footer(self) -> None:
        return None


class Probabilities(Keyed[Probability]):
    """The probability of each key."""

    _title = "probability"

    def _absent(self, key: Any) -> Probability:
        return Probability(0)

    def _columns(self) -> list[str]:
        return [self._title, "percent", "1 in"]

    def _cells(self, value: Fraction) -> list[str]:
        return [ratio(value), percent(value), one_in(value)]

    def _footer(self) -> list[str] | None:
        total = Fraction(sum(self._rows.values()))
        return [ratio(total), percent(total), ""]


class Means(Keyed[Fraction]):
    """The mean of an expression for each key."""

    _title = "mean"

    def _columns(self) -> list[str]:
        return [self._title, "about"]

    def _cells(self, value: Fraction) -> list[str]:
        return [ratio(value), approximately(value)]
