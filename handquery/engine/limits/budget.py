"""Limits on a query, checked before the memory is taken or the work is done."""

from collections.abc import Callable
from decimal import Decimal

from handquery.engine.limits import progress
from handquery.engine.limits.options import Options
from handquery.errors import TooLargeError

# Work is counted in edges, and allowed in proportion to memory: under half a minute's worth for the default.
_BYTES_PER_EDGE_OF_WORK = 8
_LEAST_WORK = 5_000_000
BRIEF = 10_000_000  # a tenth of a second or two


# Past these, raising a limit is no advice: a large cluster's day, and a large machine's memory.
_MOST_EVER_SCANNED, _MOST_EVER_HELD = 10**13, 2**40


class OverBudget(Exception):
    """A method gives up. The text says why, and follows a subject such as "A diagram"."""


class Budget:
    """Once the `work` is spent, `more` is asked, once, how much may be added."""

    def __init__(self, memory: int, work: int, more: Callable[[], int] = int) -> None:
        self.memory, self.work, self.held, self.spent, self._more = memory, work, 0, 0, more

    def spend(self, edges: int, memory: int) -> None:
        """Ask for work, and for memory beyond what is already held."""
        if self.held + memory > self.memory:
            needed = in_figures(self.held + memory)
            raise OverBudget(f"would need {needed} bytes or more for its next step, past max_memory={self.memory:,}")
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


def check_scan(items: int, options: Options, cause: str, noun: str = "hands", *, may_estimate: bool = True) -> None:
    if items <= options.max_scan:
        return
    ways_out = ["narrow it with expressions first"] if options.engine != "scan" else ["drop engine='scan'"]
    if may_estimate:
        ways_out.append("sample it with estimate()")
    if items > _MOST_EVER_SCANNED:
        limit = "which would never end"
    else:
        limit = f"past max_scan={options.max_scan:,}"
        ways_out.append(f"raise .options(max_scan=...{', workers=...' if options.workers == 1 else ''})")
    *others, last = ways_out
    advice = f"You could {', '.join(others)}, or {last}." if others else f"You could {last}."
    raise TooLargeError(f"This would visit {in_figures(items)} {noun} one by one, {limit}. {cause}{advice}")


def check_list(items: int, bytes_each: int, options: Options) -> None:
    if items * bytes_each > options.max_memory:
        raise TooLargeError(
            f"A list of {in_figures(items)} items would not fit in max_memory={options.max_memory:,} bytes. "
            "Iterate instead, or keep a few with take(n) or sample(n)."
            + (" Or raise .options(max_memory=...)." if items * bytes_each < _MOST_EVER_HELD else "")
        )


def in_figures(number: int) -> str:
    return f"{number:,}" if number < 10**40 else f"{Decimal(number):.2e}"
