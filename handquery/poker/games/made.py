"""What hold'em players call their hands: what is made, and what is drawn to."""

from enum import Enum
from functools import total_ordering

from handquery.cards.ranks import ACE, RANKS, SUITS
from handquery.errors import ExpressionError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.words.combinators import any_of, apply, maximum, when
from handquery.expressions.words.features import count, has, highest, most
from handquery.poker.ranking.book import ranks_held
from handquery.poker.ranking.categories import Category
from handquery.poker.ranking.fives import straight
from handquery.poker.ranking.rules import STANDARD_RULES


@total_ordering
class Made(Enum):
    """What the hole cards have made with the board, in hold'em. Greater is better.

    >>> poker.HOLDEM.made(Deal(hole="As Kd", board="Kh 8h 7c")), poker.Made.SET > poker.Made.TRIPS
    (poker.Made.TOP_PAIR, True)
    """

    NOTHING = 0
    ACE_HIGH = 1
    WEAK_PAIR = 2
    SECOND_PAIR = 3
    TOP_PAIR = 4
    OVERPAIR = 5
    TWO_PAIR = 6
    TRIPS = 7
    SET = 8
    STRAIGHT = 9
    FLUSH = 10
    FULL_HOUSE = 11
    QUADS = 12
    STRAIGHT_FLUSH = 13

    def __hash__(self) -> int:
        return ~self._value_ << 16

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int | Category):
            check_is_made(other)
        return self is other if isinstance(other, Made) else NotImplemented

    def __lt__(self, other: "Made") -> bool:
        if isinstance(other, Category):
            check_is_made(other)
        return self._value_ < other._value_ if isinstance(other, Made) else NotImplemented

    def __bool__(self) -> bool:
        raise ExpressionError("A made hand has no truth value. Compare it, as in made >= poker.Made.TOP_PAIR.")

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")

    def __repr__(self) -> str:
        return f"poker.Made.{self.name}"


def check_outs_are_ranks(constant: object) -> None:
    if isinstance(constant, int) and constant >= len(SUITS):
        raise ExpressionError(
            f"straight_outs counts ranks, not cards, so it is never {constant}. A gutshot is 1, and open-ended is 2."
        )


def check_is_made(constant: object) -> None:
    if isinstance(constant, Category):
        raise ExpressionError(
            "A made hand cannot be compared with a category. Compare HOLDEM.made with one of poker.Made, such as "
            "poker.Made.FLUSH, and poker.category with one such as poker.FLUSH."
        )
    if not isinstance(constant, Made):
        raise ExpressionError(
            f"A made hand cannot be compared with {shorten(repr(constant))}. Write one of poker.Made, such as "
            "poker.Made.TOP_PAIR or poker.Made.FLUSH."
        )


_OF_FIVE_CARDS = {
    Category.STRAIGHT: Made.STRAIGHT,
    Category.FLUSH: Made.FLUSH,
    Category.FULL_HOUSE: Made.FULL_HOUSE,
    Category.FOUR_OF_A_KIND: Made.QUADS,
    Category.STRAIGHT_FLUSH: Made.STRAIGHT_FLUSH,
    Category.ROYAL_FLUSH: Made.STRAIGHT_FLUSH,
}


def made() -> Expression:
    of_five_cards = STANDARD_RULES.category.of("hole", "board").map(_OF_FIVE_CARDS.get)
    strength = STANDARD_RULES.strength
    board_plays = when(count().of("board") == 5, strength.of("hole", "board") == strength.of("board"), False)
    is_the_boards = board_plays | (most("rank").of("board") == 4)
    return when(of_five_cards == None, _by_pairs(), is_the_boards, Made.NOTHING, of_five_cards)  # noqa: E711


def _by_pairs() -> Expression:
    """For a hand that is less than a straight."""
    is_pocket_pair = most("rank").of("hole") == 2
    matches = sum(has(rank).of("hole") & has(rank).of("board") for rank in RANKS)
    is_three = any_of(has(rank).of("hole") & (count(rank).of("hole", "board") == 3) for rank in RANKS)
    pair = maximum(when(has(rank).of("hole") & (count(rank).of("hole", "board") >= 2), rank, None) for rank in RANKS)
    top = highest().of("board")
    second = maximum(when(has(rank).of("board") & (top > rank), rank, None) for rank in RANKS)
    return when(
        is_three, when(is_pocket_pair, Made.SET, Made.TRIPS),
        matches == 2, Made.TWO_PAIR,
        pair > top, Made.OVERPAIR,
        pair == top, Made.TOP_PAIR,
        pair >= second, Made.SECOND_PAIR,
        pair != None, Made.WEAK_PAIR,  # noqa: E711
        has(ACE).of("hole"), Made.ACE_HIGH,
        Made.NOTHING,
    )  # fmt: skip


def flush_draw() -> Expression:
    has_four = any_of((count(suit).of("hole", "board") == 4) & has(suit).of("hole") for suit in SUITS)
    return when(count().of("board") < 5, has_four, False)


def straight_outs() -> Expression:
    ranks = ranks_held(1)
    return when(count().of("board") < 5, apply(_outs, ranks.of("hole", "board"), ranks.of("board")), 0)


def _outs(in_all: int, on_board: int) -> int:
    """The ranks held are given as masks."""
    if straight(in_all):
        return 0
    return sum(straight(in_all | 1 << out) > straight(on_board | 1 << out) for out in range(2, 15))
