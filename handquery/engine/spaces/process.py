"""A deal in which some sizes are rules, and how one such deal is played out on a shuffled deck."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from handquery.basics.exact import exact
from handquery.basics.lazy import lazy
from handquery.cards.card import Card
from handquery.cards.deal import deal_of
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand, hand_of
from handquery.cards.ordered import drawn
from handquery.engine.spaces.space import Item, Space
from handquery.errors import QueryError, counted, shorten
from handquery.expressions.evaluate import Evaluator
from handquery.expressions.order import Until
from handquery.expressions.scope import Binding, Scope
from handquery.expressions.tree import Tree, lower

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

    def scope(self, rule_of: str | None = None, *, one_by_one: bool = False) -> Scope:
        dealt = {name: part if isinstance(part, int | Hand) else None for name, part in self.parts.items()}
        ordered = [name for name, part in self.parts.items() if isinstance(part, Until)]
        return Scope(Binding(self.deck, dealt, False, one_by_one, ordered, rule_of=rule_of))

    def item(self, hands: dict[str, Hand]) -> Item:
        return hands[""] if "" in self.parts else deal_of(dict(hands), self.deck)


class Dealer:
    """Deals by the rules, from the top of a deck whose order is given."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._rules: dict[str, Callable[[Any], Any]] = {
            name: Evaluator(lower(rule, process.scope(name, one_by_one=True))) for name, rule in process.rules.items()
        }

    def deal(self, cards: Iterable[Card]) -> Item:
        process, undealt, left = self._process, iter(cards), len(self._process.space.pool)
        hands: dict[str, Hand] = {}
        for name, part in process.parts.items():
            if isinstance(part, Hand):
                hands[name] = part
                continue
            if isinstance(part, Until):
                held: list[Card] = []
                hands[name] = drawn(held, process.deck)
                while len(held) < left and not self._rules[name](process.item(hands)):
                    held.append(next(undealt))
                    hands[name] = drawn(held, process.deck)
            else:
                size = part if isinstance(part, int) else self._rules[name](process.item(hands))
                held = [next(undealt) for _ in range(checked_against(left, size, name))]
                hands[name] = hand_of(tuple(sorted(held, reverse=True)), process.deck)
            left -= len(held)
        return process.item(hands)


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
