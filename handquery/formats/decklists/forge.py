"""Forge: `[metadata]` and its settings, then sections such as `[Main]` of lines such as `4 Name|SET|1`."""

import re
from collections.abc import Iterator

from handquery.formats.decklists.card_lines import as_entry, tidied
from handquery.formats.decklists.entries import MAIN, SECTIONS, Entry
from handquery.formats.files import Line

_SETTINGS = ("metadata", "general", "duel", "quest", "shop")


def recognises(lines: list[Line]) -> bool:
    return any(tidied(line.text).lower() == "[metadata]" for line in lines)


def entries(lines: list[Line]) -> Iterator[Entry]:
    section = MAIN
    for line in lines:
        text = tidied(line.text)
        if title := re.fullmatch(r"\[([\w ]{1,40})\]", text):
            section = SECTIONS.get(title[1].lower(), title[1].lower())
        elif section in _SETTINGS and re.match(r"[0-9]+ [^=]+$", text):
            raise line.refusal('This card stands among the settings. Put a line "[Main]" above the deck.')
        elif text and section not in _SETTINGS and not text.startswith(("#", "//")):
            yield as_entry(line, text.removesuffix("+"), section, needs_number=True)  # a plus marks a foil
