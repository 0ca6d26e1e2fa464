"""Dealing by rules, for many deals at once."""

from collections.abc import Callable
from functools import cached_property, partial
from random import Random
from typing import Any

import numpy as np
from more_itertools import flatten
from toolz import keyfilter

from handquery.basics.integers import Array
from handquery.cards.hand import Hand
from handquery.engine.arrays.lookup import Column
from handquery.engine.arrays.program import Program, Progress
from handquery.engine.deals.batch import Batch, Stacks, most_rows
from handquery.engine.deals.process import Process, checked_against
from handquery.engine.scan.sieve import suits_arrays
from handquery.errors import QueryError
from handquery.expressions.lowered.evaluate import Evaluator
from handquery.expressions.lowered.values import value_or_raise
from handquery.expressions.trees.tree import lower
from handquery.expressions.words.sizes import Discard, Until
from handquery.formats.notation import MAX_CARDS

_COST_OVER_ARRAYS, _COST_IN_PYTHON = 50, 3_000  # of one rule
_TRIED_FOR_LENGTH = 128  # deals
_PADDING = 2  # how much larger a batch may be, if that is only the empty places beside a rare long deal
_LONGEST_IN_PYTHON = 2_000  # cards. Such a rule reads them all again after each one


class Dealer:
    """Without `over_arrays`, each rule is evaluated deal by deal, as one that holds a user's function always is."""

    def __init__(self, process: Process, over_arrays: bool) -> None:
        self._process, self._over_arrays, self._no_card = process, over_arrays, len(process.space.pool)
        self._rules: dict[str, Program | Evaluator] = {}
        for part, rule in process.rules.items():
            if over_arrays and suits_arrays(node := lower(rule, process.scope(part))):
                self._rules[part] = Program(node, process.space)
            else:
                self._rules[part] = Evaluator(lower(rule, process.scope(part, one_by_one=True)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Dealer, (self._process, self._over_arrays)

    @property
    def cost(self) -> int:
        """About how much work one deal takes."""
        return sum(
            _COST_IN_PYTHON if isinstance(rule, Evaluator) else _COST_OVER_ARRAYS for rule in self._rules.values()
        )

    @cached_property
    def most_rows(self) -> int:
        """With replacement a deal may be far longer than the deck, so a few are dealt to see how long."""
        tried = _TRIED_FOR_LENGTH if self._process.is_endless else 4
        trial = self.batch_drawn(tried, Random(0)).places.values() if self._process.replaces else ()
        longest, usual = sum(map(len, trial)), sum(int((turns != self._no_card).sum()) for turns in trial) // tried
        return most_rows(max(self._no_card, usual, longest // _PADDING))

    def batch_drawn(self, number: int, random: Random) -> Batch:
        return self.deal(Stacks(self._no_card, number, random, self._process.replaces))

    def deal(self, stacks: Stacks, thrown: Array | None = None) -> Batch:
        """If there is a discard, `thrown` says which of its parts' cards are moved: [turn, row]."""
        placed = {
            name: np.array(own, np.int16)[:, None].repeat(stacks.rows, 1) for name, own in self._process.placed.items()
        }
        return self._with_the_rest(Batch(stacks.rows, placed), stacks, thrown)

    def finished(self, batch: Batch, random: Random) -> Batch:
        """With the parts that it lacks. No card may have gone back."""
        return self._with_the_rest(batch, Stacks(self._no_card, batch.rows, random), None)

    def _with_the_rest(self, batch: Batch, stacks: Stacks, thrown: Array | None) -> Batch:
        every_row, gone = np.arange(stacks.rows), dict[str, Array]()
        for cards in flatten(batch.places.values()):
            stacks.take(every_row[cards != self._no_card], cards[cards != self._no_card])
        for name, part in keyfilter(lambda name: name not in batch.places, self._process.parts).items():
            reshuffle = partial(self._put_back, name, batch, gone, stacks)
            if isinstance(part, Until):
                batch.places[name] = self._until(name, batch, stacks, reshuffle)
            elif isinstance(part, Discard):
                assert thrown is not None
                reshuffle(every_row)
                self._discard(batch, name, part, thrown)
            elif not isinstance(part, Hand):
                batch.places[name] = self._so_many(self._sizes(name, batch, stacks, reshuffle), stacks)
        return batch

    def _discard(self, batch: Batch, name: str, discard: Discard, thrown: Array) -> None:
        held = [batch.places[part] for part in discard.parts]
        batch.places[name] = np.where(thrown, np.vstack(held), self._no_card)
        kept = np.where(thrown, self._no_card, np.vstack(held))
        batch.places.update(zip(discard.parts, np.split(kept, np.cumsum(list(map(len, held)))), strict=False))

    def _put_back(self, name: str, batch: Batch, gone: dict[str, Array], stacks: Stacks, rows: Array) -> None:
        """Before that part, in those rows. `gone` is part -> [turn, row] -> whether that card has gone back already."""
        for earlier, names in self._process.returns.get(name, {}).items():
            is_named = np.array([*(card.name in names for card in self._process.space.pool), False])
            turns = batch.places[earlier]
            for cards, is_gone in zip(turns, gone.setdefault(earlier, np.zeros(turns.shape, bool)), strict=True):
                going = rows[is_named.take(cards.take(rows)) & ~is_gone.take(rows)]
                stacks.put_back(going, cards.take(going))
                is_gone[going] = True

    def _sizes(self, name: str, batch: Batch, stacks: Stacks, reshuffle: Callable[[Array], None]) -> Array:
        if (rule := self._rules.get(name)) is None:
            sizes, rows = [self._process.parts[name]], np.zeros(batch.rows, np.intp)
        else:
            column = rule.column_of(batch) if isinstance(rule, Program) else self._one_by_one(rule, batch)
            sizes, rows = column.present()
        reshuffle(np.array([rule is None or value_or_raise(size) != 0 for size in sizes]).take(rows).nonzero()[0])
        fewest_left = np.full(len(sizes), stacks.cards)
        np.minimum.at(fewest_left, rows, stacks.cards - stacks.dealt)
        pairs = zip(fewest_left.tolist(), sizes, strict=True)
        checked = [checked_against(cards, size, name, self._process.replaces) for cards, size in pairs]
        return np.array(checked).take(rows)

    def _so_many(self, sizes: Array, stacks: Stacks) -> Array:
        turns = np.full((sizes.max(), stacks.rows), self._no_card, np.int16)
        for turn, cards in enumerate(turns):
            drawing = (sizes > turn).nonzero()[0]
            cards[drawing] = stacks.draw(drawing)
        return turns

    def _until(self, name: str, batch: Batch, stacks: Stacks, reshuffle: Callable[[Array], None]) -> Array:
        rule, turns, drawing = self._rules[name], list[Array](), np.arange(batch.rows)
        progress = rule.read(batch) if isinstance(rule, Program) else None
        if self._process.returns.get(name):
            reshuffle(self._verdicts(name, batch, turns, drawing, progress).where(_goes_on).nonzero()[0])
        while True:
            if stacks.dealt.max() == stacks.cards:
                drawing, progress = _kept(drawing, progress, stacks.dealt.take(drawing) < stacks.cards)
            if len(drawing):
                goes_on = self._verdicts(name, batch, turns, drawing, progress).where(_goes_on)
                drawing, progress = _kept(drawing, progress, goes_on)
            if not len(drawing):
                return _stacked(turns, batch.rows)
            if self._process.replaces:
                _check_stops(name, len(turns), MAX_CARDS if isinstance(rule, Program) else _LONGEST_IN_PYTHON)
            cards = stacks.draw(drawing)
            turns.append(np.full(batch.rows, self._no_card, np.int16))
            turns[-1][drawing] = cards
            if isinstance(rule, Program) and progress:
                rule.add(progress, name, cards)

    def _verdicts(
        self, name: str, batch: Batch, turns: list[Array], drawing: Array, progress: Progress | None
    ) -> Column:
        rule = self._rules[name]
        if isinstance(rule, Program):
            assert progress
            return rule.column(progress)
        return self._one_by_one(
            rule, Batch(batch.rows, batch.places | {name: _stacked(turns, batch.rows)}).take(drawing)
        )

    def _one_by_one(self, rule: Evaluator, batch: Batch) -> Column:
        return Column(np.arange(batch.rows), list(map(rule, self._process.each_item(batch))))


def _check_stops(part: str, cards: int, most: int) -> None:
    if cards == most:
        raise QueryError(
            f"The rule for {part or 'the hand'} has not stopped after {most:,} cards, which is all that a "
            "sample deals. It may never stop. Give it an end, as in until(condition | (count() == 100))."
        )


def _goes_on(verdict: Any) -> bool:
    return not value_or_raise(verdict)


def _kept(rows: Array, progress: Progress | None, is_kept: Array) -> tuple[Array, Progress | None]:
    if is_kept.all():
        return rows, progress
    kept = is_kept.nonzero()[0]
    return rows.take(kept), progress and progress.take(kept)


def _stacked(turns: list[Array], rows: int) -> Array:
    return np.array(turns, np.int16).reshape(len(turns), rows)
