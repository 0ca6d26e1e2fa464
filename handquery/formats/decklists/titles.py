"""A line that lists no card: it starts a section, heads some cards, states a total, or is a comment."""

import re
from typing import NamedTuple

from handquery.formats.decklists.card_lines import COUNT_FIRST, is_counted, without_marks
from handquery.formats.decklists.entries import SECTIONS
from handquery.formats.notation import folded
from handquery.formats.printings import plain_name, split_printing

_CARD_TYPES = re.compile(
    r"(?:(?:other |basic )?(?:creature|land|spell|instant|sorcer(?:y|ie)|sorc\.|artifact|enchantment|planeswalker"
    r"|battle|monster|trap|pok[eé]mon|trainer|energy)s?(?: cards?)?(?: and | & |, | / )?)+"
)
_TOTAL = re.compile(r"(?:(?:total(?:es?)?|cards|cart[ae]s?|de|di|in|deck|count)\b ?)+(?:\(.*\))?")
_TITLE = re.compile(
    r"""(?i) [-/\#!*=_\[ ]* (?P<name>.*?) [-*=_\]:\ ]*?
    (?: (?P<bracket>\() (?P<number>[0-9]{1,5}) (?:\ cards?)? \) | (?P<mark>:\ ?|\ -\ ?|\ ) (?P<after>[0-9]{1,5}) )?
    [-*=_\]:\ ]*""",
    re.VERBOSE,
)
_WORDS = re.compile(r"[\W_]*+(?:[0-9]++x?(?: cards?)?[\W_]++)?([a-z][a-zé -]*?)(?: cards)?(?:[\W\d_]+(?:cards?\W*)?)?")
_ERROR_CELL = re.compile(r"#(?:n/a|[a-z/0]{3,5}[!?])(?:[,; ]|$)")
_DECORATED = re.compile(r"\*\*|==|\[(?![0-9]+\] )")
_HEADING = re.compile(
    r"(?i):$|^(?:ramp|(?:card )?draw|removal|(?:board )?wipes|tutors|protection|utility|interaction|recursion"
    r"|finishers|win ?con(?:dition)?s|counterspells|mana (?:rocks|base))$"
)
_LONGEST_TITLE = 200


class Title(NamedTuple):
    words: str = ""  # with none, it is a comment
    section: str | None = None  # the one that it starts. With none, it is a heading within a section
    number: int = 0  # of cards, as it states
    card: str = ""  # what it lists instead, if that number counts nothing below it
    is_known: bool = True  # its words are those of a section, a type of card, a total or a category
    is_category: bool = False  # it is the one that the line below names


def is_card_type(name: str) -> bool:
    return len(name) < _LONGEST_TITLE and bool(_CARD_TYPES.fullmatch(folded(name)))


def is_a_total(name: str) -> bool:
    return len(name) < _LONGEST_TITLE and bool(_TOTAL.fullmatch(folded(name)) and re.search("(?i)total|cards", name))


def is_comment(text: str) -> bool:
    return text.startswith(("//", "#")) and not _ERROR_CELL.match(folded(text))


def words_of(text: str) -> str:
    """Less the marks and the count around them.

    >>> [words_of(text) for text in ["# Extra Deck", "// 2 tokens", "=== Schemes [10] ==="]]
    ['extra deck', 'tokens', 'schemes']
    """
    return match[1] if (match := _WORDS.fullmatch(folded(text[:_LONGEST_TITLE]))) else ""


def as_title(text: str) -> Title | None:
    if len(text) >= _LONGEST_TITLE:
        return Title() if is_comment(text) else None
    return _as_section(text) or _as_heading(text)


def _as_section(text: str) -> Title | None:
    if (words := words_of(text)) not in SECTIONS or (is_comment(text) and words == "about"):
        return None
    if is_counted(text) and not (is_comment(text) or text.endswith(":") or re.search(".(?:board|deck)$", words)):
        return None
    return Title(words, SECTIONS[words], int(number[0][:5]) if (number := re.search("[0-9]+", text)) else 0)


def _as_heading(text: str) -> Title | None:
    match = _TITLE.fullmatch(text)
    assert match
    name, number = match["name"], int(match["number"] or match["after"] or 0)
    if counted := COUNT_FIRST.fullmatch(name) if _DECORATED.match(text) or is_comment(text) else None:
        name, number = counted["name"], int(re.sub(r"\D", "", counted["count"])[:5])
    is_known, card = is_card_type(name) or is_a_total(name), f"{number} {name}" * bool(number)
    if is_comment(text) or not name:
        return Title(folded(name), number=number) if is_known else Title(is_known=False)
    if counted:
        return Title(folded(name)) if is_known else None
    if any(is_counted(without_marks(each)) for each in (text, re.split(r" (?:#|//) ", text)[0])):
        return None
    if match["mark"] == " " and not is_known and (number > 99 or split_printing(text)[1] or plain_name(text) != text):
        return None
    is_a_title = is_known or number or match["bracket"] or _HEADING.search(text) or _DECORATED.match(text)
    return Title(folded(name), None, number, card, is_known) if is_a_title else None
