"""Where a query starts."""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from numbers import Number
from typing import Any

from handquery.basics.arguments import spelt_as
from handquery.basics.replay import replayable
from handquery.cards.deal import check_dealt_once, check_part_names, unknown_part
from handquery.cards.deck import STANDARD, Deck, stock_of, when_dealt
from handquery.cards.generator import AllHands, checked_size
from handquery.cards.hand import Hand
from handquery.engine import Options, Part, Process, Question, Sequences, Shuffles, Space, check_not_too_long
from handquery.errors import QueryError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.trees.coercion import as_tree
from handquery.expressions.trees.tree import Kind, Tree
from handquery.expressions.words.choices import uses_in
from handquery.expressions.words.sizes import Discard, Reshuffled, Until
from handquery.formats.files import FilePath, as_path
from handquery.queries.chain import Chain
from handquery.queries.handfiles import HandFile
from handquery.queries.query import Query
from handquery.queries.rows.chances import ProcessSource
from handquery.queries.rows.dealt import DealtSource
from handquery.queries.rows.items import ItemSource
from handquery.queries.rows.simulated import PileSource
from handquery.queries.simulations import simulation_of

_REPLACE = ", replace=True"


@spelt_as("hands(5)", "hands(5, deck)")
def hands(size: "int | Until | Expression", deck: Deck = STANDARD, *, replace: bool = False) -> Query:
    """A query over every `Hand` of that size, which may be a rule: see `until`.

    With `replace`, every card goes back at once, so a hand may hold one twice.

    >>> hands(5).count(), hands(7, Deck({"land": 17}, size=40)).count(count("land") == 3)
    (2598960, 6021400)
    >>> hands(4, replace=True).probability(count(DIAMONDS) >= 3)
    13/256 = 5.08% (1 in 19.7)
    """
    if isinstance(size, Deck):
        raise QueryError("The first argument of hands is the number of cards. Write hands(7, deck).")
    deck = when_dealt(deck, repeats=_is_on(replace))
    if isinstance(size, Reshuffled):
        raise QueryError("One hand has no earlier part to put back. Write deal(first=7, second=reshuffled(7)).")
    if isinstance(size, Discard):
        raise QueryError("One hand has no earlier part to discard from. Write deal(hand=5, thrown=discard('hand')).")
    spelling = f"hands({size}{_spelt(deck, ', {}')}{_REPLACE * replace})"
    return _dealing(Process(deck, {"": _size("a hand", size)}, replaces=replace), spelling)


@spelt_as("deal(deck, hole=2, flop=3)")
def deal(deck: Deck = STANDARD, **parts: Any) -> Query:
    """A query over every `Deal`. Each part is a size, or known cards, which leave the deck.

    A size may be a rule, which sees the parts to its left: `until(condition)`, or an expression for the number. With
    `choose` or `discard` it is up to a player. Cards go back into the deck before a size that is `reshuffled`, and with
    `replace=True` every card goes back at once.

    >>> deal(hole="As Ks", flop=3).count(count(SPADES).of("flop") == 3)
    165
    """
    replace = _is_on(parts.pop("replace", False))
    deck = when_dealt(deck, repeats=replace)
    if not parts:
        raise QueryError("deal() needs parts, as in deal(hole=2, flop=3). For one hand write hands(5).")
    check_part_names(parts)
    reshuffles = {name: part for name, part in parts.items() if isinstance(part, Reshuffled)}
    dealt = {name: _part(name, part, deck) for name, part in parts.items()}
    check_dealt_once({name: part for name, part in dealt.items() if isinstance(part, Hand)}, deck)
    written = {name: str(part) if isinstance(part, Hand) else part for name, part in dealt.items()} | reshuffles
    listed = ", ".join(f"{name}={part!r}" for name, part in written.items())
    spelling = f"deal({_spelt(deck, '{}, ')}{listed}{_REPLACE * replace})"
    process = Process(deck, dealt, reshuffles, replace)
    _check_moves(process)
    deck = when_dealt(deck, repeats=replace or bool(reshuffles), moves=process.moves)
    return _dealing(Process(deck, dealt, reshuffles, replace), spelling)


@spelt_as()
def shuffles(size: int | None = None, deck: Deck = STANDARD, *, replace: bool = False) -> Query:
    """A query over every order of the deck, or of its top `size` cards, as tuples of cards.

    With `replace`, every card goes back at once, as a die's faces do.

    >>> shuffles(3).count(), shuffles().max(streak(RED)), shuffles(3, replace=True).count()
    (132600, 26, 140608)
    """
    if isinstance(size, Deck):
        raise QueryError("The first argument of shuffles is a number of cards. Write shuffles(deck=...).")
    deck = when_dealt(deck, repeats=_is_on(replace))
    if replace and size is None:
        raise QueryError("With replace=True the deck never runs out. Say how many, as in shuffles(10, replace=True).")
    number = len(deck) if size is None else checked_size(size, "The number of cards in a shuffle")
    _check_enough(number, deck, replace)
    arguments = ", ".join(filter(None, ["" if size is None else str(size), _spelt(deck, "deck={}")]))
    space = (Sequences if replace else Shuffles).of(deck, number)
    return Query(Chain(DealtSource(space), f"shuffles({arguments}{_REPLACE * replace})"))


@spelt_as("piles(deck=STANDARD, hand=[])")
def piles(**named: Any) -> Query:
    """A query of one state, which the steps of `then` change. A `Deck`, a `Hand` or a list makes a pile.

    Anything else is a plain value. A step is given them all as `t`. It moves cards with `pile.draw(n=1, cards=None)`,
    `pile.draw_all(cards=None)` and `pile += hand`, and reads a pile as it would a `Hand`.

    >>> def turn(t):
    ...     t.hand += t.deck.draw(2)
    ...     t.hand.draw()
    >>> piles(deck=Deck({"land": 24}, size=60), hand=[]).then(turn, times=3).mean(count("land").of("hand"))
    Fraction(6, 5)
    """
    simulation = simulation_of(named)
    return Query(Chain(PileSource(simulation), f"piles({', '.join(f'{n}={each!r}' for n, each in named.items())})"))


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
    """A query over a file with one hand a line, which is read afresh each time the query runs.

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
    if isinstance(part, Reshuffled):
        return _size(name, part.size)
    if part is None or isinstance(part, Until | Discard | Number) or callable(part):
        return _size(name, part)
    if isinstance(part, Mapping) and isinstance(hand := next(iter(part), None), Hand):
        raise QueryError(
            f"A part is a size or known cards, but {name} is a range of hands. "
            f"Write deal({name}={len(hand)}, ...).given(poker.holds(r).of({name!r}))."
        )
    return Hand(part, deck)


def _size(name: str, rule: Any) -> int | Until | Discard | Tree:
    if isinstance(rule, Until | Discard):
        return rule
    if not callable(rule):
        return checked_size(rule, f"The size of {name}")
    if as_tree(rule).kind not in (Kind.NUMBER, Kind.ANY, Kind.RANK):
        raise QueryError(
            f"The size of {name} is {as_tree(rule).kind.value}, not a number. Write when(condition, 1, 0) for one "
            "card or none, or until(condition) for as many as it takes."
        )
    return as_tree(rule)


def _is_on(replace: object) -> bool:
    if not isinstance(replace, bool):
        raise QueryError(f"replace is True or False, not {shorten(repr(replace))}. A part needs another name.")
    return replace


def _check_moves(process: Process) -> None:
    """Only cards that have been dealt can go back or be discarded, and not both."""
    names = list(process.parts)
    if names[0] in process.reshuffles:
        raise QueryError(f"{names[0]} is the first part, so there is nothing to put back. Drop reshuffled(...).")
    moves: list[tuple[str, Discard | Reshuffled]] = [*process.reshuffles.items(), *process.discards.items()]
    for name, part in ((name, part) for name, move in moves for part in move.parts):
        if part not in names:
            raise unknown_part(part, names)
        if names.index(part) >= names.index(name):
            raise QueryError(f"{name} cannot move the cards of {part}, which is not yet dealt. Put {part} first.")
    for name, discard in process.discards.items():
        gone = {part for each in names[: names.index(name) + 1] for part in process.returns.get(each, ())}
        if part := next(filter(gone.__contains__, discard.parts), ""):
            raise QueryError(
                f"{name} cannot take cards from {part}, which has gone back into the deck. Discard before that, "
                "or name the parts that go back, as in reshuffled(5, 'thrown')."
            )


def _dealing(process: Process, spelling: str) -> Query:
    parts, deck = process.parts, process.deck
    fixed = {name: part for name, part in parts.items() if isinstance(part, int | Hand)}
    before_any_return = takewhile(lambda name: name not in process.reshuffles, parts)
    sizes = [part for name in before_any_return if isinstance(part := parts[name], int)]
    sizes += [len(part) for part in fixed.values() if isinstance(part, Hand)]
    _check_enough(max(sizes, default=0) if process.replaces else sum(sizes), deck, process.replaces)
    if len(fixed) == len(parts) and not stock_of(deck).repeats:
        return Query(Chain(DealtSource(Space(deck, fixed)), spelling))
    if isinstance(first := next(iter(parts.values())), Tree) and not any(uses_in(first)):
        raise QueryError(
            "The first size is an expression, but there is no part to its left for it to read. "
            "Deal one before it, as in deal(hand=7, new=7 - count(ACE)), or write until(condition)."
        )
    Question.of(process, [], None, Options())  # so that a rule's mistakes are met at once
    return Query(Chain(ProcessSource(process), spelling))


def _check_enough(wanted: int, deck: Deck, replaces: bool) -> None:
    if replaces and len(deck):
        check_not_too_long(wanted)
    elif wanted > len(deck):
        raise QueryError(
            f"{wanted} cards cannot be dealt from a deck of {len(deck)}. Deal fewer, or pass a larger deck."
        )


def _spelt(deck: Deck, template: str) -> str:
    return "" if when_dealt(deck) is STANDARD else template.format(repr(deck))


def _sketch(items: Iterable[Any]) -> str:
    """The items as code if that is short, without reading more than a few."""
    if isinstance(items, list | tuple) and len(items) > 8:
        return f"[{', '.join(shorten(repr(item)) for item in items[:3])}, ...]"
    return repr(items) if isinstance(items, list | tuple | range | Query | AllHands) else f"<{type(items).__name__}>"
