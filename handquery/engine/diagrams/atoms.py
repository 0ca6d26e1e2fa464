"""Atoms, the groups of cards that a question cannot tell apart, and the order in which to deal them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from more_itertools import ilen, unique_everseen

from handquery.engine.deals.space import Space
from handquery.expressions.lowered.nodes import Tally

_MANY_OPEN = 10


@dataclass(eq=False)
class Atom:
    tallies: tuple[int, ...]  # those that weigh it
    names: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # in the space's pool


@dataclass
class LayerOrder:
    """Atoms in runs that share a value of some attribute, such as a rank."""

    label: str
    runs: list[list[Atom]]
    open_tallies: int = field(init=False)

    def __post_init__(self) -> None:
        """The more tallies stay open across a cut, the wider a diagram is likely to be there."""
        atoms = self.atoms
        first = {tally: i for i, atom in reversed(list(enumerate(atoms))) for tally in atom.tallies}
        last = {tally: i for i, atom in enumerate(atoms) for tally in atom.tallies}
        opened = [0] * (len(atoms) + 1)
        for tally, start in first.items():
            opened[start] += 1
            opened[last[tally]] -= 1
        self.open_tallies = max(accumulate(opened))

    @property
    def is_by_rank(self) -> bool:
        """That is the order to fall back on, since a rank has few cards."""
        return self.label == "by rank"

    @property
    def has_many_open(self) -> bool:
        """With this many tallies open, their number says little."""
        return self.open_tallies > _MANY_OPEN

    @property
    def is_uncertain(self) -> bool:
        return self.has_many_open and not self.is_by_rank

    @property
    def atoms(self) -> list[Atom]:
        return [atom for run in self.runs for atom in run]


def orders(space: Space, tallies: Sequence[Tally]) -> list[LayerOrder]:
    """The orders worth trying, best first. Among equals, by rank comes first."""
    atoms = _atoms(space, tallies)
    attributes = space.stock.attributes if len(atoms) > 2 else {}
    found = [_by_attribute(atoms, space, attribute) for attribute in attributes]
    if not found or space.stock.own_names:
        found.append(LayerOrder("by feature", [[atom] for atom in sorted(atoms, key=lambda atom: atom.tallies)]))
    different = unique_everseen(found, key=lambda order: tuple(order.atoms))
    return sorted(different, key=lambda order: order.open_tallies)[:2]


def _atoms(space: Space, tallies: Sequence[Tally]) -> list[Atom]:
    weights: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for i, tally in enumerate(tallies):
        for name, weight in tally.weights.items():
            weights[name].append((i, weight))
    atoms: dict[Hashable, Atom] = {}
    place = 0
    for name, copies in groupby(card.name for card in space.pool):
        key = name if space.look_alikes_once else tuple(weights[name])
        if key not in atoms:
            atoms[key] = Atom(tuple(i for i, _ in weights[name]))
        atoms[key].names.append(name)
        first, place = place, place + ilen(copies)
        atoms[key].places += range(first, place)
    return list(atoms.values())


def _by_attribute(atoms: list[Atom], space: Space, attribute: str) -> LayerOrder:
    """Cards without the attribute come first, since jokers change what the others are worth."""
    places = space.stock.ladder(attribute)[1]
    spans = {}
    for atom in atoms:
        held = [places.get(name, -1) for name in atom.names]
        spans[atom] = min(held), max(held)
    return LayerOrder(
        f"by {attribute}", [list(run) for _, run in groupby(sorted(atoms, key=spans.__getitem__), spans.get)]
    )
