"""The categories of poker hands."""

from enum import Enum, EnumType
from functools import cache, total_ordering
from typing import Any, NamedTuple

from handquery.cards.slips.spies import note_ordered
from handquery.errors import ExpressionError


@total_ordering
class Category(Enum):
    """A category of poker hand. Greater is better, in the order of the rules that gave it.

    >>> poker.FLUSH < poker.FULL_HOUSE, str(poker.category("Kc Kd Kh 4s 4c"))
    (True, 'full house')
    """

    HIGH_CARD = 0
    ONE_PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9
    FIVE_OF_A_KIND = 10

    def __hash__(self) -> int:
        return ~self._value_ << 8

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int):
            raise ExpressionError(f"A category never equals {other!r}. Compare it with one such as poker.FLUSH.")
        return self._value_ == other._value_ if isinstance(other, Category) else NotImplemented

    def __lt__(self, other: "Category") -> bool:
        if not isinstance(other, Category):
            return NotImplemented
        own, its = getattr(self, "_order", None), getattr(other, "_order", None)
        if own and its and own is not its:
            raise ExpressionError("These categories are of rules with different orders. Compare those of one Rules.")
        if order := own or its:
            return bool(order.index(self) < order.index(other))
        note_ordered(self, other)
        return self._value_ < other._value_

    def __reduce_ex__(self, _: Any) -> Any:
        order = getattr(self, "_order", None)
        return (category_at, (order.index(self), order)) if order else (Category, (self._value_,))

    def __bool__(self) -> bool:
        raise ExpressionError(
            "A category has no truth value. Write poker.category.is_in([poker.FLUSH, poker.STRAIGHT]), or compare it."
        )

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")

    def __repr__(self) -> str:
        return f"poker.{self.name}"


STANDARD_ORDER = (
    HIGH_CARD, ONE_PAIR, TWO_PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, FULL_HOUSE,
    FOUR_OF_A_KIND, STRAIGHT_FLUSH, ROYAL_FLUSH, FIVE_OF_A_KIND,
) = tuple(Category)  # fmt: skip

# The categories that are groups of equal ranks, each group of a different rank. Kickers make up the five.
GROUPS = {
    HIGH_CARD: (),
    ONE_PAIR: (2,),
    TWO_PAIR: (2, 2),
    THREE_OF_A_KIND: (3,),
    FULL_HOUSE: (3, 2),
    FOUR_OF_A_KIND: (4,),
    FIVE_OF_A_KIND: (5,),
}
SUITED = (FLUSH, STRAIGHT_FLUSH, ROYAL_FLUSH)


@cache
def _in_their_order(order: tuple[Category, ...]) -> tuple[Category, ...]:
    """The categories as rules with this order give them: equal to the usual ones, but comparing in that order.

    Those that pass no other stay the very same. The others get a type of their own, so that nothing merges the two.
    """
    kind: Any = type.__new__(EnumType, "Category", (Category,), {"_order": order, "__module__": __name__})

    def moved(category: Category) -> Category:
        twin: Category = object.__new__(kind)
        vars(twin).update(vars(category))
        return twin

    stays = [set(order[:place]) == set(STANDARD_ORDER[: each.value]) for place, each in enumerate(order)]
    return tuple(each if is_same else moved(each) for each, is_same in zip(order, stays, strict=True))


def category_at(place: int, order: tuple[Category, ...]) -> Category:
    return _in_their_order(order)[place]


class InOrder(NamedTuple):
    """The scale of some rules: it turns `poker.FLUSH` into their own flush, and leaves any other value alone."""

    order: tuple[Category, ...]

    def __call__(self, value: Any) -> Any:
        return category_at(self.order.index(value), self.order) if type(value) is Category else value
