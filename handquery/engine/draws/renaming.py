"""Merging states that differ only by a swap of atoms.

"Two neighbours share a rank" does not care which rank is which. So a state with three kings and four queens left has
the same future as one with four kings and three queens, and sorting the atoms' counts makes them one state. Whatever is
remembered about an atom moves with it.

That a swap changes nothing is proved from the terms, never from samples: the question, with the two atoms' weights
exchanged, must be the same question but for the order of operands that commute.

>>> states = States(np.array([[3, 4], [4, 3]]), {}, *[np.zeros(2)] * 3)
>>> _ = rename(states, [Renaming([0, 1], [])])
>>> states.left.tolist()
[[3, 4], [3, 4]]
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import factorial, prod
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.basics.trees import bottom_up
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.states import Cell, States
from handquery.engine.draws.terms import Term, Terms
from handquery.expressions.nodes import Apply, Call, Constant, Node, Running, Tally, nodes_within
from handquery.expressions.outcomes import identity

_MOST_ATOMS = 16  # more are nearly always single cards, which come in no interchangeable pairs


class Renaming(NamedTuple):
    atoms: list[int]  # any two of which may be swapped
    roles: list[list[Cell]]  # each lists, atom by atom, cells that are swapped with them


def rename(states: States, renamings: Sequence[Renaming]) -> Array:
    """Sort the atoms of each renaming in every state. Gives [state, atom] -> what that atom is now called."""
    moves = np.tile(np.arange(states.left.shape[1], dtype=np.int16), (len(states), 1))
    recent = [cell for cell in states.cells if isinstance(cell, tuple)]
    for atoms, roles in renamings:
        held = np.array(atoms) + 1
        tables = [np.stack([states.cells[cell] for cell in role], axis=1) for role in roles]
        keys = [
            table == held if isinstance(role[0], tuple) else table for role, table in zip(roles, tables, strict=True)
        ]
        keys += [states.cells[cell][:, None] == held for cell in recent if not any(cell in role for role in roles)]
        order = np.lexsort([*keys, states.left[:, atoms]], axis=1)
        states.left[:, atoms] = np.take_along_axis(states.left[:, atoms], order, 1)
        for role, table in zip(roles, tables, strict=True):
            states.cells.update(zip(role, np.take_along_axis(table, order, 1).T, strict=True))
        moves[:, atoms] = (held - 1).take(order.argsort(axis=1))
    for cell in recent:
        column = states.cells[cell]
        states.cells[cell] = np.where(column > 0, moves[np.arange(len(states)), column - 1] + 1, 0).astype(np.int32)
    return moves


def renamings_at(stage: int, terms: Terms, leaves: Leaves, atoms: list[int], may_swap_stages: bool) -> list[Renaming]:
    """The swaps that leave the rest of the question the same. Finished terms either move with the atoms, or stay."""
    if len(atoms) > _MOST_ATOMS:
        return []
    proofs = [_Proof(stage, terms, leaves, atoms, moves_finished=False, swaps_stages=may_swap_stages)]
    if stage:
        proofs.append(_Proof(stage, terms, leaves, atoms, moves_finished=True, swaps_stages=False))
    found = [list(proof.renamings()) for proof in proofs]
    return max(found, key=lambda renamings: prod(factorial(len(each.atoms)) for each in renamings))


class _Proof:
    """Gives each term a signature: a number that two terms share only if they are the same function of the cards."""

    def __init__(
        self, stage: int, terms: Terms, leaves: Leaves, atoms: list[int], moves_finished: bool, swaps_stages: bool
    ) -> None:
        self._stage, self._terms, self._leaves, self._atoms = stage, terms, leaves, atoms
        self._moves_finished = moves_finished
        self._numbers: dict[Hashable, int] = {}
        listed = bottom_up(terms.roots(stage), lambda term: () if self._is_opaque(term) else term.children)
        self._listed = sorted(listed, key=lambda term: not term.is_leaf)  # most swaps fail at once, on a leaf
        self._own_stages = self._stages_of_atoms() if swaps_stages else {}
        self._remembered = terms.remembered(stage)
        self._as_it_is = self._signatures({}, {}) or {}

    def renamings(self) -> Iterator[Renaming]:
        classes: dict[int, dict[int, dict[Term, Term]]] = {}  # first atom -> other atom -> the cells that swap
        for atom in self._atoms:
            for first, others in classes.items():
                if (moved := self._moved_by(first, atom)) is not None:
                    others[atom] = moved
                    break
            else:
                classes[atom] = {}
        taken: set[Term] = set()
        for first, others in classes.items():
            moved_terms = {term for moved in others.values() for term in moved}
            if others and not moved_terms & taken and (roles := _roles(others)) is not None:
                taken |= moved_terms
                yield Renaming([first, *others], [cells for role in roles for cells in self._with_recent(role)])

    def _moved_by(self, first: int, second: int) -> dict[Term, Term] | None:
        """If swapping the atoms leaves the question the same: where each remembered term goes, if it moves."""
        own = [self._own_stages.get(atom) for atom in (first, second)]
        stages = {} if None in own else dict(zip(own, reversed(own), strict=True))
        if len({self._terms.stages[stage].size for stage in stages if stage is not None}) > 1:
            return None
        swapped = self._signatures({first: second, second: first}, stages)
        if swapped is None or any(swapped[root] != self._as_it_is[root] for root in self._terms.roots(self._stage)):
            return None
        by_signature = {self._as_it_is[term]: term for term in self._remembered}
        moving = [term for term in self._remembered if swapped[term] != self._as_it_is[term]]
        moved = {term: by_signature.get(swapped[term]) for term in moving}
        return moved if set(moved.values()) == moved.keys() else None  # type: ignore[return-value]

    def _signatures(self, atoms: Mapping[int, int], stages: Mapping[Any, Any]) -> dict[Term, int] | None:
        signatures: dict[Term, int] = {}
        operands: dict[Term, Counter[int]] = {}  # of terms that commute, with those of like terms inside them
        for term in self._listed:
            if self._is_opaque(term):
                key: Hashable = term
            elif term.is_leaf:
                read = [stages.get(each, each) for each in sorted(term.stages)]
                key = tuple(read if isinstance(term.node, Running) else sorted(read)), self._of_leaf(term, atoms)
                if atoms and key not in self._numbers:
                    return None
            elif term.commutes:
                operands[term] = Counter()
                for child in term.children:
                    is_alike = child in operands and _function_of(child.node) == _function_of(term.node)
                    operands[term].update(operands[child] if is_alike else [signatures[child]])
                key = _function_of(term.node), frozenset(operands[term].items())
            else:
                key = _function_of(term.node), tuple([signatures[child] for child in term.children])
            signatures[term] = self._numbers.setdefault(key, len(self._numbers))
        return signatures

    def _is_opaque(self, term: Term) -> bool:
        return 0 <= term.done < self._stage and not self._moves_finished

    def _of_leaf(self, term: Term, swap: Mapping[int, int]) -> Any:
        atoms = self._atoms if term.done >= self._stage else range(len(self._leaves.cards))
        cards = [self._leaves.cards[swap.get(atom, atom)] for atom in atoms]
        node, names = term.node, [card.name for card in cards]
        if not isinstance(node, Running):
            return _of_node(node, names, {})
        in_view = [card for card in cards if node.names is None or card.name in node.names]
        if (table := self._leaves.table(node, in_view)) is not None:
            return _of_node(node, names, {node.window: 0}), tuple(value for _, value in table)
        signatures: dict[Node, int] = {}
        for each in nodes_within(node.window):
            key = (each, *names) if isinstance(each, Call) else _of_node(each, names, signatures)
            signatures[each] = self._numbers.setdefault(("in a window", key), len(self._numbers))
        return _of_node(node, names, signatures)

    def _stages_of_atoms(self) -> dict[int, int]:
        """Where one later stage alone asks for one atom alone, the two may be swapped with another such pair."""
        pairs = set()
        for term in self._listed:
            if isinstance(term.node, Tally) and len(term.stages) == 1 and term.done > self._stage:
                weighed = [atom for atom in self._atoms if self._leaves.looks[term.node][atom]]
                pairs |= {(weighed[0], term.done)} if len(weighed) == 1 else set()
        atoms, stages = Counter(atom for atom, _ in pairs), Counter(stage for _, stage in pairs)
        return {atom: stage for atom, stage in pairs if atoms[atom] == stages[stage] == 1}

    def _with_recent(self, role: list[Term]) -> Iterator[list[Cell]]:
        yield list(role)
        if isinstance(node := role[0].node, Running) and role[0].done >= self._stage:
            for place in range(node.folding.width - 1):
                yield [(term, place) for term in role]


def _function_of(node: Node) -> Hashable:
    if isinstance(node, Constant):
        return identity(node.value)
    return id(node.function) if isinstance(node, Apply) else node


def _of_node(node: Node, names: list[str], signatures: Mapping[Node, int]) -> Any:
    """What a leaf, or a node of a window, does with cards of these names."""
    if isinstance(node, Tally):
        return node.offset, tuple([node.weights.get(name, 0) for name in names])
    if isinstance(node, Running):
        in_view = tuple([node.names is None or name in node.names for name in names])
        return node.folding, identity(node.folding.start), in_view, signatures[node.window]
    children = [signatures[child] for child in node.children]
    commutes = isinstance(node, Apply) and node.commutes
    return type(node), _function_of(node), commutes, tuple(sorted(children) if commutes else children)


def _roles(others: Mapping[int, Mapping[Term, Term]]) -> list[list[Term]] | None:
    """The moved terms as rows with one for each atom. None if some term belongs to no single atom."""
    swaps = list(others.values())
    roles: list[list[Term]] = []
    placed: set[Term] = set()
    for term in swaps[0]:
        if term not in placed and all(term in swap for swap in swaps):
            roles.append([term, *(swap[term] for swap in swaps)])
            placed.update(roles[-1])
    for place, swap in enumerate(swaps, 1):
        expected = {role[a]: role[b] for role in roles for a, b in ((0, place), (place, 0))}
        if swap != expected:
            return None
    return roles if len(placed) == len(roles) * (len(swaps) + 1) else None
