"""What rows that are dealt have in common, whether their sizes are fixed or rules."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf
from random import Random
from typing import Any, Self

from handquery.engine import (
    BRIEF,
    Aim,
    Batch,
    Draws,
    Plan,
    Process,
    Question,
    Sampler,
    Scan,
    Space,
    check_list,
    plan,
    progress,
    work_allowed,
)
from handquery.expressions.trees.summands import summands
from handquery.expressions.trees.tree import Tree
from handquery.queries.rows.aggregates import Frequencies, as_number
from handquery.queries.rows.lists import bytes_of
from handquery.queries.rows.selectors import after, fused, tupled
from handquery.queries.rows.weighed import Weighed


class Refining(Weighed):
    """Rows that keep their conditions, and what was selected, as trees of the hand, for the engine to compile."""

    conditions: tuple[Tree, ...]
    selected: Tree | None

    def where(self, condition: Tree) -> Self:
        return replace(self, conditions=(*self.conditions, fused(self._of_hand(condition, is_condition=True))))  # type: ignore[type-var]

    def select(self, key: Tree) -> Self:
        return replace(self, selected=self._of_hand(key))  # type: ignore[type-var]

    def _of_hand(self, tree: Tree, is_condition: bool = False) -> Tree:
        return after(self.selected, tree, self.deck, is_condition=is_condition) if self.selected else tree

    def _key(self, key: Tree | None) -> Tree | None:
        return self._of_hand(key) if key else self.selected


class Selecting(Refining):
    """Those that the planner answers."""

    dealt: Space | Process

    @abstractmethod
    def draws(self, number: int, work: float) -> Draws:
        """The best way to draw so many items that can be found with that much work."""

    def shown(self, batch: Batch) -> Batch:
        """Deals that were drawn, as the query's items."""
        return batch

    def sampler(self, number: int) -> Sampler:
        is_random = any(each.may_vary for tree in self.conditions for each in tree.functions)
        return Sampler(partial(self.draws, number), self.options, self.dealt.noun, is_random)

    def scan_after(self, earlier: "Selecting", key: Tree | None) -> Scan:
        """What these rows ask of an item beyond the earlier ones from which they were refined."""
        later = self.conditions[len(earlier.conditions) :]
        return Scan.of(self.dealt, later, key and self._key(key), self.options.uses_arrays)

    def draw(self, number: int, random: Random) -> list[Any]:
        sampler, scan = self.sampler(number), Scan.of(self.dealt, [], self.selected, over_arrays=False)
        progress.begin("drawing", self.dealt.noun, number)
        found: list[Any] = []
        for batch in sampler.batches(number, random):
            found += scan.values_in(self.shown(batch))
            check_list(number, bytes_of(found[0]) if found else 0, self.options)
            progress.advance(batch.rows)
        return found

    def planned(self, key: Tree | None, aim: Aim = Aim.COUNT, work: float = inf) -> Plan:
        return plan(self.dealt, self.conditions, key, self.options, aim, work)

    def counted(self, key: Tree, work: float) -> Frequencies | None:
        """The frequencies of a key of the hand, if a method can count them with that much work."""
        found = self.planned(fused(key), work=work)
        return found.frequencies() if found.counted and found.counts_all(key) else None

    def check(self, key: Tree | None) -> None:
        Question.of(self.dealt, self.conditions, self._key(key), self.options)

    def averaged(self, key: Tree | None, by: Tree | None = None) -> Frequencies:
        """The mean of a sum is the sum of its terms' means, which are smaller questions."""
        whole = self._key(key)
        assert whole
        if not self.options.uses_arrays or (by and self.selected) or not self._is_a_sum(whole):
            return super().averaged(key, by)
        allowed = work_allowed(self.options)
        # Each term would count the conditions and the groups again, so with those the whole gets a longer try.
        at_once = self.counted(tupled([by, whole]) if by else whole, allowed / 8 if self.conditions or by else BRIEF)
        return at_once or self._term_by_term(whole, by, allowed) or super().averaged(key, by)

    def _is_a_sum(self, key: Tree) -> bool:
        return len(summands(key)) > 1

    def _terms(self, key: Tree, by: Tree | None, work: float) -> Iterable[tuple[Fraction, Frequencies | None]]:
        """Each term's factor, and its frequencies in pairs with the group's key."""
        return ((factor, self.counted(tupled([by, term] if by else [term]), work)) for factor, term in summands(key))

    def _term_by_term(self, key: Tree, by: Tree | None, work: float) -> Frequencies | None:
        sums, weights = Counter[Any](), Counter[Any]()
        for factor, frequencies in self._terms(key, by, work):
            if frequencies is None:
                return None
            weights.clear()
            for (*group, value), times in frequencies:
                sums[*group,] += factor * as_number(value) * times
                weights[*group,] += times
        means = {group: Fraction(sums[group], weight) for group, weight in weights.items()}
        return [((*group, mean) if by else mean, weights[group]) for group, mean in means.items()]
