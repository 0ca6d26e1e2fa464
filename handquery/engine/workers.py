"""Long work, cut into ranges of indices, and done in this process or in others."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from handquery.engine import progress
from handquery.engine.pacing import paced_ranges
from handquery.errors import HandQueryError, QueryError

T = TypeVar("T")

_LARGEST_TASK = 400_000


def by_ranges(job: Callable[[int, int], T], total: int, workers: int) -> Iterator[T]:
    """The job's result for each of the ranges that make up range(total), in order."""
    progress.begin("scanning", "hands", total)
    size = min(_LARGEST_TASK, max(1, -(-total // (8 * workers))))
    even = ((start, min(total, start + size)) for start in range(0, total, size))
    return over_ranges(job, even if workers > 1 else paced_ranges(total), workers)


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
