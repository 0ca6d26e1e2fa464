"""One line of a decklist: a card with its copies and tags, or a title."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from handquery.formats.files import Line
from handquery.formats.notation import MAX_CARDS, folded

MAIN, SIDEBOARD, ABOUT = "deck", "sideboard", "about"

_SECTIONS = (
    dict.fromkeys(["deck", "main", "main deck", "maindeck", "mainboard", "decklist"], MAIN)
    | dict.fromkeys(["sideboard", "side", "side deck", "side board"], SIDEBOARD)
    | {"commanders": "commander", "extra deck": "extra", "considering": "maybeboard"}
    | {name: name for name in ("commander", "companion", "maybeboard", "extra", "tokens", ABOUT)}
)
_CARD_TYPES = re.compile(
    r"(?:(?:other |basic )?(?:creature|land|spell|instant|sorcer(?:y|ie)|artifact|enchantment|planeswalker|battle"
    r"|monster|trap|pok[eé]mon|trainer|energy|total card)s?(?: cards?)?(?: and | & |, | / )?)+"
)
_TITLE = re.compile(r"[-/#!*=_\[ ]*(.*?)[-*=_\]: ]*(?:\(([0-9]{1,5})(?: cards?)?\)|[:-] ?([0-9]{1,5}))?[-*=_\]: ]*")
_COUNTED_SECTION = re.compile(r"[0-9]+ (side ?board|maybeboard|main ?deck|mainboard)(?: cards)?")
_LONGEST_TITLE = 200

_COUNT_FIRST = re.compile(r"(?:([0-9]+) ?[xX×](?=[\s,;])|([0-9]+)|[xX×]([0-9]+))(?:\s*[,;](?![0-9])\s*|\s+)(.+)")
_COUNT_LAST = re.compile(r"(.+?)(?:\s[xX×] ?|\t|[,;](?! ))([0-9]+)")
_SUFFIX = re.compile(r"\s(?:\(\w{2,6}\)(?:\s+(?:\w+-)?[A-Za-z]{0,2}[0-9]\S*)?|\[([^][]*)\]|\*\w+\*|\^[^^]*\^)$")
_NUMBER_CELL = re.compile(r'^"?([0-9]+)(?:\.0+)?"?(?= ?[,;\t])|(?<=[,;\t])"?([0-9]+)(?:\.0+)?"?$')
_ERROR_CELL = re.compile(r"#(?:n/a|[a-z/0]{3,5}[!?])(?:[,; ]|$)")
_NOT_ONE_NAME = re.compile(
    r"""
    [\t;] | ,(?![ 0-9])          # more cells
    | ,\ [0-9]+x?\ | ,\ x[0-9]   # more cards
    | ^"[^"]*$ | ^[^"]*"$        # a quoted cell that a line break cut in two
    | ^[\w+/=]{40,}$             # a deck code
    """,
    re.VERBOSE | re.ASCII,
)


@dataclass
class Entry:
    section: str
    copies: int
    name: str
    tags: list[str] = field(default_factory=list)


class Title(NamedTuple):
    section: str | None = None  # the one that it starts
    is_heading: bool = False  # of some cards within a section. With neither, it is a comment
    promised: int = 0  # the number of cards that it says will follow
    is_known: bool = True  # its words could not be a card's name


def tidied(text: str) -> str:
    """Less what a spreadsheet or a bulleted list adds."""
    text = re.sub(r"^[-*•] (?=[0-9])", "", re.sub(r"[^\S\t]+", " ", text))
    return _unquoted(_NUMBER_CELL.sub(r"\1\2", text))


def is_card_type(name: str) -> bool:
    return len(name) < _LONGEST_TITLE and bool(_CARD_TYPES.fullmatch(folded(name)))


def as_title(text: str) -> Title | None:
    text = folded(text)
    is_comment = text.startswith(("//", "#")) and not _ERROR_CELL.match(text)
    match = _TITLE.fullmatch(text) if len(text) < _LONGEST_TITLE else None
    words, bracketed, after_colon = match.groups() if match else ("", None, None)
    words = counted[1] if (counted := _COUNTED_SECTION.fullmatch(words)) else words
    promised = 0 if is_comment or words.startswith("total") else int(bracketed or after_colon or 0)
    if words in _SECTIONS and not (text.startswith("# ") and _SECTIONS[words] not in (MAIN, SIDEBOARD)):
        return Title(section=_SECTIONS[words])
    if is_card_type(words):
        return Title(is_heading=True, promised=promised)
    if is_comment or (match and not words):
        return Title()
    is_heading = not _COUNT_FIRST.match(text) and (
        bracketed or text.endswith(":") or text.startswith(("[", "**", "=="))
    )
    return Title(is_heading=True, promised=promised, is_known=False) if is_heading else None


def as_entry(line: Line, text: str, section: str, *, needs_number: bool) -> Entry:
    if text[:3].upper() == "SB:":
        section, text = SIDEBOARD, text[3:].strip()
    text, *tags = (piece.strip() for piece in re.split(r"\s#!?(?=[^\s0-9])", text))
    text, marked = _without_suffixes(text)
    digits, name = _counted(line, text, needs_number)
    if not any(map(str.isalnum, folded(name))) or _NOT_ONE_NAME.search(name):
        raise line.refusal('This is not one card\'s name. Write one card a line, as in "4 Forest".')
    if len(digits.lstrip("0")) > 9:
        raise line.refusal(f"A deck holds at most {MAX_CARDS:,} cards. List fewer.")
    return Entry(marked or section, int(digits[-9:]), " ".join(name.split()), tags)


def _counted(line: Line, text: str, needs_number: bool) -> tuple[str, str]:
    if first := _COUNT_FIRST.fullmatch(text):
        if re.search(r"\s[xX×][0-9]+$", first[4]):
            raise line.refusal("There is a number of copies at both ends. Keep one.")
        return first[1] or first[2] or first[3], _unquoted(first[4])
    if last := _COUNT_LAST.fullmatch(text):
        return last[2], _without_suffixes(_unquoted(last[1]))[0]
    if needs_number or re.match(r"[-+.]?[0-9]", text) or re.search(r"[\s:=][-0-9.]+$", text):
        raise line.refusal('It is not clear how many copies this is. Write a whole number first, as in "4 Forest".')
    return "1", text


def _without_suffixes(text: str) -> tuple[str, str | None]:
    """Less a set, a collector's number, foil and labels; and the section that a category in brackets names."""
    section = None
    while match := _SUFFIX.search(text, max(0, len(text) - 120)):
        text, categories = text[: match.start()].rstrip(), folded(match[1] or "")
        first = re.split(r"[,{]", categories)[0]
        if first in ("sideboard", "maybeboard", "commander", "companion") or "{nodeck}" in categories.split(",")[0]:
            section = _SECTIONS.get(first, "maybeboard")
    return text, section


def _unquoted(text: str) -> str:
    """Less empty cells, and the quotes around the one that is left."""
    text = text.strip(",; \t")
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', "")
    return text[1:-1].replace('""', '"').strip() if is_quoted else text
