"""Patterns of group sizes, such as the 3-2 of a full house."""

import re
from collections.abc import Iterable
from numbers import Integral

from handquery.errors import ExpressionError, shorten


class Pattern(tuple[int, ...]):
    """Group sizes, largest first. It equals "5440" and "5-4-4-0", and zeros make no difference."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and _SPELLING.fullmatch(other):
            other = as_pattern(other)
        return without_zeros(self) == without_zeros(other) if isinstance(other, tuple | list) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def like(self, other: "Pattern") -> "Pattern":
        """The other pattern, in the form of this one, so that a dict finds it."""
        return other


class Shape(Pattern):
    """A pattern of a fixed length, with its zeros kept."""

    __slots__ = ()

    def like(self, other: Pattern) -> Pattern:
        return Shape((*other, *[0] * (len(self) - len(other))))


_SPELLING = re.compile(r"[0-9]{1,50}|[0-9]{1,5}(-[0-9]{1,5})+")


def without_zeros(sizes: Iterable[int]) -> tuple[int, ...]:
    return tuple([size for size in sizes if size != 0])


def as_pattern(constant: object) -> Pattern:
    """The pattern that a user's constant spells."""
    sizes = _sizes(constant)
    if sizes != sorted(sizes, reverse=True):
        raise ExpressionError(
            f"{constant!r} is no pattern: sizes stand largest first, with dashes if one is over 9, as in '4333' or "
            "'10-1-1-1'. For the lengths of particular suits write count(SPADES) == 3."
        )
    return Pattern(without_zeros(sizes))


def _sizes(constant: object) -> list[int]:
    if isinstance(constant, str) and _SPELLING.fullmatch(constant):
        if "-" not in constant and "0" in constant and len(constant) > 4:
            raise ExpressionError(f"{constant!r} could be read in two ways. Write dashes, as in '11-1-1-0'.")
        return [int(size) for size in (constant.split("-") if "-" in constant else constant)]
    if isinstance(constant, tuple | list) and all(isinstance(size, Integral) and int(size) >= 0 for size in constant):
        return [int(size) for size in constant]
    raise ExpressionError(f"{shorten(repr(constant))} is no pattern. Write (5, 4, 4, 0), '5440' or '5-4-4-0'.")
