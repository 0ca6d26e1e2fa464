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
from handquery.engine.draws.forward import Forward, Outcome, outcome_of
from handquery.engine.draws.graph import Option
from handquery.engine.draws.merging import Origin
from handquery.engine.draws.piles import Pile, kept_apart
from handquery.engine.draws.states import Cell, States, spread
from handquery.engine.draws.strategy import Choosing, Strategy
from handquery.engine.draws.terms import Term, Terms
from handquery.engine.draws.witnesses import Witnesses
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question
from handquery.expressions.lowered.nodes import Choice
from handquery.expressions.lowered.values import NOT_YET_KNOWN, Failure, value_or_raise
from handquery.expressions.words.sizes import Discard


class Play(Forward):
    """With a `strategy`, only the options that could be best are taken.

    If it `names_options`, each option of a first discard from known cards is one set of real cards.
    """

    def __init__(self, question: Question, terms: Terms, budget: Budget, strategy: Strategy | None) -> None:
        self._names_options, self._strategy = question.lists_options, strategy
        self.worths: list[tuple[Array, Array]] = []  # vertices, and the numbers of their values
        self.choosing: dict[int, Choosing] = {}  # by stage
        values = strategy.values if strategy else None
        super().__init__(question.space, terms, question.unlimited_prober, budget, question.lists_hands, values)

    def name_of(self, option: Option) -> Any:
        if option.choice:
            return option.choice.options[option.rank]
        assert option.moved is not None
        atoms = np.arange(option.moved.shape[1]).repeat(option.moved.sum(axis=0))
        return Hand([self._leaves.cards[atom] for atom in atoms], self.space.deck)

    def _kept_apart(self) -> dict[frozenset[str], int]:
        has_cards_to_name = self._names_options and self.terms.stages[self.terms.first_choice].discard
        return kept_apart(self.terms.stages, self.space.pool, self.terms.first_choice + 1 if has_cards_to_name else 0)

    def _first_time_to_end(self) -> tuple[int, bool]:
        """A sample needs every card and every choice."""
        must_reach = len(self.terms.stages) if self._keeps_paths else self.terms.first_choice
        return max(super()._first_time_to_end(), (must_reach, True))

    def _entered(self, states: States, stage: int) -> States:
        return self._with_open_choices(super()._entered(states, stage), stage)

    def _after_one_card(self, states: States, stage: int, turn: int) -> States:
        return super()._after_one_card(self._with_open_choices(states, stage), stage, turn)

    def _with_open_choices(self, states: States, stage: int) -> States:
        still_open = spread(self.values.number(NOT_YET_KNOWN), len(states))
        cells: dict[Cell, Array] = {term: still_open for term in self.terms.chosen.values() if term.done == stage}
        return replace(states, cells=states.cells | cells)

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
        reached.cells[self.terms.chosen[choice, stage]] = self._numbers(places).take(taken)
        options = self.graph.new_options([Option(place, choice) for place in places]).take(taken)
        return self._chosen(reached, Origin(states, rows, stage, options=options))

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
            changes = self._numbers(self._changes(term, moved.take(examples, 0), piles, stage)).take(taken)
            reached.cells[term] = spread(self.values.applied(add, [reached.cells[term], changes]), len(rows))

        def follow(witnesses: Witnesses, edges: Array) -> None:
            witnesses.discard(moved.take(edges, 0), self.graph.options[-1].holders, stage)

        return self._chosen(reached, Origin(states, rows, stage, follow, ways=ways, options=options))

    def _chosen(self, reached: States, origin: Origin) -> States:
        if self._strategy:
            best = self._strategy.could_be_best(reached, origin.rows, origin.stage, self.atom_of, self.values)
            return self._merger.merged(reached.where(best), origin.take(best.nonzero()[0]))
        states = self._merger.merged(reached, origin)
        choosing = Choosing(self._pooled.take(self.atom_of), self._merger.renamings, [])
        self.choosing.setdefault(origin.stage, choosing).states.append(replace(states, witnesses=None))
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

    def _numbers(self, values: Any) -> Array:
        return np.array(list(map(self.values.number, values)), np.int32)

    def _undecided(self, states: States, stage: int, has_begun: bool) -> States:
        """Less the states that fail the givens, and those whose worth and outcome are both known."""
        terms, is_over = self.terms, stage == len(self.terms.stages)
        assert terms.known and terms.worth
        roots = [terms.known, terms.worth, terms.verdict, terms.key]
        known, worths, *asked = self._evaluation.columns(roots, states, stage, known=stage - 1)
        is_possible = self.values.where(known, _holds if stage == terms.first_choice else _may_hold, len(states))
        if not is_over and (stage, has_begun) < self._first_to_end:
            return states.where(is_possible)
        worths, outcomes = (spread(each, len(states)) for each in (worths, self.values.applied(outcome_of, asked)))
        ends = is_possible & (is_over | (self._are_known(worths) & self._are_known(outcomes)))
        self.worths.append((states.vertices[ends], worths[ends]))
        if (passes := ends & self.values.where(outcomes, lambda value: value is not Outcome.FAILS, 0)).any():
            self._count(states.where(passes), outcomes[passes])
        return states.where(is_possible & ~ends)

    def _are_known(self, column: Array) -> Array:
        return self.values.where(column, lambda value: type(value) is not Failure, 0)


def _holds(verdict: Any) -> bool:
    return bool(value_or_raise(verdict))


def _may_hold(verdict: Any) -> bool:
    return verdict is not False
