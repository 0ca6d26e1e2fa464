"""Reading what a user gives to `piles` and `then`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from inspect import iscoroutinefunction, isgeneratorfunction
from itertools import product
from operator import add
from typing import Any

from more_itertools import flatten, unique_everseen

from handquery.cards.card import Card
from handquery.cards.deal import check_part_names
from handquery.cards.deck import STANDARD, Deck, Moves, stock_of, when_dealt
from handquery.cards.generator import checked_size
from handquery.cards.hand import Hand, as_listed
from handquery.engine import Simulation, Then, as_value
from handquery.errors import CardError, QueryError, TooLargeError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.trees.coercion import as_condition
from handquery.functions.guards import GuardedFunction
from handquery.queries.chain import Chain
from handquery.queries.rows.simulated import PileSource

_MOST_TIMES = 1_000_000


def simulation_of(named: Mapping[str, Any]) -> Simulation:
    if not named:
        raise QueryError("piles() needs names, as in piles(deck=STANDARD, hand=[]).")
    check_part_names(named)
    given = {name: each for name, each in named.items() if isinstance(each, Deck | Hand | list)}
    deck = _deck_of_all(given)
    piles = {name: tuple(as_listed(cards, deck)) for name, cards in given.items()}
    _check_known_cards_left(given, piles)
    return Simulation(deck, piles, {name: as_value(name, each) for name, each in named.items() if name not in given})


def _deck_of_all(piles: Mapping[str, Any]) -> Deck:
    """Text in a list is read in the decks of the other piles. With no deck, it is standard cards or else new names."""
    decks = [each if isinstance(each, Deck) else each.deck for each in piles.values() if not isinstance(each, list)]
    listed = {name: each for name, each in piles.items() if isinstance(each, list)}
    for name, cards in listed.items():
        if not all(isinstance(card, str | Card) for card in cards):
            raise QueryError(
                f"{name} is a list, and so a pile, but it holds more than cards. For values write a tuple."
            )
    cards = list(flatten(listed.values()))
    if not decks:
        with suppress(CardError):
            decks = [Hand(cards, when_dealt(STANDARD, repeats=True)).deck]
    decks = [*decks, Deck([card for card in cards if isinstance(card, Card) or not decks])]
    once = [Deck(stock_of(deck).kinds.values()) for deck in unique_everseen(decks, id) if stock_of(deck).kinds]
    return when_dealt(reduce(add, once or [STANDARD]), repeats=True, moves=Moves(in_piles=True))


def _check_known_cards_left(given: Mapping[str, Any], piles: Mapping[str, tuple[Card, ...]]) -> None:
    """In `deal`, known cards leave the deck. Here they would not, and a deck has only one ace of spades."""
    decks = {name: stock_of(each) for name, each in given.items() if isinstance(each, Deck)}
    for (name, stock), other in product(decks.items(), [name for name in piles if name not in decks]):
        if not stock.own_names and (twice := [card.name for card in piles[other] if stock.copies.get(card.name) == 1]):
            raise QueryError(
                f"{twice[0]} would lie both in {name} and in {other}. Write {name}=deck.without({' '.join(twice)!r}) "
                f"if the cards came from there, or {other}=Deck(...) if they are of another deck."
            )


def followed_by(chain: Chain, step: Any, times: int | None, until: Any) -> Chain:
    if not isinstance(chain.source, PileSource):
        raise QueryError(
            "then() adds a step to piles(...), as in piles(deck=STANDARD, hand=[]).then(step). "
            "For another condition write where(...)."
        )
    if other := chain.first_of("where", "select", "select_many", "order_by", "take", "skip", "distinct"):
        raise QueryError(f"{other}() cannot come before then(). Put it last, or write given(...) for what is known.")
    if not callable(step) or isinstance(step, Expression) or isgeneratorfunction(step) or iscoroutinefunction(step):
        raise QueryError(
            f"A step is a plain function that changes t, and {shorten(repr(step))} is not. "
            "Write `def turn(t): t.hand += t.deck.draw()`, and then(turn) without calling it."
        )
    times = (1 if until is None else None) if times is None else checked_size(times, "The number of times")
    if until is None and times and times > _MOST_TIMES:
        raise TooLargeError(f"A step runs at most {_MOST_TIMES:,} times. Ask for fewer, or end it with until=.")
    givens = tuple(link.arguments[0] for link in chain.links)
    stage = Then(givens, GuardedFunction(step), times, None if until is None else as_condition(until))
    written = f"{stage.step!r}{f', times={times}' * (times is not None and (times != 1 or until is not None))}"
    spelling = f"{chain.spelling}.then({written}{f', until={stage.until!r}' * (until is not None)})"
    simulation = chain.source.simulation
    return Chain(PileSource(replace(simulation, stages=(*simulation.stages, stage))), spelling, options=chain.options)
