"""Tables: what a grouped query answers with."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from numbers import Integral, Rational
from typing import Any, NoReturn, Self

from toolz import valfilter, valmap

from handquery.basics.exact import exact
from handquery.errors import QueryError, shorten
from handquery.results.estimate import Estimate, figures_of, wilson
from handquery.results.figures import approximately, one_in, percent, ratio, whole
from handquery.results.grid import LINE, Grid, shortened
from handquery.results.keyed import Keyed, no_such_row
from handquery.results.keys import in_order, sort_key
from handquery.results.lookup import KeyIndex
from handquery.results.probability import Probability

_LONGEST_BAR, _SHORTEST_BAR = 20, 5


class Table(Keyed[int]):
    """How many hands have each key: a read-only mapping, in key order and without rows of zero.

    An absent key of the keys' own type gives 0. Absent text, or a key of another type, is a `KeyError`.

    Given probabilities, other fractions or estimates, as from a sweep, it keeps every row and has no total.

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

    def __new__(cls, rows: Mapping[Any, Any] | None = None, headings: Sequence[str] = ()) -> "Table":
        if rows is not None and not isinstance(rows, Mapping):
            raise QueryError("A table is made from a mapping, as in Table({20: p, 24: q}).")
        are_counts = rows is None or all(issubclass(kind, Integral) for kind in set(map(type, rows.values())))
        return super().__new__(cls if are_counts or cls is not Table else Sweep)

    def __init__(self, rows: Mapping[Any, Any], headings: Sequence[str] = ("key",)) -> None:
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
        running = _Cumulative(_running_totals(self._rows), self._headings)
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


def _running_totals(rows: Mapping[Any, Any]) -> dict[Any, Any]:
    if in_order(rows) is None:
        raise QueryError("These keys have no order, so they have no running total. Group by numbers instead.")
    return dict(zip(rows, accumulate(rows.values()), strict=True))


class _Running(Keyed[Any]):
    """Running totals, in which an absent key has the total of the key below it."""

    _title = "up to here"
    _nothing: Any = 0

    def _absent(self, key: Any) -> Any:
        below = bisect_right(self._keys, sort_key(key), key=sort_key)
        return self._rows[self._keys[below - 1]] if below else self._nothing

    @cached_property
    def _keys(self) -> list[Any]:
        return list(self._rows)

    def _footer(self) -> None:
        return None


class _Cumulative(_Running, Table):
    pass


class NoTotalError(QueryError, AttributeError):
    pass


class Sweep(Table):
    """A user's own figures, each the answer to a question of its own, so that their sum means nothing."""

    def __init__(self, rows: Mapping[Any, Any], headings: Sequence[str] = ("key",)) -> None:
        figures = valmap(exact, rows)
        self._shown: type[Any] = _shown_as(list(figures.values()))
        self._title = "value" if self._shown is Means else self._shown._title
        Keyed.__init__(self, figures, headings)

    @property
    def total(self) -> NoReturn:
        raise NoTotalError("Only a table of counts has a total. To add these up, write sum(table.values()).")

    def cumulative(self) -> NoReturn:
        raise NoTotalError("Only counts and the probabilities of groups have running totals.")

    def _absent(self, key: Any) -> NoReturn:
        raise no_such_row(key, self)

    def _columns(self) -> list[str]:
        return self._shown._columns(self)  # type: ignore[no-any-return]

    def _cells(self, value: Any) -> list[str]:
        return self._shown._cells(self, value)  # type: ignore[no-any-return]

    def _exported(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        return self._shown._exported(self)  # type: ignore[no-any-return]

    def _plotted(self) -> list[tuple[Any, ...]]:
        return self._shown._plotted(self)  # type: ignore[no-any-return]

    def _footer(self) -> None:
        return None

    def _at_a_glance(self) -> Grid:
        return Keyed._at_a_glance(self)


class Ranked(Sweep):
    """Figures that stay in the order in which they are given, which is the best first."""

    def __init__(self, rows: dict[Any, Any], heading: str, title: str) -> None:
        self._rows, self._index, self._headings = rows, KeyIndex(rows), (heading,)
        self._shown, self._title = _shown_as([next(iter(rows.values()))]), title

    def __new__(cls, *_: Any) -> Self:
        return object.__new__(cls)


def _shown_as(figures: list[Any]) -> type[Keyed[Any]]:
    """The kind of table whose columns suit them."""
    for kind, table in (Probability, Probabilities), (Estimate, Estimates), (Rational, Means):
        if all(isinstance(figure, kind) for figure in figures):
            return table
    stray = next(figure for figure in figures if not isinstance(figure, Rational))
    raise QueryError(f"A table holds exact numbers, or estimates alone, but one value is {shorten(repr(stray))}.")


class Probabilities(Keyed[Probability]):
    """The probability of each key."""

    _title = "probability"

    def cumulative(self) -> "Probabilities":
        """The probability of each key or a lower one.

        >>> hands(2).group_by(count(ACE)).probability().cumulative()[1]
        220/221 = 99.55% (1 in 1.00)
        """
        return _CumulativeProbabilities(valmap(Probability, _running_totals(self._rows)), self._headings)

    def _absent(self, key: Any) -> Probability:
        return Probability(0)

    def _columns(self) -> list[str]:
        return [self._title, "percent", "1 in"]

    def _cells(self, value: Fraction) -> list[str]:
        return [ratio(value), percent(value), one_in(value) if value else ""]

    def _footer(self) -> list[str] | None:
        total = Fraction(sum(self._rows.values()))
        return [ratio(total), percent(total), ""]


class _CumulativeProbabilities(_Running, Probabilities):
    _nothing = Probability(0)


class Estimates(Keyed[Estimate]):
    """The estimated probability of each key."""

    _title = "estimate"

    def __init__(self, rows: Mapping[Any, Estimate], headings: Sequence[str], trials: int) -> None:
        super().__init__(rows, headings)
        self._trials = trials

    def _absent(self, key: Any) -> Estimate:
        return wilson(0, self._trials)

    def _columns(self) -> list[str]:
        return [self._title, "95% from", "to", "trials"]

    def _cells(self, value: Estimate) -> list[str]:
        return [*figures_of(value), whole(value.trials)]

    def _exported(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        records = [(*key, each.value, each.low, each.high, each.trials) for *key, each in self._records()]
        return [*self._headings, self._title, "low", "high", "trials"], records

    def _plotted(self) -> list[tuple[Any, ...]]:
        return [(*key, each.value) for *key, each in self._records()]


class Means(Keyed[Fraction]):
    """The mean of an expression for each key."""

    _title = "mean"

    def _columns(self) -> list[str]:
        return [self._title, "about"]

    def _cells(self, value: Fraction) -> list[str]:
        return [ratio(value), approximately(value)]
