"""Deals: several named hands from one deck."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NoReturn

from handquery.basics.terminal import printable
from handquery.cards.deck import STANDARD, Deck, moves_of, stock_of, when_dealt
from handquery.cards.gone import blind_to, gone_back
from handquery.cards.hand import Hand, HandLike, cards_of, hand_of
from handquery.cards.views import merged
from handquery.errors import CardError, ExpressionError, QueryError, near_misses, quoted
from handquery.formats.diagrams import SEATS, deal_diagram
from handquery.functions.recording import Observer, Recorder, View


class UnknownPartError(QueryError, AttributeError, KeyError):
    __str__ = QueryError.__str__


class Deal:
    """Several hands from one deck. Each part is a `Hand`, and `.cards` is all of them together.

    >>> dealt = Deal(hole="Ah Ad", board="Kc 7d 2s")
    >>> dealt.hole, dealt["board"], len(dealt.cards)
    (Hand('Ah Ad'), Hand('Kc 7d 2s'), 5)
    """

    __slots__ = ("_deck", "_parts")

    def __init__(self, deck: Deck = STANDARD, **parts: HandLike) -> None:
        check_part_names(parts)
        deck = when_dealt(deck, repeats=stock_of(deck).repeats)
        self._deck, self._parts = deck, {name: Hand(cards, deck) for name, cards in parts.items()}
        check_dealt_once(self._parts, deck)

    @property
    def cards(self) -> Hand:
        """Every card dealt, as one hand, but for those that were thrown away.

        >>> Deal(hole="Ah Ad", turn="Kc").cards
        Hand('Ah Ad Kc')
        """
        kept = [cards_of(hand) for part, hand in self._parts.items() if part not in moves_of(self._deck).thrown]
        return blind_to(gone_back(self._deck, self._parts), hand_of(merged(kept), self._deck))

    def __getitem__(self, part: str) -> Hand:
        if part not in self._parts:
            raise unknown_part(part, self._parts)
        return self._parts[part]

    def __getattr__(self, part: str) -> Hand:
        if part.startswith("_"):
            raise AttributeError(part)
        return self[part]

    def __dir__(self) -> list[str]:
        return ["cards", *self._parts]

    def __iter__(self) -> NoReturn:
        raise ExpressionError("A deal is several hands. Write d.cards for all of its cards, or name one part.")

    def __contains__(self, cards: object) -> NoReturn:
        self.__iter__()

    def __eq__(self, other: object) -> bool:
        return self._parts == other._parts if isinstance(other, Deal) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self._parts.values()))

    def __repr__(self) -> str:
        return f"Deal({', '.join(f'{name}={str(hand)!r}' for name, hand in self._parts.items())})"

    def __str__(self) -> str:
        width = max(map(len, self._parts), default=0)
        return printable("\n".join(f"{name:{width}}  {hand}".rstrip() for name, hand in self._parts.items()))

    def _repr_html_(self) -> str:
        if self._parts.keys() == set(SEATS) and self._deck is STANDARD:
            text = deal_diagram({seat: [card.name for card in hand] for seat, hand in self._parts.items()})
            red = re.sub("[♥♦]", r'<span style="color:#d22">\g<0></span>', text)
            return f'<pre style="font-size:1.1em;line-height:1.25">{red}</pre>'
        cell = '<tr><th>{}</th><td style="text-align:left">{}</td></tr>'
        return f"<table>{''.join(cell.format(escape(n), h._repr_html_()) for n, h in self._parts.items())}</table>"

    def __reduce__(self) -> tuple[Any, ...]:
        return deal_of, (self._parts, self._deck)


class Played(Deal):
    """A deal that also knows which option each choice took, by its place among the options."""

    __slots__ = ("_taken",)

    def __init__(self, dealt: Deal, taken: Mapping[Any, int]) -> None:
        self._parts, self._deck, self._taken = dealt._parts, dealt._deck, taken

    def __reduce__(self) -> tuple[Any, ...]:
        return Played, (deal_of(self._parts, self._deck), self._taken)


def deal_of(parts: dict[str, Hand], deck: Deck) -> Deal:
    """A deal of hands that are known to fit in the deck together."""
    deal = object.__new__(Deal)
    deal._parts, deal._deck = parts, deck
    return deal


def parts_of(item: Hand | Deal) -> dict[str, Hand]:
    """A deal's hands by name. A lone hand is one part without a name."""
    return item._parts if isinstance(item, Deal) else {"": item}


def deck_of(item: Hand | Deal) -> Deck:
    return item._deck


def recording(item: Hand | Deal, observer: Observer) -> Hand | Deal:
    """The same cards, which report to the observer how they are read."""
    deck, parts = deck_of(item), parts_of(item).items()
    hands = {part: hand_of(Recorder(tuple(hand), View((part,)), observer), deck) for part, hand in parts}
    return hands[""] if isinstance(item, Hand) else deal_of(hands, deck)


def unknown_part(part: object, parts: Iterable[str]) -> QueryError:
    names = [name for name in parts if name]
    if not names:
        return UnknownPartError(f"A single hand has no part {part!r}. Name the parts with deal({part}=...).")
    if isinstance(part, str) and hasattr(Hand, part):
        return UnknownPartError(
            f"A deal is several hands, and has no {part}. Write d.{names[0]}.{part}, or d.cards.{part} for all of them."
        )
    return UnknownPartError(f"This deal has no part {part!r}. {near_misses(str(part), names)}")


def check_part_names(names: Iterable[str]) -> None:
    for name in names:
        if name == "cards" or not name or name.startswith("_"):
            raise QueryError(
                f"A part cannot be called {quoted(name)}: `cards` stands for all the parts together, "
                "and a name starts with a letter. Choose another, such as `hand`."
            )


def check_dealt_once(hands: Mapping[Any, Hand], deck: Deck) -> None:
    """Refuse hands that together hold a card more often than the deck does, saying who holds it."""
    copies = stock_of(deck).most
    for name, times in Counter(card.name for hand in hands.values() for card in hand).items():
        if times > copies[name]:
            holders = [str(who) for who, hand in hands.items() if any(card.name == name for card in hand)]
            raise CardError(
                f"{quoted(name)} is dealt {times} times, to {' and '.join(holders)}, "
                f"but the deck holds {copies[name]}. Change one of them."
            )
