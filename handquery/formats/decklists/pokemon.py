"""Pokémon Live and Limitless: text under three headings, which become tags."""

from handquery.formats.decklists import text
from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.entries import Entry, Warn, cards_in
from handquery.formats.decklists.titles import Title, as_title
from handquery.formats.files import Line

_TAGS = {"pokémon": "Pokémon", "pokemon": "Pokémon", "trainer": "Trainer", "energy": "Energy"}


def recognises(lines: list[Line]) -> bool:
    return any("mon" in line.text.lower() and _tag(_title(line).words) == "Pokémon" for line in lines)


def entries(lines: list[Line], warn: Warn) -> list[Entry]:
    found = text.entries(lines, warn)
    for entry in found:
        entry.is_pokemon = True
        entry.categories += filter(None, [_tag(entry.heading)])
    headings = {
        title.words: (line, title) for line in lines if (title := _title(line)).stated_count and _tag(title.words)
    }
    for line, title in headings.values():
        under = [entry for entry in found if entry.heading == title.words]
        if title.stated_count not in (cards_in(under), len(under)):
            cause = f"Under this heading stand {cards_in(under)} cards, on {len(under)} lines."
            warn(line.remark(f"{cause} Check that the list is whole, or correct the number."))
    return found


def _title(line: Line) -> Title:
    return as_title(tidied(line.text)) or Title()


def _tag(heading: str) -> str | None:
    return _TAGS.get(heading.removesuffix(" cards").removesuffix("s"))
