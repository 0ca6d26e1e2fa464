"""Reading and writing PBN files of deals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from handquery.bridge.pbn import deal_text, from_pbn
from handquery.cards.deal import Deal
from handquery.cards.deck import STANDARD
from handquery.errors import CardError, shorten
from handquery.formats.files import FilePath, Line, as_path, lines_of_file
from handquery.formats.pbn import UNKNOWN, deal_texts
from handquery.formats.writing import write_text
from handquery.queries.query import Query
from handquery.queries.sources import over

_SAME_AGAIN = "#"
_VULNERABLE = ("None", "NS", "EW", "All")


def read_pbn(path: FilePath) -> Query:
    """A query over the deals of a PBN file, which is read afresh each time the query runs.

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
        for line, text in deal_texts(lines_of_file(self.path)):
            if text in UNKNOWN:
                continue
            if text != _SAME_AGAIN or deal is None:
                deal = _deal(line, text)
            yield deal


def _deal(line: Line, text: str) -> Deal:
    try:
        deal = from_pbn(text)
    except CardError as error:
        raise line.refusal(error) from None
    if not isinstance(deal, Deal):
        raise line.refusal('This is one hand, not a deal. Write four after the first seat, as in "N:".')
    return deal


def write_pbn(deals: Iterable[Deal] | Deal, path: FilePath) -> None:
    """Write deals as boards 1, 2, ..., with the usual dealers and vulnerabilities, for a bridge program to read.

    >>> bridge.write_pbn(bridge.deals().sample(8, seed=1), "practice.pbn")
    >>> bridge.read_pbn("practice.pbn").count()
    8
    """
    listed = deals.to_list() if isinstance(deals, Query) else deals
    if isinstance(listed, Deal | str) or not isinstance(listed, Iterable):
        listed = [listed]
    text = "% PBN 2.1\n% EXPORT\n" + "\n".join(_board(number, deal) for number, deal in enumerate(listed))
    write_text(path, text.replace("\n", "\r\n"))  # as the export format demands


def _board(number: int, deal: Deal) -> str:
    if not isinstance(deal, Deal):
        raise CardError(f"{shorten(repr(deal))} is not a deal. Write write_pbn(bridge.deals().sample(8), path).")
    dealer = number % 4
    from_pbn(deal_text(deal, dealer))  # so that nothing is written that cannot be read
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
