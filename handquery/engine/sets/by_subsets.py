"""One discard from any hand, and then a draw, where what counts is the hand that results.

Card by card, every hand would meet every draw. But the worth of a final hand does not depend on how it came about. So
add up the objective once for each set of cards, over all the final hands that hold that set. Take a hand of cards A and
B, of which A is kept. The draws from there are the final hands that hold A but not B, so their total is

    total[A] - total[A, B]

With more cards thrown, that is inclusion and exclusion over the subsets of the hand. It gives the mean of each discard
of each hand, and so the best.

Chances run the same way round in reverse. Each best discard adds its chance to those same sets, with the same signs.
The chance of a final hand is then the sum over its own subsets.

>>> game = deal(Deck(Hand("As Ks Qs Js")), hand=2, thrown=discard("hand", size=1), new=1)
>>> game.best_play(has("As Ks").of("hand", "new")).mean()  # four of the six hands hold one, and draw the other by half
Fraction(1, 3)
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, lcm
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.integers import Array, dtype_for
from handquery.engine.deals.game import as_worth
from handquery.engine.deals.matches import Chances
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer
from handquery.engine.sets.one_discard import Discarding
from handquery.engine.sets.redraws import Redraw, Split
from handquery.engine.sets.subsets import Subsets, without_supersets
from handquery.expressions.lowered.values import Failure

_CELLS_AN_EDGE = 8  # a pass over so many subsets is as much work as one edge
_SLOWER_IN_PYTHON = 12  # where the numbers are too large for a machine word


def applies(question: Question) -> bool:
    return not question.lists_options and Redraw.of(question) is not None


def is_still_to_solve(question: Question) -> bool:
    return applies(question) and __name__ not in getattr(question.process, "solved", ())


def count(question: Question, budget: Budget) -> Chances:
    redraw = Redraw.of(question)
    assert redraw
    progress.begin("trying every discard", "steps")
    tables = _Tables(redraw, budget)
    summary = f"A table of the subsets of all {comb(redraw.cards, redraw.held):,} hands"
    if not len(tables.best.hands):
        return Chances(summary)
    if question.lists_hands:
        return Chances(summary, [(True, 1)], tables.source())
    return Chances(summary, tables.chances())


class _Best(NamedTuple):
    """The best discards of the hands that meet the givens, in the order of the hands."""

    hands: Array  # as indices
    masks: Array  # of the cards that are kept
    ties: Array  # how many best discards that hand has


class _Tables:
    def __init__(self, redraw: Redraw, budget: Budget) -> None:
        self._redraw, self._budget, self._held = redraw, budget, redraw.held
        self._check_fits()
        self._kept = np.array([mask.bit_count() for mask in range(2**self._held)])
        self._subsets = Subsets(redraw.cards, max(self._held, *redraw.final_sizes.values()))
        self._ways = {kept: comb(redraw.cards - self._held, size - kept) for kept, size in redraw.final_sizes.items()}
        self._all_ways = lcm(*self._ways.values())

    def _check_fits(self) -> None:
        """Give up before any work, if it is clear that the passes over the hands are too much."""
        redraw = self._redraw
        sizes = [self._held, *set(redraw.final_sizes.values())]
        self._budget.expect(sum(3 * 2**size * comb(redraw.cards, size) for size in sizes) // _CELLS_AN_EDGE)
        self._budget.held += 60 * sum(comb(redraw.cards, size) for size in sizes)

    def _table(self, bound: int) -> Array:
        self._budget.held += self._subsets.total * (8 if dtype_for(bound) is not object else 50)
        self._budget.spend(self._subsets.total // _CELLS_AN_EDGE)
        return np.zeros(self._subsets.total, dtype_for(bound))

    def _spend_on(self, places: Array, table: Array) -> None:
        self._budget.spend(places.size * (_SLOWER_IN_PYTHON if table.dtype == object else 1) // _CELLS_AN_EDGE)

    @cached_property
    def best(self) -> _Best:
        solved = self._redraw.game.solved
        solved[__name__] = solved.get(__name__) or self._best()
        return solved[__name__]  # type: ignore[no-any-return]

    def _best(self) -> _Best:
        totals, found = self._totals(), []
        for span, hands in self._subsets.hands(self._held):
            rows = self._redraw.meeting_the_givens(hands, self._budget)
            masks, worths = self._worths(totals, self._subsets.places(hands.take(rows, 1)))
            moves = np.where(worths == worths.max(axis=0), self._held - self._kept[masks, None], self._held + 1)
            is_best = moves == moves.min(axis=0)
            hand, option = is_best.T.nonzero()
            found.append((span.start + rows.take(hand), masks.take(option), is_best.sum(axis=0).take(hand)))
        return _Best(*(np.concatenate(each).astype(np.int32) for each in zip(*found, strict=True)))

    def _totals(self) -> list[tuple[list[int], Array]]:
        """For each set of cards, the objective over the final hands that hold it.

        Each table comes with the numbers of cards kept for which it stands. Usually one stands for all.
        """
        redraw, split = self._redraw, self._redraw.objective
        finals = {kept: self._finals(split, size) for kept, size in redraw.final_sizes.items()}
        worths: dict[int, list[Any]] = {
            kept: [as_worth(split.value(redraw.by_size(kept), late)) for late in finals[kept][0]] for kept in finals
        }
        unit = lcm(*(worth.denominator for each in worths.values() for worth in each))
        bound = int(max(abs(worth) for each in worths.values() for worth in each) * unit) * self._all_ways
        alike = defaultdict(list)
        for kept, own in worths.items():
            alike[redraw.final_sizes[kept], tuple(int(worth * unit) for worth in own)].append(kept)
        tables = []
        for (size, whole), numbers_kept in alike.items():
            table, codes = self._table(bound * self._subsets.total), finals[numbers_kept[0]][1]
            for span, hands in self._subsets.hands(size):
                own_worths = np.array(whole, table.dtype).take(codes[span])
                rows = own_worths.nonzero()[0]
                self._add(table, self._subsets.places(hands.take(rows, 1)), own_worths.take(rows))
            tables.append((numbers_kept, table))
        return tables

    def _add(self, table: Array, places: Array, amounts: Array) -> None:
        self._spend_on(places, table)
        np.add.at(table, places.ravel(), np.broadcast_to(amounts, places.shape).ravel())

    def _worths(self, totals: Sequence[tuple[list[int], Array]], places: Array) -> tuple[Array, Array]:
        """The masks that are allowed, and [option, row] -> the mean of that discard, times a number common to all."""
        masks, worths = [], []
        for numbers_kept, table in totals:
            self._spend_on(places, table)
            masks.append(np.isin(self._kept, numbers_kept).nonzero()[0])
            factors = np.array([self._all_ways // self._ways[kept] for kept in self._kept[masks[-1]]], table.dtype)
            worths.append(without_supersets(table.take(places)).take(masks[-1], 0) * factors[:, None])
        return np.concatenate(masks), np.concatenate(worths)

    def _finals(self, split: Split, size: int) -> tuple[list[Any], Array]:
        """The different values of the split's late nodes, and for each final hand the place of its own."""
        return self._redraw.of_final_hands(split.late, size, self._budget)

    def chances(self) -> Iterator[tuple[Any, Fraction]]:
        redraw, asked = self._redraw, self._redraw.asked
        all_ties = lcm(*np.unique(self.best.ties).tolist())
        scale = comb(redraw.cards, self._held) * self._all_ways * all_ties
        signed = self._signed_chances(all_ties, scale)
        for size in {size for size, _ in signed}:
            late, codes = self._finals(asked, size)
            sums: dict[int, Array] = {
                early: np.zeros(len(late), dtype_for(scale)) for own, early in signed if own == size
            }
            for span, hands in self._subsets.hands(size):
                places = self._subsets.places(hands)
                for early, own_sums in sums.items():
                    self._spend_on(places, own_sums)
                    np.add.at(own_sums, codes[span], signed[size, early].take(places).sum(axis=0))
            for early, own_sums in sums.items():
                for code in own_sums.nonzero()[0].tolist():
                    verdict, key = asked.values(redraw.early_values[early], late[code])
                    if verdict:
                        yield verdict if type(verdict) is Failure else key, Fraction(int(own_sums[code]), scale)

    def _signed_chances(self, all_ties: int, scale: int) -> dict[tuple[int, int], Array]:
        """By the final size, and by the number of what the question reads before the draw.

        This is inclusion and exclusion run backward. Each best discard adds its chance to every subset of its hand that
        holds the kept cards, with a minus sign if that subset has an odd number of thrown cards. Over the subsets
        of a final hand, only the discards that could have led to it are left. Chances are whole multiples of 1/`scale`,
        and `all_ties` is a multiple of every number of tied discards.
        """
        signed: dict[tuple[int, int], Array] = {}
        for mask in np.unique(self.best.masks).tolist():
            kept, own = mask.bit_count(), (self.best.masks == mask).nonzero()[0]
            supersets = [each for each in range(2**self._held) if each & mask == mask]
            signs = np.array([(-1) ** (each.bit_count() - kept) for each in supersets])[:, None]
            for rows in np.array_split(own, 1 + len(own) * 2**self._held // 2**18):
                hands = self._subsets.hands_at(self._held, self.best.hands.take(rows))
                places, early = self._subsets.places(hands)[supersets], self._redraw.early(hands, mask, self._budget)
                shares: Array = (
                    all_ties
                    // self.best.ties.take(rows).astype(dtype_for(scale))
                    * (self._all_ways // self._ways[kept])
                )
                for number in np.unique(early).tolist():
                    key = self._redraw.final_sizes[kept], number
                    table = signed[key] = signed[key] if key in signed else self._table(scale)
                    self._add(table, places[:, early == number], signs * shares[early == number])
        return signed

    def source(self) -> Discarding:
        indices, firsts = np.unique(self.best.hands, return_index=True)
        starts = np.hstack(
            [
                self._subsets.hands_at(self._held, some).astype(np.int16)
                for some in np.array_split(indices, 1 + len(indices) // 2**16)
            ]
        )
        thrown = np.array([self.best.masks >> turn & 1 == 0 for turn in range(self._held)])
        dealer = Dealer(self._redraw.game, over_arrays=True)
        return Discarding(dealer, self._redraw.cards, starts, np.append(firsts, len(self.best.hands)), thrown)
