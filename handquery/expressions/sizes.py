"""The sizes of parts that are more than a number."""

from dataclasses import dataclass
from typing import Any

from handquery.cards.sets import Cards, CardSet, spelt
from handquery.errors import QueryError
from handquery.expressions.coercion import as_condition
from handquery.expressions.tree import Tree


@dataclass(frozen=True, repr=False)
class Until:
    """The size of a part that is dealt until a condition holds."""

    condition: Tree

    def __repr__(self) -> str:
        return f"until({self.condition!r})"


def until(condition: Any) -> Until:
    """A size for `hands` or `deal`: one card at a time, until the condition holds or the deck runs out.

    It is tested before each card, so the part may be empty, and the card that meets it is included.

    >>> hands(until(has(ACE))).mean(count())
    Fraction(53, 5)
    """
    return Until(as_condition(condition))


@dataclass(frozen=True, repr=False)
class Reshuffled:
    """The size of a part before which some cards go back into the deck."""

    size: Any
    parts: tuple[str, ...]
    cards: CardSet | None

    def __repr__(self) -> str:
        cards = [] if self.cards is None else [f"cards={spelt(self.cards)}"]
        return f"reshuffled({', '.join([repr(self.size), *map(repr, self.parts), *cards])})"


def reshuffled(size: Any, *parts: str, cards: "Cards | None" = None) -> Reshuffled:
    """A size for `deal`, which may be a rule. Just before it is dealt, those parts go back into the deck.

    If none is named, all the parts to its left do. With `cards`, only those of their cards go back. A part that went
    back still shows what it was dealt.

    >>> deal(first=7, second=reshuffled(7)).probability(has("As").of("first"), has("As").of("second"))
    49/2704 = 1.81% (1 in 55.2)
    """
    if not all(isinstance(part, str) for part in parts) or isinstance(size, str | Reshuffled):
        raise QueryError(
            "reshuffled takes a size, and then the names of the parts that go back, as in reshuffled(7, 'first'). "
            "To put back only some of their cards, add cards=..."
        )
    return Reshuffled(size, parts, None if cards is None else CardSet(cards))
