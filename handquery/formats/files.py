"""Reading files: text in any usual encoding, line by line."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

from handquery.errors import CardError, quoted, shorten

MAX_LINE = 100_000
FilePath = str | PathLike[str]

_MAX_BYTES = 1_000_000_000  # since a file is decoded whole
_LINE = re.compile(r"(?!\Z)([^\r\n]*+)\r?\n?")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x80-\x84\x86-\x9f\ufffd]")
GARBLED = (
    "Its characters are garbled, as happens when a UTF-8 file holds a byte of another encoding. "
    "Find that byte, often an accent in a comment, and save the whole file as UTF-8."
)


class Line(NamedTuple):
    source: str  # a file's name, or "" for text that was passed in
    number: int
    text: str
    indent: str = ""  # the tabs before the text, each of which ends an empty cell

    def refusal(self, cause: object) -> CardError:
        place = f"{self.source}, line" if self.source else "Line"
        shown = "" if quoted(self.text) in str(cause) else f" ({quoted(self.text)})"
        return CardError(f"{place} {self.number}{shown}: {cause}")


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in fspath(path) or "\n" in fspath(path):
        raise CardError(f"{shorten(repr(path))} is not a path. For text, write Deck.parse(text) or query(lines).")
    return Path(path).expanduser().absolute()


def lines_of_text(text: str) -> Iterator[Line]:
    return map(partial(as_line, ""), count(1), _split(text))


def lines_of_file(path: Path) -> Iterator[Line]:
    return map(partial(as_line, str(path)), count(1), texts_of_file(path))


def texts_of_file(path: Path) -> Iterator[str]:
    """Each line as it stands, less its end. The file is read afresh on every call."""
    try:
        if path.exists() and not path.is_file():
            raise CardError(f"{path} is {'a folder' if path.is_dir() else 'a stream'}. Give the path of a text file.")
        if path.stat().st_size > _MAX_BYTES:
            raise CardError(f"{path} is larger than the limit of {_MAX_BYTES:,} bytes. Split it into several files.")
        return _split(decoded(path.read_bytes(), str(path)))
    except OSError as error:
        raise CardError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None


def decoded(data: bytes, source: str) -> str:
    from ftfy import guess_bytes

    try:
        return guess_bytes(data)[0].lstrip("\ufeff")
    except UnicodeError:
        raise CardError(f"{source} is broken or cut short in the middle of a character. Save it again.") from None


def ungarbled(text: str) -> str | None:
    """What was meant, if this is UTF-8 that has been read as another encoding.

    >>> ungarbled("Kâ™£"), ungarbled("K♣")
    ('K♣', None)
    """
    if text.isascii():
        return None
    import ftfy.bad_codecs  # noqa: F401

    try:
        return text.encode("sloppy-windows-1252").decode()
    except UnicodeError:
        return None


def _split(text: str) -> Iterator[str]:
    return (line[1] for line in _LINE.finditer(text))


def as_line(source: str, number: int, text: str) -> Line:
    line = Line(source, number, text.strip("\ufeff\x1a").strip(), "\t" * (len(text) - len(text.lstrip("\t"))))
    if len(text) > MAX_LINE:
        raise checked(line).refusal(f"The line is longer than the limit of {MAX_LINE:,} characters. Split it.")
    return line


def checked(line: Line) -> Line:
    """The line, if it is plain text."""
    if _NOT_TEXT.search(line.text):
        raise line.refusal("This is not plain text. Save it as text or CSV, in UTF-8.")
    return line
