"""Entries added up to a deck."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from more_itertools import map_reduce, split_before

from handquery.formats.decklists.entries import MAIN, Entry, cards_in
from handquery.formats.decklists.titles import is_card_type
from handquery.formats.notation import folded
from handquery.formats.printings import colour_of, plain_name, pokemon_name

_TOTALS = ("cards", "total", "cards total", "total cards")


class Decklist(NamedTuple):
    format: str | None  # None for plain text
    copies: dict[str, int]
    tags: dict[str, list[str]]
    left_out: dict[str, int]  # how many cards stand in each other section


def added_up(entries: list[Entry], format_name: str | None) -> Decklist:
    dealt = without_sums([entry for entry in entries if entry.section == MAIN])
    format_name = format_name or ("text with categories" if any(entry.categories for entry in dealt) else None)
    found = Decklist(format_name, Counter(), defaultdict(list), Counter())
    variants = map_reduce(dealt, lambda entry: folded(plain_name(entry.name)), lambda entry: folded(entry.name), set)
    spellings: dict[str, str] = {}
    for entry in dealt:
        plain = plain_name(entry.name)
        name = plain if colour_of(entry.name) and len(variants[folded(plain)]) == 1 else entry.name
        name = spellings.setdefault(folded(name), name)
        found.copies[name] += entry.copies
        shorter = pokemon_name(name) if entry.is_pokemon else plain_name(name)
        other = f"{name} ({colour_of(entry.name)})" if folded(name) != folded(entry.name) else shorter
        for tag in [*_tags(entry, variants), *({other} - {name})]:  # its other spelling is kept as a tag
            found.tags[tag].append(name)
    for entry in entries:
        if entry.section != MAIN:
            found.left_out[entry.section] += entry.copies
    return found


def _tags(entry: Entry, variants: dict[str, set[str]]) -> Iterator[str]:
    """A category that is also a card's name is dropped, so that the name still finds the card."""
    yield from filter(folded, entry.tags)
    yield from (each for each in [*entry.categories, colour_of(entry.name)] if each and folded(each) not in variants)


def without_sums(entries: list[Entry]) -> list[Entry]:
    """Lines such as "60 Cards" and "24 Lands" are no cards if others add up to them."""
    cards = [entry for entry in entries if folded(entry.name) not in _TOTALS] or entries
    groups = list(split_before(cards, lambda entry: is_card_type(entry.name)))
    if len(groups) > 1 and all(first.copies == cards_in(rest) for first, *rest in groups):
        cards = [entry for _, *rest in groups for entry in rest]
    size = cards_in(cards)
    others = [each for each in entries if folded(each.name) in _TOTALS and each.copies != size and cards is not entries]
    return cards + others
