"""Merging states that differ only by a swap of atoms.

"Two neighbours share a rank" does not care which rank is which. So a state with three kings and four queens left has
the same future as one with four kings and three queens. Sorting the atoms by their cards left makes them one state:

>>> states = States(np.array([[3, 4], [4, 3]]), {}, np.zeros(2))
>>> new_names = rename(states, [Renaming([0, 1], [])], is_final=np.zeros_like)
>>> states.left.tolist()
[[3, 4], [3, 4]]

In the second state, atom 0 is now called 1, and 1 is called 0:

>>> new_names.tolist()
[[0, 1], [1, 0]]

Whatever is remembered about an atom moves with it, and breaks ties in the sort. `swaps` finds the atoms that may be
sorted like this.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.draws.states import Cell, States


class Renaming(NamedTuple):
    atoms: list[int]  # any two of which may be swapped
    roles: list[list[Cell]]  # a role is one thing that is remembered of every atom, such as its count: a cell for each
    pools: bool = False  # nothing but an atom's own order words tells it from the others


def rename(states: States, renamings: Sequence[Renaming], is_final: Callable[[Array], Array]) -> Array:
    """Sort the atoms of each renaming in every state. Gives [state, atom] -> what that atom is now called."""
    new_names = np.tile(np.arange(states.left.shape[1], dtype=np.int16), (len(states), 1))
    recent = [cell for cell in states.cells if isinstance(cell, tuple)]
    for renaming in renamings:
        pooled = _pool_finished(states, renaming, is_final) if renaming.pools else None
        places = _sort(states, renaming, recent).argsort(axis=1)
        places = places if pooled is None else np.take_along_axis(places, pooled, 1)
        new_names[:, renaming.atoms] = np.take(renaming.atoms, places)
    starts = np.arange(len(states)) * new_names.shape[1] - 1
    for cell in recent:  # these hold 1 more than an atom, or 0 for no card
        held = states.cells[cell]
        states.cells[cell] = (new_names.take(starts + held) + np.int32(1)) * (held > 0)
    return new_names


def _pool_finished(states: States, renaming: Renaming, is_final: Callable[[Array], Array]) -> Array:
    """Atoms whose order words are all final no longer differ, so the first of them takes the cards of all.

    Gives [state, place] -> the place of the atom that now has its cards.
    """
    words = [role for role in renaming.roles if not isinstance(role[0], tuple)]
    finished = np.all([is_final(np.stack([states.cells[cell] for cell in role], axis=1)) for role in words], axis=0)
    first, rows = finished.argmax(axis=1), np.arange(len(states))
    for table in states.tables:
        own = table[:, renaming.atoms]
        cards = (own * finished).sum(axis=1)
        own *= ~finished
        own[rows, first] += cards
        table[:, renaming.atoms] = own
    return np.where(finished, first[:, None], np.arange(len(renaming.atoms)))


def _sort(states: States, renaming: Renaming, recent: Sequence[Cell]) -> Array:
    """Put each state's atoms in order, with the cells of their roles. Gives [state, place] -> where that came from."""
    atoms, roles, _ = renaming
    as_held = np.array(atoms) + 1
    by_role = [np.stack([states.cells[cell] for cell in role], axis=1) for role in roles]
    # The name of a recent card changes with the sort, so all that is compared is whether it is the atom's own.
    tie_breaks = [table == as_held if role[0] in recent else table for role, table in zip(roles, by_role, strict=True)]
    shared = [cell for cell in recent if not any(cell in role for role in roles)]
    tie_breaks += [states.cells[cell][:, None] == as_held for cell in shared]

    order: Array = np.lexsort([*tie_breaks, *(table[:, atoms] for table in reversed(states.tables))], axis=1)
    for table in states.tables:
        table[:, atoms] = np.take_along_axis(table[:, atoms], order, 1)
    for role, table in zip(roles, by_role, strict=True):
        states.cells.update(zip(role, np.take_along_axis(table, order, 1).T, strict=True))
    return order


def ways_to_draw(states: States, renamings: Sequence[Renaming]) -> Array:
    """[state, atom] -> cards. Atoms that a sorted state holds alike lead to one state, so the first draws for them all.

    >>> ways_to_draw(States(np.array([[3, 4, 4]]), {}, np.zeros(1)), [Renaming([0, 1, 2], [])]).tolist()
    [[3, 8, 0]]
    """
    ways, rows = states.left.astype(np.int32), np.arange(len(states))
    is_recent = np.zeros((len(states), ways.shape[1] + 1), bool)
    for cell, held in states.cells.items():
        if isinstance(cell, tuple):
            is_recent[rows, held] = True
    for atoms, roles, _ in renamings:
        by_role = [np.stack([states.cells[cell] for cell in role], axis=1) for role in roles]
        is_free = ~is_recent[:, 1:][:, atoms]
        is_as_before = is_free[:, 1:] & is_free[:, :-1]
        for table in [*by_role, *(table[:, atoms] for table in states.tables)]:
            is_as_before &= table[:, 1:] == table[:, :-1]
        for place in reversed(np.flatnonzero(is_as_before.any(axis=0)).tolist()):
            handed_on = ways[:, atoms[place + 1]] * is_as_before[:, place]
            ways[:, atoms[place]] += handed_on
            ways[:, atoms[place + 1]] -= handed_on
    return ways
