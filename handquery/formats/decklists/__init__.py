"""Decklists. The format is told from the text; its reader gives plain entries; the entries add up to a deck.

To add a format, write a module with `recognises(lines)` and `entries(lines)`, and list it in `_FORMATS`.
"""

import re
from collections.abc import Iterable, Iterator

from handquery.errors import CardError
from handquery.formats.decklists import forge, hearthstone, markup, one_piece, pokemon, table, text
from handquery.formats.decklists.entries import within_limits
from handquery.formats.decklists.totals import Decklist, added_up
from handquery.formats.files import GARBLED, Line, checked, ungarbled

_MAX_CHARACTERS = 5_000_000

# The first that recognises the text reads it.
_FORMATS = {
    "XML": markup,
    "CSV": table,
    "Forge": forge,
    "Hearthstone": hearthstone,
    "Pokémon": pokemon,
    "One Piece": one_piece,
}
# These are plain text, and are only named, so that a user can see what the list was taken for.
_MARKS = {"FaBrary": r'"?(?i:arena|deck) cards\b', "XMage or Workstation": r'"?(?:LAYOUT MAIN:|[0-9]+ +\[[^][]*\] )'}


def read_decklist(given: Iterable[Line], source: str) -> Decklist:
    lines = list(_held(given))
    name, reader = next(((name, each) for name, each in _FORMATS.items() if each.recognises(lines)), (None, text))
    name = name or next(
        (name for name, mark in _MARKS.items() if any(re.match(mark, each.text) for each in lines)), None
    )
    entries = list(within_limits(reader.entries(lines)))
    if garbled := next((entry for entry in entries if ungarbled(entry.line.text)), None):
        raise garbled.line.refusal(GARBLED)
    decklist = added_up(entries, name)
    if not any(decklist.copies.values()):
        raise CardError(f'{source} has no cards in its main deck. Write lines such as "4 Forest", under "Deck".')
    return decklist


def _held(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with no two blank ones in a row, unless they are too many to be a decklist."""
    size, was_blank = 0, True
    for line in lines:
        if line.text or not was_blank:
            size += max(len(line.text), 50)
            yield checked(line)
        if size > _MAX_CHARACTERS:
            raise line.refusal("This is too long for a decklist. Give one deck a file.")
        was_blank = not line.text
