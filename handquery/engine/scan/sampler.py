"""Random deals that meet some conditions, each by its exact chance.

Whatever a method has counted can be drawn directly, and the other conditions are tested on those draws. Counting more
means rejecting fewer, but takes work that may not pay. So the sampler begins with a brief plan, and watches how many
draws pass. Whenever the draws still to come would cost much more than the last plan did, it plans again with more work.
What has passed is kept: it was drawn fairly, and the choice to plan again looks only at how many passed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from handquery.engine.deals.batch import Batch, joined
from handquery.engine.deals.matches import Held
from handquery.engine.deals.space import Listing, RandomDeals
from handquery.engine.limits import progress
from handquery.engine.limits.budget import BRIEF, work_allowed
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import Cause, check_list, check_scan, refusal
from handquery.engine.scan.scan import Scan
from handquery.errors import TooLargeError

_MORE_WORK = 4  # each plan may take at least so many times as much as the last
# A function's time is unknown, so it gets this share of max_scan in which to pass a first hand.
_SHARE_OF_MAX_SCAN, _LEAST_TRIED = 500, 100_000


class Draws(NamedTuple):
    """Deals from `source`, of which those count that pass `scan`. There is no source if nothing could pass."""

    source: RandomDeals | None
    scan: Scan
    cost: float = 0  # of one draw, with its tests
    causes: Sequence[Cause] = ()  # why there are tests
    may_improve: bool = False  # with more work

    def attempt(self, wanted: int, found: int, tried: int, random: Random) -> tuple[Batch, int]:
        """Those that pass among about as many draws as should give so many more, and the number of draws."""
        assert self.source
        needed = max(16, _needed(wanted, found, tried) * 9 // 8) if self.scan.tests else wanted
        number = min(needed, self.source.most_rows)
        return self.scan.kept(self.source.batch_drawn(number, random)), number


def _needed(wanted: int, found: int, tried: int) -> int:
    return wanted * (tried + 1) // (found + 1)


class Sampler:
    """`planned` gives the best draws for so much work. `is_random` says that a test may draw random numbers."""

    def __init__(self, planned: Callable[[float], Draws], options: Options, noun: str, is_random: bool) -> None:
        self._planned, self._options, self._noun, self._is_random = planned, options, noun, is_random
        self._work: float = BRIEF
        self.draws = planned(self._work)
        self._found = self._tried = 0  # with these draws

    def batches(self, number: int, random: Random, later: int = 0) -> Iterator[Batch]:
        """So many deals, or none if there are none. Its plans allow for more that will be wanted `later`."""
        while number and self.draws.source:
            batch, tried = self.draws.attempt(number, self._found, self._tried, random)
            self._found, self._tried = self._found + batch.rows, self._tried + tried
            yield (batch := batch.first(number))
            number -= batch.rows
            if number + later and self.draws.scan.tests:
                self._reconsider(number + later)

    def _reconsider(self, wanted: int) -> None:
        draws, options = self.draws, self._options
        rejected = _needed(wanted, self._found, self._tried) - wanted
        is_hopeless = not self._found and self._tried >= self._patience
        is_too_many = rejected > options.max_scan and self._tried >= min(options.max_scan, _LEAST_TRIED)
        hands = draws.source.total if isinstance(draws.source, Listing) else None
        if hands is not None and hands <= min(self._tried, rejected) and not self._is_random:
            self._use(self._all_that_pass())
        elif draws.may_improve and (work := self._next_work(rejected * draws.cost, is_hopeless or is_too_many)):
            self._work = work
            self._use(self._planned(work))
            progress.begin("drawing", self._noun)
        elif is_hopeless or is_too_many:
            if hands is None or hands > options.max_scan or (self._found and self._is_random):
                raise self._refusal(rejected)
            self._use(self._all_that_pass())

    @property
    def _patience(self) -> float:
        """How many draws may fail before the first one passes."""
        draws, max_scan = self.draws, self._options.max_scan
        by_work = max(max_scan, BRIEF) / draws.cost
        return min(by_work, max(_LEAST_TRIED, max_scan // _SHARE_OF_MAX_SCAN)) if draws.scan.calls_python else by_work

    def _next_work(self, cost_of_drawing: float, is_last_chance: bool) -> float:
        """For another plan, or 0 if that would not pay."""
        allowed = work_allowed(self._options)
        work = allowed if is_last_chance else min(allowed, cost_of_drawing / 2)
        return work if self._work < allowed and work >= min(allowed, _MORE_WORK * self._work) else 0

    def _use(self, draws: Draws) -> None:
        """If a plan has counted no more than the last, what is known of the draws still holds."""
        totals = [each.source.total if isinstance(each.source, Listing) else 0 for each in (self.draws, draws)]
        if totals[0] != totals[1] or not draws.scan.tests:
            self._found = self._tried = 0
        self.draws = draws

    def _all_that_pass(self) -> Draws:
        listing, scan = self.draws.source, self.draws.scan
        assert isinstance(listing, Listing)
        check_scan(listing.total, self._options, self.draws.causes, self._noun)
        progress.begin("scanning", self._noun, listing.total)
        kept, rows = [], 0
        for batch in listing.batches_between(0, listing.total):
            kept.append(scan.kept(batch))
            rows += kept[-1].rows
            check_list(rows, 16 * sum(listing.space.sizes.values()), self._options)
            progress.advance(batch.rows)
        held = Held(listing.space, joined(kept, len(listing.space.pool)))
        return Draws(held if rows else None, replace(scan, tests=[], sieve=None))

    def _refusal(self, rejected: int) -> TooLargeError:
        passed = f"{f'Only {self._found:,}' if self._found else 'None'} of {self._tried:,} random {self._noun} passed"
        cause = (
            f", so about {rejected:,} would be rejected, past" if self._found else ", which is all that is tried with"
        )
        return too_many_rejected(f"{passed}{cause} max_scan={self._options.max_scan:,}")


def too_many_rejected(opening: str) -> TooLargeError:
    return refusal(
        opening, [], ["loosen the conditions", "write the rare ones as expressions", "raise .options(max_scan=...)"]
    )
