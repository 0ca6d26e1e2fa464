"""CSV whose header names the columns, as Moxfield, Archidekt, TappedOut and MTGO export it."""

import csv
import re
from collections.abc import Iterator
from operator import not_

from more_itertools import first, locate, rstrip, split_before

from handquery.errors import quoted
from handquery.formats.decklists.card_lines import is_counted, tidied
from handquery.formats.decklists.entries import (
    COMMANDER,
    MAIN,
    MAYBEBOARD,
    SECTIONS,
    SIDEBOARD,
    Entry,
    as_copies,
    as_name,
    filed,
)
from handquery.formats.decklists.groups import TWO_COLUMNS, Group
from handquery.formats.decklists.text import without_doubts
from handquery.formats.files import Line
from handquery.formats.notation import folded
from handquery.formats.printings import split_printing

_MOST_TITLES = 10
_COUNTS = ("count", "quantity", "qty", "amount", "copies")
_NAMES = ("card name", "cardname", "name", "card")
_NO_COUNT = re.compile(r"collector|card n|cmc|mana|cost|level|power|toughness|price|\bid\b")
_BOARDS = ("board", "section", "zone")
_CATEGORIES = ("category", "categories", "secondary categories", "type")
_FLAGS = {"sideboard": SIDEBOARD, "sideboarded": SIDEBOARD, "maybeboard": MAYBEBOARD, "commander": COMMANDER}
_SECTIONS = SECTIONS | {"": MAIN, "sb": SIDEBOARD, "maybe": MAYBEBOARD, "acquire": MAYBEBOARD}
_ANSWERS = dict.fromkeys(["", "no", "n", "false", "0"], False) | dict.fromkeys(["yes", "y", "true", "1", "x"], True)


def recognises(lines: list[Line]) -> bool:
    """Two columns alone are read as text, where titles and comments may stand among them."""
    place = _header_place(lines)
    return place is not None and not TWO_COLUMNS.fullmatch(folded(tidied(lines[place].text)).replace('"', ""))


def entries(lines: list[Line]) -> list[Entry]:
    place = _header_place(lines) or 0
    for line in lines[:place]:
        if is_counted(tidied(line.text)) and not tidied(line.text).startswith(("#", "//")):
            raise line.refusal('This stands above the header. Move it below or, if it is a title, put "//" before it.')
    header, *body = lines[place:]
    columns = list(rstrip(_columns(header), not_))
    rows = [(line, cells) for line, cells in _rows(body, _delimiter(header)) if any(cells)]
    if overfull := next((line for line, cells in rows if any(cells[len(columns) :])), None):
        raise overfull.refusal("This row has more cells than the header. Put a name with a comma in double quotes.")
    named = [dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False)) for _, cells in rows]
    if not set(columns) & set(_COUNTS):
        _check_no_column_counts(header, named)
        named = [row | {"count": "1"} for row in named]
    found = map(_entry, (line for line, _ in rows), named)
    has_boards = {*columns} & {*_BOARDS, *_FLAGS}  # otherwise an empty row may mark the sideboard, as in text
    gaps = {line.number + 1 for line in body if not (has_boards or line.text.strip(',;"\t '))}
    blocks = split_before(found, lambda entry: entry.line.number in gaps)
    groups = [Group(each[0].line, None, MAIN, each[0].line.number in gaps, each) for each in blocks]
    return without_doubts(groups) if groups else []


def _check_no_column_counts(header: Line, rows: list[dict[str, str]]) -> None:
    """Each row is then one card. But a column of small numbers may be the count after all."""
    for column in rows[0] if rows else ():
        if not _NO_COUNT.search(column) and re.fullmatch(
            "( *[0-9]{1,2}x?\\b)+ *", " ".join(row[column] for row in rows)
        ):
            raise header.refusal(f'The column {quoted(column)} could count copies. Call it "Count", or delete it.')


def _entry(line: Line, row: dict[str, str]) -> Entry:
    name = as_name(line, _cell(row, _NAMES))
    entry = Entry(line, _section(line, row), as_copies(line, _cell(row, _COUNTS)), split_printing(name)[0])
    entry.tags = [" ".join(tag.split()) for tag in row.get("tags", "").split(",")]
    return filed(entry, ",".join(" ".join(row[column].split()) for column in _CATEGORIES if column in row))


def _section(line: Line, row: dict[str, str]) -> str:
    for column, section in _FLAGS.items():
        answer = _ANSWERS.get(folded(row.get(column, "")))
        if answer is None:
            raise line.refusal(f"The column {column} holds {quoted(row[column])}. Write yes or no.")
        if answer:
            return section
    if folded(board := _cell(row, _BOARDS)) not in _SECTIONS:
        raise line.refusal(f"It is not clear whether the board {quoted(board)} is dealt. Write main, side or maybe.")
    return _SECTIONS[folded(board)]


def _cell(row: dict[str, str], columns: tuple[str, ...]) -> str:
    return next((row[column] for column in columns if column in row), "")


def _header_place(lines: list[Line]) -> int | None:
    headers = locate(map(_columns, lines[:_MOST_TITLES]), lambda cells: any(cells[1:]) and {*cells} & {*_NAMES})
    return first(headers, None)


def _delimiter(header: Line) -> str:
    return max(",;\t", key=header.text.count)


def _columns(header: Line) -> list[str]:
    cells = (header.indent + header.text).split(_delimiter(header))
    return [folded(cell).strip('" ').replace("_", " ").removeprefix("is ") for cell in cells]


def _rows(lines: list[Line], delimiter: str) -> Iterator[tuple[Line, list[str]]]:
    texts = (line.indent + line.text + "\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 0
    try:
        for cells in reader:
            yield lines[start], [cell.strip() for cell in cells]
            start = reader.line_num
    except csv.Error:
        raise lines[start].refusal("A cell's double quotes do not match. Close them, or export again.") from None
