"""A line that lists no card: it starts a section, heads some cards, or is a comment."""

import re
from typing import NamedTuple

from handquery.formats.decklists.card_lines import COUNT_FIRST, is_counted
from handquery.formats.decklists.entries import ABOUT, SECTIONS
from handquery.formats.notation import folded

_CARD_TYPES = re.compile(
    r"(?:(?:other |basic )?(?:creature|land|spell|instant|sorcer(?:y|ie)|sorc\.|artifact|enchantment|planeswalker"
    r"|battle|monster|trap|pok[eé]mon|trainer|energy|total card)s?(?: cards?)?(?: and | & |, | / )?)+"
)
_TITLE = re.compile(r"[-/#!*=_\[ ]*(.*?)[-*=_\]: ]*(?:\(([0-9]{1,5})(?: cards?)?\)|[:-] ?([0-9]{1,5}))?[-*=_\]: ]*")
_WORDS = re.compile(r"[\W_]*+(?:([0-9]++)x?(?: cards?)?[\W_]++)?([a-z][a-z -]*?)(?: cards)?(?:[\W\d_]+(?:cards?\W*)?)?")
_NEVER_A_CARD = re.compile(r".+(?:board|deck)")
_ERROR_CELL = re.compile(r"#(?:n/a|[a-z/0]{3,5}[!?])(?:[,; ]|$)")
_DECORATED = re.compile(r"\*\*|==|\[(?![0-9]+\] )")
_LONGEST_TITLE = 200


class Title(NamedTuple):
    words: str = ""  # with none, it is a comment
    section: str | None = None  # the one that it starts. With none, it is a heading within a section
    stated_count: int = 0  # the number of cards that it says will follow
    is_known: bool = True  # its words could not be a card's name
    is_exact: bool = False  # unless its number counts all that stands under it, it is something else


def is_card_type(name: str) -> bool:
    return len(name) < _LONGEST_TITLE and bool(_CARD_TYPES.fullmatch(folded(name)))


def could_be_a_card(title: Title) -> bool:
    """As `**4 Name**` could, or a heading with its number."""
    counted = COUNT_FIRST.fullmatch(title.words)
    return counted is not None and not title.is_known and not is_card_type(counted[4])


def is_comment(text: str) -> bool:
    return text.startswith(("//", "#")) and not _ERROR_CELL.match(folded(text))


def names_a_deck(text: str) -> bool:
    """As "// Stand Deck (10)" does."""
    match = _WORDS.fullmatch(folded(text)[:_LONGEST_TITLE])
    return bool(match and re.fullmatch(r"(?:\S+ ){1,2}deck", match[2]))


def as_title(text: str) -> Title | None:
    text = folded(text)
    if len(text) >= _LONGEST_TITLE:
        return Title() if is_comment(text) else None
    return _as_section(text) or _as_heading(text)


def _as_section(text: str) -> Title | None:
    """A section is known by its words, whatever marks or count stand around them.

    >>> [_as_section(text).section for text in ["# extra deck", "// 2 tokens", "=== schemes [10] ===", "15 sideboard"]]
    ['extra', 'tokens', 'schemes', 'sideboard']
    """
    match = _WORDS.fullmatch(text)
    if not match or (words := match[2]) not in SECTIONS or (is_comment(text) and words == ABOUT):
        return None
    if _NEVER_A_CARD.fullmatch(words):
        return Title(words, SECTIONS[words])
    if is_counted(text) and not (is_comment(text) or text.endswith(":")):
        return None
    return Title(words, SECTIONS[words], int(match[1] or 0), is_exact=True)  # "// 4 Planes" may be a card, struck out


def _as_heading(text: str) -> Title | None:
    match = _TITLE.fullmatch(text)
    words, bracketed, after_colon = match.groups() if match else ("", None, None)
    stated_count = 0 if is_comment(text) or words.startswith("total") else int(bracketed or after_colon or 0)
    if is_card_type(words):
        return Title(words, stated_count=stated_count)
    if is_comment(text) or (match and not words):
        return Title()
    if COUNT_FIRST.match(text):
        return None
    if bracketed or text.endswith(":") or _DECORATED.match(text):
        return Title(words, stated_count=stated_count, is_known=False)
    number = re.search(r": ?([1-9][0-9]{0,4})$", text)
    return Title(words, stated_count=int(number[1]), is_known=False, is_exact=True) if number else None
