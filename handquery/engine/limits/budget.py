"""Limits on a query, checked before the memory is taken or the work is done."""

from collections.abc import Callable

from handquery.engine.limits import progress
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import in_figures

# Work is counted in edges, and allowed in proportion to memory: under half a minute's worth for the default.
_BYTES_PER_EDGE_OF_WORK = 8
# What other things cost in that unit: a call in Python, the overhead of a few steps of NumPy, and that of a diagram.
CALL, STEP, DIAGRAM = 150, 1_500, 300_000
_LEAST_WORK = 5_000_000
BRIEF = 10_000_000  # a tenth of a second or two


class OverBudget(Exception):
    """A method gives up. The text says why, and follows a subject such as "A diagram"."""


class Budget:
    """Once the `work` is spent, `more` is asked, once, how much may be added."""

    def __init__(self, memory: int, work: int, more: Callable[[], int] = int) -> None:
        self.memory, self.work, self.held, self.spent, self._more = memory, work, 0, 0, more

    def spend(self, edges: int, memory: int = 0) -> None:
        """Ask for work, and for memory beyond what is already held."""
        if self.held + memory > self.memory:
            raise OverBudget(
                f"would need {in_figures(self.held + memory)} bytes or more for its next step, past "
                f"max_memory={self.memory:,}"
            )
        if edges > self.work:
            self.expect(edges)
        self.work, self.spent = self.work - edges, self.spent + edges
        progress.advance(edges)

    def expect(self, edges: int) -> None:
        """Give up now if so much work is still to come."""
        if edges > self.work:
            self.work, self._more = self.work + self._more(), int
            if edges > self.work:
                raise OverBudget("needs too many states")


def work_allowed(options: Options) -> int:
    return max(_LEAST_WORK, options.max_memory // _BYTES_PER_EDGE_OF_WORK)
