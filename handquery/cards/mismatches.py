"""Warnings for a function that compares cards with what no card of the deck has, as in `c.name == "forest"`.

Python calls such a comparison false without a word, so the count would be a plausible wrong number.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from types import CodeType

from handquery.cards.card import NOTATED, Card
from handquery.cards.ranks import ACE, Rank, Suit, rank_or_suit
from handquery.cards.variants import PlainNames
from handquery.errors import quoted
from handquery.formats.notation import folded
from handquery.functions.bytecode import equates_with_a_list, matched_with, sought_in, steps_of, takes_whole
from handquery.functions.guards import GuardedFunction
from handquery.functions.trust import warn

_MOST_LOOKED_AT = 200
_NEARLY = 0.85
_NOTATED = frozenset(map(folded, NOTATED))

Variables = Mapping[str, object]


def warn_of_mismatches(function: GuardedFunction, cards: Mapping[str, Card], plain: PlainNames) -> None:
    codes = list(function.codes())
    doubts = [doubt for code, variables in codes for doubt in _of_one_code(code, variables, cards)]
    if any(takes_whole(code, "name") for code, _ in codes):
        # Names are gathered and passed on before they are compared, so any of its texts may be meant as one.
        values = (step.value(variables) for code, variables in codes for step in steps_of(code))
        doubts += _of_plain_names(_texts(values), cards, plain)
    for doubt in doubts[:1]:
        warn(doubt)


def _of_one_code(code: CodeType, variables: Variables, cards: Mapping[str, Card]) -> Iterator[str]:
    for text in _texts(matched_with(code, "name", variables)):
        yield from _of_word(text, "name", cards)
    for text in _texts(sought_in(code, "tags", variables)):
        yield from _of_word(text, "tag", {tag for card in cards.values() for tag in card.tags})
    for attribute, kind in ("rank", Rank), ("suit", Suit):
        for value in matched_with(code, attribute, variables):
            if all(isinstance(getattr(card, attribute), kind | None) for card in cards.values()):
                yield from _of_standard(attribute, value)
        if equates_with_a_list(code, f"{attribute}s"):
            yield f"h.{attribute}s is a tuple, and never equals a list. Write round brackets, highest first."


def _of_word(text: str, kind: str, known: Iterable[str]) -> Iterator[str]:
    """A word that is like none of the deck's may be meant for another deck."""
    from difflib import get_close_matches

    if text not in known:
        spelt = {folded(word): word for word in known}
        wanted = folded(text).replace("10", "t") if spelt.keys() & _NOTATED else folded(text)
        if close := get_close_matches(wanted, spelt, 1, _NEARLY):
            yield f"No card of this deck has the {kind} {quoted(text)}. Did you mean {quoted(spelt[close[0]])}?"


def _of_plain_names(texts: list[str], cards: Mapping[str, Card], plain: PlainNames) -> Iterator[str]:
    for text in texts:
        name = plain.spellings.get(folded(text), "")
        found = plain.families.get(name) or {name}
        if folded(text) in plain.aliases and (missed := sorted(found - set(texts))):
            yield (
                f"c.name is {quoted(missed[0])} for a card that {quoted(text)} finds, so the two are not equal. "
                f"Write c in CardSet({text!r}), or h.count({text!r})."
            )


def _of_standard(attribute: str, value: object) -> Iterator[str]:
    items = list(_items(value))
    numbers = [int(item) for item in items if isinstance(item, int)]
    if attribute == "rank" and 1 in numbers and ACE not in numbers:
        yield "No card has the rank 1: an ace is 14. Write ACE."
    # A list or a tuple is searched by ==, where the rank or suit itself refuses text.
    elif type(value) in (set, dict):
        meant = [rank_or_suit(item) if type(item) is str else None for item in items]
        if meant and all(each is not None for each in meant):
            yield f"A {attribute} never matches the text {items[0]!r}. Write {meant[0]!r}, without quotes."


def _texts(values: Iterable[object]) -> list[str]:
    return [item for value in values for item in _items(value) if type(item) is str]


def _items(value: object) -> Iterable[object]:
    if type(value) in (tuple, list, set, frozenset, dict):
        return islice(value, _MOST_LOOKED_AT)  # type: ignore[call-overload,no-any-return]
    return [value]
