"""Iterables that can be read again."""

from collections.abc import Iterable, Iterator, MappingView, Set
from itertools import count
from threading import RLock
from typing import Generic, NoReturn, TypeVar

from handquery.errors import QueryError

T = TypeVar("T")


def replayable(items: Iterable[T]) -> Iterable[T]:
    """The same items on every pass, whatever then happens to a list or an iterator."""
    if isinstance(items, list | set):
        return tuple(items)
    # Anything else may be an iterator in disguise, as a progress bar around one is.
    is_container = hasattr(type(items), "__getitem__") or isinstance(items, Set | MappingView)
    is_ours = type(items).__module__.startswith("handquery.")
    return items if (is_container or is_ours) and not isinstance(items, Iterator) else _Replay(items)


class _Replay(Generic[T]):
    """A one-shot iterator, buffered as it is read. Unlike `itertools.tee`, it may be shared by threads."""

    def __init__(self, source: Iterable[T]) -> None:
        self._source, self._lock = source, RLock()
        self._unread: Iterator[T] | None = None
        self._read: list[T] = []
        self._failure: BaseException | None = None

    def __iter__(self) -> Iterator[T]:
        for position in count():
            if position >= len(self._read) and not self._reach(position):
                return
            yield self._read[position]

    def _reach(self, position: int) -> bool:
        with self._lock:
            if position < len(self._read):
                return True
            # A generator that has raised looks finished, which would make every later pass short.
            if self._failure is not None:
                raise QueryError(
                    f"The iterator was cut short by {self._failure!r} and cannot be read again. Pass a new one."
                ) from self._failure
            try:
                self._unread = iter(self._source) if self._unread is None else self._unread
                self._read.append(next(self._unread))
            except StopIteration:
                return False
            except BaseException as failure:
                self._failure = failure
                raise
            return True

    def __reduce__(self) -> NoReturn:
        raise QueryError("A query over an iterator cannot be pickled or copied. Write query(list(items)).")

    def __repr__(self) -> str:
        return f"<{type(self._source).__name__}>"
