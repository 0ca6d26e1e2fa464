"""Merging states that differ only by a swap of atoms.

"Two neighbours share a rank" does not care which rank is which. So a state with three kings and four queens left has
the same future as one with four kings and three queens. Sorting the atoms by their cards left makes them one state:

>>> states = States(np.array([[3, 4], [4, 3]]), {}, *[np.zeros(2)] * 3)
>>> new_names = rename(states, [Renaming([0, 1], [])])
>>> states.left.tolist()
[[3, 4], [3, 4]]

In the second state, atom 0 is now called 1, and 1 is called 0:

>>> new_names.tolist()
[[0, 1], [1, 0]]

Whatever is remembered about an atom moves with it, and breaks ties in the sort. `swaps` finds the atoms that may be
sorted like this.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.draws.states import Cell, States


class Renaming(NamedTuple):
    atoms: list[int]  # any two of which may be swapped
    roles: list[list[Cell]]  # a role is one thing that is remembered of every atom, such as its count: a cell for each


def rename(states: States, renamings: Sequence[Renaming]) -> Array:
    """Sort the atoms of each renaming in every state. Gives [state, atom] -> what that atom is now called."""
    new_names = np.tile(np.arange(states.left.shape[1], dtype=np.int16), (len(states), 1))
    recent = [cell for cell in states.cells if isinstance(cell, tuple)]
    for renaming in renamings:
        order = _sort(states, renaming, recent)
        new_names[:, renaming.atoms] = np.take(renaming.atoms, order.argsort(axis=1))
    for cell in recent:  # these hold 1 more than an atom, or 0 for no card
        held = states.cells[cell]
        renamed = new_names[np.arange(len(states)), held - 1] + 1
        states.cells[cell] = np.where(held > 0, renamed, 0).astype(np.int32)
    return new_names


def _sort(states: States, renaming: Renaming, recent: Sequence[Cell]) -> Array:
    """Put each state's atoms in order, with the cells of their roles. Gives [state, place] -> where that came from."""
    atoms, roles = renaming
    as_held = np.array(atoms) + 1
    by_role = [np.stack([states.cells[cell] for cell in role], axis=1) for role in roles]
    # The name of a recent card changes with the sort, so all that is compared is whether it is the atom's own.
    tie_breaks = [table == as_held if role[0] in recent else table for role, table in zip(roles, by_role, strict=True)]
    shared = [cell for cell in recent if not any(cell in role for role in roles)]
    tie_breaks += [states.cells[cell][:, None] == as_held for cell in shared]

    order: Array = np.lexsort([*tie_breaks, states.left[:, atoms]], axis=1)
    states.left[:, atoms] = np.take_along_axis(states.left[:, atoms], order, 1)
    for role, table in zip(roles, by_role, strict=True):
        states.cells.update(zip(role, np.take_along_axis(table, order, 1).T, strict=True))
    return order
