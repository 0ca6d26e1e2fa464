"""The last states of a simulation over piles. They have chances, and no list."""

from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any, NoReturn

from handquery.engine import Options, Simulation, Solver, check_list, random_states
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.trees.tree import Tree
from handquery.functions.guards import Functions
from handquery.queries.rows.aggregates import Frequencies
from handquery.queries.rows.selecting import Refining
from handquery.queries.rows.selectors import as_function, fused


@dataclass(frozen=True)
class PileSource:
    simulation: Simulation
    deals_cards = by_chance = True
    never_changes = False

    @property
    def functions(self) -> Functions:
        return self.simulation.functions

    def rows(self, options: Options) -> "PileRows":
        return PileRows(self.simulation, options)


@dataclass
class PileRows(Refining):
    simulation: Simulation
    options: Options
    conditions: tuple[Tree, ...] = ()
    selected: Tree | None = None

    def __post_init__(self) -> None:
        self.deck = self.simulation.deck

    def listable(self) -> NoReturn:
        raise QueryError(
            "The states of piles(...) are not equally likely, so they cannot be counted or listed. Ask for "
            "probability(), mean(...) or group_by(...).probability(), or see some with sample()."
        )

    def weight(self) -> Fraction:
        """Without a condition at the end, the steps after the last `given` cannot change it."""
        stages, conditions = self.simulation.stages, self.conditions
        while stages and not conditions:
            stages, conditions = stages[:-1], stages[-1].givens
        solver = self._solver(replace(self.simulation, stages=stages), conditions, None)
        return sum((chance for _, chance in solver.frequencies()), Fraction(0))

    def frequencies(self, key: Tree | None) -> Frequencies:
        return self._solver(self.simulation, self.conditions, self._key(key)).frequencies()

    def check(self, key: Tree | None) -> None:
        self._solver(self.simulation, self.conditions, self._key(key))

    def draw(self, number: int, random: Random) -> list[Any]:
        check_list(number, 500 + 150 * len(self.simulation.piles), self.options)
        states = random_states(self.simulation, self.conditions, number, random, self.options)
        return list(map(as_function(self.selected, self.deck), states)) if self.selected else states

    def explain(self, key: Tree | None = None) -> list[str]:
        solver = self._solver(self.simulation, self.conditions, self._key(key))
        try:
            solver.frequencies()
        except TooLargeError as refused:
            return [*solver.summary(), str(refused)]
        return solver.summary()

    def _solver(self, simulation: Simulation, conditions: tuple[Tree, ...], key: Tree | None) -> Solver:
        if self.options.engine == "scan":
            raise QueryError("Piles go by chance, and have no list to scan. Drop engine='scan', or ask for estimate().")
        return Solver(simulation, conditions, key and fused(key), self.options)
