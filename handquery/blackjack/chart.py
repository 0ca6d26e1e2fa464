"""The chart of best actions, laid out as players know it: hard totals, soft totals and pairs, against each upcard.

Hands of one total share a row, unless their very cards make a difference.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from more_itertools import map_reduce

from handquery import ACE, Rank
from handquery.blackjack.rounds import Start
from handquery.blackjack.totals import VALUES
from handquery.results.exports import extra
from handquery.results.grid import Grid
from handquery.results.keyed import Keyed
from handquery.results.lookup import KeyIndex
from handquery.results.table import Ranked

_LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R", None: ""}
_COLOURS = {"H": "#f4f4f4", "S": "#f6d860", "D": "#74b3e8", "P": "#8fd19e", "R": "#e99595", "": "#ffffff"}


class Chart(Ranked):
    def __init__(self, actions: Mapping[tuple[Start, Rank], str]) -> None:
        self._actions = {key: actions[key] for key in sorted(actions)}
        named: dict[Any, Any] = {(_name(*start), _name(up)): action for (start, up), action in self._actions.items()}
        self._rows, self._index, self._headings, self._title = named, KeyIndex(named), ("hand", "up"), "action"

    def _columns(self) -> list[str]:
        return [self._title]

    def _cells(self, value: Any) -> list[str]:
        return [value]

    def _exported(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        return Keyed._exported(self)

    @cached_property
    def _laid_out(self) -> Grid:
        starts, upcards = (sorted(set(each)) for each in zip(*self._actions, strict=True))
        letters = {start: tuple(_LETTERS[self._actions.get((start, up))] for up in upcards) for start in starts}
        rows = []
        for (_, title), own in sorted(map_reduce(starts, _row_of).items()):
            alike = map_reduce(own, letters.__getitem__, lambda start: _name(*start))
            rows += [[f"{title}: {' '.join(names)}" if len(alike) > 1 else title, *row] for row, names in alike.items()]
        return Grid(["", *map(_name, upcards)], rows, "<" * (1 + len(upcards)))

    @property
    def _legend(self) -> str:
        return ", ".join(
            f"{letter} {action}" for action, letter in _LETTERS.items() if action in self._actions.values()
        )

    def __repr__(self) -> str:
        return f"{self._laid_out.text()}\n{self._legend}"

    def _repr_html_(self) -> str:
        def row(title: str, *letters: str) -> str:
            cells = (
                f'<td style="background:{_COLOURS[each]};color:#000;text-align:center">{each}</td>' for each in letters
            )
            return f'<tr><th style="text-align:left">{title}</th>{"".join(cells)}</tr>'

        header = "".join(f'<th style="text-align:center">{up}</th>' for up in self._laid_out.header)
        rows = "".join(row(*each) for each in self._laid_out.rows)
        return f"<table><caption>{self._legend}</caption><tr>{header}</tr>{rows}</table>"

    def plot(self, *, log: bool = False, ax: Any = None) -> Any:
        """The coloured grid, on Matplotlib axes, which are returned. It needs the `plot` extra."""
        pyplot, (_, *upcards), rows = extra("matplotlib.pyplot", "plot"), self._laid_out.header, self._laid_out.rows
        ax = ax or pyplot.subplots(figsize=(5.5, 1.2 + 0.24 * len(rows)), layout="constrained")[1]
        for down, (_, *letters) in enumerate(rows):
            ax.barh(down, 1, 1, range(len(letters)), color=list(map(_COLOURS.get, letters)), edgecolor="#999", lw=0.4)
            for across, letter in enumerate(letters):
                ax.text(across + 0.5, down, letter, ha="center", va="center_baseline", fontsize=9)
        ax.set_xticks([across + 0.5 for across in range(len(upcards))], upcards)
        ax.set_yticks(range(len(rows)), [title for title, *_ in rows])
        ax.set(xlim=(0, len(upcards)), ylim=(len(rows) - 0.5, -0.5), title="The dealer's upcard", xlabel=self._legend)
        ax.tick_params(length=0, labeltop=True, labelbottom=False)
        return ax


def _name(*ranks: Rank) -> str:
    return "".join("A" if rank == ACE else "T" if VALUES[rank] == 10 else str(VALUES[rank]) for rank in ranks)


def _row_of(start: Start) -> tuple[tuple[int, int], str]:
    """Where it stands, and its title."""
    high, low = start
    if high in (low, ACE):
        return (2 if high == low else 1, low), _name(high, low)
    return (0, high + low), f"hard {high + low}"
