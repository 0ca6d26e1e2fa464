"""Groups of cards that may or may not be in the deck."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import accumulate, takewhile

from more_itertools import flatten, split_before

from handquery.formats.decklists.card_lines import as_entry, tidied
from handquery.formats.decklists.doubtful_lines import opens_with_a_bare_line
from handquery.formats.decklists.doubts import NO_CARD, USUAL_SIZES, Doubt, meets, sizes_of
from handquery.formats.decklists.entries import MAIN, NOTES, SECTIONS, SIDEBOARD, Entry, cards_in, dealt
from handquery.formats.decklists.groups import Group
from handquery.formats.decklists.titles import is_a_total, is_comment, words_of

_LIMITED, _LARGEST_SIDEBOARD = range(40, 46), 15  # a limited deck's sideboard is all the rest of its pool
_BEFORE_A_SIDEBOARD = (*range(60, 66), 80, 98, 99, 100)  # in MTGO's export, which has a commander there too
_MOST_NESTED = 50  # groups under one heading
_OTHER_SECTIONS = [words for words, section in SECTIONS.items() if section not in (MAIN, NOTES)]
_ELSEWHERE = "another section"
_IF_A_SECTION = 'If they are not to be dealt, put a line "Sideboard" above them. If they are, delete this line.'


def _entries_in(groups: list[Group]) -> list[Entry]:
    return [entry for group in groups for entry in group.entries if entry.section == group.section]


def _either_way(groups: list[Group], message: str) -> Iterator[Doubt]:
    """Cards that stand in a section which is left out, but may be meant for the deck."""
    for entry in (entries := _entries_in(groups)):
        entry.section = MAIN
    yield from [Doubt(groups[0].line, message, entries, groups[0].section)] * bool(entries)


def miscounted(groups: list[Group]) -> Iterator[Doubt]:
    """Titles whose number counts neither the cards nor the lines under them. Some are cards, as "Fen: 18" is."""
    chapters = list(split_before(groups, lambda group: bool(group.title)))
    are_bare = {entry.is_bare for entry in _entries_in(groups)}
    for place, chapter in enumerate(chapters):
        group, title, own = chapter[0], chapter[0].title, _entries_in(chapter)
        if not title or not title.number or title.section in (MAIN, SIDEBOARD) or is_a_total(title.words):
            continue
        is_bracketed = group.line.text.rstrip("*=_: ").endswith(")")
        further = flatten(chapters[place : place + (_MOST_NESTED if title.is_known or is_bracketed else 1)])
        under = [_entries_in([each]) for each in takewhile(lambda each: each.section == group.section, further)]  # noqa: B023
        if title.number in {*accumulate(map(cards_in, under)), *accumulate(map(len, under))}:
            continue
        cause = f"This says {title.number}, but {cards_in(own)} cards stand under it."
        if title.section:
            yield from _either_way(chapter, f"{cause} If they are left out, correct the number. If not, delete it.")
        elif title.card and not (title.is_known and (own or is_bracketed or False in are_bare)):
            group.entries.insert(0, card := as_entry(group.line, title.card, group.section))
            group.title, fixes = None, f'For a card write "{title.card}". For a heading, correct the number.'
            if (
                group.section == MAIN
                and own
                and ((is_bracketed and title.number > 4) or not all(entry.is_bare for entry in own))
            ):
                yield Doubt(group.line, f"{cause} {fixes}", [card])
            elif True in are_bare and re.search(r"[^-: ] [0-9]+$", group.line.text):
                yield Doubt(group.line, f'The number could be part of a name. Write "{title.card}", or put "1 " first.')
        elif not is_comment(group.line.text):
            yield Doubt(group.line, f"{cause} Check that the list is whole, or correct the number.")


def left_out(groups: list[Group]) -> Iterator[Doubt]:
    """What stands above the deck's own heading, what follows a new title within another section, and notes."""
    above = list(takewhile(lambda group: not (group.title and group.title.section == MAIN), groups))
    outside = dealt(_entries_in(above)) if dealt(_entries_in(groups[len(above) :])) else []
    if outside and above[-1].section != MAIN and not all(entry.is_bare for entry in outside):  # it may only resume
        message = 'These cards stand above the deck\'s heading. If they are in it, put a line "Deck" above them too.'
        yield Doubt(outside[0].line, message, outside, _ELSEWHERE)
    else:
        for entry in outside:
            entry.section = NO_CARD if entry.is_bare else _ELSEWHERE
    size = cards_in(dealt(_entries_in(groups)))
    for first, *others in split_before(groups, lambda group: bool(group.title and group.title.section)):
        rest = list(takewhile(lambda group: group.section == first.section, others))  # noqa: B023
        held = cards_in(_entries_in([first, *rest]))
        is_whole = first.section == SIDEBOARD and size >= _LIMITED.start and held <= _LARGEST_SIDEBOARD
        strays = (n for n, each in enumerate(rest) if each.title and (each.follows_a_gap or n or first.entries))
        if first.section == NOTES:
            yield from _either_way([first, *rest], 'Some lines under this could be cards. Put "// " before each note.')
        elif first.section == "tokens" and (others != rest or (size + held in USUAL_SIZES and size not in USUAL_SIZES)):
            fixes = "If they are tokens, move them to the end. If they are a group of the deck, delete this line."
            yield from _either_way([first, *rest], f"The cards under this could be tokens, or make them. {fixes}")
        elif first.section != MAIN and not is_whole and (start := next(strays, None)) is not None:
            fixes = "If they are to be dealt, move them above it. If not, delete this line."
            yield from _either_way(rest[start:], f"The cards under this could be more of the {first.section}. {fixes}")


def other_sections(groups: list[Group], entries: list[Entry], totals: Collection[int]) -> Iterator[Doubt]:
    """An unknown heading is a group of the deck, unless something suggests that it starts a section."""
    chapters = list(split_before(groups, lambda group: bool(group.title) or opens_with_a_bare_line(group)))
    main = next((own for own, *_ in chapters if own.title and own.title.section == MAIN and own.entries), None)
    sizes, alike, first = sizes_of(entries, {}), list[Doubt](), dealt(entries)[:1]
    is_spoilt = not meets(sizes, totals) and any(total < sizes[MAIN] for total in totals)
    for chapter in chapters:
        head, own, text = chapter[0], dealt(_entries_in(chapter)), tidied(chapter[0].line.text)
        if not own or not (opens_with_a_bare_line(head) or (head.title and not head.title.is_known)):
            continue
        doubt = Doubt(
            head.line, f"The cards under this could be a section of their own. {_IF_A_SECTION}", own, _ELSEWHERE
        )
        names_a_section = re.fullmatch(r"(?:\S+ ){1,2}deck", words_of(text)) or _is_misspelt(text)
        if (own[:1] != first and names_a_section) or (is_spoilt and head.title and not head.title.number):
            yield doubt
        elif main and not is_comment(text) and _style_of(text) == _style_of(tidied(main.line.text)):
            alike.append(doubt)
    yield from (doubt._replace(entries=[entry for each in alike for entry in each.entries]) for doubt in alike[:1])
    if slip := next((entry for entry in dealt(entries)[1:] if entry.is_bare and _is_misspelt(entry.name)), None):
        raise slip.line.refusal('This nearly spells a section. Correct it or, if it is a card, put "1 " before it.')


def _is_misspelt(text: str) -> bool:
    words = words_of(text)
    return len(words) > 6 and bool(
        get_close_matches(words, [each for each in _OTHER_SECTIONS if each[0] == words[0]], 1, 0.88)
    )


def _style_of(text: str) -> str:
    return re.sub(r"[\w ]|\([0-9]+\)", "", text)


def last_block(groups: list[Group], entries: list[Entry], totals: Collection[int]) -> Iterator[Doubt]:
    """MTGO marks its sideboard with nothing but a blank line."""
    *earlier, last = [group for group in groups if group.entries] or groups
    if not last.follows_a_gap or dealt(last.entries) != last.entries or sizes_of(entries, {})[SIDEBOARD]:
        return
    size = cards_in(last.entries)
    above, has_one_gap = cards_in(dealt(entries)) - size, not any(group.follows_a_gap for group in earlier[1:])
    if last.title:
        could_be = size <= _LARGEST_SIDEBOARD and not last.title.is_known and above in USUAL_SIZES[3:]
    elif size > _LARGEST_SIDEBOARD:
        could_be = has_one_gap and above in _LIMITED and not any(entry.is_bare for entry in last.entries)
    elif above + size not in totals and above in (_LIMITED.start, *_BEFORE_A_SIDEBOARD * has_one_gap):
        could_be = False
        for entry in last.entries:
            entry.section = SIDEBOARD
    else:
        could_be = above >= _LIMITED.start
    if could_be:
        fixes = 'Put a line "Sideboard" above the first card that is not in the deck, or delete the blank line.'
        yield Doubt(last.line, f"The last {size} cards could be a sideboard. {fixes}", last.entries, SIDEBOARD)
