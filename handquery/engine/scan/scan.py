"""The scan: every hand is visited, by arrays where that can be, and by a user's functions one by one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, repeat
from sys import maxsize
from typing import Any, TypeVar

import numpy as np
from more_itertools import flatten, ilen, side_effect

from handquery.cards.generator import hands_from
from handquery.cards.hand import count_passing
from handquery.cards.slips.trial import Trial
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Listing, Space
from handquery.engine.limits import progress
from handquery.engine.limits.pacing import reported
from handquery.engine.scan.sieve import Sieve
from handquery.errors import shorten
from handquery.expressions.lowered.evaluate import Evaluator
from handquery.expressions.trees.coercion import plain_function
from handquery.expressions.trees.tree import Tree, lower
from handquery.functions.verdicts import is_true

T = TypeVar("T")
ItemFunction = Callable[[Any], Any]

_COST_OF_A_ROW, _COST_OF_A_CALL, _COST_OF_A_CARD = 10, 100, 10  # to deal it; and to show it to a function
_TRIED = 16  # items


def _all_of(tests: Sequence[ItemFunction]) -> ItemFunction:
    return tests[0] if len(tests) == 1 else lambda item: all(is_true(each(item)) for each in tests)


def _in_turn(functions: Sequence[ItemFunction], items: Iterable[T]) -> Iterator[tuple[ItemFunction, Iterable[T]]]:
    """A function that is being tried for slips is slower, so only the first few items of a run go that way."""
    unread = iter(items)
    yield _all_of(functions), islice(unread, _TRIED)
    yield _all_of(list(map(_bare, functions))), unread


def _bare(function: ItemFunction) -> ItemFunction:
    return function.bare if type(function) is Trial else function


def passing(tests: Sequence[ItemFunction], items: Iterable[T]) -> Iterator[T]:
    for test, some in _in_turn(tests, items):
        for item in some:
            try:
                verdict = test(item)
                if verdict is False or (verdict is not True and not is_true(verdict)):
                    continue
            except Exception as error:
                _note(error, item)
                raise
            yield item


def mapped(function: ItemFunction, items: Iterable[Any]) -> Iterator[Any]:
    for of_item, some in _in_turn([function], items):
        for item in some:
            try:
                value = of_item(item)
            except Exception as error:
                _note(error, item)
                raise
            yield value


def _note(error: Exception, item: object) -> None:
    note = f"Raised for {shorten(repr(item), 250)}."
    if note not in getattr(error, "__notes__", ()):
        error.add_note(note)


def frequencies_of(values: Iterable[Any], weights: Sequence[int] | None = None) -> list[tuple[Any, int]]:
    """Each value with its number of occurrences, or their weight. A value may come more than once."""
    listed = list(values)
    try:
        if weights is None:
            return list(Counter(listed).items())
        return [
            (value, weight * times) for (value, weight), times in Counter(zip(listed, weights, strict=True)).items()
        ]
    except TypeError:  # they cannot be hashed
        return list(zip(listed, weights or repeat(1), strict=False))


def cost_of_a_visit(space: Space, calls: int) -> int:
    """The work of dealing one hand and showing it to so many functions, in a diagram's edges."""
    cards = min(len(space.pool), sum(space.sizes.values()))
    return _COST_OF_A_ROW + calls * (_COST_OF_A_CALL + _COST_OF_A_CARD * cards)


@dataclass
class Scan:
    """The conditions that are left, and the key. Without a `sieve` all is plain Python, a hand at a time."""

    dealt: Space | Process
    tests: Sequence[ItemFunction]
    key: ItemFunction | None = None
    sieve: Sieve | None = None
    weigh: Callable[[Any], int] | None = None  # for how many hands each one is counted

    @classmethod
    def of(cls, dealt: Space | Process, conditions: Sequence[Tree], key: Tree | None, over_arrays: bool) -> "Scan":
        if not conditions and key is None:
            return cls(dealt, [])
        scope = dealt.scope(one_by_one=True)

        def function(tree: Tree) -> ItemFunction:
            plain = plain_function(tree) if isinstance(dealt, Space) else None
            return dealt.space.stock.checked(plain) if plain else dealt.for_nodes(Evaluator(lower(tree, scope)))

        tests, of_key = list(map(function, conditions)), function(key) if key else None
        return cls(dealt, tests, of_key, Sieve(dealt, conditions, key) if over_arrays else None)

    @property
    def cost(self) -> float:
        """About how much work one hand takes, in a diagram's edges."""
        space, sieve = self.dealt.space, self.sieve
        in_python = len(sieve.undecided) + bool(self.key and not sieve.has_key) if sieve else len(self.tests)
        return (sieve.cost if sieve else 0) + cost_of_a_visit(space, in_python)

    @property
    def calls_python(self) -> bool:
        """Whether some test must be tried a hand at a time."""
        return bool(self.sieve.undecided if self.sieve else self.tests)

    def sift(self, items: Iterable[Any]) -> Iterator[Any]:
        """The key of each item that passes every test, or the item itself."""
        return self.keys_of(passing(self.tests, items) if self.tests else items)

    def keys_of(self, items: Iterable[Any]) -> Iterator[Any]:
        return iter(items) if self.key is None else mapped(self.key, items)

    def kept(self, batch: Batch) -> Batch:
        """The rows that pass every test."""
        batch, tests = self._sifted(batch)
        if not tests or not batch.rows:
            return batch
        verdicts = mapped(_all_of(tests), self.dealt.each_item(batch))
        return batch.take(np.flatnonzero([each is True or (each is not False and is_true(each)) for each in verdicts]))

    def values_in(self, batch: Batch) -> Iterator[Any]:
        """Lazily, what `sift` gives for its items. A row that stands for several comes so many times."""
        if batch.weights is not None:
            kept = self.kept(batch)
            return flatten(map(repeat, self.keys_of(self.dealt.each_item(kept)), np.asarray(kept.weights).tolist()))
        batch, tests = self._sifted(batch)
        return self.keys_of(passing(tests, self.dealt.each_item(batch)) if tests else self.dealt.each_item(batch))

    def frequencies_in(self, batch: Batch) -> list[tuple[Any, int]]:
        """Of the key or, without one, of the items."""
        batch = self._weighed(self.kept(batch))
        if self.sieve and (found := self.sieve.frequencies(batch)) is not None:
            return found
        values = self.keys_of(self.dealt.each_item(batch))
        return frequencies_of(values, None if batch.weights is None else batch.weights.tolist())

    def matches(self, listing: Listing, start: int, stop: int) -> list[Any]:
        if self._takes_batches(listing):
            return list(flatten(map(self.values_in, listing.batches_between(start, stop, stop))))
        return list(self.sift(listing.between(start, stop)))

    def iterate(self, listing: Listing, stop: int) -> Iterator[Any]:
        """Lazily, with the bar moving."""
        if not self._takes_batches(listing):
            return self.sift(reported(listing.between(0, stop), stop))
        return flatten(map(self.values_in, _reported(listing.batches_between(0, stop), stop)))

    def count(self, listing: Listing, start: int, stop: int) -> int:
        if self._takes_batches(listing):
            return sum(self._weighed(self.kept(batch)).deals for batch in listing.batches_between(start, stop, stop))
        passed = 0
        if isinstance(listing, Space) and listing.is_one_hand and len(self.tests) == 1 and stop - start > _TRIED:
            passed, start = self.count(listing, start, start + _TRIED), start + _TRIED
            groups = islice(hands_from(listing.pool, listing.sizes[""], start), min(stop - start, maxsize))
            more, judged = count_passing(groups, listing.deck, _bare(self.tests[0]))
            passed, start = passed + more, start + judged
        return passed + ilen(self.sift(listing.between(start, stop) if start < stop else ()))

    def frequencies(self, listing: Listing, start: int, stop: int) -> list[tuple[Any, int]]:
        if self._takes_batches(listing):
            return list(flatten(map(self.frequencies_in, listing.batches_between(start, stop, stop))))
        return frequencies_of(self.sift(listing.between(start, stop)))

    def _takes_batches(self, listing: Listing) -> bool:
        """A space lists its items faster one by one, if nothing but functions will see them."""
        return not isinstance(listing, Space) or bool(self.sieve and (self.sieve.has_tests or self.sieve.has_key))

    def _sifted(self, batch: Batch) -> tuple[Batch, Sequence[ItemFunction]]:
        """The rows that may pass, and the tests that they have yet to."""
        if not self.sieve:
            return batch, self.tests
        batch, has_error = self.sieve.sift(batch)
        return batch, self.tests if has_error else [self.tests[number] for number in self.sieve.undecided]

    def _weighed(self, batch: Batch) -> Batch:
        if not self.weigh:
            return batch
        return replace(batch, weights=np.array(list(map(self.weigh, self.dealt.each_item(batch))), object))


def _reported(batches: Iterable[Batch], total: int) -> Iterator[Batch]:
    progress.begin("scanning", "items", total)
    return side_effect(lambda batch: progress.advance(batch.rows), batches)
