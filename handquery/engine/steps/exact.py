"""The exact chance of each state of a simulation, one round after another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import filterfalse
from math import gcd, lcm
from random import Random
from typing import Any, NamedTuple

from toolz import keyfilter

from handquery.cards.deck import stock_of
from handquery.engine.draws.equations import NoSolution, solved
from handquery.engine.limits.budget import OverBudget
from handquery.engine.limits.options import Options
from handquery.engine.steps.at_random import StillRunning, played
from handquery.engine.steps.chance import AtRandom, EveryWay, TooManyOutcomes, varies
from handquery.engine.steps.heaps import Table
from handquery.engine.steps.kinds import Kinds, Split
from handquery.engine.steps.meter import Meter
from handquery.engine.steps.running import Asked, Step, unchanged_outside
from handquery.engine.steps.simulation import Simulation
from handquery.engine.steps.state import Frozen, start_of
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.lowered.values import Numbering
from handquery.expressions.trees.tree import Tree

_PILOTS, _PILOT_ROUNDS = 20, 30
_DEEPEST = 2_000  # rounds of an `until` that each reach a state never seen before


class Weights(NamedTuple):
    """Chances as integers over one denominator."""

    of: dict[Any, int]
    whole: int


class _Sum:
    """Weights that are added up, while their denominator grows as it must."""

    def __init__(self) -> None:
        self.of: dict[Any, int] = defaultdict(int)
        self.whole = 1

    def scale_of(self, whole: int) -> int:
        """What a weight over that denominator must be multiplied by."""
        if self.whole % whole:
            factor = lcm(self.whole, whole) // self.whole
            self.whole *= factor
            for state in self.of:
                self.of[state] *= factor
        return self.whole // whole

    def add(self, weights: Weights, times: int = 1) -> None:
        of, scale = self.of, times * self.scale_of(weights.whole)
        for state, weight in weights.of.items():
            of[state] += scale * weight

    def over(self, whole: int) -> Weights:
        common = gcd(self.whole * whole, *self.of.values())
        return Weights({state: weight // common for state, weight in self.of.items()}, self.whole * whole // common)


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
                    self._pilot()
                    return self._counted()

    def summary(self) -> list[str]:
        return self._meter.summary()

    def _pilot(self) -> None:
        """A few random games find most of the splits, before a count is begun that each would throw away."""
        self._table.chance = AtRandom(self._table.kinds, Random(0))
        for _ in range(_PILOTS):
            with suppress(StillRunning):
                if (state := played(start_of(self._table), self._steps, _PILOT_ROUNDS)) is not None:
                    self._values(Weights({state: 1}, 1))

    def _counted(self) -> list[tuple[Any, Fraction]]:
        self._table.chance = self._chance = EveryWay(self._table.kinds, self._meter.memory // 4)
        self._meter.begin()
        states = Weights({start_of(self._table): 1}, 1)
        for step in self._steps:
            states = _passing(states, step.givens)
            self._meter.begin_step(step.name)
            try:
                states = self._waited(step, states) if step.times is None else self._repeated(step, step.times, states)
            except (TooManyOutcomes, OverBudget):
                raise self._meter.refusal("max_memory") from None
        return self._values(states)

    def _values(self, states: Weights) -> list[tuple[Any, Fraction]]:
        weights, values = Counter[int](), Numbering()
        for state, weight in _passing(states, self._tests).of.items():
            weights[values.number(self._key(state) if self._key else None)] += weight
        return [(values.all[number], Fraction(weight, states.whole)) for number, weight in weights.items()]

    def _repeated(self, step: Step, times: int, states: Weights) -> Weights:
        known: dict[Frozen, Weights] = {}  # a step does the same from a state in every round
        ended, remembered = _Sum(), 0
        for later_rounds in reversed(range(times)):
            after, stopped = _Sum(), {}
            self._meter.begin_round(states)
            for state, weight in states.of.items():
                if step.until and step.until(state):
                    stopped[state] = weight
                    continue
                if not (outcomes := known.get(state)):
                    outcomes = self._outcomes(step, state)
                    if later_rounds and self._meter.has_room_for(remembered + len(outcomes.of)):
                        known[state], remembered = outcomes, remembered + len(outcomes.of)
                after.add(outcomes, weight)
                self._meter.passed(len(states.of) + len(after.of) + len(ended.of))
            ended.add(Weights(stopped, states.whole if stopped else 1))
            if not (states := after.over(states.whole)).of:
                break
        ended.add(states)
        return ended.over(1)

    def _waited(self, step: Step, states: Weights) -> Weights:
        """The states that go on make a graph with cycles. Those with the same outcomes share one unknown.

        The unknown is how often, on average, the step is run from any of those states.
        """
        unknowns, tables = self._explored(step, states)
        rows: dict[int, dict[int, Any]] = {unknown: defaultdict(int) for unknown in range(len(tables))}
        constants: dict[int, Fraction] = defaultdict(Fraction)
        for state, weight in states.of.items():
            if state in unknowns:
                constants[unknowns[state]] += Fraction(weight, states.whole)
        for source, outcomes in enumerate(tables):
            for state, weight in outcomes.of.items():
                if state in unknowns:
                    rows[unknowns[state]][source] += Fraction(weight, outcomes.whole)
        try:
            runs = solved(rows, constants, self._meter.budget())
        except NoSolution:
            raise QueryError(
                f"The step {step.name} can reach states from which its until= never holds, so it may never end. "
                "Mend the condition, or give it a limit with times=."
            ) from None
        ended = _Sum()
        for times, outcomes in [(Fraction(1), states), *((runs[source], each) for source, each in enumerate(tables))]:
            last = {state: weight for state, weight in outcomes.of.items() if state not in unknowns}
            ended.add(Weights(last, outcomes.whole * times.denominator if last else 1), times.numerator)
        return ended.over(1)

    def _explored(self, step: Step, states: Weights) -> tuple[dict[Frozen, int], list[Weights]]:
        """Each state that goes on, with the place of its outcomes in the list."""
        assert step.until
        unknowns, tables, places = dict[Frozen, int](), list[Weights](), dict[Any, int]()
        seen, latest, held = set(states.of), states.of, 0
        for _ in range(_DEEPEST):
            self._meter.begin_round(Weights(latest, 1))
            reached: dict[Frozen, int] = {}
            for state in filterfalse(step.until, latest):
                outcomes = self._outcomes(step, state)
                unknowns[state] = places.setdefault((frozenset(outcomes.of.items()), outcomes.whole), len(tables))
                if unknowns[state] == len(tables):
                    tables.append(outcomes)
                    reached |= {each: 1 for each in outcomes.of if each not in seen}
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
        chance, meter, outcomes = self._chance, self._meter, _Sum()
        while True:
            end = step.run(state)
            scale = outcomes.scale_of(chance.whole)
            outcomes.of[end] += chance.ways * scale
            meter.runs += 1
            if meter.runs >= meter.next_look:
                meter.look(len(outcomes.of))
                self._check_again(step, state, end)
            if not chance.move_on():
                return Weights(outcomes.of, outcomes.whole)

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


def _passing(states: Weights, tests: Sequence[Callable[[Frozen], Any]]) -> Weights:
    kept = states.of
    for test in tests:
        kept = keyfilter(test, kept)
    return Weights(kept, states.whole)
