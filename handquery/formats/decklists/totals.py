"""Entries added up to a deck."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from more_itertools import map_reduce
from toolz import keyfilter

from handquery.formats.decklists.doubts import sizes_of
from handquery.formats.decklists.entries import MAIN, Entry, dealt
from handquery.formats.notation import folded
from handquery.formats.printings import colour_of, plain_name, pokemon_name


class Decklist(NamedTuple):
    format: str | None  # None for plain text
    copies: dict[str, int]
    tags: dict[str, list[str]]
    left_out: dict[str, int]  # how many cards stand in each other section


def added_up(entries: list[Entry], format_name: str | None) -> Decklist:
    cards = dealt(entries)
    format_name = format_name or ("text with categories" if any(entry.categories for entry in cards) else None)
    found = Decklist(format_name, Counter(), defaultdict(list), keyfilter(MAIN.__ne__, sizes_of(entries, {})))
    variants = map_reduce(cards, lambda entry: folded(plain_name(entry.name)), lambda entry: folded(entry.name), set)
    spellings: dict[str, str] = {}
    for entry in cards:
        plain = plain_name(entry.name)
        name = plain if colour_of(entry.name) and len(variants[folded(plain)]) == 1 else entry.name
        name = spellings.setdefault(folded(name), name)
        found.copies[name] += entry.copies
        shorter = pokemon_name(name) if entry.is_pokemon else plain_name(name)
        other = f"{name} ({colour_of(entry.name)})" if folded(name) != folded(entry.name) else shorter
        for tag in [*_tags(entry, variants), *({other} - {name})]:  # its other spelling is kept as a tag
            found.tags[tag].append(name)
    return found


def _tags(entry: Entry, variants: dict[str, set[str]]) -> Iterator[str]:
    """A category that is also a card's name is dropped, so that the name still finds the card."""
    yield from filter(folded, entry.tags)
    yield from (each for each in [*entry.categories, colour_of(entry.name)] if each and folded(each) not in variants)
