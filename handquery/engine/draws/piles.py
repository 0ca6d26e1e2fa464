"""The dealt cards that may go back into the deck, which a state must remember until they do.

Cards that will go back at the same times share a pile, whichever parts they are in. In

    deal(a=2, b=2, c=reshuffled(1, "a", "b", cards=RED), d=1)

the red cards of `a` and `b` make one pile, which joins the cards left just before `c`. No other card is remembered.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from handquery.basics.integers import Array
from handquery.cards.card import Card
from handquery.engine.draws.states import States
from handquery.engine.draws.terms import Stage

Pile: TypeAlias = tuple[tuple[int, frozenset[str]], ...]  # each stage before which some of it goes back, and which


def kept_apart(stages: Sequence[Stage], pool: Sequence[Card]) -> dict[frozenset[str], int]:
    """Sets of cards that must not share an atom with others, whatever the question, each until some stage."""
    apart = {frozenset([pool[place].name]): n + 1 for n, stage in enumerate(stages) for place in stage.placed}
    return apart | {names: n for n, stage in enumerate(stages) for names in stage.returns.values()}


class Piles:
    def __init__(self, stages: Sequence[Stage], cards_of_atoms: Sequence[Card]) -> None:
        self._stages, self._cards = stages, cards_of_atoms

    def on_entering(self, stage: int, states: States) -> tuple[Array, dict[Pile, Array]]:
        """The cards left and the piles, once those cards have gone back that do so before the stage."""
        left, piles = states.left, dict[Pile, Array]()
        for pile, held in states.piles.items():
            if pile[0][0] == stage:
                going = held * self._are_among(pile[0][1])
                left, held, pile = left + going, held - going, pile[1:]
            if pile:
                piles[pile] = piles.get(pile, 0) + held
        if own := self._pile_of(stage):
            piles.setdefault(own, np.zeros_like(left))
        return left, piles

    def add_card(self, states: States, atoms: Array, stage: int) -> None:
        """To states that have each just drawn a card of their atom."""
        if pile := self._pile_of(stage):
            may_go_back = self._are_among(frozenset().union(*(names for _, names in pile)))
            states.piles[pile][np.arange(len(atoms)), atoms] += may_go_back.take(atoms)

    def _pile_of(self, stage: int) -> Pile:
        part = self._stages[stage].parts[0] if stage < len(self._stages) else ""
        return tuple((n, later.returns[part]) for n, later in enumerate(self._stages) if part in later.returns)

    def _are_among(self, names: frozenset[str]) -> Array:
        return np.array([card.name in names for card in self._cards] or [False], np.int16)
