"""A bar on standard error for work that turns out to be long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any

DELAY = 1.0  # seconds


class _Bar:
    def __init__(self, wanted: bool | None) -> None:
        self.due = monotonic() + DELAY if wanted or (wanted is None and _has_terminal()) else None
        self.stage: dict[str, Any] = {}
        self.done = 0
        self.shown: Any = None

    def advance(self, amount: int) -> None:
        self.done += amount
        if self.shown is not None:
            self.shown.update(amount)
        elif self.due is not None and monotonic() >= self.due:
            from tqdm import tqdm

            self.shown = tqdm(initial=self.done, leave=False, unit_scale=True, file=sys.stderr, **self.stage)

    def close(self) -> None:
        if self.shown is not None:
            self.shown.close()
        self.shown, self.done = None, 0


_current: ContextVar[_Bar | None] = ContextVar("progress", default=None)


def _has_terminal() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (hasattr(sys.stderr, "isatty") and sys.stderr.isatty())


@contextmanager
def reporting(wanted: bool | None) -> Iterator[None]:
    """Report the work done inside. A query that runs inside another one stays quiet."""
    bar = _Bar(wanted if _current.get() is None else False)
    token = _current.set(bar)
    try:
        yield
    finally:
        _current.reset(token)
        bar.close()


def begin(label: str, unit: str, total: int | None = None) -> None:
    if bar := _current.get():
        bar.close()
        bar.stage = {"desc": label, "unit": f" {unit}", "total": total if total and total < 10**15 else None}


def advance(amount: int) -> None:
    if bar := _current.get():
        bar.advance(amount)
