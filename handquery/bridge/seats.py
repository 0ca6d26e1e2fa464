"""Deals to the four seats."""

from handquery.bridge.pbn import from_pbn
from handquery.cards.hand import HandLike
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
    return deal(**{seat: from_pbn(p) if isinstance(p, str) and "." in p else p for seat, p in given.items()})  # type: ignore[arg-type]
