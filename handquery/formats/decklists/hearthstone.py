"""Hearthstone's pasted text: the cards stand in comments, as `# 2x (1) Name`, above a deck code."""

import re
from collections.abc import Iterator

from handquery.formats.decklists.card_lines import tidied
from handquery.formats.decklists.entries import MAIN, SIDEBOARD, Entry, Warn, as_copies, as_name
from handquery.formats.files import Line

_CARD = re.compile(r"# ?([0-9]+) ?x \([0-9]+\) (.+)")
_DECK_CODE = re.compile(r"[A-Za-z0-9+/=]{12,}")
_INDENTED = re.compile(r'"?#\s{2}')  # under the card that brings it into play


def recognises(lines: list[Line]) -> bool:
    texts = [text for line in lines if (text := tidied(line.text))]
    return any(map(_CARD.fullmatch, texts)) and all(text[0] == "#" or _DECK_CODE.fullmatch(text) for text in texts)


def entries(lines: list[Line], warn: Warn) -> Iterator[Entry]:
    has_cards = has_ended = False
    for line in lines:
        text = tidied(line.text)
        if card := _CARD.fullmatch(text):
            if has_ended:
                raise line.refusal("A second deck starts here. Give one deck a file.")
            section = SIDEBOARD if has_cards and _INDENTED.match(line.text) else MAIN
            yield Entry(line, section, as_copies(line, card[1]), as_name(line, card[2]))
            has_cards = True
        elif re.match(r"# ?[0-9]+ ?x ", text):
            raise line.refusal('This card has no cost. Write it as in "# 2x (1) Name".')
        elif _DECK_CODE.fullmatch(text):
            has_ended = has_cards
