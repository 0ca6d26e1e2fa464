"""The dealt cards that may move again, which a state must remember until they do.

Cards with the same future share a pile, whichever parts they are in. In

    deal(a=2, b=2, c=reshuffled(1, "a", "b", cards=RED), d=1)

the red cards of `a` and `b` make one pile, which joins the cards left just before `c`. No other card is remembered.
Parts that are discarded from share a pile if the same discards may take from them, and the same tallies read them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from toolz import valmap

from handquery.basics.integers import Array
from handquery.cards.card import Card
from handquery.engine.draws.stages import Stage
from handquery.engine.draws.states import States
from handquery.engine.draws.terms import Term, Terms


class Pile(NamedTuple):
    returns: tuple[tuple[int, frozenset[str]], ...]  # each stage before which some of it goes back, and which
    discards: tuple[int, ...]  # the stages that may take from it
    readers: frozenset[Term]  # the tallies that would lose by that

    def at(self, stage: int) -> "Pile":
        """What is still to happen to it once that stage has been entered."""
        discards = tuple(n for n in self.discards if n >= stage)
        readers = frozenset(term for term in self.readers if not term.losses.isdisjoint(discards))
        return Pile(tuple(each for each in self.returns if each[0] >= stage), discards, readers)


def kept_apart(stages: Sequence[Stage], pool: Sequence[Card], known_until: int) -> dict[frozenset[str], int]:
    """Sets of cards that must not share an atom with others, whatever the question, each until some stage."""
    known = [(pool[place].name, n) for n, stage in enumerate(stages) for place in stage.placed]
    apart = {frozenset([name]): max(n + 1, known_until) for name, n in known}
    for n, stage in enumerate(stages):
        apart |= {names: max(n + 1, apart.get(names, 0)) for names in stage.returns.values()}
    return apart


class Piles:
    def __init__(self, terms: Terms, cards_of_atoms: Sequence[Card]) -> None:
        self._terms, self._cards = terms, cards_of_atoms
        self._losing = [term for term in terms.needed(0) if term.losses]
        self.of = cache(self._of)

    def on_entering(self, stage: int, states: States) -> dict[Pile, Array]:
        """The piles, less the cards that can no longer move."""
        piles = dict[Pile, Array]()
        for pile, held in states.piles.items():
            if any(pile := pile.at(stage)):
                piles[pile] = piles.get(pile, 0) + held * self.may_move(pile)
        if any(own := self.of(stage)):
            piles.setdefault(own, np.zeros_like(states.left))
        return piles

    def reshuffled(self, stage: int, states: States) -> States:
        """The same states, once those cards have gone back that do so at the stage."""
        left, piles = states.left.copy(), valmap(np.copy, states.piles)
        for pile, held in piles.items():
            if pile.returns and pile.returns[0][0] == stage:
                left += (going := held * self._are_among(pile.returns[0][1]))
                held -= going
        return replace(states, left=left, piles=piles, cells=dict(states.cells), witnesses=None)

    def add_card(self, states: States, atoms: Array, stage: int) -> None:
        """To states that have each just drawn a card of their atom."""
        if any(pile := self.of(stage)):
            states.piles[pile][np.arange(len(atoms)), atoms] += self.may_move(pile).take(atoms)

    def may_move(self, pile: Pile) -> Array:
        """[atom] -> 1 if the pile must remember such cards, and otherwise 0."""
        returning = self._are_among(frozenset().union(*(names for _, names in pile.returns)))
        return np.ones_like(returning) if pile.discards else returning

    def _of(self, holder: int) -> Pile:
        """The pile that a stage's cards join."""
        stages = self._terms.stages
        part = stages[holder].parts[0] if holder < len(stages) else "_after all"
        returns = tuple((n, later.returns[part]) for n, later in enumerate(stages) if part in later.returns)
        discards = tuple(n for n, later in enumerate(stages) if later.discard and part in later.discard.parts)
        return Pile(returns, discards, frozenset(term for term in self._losing if holder in term.stages)).at(holder)

    def _are_among(self, names: frozenset[str]) -> Array:
        return np.array([card.name in names for card in self._cards] or [False], np.int16)
