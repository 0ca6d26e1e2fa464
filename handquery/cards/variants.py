"""Plain names. "Sparkit" finds "Sparkit ABC 25" and "Sparkit DEF 27", and "Low Jab" finds it in every colour.

A decklist's card carries its other spelling as a tag, so that it is known wherever the card goes: "Sparkit ABC 25"
has the tag "Sparkit". A card listed in one colour alone is the other way round: "Kick" has the tag "Kick (red)".
"""

from collections import Counter
from typing import NamedTuple

from more_itertools import map_reduce

from handquery.cards.card import Card, make_card
from handquery.formats.notation import folded
from handquery.formats.printings import colour_of, plain_name, pokemon_name


class PlainNames(NamedTuple):
    spellings: dict[str, str]  # from each folded way to write a card, to its name or its plain name
    families: dict[str, frozenset[str]]  # from each plain name, to the names that it finds
    aliases: set[str]  # the folded tags that are read as names


def full_name(card: Card) -> str:
    return next((tag for tag in sorted(card.tags) if colour_of(tag) and plain_name(tag) == card.name), card.name)


def shown_tags(card: Card) -> list[str]:
    """Less those that reading its full name would give it."""
    full = full_name(card)
    implied = {full, plain_name(full), colour_of(full)} if plain_name(full) != full else set()
    return sorted(card.tags - implied)


def plain_names(cards: list[Card]) -> PlainNames:
    names = {folded(card.name): card.name for card in cards}
    coloured = {folded(full_name(card)): card.name for card in cards if full_name(card) != card.name}
    found = PlainNames(coloured | names, {}, coloured.keys() - names.keys())
    carriers = Counter(folded(tag) for card in cards for tag in card.tags)
    variants = [card for card in cards if card.tags and card.name != pokemon_name(card.name) in card.tags]
    for key, family in map_reduce(variants, lambda card: folded(pokemon_name(card.name))).items():
        if carriers[key] == len(family):  # or the user has made it a tag of other cards too
            plain = found.spellings.setdefault(key, pokemon_name(family[0].name))
            found.families[plain] = frozenset(card.name for card in family) | ({plain} if key in names else set())
            found.aliases.add(key)
    return found


def with_colours_apart(counts: list[tuple[Card, int]]) -> list[tuple[Card, int]]:
    """For joining decks: a card takes its colour into its name once another colour of it is there."""
    variants = map_reduce((full_name(card) for card, _ in counts), lambda name: folded(plain_name(name)), folded, set)

    def apart(card: Card) -> Card:
        if (full := full_name(card)) == card.name or len(variants[folded(card.name)]) == 1:
            return card
        return make_card(full, {}, card.tags - {full} | {card.name})

    return [(apart(card), copies) for card, copies in counts]
