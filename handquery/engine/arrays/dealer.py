"""Dealing by rules, for many deals at once."""

from random import Random
from typing import Any

import numpy as np

from handquery.basics.integers import Array
from handquery.basics.lazy import lazy
from handquery.cards.hand import Hand
from handquery.engine.arrays.lookup import Column
from handquery.engine.arrays.program import Program, Progress
from handquery.engine.arrays.sieve import suits_arrays
from handquery.engine.spaces.batch import Batch, Stacks, most_rows
from handquery.engine.spaces.process import Process, checked_against
from handquery.errors import QueryError
from handquery.expressions.evaluate import Evaluator
from handquery.expressions.outcomes import value_or_raise
from handquery.expressions.sizes import Discard, Until
from handquery.expressions.tree import lower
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

    @lazy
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
        batch = Batch(stacks.rows, {})
        self._place_known_cards(batch, stacks)
        for name, part in self._process.parts.items():
            for earlier, names in self._process.returns.get(name, {}).items():
                self._put_back(batch.places[earlier], names, stacks)
            if isinstance(part, Until):
                batch.places[name] = self._until(name, batch, stacks)
            elif isinstance(part, Discard):
                assert thrown is not None
                self._discard(batch, name, part, thrown)
            elif not isinstance(part, Hand):
                batch.places[name] = self._so_many(self._sizes(name, batch, stacks), stacks)
        return batch

    def _place_known_cards(self, batch: Batch, stacks: Stacks) -> None:
        for name, places in self._process.placed.items():
            batch.places[name] = np.array(places, np.int16)[:, None].repeat(batch.rows, 1)
            for cards in batch.places[name]:
                stacks.take(np.arange(batch.rows), cards)

    def _discard(self, batch: Batch, name: str, discard: Discard, thrown: Array) -> None:
        held = [batch.places[part] for part in discard.parts]
        batch.places[name] = np.where(thrown, np.vstack(held), self._no_card)
        kept = np.where(thrown, self._no_card, np.vstack(held))
        batch.places.update(zip(discard.parts, np.split(kept, np.cumsum(list(map(len, held)))), strict=False))

    def _put_back(self, turns: Array, names: frozenset[str], stacks: Stacks) -> None:
        goes_back = np.array([*(card.name in names for card in self._process.space.pool), False])
        for cards in turns:
            rows = goes_back.take(cards).nonzero()[0]
            stacks.put_back(rows, cards.take(rows))

    def _sizes(self, name: str, batch: Batch, stacks: Stacks) -> Array:
        rule, left = self._rules.get(name), stacks.cards - stacks.dealt
        if rule is None:
            sizes, rows = [self._process.parts[name]], np.zeros(batch.rows, np.intp)
        else:
            sizes, rows = (
                rule.column_of(batch) if isinstance(rule, Program) else self._one_by_one(rule, batch)
            ).present()
        fewest_left = np.full(len(sizes), stacks.cards)
        np.minimum.at(fewest_left, rows, left)
        pairs = zip(fewest_left.tolist(), map(value_or_raise, sizes), strict=True)
        return np.array([checked_against(cards, size, name, self._process.replaces) for cards, size in pairs]).take(
            rows
        )

    def _so_many(self, sizes: Array, stacks: Stacks) -> Array:
        turns = np.full((sizes.max(), stacks.rows), self._no_card, np.int16)
        for turn, cards in enumerate(turns):
            drawing = (sizes > turn).nonzero()[0]
            cards[drawing] = stacks.draw(drawing)
        return turns

    def _until(self, name: str, batch: Batch, stacks: Stacks) -> Array:
        rule, turns, drawing = self._rules[name], list[Array](), np.arange(batch.rows)
        progress = rule.read(batch) if isinstance(rule, Program) else None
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
