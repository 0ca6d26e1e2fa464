"""A loop that compares each card with the first, as in `all(c.suit == h[0].suit for c in h)`.

`h[0].suit` is the same all through the loop. So the loop is analysed as if that suit were written there, once for each
suit that turns up. Reading it from the hand records which suit comes first, and that splits the classes too.
"""

import ast
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from handquery.cards.card import Card
from handquery.cards.hand import Hand
from handquery.engine.probing.loops.inert import fingerprint
from handquery.functions.syntax import CannotAnalyse, Syntax


@dataclass(frozen=True)
class FirstCardRead:
    attribute: str
    is_of_a_hand: bool  # as in `h[0].suit`, and not of a card that was taken before, as in `first.suit`

    def __call__(self, variable: Any) -> Hashable:
        """All that the loop depends on."""
        return fingerprint(self._value(variable), frozen=True)  # type: ignore[no-any-return]

    def substitute(self, variable: Any) -> Any:
        card = SimpleNamespace(**{self.attribute: self._value(variable)})
        return (card,) if self.is_of_a_hand else card

    def _value(self, variable: Any) -> Any:
        card = variable[0] if self.is_of_a_hand and type(variable) is Hand and len(variable) else variable
        if not isinstance(card, Card) or (self.is_of_a_hand and card is variable):
            raise CannotAnalyse("it reads the first item of something other than a hand")
        return getattr(card, self.attribute)


def first_card_read(mentions: Sequence[ast.Name], syntax: Syntax) -> FirstCardRead | None:
    """How a variable is read, if all of these mentions read it in the same one of those ways."""
    reads = {_read_at(mention, syntax) for mention in mentions}
    return reads.pop() if len(reads) == 1 else None


def _read_at(mention: ast.Name, syntax: Syntax) -> FirstCardRead | None:
    parent = syntax.parents[mention]
    match parent, syntax.parents.get(parent):
        case ast.Attribute(attr="suit" | "rank" as attribute), _:
            return FirstCardRead(attribute, is_of_a_hand=False)
        case ast.Subscript(slice=ast.Constant(0)), ast.Attribute(attr="suit" | "rank" as attribute):
            return FirstCardRead(attribute, is_of_a_hand=True)
    return None
