"""The value of a view for every set of cards, as one array."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from math import comb
from operator import itemgetter
from typing import Any

import numpy as np
from toolz import dissoc

from handquery.basics.integers import Array
from handquery.basics.trees import bottom_up
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.space import Space
from handquery.engine.diagrams.atoms import Atom, LayerOrder
from handquery.engine.diagrams.compiler import Compiler
from handquery.engine.diagrams.diagram import by_choice
from handquery.engine.diagrams.layout import Layout
from handquery.engine.limits.budget import BRIEF, CALL, Budget, OverBudget
from handquery.engine.question import Question
from handquery.engine.sets.colex import places_renamed, sets_of
from handquery.engine.sets.views import ORDERED, Parts
from handquery.engine.symmetry.signatures import Signatures
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.evaluate import Evaluator
from handquery.expressions.lowered.nodes import Apply, Node, Tally, children_of
from handquery.expressions.lowered.values import Failure, Numbering, lenient

_LARGEST_LAYER = 12  # cards


@dataclass
class Codes:
    """[place of a set] -> its code, unrolled from a diagram. A worker is sent the diagram, which is far smaller."""

    size: int
    layers: list[Array]  # each is [vertex, mask of the layer's cards] -> the next vertex
    ends: Array

    def __getstate__(self) -> dict[str, Any]:
        return dissoc(vars(self), "array")  # type: ignore[no-any-return]

    @cached_property
    def array(self) -> Array:
        """The sets among the first few cards come first. So each layer adds to the end of the array of each size."""
        if not self.layers:
            return self.ends
        finals = [self.ends]  # [depth][vertex] -> its code if no more cards come
        for table in reversed(self.layers):
            finals.insert(0, finals[0].take(table[:, 0]))
        begun, done = [np.ones(int(not held), np.int32) for held in range(self.size)], list[Array]()
        for table, final in zip(self.layers, finals[1:], strict=True):
            masks = [(mask, mask.bit_count()) for mask in range(table.shape[1])]
            done += [final.take(table[:, mask]).take(begun[-more]) for mask, more in masks if 0 < more <= self.size]
            begun = [
                np.concatenate([table[:, mask].take(begun[held - more]) for mask, more in masks if more <= held])
                for held in range(self.size * (final is not self.ends))
            ]
        return np.concatenate(done)


class ViewTable:
    """Sets that give the same `values` of the nodes share a code."""

    def __init__(self, question: Question, parts: Parts, size: int, nodes: Sequence[Node], budget: Budget) -> None:
        space = question.space
        self.size, self.nodes = size, list(dict.fromkeys(nodes))
        self._key: Node = Apply(_together, tuple(self.nodes))
        self._cards = len(space.pool)
        known = {name: space.parts[name] for name in space.known}
        self._space = Space(space.deck, known | dict.fromkeys(space.sizes, 0) | {min(parts): self.size})
        self._part = min(parts)
        if not self.nodes:
            self.values, self.codes = list[Any]([()]), Codes(size, [], np.zeros(comb(self._cards, size), np.int8))
        elif self._key.has_call or not size:
            self.values, self.codes = self._by_calls(budget)
        else:
            self.values, self.codes = self._by_diagram(question, budget)

    def _by_calls(self, budget: Budget) -> tuple[list[Any], Codes]:
        """A user's function is called once for each set."""
        evaluate, values, codes = Evaluator(self._key), Numbering(), list[int]()
        for sets in np.array_split(every := sets_of(self._cards, self.size), 1 + every.shape[1] // 5_000, axis=1):
            budget.spend(cost_of_calls(sets.shape[1]), 200 * len(values.all))
            places = dict.fromkeys(self._space.sizes, np.zeros((0, sets.shape[1]), int)) | {self._part: sets}
            codes += [values.number(evaluate(item)) for item in self._space.items(Batch(sets.shape[1], places))]
        return values.all, Codes(self.size, [], np.array(codes, np.int32))

    def _by_diagram(self, question: Question, budget: Budget) -> tuple[list[Any], Codes]:
        """Its layers are in the order of the pool, which is that of the places."""
        pool, tallies = self._space.pool, [n for n in bottom_up([self._key], children_of) if isinstance(n, Tally)]
        atoms = [Atom((), [name], list(places)) for name, places in groupby(range(len(pool)), lambda p: pool[p].name)]
        runs = [list(run) for _, run in groupby(atoms, lambda atom: pool[atom.places[0]].rank)]
        own = Budget(budget.memory, min(budget.work, 30 * BRIEF))
        layout = Layout(self._space, tallies, LayerOrder("", runs), own)
        diagram = Compiler([self._key], layout, own, question.prober, only_counts=False).counted(self._key).diagram
        budget.spend(own.spent)
        layers = []
        for layer, step in zip(layout.layers, diagram.steps.values(), strict=True):
            atom_of = np.repeat(range(len(layer.atoms)), [len(atom.places) for atom in layer.atoms])
            if len(atom_of) > _LARGEST_LAYER:
                raise OverBudget("is for decks with few copies of a card")
            choices = {tuple(takes): place for place, takes in enumerate(layer.choices.takes[:, :, 0].tolist())}
            held = (np.arange(2 ** len(atom_of))[:, None] >> np.arange(len(atom_of)) & 1) @ np.eye(
                len(layer.atoms), dtype=int
            )[atom_of]
            places = np.array([choices.get(tuple(takes), -1) for takes in held.tolist()])
            layers.append(np.asfortranarray(step.table.take(by_choice(step.columns).take(places), 1) * (places >= 0)))
        ends = np.maximum(diagram.ends - 1, 0).astype(np.min_scalar_type(len(diagram.values)))
        return diagram.values[1:], Codes(self.size, layers, ends)

    def is_kept_by(self, renaming: Array) -> bool:
        """Whether it stays the same when the cards trade places so. A function's array shows that exactly."""
        if self._key.has_call:
            images = places_renamed(renaming, self.size)
            return bool((self.codes.array.take(images) == self.codes.array).all())
        names, signatures = [card.name for card in self._space.pool], Signatures()
        return signatures.of(self._key, names) == signatures.of(self._key, [names[place] for place in renaming])

    def column(self, node: Node) -> list[Any]:
        return list(map(itemgetter(self.nodes.index(node)), self.values))

    def classes(self, read: Sequence[Node], compared: Node | None) -> tuple[Array, list[tuple[dict[Node, Any], Any]]]:
        """[code] -> its class. And of each class, the values that are read, and a mark for the one that is compared."""
        marks = [_mark(value) for value in self.column(compared)] if compared else [None] * len(self.values)
        classes = Numbering()
        numbers = [classes.number(row) for row in zip(*map(self.column, read), marks, strict=True)]
        return np.array(numbers, np.int32), [(dict(zip(read, row, strict=False)), row[-1]) for row in classes.all]


@lenient
def _together(*values: Any) -> tuple[Any, ...]:
    return values


def _mark(value: Any) -> Any:
    return value if value is None or type(value) is Failure else ORDERED


def cost_of_calls(sets: int) -> int:
    return 6 * CALL * sets


def ranks_of(columns: Sequence[list[Any]]) -> list[Array]:
    """The place of each value among all of them, with equal values at one place."""
    ordered = [value for column in columns for value in column if _mark(value) is ORDERED]
    try:
        ascending = sorted(set(ordered))
        is_total = all(primitives.less(low, high) for low, high in pairwise(ascending))
    except Exception:
        is_total = False
    if not is_total:
        raise OverBudget("cannot put the values that are compared in one order")
    places = {value: place for place, value in enumerate(ascending)}
    return [np.array([places[v] if _mark(v) is ORDERED else 0 for v in column], np.int32) for column in columns]
