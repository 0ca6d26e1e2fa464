"""Drawing only deals that meet the conditions, each by its exact chance.

A pass backwards over the graph gives each node's chance of ending well. A walk forwards then takes each edge in
proportion to its own chance times that of its target, and deals a real card of the edge's atom.
"""

from math import lcm
from random import Random

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.draws.flows import Flows
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.graph import Edges, Step
from handquery.engine.draws.witnesses import NO_CARD, Witnesses
from handquery.engine.running.budget import Budget


class Guide:
    def __init__(self, found: Forward, budget: Budget) -> None:
        graph = found.graph
        assert graph
        self._stages, self._space, self._atom_of = found.terms.stages, found.space, found.atom_of
        self._renamings = graph.renamings
        ahead = Flows(graph, budget).ahead({node: 1 for node, _, _ in graph.ends()})
        self._steps = [(step, _Forks(step.edges, ahead)) for step in graph.steps]

    def __getstate__(self) -> dict[str, object]:
        """A worker needs no rules here, and their nodes cannot be pickled."""
        return vars(self) | {"_stages": [stage._replace(size=0) for stage in self._stages]}

    def script(self, rows: int, random: Random) -> Array:
        """[turn, row] -> place: the cards that are not known, as far as they decide the conditions. Then no card."""
        nodes, witnesses = np.zeros(rows, np.int32), Witnesses.before_any_card(self._atom_of, rows)
        for step, forks in self._steps:
            while len(walking := forks.have(nodes).nonzero()[0]):
                edges = forks.picked(nodes.take(walking), random)
                nodes[walking] = edges.targets
                self._follow(step, edges, walking, witnesses, random)
        cards = witnesses.cards[:, sum(len(stage.placed) for stage in self._stages) :]
        return np.take_along_axis(cards, (cards == NO_CARD).argsort(axis=1, kind="stable"), 1).T

    def _follow(self, step: Step, edges: Edges, rows: Array, witnesses: Witnesses, random: Random) -> None:
        atoms, picks, moves = np.full((3, len(witnesses.atoms)), [[NO_CARD], [0], [0]])
        atoms[rows], moves[rows] = edges.atoms, edges.moves
        if edges.atoms[0] == NO_CARD:
            witnesses.put_back(self._stages, step.stage, self._space)
        else:
            picks[rows] = np.random.default_rng(random.getrandbits(128)).integers(0, edges.ways)
            witnesses.draw(atoms, step.stage, self._space.replaces, picks)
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

    def have(self, nodes: Array) -> Array:
        sources = self._edges.sources
        return sources.take(sources.searchsorted(nodes), mode="clip") == nodes  # type: ignore[no-any-return]

    def picked(self, nodes: Array, random: Random) -> Edges:
        starts, stops = (self._starts.take(self._edges.sources.searchsorted(nodes, side)) for side in ("left", "right"))
        points = np.array(list(map(random.randrange, starts, stops)), object)
        return self._edges.take(self._starts.searchsorted(points, "right") - 1)
