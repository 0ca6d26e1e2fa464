"""Where a query starts."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

from handquery.basics.replay import replayable
from handquery.cards.deal import check_dealt_once, check_part_names
from handquery.cards.deck import STANDARD, Deck, stock_of
from handquery.cards.generator import AllHands, checked_size
from handquery.cards.hand import Hand, HandLike
from handquery.engine.space import Space
from handquery.errors import QueryError, shorten
from handquery.formats.files import FilePath, as_path
from handquery.queries.chain import Chain
from handquery.queries.dealt import DealtSource
from handquery.queries.handfiles import HandFile
from handquery.queries.items import ItemSource
from handquery.queries.query import Query


def hands(size: int, deck: Deck = STANDARD) -> Query:
    """A query over every `Hand` of that size.

    >>> hands(5).count(), hands(7, Deck({"land": 17}, size=40)).count(count("land") == 3)
    (2598960, 6021400)
    """
    return _dealing({"": checked_size(size, "The size of a hand")}, deck, f"hands({size}{_spelt(deck, ', {}')})")


def deal(deck: Deck = STANDARD, **parts: "int | HandLike") -> Query:
    """A query over every `Deal`. Each part is a size, or known cards, which leave the deck.

    >>> deal(hole="As Ks", flop=3).count(count(SPADES).of("flop") == 3)
    165
    """
    stock_of(deck)
    if not parts:
        raise QueryError("deal() needs parts, as in deal(hole=2, flop=3). For one hand write hands(5).")
    check_part_names(parts)
    dealt = {name: _part(name, part, deck) for name, part in parts.items()}
    check_dealt_once({name: part for name, part in dealt.items() if isinstance(part, Hand)}, deck)
    listed = ", ".join(f"{name}={part if isinstance(part, int) else str(part)!r}" for name, part in dealt.items())
    return _dealing(dealt, deck, f"deal({_spelt(deck, '{}, ')}{listed})")


def query(items: Iterable[Any], deck: Deck = STANDARD) -> Query:
    """A query over your own items: hands, texts (read as hands), or anything else. An iterator is buffered.

    >>> query(["As Ad", "Kh 2c", "Ac 7d"]).count(has(ACE))
    2
    """
    stock_of(deck)
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise QueryError(f"query() takes several items, as in query([{shorten(repr(items))}]).")
    return over(replayable(items), deck, f"query({_sketch(items)}{_spelt(deck, ', {}')})")


def read_hands(path: FilePath, deck: Deck = STANDARD) -> Query:
    """A query over a file with one hand a line, which is streamed afresh each time the query runs.

    >>> with open("hands.csv", "w") as file:
    ...     print("first,second", "As,Ad", "Kh,10c", sep="\\n", file=file)
    >>> read_hands("hands.csv").count(has(ACE))
    1
    """
    stock_of(deck)
    return over(HandFile(as_path(path), deck), deck, f"read_hands({str(path)!r}{_spelt(deck, ', {}')})")


def over(items: Iterable[Any], deck: Deck, spelling: str) -> Query:
    return Query(Chain(ItemSource(items, deck), spelling))


def _part(name: str, part: "int | HandLike", deck: Deck) -> int | Hand:
    if part is None or isinstance(part, Number):
        return checked_size(part, f"The size of {name}")
    return Hand(part, deck)  # type: ignore[arg-type]


def _dealing(parts: dict[str, int | Hand], deck: Deck, spelling: str) -> Query:
    wanted, held = sum(part if isinstance(part, int) else len(part) for part in parts.values()), stock_of(deck).size
    if wanted > held:
        raise QueryError(f"{wanted} cards cannot be dealt from a deck of {held}. Deal fewer, or pass a larger deck.")
    return Query(Chain(DealtSource(Space(deck, parts)), spelling))


def _spelt(deck: Deck, template: str) -> str:
    return "" if deck is STANDARD else template.format(repr(deck))


def _sketch(items: Iterable[Any]) -> str:
    """The items as code if that is short, without reading more than a few."""
    if isinstance(items, list | tuple) and len(items) > 8:
        return f"[{', '.join(shorten(repr(item)) for item in items[:3])}, ...]"
    return repr(items) if isinstance(items, list | tuple | range | Query | AllHands) else f"<{type(items).__name__}>"
