"""The time and the memory that an exact simulation takes. A step is any Python, so only a clock can tell its cost."""

from collections.abc import Collection
from sys import getsizeof
from time import monotonic
from typing import Any

from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget, work_allowed
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import Cause, refusal
from handquery.engine.steps.kinds import Kinds
from handquery.errors import TooLargeError, counted

_SECONDS = 60  # for the default max_memory, and in proportion for more
_FIRST_FORECAST = 3  # seconds into a round
_BYTES_PER_ENTRY = 200  # of a dict, which for a moment stands twice
_BETWEEN_LOOKS = 1_000  # runs


class Meter:
    def __init__(self, options: Options, kinds: Kinds) -> None:
        self._options, self._kinds, self.memory = options, kinds, options.max_memory
        self._seconds = _SECONDS * max(1, options.max_memory / Options.max_memory)
        self._deadline = monotonic() + self._seconds

    def begin_step(self, name: str, number: int) -> None:
        self._name, self._number = name, number
        self.runs = self._reported = self._rounds = self._held = self._most_states = 0
        self.next_look = 1
        progress.begin(f"running {name}", "runs")

    def begin_round(self, states: Collection[tuple[Any, ...]], denominator: int = 1) -> None:
        self._began, self._states, self._passed, self._rounds = monotonic(), len(states), 0, self._rounds + 1
        self._most_states = max(self._most_states, len(states))
        state = next(iter(states), ())
        self._bytes_each = _BYTES_PER_ENTRY + 2 * getsizeof(denominator) + getsizeof(state) + sum(map(getsizeof, state))
        self._bytes_each += 4 * len(self._kinds.groups) * len(state)  # as a pile that is empty now may fill

    def has_room_for(self, remembered: int) -> bool:
        return remembered * self._bytes_each < self.memory // 4

    def passed(self, held: int) -> None:
        """One more state of the round is done, and so many are held."""
        self._passed, self._held = self._passed + 1, held
        if self._passed % 64 == 1:
            self._check(held)

    def look(self, more: int) -> None:
        self.next_look = self.runs + min(self.runs, _BETWEEN_LOOKS)
        progress.advance(self.runs - self._reported)
        self._reported = self.runs
        self._check(self._held + more)

    def _check(self, held: int) -> None:
        if held * self._bytes_each > self.memory // 2:
            raise self.refusal("max_memory")
        spent = (now := monotonic()) - self._began
        still_needed = spent * (self._states / (self._passed + 1) - 1) if spent > _FIRST_FORECAST else 0
        if now + still_needed / 2 > self._deadline:
            raise self.refusal(f"{self._seconds:.0f} seconds")

    def budget(self) -> Budget:
        return Budget(self.memory // 2, work_allowed(self._options))

    def refusal(self, limit: str) -> TooLargeError:
        reason = (
            f"the step {self._name} (number {self._number}) has too many outcomes in its round "
            f"{self._rounds:,}, from {counted(self._states, 'state')} with {self.told_apart()}"
        )
        ways_out = ["split it into smaller steps", "ask about fewer kinds of card", "ask for estimate()"]
        return refusal(f"An exact answer would take more than {limit}", [Cause(reason)], ways_out)

    def step_in_words(self) -> str:
        runs, states = counted(self.runs, "time"), counted(self._most_states, "state")
        return f"The step {self._name} is run {runs}, from at most {states} in a round."

    def told_apart(self) -> str:
        return f"{counted(len(self._kinds.groups), 'kind')} of card told apart{self._kinds.widest_split[1]}"
