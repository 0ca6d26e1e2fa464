"""Refusing work that is too large, in two or three sentences: the cause in the user's terms, and what would work.

Which methods were tried, and why each gave up, is left to `explain()`.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from handquery.engine.limits.options import Options
from handquery.errors import TooLargeError

# Past these, raising a limit is no advice: about a day on one core, and a large machine's memory.
_MOST_EVER_SCANNED, _MOST_EVER_HELD = 10**11, 2**37


class Cause(NamedTuple):
    reason: str  # a clause
    advice: str = ""  # a sentence, if something would help in this very case

    def __str__(self) -> str:
        return f"{self.reason[:1].upper()}{self.reason[1:]}. {self.advice}".strip()


def refusal(opening: str, causes: Sequence[Cause], ways_out: Sequence[str]) -> TooLargeError:
    """Each way out follows "You could"."""
    because, advice = (f", because {causes[0].reason}", causes[0].advice) if causes else ("", "")
    *others, last = [*ways_out] or [""]
    could = f"You could {'also ' * bool(advice)}{', '.join(others)}{', or ' * bool(others)}{last}." if last else ""
    return TooLargeError(" ".join(filter(None, [f"{opening}{because}.", advice, could])))


def more_memory(options: Options) -> list[str]:
    """Nothing says that more than the default would be enough."""
    return ["raise .options(max_memory=...)"] * (options.max_memory < Options.max_memory)


def check_scan(
    items: int, options: Options, causes: Sequence[Cause] = (), noun: str = "hands", ways_out: Sequence[str] = ()
) -> None:
    if items <= options.max_scan:
        return
    is_within_reach = items <= _MOST_EVER_SCANNED
    ways_out = [*["drop engine='scan'"] * (options.engine == "scan"), *ways_out]
    ways_out += [f"raise .options(max_scan=...{', workers=...' * (options.workers == 1)})"] * is_within_reach
    limit = f"past max_scan={options.max_scan:,}" if items <= 100 * _MOST_EVER_SCANNED else "which would never end"
    raise refusal(f"This would visit {in_figures(items)} {noun} one by one, {limit}", causes, ways_out)


def check_list(items: int, bytes_each: int, options: Options) -> None:
    if items * bytes_each > options.max_memory:
        ways_out = ["iterate instead", "keep a few with take(n) or sample(n)"]
        ways_out += ["raise .options(max_memory=...)"] * (items * bytes_each < _MOST_EVER_HELD)
        opening = f"A list of {in_figures(items)} items would not fit in max_memory={options.max_memory:,} bytes"
        raise refusal(opening, [], ways_out)


def in_figures(number: int) -> str:
    return f"{number:,}" if number < 10**40 else f"{Decimal(number):.2e}"
