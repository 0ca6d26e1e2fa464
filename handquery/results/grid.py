"""Rows of text cells, laid out for a terminal, a notebook or Markdown. A cell's text is never taken for markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from handquery.basics.terminal import columns_taken, printable

LINE = 80
_GAP = "  "
_LONGEST, _ENDS = 60, 20  # rows printed in full, and rows kept at each end of more

Row = Sequence[str]


@dataclass
class Grid:
    header: Row
    rows: Sequence[Row]
    alignment: str  # "<" or ">" for each column
    footer: Row | None = None
    left_out: int = 0  # rows missing from the middle

    @property
    def width(self) -> int:
        return sum(self._widths()) + len(_GAP) * (len(self.header) - 1)

    def with_column(self, cells: Sequence[str]) -> "Grid":
        rows = [[*row, cell] for row, cell in zip(self.rows, cells, strict=True)]
        return Grid([*self.header, ""], rows, self.alignment + "<", self.footer and [*self.footer, ""], self.left_out)

    def without_last_column(self) -> "Grid":
        rows = [row[:-1] for row in self.rows]
        return Grid(self.header[:-1], rows, self.alignment[:-1], self.footer and self.footer[:-1], self.left_out)

    def text(self) -> str:
        widths = self._widths()
        header, *lines = (self._line(row, widths) for row in self._all_rows())
        if self.left_out:
            lines.insert(_ENDS, self._omission())
        return "\n".join([header, *lines])

    def html(self) -> str:
        lines = [self._html_row(row, "td") for row in self.rows]
        if self.left_out:
            lines.insert(_ENDS, f'<tr><td colspan="{len(self.header)}">{self._omission()}</td></tr>')
        footer = f"<tfoot>{self._html_row(self.footer, 'th')}</tfoot>" if self.footer else ""
        # The class keeps a notebook from reading text between dollar signs as mathematics.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><thead>{self._html_row(self.header, "th")}</thead>'
            f"<tbody>{''.join(lines)}</tbody>{footer}</table>"
        )

    def markdown(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in self._all_rows())
        rule = [":--" if side == "<" else "--:" for side in self.alignment]
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def _all_rows(self) -> list[Row]:
        return [self.header, *self.rows, *([self.footer] if self.footer else [])]

    def _widths(self) -> list[int]:
        return [max(columns_taken(_shown(cell)) for cell in column) for column in zip(*self._all_rows(), strict=True)]

    def _line(self, row: Row, widths: list[int]) -> str:
        cells = []
        for cell, width, side in zip(map(_shown, row), widths, self.alignment, strict=True):
            padding = " " * (width - columns_taken(cell))
            cells.append(cell + padding if side == "<" else padding + cell)
        return _GAP.join(cells).rstrip()

    def _html_row(self, row: Row, tag: str) -> str:
        sides = ("left" if side == "<" else "right" for side in self.alignment)
        cells = (f'<{tag} style="text-align:{side}">{escape(c)}</{tag}>' for c, side in zip(row, sides, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    def _omission(self) -> str:
        return f"... {self.left_out:,} rows not shown; to_markdown() and to_csv() give them all ..."


def shortened(rows: int) -> Sequence[int]:
    """The rows to show at a glance."""
    return range(rows) if rows <= _LONGEST else [*range(_ENDS), *range(rows - _ENDS, rows)]


def _one_line(cell: str) -> str:
    return cell if cell.isprintable() else "".join(c if c.isprintable() else " " for c in cell)


def _shown(cell: str) -> str:
    return printable(_one_line(cell))


def _markdown(cell: str) -> str:
    return re.sub(r"([\\`*_\[\]|~$])", r"\\\1", escape(_one_line(cell), quote=False))
