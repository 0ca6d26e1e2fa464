"""Cards that report how they are read.

A hand that is being probed is a real `Hand` whose cards are a `Recorder` instead of a tuple. The methods that reveal
only a feature say which. Any other code must iterate the recorder, and its observer then works out what that code
can learn.
"""

import sys
from collections.abc import Iterator
from enum import Enum, auto
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from handquery.functions.trust import PlainData

if TYPE_CHECKING:
    from handquery.cards.card import Card


class View(NamedTuple):
    """Some of the cards dealt: those in these parts and, unless it is None, with these names."""

    parts: tuple[str, ...]
    names: frozenset[str] | None = None


class Reading(Enum):
    """What was read of the cards in view, and the detail that comes with it."""

    CARDS = auto()
    COUNT = auto()  # of these names, or of all
    ENOUGH = auto()  # whether there are, of these names, so many
    GROUPS = auto()  # by this attribute
    EXPRESSION = auto()  # this tree's value
    DEAL_EXPRESSION = auto()  # this tree's value for the whole deal
    NOTHING = auto()  # beyond an expression that was just reported

    __hash__ = object.__hash__


class Observer(Protocol):
    """Its methods never raise, since the function might catch that."""

    def note(self, view: View, reading: Reading, detail: Any) -> None: ...

    def note_groups(self, view: View, attribute: str, frame: FrameType) -> None:
        """That frame reads `h.ranks` or `h.suits`."""

    def cards_for(self, recorder: "Recorder", frame: FrameType) -> Iterator["Card"]:
        """That frame iterates the recorder."""

    def first_card_for(self, recorder: "Recorder") -> "Card": ...


class Recorder(PlainData):
    __slots__ = ("observer", "unreported", "view")

    def __init__(self, cards: tuple["Card", ...], view: View, observer: Observer) -> None:
        self.unreported, self.view, self.observer = cards, view, observer

    def reveal(self, reading: Reading, detail: Any = None) -> tuple["Card", ...]:
        """The cards, to a caller that promises to pass on no more than this of them."""
        self.observer.note(self.view, reading, detail)
        return self.unreported

    def reveal_groups(self, attribute: str) -> tuple["Card", ...]:
        """The same, to a property of a hand that passes on the values of this attribute, sorted."""
        self.observer.note_groups(self.view, attribute, sys._getframe(2))
        return self.unreported

    def __iter__(self) -> Iterator["Card"]:
        return self.observer.cards_for(self, sys._getframe(1))

    def first(self) -> "Card":
        return self.observer.first_card_for(self)

    def __len__(self) -> int:
        return len(self.reveal(Reading.COUNT))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self.reveal(Reading.CARDS),)


def unobserved(cards: "tuple[Card, ...] | Recorder") -> tuple["Card", ...]:
    return cards.unreported if isinstance(cards, Recorder) else cards
