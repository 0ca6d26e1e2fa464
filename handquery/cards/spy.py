"""Cards that report how they are read.

A hand that is being probed is a real `Hand` whose cards are a `Spy` instead of a tuple. The methods that reveal
only a feature say which. Any other code must iterate the spy, and so reports that it saw the cards themselves.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from handquery.cards.card import Card, place_of


class View(NamedTuple):
    """Some of the cards dealt: those in these parts and, unless it is None, with these names."""

    parts: tuple[str, ...]
    names: frozenset[str] | None = None


Log: TypeAlias = Callable[[View, str, Any], None]


class Spy:
    __slots__ = ("_cards", "log", "view")

    def __init__(self, cards: tuple[Card, ...], view: View, log: Log) -> None:
        self._cards, self.view, self.log = cards, view, log

    def reveal(self, feature: str, detail: Any = None) -> tuple[Card, ...]:
        """The cards, to a caller that promises to pass on no more than this feature of them."""
        self.log(self.view, feature, detail)
        return self._cards

    def __iter__(self) -> Iterator[Card]:
        return iter(self.reveal("cards"))

    def __len__(self) -> int:
        return len(self.reveal("count"))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def merged(groups: "list[tuple[Card, ...] | Spy]", names: frozenset[str] | None = None) -> "tuple[Card, ...] | Spy":
    """The cards of several parts of one deal, perhaps only those with some names. Spies stay spies."""
    spies = [group for group in groups if isinstance(group, Spy)]
    cards = [card for group in groups for card in (group._cards if isinstance(group, Spy) else group)]
    if names is not None:
        cards = [card for card in cards if card.name in names]
    if len(groups) > 1:
        cards.sort(key=place_of)
    if not spies:
        return tuple(cards)
    seen = spies[0].view.names
    narrowed = names if seen is None else seen if names is None else seen & names
    return Spy(tuple(cards), View(tuple(part for spy in spies for part in spy.view.parts), narrowed), spies[0].log)
