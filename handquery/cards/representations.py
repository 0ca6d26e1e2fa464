"""Standard cards as numbers: two arrays, or a matrix."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handquery.cards.card import Card
from handquery.cards.ranks import RANKS, SUITS, Rank, Suit
from handquery.errors import CardError, quoted, shorten

_SHAPE, _WITH_TOTALS = (len(RANKS), len(SUITS)), (len(RANKS) + 1, len(SUITS) + 1)


def to_arrays(cards: Iterable[Card]) -> tuple[list[int], list[int]]:
    pairs = sorted(map(_numbers, cards))
    return [rank for rank, _ in pairs], [suit for _, suit in pairs]


def _numbers(card: Card) -> tuple[int, int]:
    if not isinstance(card.rank, Rank) or not isinstance(card.suit, Suit):
        raise CardError(f"{quoted(card.name)} has no standard rank and suit to write as numbers. Use str(hand).")
    return int(card.rank), card.suit.value


def from_arrays(ranks: Iterable[int], suits: Iterable[int | Suit]) -> list[Card]:
    if not isinstance(ranks, Iterable) or not isinstance(suits, Iterable):
        raise CardError("from_arrays takes two lists, as in Hand.from_arrays([14, 13], [4, 2]).")
    ranks, suits = list(ranks), [suit.value if isinstance(suit, Suit) else suit for suit in suits]
    if len(ranks) != len(suits):
        raise CardError(f"There are {len(ranks)} ranks but {len(suits)} suits. Give each card one of each.")
    _check_range(ranks, range(2, 15), "rank", "from 2 to 14, with the ace as 14")
    _check_range(suits, range(1, 5), "suit", "from 1 (clubs) to 4 (spades)")
    return [Card(Rank(int(rank)), Suit(int(suit))) for rank, suit in zip(ranks, suits, strict=True)]


def _check_range(numbers: list[Any], allowed: range, what: str, advice: str) -> None:
    for place, number in enumerate(numbers):
        if isinstance(number, bool) or not isinstance(number, Integral) or int(number) not in allowed:
            raise CardError(f"{shorten(repr(number))}, at index {place}, is not a {what}. Write a number {advice}.")


def to_matrix(cards: Iterable[Card], totals: bool) -> NDArray[np.int64]:
    matrix = np.zeros(_SHAPE, np.int64)
    for rank, suit in map(_numbers, cards):
        matrix[rank - 2, suit - 1] += 1
    return _with_totals(matrix) if totals else matrix


def _with_totals(matrix: NDArray[np.int64]) -> NDArray[np.int64]:
    by_rank = np.column_stack([matrix, matrix.sum(axis=1)])
    return np.vstack([by_rank, by_rank.sum(axis=0)])


def from_matrix(given: Any, most: int) -> list[Card]:
    matrix = _whole_numbers(given, most)
    counts = matrix[: _SHAPE[0], : _SHAPE[1]]
    if matrix.shape == _WITH_TOTALS:
        for row, column in np.argwhere(matrix != (right := _with_totals(counts))):
            raise CardError(
                f"The total at [{row}, {column}] is {matrix[row, column]}, but the cards add up to "
                f"{right[row, column]}. Correct it, or leave out the last row and column."
            )
    return [Card(RANKS[row], SUITS[column]) for row, column in np.argwhere(counts) for _ in range(counts[row, column])]


def _whole_numbers(given: Any, most: int) -> NDArray[np.int64]:
    try:
        matrix = np.asarray(given)
    except ValueError:
        matrix = np.empty(0)
    if matrix.shape not in (_SHAPE, _WITH_TOTALS) or matrix.dtype.kind not in "biuf":
        raise CardError("A hand's matrix is 13 rows of 4 numbers, a row for each rank, or 14 rows of 5 with totals.")
    for row, column in np.argwhere(~((matrix >= 0) & (matrix <= most) & (matrix == np.floor(matrix + 0.0)))):
        raise CardError(f"{matrix[row, column]}, at [{row}, {column}], is no number of this deck's cards. Correct it.")
    return matrix.astype(np.int64)
