"""Tables as CSV and as pandas frames."""

import re
from collections.abc import Sequence
from fractions import Fraction
from importlib import import_module
from typing import Any

from more_itertools import sliced

from handquery.basics.exact import as_decimal
from handquery.errors import HandQueryError
from handquery.formats.files import FilePath
from handquery.formats.writing import write_text
from handquery.results.keys import is_number, label

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel takes UTF-8 for its own code page
_DIGITS_KEPT, _LONGEST_FORMULA_TEXT = 15, 255  # by a spreadsheet


class MissingExtraError(HandQueryError, ImportError):
    pass


def extra(module: str, name: str) -> Any:
    """A module that only an extra installs."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MissingExtraError(
            f'This needs {package}. Run `pip install {package}`, or `pip install ".[{name}]"` in a clone of handquery.'
        ) from error


def to_csv(
    header: Sequence[str], records: Sequence[Sequence[Any]], path: FilePath | None, spreadsheet: bool
) -> str | None:
    """A spreadsheet takes 1/2 for a date, so a fraction is written as a decimal, and then exactly in two columns."""
    has_fractions = any(isinstance(record[-1], Fraction) for record in records)
    rows = [[*header, *(["numerator", "denominator"] if has_fractions else [])]]
    rows += [
        [*record, *([record[-1].numerator, record[-1].denominator] if has_fractions else [])] for record in records
    ]
    cell = _spreadsheet_cell if spreadsheet else _cell
    lines = (",".join(_field(cell(value), column) for column, value in enumerate(row)) + "\n" for row in rows)
    text = _BYTE_ORDER_MARK * spreadsheet + "".join(lines)
    if path is None:
        return text
    write_text(path, text)
    return None


def _field(cell: str, column: int) -> str:
    """Some spreadsheets split a line at semicolons or tabs. They heed quotes only at its start."""
    text = re.sub(r"(?<=[;\t])(?=\s*[-=+@])", "'", cell) if column else cell
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"\n\t]', text) else text


def _cell(value: Any) -> str:
    if is_number(value):
        return label(value) if value.denominator == 1 else str(as_decimal(value, 17))
    text = label(value).replace("\r\n", "\n").replace("\r", "\n")
    is_formula = not isinstance(value, float) and (text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] == "\t")
    return "'" + text if is_formula else text


def _spreadsheet_cell(value: Any) -> str:
    """Written as ="3-2", text stays text, where a spreadsheet would make it a date or round off its digits."""
    text = label(value)
    if is_number(value) and (value.denominator > 1 or abs(value) < 10**_DIGITS_KEPT):
        return _cell(value)
    might_change = any(map(str.isdigit, text)) or text.casefold() in ("true", "false") or _cell(value) != text
    if isinstance(value, bool | float) or not might_change or not text.isprintable():
        return _cell(value)
    pieces = ('"' + piece.replace('"', '""') + '"' for piece in sliced(text, _LONGEST_FORMULA_TEXT))
    return "=" + "&".join(pieces)


def to_pandas(header: Sequence[str], records: Sequence[Sequence[Any]], exact: bool) -> Any:
    pandas = extra("pandas", "pandas")
    columns = [[record[i] for record in records] for i in range(len(header))]
    columns = columns if exact else list(map(_as_floats, columns))
    frame = pandas.concat([pandas.Series(column, dtype=_dtype(column)) for column in columns], axis=1)
    frame.columns = list(header)
    return frame


def _as_floats(column: list[Any]) -> list[Any]:
    has_fractions = any(isinstance(value, Fraction) for value in column)
    return [float(value) if is_number(value) else value for value in column] if has_fractions else column


def _dtype(column: list[Any]) -> str:
    """pandas sums int64 without checking, so it is used only where the whole column's sum fits."""
    if all(type(value) is int for value in column) and sum(map(abs, column)) < 2**63:
        return "int64"
    if column and all(type(value) is float for value in column):
        return "float64"
    return "bool" if all(type(value) is bool for value in column) else "object"
