"""Drawing only deals that meet the conditions, each by its exact chance.

A pass backwards over the graph gives each vertex's chance of ending well. A walk forwards then takes each edge in
proportion to its own chance times that of its target, and deals a real card of the edge's atom.
"""

from functools import cached_property
from math import lcm
from random import Random
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, values_in
from handquery.engine.deals.batch import Batch, Scripted, most_rows
from handquery.engine.draws.flows import Flows
from handquery.engine.draws.forward import Forward
from handquery.engine.draws.graph import Edges, Stride
from handquery.engine.draws.witnesses import NO_CARD, Witnesses
from handquery.engine.limits.budget import Budget
from handquery.engine.scan.dealer import Dealer
from handquery.errors import QueryError
from handquery.expressions.lowered.nodes import Choice
from handquery.formats.notation import MAX_CARDS

_MOST_GUIDED, _TRIED_FOR_LENGTH = 2_000, 4  # deals at once


class Guide:
    """If the graph has only the endings of a game's last parts, nothing depends on those, and `dealer` deals them."""

    def __init__(self, found: Forward, budget: Budget, dealer: Dealer | None = None) -> None:
        graph, self._dealer = found.graph, dealer
        self._stages, self._space, self._atom_of = found.terms.stages, found.space, found.atom_of
        self._renamings, self._options, self._stages_drawn = graph.renamings, graph.options, found.stages_drawn
        ahead = Flows(graph, budget).ahead()
        self._steps = [(step, _Forks(step.edges, ahead)) for step in graph.steps]

    def __getstate__(self) -> dict[str, object]:
        """A worker needs no rules here, and their vertices cannot be pickled."""
        return vars(self) | {"_stages": [stage._replace(size=0) for stage in self._stages]}

    def stacks(self, rows: int, random: Random) -> Scripted:
        """Decks that begin with the cards that are not known, as far as those decide the conditions."""
        cards = self._walked(rows, random, {}).cards[:, sum(len(stage.placed) for stage in self._stages) :]
        script = np.take_along_axis(cards, (cards == NO_CARD).argsort(axis=1, kind="stable"), 1).T
        return Scripted(len(self._space.pool), script, random, self._space.replaces)

    @cached_property
    def most_rows(self) -> int:
        """With replacement a deal may be far longer than the deck, so a few are dealt to see how long."""
        tried = self._walked(_TRIED_FOR_LENGTH, Random(0), {}).cards.shape[1] if self._space.replaces else 0
        return min(_MOST_GUIDED, most_rows(max(len(self._space.pool), _TRIED_FOR_LENGTH * tried)))

    def batch_drawn(self, number: int, random: Random) -> Batch:
        """Of a graph that has every card of the stages that it draws, as a game's does."""
        batch = Batch(number, {})
        witnesses = self._walked(number, random, batch.taken)
        for stage, ((part,), *_) in enumerate(self._stages[: self._stages_drawn]):
            if part in self._space.parts:
                batch.places[part] = witnesses.places(stage)
        return self._dealer.finished(batch, random) if self._dealer else batch

    def _walked(self, rows: int, random: Random, taken: dict[Choice, Array]) -> Witnesses:
        """The options that were taken are noted in `taken`."""
        vertices, witnesses = (
            np.zeros(rows, np.int32),
            Witnesses.before_any_card(self._stages, self._space, self._atom_of, rows),
        )
        for step, forks in self._steps:
            cards = np.zeros(rows, int)
            while len(walking := forks.have(vertices).nonzero()[0]):
                edges = forks.picked(vertices.take(walking), random)
                vertices[walking] = edges.targets
                cards[walking] += edges.atoms >= 0
                _check_stops(step, cards.max())
                witnesses.follow(walking, edges, step.stage, self._options, random)
                moves = np.zeros(rows, int)
                moves[walking] = edges.moves
                witnesses.rename(self._renamings.take(moves, 0))
                self._note(edges.options, walking, rows, taken)
        return witnesses

    def _note(self, options: Array, walking: Array, rows: int, taken: dict[Choice, Array]) -> None:
        for number in values_in(options).tolist():
            if choice := (option := self._options[number]).choice:
                taken.setdefault(choice, np.zeros(rows, int))[walking[options == number]] = option.rank


def _check_stops(step: Stride, cards: int) -> None:
    if cards > MAX_CARDS:
        raise QueryError(
            f"The rule for {step.endless_part} has not stopped after {MAX_CARDS:,} cards, which is all that a sample "
            "deals. Give it an end, as in until(condition | (count() == 100))."
        )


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

    @property
    def most_rows(self) -> int:
        return min(_MOST_GUIDED, self.dealer.most_rows)

    def batch_drawn(self, number: int, random: Random) -> Batch:
        return self.dealer.deal(self.guide.stacks(number, random))
