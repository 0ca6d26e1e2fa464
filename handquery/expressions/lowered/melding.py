"""Taking melds from one hand, so that the least is left over.

The search looks at the hand's first card. Either it is left over, or it is in one of the melds that begin with it.
Each of those leaves a smaller hand, whose answer is remembered. Here card 2 could be in either meld, and the best is
to leave the cheap cards:

>>> melding = Melding(list("abcde"), [1, 1, 1, 5, 5], [Listed({(0, 1, 2), (2, 3, 4)})], [None])
>>> melding.best((0, 1, 2, 3, 4))
(2, ((2, 3, 4),))
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import compress
from typing import Any, Protocol, TypeAlias

from handquery.errors import TooLargeError

Meld: TypeAlias = tuple[int, ...]  # or a hand: the numbers of its cards, ascending, with repeats for copies
_Best: TypeAlias = tuple[int, tuple[Meld, ...]]  # what is left over, and the melds that were taken

_IS_A_MELD = -1  # a key of the prefix tree that is no card
_MOST_REMEMBERED = 300_000  # smaller hands, in the search of one: a few seconds' worth


class TooManyMelds(Exception):
    """The melds of a kind cannot be listed. The text says why, and follows a subject such as "A diagram"."""


class MeldKind(Protocol):
    def up_to(self, size: int) -> Collection[Meld]:
        """All of its melds of at most so many cards, and perhaps some larger ones. It may raise `TooManyMelds`."""

    def within(self, hand: Meld) -> Iterable[Meld]: ...


class Listed:
    """Melds in a tree of their beginnings, so that those in a hand are found without trying the others."""

    def __init__(self, melds: Iterable[Meld] = ()) -> None:
        self.melds: set[Meld] = set()
        self._tree: dict[int, Any] = {}
        self.add(melds)

    def add(self, melds: Iterable[Meld]) -> None:
        for meld in filter(None, melds):
            self.melds.add(meld)
            branch = self._tree
            for card in meld:
                branch = branch.setdefault(card, {})
            branch[_IS_A_MELD] = meld

    def up_to(self, size: int) -> Collection[Meld]:
        return self.melds

    def within(self, hand: Meld) -> list[Meld]:
        found, pending = [], [(self._tree, 0)]
        while pending:
            branch, start = pending.pop()
            if _IS_A_MELD in branch:
                found.append(branch[_IS_A_MELD])
            for place in range(start, len(hand)):
                if (card := hand[place]) in branch and (place == start or card != hand[place - 1]):
                    pending.append((branch[card], place + 1))
        return found


class Melding:
    """Each card of a deck has a number, which is its place among the `names` and the `values`.

    `limits` says how many melds of each kind may be taken.
    """

    def __init__(
        self, names: Sequence[str], values: Sequence[int], kinds: Sequence[MeldKind], limits: Sequence[int | None]
    ) -> None:
        self.names, self.values, self.kinds, self.limits = names, values, kinds, limits

    def __call__(self, *counts: int) -> int:
        """What is left over, from how many of each card are held."""
        held = compress(range(len(counts)), counts)
        return self.best(tuple([card for card in held for _ in range(counts[card])]))[0]

    def best(self, hand: Meld) -> _Best:
        by_first: dict[int, list[tuple[int, Meld]]] = defaultdict(list)
        for number, kind in enumerate(self.kinds):
            for meld in kind.within(hand):
                by_first[meld[0]].append((number, meld))
        if not by_first:
            return sum(map(self.values.__getitem__, hand)), ()

        @cache
        def best_of(cards: Meld, limits: tuple[int | None, ...]) -> _Best:
            if not cards:
                return 0, ()
            if best_of.cache_info().currsize > _MOST_REMEMBERED:
                raise TooLargeError(f"A hand of {len(hand)} cards can be melded in too many ways. Use fewer cards.")
            found = None
            for kind, meld in by_first.get(cards[0], ()):
                if limits[kind] != 0 and (rest := _without(cards, meld)) is not None:
                    left, taken = best_of(rest, one_fewer(limits, kind))
                    if not left:
                        return 0, (meld, *taken)
                    found = (left, (meld, *taken)) if found is None or left < found[0] else found
            left, taken = best_of(cards[1:], limits)
            return (
                found if found and found[0] <= left + self.values[cards[0]] else (left + self.values[cards[0]], taken)
            )

        return best_of(hand, tuple(self.limits))


def one_fewer(limits: tuple[int | None, ...], kind: int) -> tuple[int | None, ...]:
    limit = limits[kind]
    return limits if limit is None else (*limits[:kind], limit - 1, *limits[kind + 1 :])


def _without(cards: Meld, meld: Meld) -> Meld | None:
    rest = list(cards)
    for card in meld:
        if card not in rest:
            return None
        rest.remove(card)
    return tuple(rest)
