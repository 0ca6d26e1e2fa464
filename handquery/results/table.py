"""Tables: what a grouped query answers with."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from numbers import Integral
from typing import Any

from toolz import valfilter, valmap

from handquery.basics.exact import exact
from handquery.errors import QueryError
from handquery.results.estimate import Estimate, wilson
from handquery.results.figures import one_in, percent, ratio, whole
from handquery.results.grid import LINE, Grid, shortened
from handquery.results.keyed import Keyed
from handquery.results.keys import in_order, sort_key
from handquery.results.lookup import KeyIndex
from handquery.results.probability import Probability
from handquery.results.styles import ESTIMATES, NUMBERS, PROBABILITIES, Style, style_of

_LONGEST_BAR, _SHORTEST_BAR = 20, 5


class NoTotalError(QueryError, AttributeError):
    pass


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

    def __new__(cls, rows: Mapping[Any, Any] | None = None, headings: Sequence[str] = (), *_: Any) -> "Table":
        if cls is not Table or rows is None:
            return super().__new__(cls)
        if not isinstance(rows, Mapping):
            raise QueryError("A table is made from a mapping, as in Table({20: p, 24: q}).")
        are_counts = all(issubclass(kind, Integral) for kind in set(map(type, rows.values())))
        return super().__new__(Counts if are_counts else cls)

    def __init__(self, rows: Mapping[Any, Any], headings: Sequence[str] = ("key",)) -> None:
        super().__init__(valmap(exact, rows), headings)
        self._style = style_of(list(self._rows.values()))
        self._title = self._style.title

    @property
    def total(self) -> int:
        """The number of hands in all.

        >>> hands(2).group_by(count(ACE)).count().total
        1326
        """
        raise NoTotalError("Only a table of counts has a total. To add these up, write sum(table.values()).")

    def cumulative(self) -> "Table":
        """The running totals: how many hands have each key or a lower one.

        >>> dict(hands(2).group_by(count(ACE)).count().cumulative())
        {0: 1128, 1: 1320, 2: 1326}
        """
        raise NoTotalError("Only counts and the probabilities of groups have running totals.")


class Ranked(Table):
    """Figures that stay in the order in which they are given, which is the best first."""

    def __init__(self, rows: dict[Any, Any], heading: str, title: str, style: Style = NUMBERS) -> None:
        self._rows, self._index, self._headings = rows, KeyIndex(rows), (heading,)
        self._style, self._title = style, title


class Counts(Table):
    """What `Table` gives for whole numbers. Other figures each answer a question of their own, and have no sum."""

    _title, _style = "count", PROBABILITIES

    def __init__(self, rows: Mapping[Any, int], headings: Sequence[str] = ("key",)) -> None:
        Keyed.__init__(self, valfilter(bool, rows), headings)
        self._total = sum(self._rows.values())

    @property
    def total(self) -> int:
        return self._total

    def cumulative(self) -> Table:
        running = _Cumulative(_running_totals(self._rows), self._headings)
        running._total = max(running._rows.values(), default=0)
        return running

    def _absent(self, key: Any) -> int:
        return 0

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


class _Cumulative(_Running, Counts):
    pass


class Probabilities(Keyed[Probability]):
    """The probability of each key."""

    _title, _style = "probability", PROBABILITIES

    def cumulative(self) -> "Probabilities":
        """The probability of each key or a lower one.

        >>> hands(2).group_by(count(ACE)).probability().cumulative()[1]
        220/221 = 99.55% (1 in 1.00)
        """
        return _CumulativeProbabilities(valmap(Probability, _running_totals(self._rows)), self._headings)

    def _absent(self, key: Any) -> Probability:
        return Probability(0)

    def _footer(self) -> list[str] | None:
        total = Fraction(sum(self._rows.values()))
        return [ratio(total), percent(total), ""]


class _CumulativeProbabilities(_Running, Probabilities):
    _nothing = Probability(0)


class Estimates(Keyed[Estimate]):
    """The estimated probability of each key."""

    _title, _style = "estimate", ESTIMATES

    def __init__(self, rows: Mapping[Any, Estimate], headings: Sequence[str], trials: int) -> None:
        super().__init__(rows, headings)
        self._trials = trials

    def _absent(self, key: Any) -> Estimate:
        return wilson(0, self._trials)


class Means(Keyed[Fraction]):
    """The mean of an expression for each key."""

    _title = "mean"
