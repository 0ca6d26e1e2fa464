"""Decklists, as Arena, MTGO, Moxfield and `.ydk` files write them, and as people type them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from more_itertools import split_before

from handquery.errors import CardError
from handquery.formats.decklines import ABOUT, MAIN, SIDEBOARD, Entry, Title, as_entry, as_title, is_card_type, tidied
from handquery.formats.files import Line
from handquery.formats.notation import MAX_CARDS, folded

_FEW_CARDS = ("commander", "companion", ABOUT)  # sections that a heading of the main deck's brings to an end
_COLUMNS = re.compile(r"sep=.?|(?:(?:count|quantity|qty|amount|copies|card name|card|name)(?: ?[,;] ?| |$)){2}")
_TOTALS = ("cards", "total", "cards total", "total cards")


class Decklist(NamedTuple):
    copies: dict[str, int]
    tags: dict[str, list[str]]
    left_out: dict[str, int]  # how many cards stand in each other section


def read_decklist(lines: Iterable[Line], source: str) -> Decklist:
    reader = _Reader()
    for line in lines:
        reader.read(line)
    entries = reader.finished()
    found = Decklist(Counter(), defaultdict(list), Counter())
    spellings: dict[str, str] = {}
    for entry in _without_sums([entry for entry in entries if entry.section == MAIN]):
        name = spellings.setdefault(folded(entry.name), entry.name)
        found.copies[name] += entry.copies
        for tag in entry.tags:
            found.tags[tag].append(name)
    for entry in entries:
        if entry.section != MAIN:
            found.left_out[entry.section] += entry.copies
    if not any(found.copies.values()):
        raise CardError(f'{source} has no cards in its main deck. Write lines such as "4 Forest", under "Deck".')
    return found


class _Reader:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.section, self.has_sections, self.is_ydk, self.has_columns = MAIN, False, False, False
        self.gaps: set[int] = set()  # how many entries stand above each blank line
        self.headings: set[int] = set()  # and above each heading
        self.promise: tuple[Line, Title, int] | None = None  # the last heading with a number, and the entries above it
        self.cards: Counter[str] = Counter()

    def read(self, line: Line) -> None:
        text = tidied(line.text)
        if not folded(text):
            self.gaps.add(len(self.entries))
        elif not self.entries and (columns := _COLUMNS.fullmatch(folded(text).replace('"', ""))):
            self.has_columns = not columns[0].startswith("sep=")
        elif title := as_title(text):
            self._enter(line, title)
        elif self.section != ABOUT:
            self._add(line, text)

    def finished(self) -> list[Entry]:
        self._check_promise()
        gaps = self.gaps - {0, len(self.entries)}
        if not self.has_sections and len(gaps) == 1 and not gaps & self.headings:
            above, below = self.entries[: min(gaps)], self.entries[min(gaps) :]
            if _cards(above) >= 40 and _cards(below) <= 15:
                for entry in below:
                    entry.section = SIDEBOARD
        return self.entries

    def _enter(self, line: Line, title: Title) -> None:
        if title.section:
            self._check_promise()
            self.section, self.has_sections = title.section, True
            self.is_ydk |= line.text.startswith(("#", "!"))
        elif title.is_heading:
            self._check_promise()
            self.headings.add(len(self.entries))
            self.section = MAIN if self.section in _FEW_CARDS else self.section
            self.promise = (line, title, len(self.entries)) if title.promised else None

    def _check_promise(self) -> None:
        """A line such as "Shock (4)" might be a card, so it is a heading only if that many stand under it."""
        if self.promise:
            (line, title, above), self.promise = self.promise, None
            under = self.entries[above:]
            sums = {*accumulate(entry.copies for entry in under), len(under)}
            if not under or not (title.is_known or title.promised in sums):
                raise line.refusal(f'This heading has {_cards(under)} cards under it. For a card, write "4 Name".')

    def _add(self, line: Line, text: str) -> None:
        if text.isascii() and text.isdigit() and (self.is_ydk or len(text) > 4):
            entry = Entry(self.section, 1, text)
        else:
            entry = as_entry(line, text, self.section, needs_number=self.has_columns)
        self.has_sections |= entry.section != self.section
        self.entries.append(entry)
        self.cards[entry.section] += entry.copies
        if self.cards[MAIN] > MAX_CARDS or len(self.entries) > 2 * MAX_CARDS:
            raise line.refusal(f"A deck holds at most {MAX_CARDS:,} cards. List fewer.")
        if entry.section in _FEW_CARDS and self.cards[entry.section] > 3:
            raise line.refusal(f'This is too many cards for a {entry.section}. Put a line "Deck" above the main deck.')


def _cards(entries: Iterable[Entry]) -> int:
    return sum(entry.copies for entry in entries)


def _without_sums(entries: list[Entry]) -> list[Entry]:
    """Lines such as "60 Cards" and "24 Lands" are no cards if others add up to them."""
    cards = [entry for entry in entries if folded(entry.name) not in _TOTALS] or entries
    groups = list(split_before(cards, lambda entry: is_card_type(entry.name)))
    if len(groups) > 1 and all(first.copies == _cards(rest) for first, *rest in groups):
        cards = [entry for _, *rest in groups for entry in rest]
    size = _cards(cards)
    others = [each for each in entries if folded(each.name) in _TOTALS and each.copies != size and cards is not entries]
    return cards + others
