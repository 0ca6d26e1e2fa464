"""A game that has been solved, as the worth of each state that a choice can lead to.

A question about the game may tell more cards apart, and remember more, than the objective does. So its states are
finer. Each is first cut down to what the objective knows of it, and then looked up. Only the best options are drawn any
further. A state that is not found, as when its worth was already settled, keeps all its options, which costs only time.
"""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.draws.renaming import Renaming, rename
from handquery.engine.draws.states import States, ValueTable, added_by_atom, joined
from handquery.engine.draws.terms import Terms
from handquery.expressions.lowered.values import Numbering


class Choosing(NamedTuple):
    """The states that the choices of one stage lead to, and how its atoms were pooled and sorted."""

    pooled: Array  # card of the pool -> its atom
    renamings: list[Renaming]
    states: list[States]


class Strategy:
    def __init__(self, terms: Terms, values: Numbering, stages: Mapping[int, Choosing], worths: Array) -> None:
        self.terms, self.values, self._stages = terms, Numbering(values), {}
        for stage, choosing in stages.items():
            states = joined(choosing.states)
            order = (keys := _keys(states, states)).argsort()
            places = np.unique(worths.take(states.vertices.take(order)), return_inverse=True)[1]
            self._stages[stage] = choosing._replace(states=[states.take(order[:1])]), keys.take(order), places

    def could_be_best(self, reached: States, rows: Array, stage: int, atom_of: Array, values: ValueTable) -> Array:
        """Which of these states. `rows` ascends, and says from which state each was chosen."""
        if stage not in self._stages:
            return np.ones(len(rows), bool)
        choosing, keys, worths = self._stages[stage]
        cut = _cut_down(reached, atom_of, choosing)
        rename(cut, choosing.renamings, values.are_final)
        places = keys.searchsorted(wanted := _keys(cut, choosing.states[0]))
        worth = np.where(keys.take(places, mode="clip") == wanted, worths.take(places, mode="clip"), -1)
        best = np.maximum.reduceat(worth, np.flatnonzero(np.diff(rows, prepend=-1)))
        return (worth < 0) | (worth == best.take(rows))  # type: ignore[no-any-return]


def _cut_down(states: States, atom_of: Array, choosing: Choosing) -> States:
    (like,), coarser = choosing.states, np.zeros(states.left.shape[1], int)
    coarser[atom_of] = choosing.pooled
    table = partial(added_by_atom, atoms=coarser, width=like.left.shape[1])
    piles = {pile: table(states.left * 0) for pile in like.piles}
    for pile, held in states.piles.items():
        piles[pile._replace(readers=pile.readers & frozenset().union(*(each.readers for each in piles)))] += table(held)
    recent = np.append(0, coarser + 1)
    cells = {
        cell: recent.take(states.cells[cell]) if isinstance(cell, tuple) else states.cells[cell] for cell in like.cells
    }
    return States(table(states.left), cells, states.vertices, piles=piles)


def _keys(states: States, like: States) -> Array:
    """One for each state, which can be sorted and compared."""
    columns = [states.left, *map(states.piles.get, like.piles), *map(states.cells.get, like.cells)]
    table = np.ascontiguousarray(np.column_stack(columns), np.int32)  # type: ignore[arg-type]
    return table.view(f"V{4 * table.shape[1]}").ravel()
