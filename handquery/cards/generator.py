"""The lazy generator of hands: pick a card, then deal the rest from the cards after it.

The hands of two from a, b and c are a with each hand of one from b and c, then b with each hand of one from c.

>>> list(all_hands("abc", 2))
[('a', 'b'), ('a', 'c'), ('b', 'c')]

`_deal` is that recursion. The rest of this file starts it midway, or before the cards have all been read.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, repeat
from math import comb
from operator import add
from typing import Any, Generic, TypeVar

from more_itertools import nth_combination

from handquery.basics.exact import is_count
from handquery.basics.replay import replayable
from handquery.cards.ranks import Rank
from handquery.errors import QueryError, shorten

T = TypeVar("T")

# The sizes that are dealt by recursion. For the last few cards a loop in C is faster,
# and a larger hand would overflow the stack.
_RECURSIVE_SIZES = range(5, 100)

Run = Iterator[tuple[T, ...]]  # hands that follow one another


def _deal(held: tuple[T, ...], cards: Sequence[T], size: int) -> Iterator[Run[T]]:
    """Every way to add `size` of the cards to those held."""
    if size in _RECURSIVE_SIZES:
        for pick, card in enumerate(cards[: 1 - size]):
            yield from _deal((*held, card), cards[pick + 1 :], size - 1)
    else:
        yield map(add, repeat(held), combinations(cards, size))


def _deal_from(index: int, cards: Sequence[T], size: int) -> Iterator[Run[T]]:
    """The hand at that index, and then what the recursion would deal on its way back up from there."""
    picks = nth_combination(range(len(cards)), size, index)
    hand = tuple(cards[pick] for pick in picks)
    yield iter([hand])
    for kept in reversed(range(size)):
        yield from _deal(hand[:kept], cards[picks[kept] + 1 :], size - kept)


def all_hands(cards: Iterable[T], size: int) -> "AllHands[T]":
    """Every way to take `size` of the cards, as tuples, lazily and in the order of `itertools.combinations`.

    The cards may be any iterable, even an endless one. The result can be iterated again and again.

    >>> list(all_hands("abc", 2))
    [('a', 'b'), ('a', 'c'), ('b', 'c')]
    >>> next(iter(all_hands(range(5000), 3)))
    (0, 1, 2)
    """
    if not isinstance(cards, Iterable):
        raise QueryError(f"{shorten(repr(cards))} is not iterable. Write all_hands(STANDARD, 5).")
    return AllHands(replayable(cards), checked_size(size, "The size of a hand"))


def hands_from(cards: Sequence[T], size: int, skip: int = 0) -> Run[T]:
    """The hands in order, less the first `skip`, which are not visited.

    >>> list(hands_from("abcd", 3, skip=2))
    [('a', 'c', 'd'), ('b', 'c', 'd')]
    """
    if skip >= comb(len(cards), size):
        return iter(())
    return chain.from_iterable(_deal_from(skip, cards, size) if skip else _deal((), cards, size))


class AllHands(Generic[T]):
    """The hands of one size from some cards. See `all_hands`."""

    def __init__(self, cards: Iterable[T], size: int) -> None:
        self._cards, self._size = cards, size

    def __iter__(self) -> Iterator[tuple[T, ...]]:
        return chain.from_iterable(self._runs()) if self._size else iter([()])

    def _runs(self) -> Iterator[Run[T]]:
        """The first hands differ only in their last card, so they are dealt while the cards are still being read."""
        unread = iter(self._cards)
        held = tuple(islice(unread, self._size - 1))
        yield ((*held, card) for card in unread)
        cards = tuple(self._cards)
        yield hands_from(cards, self._size, skip=max(0, len(cards) - len(held)))

    def __repr__(self) -> str:
        return f"all_hands({shorten(repr(self._cards))}, {self._size})"


def number_of(hands: AllHands[Any]) -> int | None:
    """How many hands there are, if the cards say how many they are."""
    return comb(len(hands._cards), hands._size) if hasattr(hands._cards, "__len__") else None  # type: ignore[arg-type]


def at_indices(hands: AllHands[T], indices: Iterable[int]) -> list[tuple[T, ...]]:
    cards = tuple(hands._cards)
    return [nth_combination(cards, hands._size, index) for index in indices]


def checked_size(size: Any, what: str) -> int:
    if isinstance(size, Rank):
        raise QueryError(f"{what} cannot be the rank {size!r}. Write a number, or a known card such as 'Ts'.")
    if not is_count(size):
        raise QueryError(f"{what} must be a whole number, 0 or more, not {shorten(repr(size))}.")
    return int(size)
