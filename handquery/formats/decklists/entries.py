"""What every reader gives: so many copies of a card, in a section."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from handquery.formats.files import Line
from handquery.formats.notation import MAX_CARDS, folded

MAIN, SIDEBOARD, MAYBEBOARD, COMMANDER, NOTES = "deck", "sideboard", "maybeboard", "commander", "notes"
_OTHER_SECTIONS = {
    "extra": ["extra deck", "ed", "fusion deck", "fusions"],
    "tokens": [],
    "stickers": ["sticker sheets", "sticker deck"],
    "attractions": ["attraction deck"],
    "contraptions": ["contraption deck"],
    "schemes": ["scheme deck"],
    "planes": ["planar deck"],
    "egg deck": ["digi-egg deck", "digi-eggs"],
    "display commander": ["display commanders"],
    "companion": ["companions"],
    "leader": ["leaders", "base", "identity"],
    COMMANDER: ["commanders", "general", "comandante"],
    SIDEBOARD: ["side", "side deck", "side board", "sidedeck", "sb", "sd", "banquillo", "reserva", "réserve"],
    MAYBEBOARD: ["considering"],
    NOTES: ["about", "description", "comments"],
}
SECTIONS = dict.fromkeys(["deck", "main", "main deck", "maindeck", "mainboard", "decklist", "mazo"], MAIN) | {
    words: section for section, others in _OTHER_SECTIONS.items() for words in [section, *others]
}
SET_ASIDE = (SIDEBOARD, MAYBEBOARD, COMMANDER, "companion")  # the categories that are not dealt
_TOO_MANY = f"A deck holds at most {MAX_CARDS:,} cards. List fewer."


@dataclass(eq=False)
class Entry:
    line: Line
    section: str
    copies: int
    name: str
    tags: list[str] = field(default_factory=list)  # that the user wrote as #tag
    categories: list[str] = field(default_factory=list)  # that the program wrote
    heading: str = ""  # the one that it stands under
    is_bare: bool = False  # it has no number of copies, so it may not be a card at all
    is_pokemon: bool = False  # it is a card of that game, so its name may end with a set and a number


def cards_in(entries: Iterable[Entry]) -> int:
    return sum(entry.copies for entry in entries)


def dealt(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.section == MAIN]


def as_copies(line: Line, number: str) -> int:
    if not (whole := re.fullmatch(r"([0-9]+)(?:\.0+)?[xX]?", number.strip())):
        raise line.refusal("It is not clear how many copies this is. Write a whole number, such as 4.")
    if len(whole[1].lstrip("0")) > 9:
        raise line.refusal(_TOO_MANY)
    return int(whole[1][-9:])


def as_name(line: Line, name: str) -> str:
    if not any(map(str.isalnum, folded(name))) or "\n" in name:
        raise line.refusal("This is not one card's name. Give each card its name, on one line.")
    return " ".join(name.split())


def filed(entry: Entry, categories: str) -> Entry:
    """The entry under Archidekt's categories, as in "Ramp,Cut{noDeck}". The first says whether it is in the deck."""
    entry.categories += filter(folded, (each.partition("{")[0].strip() for each in categories.split(",")))
    first = folded(categories.split(",")[0])
    if (name := first.partition("{")[0]) in SET_ASIDE or "{nodeck}" in first:
        entry.section = SECTIONS.get(name, MAYBEBOARD)
    return entry


def within_limits(entries: Iterable[Entry]) -> Iterator[Entry]:
    cards = 0
    for number, entry in enumerate(entries, 1):
        cards += entry.copies * (entry.section == MAIN)
        if cards > MAX_CARDS or number > 2 * MAX_CARDS:
            raise entry.line.refusal(_TOO_MANY)
        yield entry
