"""Cards that report which attribute is read of them.

A function that passes a hand's cards on, to `combinations` or `max`, may still read nothing but their ranks. Then the
sequence of ranks is all that it can know. Whatever else is done with a stand-in, such as printing or hashing it, reads
its name, and that is reported too. Only `is`, `id` and `type` cannot be seen, and `reach` rules those out.
"""

from collections.abc import Callable, Sequence
from typing import Any

from handquery.cards.card import Card

Report = Callable[[str], None]


class StandIn(Card):
    """The slots of a card are left empty, so that reading one leads to `__getattr__`."""

    __slots__ = ("_secret",)
    _secret: tuple[Card, Report, object, int]  # its card, whom to tell, its hand, and its place there
    __hash__ = Card.__hash__

    def __getattr__(self, attribute: str) -> Any:
        card, report, _, _ = self._secret
        report(attribute)
        return getattr(card, attribute)

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return self.__getattr__("__dict__")  # type: ignore[no-any-return]

    # Two different cards of one hand are told apart, and ordered, by their places alone.
    def __eq__(self, other: object) -> bool:
        return self._secret[3] == other._secret[3] if self._is_beside(other) else super().__eq__(other)  # type: ignore[attr-defined]

    def __lt__(self, other: Any) -> bool:
        return self._secret[3] > other._secret[3] if self._is_beside(other) else super().__lt__(other)

    def __le__(self, other: Any) -> bool:
        return self._secret[3] >= other._secret[3] if self._is_beside(other) else super().__le__(other)

    def _is_beside(self, other: object) -> bool:
        return type(other) is StandIn and self._secret[2] is other._secret[2] is not None


_set_secret = vars(StandIn)["_secret"].__set__


def stand_ins(cards: Sequence[Card], report: Report, hand: object, known: str | None) -> list[Card]:
    """`hand` is None if it could hold copies. The attribute `known` has been reported before, and need not be again."""
    made: list[Card] = []
    for place, card in enumerate(cards):
        made.append(stand_in := object.__new__(StandIn))
        _set_secret(stand_in, (card, report, hand, place))
        if known in ("rank", "suit"):
            object.__setattr__(stand_in, known, getattr(card, known))
    return made
