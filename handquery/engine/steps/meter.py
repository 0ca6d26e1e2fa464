"""The time and the memory that an exact simulation takes. A step is any Python, so only a clock can tell its cost."""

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

    def begin(self) -> None:
        self._steps: list[list[Any]] = []  # each one's name, its runs, and the most states that it began a round with

    def begin_step(self, name: str) -> None:
        self._end_step()
        self._steps.append([name, 0, 0])
        self.runs, self.next_look, self._reported, self._rounds, self._held = 0, 1, 0, 0, 0
        progress.begin(f"running {name}", "runs")

    def begin_round(self, states: tuple[dict[Any, int], int]) -> None:
        weights, whole = states
        self._began, self._states, self._passed, self._rounds = monotonic(), len(weights), 0, self._rounds + 1
        self._steps[-1][2] = max(self._steps[-1][2], len(weights))
        state = next(iter(weights), ())
        self._bytes_each = _BYTES_PER_ENTRY + 2 * getsizeof(whole) + getsizeof(state) + sum(map(getsizeof, state))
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
            f"the step {self._steps[-1][0]} (number {len(self._steps)}) has too many outcomes in its round "
            f"{self._rounds:,}, from {counted(self._states, 'state')} with {self._told_apart()}"
        )
        ways_out = ["split it into smaller steps", "ask about fewer kinds of card", "ask for estimate()"]
        return refusal(f"An exact answer would take more than {limit}", [Cause(reason)], ways_out)

    def summary(self) -> list[str]:
        self._end_step()
        lines = [
            f"The step {name} is run {counted(runs, 'time')}, from at most {counted(states, 'state')} in a round."
            for name, runs, states in self._steps
        ]
        return [f"Each step is run for every way in which its draws can fall, with {self._told_apart()}.", *lines]

    def _end_step(self) -> None:
        if self._steps:
            self._steps[-1][1] = self.runs

    def _told_apart(self) -> str:
        return f"{counted(len(self._kinds.groups), 'kind')} of card told apart{self._kinds.widest_split[1]}"
