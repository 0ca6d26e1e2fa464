"""Proving which atoms can be swapped without changing the question.

The terms get `signatures`, first as they are and then with two atoms exchanged. If the roots keep theirs, the swap
changes nothing. The greater of the aces and the kings does not care which is which, but their quotient does:

>>> def is_swapped(value):
...     return "swapped" in hands(until(value >= 2)).group_by(count()).explain()
>>> is_swapped(maximum(count(ACE), count(KING))), is_swapped(count(ACE) // (count(KING) + 1))
(True, False)

In the first case the two tallies traded signatures. So their cells must trade places whenever the atoms do: they make
one role of a `Renaming`.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import factorial, inf, prod
from typing import Any

from handquery.basics.trees import bottom_up
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.renaming import Renaming
from handquery.engine.draws.states import Cell, recent_cells
from handquery.engine.draws.terms import Term, Terms
from handquery.engine.limits.budget import CALL
from handquery.engine.symmetry.signatures import Signatures
from handquery.expressions.lowered.nodes import Running, Tally

# Among a few atoms every swap is tried. Many are either all alike, or single cards with no interchangeable pairs.
_FEW_ATOMS, _FAILURES_AMONG_MANY = 16, 8

Moves = dict[Term, Term]  # where a swap takes each remembered term that it moves


def renamings_at(stage: int, terms: Terms, leaves: Leaves, atoms: list[int], may_swap_stages: bool) -> list[Renaming]:
    """The swaps that leave the rest of the question the same. Finished terms either move with the atoms, or stay."""
    if len(atoms) < 2:
        return []
    proofs = [_Proof(stage, terms, leaves, atoms, moves_finished=False, swaps_stages=may_swap_stages)]
    if stage:
        proofs.append(_Proof(stage, terms, leaves, atoms, moves_finished=True, swaps_stages=False))
    found = [list(proof.renamings()) for proof in proofs]
    return max(found, key=lambda renamings: prod(factorial(len(each.atoms)) for each in renamings))


class _Proof:
    """The swaps at one stage.

    With `moves_finished`, a finished term is looked into, and may trade places with another. Without it, it is taken as
    a value that no later card changes. With `swaps_stages`, two atoms may also trade the stages that ask for them.
    """

    def __init__(
        self, stage: int, terms: Terms, leaves: Leaves, atoms: list[int], moves_finished: bool, swaps_stages: bool
    ) -> None:
        self._stage, self._terms, self._leaves, self._atoms = stage, terms, leaves, atoms
        self._moves_finished = moves_finished
        self._prover = Signatures()
        self._weighed: dict[Term, dict[int, Hashable]] = {}  # of each tally: the atoms that count, with their weights
        listed = bottom_up(terms.roots(stage), lambda term: () if self._is_opaque(term) else term.children)
        self._listed = sorted(listed, key=lambda term: not term.is_leaf)  # most swaps fail at once, on a leaf
        self._own_stages = self._stages_of_atoms() if swaps_stages else {}
        self._remembered = terms.remembered(stage)
        tallies = [leaves.looks[t.node] for t in listed if isinstance(t.node, Tally) and not self._is_opaque(t)]
        self._weights = {atom: {looks[atom] for looks in tallies} for atom in atoms}  # a quick test for most swaps
        self._as_it_is = self._signatures({}, {}) or {}

    def renamings(self) -> Iterator[Renaming]:
        taken: set[Term] = set()  # a term can move with only one group of atoms
        for first, others in self._groups().items():
            moving = {term for moves in others.values() for term in moves}
            if others and not moving & taken and (roles := _roles(list(others.values()))) is not None:
                taken |= moving
                cells = [cells for role in roles for cells in self._with_recent(role)]
                yield Renaming([first, *others], cells, self._differ_only_by(roles, first, next(iter(others))))

    def _differ_only_by(self, roles: list[list[Term]], first: int, second: int) -> bool:
        """Whether these roles are order words under way, and nothing else tells the first two atoms apart."""
        own = {term for role in roles for term in role[:2]}
        if not own or not all(isinstance(term.node, Running) and term.done >= self._stage for term in own):
            return False
        to_come = (term for term in self._listed if term.is_leaf and term.done >= self._stage and term not in own)
        return all((looks := self._leaves.looks[term.node])[first] == looks[second] for term in to_come)

    def _groups(self) -> dict[int, dict[int, Moves]]:
        """For the first atom of each group: the others, each with what swapping the two moves."""
        groups: dict[int, dict[int, Moves]] = {}
        failures_left = inf if len(self._atoms) <= _FEW_ATOMS else _FAILURES_AMONG_MANY
        for atom in self._atoms:
            for first in sorted(groups, key=lambda first: -len(groups[first])) if failures_left > 0 else ():
                if (moves := self._moves_of_swap(first, atom)) is not None:
                    groups[first][atom] = moves
                    break
                failures_left -= 1
            else:
                groups[atom] = {}
        return groups

    def _moves_of_swap(self, first: int, second: int) -> Moves | None:
        """None if the swap would change the question."""
        if self._weights[first] != self._weights[second] or any(
            looks[first] != looks[second]
            for looks in map(self._leaves.looks.__getitem__, self._leaves.apart(self._stage))
        ):
            return None
        stages = {}
        if first in self._own_stages and second in self._own_stages:
            one, other = self._own_stages[first], self._own_stages[second]
            if self._terms.stages[one].size != self._terms.stages[other].size:
                return None
            stages = {one: other, other: one}
        before, after = self._as_it_is, self._signatures({first: second, second: first}, stages)
        if after is None or any(after[root] != before[root] for root in self._terms.roots(self._stage)):
            return None
        moving = [term for term in self._remembered if after[term] != before[term]]
        if {after[term] for term in moving} != (by_signature := {before[term]: term for term in moving}).keys():
            return None  # some term would become one that is not remembered
        return {term: by_signature[after[term]] for term in moving} if len(by_signature) == len(moving) else None

    def _signatures(self, atoms: Mapping[int, int], stages: Mapping[int, int]) -> dict[Term, int] | None:
        """With those atoms and stages exchanged. None if that makes a leaf that the question lacks."""
        signatures: dict[Term, int] = {}
        for term in self._listed:
            if self._is_opaque(term):
                signatures[term] = self._prover.number(term)
            elif term.is_leaf:
                read = [stages.get(each, each) for each in sorted(term.stages)]
                when = tuple(read if isinstance(term.node, Running) else sorted(read))
                key = when, term.need, term.losses, self._of_leaf(term, atoms)
                if atoms and key not in self._prover.numbers:
                    return None
                signatures[term] = self._prover.number(key)
            else:
                operands = [signatures[child] for child in term.children]
                signatures[term] = self._prover.applied(term.node, operands, term.commutes)
        self._leaves.budget.spend(CALL // 3 * len(signatures))
        return signatures

    def _is_opaque(self, term: Term) -> bool:
        return term.is_finished_before(self._stage) and not self._moves_finished

    def _of_leaf(self, term: Term, swap: Mapping[int, int]) -> Any:
        atoms = self._atoms if term.done >= self._stage else range(len(self._leaves.cards))
        if not isinstance(node := term.node, Running):
            assert isinstance(node, Tally)
            if term not in self._weighed:
                looks = self._leaves.looks[node]
                self._weighed[term] = {atom: looks[atom] for atom in atoms if looks[atom]}
            return node.offset, frozenset([(swap.get(atom, atom), w) for atom, w in self._weighed[term].items()])
        cards = [self._leaves.cards[swap.get(atom, atom)] for atom in atoms]
        names = [card.name for card in cards]
        in_view = [card for card in cards if node.names is None or card.name in node.names]
        table = self._leaves.table(node, in_view)
        return self._prover.reading(node, names, tuple(value for _, value in table or ()))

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
        if role[0].done >= self._stage:
            yield from map(list, zip(*map(recent_cells, role), strict=True))


def _roles(swaps: Sequence[Moves]) -> list[list[Term]] | None:
    """The moved terms as rows with one for each atom, from the swaps of the first atom with each of the others.

    A term that every swap moves belongs to the first atom, and where it goes shows its match for each other atom.
    None if some term belongs to no single atom.
    """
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
