"""The sizes of parts that are more than a number."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from more_itertools import always_iterable

from handquery.basics.arguments import spelt_as
from handquery.cards.generator import checked_size
from handquery.cards.sets import Cards, CardSet, spelt
from handquery.errors import QueryError
from handquery.expressions.trees.coercion import as_condition
from handquery.expressions.trees.tree import Tree
from handquery.formats.notation import MAX_CARDS


@dataclass(frozen=True, repr=False)
class Until:
    """The size of a part that is dealt until a condition holds."""

    condition: Tree

    def __repr__(self) -> str:
        return f"until({self.condition!r})"


@spelt_as("until((a) & (b))", "until((a) | (b))")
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

    If none is named, all the parts to its left do. With `cards`, only those of their cards go back. Where a rule
    gives no card, as when a hand is kept, nothing goes back. A part that went back still shows what it was dealt.

    >>> deal(first=7, second=reshuffled(7)).probability(has("As").of("first"), has("As").of("second"))
    49/2704 = 1.81% (1 in 55.2)
    """
    if not all(isinstance(part, str) for part in parts) or isinstance(size, str | Reshuffled):
        raise QueryError(
            "reshuffled takes a size, and then the names of the parts that go back, as in reshuffled(7, 'first'). "
            "To put back only some of their cards, add cards=..."
        )
    return Reshuffled(size, parts, None if cards is None else CardSet(cards))


@dataclass(frozen=True, repr=False)
class Discard:
    """The size of a part to which the player moves cards."""

    parts: tuple[str, ...]
    sizes: tuple[int, ...] | None  # ascending. None allows any
    seen: tuple[str, ...] | None = None  # the other parts that the player has seen, if the user has said

    def allowed(self, held: int) -> list[int]:
        """The numbers that may be moved, of so many cards."""
        allowed = [size for size in self.sizes or range(held + 1) if size <= held]
        if not allowed:
            raise QueryError(
                f"{self!r} cannot be met when there are only {held} to discard from. Allow fewer, as in size=range(3)."
            )
        return allowed

    def __repr__(self) -> str:
        size = [] if self.sizes is None else [f"size={self.sizes[0] if len(self.sizes) == 1 else list(self.sizes)}"]
        return (
            f"discard({', '.join([*map(repr, self.parts), *size, *[f'seen={self.seen}'] * (self.seen is not None)])})"
        )


def discard(*parts: str, size: int | Iterable[int] | None = None, seen: str | Iterable[str] | None = None) -> Discard:
    """A size for `deal`. The player moves cards from those parts to this one, and they stay out of the deck.

    `size` is how many, or a collection of the numbers that are allowed. `seen` names the other parts to its left that
    the player has seen, and the rest are face down. See `Query.best_play`.

    >>> game = deal(hand=2, thrown=discard("hand"), new=count().of("thrown"))
    >>> game.best_play(count(RED).of("hand", "new")).mean()
    Fraction(77, 51)
    """
    if not parts or not all(isinstance(part, str) for part in parts):
        raise QueryError("discard takes the names of the parts that give up cards, as in discard('hand', size=2).")
    if callable(size):
        raise QueryError("The size of a discard is a number, or a collection such as range(4), and not an expression.")
    others = None if seen is None else tuple(always_iterable(seen))
    if not all(isinstance(part, str) for part in others or ()):
        raise QueryError("seen takes the names of parts, as in seen=('dealer',), or seen=() for none.")
    if size is None:
        return Discard(tuple(dict.fromkeys(parts)), None, others)
    listed = islice(size, MAX_CARDS) if isinstance(size, Iterable) and not isinstance(size, str) else [size]
    sizes = sorted({checked_size(each, "The size of a discard") for each in listed})
    if not sizes:
        raise QueryError(
            "This discard allows no size at all. Write size=0 for no card, or leave it out for any number."
        )
    return Discard(tuple(dict.fromkeys(parts)), tuple(sizes), others)
