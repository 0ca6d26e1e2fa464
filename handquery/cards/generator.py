"""The lazy generator of hands: pick a card, then deal the rest from the cards after it."""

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

_INNERMOST = 4  # the last few cards are dealt by a loop in C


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


def hands_from(cards: Sequence[T], size: int, skip: int = 0) -> Iterator[tuple[T, ...]]:
    """The hands in order, less the first `skip`."""
    held: list[T] = []

    def deal(start: int, size: int, skip: int) -> Iterator[Any]:
        if size <= _INNERMOST and not skip:
            yield map(add, repeat(tuple(held)), combinations(cards[start:], size))
            return
        for pick in range(start, len(cards) - size + 1 if size else 0):
            if skip and skip >= (branch := comb(len(cards) - pick - 1, size - 1)):
                skip -= branch
                continue
            held.append(cards[pick])
            yield deal(pick + 1, size - 1, skip)
            held.pop()
            skip = 0

    return chain.from_iterable(_unwound(deal(0, size, skip)))


def _unwound(recursion: Iterator[Any]) -> Iterator[Iterator[Any]]:
    """Run a generator that yields its recursive calls, on a stack of our own, which cannot overflow."""
    stack = [recursion]
    while stack:
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
        elif isinstance(step, map):
            yield step
        else:
            stack.append(step)


class AllHands(Generic[T]):
    """The hands of one size from some cards. See `all_hands`."""

    def __init__(self, cards: Iterable[T], size: int) -> None:
        self._cards, self._size = cards, size

    def __iter__(self) -> Iterator[tuple[T, ...]]:
        return chain.from_iterable(self._stretches()) if self._size else iter([()])

    def _stretches(self) -> Iterator[Iterator[tuple[T, ...]]]:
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
    if type(size) is int and size >= 0:
        return size
    if isinstance(size, Rank):
        raise QueryError(f"{what} cannot be the rank {size!r}. Write a number, or a known card such as 'Ts'.")
    if not is_count(size):
        raise QueryError(f"{what} must be a whole number, 0 or more, not {shorten(repr(size))}.")
    return int(size)
