"""XMage, Magic Workstation and Deckstats: text with `4 [SET:11] Name`, and XMage's settings around it."""

import re

from handquery.formats.decklists import text
from handquery.formats.decklists.entries import Entry, Warn
from handquery.formats.files import Line

_SETTING = re.compile(r'"?(?:NAME|AUTHOR|LAYOUT MAIN|LAYOUT SIDEBOARD):')
_CARD = re.compile(r'"?[0-9]+ +\[[^][]*\] ')


def recognises(lines: list[Line]) -> bool:
    return any(_SETTING.match(line.text) or _CARD.match(line.text) for line in lines)


def entries(lines: list[Line], warn: Warn) -> list[Entry]:
    return text.entries([line for line in lines if not _SETTING.match(line.text)], warn)
