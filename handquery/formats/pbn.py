"""PBN files: the text of each deal, from among the tags, comments, auctions and tables.

Whatever looks like a deal is read or refused. It is never passed over in silence.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from more_itertools import peekable

from handquery.formats.files import Line

_STRING = r'(?:\\.|[^"\\])*+'
_TAG = rf'\[\s*+(?P<tag>\w++)\s*+"(?P<value>{_STRING})"\s*+\]'
_UNFINISHED = rf'(?P<unfinished>\[\s*+(?:\w++\s*+(?:"{_STRING}"\s*+)?)?$)'
_TOKEN = re.compile(
    rf'{_TAG}|{_UNFINISHED}|(?P<comment>;.*|\{{[^}}]*+\}})|(?P<opened>\{{.*)|"{_STRING}"|"[^"]*+"|[^\s\[{{;"]++|\S'
)
_A_HAND = re.compile(r"(?<![\w.])(?=[\w.]{12})(?:[SHDC]?[AKQJT0-9]*+\.){3}[SHDC]?[AKQJT0-9]*+", re.IGNORECASE)
_SEAT = re.compile(r"[NESW]\s?:", re.IGNORECASE)
_HOLDINGS = re.compile(
    r"(?<![\w.])(?:[-SHDCAKQJTX0-9]*+\.){3}|(?<![a-z])[AKQJT]++[2-9]*+\s?\.\s?[AKQJT2-9.]", re.IGNORECASE
)
_DEAL_TAG = re.compile(r"\[\s*deal\b", re.IGNORECASE)
_LIN = re.compile(r"(?:qx|md|pn|vg|st|rs|ah|mn)\|", re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
_MOST_LINES_OF_A_TAG = 8

UNKNOWN = ("", "?")  # the values of a deal that is not known


class _Tag(NamedTuple):
    line: Line
    name: str  # in lower case. A deal that stands on a line without a tag has none
    value: str


def deal_texts(lines: Iterable[Line]) -> Iterator[tuple[Line, str]]:
    """The value of each game's Deal tag. A game ends at an empty line, or where another of its tags comes again.

    A value that starts with "##" also stands for each later game that has none.
    """
    game, inherited = dict[str, str](), None
    for tag in chain(_tags(lines), [None]):
        if tag is None or (tag.name in game and tag.name not in ("deal", "note")):
            yield from [inherited] if inherited and game and "deal" not in game else []
            game = {}
        if tag and (not tag.name or (tag.name == "deal" and _is_a_new_deal(tag, game))):
            inherited = (tag.line, tag.value.removeprefix("##")) if tag.value.startswith("##") else inherited
            yield tag.line, tag.value.removeprefix("##")
        if tag:
            game.setdefault(tag.name or "deal", tag.value)


def _is_a_new_deal(tag: _Tag, game: dict[str, str]) -> bool:
    """By the standard, a game's first tag of a name stands. But deals with no other tag between are a list."""
    if game.keys() <= {"deal"} or "deal" not in game:
        return True
    if tag.value == game["deal"] != "#":
        return False
    if game["deal"] in UNKNOWN:
        game["deal"] = tag.value
        return True
    if next(iter(game)) != "deal":
        raise tag.line.refusal("This game already has another deal. Put an empty line between games, or delete one.")
    game.clear()  # each game opens with its deal
    return True


def _tags(lines: Iterable[Line]) -> Iterator[_Tag | None]:
    """Each tag, and None for each empty line."""
    unread = peekable(
        each if '"' in each.text else each._replace(text=each.text.translate(_STRAIGHT_QUOTES)) for each in lines
    )
    last, has_deal = None, False
    for line in unread:
        if _LIN.match(line.text):
            raise line.refusal("This is a LIN file, which is not read. Convert it to PBN.")
        if not line.text:
            yield None
        elif not line.text.startswith(("%", "#")):
            last = line
            for tag in _tags_from(line, unread):
                has_deal |= tag.name in ("", "deal")
                yield tag
    if last and not has_deal:
        raise last.refusal('The file ends without a deal. Each stands in a tag, as in [Deal "N:..."].')


def _tags_from(line: Line, unread: "peekable[Line]") -> Iterator[_Tag]:
    """The tags of this line, and of those that a tag or a comment carries it on to."""
    text = line.text
    while text:
        tokens = _tokens(text, unread)
        yield from _tags_among(tokens, line)
        line, text = _after_comment(line, tokens[-1][0], unread) if tokens[-1]["opened"] else (line, "")


def _tokens(text: str, unread: "peekable[Line]") -> list[re.Match[str]]:
    tokens = list(_TOKEN.finditer(text))
    for _ in range(_MOST_LINES_OF_A_TAG):
        if not (tokens[-1]["unfinished"] and unread and unread.peek().text[:1] != "["):
            break
        text += " " + next(unread).text
        tokens = list(_TOKEN.finditer(text))
    return tokens


def _after_comment(start: Line, text: str, unread: Iterator[Line]) -> tuple[Line, str]:
    """The line on which a comment in braces closes, and the rest of that line."""
    holds_a_deal, braces = bool(_DEAL_TAG.search(text)), text.count("{")
    for line in unread:
        inside, closes, rest = line.text.partition("}")
        holds_a_deal, braces = holds_a_deal or bool(_DEAL_TAG.search(inside)), braces + inside.count("{")
        if closes:
            if holds_a_deal and braces > 1:
                cause = f"This comment runs on to the end of another, on line {line.number}, and hides a deal."
                raise start.refusal(f'{cause} Close it with "}}".')
            return line, rest.strip()
    raise start.refusal('This comment never ends, so it hides the rest of the file. Close it with "}".')


def _tags_among(tokens: list[re.Match[str]], line: Line) -> Iterator[_Tag]:
    loose = " ".join(token[0] for token in tokens if not (token["tag"] or token["comment"] or token["opened"]))
    if _SEAT.match(loose) and _HOLDINGS.search(loose):
        yield _Tag(line, "", loose)
    elif _A_HAND.search(loose) or _DEAL_TAG.search(loose):
        raise line.refusal('This looks like a deal, but is no whole tag. Write [Deal "N:..."].')
    for token in filter(itemgetter("tag"), tokens):
        if token["tag"].lower() != "deal" and _SEAT.match(token["value"]) and _A_HAND.search(token["value"]):
            raise line.refusal(f"The tag {token['tag']} holds a deal. Call it Deal.")
        yield _Tag(line, token["tag"].lower(), token["value"].strip())
