"""Single lines of a list that may or may not be cards."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from more_itertools import split_before

from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.doubts import NO_CARD, USUAL_SIZES, Doubt
from handquery.formats.decklists.entries import MAIN, Entry, cards_in, dealt
from handquery.formats.decklists.groups import Group
from handquery.formats.decklists.titles import is_a_total, is_card_type, is_comment

_YEARS = range(1993, 2100)
_CODE = re.compile(r"(?=\S{16,}$).*(?:[0-9]|[a-z][A-Z]|[A-Z]{3})|[a-z]{24,}$")
_TIMES = re.compile(r"[0-9]+ ?[xX×]\s|[xX×][0-9]|.*\s[xX×] ?[0-9]+$")
_IF_NO_CARD = 'If it is no card, put "// " before it.'


def totals(groups: list[Group], entries: list[Entry]) -> tuple[set[int], list[Doubt]]:
    """The sizes that the list states. One in a comment can settle a doubt, but raises none."""
    stated = {
        g.line: g.title.number
        for g in groups
        if g.title and g.title.number and (g.title.section == MAIN or is_a_total(g.title.words))
    }
    cause = f"The deck has {cards_in(dealt(entries))} cards. Check that the list is whole, or correct this number."
    doubts = [Doubt(line, cause) for line in stated if not is_comment(line.text)]
    lines = [entry for entry in dealt(entries) if is_a_total(entry.name)]
    for group in groups:  # no other doubt need know of those
        group.entries = [entry for entry in group.entries if not is_a_total(entry.name)]
    message = f"This is not the total of the other lines. {_IF_NO_CARD} If it is cards, give them another name."
    return {*stated.values(), *(each.copies for each in lines)}, doubts + [Doubt(e.line, message, [e]) for e in lines]


def opens_with_a_bare_line(group: Group) -> bool:
    return not group.title and [entry.is_bare for entry in group.entries[:2]] == [True, False]


def titles(groups: list[Group], entries: list[Entry]) -> Iterator[Doubt]:
    """Bare lines are cards, as in a typed Commander list, unless each stands where a title would."""
    for entry in entries:
        if entry.is_bare and _CODE.match(entry.name):
            fixes = 'If it is a deck code, export the deck as a list of cards. If it is a card, put "1 " before it.'
            yield Doubt(entry.line, f"This long word could be a card or a deck code. {fixes}", [entry])
    bare = [entry for entry in entries if entry.is_bare and not _CODE.match(entry.name)]
    openers = {*entries[:1], *(group.entries[0] for group in groups if opens_with_a_bare_line(group))}
    has_company = len(bare) > 1 or bare == entries[:1] or any(g.title and g.line.text.isalpha() for g in groups)
    could_be_titles = openers.issuperset(bare) and len(bare) < len(entries) and has_company
    stands_alone = any(group.entries == entries[:1] == bare[:1] for group in groups[:1])
    is_one_too_many = cards_in(entries) - 1 in USUAL_SIZES and cards_in(entries) not in USUAL_SIZES
    if bare and (could_be_titles or (stands_alone and is_one_too_many)):
        message = f'This could be a title or one card. If it is a card, put "1 " before it. {_IF_NO_CARD}'
        yield Doubt(bare[0].line, message, bare if could_be_titles else bare[:1])
    if len(entries) > 1 and entries[0].copies in _YEARS and cards_in(entries[1:]) < entries[0].copies // 4:
        message = f"This could be a title that starts with a year. {_IF_NO_CARD} If it is cards, move it to the end."
        yield Doubt(entries[0].line, message, entries[:1])


def sums(entries: list[Entry]) -> Iterator[Doubt]:
    """Lines such as "24 Lands" above the lands, or "15 influence spent" among lines such as "3x Name"."""
    heads = _heads_among(entries)
    near = [head for head, rest in heads if any(abs(n - head.copies) <= 1 for n in accumulate(e.copies for e in rest))]
    if exact := next(filter(partial(_add_up, entries), [heads, _heads_among(entries[::-1])]), None):
        for head, _ in exact:
            head.section = NO_CARD
    elif near:
        message = f"This could sum up the lines under it. {_IF_NO_CARD} If it is more cards, move it to the end."
        yield Doubt(near[0].line, message, [head for head, _ in heads])
    marked = {entry for entry in entries if _TIMES.match(tidied(entry.line.text))}
    odd = [e for e in entries if e not in marked and not e.is_bare and e.name[0].islower() and " " in e.name]
    if odd and marked and not any(entry.name[0].islower() for entry in marked):
        message = f"This could sum up the deck. {_IF_NO_CARD} If it is a card, write it with an x, as the others are."
        yield Doubt(odd[0].line, message, odd)


def _heads_among(entries: list[Entry]) -> list[tuple[Entry, list[Entry]]]:
    """Each line that names a type of card, with the other lines that follow it."""
    groups = split_before(entries, lambda entry: is_card_type(entry.name))
    return [(first, rest) for first, *rest in groups if rest and is_card_type(first.name)]


def _add_up(entries: list[Entry], heads: list[tuple[Entry, list[Entry]]]) -> bool:
    is_whole = len(heads) > 1 and sum(1 + len(rest) for _, rest in heads) == len(entries)
    return is_whole and all(head.copies == cards_in(rest) for head, rest in heads)


def check_comments(entries: list[Entry]) -> None:
    """A comment may follow a card as the second half of a split card does. No size can tell which it is."""
    names = {entry.name for entry in entries}
    for entry in entries:
        if " // " in entry.name and (name := entry.name.partition(" // ")[0]) in names:
            raise entry.line.refusal(
                f'This could be one name, or {name} with a comment. For a comment write "# " for "// ". For one name, '
                "spell it alike on every line."
            )
