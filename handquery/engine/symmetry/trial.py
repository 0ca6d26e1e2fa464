"""Trying whether a function treats the suits alike.

A function cannot be looked into, so it is shown several hundred random hands, each under two namings of the suits. A
function that names a suit is often true only of rare hands. So some of the hands are lopsided, such as flushes, and
some hold the cards that the function spells, or that it has been seen to ask for.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, combinations
from random import Random
from typing import Any

import numpy as np

from handquery.cards.card import Card
from handquery.cards.deal import Deal, recording
from handquery.cards.hand import Hand
from handquery.cards.ranks import Rank, Suit
from handquery.cards.sets import CardSet
from handquery.cards.stock import Stock
from handquery.engine.deals.batch import Batch, most_rows
from handquery.engine.deals.space import Listing
from handquery.engine.scan.scan import Scan
from handquery.engine.symmetry.renamings import Suits
from handquery.errors import QueryError, shorten
from handquery.expressions.lowered.values import result_of
from handquery.expressions.trees.tree import Tree
from handquery.functions.reach import reached
from handquery.functions.recording import Reading, Recorder, View
from handquery.functions.verdicts import are_unequal

Answers = Callable[[Any], list[Any]]

_CHECKED, _WATCHED = 150, 40  # hands in a round
_MOST_ROUNDS, _MOST_SETS = 8, 60


def check_answers(suits: Suits, listing: Listing, trees: Sequence[Tree], answers: Answers) -> bool:
    """`answers` gives the values of the trees for a hand, if it passes. Says whether those are the hand itself."""
    functions = [each.function for tree in trees for each in tree.functions]
    if not listing.total or not functions:
        return False
    space, random, is_the_hand = suits.space, np.random.default_rng(0), False
    rows, sought = min(_CHECKED, most_rows(len(space.pool))), _Sought(space.stock, functions)
    for turn in range(_MOST_ROUNDS):
        known = list(sought.sets)
        drawn = _lopsided(suits, rows, known, random) if turn else listing.batch_drawn(rows, Random(0))
        items = space.items(drawn)
        for item, renamed in zip(items, space.items(suits.at_random(drawn, random)), strict=True):
            is_the_hand |= _check_pair(item, renamed, answers)
        for item in items[:_WATCHED]:
            result_of(answers, [sought.watching(item)])
        if turn > 1 + bool(known) and len(sought.sets) == len(known):
            break
    return is_the_hand


def check_functions(suits: Suits, listing: Listing, conditions: Sequence[Tree], key: Tree | None) -> bool:
    def answers(item: Any) -> list[Any]:
        return [value if key else True for value in scan().sift([item])]

    scan = cache(partial(Scan.of, suits.space, conditions, key, over_arrays=False))
    return check_answers(suits, listing, [*conditions, *([key] if key else [])], answers)


def _check_pair(item: Any, renamed: Any, answers: Answers) -> bool:
    one, other = answers(item), answers(renamed)
    if len(one) == len(other) == 1 and one[0] is item and other[0] is renamed:
        return True
    if are_unequal(one, other):
        spelt = [shorten(", ".join(map(repr, each))) if one and other else bool(each) for each in (one, other)]
        raise QueryError(
            f"A function tells suits apart: it gives {spelt[0]} for {item!r}, but {spelt[1]} for {renamed!r}. "
            "Drop up_to_suits(), or treat all suits alike."
        )
    return False


class _Sought:
    """The sets of cards that some functions spell, or have asked a hand for. It is that hand's observer."""

    def __init__(self, stock: Stock, functions: Iterable[object]) -> None:
        found = [each for function in functions for each in reached(function, into_libraries=False)]
        words = [word for each in found if type(each) is str and len(each) < 80 for word in each.split()]
        cards = [*(each for each in found if type(each) in (Rank, Suit, Card, CardSet, Hand)), *words]
        named = [names for each in cards[:_MOST_SETS] if type(names := result_of(stock.members, [each])) is frozenset]
        single = [both for one, other in combinations(named, 2) if len(both := one & other) == 1]
        self.sets = dict.fromkeys([*named, *single])

    def watching(self, item: Any) -> Any:
        return recording(item, self) if isinstance(item, Hand | Deal) else item

    def note(self, view: View, reading: Reading, detail: Any) -> None:
        names = detail if reading is Reading.COUNT and detail else view.names
        self.sets |= {names: None} if names and len(self.sets) < _MOST_SETS else {}

    def note_groups(self, *_: Any) -> None:
        pass

    def cards_for(self, recorder: Recorder, _: Any) -> Iterator[Card]:
        return iter(recorder.unreported)

    def first_card_for(self, recorder: Recorder) -> Card:
        return recorder.unreported[0]


def _lopsided(suits: Suits, rows: int, sought: Sequence[frozenset[str]], random: "np.random.Generator") -> Batch:
    """Random deals that favour one suit, or neighbouring ranks, or both, each to a random degree.

    Most also hold a random share of some of the sets that are sought.
    """
    space = suits.space
    lateness = random.random((rows, len(space.pool)))
    (for_a_suit, for_ranks), middle = random.choice([0, 0.5, 99, 99], (2, rows, 1)), random.random((rows, 1))
    for suit in chain(*suits.blocks):
        along = np.linspace(0, 1, len(suit.kinds)).repeat(suit.copies)
        lateness[:, suit.places] += random.random((rows, 1)) * np.square(for_a_suit) + abs(along - middle) * for_ranks
    chances = random.choice([0, 2 / max(2, len(sought)), 0.7, 1], (rows, 1))
    for names in sought:
        is_sought = np.array([card.name in names for card in space.pool]) & (random.random((rows, 1)) < chances)
        is_held = random.random(lateness.shape) < np.maximum(random.random((rows, 1)), 1 / max(1, len(names)))
        lateness -= (is_sought & is_held) * 1e6 / max(1, len(names))
    first = lateness.argsort()[:, : sum(space.sizes.values())]
    dealt = np.split(random.permuted(first, axis=1).T, np.cumsum(list(space.sizes.values()))[:-1])
    return Batch(rows, dict(zip(space.sizes, dealt, strict=False)))
