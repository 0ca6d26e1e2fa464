"""Long work, cut into ranges of indices, and done in this process or in others."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, starmap, tee
from platform import node
from time import monotonic, sleep
from typing import Any, TypeVar

from handquery.engine.limits import progress
from handquery.engine.limits.options import EVERY_CORE
from handquery.engine.limits.pacing import paced_ranges
from handquery.errors import HandQueryError, QueryError
from handquery.functions.chance import IS_EXACT, exactly

T = TypeVar("T")

_LARGEST_TASK = 400_000
_SLOW, _WATCH = 10, 0.5  # seconds
_DIED = "A worker died, so there is no answer. Run it again, or with workers=1."


class _Raised(Exception):
    """Carries a job's error in a parcel, so that it comes back as the user's own class."""

    def __str__(self) -> str:
        return "in a worker"


def number_of(workers: int) -> int:
    if workers != EVERY_CORE:
        return workers
    from joblib import effective_n_jobs

    return int(effective_n_jobs(EVERY_CORE))  # of this machine, or of the cluster in use


def by_ranges(job: Callable[[int, int], T], total: int, workers: int, if_slow: Callable[[], None]) -> Iterator[T]:
    """The job's result for each of the ranges that make up range(total), in order.

    `if_slow` is called once, as soon as it is clear that all of them will take long.
    """
    progress.begin("scanning", "hands", total)
    workers = number_of(workers)
    size = min(_LARGEST_TASK, max(1, -(-total // (8 * workers))))
    even = ((start, min(total, start + size)) for start in range(0, total, size))
    ranges, finished = tee(even if workers > 1 else paced_ranges(total))
    began, is_told = monotonic(), False
    for result, (_, done) in zip(over_ranges(job, ranges, workers), finished, strict=True):
        yield result
        took = monotonic() - began
        if not is_told and took > _SLOW / 5 and took * (total - done) / done > _SLOW * 4 / 5:
            is_told = True
            if_slow()


def over_ranges(job: Callable[[int, int], T], ranges: Iterable[tuple[int, int]], workers: int) -> Iterator[T]:
    to_do, done = tee(ranges)
    results = _in_workers(job, to_do, workers) if (workers := number_of(workers)) > 1 else starmap(job, to_do)
    for result, (start, stop) in zip(results, done, strict=True):
        yield result
        progress.advance(stop - start)


def _in_workers(job: Callable[[int, int], T], ranges: Iterable[tuple[int, int]], workers: int) -> Iterator[T]:
    from joblib.parallel import get_active_backend

    from handquery.engine.scan.parcels import packed, unpacked

    backend, _ = get_active_backend()
    task = partial(_task, _process(), packed(job), IS_EXACT.get())
    results = (partial(_on_dask, backend) if hasattr(backend, "client") else _on_joblib)(task, ranges, workers)
    try:
        yield from map(unpacked, results)
    except _Raised as raised:
        raise unpacked(raised.args[0]) from raised.__cause__


def _on_joblib(job: Callable[[int, int], T], ranges: Iterable[tuple[int, int]], workers: int) -> Iterator[T]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    try:
        start = {"initializer": _obey_the_parent, "initargs": (os.getpid(),)}
        parallel = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None, **start)
    except ValueError as error:
        raise QueryError(
            f"The active joblib backend cannot run a scan: {error}. Choose 'loky', which is the default, or 'dask'."
        ) from None
    try:
        yield from parallel(delayed(job)(*each) for each in ranges)
    except BrokenExecutor as error:
        raise HandQueryError(_DIED) from error


def _obey_the_parent(parent: int) -> None:
    """A terminal sends Ctrl-C to the workers too. They leave it to their parent, and end if that is killed.

    That may happen before a worker has started, so it is told who its parent was. Windows never shows such a change.
    """

    def watch() -> None:
        while os.getppid() == parent:
            sleep(_WATCH)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _on_dask(
    backend: Any, job: Callable[[int, int], T], ranges: Iterable[tuple[int, int]], workers: int
) -> Iterator[T]:
    """Straight to the client, because joblib's backend waits for ever on a future that has failed."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        if not backend.client.nthreads():  # an adaptive cluster starts a worker only when it has a task
            backend.client.submit(int, pure=False).result(backend.wait_for_workers_timeout or None)
    except TimeoutError:
        raise HandQueryError("The Dask cluster has no worker. Start some, or run this with workers=1.") from None
    options = {**backend.submit_kwargs, "pure": False}
    options.pop("key", None)  # tasks with one key would be one task
    futures = (backend.client.submit(job, *each, **options) for each in ranges)
    under_way = deque(islice(futures, 2 * workers))
    try:
        while under_way:
            result = under_way[0].result()
            under_way.popleft()
            under_way.extend(islice(futures, 1))
            yield result
    except (KilledWorker, CancelledError) as error:
        raise HandQueryError(_DIED) from error
    finally:
        backend.client.cancel(list(under_way))


def _process() -> tuple[str, int]:
    return node(), os.getpid()


def _task(parent: tuple[str, int], job: bytes, is_exact: bool, start: int, stop: int) -> bytes:
    from handquery.engine.scan.parcels import packed, unpacked

    try:
        with exactly(is_exact):
            result = unpacked(job, _process() != parent)(start, stop)
    except Exception as error:
        raise _Raised(packed(error)) from error
    return packed(result)
