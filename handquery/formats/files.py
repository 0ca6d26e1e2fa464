"""Reading files: text in any usual encoding, line by line."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader, StringIO, TextIOWrapper
from math import inf
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple, TextIO

from more_itertools import first_true

from handquery.errors import CardError, quoted, shorten

MAX_LINE = 100_000
FilePath = str | PathLike[str]

# In order of preference. Text that is valid UTF-8 is also valid Windows-1252, and any bytes are Latin-1.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"]
_BLOCK = 2**14
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x80-\x84\x86-\x9f\ufffd]")


class Line(NamedTuple):
    source: str  # a file's name, or "" for text that was passed in
    number: int
    text: str
    indent: str = ""  # the tabs before the text, each of which ends an empty cell

    def refusal(self, cause: object) -> CardError:
        return CardError(self.remark(cause))

    def remark(self, cause: object) -> str:
        place = f"{self.source}, line" if self.source else "Line"
        shown = "" if quoted(self.text) in str(cause) else f" ({quoted(self.text)})"
        return f"{place} {self.number}{shown}: {cause}"


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in fspath(path) or "\n" in fspath(path):
        raise CardError(f"{shorten(repr(path))} is not a path. For text, write Deck.parse(text) or query(lines).")
    return Path(path).expanduser().absolute()


def lines_of_text(text: str) -> Iterator[Line]:
    return _numbered("", _unbroken(StringIO(text, newline=None)))


def _unbroken(text: TextIO) -> Iterator[str]:
    """Each line, but no more of one than it takes to see that it is too long."""
    return iter(partial(text.readline, MAX_LINE + 2), "")


def lines_of_file(path: Path) -> Iterator[Line]:
    return _numbered(str(path), texts_of_file(path))


def texts_of_file(path: Path) -> Iterator[str]:
    """Each line as it stands. The file is streamed, and read afresh on every call."""
    try:
        if path.exists() and not path.is_file():
            raise CardError(f"{path} is {'a folder' if path.is_dir() else 'a stream'}. Give the path of a text file.")
        with path.open("rb") as file, TextIOWrapper(file, encoding_of(_sample(file)), "replace") as text:
            yield from _unbroken(text)
    except OSError as error:
        raise CardError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    return min((name for match in matches for name in match.could_be_from_charset), key=_ENCODINGS.index)


def _sample(file: BufferedReader) -> bytes:
    """The first block of whole lines that is more than ASCII, so that a long file need not be held in memory."""
    blocks = iter(lambda: file.read(_BLOCK) + file.readline(4 * MAX_LINE), b"")
    block = first_true(blocks, b"", lambda block: not block.isascii())
    file.seek(0)
    return block[: len(block) // 4 * 4] if b"\0" in block else block  # whole characters, if they are wide


def _numbered(source: str, texts: Iterable[str]) -> Iterator[Line]:
    return (as_line(source, number, text) for number, text in enumerate(texts, 1))


def as_line(source: str, number: int, text: str) -> Line:
    line = Line(source, number, text.strip("\ufeff\x1a\n").strip(), "\t" * (len(text) - len(text.lstrip("\t"))))
    if len(text) - text.endswith("\n") > MAX_LINE:
        raise checked(line).refusal(f"The line is longer than the limit of {MAX_LINE:,} characters. Split it.")
    return line


def checked(line: Line) -> Line:
    """The line, if it is plain text."""
    if _NOT_TEXT.search(line.text):
        raise line.refusal("This is not plain text. Save it as text or CSV, in UTF-8.")
    return line
