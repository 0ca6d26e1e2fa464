"""Where a list of text could mean two things: which is taken, and what the user is told."""

import re
from itertools import accumulate

from more_itertools import map_reduce, partition, split_before, stagger

from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.entries import MAIN, SIDEBOARD, Entry, Warn, cards_in
from handquery.formats.decklists.titles import Title, is_card_type
from handquery.formats.decklists.totals import without_sums
from handquery.formats.files import Line
from handquery.formats.printings import plain_name, split_printing

_SMALLEST_DECK, _LARGEST_SIDEBOARD = 40, 15
_USUAL_SIZES = (40, 60, 99, 100)
_YEARS = range(1993, 2100)
_CODE = re.compile(r"(?=\S{16,}$).*(?:[0-9]|[a-z][A-Z]|[A-Z]{3})")
_TIMES = re.compile(r"[0-9]+ ?[xX×]\s|[xX×][0-9]|.*\s[xX×] ?[0-9]+$")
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
        fixes = 'If it is a card, put "1 " before it. If it is a title, a heading or a setting, put "// " before it.'
        warn(first.line.remark(f"This has no number of copies, and is read as one card. {fixes}{_the_same_for(rest)}"))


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


def warn_of_stray_groups(entries: list[Entry], groups: dict[int, Line], comments: dict[int, Line], warn: Warn) -> None:
    """Where groups come in any order, the one after "Maybeboard" may be of the main deck again.

    The `groups` stand apart from the section above. The other `comments` are suspect only if it grows too large.
    """
    sizes = map_reduce(entries, lambda entry: entry.section, reducefunc=cards_in)
    for place, line in sorted((comments | groups).items()):
        section = entries[place].section if place < len(entries) else MAIN
        is_apart = place in groups and place > 0 and section != MAIN and section == entries[place - 1].section
        if is_apart or (place in comments and section != MAIN and sizes[section] > _LARGEST_SIDEBOARD):
            fixes = 'If they are to be dealt, put a line "Deck" above this one. If not, delete this line.'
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


def warn_of_codes(entries: list[Entry], warn: Warn) -> None:
    for entry in entries:
        if entry.is_bare and (_CODE.match(entry.name) or (len(entries) == 1 and re.fullmatch(r"\S{16,}", entry.name))):
            fixes = 'If it is a deck code, export the deck as a list of cards. If it is a card, put "1 " before it.'
            warn(entry.line.remark(f"This long word is read as one card. {fixes}"))
            return


def warn_of_notes(entries: list[Entry], warn: Warn) -> None:
    """A title may start with its year, and a comment may follow a card as the second half of a split card does."""
    if len(entries) > 1 and entries[0].copies in _YEARS and cards_in(entries[1:]) < entries[0].copies // 4:
        fix = 'If it is a title, put "// " before it.'
        warn(entries[0].line.remark(f"This is dealt as {entries[0].copies} cards. {fix}"))
    names = {entry.name for entry in entries}
    for entry in entries:
        name, slashes, rest = entry.name.partition(" // ")
        if slashes and (name in names or rest[0].islower() != name[0].islower()):
            warn(
                entry.line.remark('All of this is read as one name. For a comment after a card, write "# " for "// ".')
            )
            return


def warn_of_summaries(entries: list[Entry], warn: Warn) -> None:
    """Among lines such as "3x Name", one such as "15 influence spent" is seldom a card."""
    counted = without_sums([entry for entry in entries if entry.section == MAIN and not entry.is_bare])
    plain, marked = map(list, partition(lambda entry: _TIMES.match(tidied(entry.line.text)), counted))
    has_capitals = bool(marked) and not any(entry.name[0].islower() for entry in marked)
    is_rare = len(plain) < len(marked)
    odd = [
        entry for entry in plain if (has_capitals and entry.name[0].islower()) or (is_rare and not _has_printing(entry))
    ]
    if odd:
        fixes = 'If it is a card, write it as they are. If it sums up the deck, put "// " before it.'
        cause = "This is dealt, though it is not counted with an x as other lines are."
        warn(odd[0].line.remark(f"{cause} {fixes}{_the_same_for(odd[1:])}"))


def warn_of_other_decks(entries: list[Entry], headings: dict[int, Line], warn: Warn) -> None:
    start = next((place for place, entry in enumerate(entries) if entry.section == MAIN), len(entries))
    for place, line in headings.items():
        if start < place < len(entries) and entries[place].section == MAIN:
            fixes = 'If they are not drawn, put a line "Sideboard" below this one. If they are, delete this one.'
            warn(line.remark(f"The cards under this are dealt with the main deck. {fixes}"))
            return


def _has_printing(entry: Entry) -> bool:
    return plain_name(entry.name) != entry.name or bool(split_printing(entry.line.text)[1])


def _the_same_for(entries: list[Entry]) -> str:
    numbers = ", ".join(str(entry.line.number) for entry in entries[:10]) + (", ..." if len(entries) > 10 else "")
    return f" The same goes for {'lines' if len(entries) > 1 else 'line'} {numbers}." if entries else ""
