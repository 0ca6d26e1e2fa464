"""Finding the melds of one kind.

A condition's melds are the answer to a query for each size: the different hands that meet it. So they are listed by the
planner, which visits no others if it can count the condition. Where it cannot, or they are too many, there is no list,
and the melds of a single hand are found by trying each part of that hand.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from math import inf, prod
from threading import RLock
from typing import Any

import numpy as np

from handquery.basics.integers import Array
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand
from handquery.cards.sets import CardSet
from handquery.engine import BRIEF, Aim, Batch, Options, Process, Scan, Space, in_figures, most_rows, plan
from handquery.errors import CardError, TooLargeError, shorten
from handquery.expressions.lowered.melding import Listed, Meld, TooManyMelds
from handquery.expressions.trees.coercion import constant
from handquery.expressions.trees.tree import Tree

_MOST_MELDS = 50_000
_MOST_SCANNED, _FEW_SCANNED = 3_000_000, 30_000  # hands of one size: for a count, and only to speed up single hands
_MOST_PARTS = 2**21  # of one hand
_TRIED_FIRST = 50  # hands, before the melds of a function are listed. Such a list is not kept for the next run
_LISTING = RLock()  # a list grows size by size, and the threads that share an expression share it


def listed(hands: Iterable[Any], deck: Deck, numbers: Mapping[str, int]) -> Listed:
    """A meld with a card that was stripped from the deck is passed over."""
    melds = (_names_in(hand, deck) for hand in hands)
    return Listed(tuple(sorted(map(numbers.__getitem__, names))) for names in melds if numbers.keys() >= set(names))


def _names_in(hand: Any, deck: Deck) -> list[str]:
    stock = stock_of(deck)
    if isinstance(hand, Hand):
        return [card.name for card in hand if card.name in stock.names or stock.members(card) is not None]
    if isinstance(hand, str) and (names := stock.listed(CardSet(hand))):
        return names
    if not isinstance(hand, list | tuple | set | frozenset):
        raise CardError(f"{shorten(repr(hand))} is not a meld. List hands, as in ['As 2s 3s', '2s 3s 4s'].")
    return [card.name for card in Hand(hand, deck)]


class ByCondition:
    def __init__(self, condition: Tree, deck: Deck, numbers: Mapping[str, int]) -> None:
        self.condition, self._deck, self._numbers = condition, deck, numbers
        self._listed, self._size = Listed(), 0  # all those of up to so many cards
        self._failures: dict[Aim, TooManyMelds] = {}  # at the next size
        self._tried = 0

    def up_to(self, size: int) -> Collection[Meld]:
        with _LISTING:
            self._list(size, Aim.EVERY)
            return frozenset(self._listed.melds)

    def within(self, hand: Meld) -> Iterable[Meld]:
        with _LISTING:
            if len(hand) > self._size and (self._tried >= _TRIED_FIRST or not self.condition.functions):
                with suppress(TooManyMelds):
                    self._list(len(hand), Aim.LIST)
            found = self._listed.within(hand)
            return found if len(hand) <= self._size else found + self._among_parts_of(hand)

    def _list(self, size: int, aim: Aim) -> None:
        while self._size < min(size, stock_of(self._deck).longest):
            if failure := self._failures.get(aim) or self._failures.get(Aim.EVERY):
                raise failure.with_traceback(None)
            try:
                self._listed.add(self._of_size(self._size + 1, aim))
                self._size, self._failures = self._size + 1, {}
            except TooManyMelds as error:
                self._failures[aim] = error

    def _of_size(self, size: int, aim: Aim) -> list[Meld]:
        deck = Deck(dict.fromkeys(self._deck, size)) if stock_of(self._deck).repeats else self._deck
        space, options = Space(deck, {"": size}), Options(max_scan=_MOST_SCANNED)
        space = space.with_look_alikes_once() if space.has_copies else space
        found = plan(space, [self.condition], None, options, aim, inf if aim is Aim.EVERY else BRIEF)
        kind = f"`{shorten(repr(self.condition), 80)}`"
        if found.to_scan and found.count > (_MOST_SCANNED if aim is Aim.EVERY else _FEW_SCANNED):
            raise TooManyMelds(
                f"would have to try {in_figures(found.count)} hands of {size} cards to find the melds of {kind}. "
                f"{''.join(f'{cause} ' for cause in found.causes[:1])}Narrow that kind with expressions, as in "
                "(distinct('suit') == 1) & is_run"
            )
        scan, melds = found.scan(None, options), list[Meld]()
        for batch in map(scan.kept, found.listing().batches_between(0, found.count, first=_MOST_MELDS)):
            melds += map(tuple, np.sort(self._numbers_in(space).take(batch.places[""]), axis=0).T.tolist())
            if len(melds) + len(self._listed.melds) > _MOST_MELDS:
                raise TooManyMelds(f"finds too many melds: {kind} has over {_MOST_MELDS:,}")
        return melds

    def _numbers_in(self, space: Space) -> Array:
        return np.array([self._numbers[card.name] for card in space.pool])

    def _among_parts_of(self, hand: Meld) -> list[Meld]:
        """Those that are larger than any that are listed."""
        self._tried += 1
        scan, numbers = self._trial
        is_held = _parts(tuple(Counter(hand).values()), self._size)
        places = np.where(is_held, numbers.searchsorted(hand)[:, None], len(numbers))
        starts = range(0, places.shape[1], step := most_rows(len(hand)))
        batches = (Batch((some := places[:, start : start + step]).shape[1], {"": some}) for start in starts)
        kept = (row for batch in batches for row in scan.kept(batch).places[""].T)
        return [tuple(numbers.take(row[row < len(numbers)]).tolist()) for row in kept]

    @cached_property
    def _trial(self) -> tuple[Scan, Array]:
        """For hands of any size, which is what a part with a rule is."""
        dealt = Process(self._deck, {"": constant(0)}, replaces=stock_of(self._deck).repeats)
        return Scan.of(dealt, [self.condition], None, over_arrays=True), self._numbers_in(dealt.space)


@lru_cache(maxsize=16)
def _parts(copies: tuple[int, ...], larger_than: int) -> Array:
    """[card, part] -> whether it is held: the different parts of a hand that has so many copies of each card."""
    if (parts := prod(each + 1 for each in copies)) > _MOST_PARTS:
        raise TooLargeError(
            f"These melds cannot be listed, and a hand of {sum(copies)} cards has {in_figures(parts)} parts to try. "
            "Use a smaller hand, or describe the melds by expressions that allow fewer of them."
        )
    taken = np.indices([each + 1 for each in copies], np.int16).reshape(len(copies), -1)
    is_held: Array = np.stack([held > copy for held, each in zip(taken, copies, strict=True) for copy in range(each)])
    return is_held[:, is_held.sum(axis=0) > larger_than]
