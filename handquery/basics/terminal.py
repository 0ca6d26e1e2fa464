"""Text that the terminal at hand can show."""

import sys
from unicodedata import combining, east_asian_width


def printable(text: str) -> str:
    """The text, with an escape for each character that standard output could not encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def columns_taken(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


class Text(str):
    """Text that reads the same at a prompt as when it is printed."""

    __slots__ = ()
    __repr__ = str.__str__
