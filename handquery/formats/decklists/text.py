"""A card a line, under titles: what people type, and what Arena, MTGO, `.ydk` files and most sites export."""

import re

from handquery.formats.decklists import doubtful_groups, doubtful_lines
from handquery.formats.decklists.doubts import settled
from handquery.formats.decklists.entries import Entry, dealt
from handquery.formats.decklists.groups import Group, groups_of
from handquery.formats.files import Line

_PRINTED = re.compile(r"# [0-9,]+ cards?(?:, read as .+| \(left out: .+)?")  # a deck's own names follow, marks and all


def entries(lines: list[Line]) -> list[Entry]:
    is_printed = any(_PRINTED.fullmatch(line.text) for line in lines[:1])
    groups = groups_of(lines or [Line("", 1, "")], keeps_marks=is_printed)
    if is_printed and not any(group.title for group in groups[2:]):
        return [entry for group in groups for entry in group.entries]
    return without_doubts(groups)


def without_doubts(groups: list[Group]) -> list[Entry]:
    doubts = [*doubtful_groups.miscounted(groups), *doubtful_groups.left_out(groups)]
    found = [entry for group in groups for entry in group.entries]
    totals, of_totals = doubtful_lines.totals(groups, found)
    listed = [entry for group in groups for entry in group.entries]
    doubts += [*of_totals, *doubtful_lines.titles(groups, dealt(listed)), *doubtful_lines.sums(dealt(listed))]
    doubts += [
        *doubtful_groups.other_sections(groups, listed, totals),
        *doubtful_groups.last_block(groups, listed, totals),
    ]
    doubtful_lines.check_comments(found)
    return settled(found, sorted(doubts, key=lambda doubt: doubt.line.number), totals)
