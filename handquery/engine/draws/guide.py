"""Drawing only deals that meet the conditions, each by its exact chance.

A pass backwards over the graph gives each vertex's chance of ending well. A walk forwards then takes each edge in
proportion to its own chance times that of its target, and deals a real card of the edge's atom.
"""

from math import lcm
from random import Random
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.deals.batch import Batch, Scripted, most_rows
from handquery.engine.deals.process import Process
from handquery.engine.draws.flows import Flows
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.graph import Edges, Stride
from handquery.engine.draws.witnesses import NO_CARD, RESHUFFLE, Witnesses
from handquery.engine.limits.budget import Budget
from handquery.engine.scan.dealer import Dealer
from handquery.expressions.lowered.nodes import Choice

MOST_GUIDED = 2_000  # deals at once


class Guide:
    def __init__(self, found: Forward, budget: Budget) -> None:
        graph = found.graph
        self._stages, self._space, self._atom_of = found.terms.stages, found.space, found.atom_of
        self._renamings, self._options, self._stages_drawn = graph.renamings, graph.options, found.stages_drawn
        ahead = Flows(graph, budget).ahead({vertex: 1 for vertex, _, _ in graph.ends()})
        self._steps = [(step, _Forks(step.edges, ahead)) for step in graph.steps]

    def __getstate__(self) -> dict[str, object]:
        """A worker needs no rules here, and their vertices cannot be pickled."""
        return vars(self) | {"_stages": [stage._replace(size=0) for stage in self._stages]}

    def script(self, rows: int, random: Random) -> Array:
        """[turn, row] -> place: the cards that are not known, as far as they decide the conditions. Then no card."""
        cards = self._walked(rows, random, {}).cards[:, sum(len(stage.placed) for stage in self._stages) :]
        return np.take_along_axis(cards, (cards == NO_CARD).argsort(axis=1, kind="stable"), 1).T

    @property
    def most_rows(self) -> int:
        return min(MOST_GUIDED, most_rows(len(self._space.pool)))

    def batch_drawn(self, number: int, random: Random) -> Batch:
        """Of a graph that has every card of the stages that it draws, as a game's does."""
        batch = Batch(number, {})
        witnesses = self._walked(number, random, batch.taken)
        for stage, ((part,), *_) in enumerate(self._stages[: self._stages_drawn]):
            if part in self._space.parts:
                batch.places[part] = witnesses.places(stage, no_card=len(self._space.pool))
        return batch

    def _walked(self, rows: int, random: Random, taken: dict[Choice, Array]) -> Witnesses:
        """The options that were taken are noted in `taken`."""
        vertices, witnesses = np.zeros(rows, np.int32), Witnesses.before_any_card(self._atom_of, rows)
        for step, forks in self._steps:
            while len(walking := forks.have(vertices).nonzero()[0]):
                edges = forks.picked(vertices.take(walking), random)
                vertices[walking] = edges.targets
                self._follow(step, edges, walking, witnesses, random)
                for number in np.unique(edges.options).tolist():
                    if choice := (option := self._options[number]).choice:
                        taken.setdefault(choice, np.zeros(rows, int))[walking[edges.options == number]] = option.rank
        return witnesses

    def _follow(self, step: Stride, edges: Edges, rows: Array, witnesses: Witnesses, random: Random) -> None:
        atoms, picks, moves = np.full((3, len(witnesses.atoms)), [[NO_CARD], [0], [0]])
        atoms[rows], moves[rows] = edges.atoms, edges.moves
        if (atoms == RESHUFFLE).any():
            witnesses.put_back(self._stages, step.stage, self._space, atoms == RESHUFFLE)
        elif (atoms != NO_CARD).any():
            picks[rows] = np.random.default_rng(random.getrandbits(128)).integers(0, edges.ways)
            witnesses.draw(atoms, step.stage, self._space.replaces, picks)
        elif holders := self._options[edges.options[0]].holders:
            moved = np.array([self._options[number].moved for number in edges.options.tolist()])
            witnesses.discard(moved, holders, step.stage, np.random.default_rng(random.getrandbits(128)))
        witnesses.rename(self._renamings.take(moves, 0))


class _Forks:
    """The edges of one step, laid end to end on a line. Each is as long as its ways times the chance ahead of it."""

    def __init__(self, edges: Edges, ahead: Array) -> None:
        self._edges = edges.take(edges.sources.argsort(kind="stable"))
        chances = ahead.take(self._edges.targets)
        scale = lcm(*{each.denominator for each in chances})
        lengths = np.array([0, *(int(each * scale) for each in chances)], object)
        lengths[1:] *= self._edges.ways.astype(object)
        self._starts = lengths.cumsum()

    def have(self, vertices: Array) -> Array:
        sources = self._edges.sources
        return sources.take(sources.searchsorted(vertices), mode="clip") == vertices  # type: ignore[no-any-return]

    def picked(self, vertices: Array, random: Random) -> Edges:
        starts, stops = (
            self._starts.take(self._edges.sources.searchsorted(vertices, side)) for side in ("left", "right")
        )
        points = np.array(list(map(random.randrange, starts, stops)), object)
        return self._edges.take(self._starts.searchsorted(points, "right") - 1)


class Guided(NamedTuple):
    """The deals that meet the conditions: the cards that decide that are picked first, and then dealt."""

    guide: Guide
    dealer: Dealer
    process: Process

    @property
    def most_rows(self) -> int:
        return min(MOST_GUIDED, self.dealer.most_rows)

    def batch_drawn(self, number: int, random: Random) -> Batch:
        script, space = self.guide.script(number, random), self.process.space
        return self.dealer.deal(Scripted(len(space.pool), script, random, space.replaces))


class Finished(NamedTuple):
    """Deals of a game whose graph has only the endings of its last parts.

    Nothing depends on those, so a dealer deals them.
    """

    guide: Guide
    dealer: Dealer

    @property
    def most_rows(self) -> int:
        return self.guide.most_rows

    def batch_drawn(self, number: int, random: Random) -> Batch:
        return self.dealer.finished(self.guide.batch_drawn(number, random), random)
