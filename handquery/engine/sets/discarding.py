"""Best play by tables of sets, where the one choice is a discard from any hand and a draw follows.

The worth of a final hand does not depend on how it came about. So add up the objective once for each set of cards, over
all the final hands that hold that set. Take a hand of cards A and B, of which A is kept. The draws from there are the
final hands that hold A but not B, so their total is

    total[A] - total[A, B]

With more cards thrown, that is inclusion and exclusion over the subsets of the hand. It gives the mean of each discard
of each hand, up to suits, and so the best.

Chances run the same way in reverse. Each best discard adds its chance to those same sets, with the same signs. The
chance of a final hand is then the sum over its own subsets.

>>> game = deal(Deck(Hand("As Ks Qs Js")), hand=2, thrown=discard("hand", size=1), new=1)
>>> game.best_play(has("As Ks").of("hand", "new")).mean()  # four of the six hands hold one, and draw the other by half
Fraction(1, 3)
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import comb, lcm
from typing import Any, NamedTuple

import numpy as np
from more_itertools import first

from handquery.basics.integers import Array, dtype_for, integers, values_in
from handquery.engine.deals.game import PlayedDeal, as_worth
from handquery.engine.deals.matches import Chances
from handquery.engine.deals.process import checked_against
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.question import Goal, Question
from handquery.engine.scan.dealer import Dealer
from handquery.engine.sets.colex import places_of, sets_of, sets_under, signs_of, subsets_of
from handquery.engine.sets.keeping import Reading, Sizes, parts_of_a_redraw
from handquery.engine.sets.one_discard import Discarding
from handquery.engine.sets.shared import Renamings, Shared
from handquery.engine.sets.values import ViewTable
from handquery.expressions.lowered.nodes import Constant, Node
from handquery.expressions.lowered.values import Failure, Numbering, value_or_raise

_CELLS_AN_EDGE = 8  # a pass over so many subsets is as much work as one edge
_SLOWER_IN_PYTHON = 12  # where the numbers are too large for a machine word
_CACHED = 2**18  # subsets that stay in the processor's cache


class _Best(NamedTuple):
    """A row for each best discard of each hand that meets the givens, up to the renamings."""

    hands: Array  # [turn, row] -> card
    kept: Array  # [turn, row] -> whether it stays
    shares: Array  # of the `whole`
    whole: int
    renamings: Renamings


class Redraw:
    def __init__(self, question: Question, game: PlayedDeal, budget: Budget) -> None:
        self._question, self._game, self._budget = question, game, budget
        self._hand, thrown, new = parts_of_a_redraw(question)
        self._cards, self._held = len(game.space.pool), game.space.sizes[self._hand]
        self._sizes: dict[int, Sizes] = {}  # by the number of cards that are kept, as are the ways to draw
        rule = Reading(question, [question.rules.get(new) or Constant(game.parts[new])], budget)
        for size in game.discards[thrown].allowed(self._held):
            sizes = {self._hand: self._held - size, thrown: size, new: 0}
            if rule.final(sizes).nodes:
                raise OverBudget("needs a draw whose size follows from the size of the discard")
            drawn = checked_against(self._cards - self._held, value_or_raise(*rule.values(rule.by_sizes(sizes))), new)
            self._sizes[self._held - size] = sizes | {new: drawn}
        ways = {kept: comb(self._cards - self._held, sizes[new]) for kept, sizes in self._sizes.items()}
        self._ways = lcm(*ways.values())
        self._scales = {kept: self._ways // own for kept, own in ways.items()}
        dealt = {self._held, *(kept + sizes[new] for kept, sizes in self._sizes.items())}
        self._width = sets_under(self._cards, max(dealt) + 1)
        budget.held += 60 * sum(comb(self._cards, size) for size in dealt)
        budget.spend(sum(2**size * comb(self._cards, size) for size in dealt) // _CELLS_AN_EDGE)

    def _table(self, bound: int) -> Array:
        self._budget.held += self._width * (8 if dtype_for(bound) is not object else 50)
        self._budget.spend(self._width // _CELLS_AN_EDGE)
        return np.zeros(self._width, dtype_for(bound))

    def _subsets(self, sets: Array, table: Array, passes: int = 1) -> Iterator[tuple[slice, Array]]:
        """Some rows at a time: [mask, row] -> the place of that subset in the table."""
        step = max(1, _CACHED >> len(sets))
        for start in range(0, sets.shape[1], step):
            places, _ = subsets_of(sets[:, start : start + step], self._cards, len(sets))
            self._budget.spend(passes * places.size * _SLOWER_IN_PYTHON ** (table.dtype == object) // _CELLS_AN_EDGE)
            yield slice(start, start + step), places

    def best(self, goal: Goal) -> _Best:
        objective = Reading(self._question, [goal.objective], self._budget)
        totals = self._totals(objective)
        renamings, hands = self._hands(goal.givens, {objective.final(sizes) for sizes in self._sizes.values()})
        pieces = [self._are_best(totals, places) for _, places in self._subsets(hands.cards, totals[0][1])]
        are_best = np.hstack([np.zeros((2**self._held, 0), bool), *pieces])
        (hand, masks), ties = are_best.T.nonzero(), are_best.sum(axis=0)
        all_ties = lcm(*values_in(ties).tolist())
        whole = all_ties * comb(self._cards, self._held)
        shares = all_ties // integers(ties, whole) * hands.weights
        kept = masks >> np.arange(self._held)[:, None] & 1 == 1
        return _Best(hands.cards.take(hand, 1), kept, shares.take(hand), whole, renamings)

    def _are_best(self, totals: list[tuple[list[int], Array]], places: Array) -> Array:
        """[mask of the kept cards, row] -> whether no discard is worth more, or as much with fewer cards thrown."""
        worths = {}
        for numbers_kept, table in totals:
            for mask, total in enumerate(_without_supersets(table.take(places))):
                if mask.bit_count() in numbers_kept:
                    worths[mask] = total * self._scales[mask.bit_count()] * (self._held + 1) + mask.bit_count()
        are_best, top = np.zeros(places.shape, bool), reduce(np.maximum, worths.values())
        are_best[list(worths)] = [own == top for own in worths.values()]
        return are_best

    def _hands(self, givens: list[Node], finals: set[ViewTable]) -> tuple[Renamings, Shared]:
        """Those that meet the givens, up to suits."""
        given = ViewTable(self._question, frozenset([self._hand]), self._held, givens, self._budget)
        renamings = self._renamings([given, *finals])
        hands = renamings.shared((self._held,))
        holds = np.array([all(map(value_or_raise, verdicts)) for verdicts in given.values])
        return renamings, hands.take(holds.take(given.codes.array.take(places_of(hands.cards, self._cards))))

    def _renamings(self, tables: list[ViewTable]) -> Renamings:
        return Renamings(self._question.space.pool, lambda swap: all(table.is_kept_by(swap) for table in tables))

    def _totals(self, objective: Reading) -> list[tuple[list[int], Array]]:
        """[set] -> the objective over the final hands that hold that set, in some unit.

        Each table comes with the numbers of cards kept for which it stands. Usually one stands for all.
        """
        alike = defaultdict(list)
        for kept, sizes in self._sizes.items():
            early, final = objective.by_sizes(sizes), objective.final(sizes)
            alike[final, tuple(as_worth(*objective.values(early, values)) for values in final.values)].append(kept)
        every = [worth for _, worths in alike for worth in worths]
        unit = lcm(*(worth.denominator for worth in every))
        bound = (int(max(max(every), -min(every)) * unit) + 1) * self._ways * self._width * (self._held + 1)
        totals = [(numbers_kept, self._table(bound)) for numbers_kept in alike.values()]
        for (final, worths), (_, table) in zip(alike, totals, strict=True):
            amounts = np.array([int(worth * unit) for worth in worths], table.dtype).take(final.codes.array)
            paid = amounts.nonzero()[0]
            for rows, places in self._subsets(sets_of(self._cards, final.size).take(paid, 1), table):
                _add(table, places, amounts.take(paid[rows]))
        return totals

    def answer(self, best: _Best) -> Chances:
        summary = f"A table of the sets of cards ({comb(self._cards, self._held):,} for {self._hand})"
        if not len(best.shares):
            return Chances(summary)
        if self._question.lists_hands:
            dealer = Dealer(self._game, over_arrays=True)
            return Chances(
                summary, [(True, 1)], Discarding(dealer, best.renamings.all, best.hands, ~best.kept, best.shares)
            )
        return Chances(summary, self._chances(best))

    def _chances(self, best: _Best) -> Iterator[tuple[Any, Fraction]]:
        asked = Reading(self._question, self._question.roots, self._budget)
        read = {table for sizes in self._sizes.values() for table in (asked.final(sizes), *asked.early(sizes))}
        if not set(map(bytes, best.renamings.all)) <= set(map(bytes, self._renamings(list(read)).all)):
            best = _with_every_image(best)
        whole, early = best.whole * self._ways, Numbering()
        for final, signed in self._signed(best, asked, early).items():
            sums: dict[int, Array] = {number: np.zeros(len(final.values), dtype_for(whole)) for number in signed}
            for rows, places in self._subsets(sets_of(self._cards, final.size), first(sums.values()), len(sums)):
                for number, table in signed.items():
                    np.add.at(sums[number], final.codes.array[rows], table.take(places).sum(axis=0))
            for number, own in sums.items():
                for code in own.nonzero()[0].tolist():
                    verdict, key = asked.values(early.all[number], final.values[code])
                    if verdict:
                        yield verdict if type(verdict) is Failure else key, Fraction(int(own[code]), whole)

    def _signed(self, best: _Best, asked: Reading, early: Numbering) -> dict[ViewTable, dict[int, Array]]:
        """A table for each size of the final hand, and for each number of the values that are read before the draw.

        Each best discard adds its chance to every subset of its hand that holds the kept cards, with a minus sign if
        that subset has an odd number of thrown ones. Over the subsets of a final hand, only the discards that could
        have led to it are left.
        """
        signed, masks = defaultdict[ViewTable, dict[int, Array]](dict), 2 ** np.arange(self._held) @ best.kept
        for mask in values_in(masks).tolist():
            own, kept = (masks == mask).nonzero()[0], mask.bit_count()
            tables = signed[asked.final(self._sizes[kept])]
            supersets = [each for each in range(2**self._held) if each & mask == mask]
            scale = integers(self._scales[kept], best.whole * self._ways)
            signs = signs_of(each - mask for each in supersets)[:, None] * scale
            numbers, values = asked.by_cards(best.hands.take(own, 1), best.kept[:, own[0]], self._sizes[kept])
            for place, number in enumerate(map(early.number, values)):
                table = tables[number] = tables[number] if number in tables else self._table(best.whole * self._ways)
                alike = own[numbers == place]
                for rows, places in self._subsets(best.hands.take(alike, 1), table):
                    _add(table, places[supersets], signs * best.shares.take(alike[rows]))
        return signed


def _with_every_image(best: _Best) -> _Best:
    """For a question that tells apart suits which the game does not."""
    images = len(best.renamings.all)
    marked = np.hstack(
        [np.sort(2 * each.astype(np.int16).take(best.hands) + best.kept, axis=0) for each in best.renamings.all]
    )
    return best._replace(
        hands=marked // 2, kept=marked % 2 == 1, shares=np.tile(best.shares, images), whole=best.whole * images
    )


def _add(table: Array, places: Array, amounts: Array) -> None:
    np.add.at(table, places.ravel(), np.broadcast_to(amounts, places.shape).ravel())


def _without_supersets(totals: Array) -> Array:
    """From the total of all that holds each subset, to the total of all that holds it and no more of the hand.

    This is inclusion and exclusion, one card at a time. It changes the array, which is [mask, row].

    >>> _without_supersets(np.array([[10], [4], [5], [1]])).ravel().tolist()
    [2, 3, 4, 1]
    """
    for turn in range(len(totals).bit_length() - 1):
        halves = totals.reshape(-1, 2, 2**turn * totals.shape[1])
        halves[:, 0] -= halves[:, 1]
    return totals
