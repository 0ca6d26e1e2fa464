"""The exact chance of each state of a simulation, one round after another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import filterfalse
from math import gcd, lcm
from typing import Any

from toolz import keyfilter

from handquery.cards.deck import stock_of
from handquery.engine.draws.equations import NoSolution, solved
from handquery.engine.limits.budget import OverBudget
from handquery.engine.limits.options import Options
from handquery.engine.steps.chance import EveryWay, varies
from handquery.engine.steps.heaps import Table
from handquery.engine.steps.kinds import Kinds, Split
from handquery.engine.steps.meter import Meter
from handquery.engine.steps.running import Asked, Step, unchanged_outside
from handquery.engine.steps.simulation import Simulation
from handquery.engine.steps.state import Frozen, start_of
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.lowered.values import Numbering
from handquery.expressions.trees.tree import Tree

_DEEPEST = 2_000  # rounds of an `until` that each reach a state never seen before


class Weights:
    """The chances of states, as integers over one denominator, which grows as it must."""

    def __init__(self, of: Mapping[Frozen, int] | None = None, whole: int = 1) -> None:
        self.of, self.whole = defaultdict(int, of or {}), whole if of else 1

    def scale_of(self, whole: int) -> int:
        """What a weight over that denominator must be multiplied by."""
        if self.whole % whole:
            factor = lcm(self.whole, whole) // self.whole
            self.whole *= factor
            for state in self.of:
                self.of[state] *= factor
        return self.whole // whole

    def add(self, weights: "Weights", times: int = 1) -> None:
        of, scale = self.of, times * self.scale_of(weights.whole)
        for state, weight in weights.of.items():
            of[state] += scale * weight

    def over(self, whole: int) -> "Weights":
        """Divided by that, and in lowest terms."""
        common = gcd(self.whole * whole, *self.of.values())
        return Weights({state: weight // common for state, weight in self.of.items()}, self.whole * whole // common)

    def where(self, *tests: Callable[[Frozen], Any]) -> "Weights":
        kept: dict[Frozen, int] = self.of
        for test in tests:
            kept = keyfilter(test, kept)
        return Weights(kept, self.whole)


class Solver:
    def __init__(self, simulation: Simulation, conditions: Sequence[Tree], key: Tree | None, options: Options) -> None:
        self._table = table = Table(simulation, Kinds(stock_of(simulation.deck)))
        self._steps = [Step(table, stage) for stage in simulation.stages]
        self._tests, self._key = [Asked(table, tree) for tree in conditions], Asked(table, key) if key else None
        self._meter = Meter(options, table.kinds)

    def frequencies(self) -> list[tuple[Any, Fraction]]:
        """Each value of the key with its chance, among the last states that meet the conditions."""
        with unchanged_outside(self._table.simulation.stages):
            while True:
                with suppress(Split):
                    return self._counted()

    def summary(self) -> list[str]:
        opening = f"Each step is run for every way in which its draws can fall, with {self._meter.told_apart()}."
        return [opening, *self._lines]

    def _counted(self) -> list[tuple[Any, Fraction]]:
        self._table.chance = self._chance = EveryWay(self._table.kinds, self._meter.memory // 4)
        self._lines: list[str] = []  # for each step that has begun
        states = Weights({start_of(self._table): 1})
        for number, step in enumerate(self._steps, 1):
            states = states.where(*step.givens)
            self._meter.begin_step(step.name, number)
            try:
                states = self._waited(step, states) if step.times is None else self._repeated(step, step.times, states)
            except OverBudget:
                raise self._meter.refusal("max_memory") from None
            finally:
                self._lines.append(self._meter.step_in_words())
        return self._values(states.where(*self._tests))

    def _values(self, states: Weights) -> list[tuple[Any, Fraction]]:
        weights, values = Counter[int](), Numbering()
        for state, weight in states.of.items():
            weights[values.number(self._key(state) if self._key else None)] += weight
        return [(values.all[number], Fraction(weight, states.whole)) for number, weight in weights.items()]

    def _repeated(self, step: Step, times: int, states: Weights) -> Weights:
        known: dict[Frozen, Weights] = {}  # a step does the same from a state in every round
        ended, remembered = Weights(), 0
        for later_rounds in reversed(range(times)):
            self._meter.begin_round(states.of, states.whole)
            after, stopped = Weights(), states.where(step.until)
            ended.add(stopped)
            for state in filterfalse(stopped.of.__contains__, states.of):
                if not (outcomes := known.get(state)):
                    outcomes = self._outcomes(step, state)
                    if later_rounds and self._meter.has_room_for(remembered + len(outcomes.of)):
                        known[state], remembered = outcomes, remembered + len(outcomes.of)
                after.add(outcomes, states.of[state])
                self._meter.passed(len(states.of) + len(after.of) + len(ended.of))
            if not (states := after.over(states.whole)).of:
                break
        ended.add(states)
        return ended.over(1)

    def _waited(self, step: Step, states: Weights) -> Weights:
        """The states that go on make a graph with cycles. Those with the same table of outcomes share one unknown.

        The unknown is how often, on average, that table is used. The first table is the start, which is used once.
        """
        unknowns, tables = self._explored(step, states)
        rows: dict[int, dict[int, Any]] = {unknown: defaultdict(int) for unknown in range(len(tables))}
        for source, outcomes in enumerate(tables):
            for state in filter(unknowns.__contains__, outcomes.of):
                rows[unknowns[state]][source] += Fraction(outcomes.of[state], outcomes.whole)
        try:
            uses = solved(rows, {0: Fraction(1)}, self._meter.budget())
        except NoSolution:
            raise QueryError(
                f"The step {step.name} can reach states from which its until= never holds, so it may never end. "
                "Mend the condition, or give it a limit with times=."
            ) from None
        ended = Weights()
        for source, outcomes in enumerate(tables):
            last = {state: weight for state, weight in outcomes.of.items() if state not in unknowns}
            ended.add(Weights(last, outcomes.whole * uses[source].denominator), uses[source].numerator)
        return ended.over(1)

    def _explored(self, step: Step, start: Weights) -> tuple[dict[Frozen, int], list[Weights]]:
        """Each state that goes on, with the place of its outcomes in the list."""
        unknowns, tables, places = dict[Frozen, int](), [start], dict[Any, int]()
        seen, latest, held = set(start.of), list(start.of), 0
        for _ in range(_DEEPEST):
            self._meter.begin_round(latest)
            reached: list[Frozen] = []
            for state in filterfalse(step.until, latest):
                outcomes = self._outcomes(step, state)
                unknowns[state] = places.setdefault((frozenset(outcomes.of.items()), outcomes.whole), len(tables))
                if unknowns[state] == len(tables):
                    tables.append(outcomes)
                    reached += [each for each in outcomes.of if each not in seen]
                    seen.update(outcomes.of)
                    held += 2 * len(outcomes.of)
                self._meter.passed(held)
            if not (latest := reached):
                return unknowns, tables
        raise TooLargeError(
            f"The step {step.name} still reaches new states after {_DEEPEST:,} rounds, so its until= may never end "
            "them. If it counts its rounds, bound the count, as in t.tries = min(t.tries + 1, 20). You could also "
            "give it a limit with times=, or ask for estimate()."
        )

    def _outcomes(self, step: Step, state: Frozen) -> Weights:
        chance, meter, outcomes = self._chance, self._meter, Weights()
        while True:
            end = step.run(state)
            scale = outcomes.scale_of(chance.whole)
            outcomes.of[end] += chance.ways * scale
            meter.runs += 1
            if meter.runs >= meter.next_look:
                meter.look(len(outcomes.of))
                self._check_again(step, state, end)
            if not chance.move_on():
                return outcomes

    def _check_again(self, step: Step, state: Frozen, end: Frozen) -> None:
        """The same run, with other cards standing for the kinds, must end alike."""
        kinds = self._table.kinds
        self._chance.repeat()
        kinds.shown = -1
        try:
            is_alike = step.run(state) == end
        finally:
            kinds.shown = 0
        if not is_alike:
            kinds.tell_all_apart()
            raise varies()
