"""A deal in which some sizes are rules."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from handquery.basics.exact import exact
from handquery.basics.lazy import lazy
from handquery.cards.card import Card, place_of
from handquery.cards.deal import deal_of
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand, hand_of
from handquery.cards.ordered import drawn
from handquery.engine.spaces.batch import Batch
from handquery.engine.spaces.space import Space
from handquery.errors import QueryError, counted, shorten
from handquery.expressions.order import Until
from handquery.expressions.scope import Binding, Scope
from handquery.expressions.tree import Tree

Part: TypeAlias = int | Hand | Until | Tree  # a tree gives the size, from the parts to its left


@dataclass(frozen=True)
class Process:
    deck: Deck
    parts: Mapping[str, Part]

    @lazy
    def rules(self) -> dict[str, Tree]:
        trees = {name: part.condition if isinstance(part, Until) else part for name, part in self.parts.items()}
        return {name: tree for name, tree in trees.items() if isinstance(tree, Tree)}

    @lazy
    def space(self) -> Space:
        """The same cards to draw from, with each rule taking as many as it could."""
        known = Space(self.deck, {name: part for name, part in self.parts.items() if isinstance(part, Hand)})
        parts = {name: part if isinstance(part, int | Hand) else len(known.pool) for name, part in self.parts.items()}
        return Space(self.deck, parts)

    @property
    def noun(self) -> str:
        return "deals"

    def scope(self, rule_of: str | None = None, *, one_by_one: bool = False) -> Scope:
        dealt = {name: part if isinstance(part, int | Hand) else None for name, part in self.parts.items()}
        ordered = [name for name, part in self.parts.items() if isinstance(part, Until)]
        return Scope(Binding(self.deck, dealt, False, one_by_one, ordered, rule_of=rule_of))

    def for_nodes(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return function

    def each_item(self, batch: Batch) -> Iterator[Any]:
        """Of as many parts as the batch has come to."""
        pool, hands = self.space.pool, {}
        for name, part in self.parts.items():
            if isinstance(part, Hand):
                hands[name] = [part] * batch.rows
            elif name in batch.places:
                held = [[pool[place] for place in row if place < len(pool)] for row in batch.places[name].T.tolist()]
                make = drawn if isinstance(part, Until) else _sorted_hand
                hands[name] = [make(cards, self.deck) for cards in held]
            else:
                break
        if "" in hands:
            return iter(hands[""])
        return (deal_of(dict(zip(hands, row, strict=True)), self.deck) for row in zip(*hands.values(), strict=True))


def _sorted_hand(cards: list[Card], deck: Deck) -> Hand:
    return hand_of(tuple(sorted(cards, key=place_of)), deck)


def checked_against(left: int, size: Any, part: str) -> int:
    """The size that a rule gave, if so many cards can be dealt."""
    number = exact(size)
    if isinstance(number, bool):
        raise QueryError(f"The size of {part} is true or false, not a number. Write when(condition, 1, 0).")
    if getattr(number, "denominator", None) != 1 or number < 0:
        raise QueryError(
            f"The size of {part} can turn out to be {shorten(repr(size))}, but it must be a whole number, 0 or more. "
            "Write maximum(size, 0) for one that may be negative, and // to divide."
        )
    if number > left:
        raise QueryError(
            f"The part {part} can need {counted(int(number), 'card')} when only {left} are left. "
            "Stop an earlier rule sooner, or write until(...), which ends when the deck does."
        )
    return int(number)
