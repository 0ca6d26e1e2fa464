"""Patterns of group sizes, such as the 3-2 of a full house."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from handquery.errors import ExpressionError, shorten


class Pattern(tuple[int, ...]):
    """Group sizes, largest first. It equals "5440" and "5-4-4-0", and zeros make no difference."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        is_as_typed = type(other) in (str, tuple, list)
        other = self._read(other) if isinstance(other, str) else other
        if is_as_typed and isinstance(other, tuple | list):
            self._check_can_equal(other)
        return without_zeros(self) == without_zeros(other) if isinstance(other, tuple | list) else NotImplemented

    __ne__ = object.__ne__  # the opposite of `__eq__`, where tuple's would pass over it

    def _read(self, text: str) -> object:
        if _SPELLING.fullmatch(text):
            return as_pattern(text)
        if _NEARLY_A_PATTERN.fullmatch(text):
            advice = f"Write every size, as in '5332', or test one: p[0] == 5.{_of_suits(text)}"
            raise ExpressionError(f"{text!r} is no pattern, and equals none. {advice}")
        return text

    def _check_can_equal(self, sizes: Sequence[Any]) -> None:
        """Refuse sizes that are a slip."""

    def like(self, other: "Pattern") -> "Pattern":
        """The other pattern, in the form of this one, so that a dict finds it."""
        return other


class Shape(Pattern):
    """A pattern of a fixed length, with its zeros kept."""

    __slots__ = ()

    def like(self, other: Pattern) -> Pattern:
        return Shape((*other, *[0] * (len(self) - len(other))))

    def _check_can_equal(self, sizes: Sequence[Any]) -> None:
        if sum(self) == _WHOLE_HAND and all(type(size) is int for size in sizes) and sum(sizes) != _WHOLE_HAND:
            spelt = "-".join(map(str, sizes))
            raise ExpressionError(
                f"{spelt} is a shape of {sum(sizes)} cards, so it never equals one of 13. Correct it."
            )


_SPELLING = re.compile(r"[0-9]{1,50}|[0-9]{1,5}(-[0-9]{1,5})+")


_NEARLY_A_PATTERN = re.compile(r"(?=.*[0-9])[-0-9xX?*+=.,() ]{2,50}|any ?[-0-9x]{4,20}")
_WHOLE_HAND = 13  # a shape of fewer cards is of a part of a hand, whose size may vary


def spells_a_pattern(text: str) -> bool:
    return bool(_SPELLING.fullmatch(text))


def check_is_not_its_text(value: object, text: object) -> None:
    """A plain tuple or a number looks like its text in a table, but never equals it."""
    if type(text) is str and type(value) in (tuple, list, int) and spells_a_pattern(text):
        advice = "Drop the quotes" if type(value) is int else "Only a pattern does. Write a tuple, as in (4, 3, 3, 3)"
        raise ExpressionError(f"A plain {type(value).__name__} never equals the text {text!r}. {advice}.")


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
