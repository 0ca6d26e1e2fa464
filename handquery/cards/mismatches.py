"""Warnings for a function that compares cards with what no card of the deck has, as in `c.name == "forest"`.

Python calls such a comparison false without a word, so the count would be a plausible wrong number.
"""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum
from itertools import islice, pairwise
from typing import Any

from handquery.cards.card import NOTATED, Card
from handquery.cards.ranks import ACE, NO_RANK_ONE, NamesCards, Rank, Suit, rank_or_suit
from handquery.cards.variants import PlainNames
from handquery.errors import near_misses, quoted
from handquery.formats.notation import JOKER_NAME, folded
from handquery.functions.guards import GuardedFunction
from handquery.functions.trust import warn
from handquery.functions.written import Written

_MOST_LOOKED_AT, _MOST_COMPARED, _REMEMBERED = 200, 5_000, 512
_NEARLY = 0.85
_NOTATED = frozenset(map(folded, NOTATED))


class Mismatches:
    """For one deck. A scan may make the same function for every hand, so what was found is remembered."""

    def __init__(self, cards: Mapping[str, Card], plain: PlainNames) -> None:
        self._cards, self._plain = cards, plain
        self._found: dict[tuple[int, ...], tuple[str | None, object]] = {}

    def warn_of(self, function: GuardedFunction) -> None:
        makeup = function.makeup()
        if (key := tuple(map(id, makeup))) not in self._found:
            if len(self._found) >= _REMEMBERED:
                self._found.clear()
            bodies = [body for each in function.with_helpers() if (body := Written.of(*each))]
            self._found[key] = next(self._warnings(bodies), None), makeup  # which keeps its ids
        if warning := self._found[key][0]:
            warn(warning)

    def _warnings(self, bodies: list[Written]) -> Iterator[str]:
        cards = self._cards
        if any(body.takes_whole("name") for body in bodies):
            # Names are gathered and passed on before they are compared, so any of its texts may be meant as one.
            yield from _of_plain_names(_texts(v for body in bodies for v in body.kept_values()), self._plain)
        matches = [match for body in bodies for match in body.matched_with("name")]
        names = [value for value, by in matches if by == "==" or type(value) is not str]
        yield from _of_words(names, "name", cards)
        if tags := [value for body in bodies for value in body.sought_in("tags")]:
            yield from _of_words(tags, "tag", sorted({tag for card in cards.values() for tag in card.tags}))
        for body in bodies:
            yield from _of_one_function(body, cards)
        yield from _of_text_keys(bodies, cards)


def _of_one_function(body: Written, cards: Mapping[str, Card]) -> Iterator[str]:
    for value, by in body.matched_with("tags"):
        if by == "==" and type(value) in (str, list, tuple):
            yield 'c.tags is a set, and never equals text or a list. Write "land" in c.tags.'
    for attribute, kind in ("rank", Rank), ("suit", Suit):
        is_read = {attribute, f"{attribute}s"} & body.names
        if is_read and {type(getattr(card, attribute)) for card in cards.values()} - {type(None)} == {kind}:
            yield from _of_standard(body, attribute)


def _of_words(values: list[object], kind: str, known: Collection[str]) -> Iterator[str]:
    """A list of words may serve many decks, so it gets a warning only if one is nearly right."""
    from difflib import get_close_matches

    texts = _texts(values)
    unknown = sorted({text for text in texts if text not in known} - {JOKER_NAME})
    others = {folded(word): word for word in known if word not in texts} if unknown else {}
    is_notated, is_small = not _NOTATED.isdisjoint(others), len(unknown) * len(others) <= _MOST_COMPARED
    for text in unknown:
        wanted = folded(text).replace("10", "t") if is_notated else folded(text)
        close = [wanted] if wanted in others else get_close_matches(wanted, others, 1, _NEARLY) if is_small else []
        if close:
            yield f"No card of this deck has the {kind} {quoted(text)}. Did you mean {quoted(others[close[0]])}?"
    if set(texts) == set(unknown) and (lone := [value for value in values if type(value) is str]):
        yield f"No card of this deck has the {kind} {quoted(lone[0])}. {near_misses(lone[0], known)}"


def _of_plain_names(texts: list[str], plain: PlainNames) -> Iterator[str]:
    for text in texts:
        name = plain.spellings.get(folded(text), "")
        found = plain.families.get(name) or {name}
        if folded(text) in plain.aliases and (missed := sorted(found - set(texts))):
            yield (
                f"c.name is {quoted(missed[0])} for a card that {quoted(text)} finds, so the two are not equal. "
                f"Write c in CardSet({text!r}), or h.count({text!r})."
            )


def _of_standard(body: Written, attribute: str) -> Iterator[str]:
    """Text in a list or a tuple is left alone, since a rank or suit is asked whether it equals that, and refuses."""
    matches = list(body.matched_with(attribute))
    knows_the_ace = any(isinstance(each := body.value(node), int) and each == ACE for node in body.nodes)
    for value in [*(value for value, _ in matches), *body.sought_in(f"{attribute}s")]:
        numbers = [int(item) for item in _items(value) if isinstance(item, int)]
        if attribute == "rank" and 1 in numbers and ACE not in numbers and not knows_the_ace:
            yield NO_RANK_ONE
        if type(value) in (set, dict) and value and all(type(item) is str and _meaning(item) for item in _items(value)):
            yield _of_text(attribute, min(_texts([value])))
    if any(by == "is" and isinstance(value, NamesCards) and not isinstance(value, Enum) for value, by in matches):
        yield f"A {attribute} is never a set of cards. Write `c in RED`."
    for value, by in body.matched_with(f"{attribute}s"):
        ranks: list[Any] = [item for item in _items(value) if isinstance(item, int | Suit)]
        if by == "==" and (type(value) is list or any(a < b for a, b in pairwise(ranks) if type(a) is type(b))):
            yield f"h.{attribute}s is a tuple, highest first, and equals no list and no other order. Write it so."
    if body.zips("ranks", "suits"):
        yield "h.ranks and h.suits are each sorted on their own. Write (c.rank, c.suit) for c in h."


def _of_text_keys(bodies: list[Written], cards: Mapping[str, Card]) -> Iterator[str]:
    """As in `Counter(c.suit for c in h)["hearts"]`, or `{c.rank for c in h} == {"A", "K"}`."""
    names = {name for body in bodies for name in body.names}
    is_formatted = any(isinstance(node, ast.JoinedStr) for body in bodies for node in body.nodes)
    if is_formatted or names & {"name", "str", "repr", "get"} or not cards.keys() <= NOTATED.keys():
        return
    for text, is_subscript in (key for body in bodies for key in body.text_keys()):
        is_key = not is_subscript or ("Counter" in names and len(text) > 2)
        if is_key and (meant := _meaning(text)) and names & {meant, f"{meant}s"}:
            yield _of_text(meant, text)


def _meaning(text: str) -> str:
    """Whether it spells a "rank", a "suit" or nothing."""
    meant = rank_or_suit(text)
    return "" if meant is None else type(meant).__name__.lower()


def _of_text(attribute: str, text: str) -> str:
    return f"A {attribute} never matches the text {text!r}. Write {rank_or_suit(text)!r}, without quotes."


def _texts(values: Iterable[object]) -> list[str]:
    return [item for value in values for item in _items(value) if type(item) is str]


def _items(value: object) -> Iterable[object]:
    if type(value) in (tuple, list, set, frozenset, dict):
        return islice(value, _MOST_LOOKED_AT)  # type: ignore[call-overload,no-any-return]
    return [value]
