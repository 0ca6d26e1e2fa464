"""How a question cuts the deck into layers, and the ways to share each layer among the parts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import compress, product
from math import comb, factorial, gcd, perm, prod
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, integers, numbered_rows
from handquery.engine.deals.dealing import ways_to_split
from handquery.engine.deals.space import Space
from handquery.engine.diagrams.atoms import Atom, LayerOrder
from handquery.engine.diagrams.diagram import DEAD, Columns, Diagram, Step, as_columns, by_choice
from handquery.engine.diagrams.sums import Sum, summed
from handquery.engine.limits.budget import CALL, Budget
from handquery.expressions.lowered.nodes import Tally

# Neighbouring atoms share a layer while it has no more choices than this. Fewer layers cost less overhead, and
# a diagram that reads only their sum, such as a rank's count, never holds half of one. With several slots most of
# a layer's edges are dead, and the best limit is a third of this. More would make the widest step of a large
# question several times larger, which is worth it only to keep a run whole: that may have twice as many.
_MOST_CHOICES = 90


class Choices:
    """The ways to share some atoms among the slots. Layers of one shape have the same."""

    def __init__(self, takes: Array, ways: list[int]) -> None:
        self.takes = takes  # [choice, atom, slot] -> cards
        self.ways = ways  # in how many ways the physical cards can do that
        self._weighed: dict[tuple[object, ...], tuple[Columns, list[int]]] = {}

    def weighed(self, slots: tuple[int, ...], weights: Sequence[int]) -> tuple[Columns, list[int]]:
        """The columns of a tally, and what it gains in each."""
        unit = gcd(*weights)
        scaled = [weight // unit for weight in weights]
        key = slots, *scaled
        if key not in self._weighed:
            held = self.takes[:, :, list(slots)].sum(axis=2)
            bound = max(map(abs, scaled)) * (int(held.max()) + 1) * len(weights)
            self._weighed[key] = as_columns((held @ integers(scaled, bound)).tolist())
        columns, gains = self._weighed[key]
        return columns, gains if unit == 1 else [gain * unit for gain in gains]

    @cached_property
    def by_ways(self) -> Columns:
        return as_columns(self.ways)[0]


class Layer(NamedTuple):
    atoms: list[Atom]
    choices: Choices


class Layout:
    """Parts that are only read together share a slot. Those that are never read are left with the undealt cards."""

    def __init__(self, space: Space, tallies: Sequence[Tally], order: LayerOrder, budget: Budget) -> None:
        self.space, self.label = space, order.label
        self.slots = _slots(space, tallies)
        self.sizes = [sum(space.sizes[part] for part in slot) for slot in self.slots]
        self.unread = tuple(part for part in space.sizes if not any(part in slot for slot in self.slots))
        if space.replaces:
            self.unread, undealt, atoms = (), 0, len(order.atoms)
            self.total = prod(len(space.pool) ** size * factorial(size) ** (atoms - 1) for size in self.sizes)
        else:
            self.total, undealt = prod(ways_to_split(len(space.pool), self.sizes)), len(space.pool) - sum(self.sizes)
        self.layers = list(_layers(order, (*self.sizes, undealt), space, budget))
        self._where = {
            name: (i, j) for i, layer in enumerate(self.layers) for j, a in enumerate(layer.atoms) for name in a.names
        }
        self.joint = cache(_joint)
        self.sum_of = cache(self._sum)
        self.size_of = cache(partial(self._size, budget))

    def _sum(self, tally: Tally) -> Sum:
        weights: dict[int, list[int]] = {}
        for name, weight in tally.weights.items():
            layer, atom = self._where[name]
            weights.setdefault(layer, [0] * len(self.layers[layer].atoms))[atom] = weight
        slots = tuple(i for i, slot in enumerate(self.slots) if slot[0] in tally.parts)
        gains = {layer: self.layers[layer].choices.weighed(slots, weights[layer]) for layer in weights}
        return summed(gains, tally.offset, frozenset(slots))

    def _size(self, budget: Budget, slot: int) -> Diagram:
        """The diagram that holds a slot to its size. Its vertex says how many cards the slot has."""
        steps, only = dict(enumerate(self._size_steps(slot, budget))), frozenset([slot])
        return Diagram(steps, np.arange(2, dtype=np.int32), [DEAD, True], only, only, is_reduced=True)

    def _size_steps(self, slot: int, budget: Budget) -> Iterator[Step]:
        """Vertex 1 stands for the `fewest` cards from which the slot can still be filled, the last for the `most`."""
        size, undealt = self.sizes[slot], len(self.space.pool)
        fewest = most = entries = 0
        for layer in self.layers:
            columns, gains = layer.choices.weighed((slot,), [1] * len(layer.atoms))
            entries += (most - fewest + 2) * len(gains)
            budget.spend(0, 16 * entries)
            held_before = np.arange(fewest - 1, most + 1, dtype=np.int32)
            held = held_before[:, None] + np.array(gains, np.int32)
            undealt -= sum(len(atom.places) for atom in layer.atoms)
            fewest = 0 if undealt and self.space.replaces else max(0, size - undealt)
            most = min(size, most + max(gains))
            is_live = (held >= fewest) & (held <= most)
            table = (held - (fewest - 1)) * is_live
            table[0] = 0
            yield Step(columns, table, most - fewest + 2)


def _joint(*columns: Columns) -> tuple[Columns, Array]:
    """The columns that tell apart all that any of these do, and where each falls among the originals."""
    if len(columns) == 1:
        return columns[0], np.arange(by_choice(columns[0]).max() + 1)[None]
    originals = np.frombuffer(b"".join(columns), np.int32).reshape(len(columns), -1)
    joint, examples = numbered_rows(list(originals))
    return joint.tobytes(), originals.take(examples, 1).astype(np.intp)


def _slots(space: Space, tallies: Sequence[Tally]) -> list[tuple[str, ...]]:
    if space.look_alikes_once:
        return [(part,) for part in space.sizes]
    read_together = list({tally.parts for tally in tallies})
    slots: dict[tuple[bool, ...], list[str]] = defaultdict(list)
    for part in space.sizes:
        slots[tuple(part in parts for parts in read_together)].append(part)
    return [tuple(parts) for readers, parts in slots.items() if any(readers) or not tallies]


def _layers(order: LayerOrder, room: tuple[int, ...], space: Space, budget: Budget) -> Iterator[Layer]:
    """`room` is how many cards each slot takes, and last how many stay undealt."""
    shares = cache(lambda cards: (_draws if space.replaces else _shares)(cards, room, budget))
    choices = cache(lambda sizes: _choices([shares(cards) for cards in sizes], room, space.look_alikes_once))
    most = _MOST_CHOICES if len(room) == 2 else _MOST_CHOICES // 3

    def choices_of(atoms: list[Atom]) -> int:
        return prod(len(shares(len(atom.places))) for atom in atoms)

    for run in order.runs:
        stays_whole = len(run) <= most and choices_of(run) <= 2 * most
        blocks: list[list[Atom]] = []
        for atom in run:
            if not (blocks and (stays_whole or choices_of([*blocks[-1], atom]) <= most)):
                blocks.append([])
            blocks[-1].append(atom)
        for block in blocks:
            yield Layer(block, choices(tuple(len(atom.places) for atom in block)))


_Share = tuple[tuple[int, ...], int]


def _shares(cards: int, room: tuple[int, ...], budget: Budget) -> list[_Share]:
    """How many cards of an atom each slot may take, the undealt last, and in how many ways."""
    shares: list[_Share] = [((), 1)]
    for slot, size in enumerate(room):
        later = sum(room[slot + 1 :])
        lefts = [cards - sum(takes) for takes, _ in shares]
        options = [range(min(left, size), max(0, left - later) - 1, -1) for left in lefts]
        number = sum(map(len, options))
        budget.spend(100 * number, number * (400 + 40 * len(room) + cards // 4))
        shares = [
            ((*takes, take), ways * comb(left, take))
            for (takes, ways), left, possible in zip(shares, lefts, options, strict=True)
            for take in possible
        ]
    return shares


def _draws(cards: int, room: tuple[int, ...], budget: Budget) -> list[_Share]:
    """The same with replacement. A slot of n takes k of these c cards with the weight cᵏ/k!, times n! to be whole."""
    number = prod(size + 1 for size in room)
    budget.spend(CALL * number, number * (400 + sum(room)))
    weights = [[(take, cards**take * perm(size, size - take)) for take in range(size + 1)] for size in room]
    return [(tuple(take for take, _ in each), prod(ways for _, ways in each)) for each in product(*weights)]


def _choices(atoms: list[list[_Share]], room: tuple[int, ...], look_alikes_once: bool) -> Choices:
    picks = np.indices([len(shares) for shares in atoms]).reshape(len(atoms), -1)
    by_atom = [
        np.array([share for share, _ in shares]).take(pick, 0) for shares, pick in zip(atoms, picks, strict=True)
    ]
    takes = np.stack(by_atom, axis=1)
    fits = (takes.sum(axis=1) <= room).all(axis=1)
    ways = map(prod, product(*([1 if look_alikes_once else n for _, n in shares] for shares in atoms)))
    return Choices(takes[fits, :, :-1], list(compress(ways, fits.tolist())))
