"""A simulation with random draws."""

from collections.abc import Sequence
from random import Random

from handquery.cards.deck import stock_of
from handquery.engine.limits import progress
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import refusal
from handquery.engine.steps.chance import AtRandom
from handquery.engine.steps.heaps import Table
from handquery.engine.steps.kinds import Kinds
from handquery.engine.steps.running import Asked, Step, unchanged_outside
from handquery.engine.steps.simulation import Simulation
from handquery.engine.steps.state import Frozen, State, start_of
from handquery.errors import QueryError
from handquery.expressions.trees.tree import Tree

_MOST_ROUNDS = 100_000  # of one `until`
_MOST_REJECTED = 50_000  # in a row


def random_states(
    simulation: Simulation, conditions: Sequence[Tree], number: int, random: Random, options: Options
) -> list[State]:
    """So many last states that meet the conditions. Every card is a kind of its own, so that they can be shown."""
    table = Table(simulation, Kinds(stock_of(simulation.deck), are_apart=True))
    table.chance = AtRandom(table.kinds, random)
    steps, tests = [Step(table, stage) for stage in simulation.stages], [Asked(table, tree) for tree in conditions]
    progress.begin("drawing", "games", number)
    with unchanged_outside(simulation.stages):
        start, tries = start_of(table), min(options.max_scan, _MOST_REJECTED) + 1
        return [State(table, _first_to_pass(start, steps, tests, tries)) for _ in range(number)]


def _first_to_pass(start: Frozen, steps: Sequence[Step], tests: Sequence[Asked], tries: int) -> Frozen:
    for _ in range(tries):
        state = _played(start, steps)
        if state is not None and all(test(state) for test in tests):
            progress.advance(1)
            return state
    opening = f"The conditions rejected {tries:,} games in a row, so they are impossible or very rare"
    raise refusal(opening, [], ["loosen them", "start the piles from the cards that are known"])


def _played(state: Frozen, steps: Sequence[Step]) -> Frozen | None:
    """The last state, or None if a `given` fails on the way."""
    for step in steps:
        if not all(given(state) for given in step.givens):
            return None
        for _ in range(_MOST_ROUNDS if step.times is None else step.times):
            if step.until(state):
                break
            state = step.run(state)
        if step.times is None and not step.until(state):
            raise QueryError(
                f"The step {step.name} ran {_MOST_ROUNDS:,} times and its until= did not hold, so it may never end. "
                "Mend the condition, or give it a limit with times=."
            )
    return state
