"""FaBrary: settings and a hero, `Arena cards`, `Deck cards`, and a footer."""

import re
from collections.abc import Iterator

from handquery.formats.decklists.card_lines import COUNT_FIRST, as_entry, tidied
from handquery.formats.decklists.entries import MAIN, SECTIONS, Entry, Warn
from handquery.formats.files import Line
from handquery.formats.notation import folded

_SECTIONS = SECTIONS | {"arena cards": "arena", "deck cards": MAIN}
_NO_CARD = re.compile(r"(?i)(?:name|format|class) ?:|made with |#|//|.*(?:fabrary|https?://)")


def recognises(lines: list[Line]) -> bool:
    return any(folded(tidied(line.text)) in ("arena cards", "deck cards") for line in lines)


def entries(lines: list[Line], warn: Warn) -> Iterator[Entry]:
    section = MAIN
    for line in lines:
        text = tidied(line.text)
        if folded(text) in _SECTIONS:
            section = _SECTIONS[folded(text)]
        elif folded(text).startswith("hero:"):
            yield Entry(line, "hero", 1, text)
        elif COUNT_FIRST.match(text) or (text and not _NO_CARD.match(text)):
            yield as_entry(line, text, section, needs_number=True)
