"""Work in pieces that each take about a tenth of a second, so that the bar moves and Ctrl-C is heard."""

from collections.abc import Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import TypeVar

from handquery.engine.limits import progress

T = TypeVar("T")

_TICK = 0.1  # seconds
_LARGEST_RANGE = 50_000  # bounds what a range's result can hold


def paced_ranges(total: int) -> Iterator[tuple[int, int]]:
    start, size = 0, 8
    while start < total:
        began, stop = monotonic(), min(total, start + size)
        yield start, stop
        start, size = stop, _paced(size, began)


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
    """The size of the next piece."""
    took = monotonic() - began
    if took < _TICK / 2:
        return min(_LARGEST_RANGE, size * 4)
    return max(1, size // 2) if took > 4 * _TICK else size
