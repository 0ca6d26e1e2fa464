"""PBN files: the deals among their tags, comments, auctions and tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from handquery.bridge.pbn import deal_text, from_pbn
from handquery.cards.deal import Deal
from handquery.cards.deck import STANDARD
from handquery.errors import CardError, shorten
from handquery.formats.files import FilePath, Line, as_path, lines_of_file, write_text
from handquery.queries.query import Query
from handquery.queries.sources import over

_TAG = r'\[\s*+(?P<tag>\w++)\s*+"(?P<value>(?:\\.|[^"\\])*+)"\s*+\]'
_TOKEN = re.compile(rf'{_TAG}|(?P<comment>;.*|\{{[^}}]*+\}})|(?P<opened>\{{.*)|"[^"]*+"|[^\s\[{{;"]++|\S')
_A_HAND = re.compile(r"(?<![\w.])(?=[\w.]{12})(?:[SHDC]?[AKQJT0-9]*+\.){3}[SHDC]?[AKQJT0-9]*+", re.IGNORECASE)
_BARE_DEAL = re.compile(r"[NESW]\s?:.*\.", re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
_UNKNOWN, _SAME_AGAIN = ("", "?"), "#"
_VULNERABLE = ("None", "NS", "EW", "All")


def read_pbn(path: FilePath) -> Query:
    """A query over the deals of a PBN file, which is streamed afresh each time the query runs.

    >>> bridge.write_pbn(bridge.deals().where(bridge.hcp.of("north") >= 22).sample(3), "strong.pbn")
    >>> bridge.read_pbn("strong.pbn").count(bridge.hcp.of("north") >= 22)
    3
    """
    return over(_PbnFile(as_path(path)), STANDARD, f"bridge.read_pbn({str(path)!r})")


@dataclass(frozen=True)
class _PbnFile:
    path: Path

    def __iter__(self) -> Iterator[Deal]:
        deal = None
        for line, text in _deal_texts(lines_of_file(self.path)):
            if text in _UNKNOWN:
                continue
            if text != _SAME_AGAIN or deal is None:
                deal = _deal(line, text.removeprefix("##"))
            yield deal


def _deal(line: Line, text: str) -> Deal:
    try:
        deal = from_pbn(text)
    except CardError as error:
        raise line.refusal(error) from None
    if not isinstance(deal, Deal):
        raise line.refusal('This is one hand, not a deal. Write four after the first seat, as in "N:".')
    return deal


def _deal_texts(lines: Iterable[Line]) -> Iterator[tuple[Line, str]]:
    opened: Line | None = None  # a comment in braces that has not yet closed
    last: Line | None = None
    has_deal = False
    for line in lines:
        text = line.text.translate(_STRAIGHT_QUOTES) if '"' not in line.text else line.text
        if opened:
            _, closes, text = text.partition("}")
            opened = None if closes else opened
        if not text or text.startswith(("%", "#")):
            continue
        tokens, last = list(_TOKEN.finditer(text)), line
        opened = line if tokens and tokens[-1]["opened"] else None
        for found in _deals_among(tokens, line):
            has_deal = True
            yield line, found
    if opened:
        raise opened.refusal('This comment never ends, so it hides the rest of the file. Close it with "}".')
    if last and not has_deal:
        raise last.refusal('The file ends without a deal. Each stands in a tag, as in [Deal "N:..."].')


def _deals_among(tokens: list[re.Match[str]], line: Line) -> Iterator[str]:
    """Whatever looks like a deal is read or refused, never passed over."""
    loose = " ".join(token[0] for token in tokens if not (token["tag"] or token["comment"] or token["opened"]))
    if _BARE_DEAL.match(loose):
        yield loose
    elif _A_HAND.search(loose) or re.search(r"\[ ?deal\b", loose, re.IGNORECASE):
        raise line.refusal('This looks like a deal, but is no whole tag. Write [Deal "N:..."] on one line.')
    for token in tokens:
        if token["tag"] and token["tag"].lower() == "deal":
            yield token["value"].strip()
        elif token["tag"] and _BARE_DEAL.match(token["value"]) and _A_HAND.search(token["value"]):
            raise line.refusal(f"The tag {token['tag']} holds a deal. Call it Deal.")


def write_pbn(deals: Iterable[Deal] | Deal, path: FilePath) -> None:
    """Write deals as boards 1, 2, ..., with the usual dealers and vulnerabilities, for a bridge program to read.

    >>> bridge.write_pbn(bridge.deals().sample(8, seed=1), "practice.pbn")
    >>> bridge.read_pbn("practice.pbn").count()
    8
    """
    listed = deals.to_list() if isinstance(deals, Query) else deals
    if isinstance(listed, Deal | str) or not isinstance(listed, Iterable):
        listed = [listed]
    write_text(path, "% PBN 2.1\n% EXPORT\n" + "\n".join(_board(number, deal) for number, deal in enumerate(listed)))


def _board(number: int, deal: Deal) -> str:
    if not isinstance(deal, Deal):
        raise CardError(f"{shorten(repr(deal))} is not a deal. Write write_pbn(bridge.deals().sample(8), path).")
    dealer = number % 4
    tags = {
        **dict.fromkeys(["Event", "Site"], "?"),
        "Date": "????.??.??",
        "Board": number + 1,
        **dict.fromkeys(["West", "North", "East", "South"], "?"),
        "Dealer": "NESW"[dealer],
        "Vulnerable": _VULNERABLE[(number + number // 4) % 4],
        "Deal": deal_text(deal, dealer),
        "Scoring": "?",
        **dict.fromkeys(["Declarer", "Contract", "Result"], ""),
    }
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items())
