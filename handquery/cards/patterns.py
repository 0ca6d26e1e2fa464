"""Patterns of group sizes, such as the 3-2 of a full house."""

import re
from collections.abc import Iterable
from numbers import Integral

from handquery.errors import ExpressionError, shorten
from handquery.functions.trust import warn


class Pattern(tuple[int, ...]):
    """Group sizes, largest first. It equals "5440" and "5-4-4-0", and zeros make no difference."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            other = self._read(other)
        return without_zeros(self) == without_zeros(other) if isinstance(other, tuple | list) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def _read(self, text: str) -> object:
        if _SPELLING.fullmatch(text):
            return as_pattern(text)
        if _NEARLY_A_PATTERN.fullmatch(text):
            advice = f"Write every size, as in '5332', or test one: p[0] == 5.{_of_suits(text)}"
            warn(f"{text!r} is no pattern, and equals none. {advice}")
        return text

    def like(self, other: "Pattern") -> "Pattern":
        """The other pattern, in the form of this one, so that a dict finds it."""
        return other


class Shape(Pattern):
    """A pattern of a fixed length, with its zeros kept."""

    __slots__ = ()

    def like(self, other: Pattern) -> Pattern:
        return Shape((*other, *[0] * (len(self) - len(other))))

    def _read(self, text: str) -> object:
        other = super()._read(text)
        if isinstance(other, Pattern) and sum(self) == _WHOLE_HAND != sum(other):
            warn(f"{text!r} is a shape of {sum(other)} cards, so it never equals one of {sum(self)}. Correct it.")
        return other


_SPELLING = re.compile(r"[0-9]{1,50}|[0-9]{1,5}(-[0-9]{1,5})+")


_NEARLY_A_PATTERN = re.compile(r"(?=.*[0-9])[-0-9xX?*+=.,() ]{2,50}|any ?[-0-9x]{4,20}")
_WHOLE_HAND = 13  # a shape of fewer cards is of a part of a hand, whose size may vary


def warn_of_text(value: object, text: object) -> None:
    """A plain tuple or a number looks like its text in a table, but never equals it."""
    if type(text) is str and type(value) in (tuple, list, int) and _SPELLING.fullmatch(text):
        advice = "Drop the quotes" if type(value) is int else "Only a pattern does. Write a tuple, as in (4, 3, 3, 3)"
        warn(f"A plain {type(value).__name__} never equals the text {text!r}. {advice}.")


def without_zeros(sizes: Iterable[int]) -> tuple[int, ...]:
    return tuple([size for size in sizes if size != 0])


def as_pattern(constant: object) -> Pattern:
    """The pattern that a user's constant spells."""
    sizes = _sizes(constant)
    if sizes != sorted(sizes, reverse=True):
        raise ExpressionError(
            f"{constant!r} is no pattern: sizes stand largest first, with dashes if one is over 9, as in '4333' or "
            "'10-1-1-1'. For the lengths of particular suits write bridge.shaped('3433'), or count(SPADES) == 3."
        )
    return Pattern(without_zeros(sizes))


def _sizes(constant: object) -> list[int]:
    if isinstance(constant, str) and _SPELLING.fullmatch(constant):
        if "-" not in constant and "0" in constant and len(constant) > 4:
            raise ExpressionError(f"{constant!r} could be read in two ways. Write dashes, as in '11-1-1-0'.")
        return [int(size) for size in (constant.split("-") if "-" in constant else constant)]
    if isinstance(constant, tuple | list) and all(isinstance(size, Integral) and int(size) >= 0 for size in constant):
        return [int(size) for size in constant]
    advice = _of_suits(constant) if isinstance(constant, str) and _NEARLY_A_PATTERN.fullmatch(constant.lower()) else ""
    raise ExpressionError(f"{shorten(repr(constant))} is no pattern. Write (5, 4, 4, 0), '5440' or '5-4-4-0'.{advice}")


def _of_suits(text: str) -> str:
    return f" For the lengths of particular suits, or x for any length, write bridge.shaped({text!r})."
