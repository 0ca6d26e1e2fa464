"""Real deals that follow the draws of atoms.

A state knows only atoms, and even those may have been renamed. A witness is one deal of real cards that leads to it.
That is what a user's function is shown for the state, and what a sample is made of.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from more_itertools import split_into

from handquery.basics.integers import Array
from handquery.cards.deal import deal_of
from handquery.cards.hand import hand_of
from handquery.engine.deals.space import Item, Space
from handquery.engine.draws.graph import Edges, Option
from handquery.engine.draws.stages import Stage

NO_CARD, RESHUFFLE = -1, -2  # in the place of the atom that an edge draws


@dataclass
class Witnesses:
    stages: Sequence[Stage]
    space: Space
    atoms: Array  # [row, card of the pool] -> what its atom is now called or, while it is out of the deck, ~that
    cards: Array  # [row, turn] -> the card that was drawn, or none
    holders: Array  # [row, turn] -> the stage that holds it

    @classmethod
    def before_any_card(cls, stages: Sequence[Stage], space: Space, atom_of: Array, rows: int) -> "Witnesses":
        none = np.zeros((rows, 0), np.int16)
        return cls(stages, space, np.tile(atom_of.astype(np.int16), (rows, 1)), none, none)

    @staticmethod
    def joined(batches: Sequence["Witnesses"]) -> "Witnesses":
        turns = max(each.cards.shape[1] for each in batches)

        def stacked(tables: list[Array]) -> Array:
            return np.vstack([np.pad(t, [(0, 0), (0, turns - t.shape[1])], constant_values=NO_CARD) for t in tables])

        cards, holders = stacked([each.cards for each in batches]), stacked([each.holders for each in batches])
        return replace(batches[0], atoms=np.vstack([each.atoms for each in batches]), cards=cards, holders=holders)

    def take(self, rows: Array) -> "Witnesses":
        return Witnesses(
            self.stages, self.space, *(each.take(rows, 0) for each in (self.atoms, self.cards, self.holders))
        )

    @property
    def nbytes(self) -> int:
        return self.atoms.nbytes + 2 * self.cards.nbytes

    def follow(
        self, rows: Array, edges: Edges, stage: int, options: Sequence[Option], random: Random | None = None
    ) -> None:
        """Take each of these rows along its edge. Of the cards that would do, it moves the first, or random ones."""
        if (draws := edges.atoms >= 0).any():
            picks = _generator(random).integers(0, edges.ways)[draws] if random else None
            self._draw(rows[draws], edges.atoms[draws], stage, picks)
        elif (edges.atoms == RESHUFFLE).any():
            self._put_back(rows[edges.atoms == RESHUFFLE], stage)
        elif holders := options[edges.options[0]].holders:
            moved = np.array([options[number].moved for number in edges.options.tolist()])
            self._discard(moved, holders, stage, random)

    def _draw(self, rows: Array, atoms: Array, stage: int, picks: Array | None) -> None:
        is_of_atom = self.atoms.take(rows, 0) == atoms[:, None]
        cards = np.full(len(self.atoms), NO_CARD, np.int16)
        cards[rows] = (is_of_atom if picks is None else is_of_atom.cumsum(axis=1) > picks[:, None]).argmax(axis=1)
        if not self.space.replaces:
            self.atoms[rows, cards[rows]] ^= -1
        self.cards = np.column_stack([self.cards, cards])
        self.holders = np.column_stack([self.holders, np.where(cards == NO_CARD, cards, np.int16(stage))])

    def _put_back(self, rows: Array, stage: int) -> None:
        """Those cards that go back at the stage. One that went back earlier may be in a later part."""
        pool, returns = self.space.pool, self.stages[stage].returns
        holders = np.full((len(self.atoms), len(pool) + 1), NO_CARD)  # the last column is for no card
        for cards, its_holders in zip(self.cards[rows].T, self.holders[rows].T, strict=True):
            holders[rows, cards] = its_holders
        for holder, (parts, *_) in enumerate(self.stages[:stage]):
            is_named = np.array([card.name in returns.get(parts[0], ()) for card in pool])
            self.atoms[is_named & (holders[:, :-1] == holder) & (self.atoms < 0)] ^= -1

    def _discard(self, wanted: Array, holders: Sequence[list[int]], stage: int, random: Random | None) -> None:
        """Move cards to the stage, in every row. `wanted` is [row, pile, atom] -> how many, and is used up."""
        rows, piles = np.arange(len(wanted)), np.full(self.holders.shape, -1)
        for pile, stages in enumerate(holders):
            piles[np.isin(self.holders, stages)] = pile
        atoms = np.take_along_axis(self.atoms, self.cards, 1)
        atoms ^= atoms >> 15
        order = _generator(random).random(piles.shape).argsort() if random else np.indices(piles.shape)[1]
        self.holders = self.holders.copy()
        for turns in order.T:
            own = rows, piles[rows, turns], atoms[rows, turns]
            goes = (own[1] >= 0) & (wanted[own] > 0)
            wanted[own] -= goes
            self.holders[rows[goes], turns[goes]] = stage

    def rename(self, new_names: Array) -> None:
        self.atoms = moved(self.atoms, new_names)

    def shuffled_within_atoms(self, atom_of: Array, random: np.random.Generator) -> "Witnesses":
        """Other deals that lead to the same states: each card has given way to one that no leaf tells from it."""
        by_atom, sizes = atom_of.argsort(kind="stable"), np.bincount(atom_of)
        if self.space.replaces:
            atoms = atom_of.take(self.cards)
            cards = by_atom.take((sizes.cumsum() - sizes).take(atoms) + random.integers(0, sizes.take(atoms)))
        else:
            other = np.empty_like(atom_of)
            other[by_atom] = np.lexsort([random.random(len(atom_of)), atom_of])
            cards = other.take(self.cards)
        return replace(self, cards=cards)

    def places(self, stage: int) -> Array:
        """[turn, row] -> the place of a card that the stage holds, as in a batch."""
        is_held = self.holders == stage
        turns = (~is_held).argsort(axis=1, kind="stable")[:, : is_held.sum(axis=1).max()]
        return np.take_along_axis(np.where(is_held, self.cards, len(self.space.pool)), turns, 1).T

    def item(self, row: int, parts: Sequence[str]) -> Item:
        """Those parts of one deal."""
        stages, space = self.stages, self.space
        held: list[list[int]] = [[] for _ in range(len(stages) + 1)]  # the last is for no card
        for card, holder in zip(self.cards[row].tolist(), self.holders[row].tolist(), strict=True):
            held[holder].append(card)
        hands = dict(space.known)
        for stage, cards in zip(stages, held, strict=False):
            for part, own in zip(stage.parts, split_into(cards, map(space.sizes.get, stage.parts)), strict=True):
                hands[part] = hand_of(tuple(space.pool[place] for place in sorted(own)), space.deck)
        return hands[""] if "" in parts else deal_of({part: hands[part] for part in parts}, space.deck)


def _generator(random: Random) -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(128))


def moved(atoms: Array, new_names: Array) -> Array:
    """The same cards, once each row's atoms have been renamed. Those out of the deck stay negative."""
    signs = atoms >> 15
    return np.take_along_axis(new_names, atoms ^ signs, 1).astype(np.int16) ^ signs
