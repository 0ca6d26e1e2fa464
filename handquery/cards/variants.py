"""Plain names. "Sparkit" finds "Sparkit ABC 25" and "Sparkit DEF 27", and "Low Jab" finds it in every colour."""

from collections.abc import Container
from typing import NamedTuple

from more_itertools import map_reduce

from handquery.cards.card import Card
from handquery.formats.notation import folded
from handquery.formats.printings import COLOURS, plain_name


class PlainNames(NamedTuple):
    spellings: dict[str, str]  # from each folded way to write a card, to its name or its plain name
    families: dict[str, frozenset[str]]  # from each plain name, to the names that it finds


def plain_names(cards: list[Card], taken: Container[str]) -> PlainNames:
    """A plain name that is `taken`, as a name or a tag, keeps that meaning unless the variants carry it as a tag."""
    names = {folded(card.name): card.name for card in cards}
    coloured = {folded(f"{card.name} ({colour})"): card.name for card in cards for colour in card.tags & COLOURS}
    found = PlainNames(coloured | names, {})
    variants = [card for card in cards if plain_name(card.name) != card.name]
    for key, family in map_reduce(variants, lambda card: folded(plain_name(card.name))).items():
        if key not in taken or (key in names and all(key in map(folded, card.tags) for card in family)):
            plain = found.spellings.setdefault(key, plain_name(family[0].name))
            found.families[plain] = frozenset(card.name for card in family) | ({plain} if key in names else set())
    return found
