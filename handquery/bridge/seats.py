"""Deals to the four seats."""

from collections.abc import Iterable
from typing import Any

from handquery.bridge.pbn import from_pbn
from handquery.cards.hand import Hand, HandLike
from handquery.errors import QueryError, counted
from handquery.queries.query import Query
from handquery.queries.sources import deal


def deals(
    north: "int | HandLike" = 13, east: "int | HandLike" = 13, south: "int | HandLike" = 13, west: "int | HandLike" = 13
) -> Query:
    """A query over every deal. Each seat is a number of cards, or known cards, which may be written as PBN.

    >>> bridge.deals().probability(all_of(count(ACE).of(seat) == 1 for seat in ["north", "east", "south", "west"]))
    2197/20825 = 10.55% (1 in 9.48)
    """
    given = {"north": north, "east": east, "south": south, "west": west}
    parts = {seat: _part(part) for seat, part in given.items()}
    sizes = [len(part) if isinstance(part, Hand) else part for part in parts.values() if isinstance(part, Hand | int)]
    for seat, part in parts.items():
        if isinstance(part, Hand) and len(part) not in (0, 13) and 13 in sizes:
            raise QueryError(
                f"{seat} is given {counted(len(part), 'card')}, but another seat has 13. If it holds more, "
                f"write bridge.deals().given(has({str(part)!r}).of({seat!r}))."
            )
    return deal(**parts)


def _part(given: Any) -> Any:
    if isinstance(given, str) and "." in given:
        return from_pbn(given)
    return Hand(given) if isinstance(given, Iterable) else given
