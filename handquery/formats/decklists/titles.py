"""A line that lists no card: it starts a section, heads some cards, or is a comment."""

import re
from typing import NamedTuple

from handquery.formats.decklists.card_lines import COUNT_FIRST
from handquery.formats.decklists.entries import MAIN, SECTIONS, SIDEBOARD
from handquery.formats.notation import folded

_CARD_TYPES = re.compile(
    r"(?:(?:other |basic )?(?:creature|land|spell|instant|sorcer(?:y|ie)|sorc\.|artifact|enchantment|planeswalker"
    r"|battle|monster|trap|pok[eé]mon|trainer|energy|total card)s?(?: cards?)?(?: and | & |, | / )?)+"
)
_TITLE = re.compile(r"[-/#!*=_\[ ]*(.*?)[-*=_\]: ]*(?:\(([0-9]{1,5})(?: cards?)?\)|[:-] ?([0-9]{1,5}))?[-*=_\]: ]*")
_COUNTED_SECTION = re.compile(r"[0-9]+ (side ?board|maybeboard|main ?deck|mainboard)(?: cards)?")
_ERROR_CELL = re.compile(r"#(?:n/a|[a-z/0]{3,5}[!?])(?:[,; ]|$)")
_DECORATED = re.compile(r"\*\*|==|\[(?![0-9]+\] )")
_LONGEST_TITLE = 200


class Title(NamedTuple):
    words: str = ""  # with none, it is a comment
    section: str | None = None  # the one that it starts. With none, it is a heading within a section
    promised: int = 0  # the number of cards that it says will follow
    is_known: bool = True  # its words could not be a card's name


def is_card_type(name: str) -> bool:
    return len(name) < _LONGEST_TITLE and bool(_CARD_TYPES.fullmatch(folded(name)))


def could_be_a_card(title: Title) -> bool:
    """As `**4 Name**` could, or a heading with its number."""
    counted = COUNT_FIRST.fullmatch(title.words)
    return counted is not None and not title.is_known and not is_card_type(counted[4])


def as_title(text: str) -> Title | None:
    text = folded(text)
    is_comment = text.startswith(("//", "#")) and not _ERROR_CELL.match(text)
    match = _TITLE.fullmatch(text) if len(text) < _LONGEST_TITLE else None
    words, bracketed, after_colon = match.groups() if match else ("", None, None)
    words = counted[1] if (counted := _COUNTED_SECTION.fullmatch(words)) else words
    promised = 0 if is_comment or words.startswith("total") else int(bracketed or after_colon or 0)
    if words in SECTIONS and not (text.startswith("# ") and SECTIONS[words] not in (MAIN, SIDEBOARD)):
        return Title(words, SECTIONS[words])
    if is_card_type(words):
        return Title(words, promised=promised)
    if is_comment or (match and not words):
        return Title()
    is_heading = not COUNT_FIRST.match(text) and (bracketed or text.endswith(":") or _DECORATED.match(text))
    return Title(words, promised=promised, is_known=False) if is_heading else None
