"""Random draws, and estimates made from them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from more_itertools import consume, flatten

from handquery.cards.generator import checked_size
from handquery.engine import Batch, Draws, Scan, number_of, over_ranges, progress, too_many_rejected
from handquery.errors import QueryError, TooLargeError, shorten
from handquery.expressions.trees.tree import Tree
from handquery.queries.chain import Chain, Link, empty_denominator, through
from handquery.queries.rows.items import Items
from handquery.queries.rows.selecting import Selecting
from handquery.queries.rows.weighed import Weighed

_ROUND = 2**14  # trials that share a stream of random numbers, whichever worker runs them
MOST_TRIALS = 10**10
_PILOT = 30  # deals that show how many are rejected


def seeded(seed: object) -> Random:
    if seed is not None and not isinstance(seed, Integral | str):
        raise QueryError(f"A seed is a whole number or text, not {shorten(repr(seed))}. Write seed=1.")
    return Random(int(seed) if isinstance(seed, Integral) else seed)


class _Round(NamedTuple):
    frequencies: list[tuple[Any, int]]
    rejected: int = 0


@dataclass
class _Dealt:
    """Trials from a deck, a batch at a time."""

    draws: Draws
    shown: Callable[[Batch], Batch]
    scan: Scan

    def __call__(self, numbers: range, random: Random) -> _Round:
        frequencies, trials, found, tried = list[tuple[Any, int]](), len(numbers), 0, 0
        while found < trials:
            passed, drawn = self.draws.attempt(trials - found, found, tried, random)
            batch = self.shown(passed.first(trials - found))
            frequencies += self.scan.frequencies_in(batch) if self.scan.key else [(True, self.scan.kept(batch).rows)]
            found, tried = found + passed.rows, tried + drawn
        return _Round(frequencies, tried - found)


@dataclass
class _Listed:
    """Trials from a user's items, or from a simulation."""

    denominator: Weighed
    links: list[Link]
    key: Tree | None
    drawn: list[Any] | None = None  # for every trial, if that was done beforehand

    def __call__(self, numbers: range, random: Random) -> _Round:
        source = self.denominator
        drawn = self.drawn[numbers.start : numbers.stop] if self.drawn else source.draw(len(numbers), random)
        rows = through(self.links, Items(drawn, source.deck, replace(source.options, max_scan=len(drawn)), False))
        return _Round(list(rows.frequencies(self.key)) if self.key else [(True, int(rows.weight()))])


def sampled(chain: Chain, key: Tree | None, trials: int, seed: object) -> Iterator[tuple[Any, int]]:
    """Of so many draws from the denominator: how many met the conditions, by the value of the key if there is one."""
    chain.check_has_denominator("estimate")
    if callable(trials) or not checked_size(trials, "The number of trials"):
        raise QueryError("estimate() takes a number of trials, at least 1. Put conditions in where(...).")
    if trials > max(MOST_TRIALS, chain.options.max_scan):
        raise TooLargeError(f"{trials:,} trials would take days. Ask for at most {MOST_TRIALS:,}, or raise max_scan.")
    chain.rows().check(key)
    stream = seeded(seed).getrandbits(64)
    job = partial(_rounds, _trials_of(chain, key, trials, stream), stream)
    workers = number_of(chain.options.workers)
    size = _ROUND * (max(1, min(32, trials // (8 * _ROUND * workers))) if workers > 1 else 1)
    tasks = ((start, min(trials, start + size)) for start in range(0, trials, size))
    progress.begin("estimating", "trials", trials)
    return _within_max_scan(flatten(over_ranges(job, tasks, chain.options.workers)), chain.options.max_scan)


def _trials_of(chain: Chain, key: Tree | None, trials: int, stream: int) -> Callable[[range, Random], _Round]:
    denominator, links = chain.denominator(), [link for link in chain.links if link.operator in ("where", "select")]
    if isinstance(denominator, Selecting) and isinstance(rows := through(links, denominator), Selecting):
        sampler = denominator.sampler(trials)
        if sampler.draws.scan.tests:  # settle how to draw, once for every worker
            consume(sampler.batches(min(trials, _PILOT), Random(0), later=max(0, trials - _PILOT)))
        if not sampler.draws.source:
            raise empty_denominator()
        return _Dealt(sampler.draws, denominator.shown, rows.scan_after(denominator, key))
    if not chain.source.by_chance and (listed := denominator.listable()).size() is None:
        if listed.count() > trials:  # then the draws take less memory than the items, which may be a huge file's
            return _Listed(Items([], listed.deck, chain.options), links, key, listed.draw(trials, Random(stream)))
        denominator = Items(listed.to_list(), denominator.deck, chain.options, reads_text=False)
    if not denominator.draw(1, Random(0)):
        raise empty_denominator()
    return _Listed(denominator, links, key)


def _rounds(run: Callable[[range, Random], _Round], seed: int, start: int, stop: int) -> list[_Round]:
    with progress.reporting(False):
        return [
            run(range(first, min(stop, first + _ROUND)), Random(f"{seed} {first}"))
            for first in range(start, stop, _ROUND)
        ]


def _within_max_scan(rounds: Iterable[_Round], max_scan: int) -> Iterator[tuple[Any, int]]:
    rejected = 0
    for each in rounds:
        if (rejected := rejected + each.rejected) > max_scan:
            raise too_many_rejected(f"The given() conditions have rejected more draws than max_scan={max_scan:,}")
        yield from each.frequencies
