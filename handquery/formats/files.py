"""The one place where files are opened: text in any usual encoding, line by line."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader, StringIO, TextIOWrapper
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple, TextIO

from handquery.errors import CardError, quoted, shorten

MAX_LINE = 100_000

FilePath = str | PathLike[str]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    source: str  # a file's name, or "" for text that was passed in
    number: int
    text: str

    def refusal(self, cause: object) -> CardError:
        place = f"{self.source}, line" if self.source else "Line"
        shown = "" if quoted(self.text) in str(cause) else f" ({quoted(self.text)})"
        return CardError(f"{place} {self.number}{shown}: {cause}")


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in fspath(path) or "\n" in fspath(path):
        raise CardError(f"{shorten(repr(path))} is not a path. For text, write Deck.parse(text) or query(lines).")
    return Path(path).expanduser().absolute()


def lines_of_text(text: str) -> Iterator[Line]:
    return _numbered("", _unbroken(StringIO(text, newline=None)))


def lines_of_file(path: Path) -> Iterator[Line]:
    """The file is streamed, and read afresh on every call."""
    try:
        if path.exists() and not path.is_file():
            raise CardError(f"{path} is {'a folder' if path.is_dir() else 'a stream'}. Give the path of a text file.")
        with path.open("rb") as file:
            yield from _numbered(str(path), _decoded(file))
    except OSError as error:
        raise CardError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None


def _decoded(file: BufferedReader) -> Iterator[str]:
    start = file.peek(4)
    encoding = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
    with TextIOWrapper(file, encoding or "utf-8", "replace" if encoding else "surrogateescape") as text:
        for line in _unbroken(text):
            is_windows = not line.isascii() and _NOT_UTF8.search(line)
            yield line.encode("utf-8", "surrogateescape").decode("cp1252", "replace") if is_windows else line


def _unbroken(text: TextIO) -> Iterator[str]:
    """Each line, but no more of one than it takes to see that it is too long."""
    return iter(partial(text.readline, MAX_LINE + 2), "")


def _numbered(source: str, lines: Iterable[str]) -> Iterator[Line]:
    for number, text in enumerate(lines, 1):
        line = Line(source, number, text.strip("\ufeff\x1a\n").strip())
        if _NOT_TEXT.search(line.text):
            raise line.refusal("This is not plain text. Save it as text or CSV, in UTF-8.")
        if len(text) - text.endswith("\n") > MAX_LINE:
            raise line.refusal(f"The line is longer than the limit of {MAX_LINE:,} characters. Split it.")
        yield line


def write_text(path: FilePath, text: str) -> None:
    """The text is whole before the file is opened, so an error in making it loses nothing."""
    data = text.encode("utf-8", "backslashreplace")
    try:
        as_path(path).write_bytes(data)
    except OSError as error:
        raise CardError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
