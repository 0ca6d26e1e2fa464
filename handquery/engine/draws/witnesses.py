"""One real deal for each state, its witness, which is what a user's function is shown for that state.

A witness is a number for each card of the pool: its atom if it is undealt, and else a negative number for its turn.
"""

from collections.abc import Sequence

import numpy as np
from more_itertools import split_into

from handquery.basics.integers import Array
from handquery.cards.deal import deal_of
from handquery.cards.hand import hand_of
from handquery.engine.draws.terms import Stage
from handquery.engine.spaces.space import Item, Space

_TURNS = 2**14  # more than a stage can have


def after_draw(cards: Array, atoms: Array, stage: int, turn: int) -> None:
    """Deal a card of that atom in each witness."""
    if cards.shape[1]:
        cards[np.arange(len(cards)), (cards == atoms[:, None]).argmax(axis=1)] = -1 - (stage * _TURNS + turn)


def moved(cards: Array, moves: Array) -> Array:
    """The same cards, once each row's atoms have been renamed."""
    return np.where(cards < 0, cards, np.take_along_axis(moves, np.maximum(cards, 0), 1))


def shuffled_within_atoms(witness: Array, atom_of: Array, random: np.random.Generator) -> Array:
    """Another deal that leads to the same state: each card has traded places with one that no leaf tells from it."""
    other = np.empty_like(witness)
    other[atom_of.argsort(kind="stable")] = witness.take(np.lexsort([random.random(len(witness)), atom_of]))
    return other


def item_of(witness: Array, parts: Sequence[str], stages: Sequence[Stage], space: Space) -> Item:
    """Those parts of the witness, as a hand or a deal."""
    turns = sorted((-1 - number, place) for place, number in enumerate(witness.tolist()) if number < 0)
    hands = dict(space.known)
    for number, stage in enumerate(stages):
        places = [place for turn, place in turns if turn // _TURNS == number]
        for part, own in zip(stage.parts, split_into(places, [space.sizes[part] for part in stage.parts]), strict=True):
            hands[part] = hand_of(tuple(space.pool[place] for place in sorted(own)), space.deck)
    return hands[""] if "" in parts else deal_of({part: hands[part] for part in parts}, space.deck)
