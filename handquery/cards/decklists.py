"""Decklists, as Arena, MTGO, Moxfield and `.ydk` files write them, and as people type them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from more_itertools import split_before

from handquery.basics.files import Line
from handquery.cards.notation import folded
from handquery.cards.stock import MAX_CARDS
from handquery.errors import CardError

_MAIN, _SIDEBOARD, _ABOUT = "deck", "sideboard", "about"
_SECTIONS = (
    dict.fromkeys(["deck", "main", "main deck", "maindeck", "mainboard", "decklist"], _MAIN)
    | dict.fromkeys(["sideboard", "side", "side deck", "side board"], _SIDEBOARD)
    | {"commanders": "commander", "extra deck": "extra", "considering": "maybeboard"}
    | {name: name for name in ("commander", "companion", "maybeboard", "extra", "tokens", _ABOUT)}
)
_FEW_CARDS = ("commander", "companion", _ABOUT)  # sections that a heading of the main deck's brings to an end
_HEADING = re.compile(
    r"(?:(?:other |basic )?(?:creature|land|spell|instant|sorcer(?:y|ie)|artifact|enchantment|planeswalker|battle"
    r"|monster|trap|pok[eé]mon|trainer|energy|total card)s?(?: cards?)?(?: and | & |, | / )?)+"
)
_TITLE = re.compile(r"(?://+ ?|#+ ?|!)?(.*?)[ :]*(?:\((\d{1,5})(?: cards?)?\)|[:-] ?(\d{1,5}))?[ :]*")
_COLUMNS = re.compile(r"sep=.?|(?:(?:count|quantity|qty|amount|copies|card name|card|name)(?: ?[,;] ?| |$)){2}")
_COUNT_FIRST = re.compile(r"(?:([0-9]+) ?[xX×](?=[\s,;])|([0-9]+)|[xX×]([0-9]+))(?:\s*[,;](?![0-9])\s*|\s+)(.+)")
_COUNT_LAST = re.compile(r"(.+?)(?:\s[xX×] ?|\t|[,;](?! ))([0-9]+)")
_PRINTING = re.compile(
    r"\s(?:\([A-Za-z0-9_]{2,6}\)(?:\s+(?:[A-Za-z0-9]+-)?[A-Za-z]{0,2}[0-9]\S*)?|\[[^][]*\]|\*\w+\*)$"
)
_CELLS = re.compile(r'[\t;]|,(?![ 0-9])|^"[^"]*$|^[^"]*"$')  # or a quoted cell that a line break cut in two
_NUMBER_CELL = re.compile(r'^"?([0-9]+)(?:\.0+)?"?(?= ?[,;\t])|(?<=[,;\t])"?([0-9]+)(?:\.0+)?"?$')
_ERROR_CELL = re.compile(r"#(?:n/a|[a-z/0]{3,5}[!?])(?:[,; ]|$)")


@dataclass
class _Entry:
    line: Line
    section: str
    copies: int
    name: str
    tags: list[str]


@dataclass
class Decklist:
    copies: dict[str, int]
    tags: dict[str, list[str]]
    left_out: dict[str, int]  # how many cards stand in each other section


def read_decklist(lines: Iterable[Line], source: str) -> Decklist:
    reader = _Reader()
    for line in lines:
        reader.read(line)
    spellings: dict[str, str] = {}
    found = Decklist(Counter(), defaultdict(list), Counter())
    for entry in reader.finished():
        if entry.section != _MAIN:
            found.left_out[entry.section] += entry.copies
            continue
        name = spellings.setdefault(folded(entry.name), entry.name)
        found.copies[name] += entry.copies
        for tag in entry.tags:
            found.tags[spellings.setdefault("#" + folded(tag), tag)].append(name)
    if not any(found.copies.values()):
        raise CardError(f'{source} has no cards in its main deck. Write lines such as "4 Forest", under "Deck".')
    return found


class _Reader:
    def __init__(self) -> None:
        self.entries: list[_Entry] = []
        self.section, self.has_sections, self.is_ydk, self.has_columns = _MAIN, False, False, False
        self.gaps: set[int] = set()  # how many entries stand above each blank line
        self.headings: set[int] = set()  # and above each heading
        self.promised: Line | None = None  # a heading with a number, until a card follows it
        self.cards = 0

    def read(self, line: Line) -> None:
        text = _without_quotes(_NUMBER_CELL.sub(r"\1\2", re.sub(r"[^\S\t]+", " ", line.text)))
        if not folded(text):
            self.gaps.add(len(self.entries))
        elif not self.entries and (columns := _COLUMNS.fullmatch(folded(text).replace('"', ""))):
            self.has_columns = not columns[0].startswith("sep=")
        elif not self._is_title(line, folded(text)) and self.section != _ABOUT:
            self._add(line, text)

    def finished(self) -> list[_Entry]:
        self._check_promise()
        gaps = self.gaps - {0, len(self.entries)}
        if not self.has_sections and len(gaps) == 1 and not gaps & self.headings:
            above, below = self.entries[: min(gaps)], self.entries[min(gaps) :]
            if _cards(above) >= 40 and _cards(below) <= 15:
                for entry in below:
                    entry.section = _SIDEBOARD
        return list(_without_counted_headings(self.entries))

    def _is_title(self, line: Line, text: str) -> bool:
        """Whether the line is a section's header, a heading or a comment."""
        title = _TITLE.fullmatch(text) if len(text) < 200 else None
        words, bracketed, after_colon = title.groups() if title else ("", None, None)
        is_comment = text.startswith(("//", "#")) and not _ERROR_CELL.match(text)
        if words in _SECTIONS and not text.startswith("# "):
            self._check_promise()
            self.section, self.has_sections = _SECTIONS[words], True
            self.is_ydk |= text[0] in "#!"
        elif _HEADING.fullmatch(words) or (
            not is_comment and not _COUNT_FIRST.match(text) and (bracketed or text.endswith(":"))
        ):
            self._check_promise()
            self.headings.add(len(self.entries))
            self.section = _MAIN if self.section in _FEW_CARDS else self.section
            promises = int(bracketed or after_colon or 0) and not is_comment and not words.startswith("total")
            self.promised = line if promises else None
        else:
            return is_comment
        return True

    def _check_promise(self) -> None:
        if self.promised:
            raise self.promised.refusal('This heading has no cards under it. For a card, write "4 Name".')

    def _add(self, line: Line, text: str) -> None:
        section = self.section
        if text[:3].upper() == "SB:":
            section, text, self.has_sections = _SIDEBOARD, text[3:].strip(), True
        is_passcode = text.isascii() and text.isdigit() and (self.is_ydk or len(text) > 4)
        entry = _Entry(line, section, 1, text, []) if is_passcode else _entry(line, section, text, self.has_columns)
        self.cards += entry.copies if section == _MAIN else 0
        if self.cards > MAX_CARDS or len(self.entries) >= 2 * MAX_CARDS:
            raise line.refusal(f"A deck holds at most {MAX_CARDS:,} cards. List fewer.")
        self.entries.append(entry)
        self.promised = None
        if section in _FEW_CARDS and _cards(each for each in self.entries if each.section == section) > 3:
            raise line.refusal(f'This is too many cards for a {section}. Put a line "Deck" above the main deck.')


def _entry(line: Line, section: str, text: str, needs_number: bool) -> _Entry:
    text, *tags = (piece.strip() for piece in re.split(r"\s#!?(?=[^\s0-9])", text))
    name, digits = _without_printing(text), None
    if first := _COUNT_FIRST.fullmatch(name):
        digits, name = first[1] or first[2] or first[3], _without_quotes(first[4])
        if re.search(r"\s[xX×][0-9]+$", name):
            raise line.refusal("There is a number of copies at both ends. Keep one.")
    elif last := _COUNT_LAST.fullmatch(name):
        digits, name = last[2], _without_printing(_without_quotes(last[1]))
    elif needs_number or re.match(r"[-+.]?[0-9]", name) or re.search(r"[\s:=][-0-9.]+$", name):
        raise line.refusal('It is not clear how many copies this is. Write a whole number first, as in "4 Forest".')
    if not any(map(str.isalnum, folded(name))) or _CELLS.search(name):
        raise line.refusal('This is not one card\'s name. Write one card a line, as in "4 Forest".')
    if digits and len(digits.lstrip("0")) > 9:
        raise line.refusal(f"A deck holds at most {MAX_CARDS:,} cards. List fewer.")
    return _Entry(line, section, int(digits[-9:]) if digits else 1, " ".join(name.split()), tags)


def _without_printing(text: str) -> str:
    """Less a set, a collector's number and a mark of foil."""
    while match := _PRINTING.search(text, max(0, len(text) - 80)):
        text = text[: match.start()].rstrip()
    return text


def _without_quotes(text: str) -> str:
    """Less what a spreadsheet adds: empty cells, and quotes around the one that is left."""
    text = text.strip(",; \t")
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', "")
    return text[1:-1].replace('""', '"').strip() if is_quoted else text


def _cards(entries: Iterable[_Entry]) -> int:
    return sum(entry.copies for entry in entries)


def _without_counted_headings(entries: list[_Entry]) -> Iterator[_Entry]:
    """Lines such as "24 Lands" are headings if the lines under each add up to its number, and else cards."""
    main = [entry for entry in entries if entry.section == _MAIN]
    groups = list(split_before(main, lambda entry: len(entry.name) < 200 and _HEADING.fullmatch(folded(entry.name))))
    are_headings = len(groups) > 1 and all(first.copies == _cards(rest) for first, *rest in groups)
    headings = {id(group[0]) for group in groups} if are_headings else set()
    return (entry for entry in entries if id(entry) not in headings)
