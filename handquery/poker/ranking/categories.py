"""The categories of poker hands."""

from enum import Enum
from functools import total_ordering

from handquery.errors import ExpressionError


@total_ordering
class Category(Enum):
    """A category of poker hand. Greater is better, in the standard order.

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

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int):
            raise ExpressionError(f"A category never equals {other!r}. Compare it with one such as poker.FLUSH.")
        return self is other if isinstance(other, Category) else NotImplemented

    def __lt__(self, other: "Category") -> bool:
        return self._value_ < other._value_ if isinstance(other, Category) else NotImplemented

    def __bool__(self) -> bool:
        raise ExpressionError(
            "A category has no truth value. Write poker.category.is_in([poker.FLUSH, poker.STRAIGHT]), or compare it."
        )

    @property
    def _cards_needed(self) -> int:
        return sum(GROUPS.get(self, (5,)))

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
