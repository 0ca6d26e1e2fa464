"""Forge: `[metadata]` and its settings, then sections such as `[Main]` of lines such as `4 Name|SET|1`."""

import re

from handquery.formats.decklists import text
from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.entries import SECTIONS, Entry
from handquery.formats.files import Line


def recognises(lines: list[Line]) -> bool:
    return any(tidied(line.text).lower() == "[metadata]" for line in lines)


def entries(lines: list[Line]) -> list[Entry]:
    return text.entries([line._replace(text=_as_plain_text(tidied(line.text))) for line in lines])


def _as_plain_text(line: str) -> str:
    """Only `[Main]` is dealt, whatever the other sections are called. A plus marks a foil."""
    is_unknown = re.fullmatch(r"\[[\w ]{1,40}\]", line) and line[1:-1].lower() not in SECTIONS
    return "[Extra]" if is_unknown else line.removesuffix("+")
