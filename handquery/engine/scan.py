"""The scan: functions shown the hands one by one, range by range, in this process or in others."""

import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from time import monotonic
from typing import Any, TypeVar

from more_itertools import ilen

from handquery.engine import progress
from handquery.engine.space import Listing
from handquery.errors import HandQueryError, QueryError, shorten
from handquery.functions.verdicts import holds

T = TypeVar("T")
Function = Callable[[Any], Any]

_TICK = 0.1  # seconds that a range should take here, for the bar's sake
_LARGEST_RANGE = 50_000  # bounds what a range's result can hold
_LARGEST_TASK = 400_000


def passing(tests: Sequence[Function], items: Iterable[T]) -> Iterator[T]:
    test = tests[0] if len(tests) == 1 else lambda item: all(holds(each(item)) for each in tests)
    for item in items:
        try:
            verdict = test(item)
            if verdict is False or (verdict is not True and not holds(verdict)):
                continue
        except Exception as error:
            _note(error, item)
            raise
        yield item


def mapped(function: Function, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        try:
            value = function(item)
        except Exception as error:
            _note(error, item)
            raise
        yield value


def _note(error: Exception, item: object) -> None:
    note = f"Raised for {shorten(repr(item), 250)}."
    if note not in getattr(error, "__notes__", ()):
        error.add_note(note)


def frequencies_of(values: Iterable[Any]) -> list[tuple[Any, int]]:
    """Each value with its number of occurrences. Those that cannot be hashed stand alone."""
    listed = list(values)
    try:
        return list(Counter(listed).items())
    except TypeError:
        return [(value, 1) for value in listed]


@dataclass
class Scan:
    listing: Listing
    tests: Sequence[Function]
    key: Function | None = None

    def sift(self, items: Iterable[Any]) -> Iterator[Any]:
        """The key of each item that passes every test, or the item itself."""
        items = passing(self.tests, items) if self.tests else items
        return iter(items) if self.key is None else mapped(self.key, items)

    def matches(self, start: int, stop: int) -> list[Any]:
        return list(self.sift(self.listing.between(start, stop)))

    def count(self, start: int, stop: int) -> int:
        return ilen(self.sift(self.listing.between(start, stop)))

    def frequencies(self, start: int, stop: int) -> list[tuple[Any, int]]:
        return frequencies_of(self.sift(self.listing.between(start, stop)))


def by_ranges(job: Callable[[int, int], T], total: int, workers: int) -> Iterator[T]:
    """The job's result for each of the ranges that make up range(total), in order."""
    progress.begin("scanning", "hands", total)
    size = min(_LARGEST_TASK, max(1, -(-total // (8 * workers))))
    even = ((start, min(total, start + size)) for start in range(0, total, size))
    return over_ranges(job, even if workers > 1 else _paced_ranges(total), workers)


def _paced_ranges(total: int) -> Iterator[tuple[int, int]]:
    start, size = 0, 8
    while start < total:
        began, stop = monotonic(), min(total, start + size)
        yield start, stop
        start, size = stop, _paced(size, began)


def over_ranges(job: Callable[[int, int], T], ranges: Iterable[tuple[int, int]], workers: int) -> Iterator[T]:
    if workers > 1:
        yield from _in_workers(job, list(ranges), workers)
        return
    for start, stop in ranges:
        yield job(start, stop)
        progress.advance(stop - start)


def _in_workers(job: Callable[[int, int], T], ranges: Sequence[tuple[int, int]], workers: int) -> Iterator[T]:
    from concurrent.futures import BrokenExecutor
    from pickle import PicklingError

    from joblib import Parallel, delayed

    parallel = Parallel(n_jobs=workers, return_as="generator", batch_size=1, max_nbytes=None)
    try:
        for (start, stop), result in zip(
            ranges, parallel(delayed(_task)(os.getpid(), job, *each) for each in ranges), strict=True
        ):
            yield result
            progress.advance(stop - start)
    except BrokenExecutor as error:
        raise HandQueryError("A worker died, so there is no answer. Run it again, or with workers=1.") from error
    except PicklingError as error:
        raise QueryError("A function holds something that cannot be sent to a worker. Use workers=1.") from error


def _task(parent: int, job: Callable[[int, int], T], start: int, stop: int) -> T:
    """A terminal sends Ctrl-C to the workers too. They leave it to their parent, which stops them."""
    if os.getpid() != parent == os.getppid() and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    return job(start, stop)


def reported(items: Iterable[T], total: int | None) -> Iterator[T]:
    """The items, as lazily as before, with the bar moving as they pass."""
    progress.begin("scanning", "items", total)
    source, size = iter(items), 8
    while True:
        began, seen = monotonic(), 0
        for seen, item in enumerate(islice(source, size), 1):  # noqa: B007
            yield item
        progress.advance(seen)
        if seen < size:
            return
        size = _paced(size, began)


def _paced(size: int, began: float) -> int:
    took = monotonic() - began
    return min(_LARGEST_RANGE, size * 4) if took < _TICK / 2 else max(1, size // 2) if took > 4 * _TICK else size
