"""Walks over trees that share branches, without recursion, so that depth is no limit."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def bottom_up(roots: Iterable[T], branches: Callable[[T], Iterable[T]]) -> list[T]:
    """Everything under the roots, once each, with branches before what holds them."""
    found: list[T] = []
    seen: set[int] = set()
    path: list[T] = []
    pending = [iter(roots)]
    while pending:
        for each in pending[-1]:
            if id(each) not in seen:
                seen.add(id(each))
                path.append(each)
                pending.append(iter(branches(each)))
                break
        else:
            pending.pop()
            if path:
                found.append(path.pop())
    return found


def fold_tree(root: T, branches: Callable[[T], Iterable[T]], combine: Callable[[T, list[R]], R]) -> R:
    """The root's value, where each value is combined from those of its branches."""
    values: dict[int, R] = {}
    for each in bottom_up([root], branches):
        values[id(each)] = combine(each, [values[id(branch)] for branch in branches(each)])
    return values[id(root)]
