"""Pokémon Live and Limitless: text under three headings, which become tags."""

from handquery.formats.decklists import text
from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.entries import Entry
from handquery.formats.decklists.titles import Title, as_title
from handquery.formats.files import Line

_TAGS = {"pokémon": "Pokémon", "pokemon": "Pokémon", "trainer": "Trainer", "energy": "Energy"}


def recognises(lines: list[Line]) -> bool:
    titles = (as_title(tidied(line.text)) or Title() for line in lines if "mon" in line.text.lower())
    return any(_tag(title.words) == "Pokémon" for title in titles)


def entries(lines: list[Line]) -> list[Entry]:
    found = text.entries(lines)
    for entry in found:
        entry.is_pokemon = True
        entry.categories += filter(None, [_tag(entry.heading)])
    return found


def _tag(heading: str) -> str | None:
    return _TAGS.get(heading.removesuffix(" cards").removesuffix("s"))
