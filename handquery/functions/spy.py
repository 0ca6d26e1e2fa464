"""Cards that report how they are read.

A hand that is being probed is a real `Hand` whose cards are a `Spy` instead of a tuple. The methods that reveal
only a feature say which. Any other code must iterate the spy, and so reports that it saw the cards themselves.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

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
    GROUPS = auto()  # by this attribute
    EXPRESSION = auto()  # this tree's value
    DEAL_EXPRESSION = auto()  # this tree's value for the whole deal
    NOTHING = auto()  # beyond an expression that was just reported

    __hash__ = object.__hash__


Log: TypeAlias = Callable[[View, Reading, Any], None]


class Spy:
    __slots__ = ("unreported", "log", "view")

    def __init__(self, cards: tuple["Card", ...], view: View, log: Log) -> None:
        self.unreported, self.view, self.log = cards, view, log

    def reveal(self, feature: Reading, detail: Any = None) -> tuple["Card", ...]:
        """The cards, to a caller that promises to pass on no more than this feature of them."""
        self.log(self.view, feature, detail)
        return self.unreported

    def __iter__(self) -> Iterator["Card"]:
        return iter(self.reveal(Reading.CARDS))

    def __len__(self) -> int:
        return len(self.reveal(Reading.COUNT))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)
