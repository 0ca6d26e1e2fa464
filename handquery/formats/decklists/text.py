"""A card a line, under titles: what people type, and what Arena, MTGO, `.ydk` files and most sites export."""

import re
from collections import Counter
from itertools import accumulate

from more_itertools import stagger

from handquery.formats.decklists.ambiguities import (
    settle_last_block,
    warn_of_bare_lines,
    warn_of_codes,
    warn_of_notes,
    warn_of_other_decks,
    warn_of_stray_groups,
    warn_of_summaries,
    warn_of_sums,
)
from handquery.formats.decklists.card_lines import as_entry, count_first, tidied, without_marks
from handquery.formats.decklists.entries import ABOUT, COMMANDER, MAIN, SECTIONS, SET_ASIDE, Entry, Warn, cards_in
from handquery.formats.decklists.titles import Title, as_title, could_be_a_card, is_comment, names_a_deck
from handquery.formats.files import Line
from handquery.formats.notation import folded

TWO_COLUMNS = re.compile(r"(?:(?:count|quantity|qty|amount|copies|card name|card|name)(?: ?[,;] ?| |$)){2}")
_FEW_CARDS = (COMMANDER, "companion", "display commander", ABOUT)  # sections that a heading brings to an end
_RULE = re.compile(r"[-=_–—]{3,}")
_PRINTED = re.compile(r"# [0-9,]+ cards?(?:, read as .+| \(left out: .+)?")  # a deck's own names follow, marks and all


def entries(lines: list[Line], warn: Warn) -> list[Entry]:
    reader = _Reader(warn, keeps_marks=any(_PRINTED.fullmatch(line.text) for line in lines[:1]))
    for line, following in stagger(lines, (0, 1), longest=True):
        reader.read(line, following.text if following else "")  # type: ignore[arg-type]
    reader.check_stated_count()
    settle_last_block(reader.entries, reader.gaps, reader.headings, reader.has_sections, warn)
    warn_of_bare_lines(reader.entries, warn)
    warn_of_codes(reader.entries, warn)
    warn_of_notes(reader.entries, warn)
    warn_of_sums(reader.entries, warn)
    warn_of_summaries(reader.entries, warn)
    warn_of_other_decks(reader.entries, reader.other_decks, warn)
    warn_of_stray_groups(reader.entries, reader.groups, reader.comments, warn)
    return reader.entries


class _Reader:
    def __init__(self, warn: Warn, *, keeps_marks: bool) -> None:
        self._warn, self._keeps_marks = warn, keeps_marks
        self.entries: list[Entry] = []
        self.section, self.heading, self.category = MAIN, "", ""
        self.has_sections = self.is_ydk = self.began_as_comment = False
        self.header = ""  # of two columns
        self.gaps: set[int] = set()  # how many entries stand above each blank line
        self.headings: dict[int, Title] = {}  # and above each heading
        self.groups: dict[int, Line] = {}  # and above each heading or comment that may have ended a section
        self.comments: dict[int, Line] = {}  # and above each one within a section that itself began as a comment
        self.other_decks: dict[int, Line] = {}  # and above each heading such as "Stand Deck"
        self.short_section: tuple[Line, int] | None = None  # such as "# Commander", and the entries above it
        self.counted_heading: tuple[Line, Title, int] | None = None  # and the entries above it
        self.cards: Counter[str] = Counter()

    def read(self, line: Line, following: str) -> None:
        text = tidied(line.text)
        words = folded(text).replace('"', "")
        if not folded(text) or _RULE.fullmatch(text):
            self.gaps.add(len(self.entries))
            self.has_sections |= bool(folded(text))  # dashes are a less sure sign of a sideboard than a blank line
            self._end_short_section()
        elif not self.entries and (TWO_COLUMNS.fullmatch(words) or re.fullmatch("sep=.?", words)):
            self.header = "" if words.startswith("sep=") else words
        elif _is_category_of(words, following):
            self._enter_category(line, words)
        elif title := as_title(text):
            if could_be_a_card(title):
                self._warn(line.remark('This is read as a heading. For a card write "4 Name", else put "// " first.'))
            if not title.section and names_a_deck(text):
                self.other_decks[len(self.entries)] = line
            self._end_short_section()
            self._enter(line, title)
        elif self.section != ABOUT:
            self._add(line, text)

    def check_stated_count(self) -> None:
        """A line such as "Shock (4)" might be a card, so it is a heading only if that many stand under it."""
        if self.counted_heading:
            (line, title, above), self.counted_heading = self.counted_heading, None
            under = self.entries[above:]
            sizes = [cards_in(under)] if title.is_exact else accumulate(entry.copies for entry in under)
            if under and (title.stated_count in {*sizes, len(under)} or (title.is_known and not title.is_exact)):
                return
            cause = f"This heading has {cards_in(under)} cards under it"
            if not title.section:
                raise line.refusal(f'{cause}. For a card, write "4 Name".')
            if under and title.section != MAIN:
                self._warn(line.remark(f"{cause}, which are left out. If it is no heading, delete it."))

    def _end_short_section(self) -> None:
        """People write "# Commander" above a card, and no heading above the rest."""
        if self.short_section and len(self.entries) > self.short_section[1]:
            self.section, self.short_section = MAIN, None

    def _enter(self, line: Line, title: Title) -> None:
        if title.section:
            self.groups.pop(len(self.entries), None)
            self.comments.pop(len(self.entries), None)
            self.began_as_comment = is_comment(line.text)
        elif self.heading in SECTIONS and (len(self.entries) in self.gaps or self.section == "tokens"):
            self.groups[len(self.entries)] = line
        if not title.section and self.began_as_comment and self.section != MAIN:
            self.comments[len(self.entries)] = line
        if not title.words:
            return
        self.check_stated_count()
        self.heading, self.short_section = title.words, None
        is_total = "total" in title.words and title.stated_count == self.cards[MAIN]
        self.counted_heading = (line, title, len(self.entries)) if title.stated_count and not is_total else None
        if title.section:
            self.section, self.has_sections = title.section, True
            if title.section in _FEW_CARDS[:-1] and is_comment(line.text):
                self.short_section = line, len(self.entries)
            self.is_ydk |= line.text.startswith(("#", "!"))
        else:
            self.headings[len(self.entries)] = title
            self.section = MAIN if self.section in _FEW_CARDS else self.section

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
            text = text if self._keeps_marks else without_marks(text)
            entry = as_entry(line, text, self.section, needs_number=bool(self.header))
        entry.heading = self.heading
        self.has_sections |= entry.section != self.section
        self.entries.append(entry)
        self.cards[entry.section] += entry.copies
        if entry.section in _FEW_CARDS and self.cards[entry.section] > 3:
            self._deal_short_section(line, entry.section)

    def _deal_short_section(self, line: Line, section: str) -> None:
        """A comment above so many cards names the format, or lacks its end."""
        fix = 'Put a line "Deck" above the main deck.'
        if not self.short_section or section != self.section:
            raise line.refusal(f"This is too many cards for a {section}. {fix}")
        (comment, above), self.short_section, self.section = self.short_section, None, MAIN
        self._warn(comment.remark(f"Too many cards follow this for a {section}, so all are dealt. {fix}"))
        for entry in self.entries[above:]:
            entry.section = MAIN
        self.cards[MAIN] += self.cards.pop(section)


def _is_category_of(words: str, card_line: str) -> bool:
    """Archidekt titles each group of cards with the category that their lines name first."""
    return any(f" [{words}{end}" in folded(card_line) for end in "],{")
