"""How a query runs: its options, and the checks on what is passed for them."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from handquery.errors import QueryError, shorten

EVERY_CORE = -1  # as a number of workers


@dataclass(frozen=True)
class Options:
    engine: str = "auto"
    workers: int = 1
    progress: bool | None = None
    max_scan: int = 200_000_000
    max_memory: int = 2 * 2**30

    @property
    def uses_arrays(self) -> bool:
        """`engine="scan"` is the plain reference, which evaluates one hand at a time."""
        return self.engine != "scan"


class _Unchanged:
    def __repr__(self) -> str:
        return "unchanged"


UNCHANGED: Any = _Unchanged()


def changes_to_options(**given: Any) -> dict[str, Any]:
    changes = {name: value for name, value in given.items() if value is not UNCHANGED}
    if not isinstance(engine := changes.get("engine", "auto"), str) or engine not in ("auto", "scan"):
        raise QueryError(f"engine is 'auto' or 'scan', not {shorten(repr(engine))}.")
    if not isinstance(changes.get("progress"), bool | None):
        raise QueryError("progress is True, False, or None for a bar only in a terminal or notebook.")
    least = {"workers": 1, "max_scan": 0, "max_memory": 1}
    if type(changes.get("workers")) is int and changes["workers"] == EVERY_CORE:
        del least["workers"]
    return changes | {name: _whole(name, changes[name], least[name]) for name in least if name in changes}


def _whole(name: str, value: Any, least: int) -> int:
    """A float such as 1e9 will do."""
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0 or value < least:
        or_all = " (or -1 for every core)" if name == "workers" else ""
        unit = " of bytes" if name == "max_memory" else ""
        raise QueryError(f"{name} is a whole number{unit}, at least {least}{or_all}, not {shorten(repr(value))}.")
    return int(value)  # type: ignore[call-overload, no-any-return]
