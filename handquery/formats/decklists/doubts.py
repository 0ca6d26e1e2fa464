r"""The one rule for a list that could mean several things.

List the readings of the doubtful lines. If a total that the list states singles one out, take it. If not, and a usual
deck size does, take that. Otherwise refuse. Here the last block is dealt, since 48 cards are no deck:

>>> len(Deck.parse("48 Elf\n\n12 Forest")), len(Deck.parse("60 Elf\n\n12 Forest"))
(60, 60)
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from more_itertools import map_reduce, powerset

from handquery.formats.decklists.entries import COMMANDER, MAIN, Entry, cards_in
from handquery.formats.files import Line

USUAL_SIZES = (30, 40, 50, 60, 80, 98, 99, 100)
NO_CARD = ""  # the section of a line that turns out to list none
_MOST_DOUBTS = 8


class Doubt(NamedTuple):
    """Either all of the entries are dealt, or none. Without entries, the list is believed only if its size is."""

    line: Line
    message: str  # the cause, and the edit that settles it
    entries: Sequence[Entry] = ()
    section: str = NO_CARD  # of the entries, if they are not dealt


def settled(entries: list[Entry], doubts: list[Doubt], totals: Collection[int]) -> list[Entry]:
    forks = [doubt for doubt in doubts if doubt.entries]
    readings = [
        {e: doubt.section for doubt in reversed(some) for e in doubt.entries} for some in powerset(forks[:_MOST_DOUBTS])
    ]
    sizes = {frozenset(reading): (reading, sizes_of(entries, reading)) for reading in readings}
    left, is_backed = list(sizes.values()), not doubts
    tests: list[Callable[[Counter[str]], bool]] = [
        lambda own: meets(own, totals),
        lambda own: own[MAIN] in USUAL_SIZES and (meets(own, totals) or not totals or len(forks) < 2),
        lambda own: own[MAIN] in totals,
    ]
    for test in tests:
        if passing := [(reading, own) for reading, own in left if test(own)]:
            left, is_backed = passing, True
    if len(left) > 1 or not is_backed or len(forks) > _MOST_DOUBTS:
        are_open = (each for each in forks if len({each.entries[-1] in reading for reading, _ in left}) > 1)
        doubt = next(are_open, [*forks, *doubts][0])
        raise doubt.line.refusal(doubt.message)
    for entry, section in left[0][0].items():
        entry.section = section
    return [entry for entry in entries if entry.section != NO_CARD]


def sizes_of(entries: list[Entry], reading: dict[Entry, str]) -> Counter[str]:
    """The cards in each section. A reading has the entries that are not dealt after all, each with its section."""
    return Counter(map_reduce(entries, lambda entry: reading.get(entry, entry.section), reducefunc=cards_in))


def meets(sizes: Counter[str], totals: Collection[int]) -> bool:
    """A total may take in the commander, or every section."""
    return bool({sizes[MAIN], sizes[MAIN] + sizes[COMMANDER], sizes.total() - sizes[NO_CARD]}.intersection(totals))
