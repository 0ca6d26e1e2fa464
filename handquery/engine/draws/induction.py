"""Best play, found backward over the graph of every way to play.

An end is worth its objective. A vertex that draws is worth the mean of what it leads to, and a vertex that chooses is
worth the most. This is backward induction. The edges that are not best are then removed, so that what is left is an
ordinary graph of chances. Discards that are still tied stay, and so each of them is equally likely.

Take one red and one black card, turned over until the player stops. Red pays 1, and black costs 1:

    so far        stop   go on                 worth
    red            1      0                     1
    black         -1      0                     0
    nothing        0     (1 + 0) / 2           1/2

>>> game = hands(until(choose()), Deck(Hand("Ah As")))
>>> game.best_play(count(RED) - count(BLACK)).mean()
Fraction(1, 2)

In a loop the vertices depend on each other, so there it is policy iteration. Begin with any play that is sure to end,
and solve for what it is worth. Then switch wherever another option is better, and solve again until none is.
"""

from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from handquery.basics.integers import Array, values_in
from handquery.engine.deals.game import as_worth
from handquery.engine.draws.flows import Flows, never_stops
from handquery.engine.draws.graph import Edges, Stride
from handquery.engine.draws.playing import Play
from handquery.engine.limits.budget import CALL, Budget
from handquery.errors import QueryError


class Induction(Flows):
    """The worth of each vertex of a game's graph."""

    def __init__(self, play: Play, budget: Budget) -> None:
        super().__init__(play.graph, budget)
        steps, self._play = play.graph.steps, play
        self._ranks = np.array([option.rank for option in play.graph.options])
        self._first_choice = next((step.edges for step in steps if step.edges.options.any()), None)
        self._values, self._unit = self._whole_worths()
        self.worths = self._zeros()  # [vertex] -> its worth, times a number common to all
        for vertices, numbers in play.worths:
            self.worths[vertices] = self._values.take(numbers)

    def keep_best_play(self) -> None:
        """Remove the other options from the graph."""
        self._graph.steps[:] = [self._with_best_play(step) for step in reversed(self._graph.steps)][::-1]

    def options(self) -> list[tuple[Any, Fraction]]:
        """Those of a first choice that is made in one state, each with its worth. Of equals, the one taken is first."""
        if (edges := self._first_choice) is None:
            return []
        own = edges.take((edges.sources == edges.sources.min()).nonzero()[0])
        self._budget.spend(20 * CALL * len(own.sources), 900 * len(own.sources))  # each is a row of a table
        worths = [Fraction(self.worths[target]) / (self.scale * self._unit) for target in own.targets]
        options = [self._graph.options[number] for number in own.options]
        in_order = sorted(zip(options, worths, strict=True), key=lambda pair: pair[0].rank)
        return [(self._play.name_of(option), worth) for option, worth in in_order]

    def _whole_worths(self) -> tuple[Array, int]:
        """[number of a value] -> that value times `scale` and a unit that makes it whole. And that unit."""
        used = [numbers for _, numbers in self._play.worths]
        used += [step.edges.gains for step in self._graph.steps if self._play.terms.gain]
        values = self._play.values.all
        worths = {number: as_worth(values[number]) for each in used for number in values_in(each).tolist()}
        unit, whole = lcm(*(worth.denominator for worth in worths.values())), np.zeros(len(values), object)
        whole[list(worths)] = [int(worth * unit) * self.scale for worth in worths.values()]
        return whole, unit

    def _with_best_play(self, step: Stride) -> Stride:
        edges = step.edges
        if edges.gains.any():
            np.add.at(self.worths, edges.sources, self._shares(self._values.take(edges.gains), edges, edges.all_ways))
        if not edges.options.any():
            self._step_back(step, self.worths)
            return step
        if step.is_loop:
            return self._best_in_loop(step)
        self._spend_on(edges)
        best = edges.take(self._first_among(edges, self._are_best(edges)).nonzero()[0])
        self.worths[best.sources] = self.worths.take(best.targets)
        return step._replace(edges=best)

    def _are_best(self, edges: Edges) -> Array:
        """Every draw counts as best."""
        worths = self.worths.take(edges.targets)
        return (edges.options == 0) | (worths == edges.among_siblings(np.maximum, worths))  # type: ignore[no-any-return]

    def _first_among(self, edges: Edges, are_allowed: Array) -> Array:
        ranks = np.where(are_allowed, self._ranks.take(edges.options), self._ranks.max() + 1)
        return are_allowed & (ranks == edges.among_siblings(np.minimum, ranks))  # type: ignore[no-any-return]

    def _best_in_loop(self, step: Stride) -> Stride:
        edges, gains = step.edges, self.worths.take(step.edges.sources)
        taken = self._sure_to_end(step, np.ones(len(gains), bool))
        while True:
            self.worths[edges.sources] = gains
            try:
                self._step_back(_with_only(step, taken), self.worths)
            except QueryError:  # that this play never stops
                raise _no_best_play("the longer the player goes on, the greater the mean of the objective") from None
            are_best = self._are_best(edges)
            switches = edges.among_siblings(np.logical_or, taken & ~are_best)
            if not switches.any():
                if self._play.terms.gain and self._can_gamble_for_ever(edges.take(are_best.nonzero()[0])):
                    raise _no_best_play("going on is a fair bet, so the player could wait to be ahead by any amount")
                return _with_only(step, self._sure_to_end(step, are_best))
            taken = np.where(switches, self._first_among(edges, are_best), taken)

    def _can_gamble_for_ever(self, edges: Edges) -> bool:
        """Whether these best edges let the player meet, again and again, a draw that changes what the game is worth.

        Drop the vertices from which play may have to leave the rest, and those that lead to no such draw, until none
        goes.
        """
        is_draw, is_left = edges.options == 0, np.zeros(self._graph.vertices, bool)
        after = self.worths.take(edges.targets) + self._values.take(edges.gains)
        is_a_bet = is_draw & (after != self.worths.take(edges.sources))
        is_left[edges.sources] = True
        while True:
            inside = is_left.take(edges.sources) & is_left.take(edges.targets)
            inside &= ~edges.among_siblings(np.logical_or, is_draw & ~inside)
            leads_to_a_bet = self._leading_to(edges.sources[inside & is_a_bet], edges.take(inside.nonzero()[0]))
            if (leads_to_a_bet == is_left).all():
                return bool(is_left.any())
            is_left = leads_to_a_bet

    def _leading_to(self, vertices: Array, edges: Edges) -> Array:
        leads = np.zeros(self._graph.vertices, bool)
        while len(vertices):
            self._budget.spend(len(edges.sources))
            leads[vertices] = True
            vertices = edges.sources[leads.take(edges.targets) & ~leads.take(edges.sources)]
        return leads

    def _sure_to_end(self, step: Stride, are_allowed: Array) -> Array:
        """The first allowed option of each choice or, where that would go on for ever, the first that leads out.

        `ends` marks the vertices from which the options that are taken can leave the loop. It grows until it has them
        all.
        """
        edges, ends = step.edges, np.ones(self._graph.vertices, bool)
        taken, ends[edges.sources] = self._first_among(edges, are_allowed), False
        while not ends.all():
            self._budget.spend(len(taken) + len(ends) // 16)
            leads_out = are_allowed & ends.take(edges.targets) & ~ends.take(edges.sources)
            if not leads_out.any():
                raise never_stops(step)
            if not (leads_out & taken).any():
                switches = edges.among_siblings(np.logical_or, leads_out)
                taken = np.where(switches, self._first_among(edges, leads_out), taken)
            ends[edges.sources[leads_out & taken]] = True
        return taken


def _no_best_play(cause: str) -> QueryError:
    return QueryError(
        f"There is no best play: {cause}. Give the game an end, as in until(choose() | (count() == 100))."
    )


def _with_only(step: Stride, taken: Array) -> Stride:
    return step._replace(edges=step.edges.take(taken.nonzero()[0]))
