"""Where a list of text could mean two things: which is taken, and what the user is told."""

import re
from itertools import accumulate

from more_itertools import split_before, stagger

from handquery.formats.decklists.entries import MAIN, SIDEBOARD, Entry, Warn, cards_in
from handquery.formats.decklists.titles import Title, is_card_type
from handquery.formats.decklists.totals import without_sums
from handquery.formats.files import Line

_SMALLEST_DECK, _LARGEST_SIDEBOARD = 40, 15
_USUAL_SIZES = (40, 60, 99, 100)
_SETTING = re.compile(r"(?i)=|://|^(?:deck ?)?(?:name|title|author|format|class|hero|date|player|description) ?:")


def warn_of_bare_lines(entries: list[Entry], warn: Warn) -> None:
    """In a list of bare names each is a card. Among counted lines, one could as well be a title or a heading."""
    is_counted = any(re.match(r"\W*[xX×]?[0-9]|.*[xX×,;\t] ?[0-9]+\W*$", each.line.text) for each in entries)
    unclear = [
        entry
        for entry, following in stagger(entries, (0, 1), longest=True)
        if entry and entry.is_bare and (is_counted or _SETTING.search(entry.name))
        if entry.section == MAIN or (following and following.section == entry.section and not following.is_bare)
    ]
    if unclear:
        first, *rest = unclear
        numbers = ", ".join(str(entry.line.number) for entry in rest[:10]) + (", ..." if len(rest) > 10 else "")
        others = f" The same goes for {'lines' if len(rest) > 1 else 'line'} {numbers}." if rest else ""
        fixes = 'If it is a card, put "1 " before it. If it is a title, a heading or a setting, put "// " before it.'
        warn(first.line.remark(f"This has no number of copies, and is read as one card. {fixes}{others}"))


def settle_last_block(
    entries: list[Entry], gaps: set[int], headings: dict[int, Title], has_sections: bool, warn: Warn
) -> None:
    """MTGO marks its sideboard with nothing but a blank line. A block that is less clearly one is dealt."""
    gaps = gaps - {0, len(entries)}
    start = max(gaps, default=0)
    above, block = cards_in(entry for entry in entries[:start] if entry.section == MAIN), entries[start:]
    if above < _SMALLEST_DECK or any(entry.section != MAIN for entry in block):
        return
    is_small, heading = cards_in(block) <= _LARGEST_SIDEBOARD, headings.get(start)
    if is_small and len(gaps) == 1 and not has_sections and not heading:
        for entry in block:
            entry.section = SIDEBOARD
        return
    if heading:
        is_unclear = is_small and not heading.is_known and above in _USUAL_SIZES
    else:
        is_unclear = (is_small or len(gaps) == 1) and block[0].heading == entries[start - 1].heading
    if is_unclear and not any(entry.section == SIDEBOARD for entry in entries):
        fixes = 'If they are one, put a line "Sideboard" above them. If not, delete the blank line above them.'
        warn(block[0].line.remark(f"The last {cards_in(block)} cards could be a sideboard, and are dealt. {fixes}"))


def warn_of_stray_groups(entries: list[Entry], groups: dict[int, Line], warn: Warn) -> None:
    """Where groups come in any order, the one after "Maybeboard" may be of the main deck again."""
    for place, line in groups.items():
        if 0 < place < len(entries) and MAIN != (section := entries[place].section) == entries[place - 1].section:
            fixes = 'If they are to be dealt, put a line "Deck" above this one. If not, delete the blank line above it.'
            warn(line.remark(f"The cards under this are left out, as more of the {section}. {fixes}"))
            return


def warn_of_sums(entries: list[Entry], warn: Warn) -> None:
    """A line such as "24 Lands" is dealt unless every group has one that adds up. Then one that does is suspect."""
    dealt = without_sums([entry for entry in entries if entry.section == MAIN])
    for first, *rest in split_before(dealt, lambda entry: is_card_type(entry.name)):
        if is_card_type(first.name) and first.copies in accumulate(entry.copies for entry in rest):
            fixes = 'If it is their heading, put "// " before it. If it is more cards, move it to the end.'
            warn(first.line.remark(f"This is dealt, though the lines under it add up to it. {fixes}"))
            return
