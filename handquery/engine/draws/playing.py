"""Drawing card by card where a player chooses.

A choice is one more kind of step. Every state takes every option, just as it draws every atom, and the states that
result are merged as usual. A state holds only what has been dealt, so no choice can see a card that is still to come.

When all is drawn, the graph holds every way to play, and `worths` has the objective at each of its ends. `induction`
then removes the options that are not best.

The question's conditions are not known to the player, so a deal that fails them must still be played to its end.
"""

from dataclasses import replace
from operator import add
from typing import Any

import numpy as np

from handquery.basics.integers import Array, numbered_rows
from handquery.cards.hand import Hand
from handquery.engine.draws.discards import every_discard
from handquery.engine.draws.forward import Forward, Outcome, holds, outcome_of
from handquery.engine.draws.graph import Option
from handquery.engine.draws.merging import Origin
from handquery.engine.draws.piles import Pile
from handquery.engine.draws.states import States, spread
from handquery.engine.draws.strategy import Choosing, Strategy
from handquery.engine.draws.terms import Term, Terms
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question
from handquery.expressions.lowered.nodes import Choice
from handquery.expressions.lowered.values import Failure
from handquery.expressions.words.sizes import Discard


class Play(Forward):
    """With a `strategy`, only the options that could be best are taken."""

    name = "A search of every way to play"

    def __init__(self, question: Question, terms: Terms, budget: Budget, strategy: Strategy | None) -> None:
        super().__init__(question, terms, budget, strategy.values if strategy else None)
        self._strategy = strategy
        self.worths: list[tuple[Array, Array]] = []  # vertices, and the numbers of their values
        self.choosing: dict[int, Choosing] = {}  # by stage

    def name_of(self, option: Option) -> Any:
        if option.choice:
            return option.choice.options[option.rank]
        assert option.moved is not None
        atoms = np.arange(option.moved.shape[1]).repeat(option.moved.sum(axis=0))
        return Hand([self._leaves.cards[atom] for atom in atoms], self.space.deck)

    def _after_choices(self, states: States, stage: int) -> States:
        if discard := self.terms.stages[stage].discard:
            return self._after_discard(states, discard, stage)
        for choice in self.terms.stages[stage].choices:
            states = self._after_choice(states, choice, stage) if len(states) else states
        return states

    def _after_choice(self, states: States, choice: Choice, stage: int) -> States:
        places = range(len(choice.options))
        self._spend_on(states, edges=len(states) * len(places))
        rows, taken = np.divmod(np.arange(len(states) * len(places)), len(places))
        reached = replace(states, witnesses=None).take(rows)
        reached.cells[self.terms.chosen[choice, stage]] = self.values.numbers(places).take(taken)
        options = self.graph.new_options([Option(place, choice) for place in places]).take(taken)
        return self._chosen(reached, states, rows, stage, np.ones_like(rows), options)

    def _after_discard(self, states: States, discard: Discard, stage: int) -> States:
        piles = [pile for pile in states.piles if stage in pile.discards]
        held = np.stack([states.piles[pile] for pile in piles], axis=1)
        rows, moved, ways = every_discard(held, discard, self._budget)
        self._spend_on(states, edges=len(rows))
        taken, examples = numbered_rows(list(moved.reshape(len(rows), -1).T))
        options = self._discards_as_options(moved.take(examples, 0), piles, discard, stage).take(taken)

        reached = replace(states, witnesses=None).take(rows)
        for place, pile in enumerate(piles):
            reached.piles[pile] -= moved[:, place]
        if any(own := self._piles.of(stage)):
            reached.piles[own] += moved.sum(axis=1, dtype=np.int16) * self._piles.may_move(own)
        for term in [cell for cell in states.cells if isinstance(cell, Term) and stage in cell.stages | cell.losses]:
            changes = self.values.numbers(self._changes(term, moved.take(examples, 0), piles, stage)).take(taken)
            reached.cells[term] = spread(self.values.applied(add, [reached.cells[term], changes]), len(rows))
        return self._chosen(reached, states, rows, stage, ways, options)

    def _chosen(self, reached: States, states: States, rows: Array, stage: int, ways: Array, options: Array) -> States:
        """Each of those reached comes from that row of the `states`, by that option."""
        if self._strategy:
            best = self._strategy.could_be_best(reached, rows, stage, self.atom_of, self.values)
            origin = Origin(states, rows[best], stage, ways=ways[best], options=options[best])
            return self._merger.merged(reached.where(best), origin)
        states = self._merger.merged(reached, Origin(states, rows, stage, ways=ways, options=options))
        choosing = Choosing(self._pooled.take(self.atom_of), self._merger.renamings, [])
        self.choosing.setdefault(stage, choosing).states.append(replace(states, witnesses=None))
        self._budget.held += states.nbytes
        return states

    def _discards_as_options(self, moves: Array, piles: list[Pile], discard: Discard, stage: int) -> Array:
        self.values.charge(len(moves))
        stages = self.terms.holders(discard)
        holders = tuple([holder for holder in stages if self._piles.of(holder).at(stage) == pile] for pile in piles)
        return self.graph.new_options([Option(int(moved.sum()), None, moved, holders) for moved in moves])

    def _changes(self, tally: Term, moves: Array, piles: list[Pile], stage: int) -> list[int]:
        """For each discard, what it adds to the tally: the cards that come into its parts, less those that leave."""
        signs = np.array([(stage in tally.stages) - (tally in pile.readers) for pile in piles])
        weights = np.array(self._leaves.looks[tally.node], object)
        return list((signs @ moves).astype(object) @ weights)

    def _undecided(self, states: States, stage: int, has_begun: bool) -> States:
        """Less the states that fail the givens, and those whose worth and outcome are both known."""
        terms, is_over = self.terms, stage == len(self.terms.stages)
        assert terms.known and terms.worth
        roots = [terms.known, terms.worth, terms.verdict, terms.key]
        known, worths, *asked = self._evaluation.columns(roots, states, stage, known=stage - 1)
        is_possible = self.values.where(known, holds if stage == terms.first_choice else _may_hold, len(states))
        if not is_over and (stage, has_begun) < self._first_to_end:
            return states.where(is_possible)
        worths, outcomes = (spread(each, len(states)) for each in (worths, self.values.applied(outcome_of, asked)))
        ends = is_possible & (is_over | (self._are_known(worths) & self._are_known(outcomes)))
        self.worths.append((states.vertices[ends], worths[ends]))
        if (passes := ends & self.values.where(outcomes, lambda value: value is not Outcome.FAILS, 0)).any():
            self.graph.add_ends(states.vertices[passes], outcomes[passes])
        return states.where(is_possible & ~ends)

    def _are_known(self, column: Array) -> Array:
        return self.values.where(column, lambda value: type(value) is not Failure, 0)


def _may_hold(verdict: Any) -> bool:
    return verdict is not False
