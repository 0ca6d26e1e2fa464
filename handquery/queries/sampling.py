"""Random draws, and estimates made from them."""

from dataclasses import dataclass, replace
from numbers import Integral
from random import Random

from handquery.engine import progress
from handquery.engine.workers import over_ranges
from handquery.errors import QueryError, shorten
from handquery.queries.chain import Chain, Link, empty_denominator, through
from handquery.queries.items import Items
from handquery.queries.rows import Rows
from handquery.results.estimate import Estimate, wilson

_ROUND = 2_000  # trials that share a stream of random numbers, whichever worker runs them


def seeded(seed: object) -> Random:
    if seed is not None and not isinstance(seed, Integral | str):
        raise QueryError(f"A seed is a whole number or text, not {shorten(repr(seed))}. Write seed=1.")
    return Random(int(seed) if isinstance(seed, Integral) else seed)


@dataclass
class _Trials:
    denominator: Rows
    links: list[Link]
    seed: int

    def hits(self, start: int, stop: int) -> int:
        rows = self.denominator
        with progress.reporting(False):
            drawn = rows.draw(stop - start, Random(f"{self.seed} {start}"))
            return through(self.links, Items(drawn, rows.deck, replace(rows.options, max_scan=_ROUND), False)).count()


def estimate(chain: Chain, trials: int, seed: object) -> Estimate:
    denominator = chain.denominator()
    if not denominator.draws_directly:
        denominator = Items(denominator.to_list(), denominator.deck, chain.options, reads_text=False)
    links = [link for link in chain.links if link.operator in ("where", "select")]
    job = _Trials(denominator, links, seeded(seed).getrandbits(64)).hits
    rounds = [(start, min(trials, start + _ROUND)) for start in range(0, trials, _ROUND)]
    if not denominator.draw(1, Random(0)):  # this also compiles it, once for every worker
        raise empty_denominator()
    progress.begin("estimating", "trials", trials)
    return wilson(sum(over_ranges(job, rounds, chain.options.workers)), trials)
