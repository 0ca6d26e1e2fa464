"""One Piece: `4xOP01-016`. The leader, which is never drawn, is listed like any card."""

import re

from handquery.formats.decklists import text
from handquery.formats.decklists.entries import MAIN, Entry, cards_in
from handquery.formats.files import Line

_COUNT = re.compile(r'^("?[0-9]+x)(?=[A-Z]+[0-9]*-[0-9])')
_CODE = re.compile(r"\bOP[0-9]{2}-[0-9]{3}\b")
_DECK_AND_LEADER = 51


def recognises(lines: list[Line]) -> bool:
    return any(_COUNT.match(line.text) or _CODE.search(line.text) for line in lines)


def entries(lines: list[Line]) -> list[Entry]:
    found = text.entries([line._replace(text=_COUNT.sub(r"\1 ", line.text)) for line in lines])
    singles = [entry for entry in found if entry.copies == 1 and not entry.is_bare]
    if cards_in(entry for entry in found if entry.section == MAIN) == _DECK_AND_LEADER and singles:
        if singles[0] is not found[0] and len(singles) > 1:
            raise singles[-1].line.refusal("One of these 51 cards is the leader. Put its line first.")
        singles[0].section = "leader"
    return found
