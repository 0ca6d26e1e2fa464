"""Hearthstone's pasted text: the cards stand in comments, as `# 2x (1) Name`, above a deck code."""

import re
from collections.abc import Iterator

from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.entries import MAIN, SIDEBOARD, Entry, as_copies, as_name
from handquery.formats.files import Line

_CARD = re.compile(r"# ?([0-9]+) ?x \([0-9]+\) (.+)")
_DECK_CODE = re.compile(r"[A-Za-z0-9+/=]{12,}")
_INDENTED = re.compile(r'"?#\s{2}')  # under the card that brings it into play


def recognises(lines: list[Line]) -> bool:
    texts = [text for line in lines if (text := tidied(line.text))]
    return any(map(_CARD.fullmatch, texts)) and all(text[0] == "#" or _DECK_CODE.fullmatch(text) for text in texts)


def entries(lines: list[Line]) -> Iterator[Entry]:
    cards = [line for line in lines if re.match(r"# ?[0-9]+ ?x ", tidied(line.text))]
    codes = [line.number for line in lines if _DECK_CODE.fullmatch(tidied(line.text)) and line.number > cards[0].number]
    for line in cards:
        if codes and line.number > codes[0]:
            raise line.refusal("A second deck starts here. Give one deck a file.")
        if not (card := _CARD.fullmatch(tidied(line.text))):
            raise line.refusal('This card has no cost. Write it as in "# 2x (1) Name".')
        section = SIDEBOARD if line is not cards[0] and _INDENTED.match(line.text) else MAIN
        yield Entry(line, section, as_copies(line, card[1]), as_name(line, card[2]))
