"""A list of text, cut into groups of cards at each title and each blank line."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from handquery.errors import CardError
from handquery.formats.decklists.card_lines import COUNT_FIRST, as_entry, count_first, tidied, without_marks
from handquery.formats.decklists.entries import COMMANDER, MAIN, NOTES, SET_ASIDE, Entry, cards_in
from handquery.formats.decklists.titles import Title, as_title, is_card_type
from handquery.formats.files import Line
from handquery.formats.notation import folded

TWO_COLUMNS = re.compile(r"(?:(?:count|quantity|qty|amount|copies|card name|card|name)(?: ?[,;] ?| |$)){2}")
_KEYS = r"layout \w+|name|title|author|format|class|hero|weapons|equipment|date|player|event|energy|description"
_SETTING = re.compile(
    r"^by |(?i:=(?!=*$)|(?<!\(https)://|fabrary|^sep=|^(?:card )?name$|^made with |^cards up to "
    rf"|^(?:deck ?)?(?:{_KEYS}) ?:(?! ?\(?[0-9]{{0,3}}\)?$))"  # "Equipment: 3" is a heading
)
_FEW_CARDS, _FEW = (COMMANDER, "companion", "display commander", "leader"), 3  # such a section ends with its group
_STANDARD_CARDS = re.compile(r"((?:[2-9TJQKA][cdhs] )*[2-9TJQKA][cdhs])(?: x([0-9]{1,5}))?")  # as a deck prints them
_RULE = re.compile(r"[-=_–—]{3,}")


@dataclass(eq=False)
class Group:
    line: Line  # its first
    title: Title | None
    section: str
    follows_a_gap: bool
    entries: list[Entry] = field(default_factory=list)


def groups_of(lines: list[Line], keeps_marks: bool) -> list[Group]:
    reader = _Reader(lines[0], keeps_marks)
    texts = [tidied(line.text) for line in lines]
    titles = list(map(_title_of, texts, [*texts[1:], ""]))
    start = next((place for place, title in enumerate(titles) if title and title.section == MAIN), 0)
    for place, (line, text, title) in enumerate(zip(lines, texts, titles, strict=True)):
        with suppress(*[CardError] * (place < start)):  # above the deck's own heading, any banner may stand
            reader.read(line, text, title)
    return reader.groups


def _title_of(text: str, following: str) -> Title | None:
    """Archidekt titles each group of cards with the category that their lines name first."""
    if any(f" [{folded(text)}{end}" in folded(following) for end in "],{"):
        return Title(folded(text), folded(text) if folded(text) in SET_ASIDE else None, is_category=True)
    return as_title(text)


class _Reader:
    def __init__(self, first: Line, keeps_marks: bool) -> None:
        self.groups, self._keeps_marks = [Group(first, None, MAIN, False)], keeps_marks
        self._opener, self._heading = Title(), ""  # of the section, and within it
        self._header = ""  # of two columns
        self._after_gap = self._is_ydk = False

    def read(self, line: Line, text: str, title: Title | None) -> None:
        words = folded(text).replace('"', "")
        if not folded(text) or _RULE.fullmatch(text):
            self._after_gap = True
        elif TWO_COLUMNS.fullmatch(words) and all(entry.is_bare for each in self.groups for entry in each.entries):
            self._header, self.groups = words, [Group(line, None, self.groups[-1].section, False)]  # less any titles
        elif title and (title.is_known or not title.words or not _SETTING.search(text)):
            self._begin(line, title)
        elif COUNT_FIRST.match(without_marks(text)) or not _SETTING.search(text):
            if self._after_gap and (self.groups[-1].entries or self.groups[-1].section == NOTES):
                self._begin(line, None)
            self._add(line, text)

    def _begin(self, line: Line, title: Title | None) -> None:
        section = title.section if title and title.section else MAIN if self._ends_section(title) else None
        self.groups.append(Group(line, title, section or self.groups[-1].section, self._after_gap))
        if title:
            self._opener, self._heading = title if title.section else self._opener, title.words or self._heading
            self._is_ydk |= bool(title.section) and line.text.startswith(("#", "!"))
        self._after_gap = False

    def _ends_section(self, title: Title | None) -> bool:
        """Categories come in any order, so one such as "Maybeboard" lasts only until the next."""
        last = self.groups[-1]
        if last.section == NOTES:
            return not any(group.entries for group in self.groups) or bool(title and is_card_type(title.words))
        if last.section in _FEW_CARDS:
            return bool(last.entries or (title and title.words))
        is_over = (title and title.is_category and self._opener.is_category) or (
            last.section == "tokens" and last.entries
        )
        return bool(title and is_over)

    def _add(self, line: Line, text: str) -> None:
        group, self._after_gap = self.groups[-1], False
        if row := _STANDARD_CARDS.fullmatch(text):
            group.entries += [Entry(line, group.section, int(row[2] or 1), name) for name in row[1].split()]
            return
        if text.isascii() and text.isdigit() and (self._is_ydk or len(text) > 4):
            entry = Entry(line, group.section, 1, text)
        else:
            text = count_first(text, self._header) if self._header else text
            text = text if self._keeps_marks else without_marks(text)
            if group.section == NOTES and not COUNT_FIRST.match(text):
                return
            entry = as_entry(line, text, group.section, needs_number=bool(self._header), keeps_name=self._keeps_marks)
        entry.heading = self._heading
        group.entries.append(entry)
        if group.section in _FEW_CARDS and cards_in(group.entries[: _FEW + 1]) > _FEW and not self._opener.is_category:
            raise line.refusal(f'This is too many cards for a {group.section}. Put a line "Deck" above the main deck.')
