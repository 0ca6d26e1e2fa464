"""The loop that draws the cards, for all states at once.

One turn of it has three steps. Draw: every state draws each atom that it has left. Merge: states that are now alike
become one. Count: a state whose outcome is decided leaves the loop. The draws are kept as a `graph`, whose edges say in
how many ways each can happen, and `flows` reads the chances from that.

Here two aces and two other cards are drawn until an ace shows. A state is the cards left:

    turn   the state that goes on   draws an ace, and ends   draws another card
    0      2 aces, 2 others         in 2 ways of 4           in 2 ways of 4
    1      2 aces, 1 other          in 2 ways of 3           in 1 way of 3
    2      2 aces                   in 2 ways of 2

>>> wait = hands(until(has("ace")), Deck({"ace": 2, "other": 2}))
>>> {cards: chance.as_integer_ratio() for cards, chance in wait.group_by(count()).probability().items()}
{1: (1, 2), 2: (1, 3), 3: (1, 6)}

`memory` updates a state's cells for a card, and `evaluation` finds the values of the question from them.
"""

from dataclasses import replace
from enum import Enum, auto
from typing import Any, Self

import numpy as np

from handquery.basics.exact import exact
from handquery.basics.integers import Array, numbered_rows
from handquery.basics.trees import bottom_up
from handquery.engine.deals.process import checked_against
from handquery.engine.draws.cycles import Seen
from handquery.engine.draws.endings import LastParts, are_last_parts
from handquery.engine.draws.evaluation import Evaluation, may_end_early
from handquery.engine.draws.graph import Graph
from handquery.engine.draws.leaves import Leaves
from handquery.engine.draws.memory import Memory
from handquery.engine.draws.merging import Merger, Origin
from handquery.engine.draws.piles import Piles, kept_apart
from handquery.engine.draws.renaming import ways_to_draw
from handquery.engine.draws.stages import Stage
from handquery.engine.draws.states import Cell, States, ValueTable, added_by_atom, joined, spread
from handquery.engine.draws.swaps import renamings_at
from handquery.engine.draws.terms import BEFORE_ALL, Term, Terms
from handquery.engine.draws.witnesses import RESHUFFLE, Witnesses
from handquery.engine.limits.budget import STEP, Budget
from handquery.engine.question import Question
from handquery.expressions.lowered.values import NOT_YET_KNOWN, Failure, Numbering, lenient, value_or_raise


class Outcome(Enum):
    FAILS = auto()  # of a deal that does not meet the conditions


class Forward:
    """Every way in which the cards can come. If the question lists hands, they can later be dealt along its graph."""

    name = "A draw card by card"

    def __init__(self, question: Question, terms: Terms, budget: Budget, earlier: Numbering | None = None) -> None:
        space, prober, keeps_paths = question.space, question.unlimited_prober, question.lists_hands
        self.space, self.terms, self._budget, self.values = space, terms, budget, ValueTable(budget, earlier)
        self.values.number(0)  # as the first of all values, so that an edge without a reward can say 0
        leaves = [term.node for term in bottom_up(terms.roots(0), lambda term: term.children) if term.is_leaf]
        names_discards = question.lists_options and terms.stages[terms.first_choice].discard  # as sets of real cards
        apart = kept_apart(terms.stages, space.pool, known_until=terms.first_choice + 1 if names_discards else 0)
        self._leaves = Leaves(leaves, apart, space, budget)
        self.atom_of, self._keeps_paths = self._leaves.atom_of, keeps_paths
        self._memory, self._piles = Memory(self._leaves, self.values), Piles(terms, self._leaves.cards)
        self._evaluation = Evaluation(prober, self.atom_of, self.values, budget)
        self.graph = Graph(max(1, len(self._leaves.cards)), space.stock.repeats)
        self._merger = Merger(self.graph, self.values, budget, keeps_paths)
        has_moves = any(stage.returns or stage.chooses for stage in terms.stages)
        self._may_swap_stages = not (terms.rules or prober.has_functions or keeps_paths or has_moves)
        self._first_to_end = self._first_time_to_end()
        self._has_functions = prober.has_functions
        needs_the_last_cards = keeps_paths and (not terms.worth or terms.verdict.done != BEFORE_ALL)
        self._may_list_endings = not (self._has_functions or space.stock.repeats or needs_the_last_cards)
        self.stages_drawn = len(terms.stages)  # card by card

    @property
    def has_listed_endings(self) -> bool:
        return self.stages_drawn < len(self.terms.stages)

    def summary(self) -> str:
        listed = ", with the last part's endings listed once" * self.has_listed_endings
        return f"{self.name}, through {self._merger.summary()}{listed},"

    def _first_time_to_end(self) -> tuple[int, bool]:
        """The first time at which a deal may be counted, as a stage and whether it has begun.

        Until then a stage might still ask for more cards than there are, or never stop, or add a reward. A game must
        reach its first choice, and a sample of it needs every card and every choice.
        """
        stages = list(enumerate(self.terms.stages))
        uncertain = [n for n, stage in stages if stage.returns or stage.discard or not isinstance(stage.size, int)]
        may_overdraw = [(n, True) for n, stage in stages if uncertain and n >= uncertain[0] and not stage.until]
        rewarding = [term.done for term in (self.terms.reward, self.terms.gain) if term]
        must_end = [BEFORE_ALL, *rewarding, *(n for n, stage in stages if stage.is_endless)]
        must_begin = [(len(stages) if self._keeps_paths else self.terms.first_choice, True)] if self.terms.worth else []
        return max([(max(must_end) + 1, False), *may_overdraw, *must_begin])

    def drawn(self) -> Self:
        """After the last stage every outcome is decided, so no state is left."""
        states, stage = self._first_state(), 0
        while len(states):
            states = self._undecided(self._entered(states, stage), stage, has_begun=False)
            if len(states) and self._has_ended(states, stage):
                break
            if len(states):
                states = (self._after_loop if self.terms.stages[stage].is_endless else self._after_stage)(states, stage)
            stage += 1
        return self

    def _has_ended(self, states: States, stage: int) -> bool:
        """Take the stages from this one on in one step, if `endings` can."""
        if not (self._may_list_endings and are_last_parts(stage, self.terms)):
            return False
        parts = LastParts(stage, self.terms, self._memory, self._evaluation, self.values, self._budget)
        if ended := parts.ended(states):
            self.stages_drawn, self._merger.renamings = stage, []
            states = self._merger.merged(ended.reached, Origin(states, ended.rows, stage, ways=ended.ways))
            self._undecided(states, len(self.terms.stages), has_begun=False)
        return bool(ended)

    def _first_state(self) -> States:
        left = np.bincount(self.atom_of, minlength=1).astype(np.int16)[None]
        witnesses = (
            Witnesses.before_any_card(self.terms.stages, self.space, self.atom_of, 1) if self._has_functions else None
        )
        return States(left, {}, np.zeros(1, np.int32), witnesses)

    def _entered(self, states: States, stage: int) -> States:
        """Between two stages: work out what is now known, and forget what no longer matters, atoms included."""
        remembered = self.terms.remembered(stage)
        finished = [term for term in remembered if term.done < stage]
        columns = self._evaluation.columns(finished, states, stage - 1, known=stage - 1)
        cells: dict[Cell, Array] = {
            term: spread(column, len(states)) for term, column in zip(finished, columns, strict=True)
        }

        to_come = [term.node for term in self.terms.needed(stage) if term.is_leaf and term.done >= stage]
        to_come += self._leaves.apart(stage)
        self._pooled = pooled = np.array(self._leaves.pooled(to_come) or [0])
        for term in remembered:
            if term.done >= stage:
                cells |= self._memory.carried_over(term, states, pooled)
        piles = {
            pile: added_by_atom(held, pooled, len(pooled))
            for pile, held in self._piles.on_entering(stage, states).items()
        }
        atoms = sorted(set(pooled.tolist())) if to_come else []
        self._merger.renamings = renamings_at(stage, self.terms, self._leaves, atoms, self._may_swap_stages)
        cells |= self._open_choices(stage, len(states))
        entered = States(added_by_atom(states.left, pooled, len(pooled)), cells, states.vertices, piles=piles)
        return self._merger.merged(entered, Origin(states, np.arange(len(states)), stage, pooled=pooled))

    def _open_choices(self, stage: int, rows: int) -> dict[Cell, Array]:
        """The cells of a stage's choices, before those are made. They are made anew for each card."""
        still_open = [term for term in self.terms.chosen.values() if term.done == stage]
        return {term: spread(self.values.number(NOT_YET_KNOWN), rows) for term in still_open}

    def _after_loop(self, states: States, stage: int) -> States:
        first_step, self._merger.seen = len(self.graph.steps), Seen(states, stage, self.terms, self.graph, self._budget)
        states, self._merger.seen = self._after_stage(states, stage), None
        self.graph.make_a_loop(first_step, self.terms.stages[stage].parts[0])
        return states

    def _after_stage(self, states: States, stage: int) -> States:
        """The states in which the stage's part is complete."""
        complete, turn = [states.take(np.arange(0))], 0
        has_a_rule = stage in self.terms.rules  # if that gives no card, nothing goes back
        states = states if has_a_rule else self._after_reshuffle(states, stage)
        can_decide_early = any(may_end_early(term) for term in self.terms.remembered(stage) if term.done >= stage)
        while len(states) and len(states := self._after_choices(states, stage)):
            is_complete = self._is_complete(states, stage, turn)
            if is_complete.any():
                complete.append(states.where(is_complete))
                self._budget.held += 2 * complete[-1].nbytes
                states = states.where(~is_complete)
            if len(states):
                states = self._after_reshuffle(states, stage) if has_a_rule and not turn else states
                states = self._after_one_card(states, stage, turn)
                if can_decide_early and len(states):
                    states = self._undecided(states, stage, has_begun=True)
            turn += 1
        self._budget.held -= sum(2 * each.nbytes for each in complete)
        return joined(complete)

    def _after_reshuffle(self, states: States, stage: int) -> States:
        if not self.terms.stages[stage].returns:
            return states
        origin = Origin(states, np.arange(len(states)), stage, atoms=RESHUFFLE)
        return self._merger.merged(self._piles.reshuffled(stage, states), origin)

    def _after_choices(self, states: States, stage: int) -> States:
        """Those that a player makes before the next card. See `playing`."""
        return states

    def _is_complete(self, states: States, stage: int, turn: int) -> Array:
        """Which states have drawn all of the stage's cards, after so many turns."""
        (part, *_), size, is_until, *_ = self.terms.stages[stage]
        will_reshuffle = not turn and self.terms.stages[stage].returns
        left = (self._piles.reshuffled(stage, states) if will_reshuffle else states).left.sum(axis=1)
        if isinstance(size, int):
            if turn == 0:
                checked_against(int(left.min()), size, part, self.space.replaces)
            return np.full(len(states), turn == size)
        (column,) = self._evaluation.columns([self.terms.rules[stage]], states, stage, known=stage)
        rule = spread(column, len(states))
        if is_until:
            stops: Array = left == 0
            if not stops.all():
                stops[left > 0] = self.values.where(rule[left > 0], holds, 0)
            return stops
        if turn == 0:
            self._check_sizes(rule, left, part)
        return self.values.where(rule, lambda size: exact(size) == turn, len(states))

    def _check_sizes(self, sizes: Array, left: Array, part: str) -> None:
        _, examples = numbered_rows([sizes, left])
        for size, cards in zip(sizes.take(examples).tolist(), left.take(examples).tolist(), strict=True):
            checked_against(cards, value_or_raise(self.values.all[size]), part, self.space.replaces)

    def _after_one_card(self, states: States, stage: int, turn: int) -> States:
        rows, atoms, ways = self._draws_from(states, self.terms.stages[stage], turn)
        self._spend_on(states, edges=len(rows))
        drawn = replace(states, witnesses=None).take(rows)
        if not self.space.replaces:
            drawn.left[np.arange(len(rows)), atoms] -= 1
        drawn.cells |= self._open_choices(stage, len(rows))
        self._piles.add_card(drawn, atoms, stage)
        self._memory.add_card(drawn.cells, atoms, stage)
        rewards, gains = (self._added_by_the_card(term, drawn, stage) for term in (self.terms.reward, self.terms.gain))
        self._memory.forget(drawn.cells, stage)
        return self._merger.merged(drawn, Origin(states, rows, stage, atoms, ways, rewards, gains))

    def _draws_from(self, states: States, stage: Stage, turn: int) -> tuple[Array, Array, Array]:
        """An edge for each state and each atom that it can draw: their rows, atoms and ways."""
        if stage.placed:
            return np.zeros(1, int), self.atom_of.take([stage.placed[turn]]), np.ones(1, int)
        renamings = [] if self._keeps_paths else self._merger.renamings
        ways = ways_to_draw(states, renamings) if renamings else states.left
        rows, atoms = ways.nonzero()
        return rows, atoms, ways[rows, atoms]

    def _added_by_the_card(self, reward: Term | None, drawn: States, stage: int) -> Array | int:
        return self._evaluation.columns([reward], drawn, stage, known=len(self.terms.stages))[0] if reward else 0

    def _spend_on(self, states: States, edges: int) -> None:
        width = states.left.shape[1] * len(states.tables) + 2 * len(states.cells)
        sorting = sum(len(atoms) * (len(roles) + len(states.tables) + 1) for atoms, roles, _ in self._merger.renamings)
        work_per_edge, bytes_per_edge = 25 + width + 2 * sorting, 200 + 6 * width + 12 * sorting
        self._budget.spend(8 * STEP + edges * work_per_edge, states.nbytes + edges * bytes_per_edge)

    def _undecided(self, states: States, stage: int, has_begun: bool) -> States:
        """Less the states that fail the conditions, and those whose outcome is known, which are counted."""
        known = self._evaluation.columns([self.terms.verdict, self.terms.key], states, stage, known=stage - 1)
        outcomes = spread(self.values.applied(outcome_of, known), len(states))
        fails = self.values.where(outcomes, lambda value: value is Outcome.FAILS, 0)
        is_over, may_count = stage == len(self.terms.stages), (stage, has_begun) >= self._first_to_end
        is_known = self.values.where(outcomes, lambda value: is_over or (may_count and type(value) is not Failure), 0)
        if (ends := is_known & ~fails).any():
            self.graph.add_ends(states.vertices[ends], outcomes[ends])
        return states.where(~(ends | fails))


@lenient
def outcome_of(verdict: Any, key: Any) -> Any:
    if type(verdict) is Failure:
        return verdict
    return key if verdict else Outcome.FAILS


def holds(verdict: Any) -> bool:
    return bool(value_or_raise(verdict))
