"""Where a query starts."""

from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from handquery.basics.replay import replayable
from handquery.cards.deal import check_dealt_once, check_part_names
from handquery.cards.deck import STANDARD, Deck, stock_of
from handquery.cards.generator import AllHands, checked_size
from handquery.cards.hand import Hand
from handquery.engine.question import Question
from handquery.engine.running.options import Options
from handquery.engine.spaces.process import Part, Process
from handquery.engine.spaces.shuffles import Shuffles
from handquery.engine.spaces.space import Space
from handquery.errors import QueryError, shorten
from handquery.expressions.coercion import as_tree
from handquery.expressions.order import Until
from handquery.expressions.tree import Kind, Tree
from handquery.formats.files import FilePath, as_path
from handquery.queries.chain import Chain
from handquery.queries.chances import ProcessSource
from handquery.queries.dealt import DealtSource
from handquery.queries.handfiles import HandFile
from handquery.queries.items import ItemSource
from handquery.queries.query import Query


def hands(size: int | Until, deck: Deck = STANDARD) -> Query:
    """A query over every `Hand` of that size, which may be a rule: see `until`.

    >>> hands(5).count(), hands(7, Deck({"land": 17}, size=40)).count(count("land") == 3)
    (2598960, 6021400)
    """
    part = (
        _rule("a hand", size) if isinstance(size, Until) or callable(size) else checked_size(size, "The size of a hand")
    )
    return _dealing({"": part}, deck, f"hands({size}{_spelt(deck, ', {}')})")


def deal(deck: Deck = STANDARD, **parts: Any) -> Query:
    """A query over every `Deal`. Each part is a size, or known cards, which leave the deck.

    A size may be a rule, which sees the parts to its left: `until(condition)`, or an expression for the number.

    >>> deal(hole="As Ks", flop=3).count(count(SPADES).of("flop") == 3)
    165
    """
    stock_of(deck)
    if not parts:
        raise QueryError("deal() needs parts, as in deal(hole=2, flop=3). For one hand write hands(5).")
    check_part_names(parts)
    dealt = {name: _part(name, part, deck) for name, part in parts.items()}
    check_dealt_once({name: part for name, part in dealt.items() if isinstance(part, Hand)}, deck)
    listed = ", ".join(f"{name}={str(part) if isinstance(part, Hand) else part!r}" for name, part in dealt.items())
    return _dealing(dealt, deck, f"deal({_spelt(deck, '{}, ')}{listed})")


def shuffles(size: int | None = None, deck: Deck = STANDARD) -> Query:
    """A query over every order of the deck, or of its top `size` cards, as tuples of cards.

    >>> shuffles(3).count(), shuffles().max(streak(RED))
    (132600, 26)
    """
    if isinstance(size, Deck):
        raise QueryError("The first argument of shuffles is a number of cards. Write shuffles(deck=...).")
    number = stock_of(deck).size if size is None else checked_size(size, "The number of cards in a shuffle")
    _check_enough(number, deck)
    arguments = ([str(size)] if size is not None else []) + ([f"deck={deck!r}"] if deck is not STANDARD else [])
    return Query(Chain(DealtSource(Shuffles.of(deck, number)), f"shuffles({', '.join(arguments)})"))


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


def _part(name: str, part: Any, deck: Deck) -> Part:
    if isinstance(part, Until) or callable(part):
        return _rule(name, part)
    if part is None or isinstance(part, Number):
        return checked_size(part, f"The size of {name}")
    if isinstance(part, Mapping) and isinstance(hand := next(iter(part), None), Hand):
        raise QueryError(
            f"A part is a size or known cards, but {name} is a range of hands. "
            f"Write deal({name}={len(hand)}, ...).given(poker.holds(r).of({name!r}))."
        )
    return Hand(part, deck)


def _rule(name: str, rule: Any) -> Until | Tree:
    if isinstance(rule, Until):
        return rule
    if as_tree(rule).kind not in (Kind.NUMBER, Kind.ANY, Kind.RANK):
        raise QueryError(
            f"The size of {name} is {as_tree(rule).kind.value}, not a number. Write when(condition, 1, 0) for one "
            "card or none, or until(condition) for as many as it takes."
        )
    return as_tree(rule)


def _dealing(parts: dict[str, Part], deck: Deck, spelling: str) -> Query:
    fixed = {name: part for name, part in parts.items() if isinstance(part, int | Hand)}
    _check_enough(sum(part if isinstance(part, int) else len(part) for part in fixed.values()), deck)
    if len(fixed) == len(parts):
        return Query(Chain(DealtSource(Space(deck, fixed)), spelling))
    if isinstance(next(iter(parts.values())), Tree):
        raise QueryError(
            "The first size is an expression, but there is no part to its left for it to read. "
            "Deal one before it, as in deal(hand=7, new=7 - count(ACE)), or write until(condition)."
        )
    Question.of(process := Process(deck, parts), [], None, Options())  # so that a rule's mistakes are met at once
    return Query(Chain(ProcessSource(process), spelling))


def _check_enough(wanted: int, deck: Deck) -> None:
    if wanted > (held := stock_of(deck).size):
        raise QueryError(f"{wanted} cards cannot be dealt from a deck of {held}. Deal fewer, or pass a larger deck.")


def _spelt(deck: Deck, template: str) -> str:
    return "" if deck is STANDARD else template.format(repr(deck))


def _sketch(items: Iterable[Any]) -> str:
    """The items as code if that is short, without reading more than a few."""
    if isinstance(items, list | tuple) and len(items) > 8:
        return f"[{', '.join(shorten(repr(item)) for item in items[:3])}, ...]"
    return repr(items) if isinstance(items, list | tuple | range | Query | AllHands) else f"<{type(items).__name__}>"
