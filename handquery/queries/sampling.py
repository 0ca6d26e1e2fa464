"""Random draws, and estimates made from them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from random import Random
from typing import Any

from more_itertools import flatten

from handquery.cards.generator import checked_size
from handquery.engine.running import progress
from handquery.engine.running.workers import over_ranges
from handquery.errors import QueryError, shorten
from handquery.expressions.tree import Tree
from handquery.queries.chain import Chain, Link, empty_denominator, through
from handquery.queries.items import Items
from handquery.queries.rows import Rows

_ROUND = 2_000  # trials that share a stream of random numbers, whichever worker runs them


def seeded(seed: object) -> Random:
    if seed is not None and not isinstance(seed, Integral | str):
        raise QueryError(f"A seed is a whole number or text, not {shorten(repr(seed))}. Write seed=1.")
    return Random(int(seed) if isinstance(seed, Integral) else seed)


@dataclass
class _Trials:
    denominator: Rows
    links: list[Link]
    key: Tree | None
    seed: int

    def frequencies(self, start: int, stop: int) -> list[tuple[Any, int]]:
        source = self.denominator
        with progress.reporting(False):
            drawn = source.draw(stop - start, Random(f"{self.seed} {start}"))
            rows = through(self.links, Items(drawn, source.deck, replace(source.options, max_scan=_ROUND), False))
            return list(rows.frequencies(self.key)) if self.key else [(True, rows.count())]


def sampled(chain: Chain, key: Tree | None, trials: int, seed: object) -> Iterator[tuple[Any, int]]:
    """Of so many draws from the denominator: how many met the conditions, by the value of the key if there is one."""
    chain.check_has_denominator("estimate")
    if callable(trials) or not checked_size(trials, "The number of trials"):
        raise QueryError("estimate() takes a number of trials, at least 1. Put conditions in where(...).")
    chain.warn_of_loops(*([key] if key else []))
    chain.rows().check(key)
    denominator = chain.denominator()
    if not denominator.draws_directly:
        denominator = Items(denominator.to_list(), denominator.deck, chain.options, reads_text=False)
    links = [link for link in chain.links if link.operator in ("where", "select")]
    job = _Trials(denominator, links, key, seeded(seed).getrandbits(64)).frequencies
    rounds = [(start, min(trials, start + _ROUND)) for start in range(0, trials, _ROUND)]
    if not denominator.draw(1, Random(0)):  # this also compiles it, once for every worker
        raise empty_denominator()
    progress.begin("estimating", "trials", trials)
    return flatten(over_ranges(job, rounds, chain.options.workers))
