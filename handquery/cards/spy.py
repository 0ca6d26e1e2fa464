"""Cards that report how they are read.

A hand that is being probed is a real `Hand` whose cards are a `Spy` instead of a tuple. The methods that reveal
only a feature say which. Any other code must iterate the spy, and so reports that it saw the cards themselves.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from handquery.cards.card import Card, place_of


class View(NamedTuple):
    """Some of the cards dealt: those in these parts and, unless it is None, with these names."""

    parts: tuple[str, ...]
    names: frozenset[str] | None = None


class Reading(Enum):
    """What was read of the cards in view, and the detail that comes with it."""

    CARDS = auto()
    COUNT = auto()  # of these names, or of all
    GROUPS = auto()  # by this attribute
    EXPRESSION = auto()  # this tree's value
    DEAL_EXPRESSION = auto()  # this tree's value for the whole deal
    NOTHING = auto()  # beyond an expression that was just reported

    __hash__ = object.__hash__


Log: TypeAlias = Callable[[View, Reading, Any], None]


class Spy:
    __slots__ = ("_cards", "log", "view")

    def __init__(self, cards: tuple[Card, ...], view: View, log: Log) -> None:
        self._cards, self.view, self.log = cards, view, log

    def reveal(self, feature: Reading, detail: Any = None) -> tuple[Card, ...]:
        """The cards, to a caller that promises to pass on no more than this feature of them."""
        self.log(self.view, feature, detail)
        return self._cards

    def __iter__(self) -> Iterator[Card]:
        return iter(self.reveal(Reading.CARDS))

    def __len__(self) -> int:
        return len(self.reveal(Reading.COUNT))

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
