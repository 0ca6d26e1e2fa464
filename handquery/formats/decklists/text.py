"""A card a line, under titles: what people type, and what Arena, MTGO, `.ydk` files and most sites export."""

import re
from collections import Counter
from itertools import accumulate

from more_itertools import stagger

from handquery.formats.decklists.ambiguities import (
    settle_last_block,
    warn_of_bare_lines,
    warn_of_stray_groups,
    warn_of_sums,
)
from handquery.formats.decklists.card_lines import as_entry, count_first, tidied
from handquery.formats.decklists.entries import ABOUT, COMMANDER, MAIN, SECTIONS, SET_ASIDE, Entry, Warn, cards_in
from handquery.formats.decklists.titles import Title, as_title, could_be_a_card
from handquery.formats.files import Line
from handquery.formats.notation import folded

TWO_COLUMNS = re.compile(r"(?:(?:count|quantity|qty|amount|copies|card name|card|name)(?: ?[,;] ?| |$)){2}")
_FEW_CARDS = (COMMANDER, "companion", ABOUT)  # sections that a heading of the main deck's brings to an end


def entries(lines: list[Line], warn: Warn) -> list[Entry]:
    reader = _Reader(warn)
    for line, following in stagger(lines, (0, 1), longest=True):
        reader.read(line, following.text if following else "")  # type: ignore[arg-type]
    reader.check_promise()
    settle_last_block(reader.entries, reader.gaps, reader.headings, reader.has_sections, warn)
    warn_of_bare_lines(reader.entries, warn)
    warn_of_sums(reader.entries, warn)
    warn_of_stray_groups(reader.entries, reader.groups, warn)
    return reader.entries


class _Reader:
    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self.entries: list[Entry] = []
        self.section, self.heading, self.category = MAIN, "", ""
        self.has_sections = self.is_ydk = False
        self.header = ""  # of two columns
        self.gaps: set[int] = set()  # how many entries stand above each blank line
        self.headings: dict[int, Title] = {}  # and above each heading
        self.groups: dict[int, Line] = {}  # and above each heading or comment that may have ended a section
        self.promise: tuple[Line, Title, int] | None = None  # the last heading with a number, and the entries above it
        self.cards: Counter[str] = Counter()

    def read(self, line: Line, following: str) -> None:
        text = tidied(line.text)
        words = folded(text).replace('"', "")
        if not folded(text):
            self.gaps.add(len(self.entries))
        elif not self.entries and (TWO_COLUMNS.fullmatch(words) or re.fullmatch("sep=.?", words)):
            self.header = "" if words.startswith("sep=") else words
        elif _is_category_of(words, following):
            self._enter_category(line, words)
        elif title := as_title(text):
            if could_be_a_card(title):
                self._warn(line.remark('This is read as a heading. For a card write "4 Name", else put "// " first.'))
            self._enter(line, title)
        elif self.section != ABOUT:
            self._add(line, text)

    def check_promise(self) -> None:
        """A line such as "Shock (4)" might be a card, so it is a heading only if that many stand under it."""
        if self.promise:
            (line, title, above), self.promise = self.promise, None
            under = self.entries[above:]
            sums = {*accumulate(entry.copies for entry in under), len(under)}
            if not under or not (title.is_known or title.promised in sums):
                raise line.refusal(f'This heading has {cards_in(under)} cards under it. For a card, write "4 Name".')

    def _enter(self, line: Line, title: Title) -> None:
        if title.section:
            self.groups.pop(len(self.entries), None)
        elif len(self.entries) in self.gaps and self.heading in SECTIONS:
            self.groups[len(self.entries)] = line
        if not title.words:
            return
        self.check_promise()
        self.heading = title.words
        if title.section:
            self.section, self.has_sections = title.section, True
            self.is_ydk |= line.text.startswith(("#", "!"))
        else:
            self.headings[len(self.entries)] = title
            self.section = MAIN if self.section in _FEW_CARDS else self.section
            self.promise = (line, title, len(self.entries)) if title.promised else None

    def _enter_category(self, line: Line, words: str) -> None:
        """Categories come in any order, so one such as "Maybeboard" lasts only until the next."""
        self.section = MAIN if self.heading == self.category else self.section
        self._enter(line, Title(words, words if words in SET_ASIDE else None))
        self.category = words

    def _add(self, line: Line, text: str) -> None:
        if text.isascii() and text.isdigit() and (self.is_ydk or len(text) > 4):
            entry = Entry(line, self.section, 1, text)
        else:
            text = count_first(text, self.header) if self.header else text
            entry = as_entry(line, text, self.section, needs_number=bool(self.header))
        entry.heading = self.heading
        self.has_sections |= entry.section != self.section
        self.entries.append(entry)
        self.cards[entry.section] += entry.copies
        if entry.section in _FEW_CARDS and self.cards[entry.section] > 3:
            raise line.refusal(f'This is too many cards for a {entry.section}. Put a line "Deck" above the main deck.')


def _is_category_of(words: str, card_line: str) -> bool:
    """Archidekt titles each group of cards with the category that their lines name first."""
    return any(f" [{words}{end}" in folded(card_line) for end in "],{")
