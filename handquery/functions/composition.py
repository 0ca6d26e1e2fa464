"""Two functions of a user's as one, in plain Python, so that reading the source leads from the one to the other."""

from typing import Any

from handquery.functions.guards import GuardedFunction


def composed(inner: GuardedFunction, outer: GuardedFunction) -> GuardedFunction:
    first, then = inner.checked(), outer.checked()

    def both(item: Any) -> Any:
        return then(first(item))

    return GuardedFunction(both)
