"""Atoms, the groups of cards that a question cannot tell apart, and the order in which to deal them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from math import inf

from more_itertools import all_unique, flatten

from handquery.engine.deals.space import Space
from handquery.expressions.lowered.nodes import Tally

_MANY_OPEN = 10


@dataclass(eq=False)
class Atom:
    tallies: tuple[int, ...]  # those that weigh it
    names: list[str]
    places: list[int]  # in the space's pool


@dataclass
class LayerOrder:
    """Atoms in runs that share a value of some attribute, such as a rank."""

    label: str
    runs: list[list[Atom]]

    @cached_property
    def open_tallies(self) -> int:
        """The most that stay open across a cut. The more do, the wider a diagram is likely to be there."""
        weighed = [(tally, i) for i, atom in enumerate(self.atoms) for tally in atom.tallies]
        opened, closed = Counter(dict(reversed(weighed)).values()), Counter(dict(weighed).values())
        return max(accumulate((opened[i] - closed[i] for i in range(len(self.atoms))), initial=0))

    @property
    def atoms(self) -> list[Atom]:
        return [atom for run in self.runs for atom in run]


def best_layers(space: Space, tallies: Sequence[Tally]) -> LayerOrder:
    """The order that keeps the fewest tallies open. With many open that says little, and a rank has few cards."""
    atoms = _atoms(space, tallies)
    attributes = space.stock.attributes if len(atoms) > 2 else {}
    found = {attribute: _by_attribute(atoms, space, attribute) for attribute in attributes}
    if not found or space.stock.own_names:
        found[""] = LayerOrder("by feature", [[atom] for atom in sorted(atoms, key=lambda atom: atom.tallies)])
    best = min(found.values(), key=lambda order: order.open_tallies)
    return _as_read(found.get("rank", best) if best.open_tallies > _MANY_OPEN else best)


def _as_read(order: LayerOrder) -> LayerOrder:
    """Runs that share no tally come as the question reads them, so that a value carried along them stays small."""
    tallies = {id(run): {tally for atom in run for tally in atom.tallies} for run in order.runs}
    if not all_unique(flatten(tallies.values())):
        return order
    return LayerOrder(order.label, sorted(order.runs, key=lambda run: min(tallies[id(run)], default=inf)))


def _atoms(space: Space, tallies: Sequence[Tally]) -> list[Atom]:
    weights: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for i, tally in enumerate(tallies):
        for name, weight in tally.weights.items():
            weights[name].append((i, weight))
    atoms = space.atoms(lambda card: card.name if space.look_alikes_once else tuple(weights[card.name]))
    names = [list(dict.fromkeys(space.pool[place].name for place in places)) for places in atoms]
    return [Atom(tuple(i for i, _ in weights[own[0]]), own, places) for own, places in zip(names, atoms, strict=True)]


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
