"""Rows that are dealt up to a renaming of suits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from math import inf
from typing import Any

from handquery.cards.card import Card
from handquery.cards.hand import Hand
from handquery.engine import (
    BRIEF,
    Aim,
    Batch,
    Classes,
    Draws,
    Group,
    Listing,
    Members,
    Options,
    Plan,
    Suits,
    Unweighed,
    check_answers,
    check_expressions,
    check_functions,
    plan,
)
from handquery.errors import QueryError
from handquery.expressions.trees.tree import Tree
from handquery.queries.chain import Link, through
from handquery.queries.rows.base import Rows
from handquery.queries.rows.dealt import DealtRows, DealtSource
from handquery.queries.rows.items import Items
from handquery.queries.rows.selectors import as_function
from handquery.queries.rows.weighed import Source

_COST_OF_A_MEMBER = 10  # to find the class of a hand that was counted, in classes scanned
_BYTES_PER_CARD = 40


class SuitsSource(DealtSource):
    @classmethod
    def of(cls, source: Source) -> "SuitsSource":
        if not isinstance(source, DealtSource) or source.space.replaces:
            raise QueryError(
                "up_to_suits() is for hands and deals of fixed sizes, and not for rules, replace=True or your own "
                "items. Drop it."
            )
        if all(card.suit is None for card in source.space.deck):
            raise QueryError("This deck has no suits to rename. Drop up_to_suits(), or give its cards a suit.")
        return cls(source.space)

    def rows(self, options: Options) -> Rows:
        return SuitsRows(self.space, options)

    def check_links(self, links: Sequence[Link], key: Tree | None, options: Options) -> None:
        """After `take`, `skip` or `select_many` the items are only the members, so what follows is checked here."""
        if not any(link.operator in ("take", "skip", "select_many") for link in links):
            return
        links = [link for link in links if link.operator in ("given", "where", "select", "select_many")]
        of_hands = list(takewhile(lambda link: link.operator != "select_many", links))
        through(of_hands, self.rows(options)).check(key if of_hands == links else None)

        def answers(item: Any) -> list[Any]:
            rows = through(links, Items([item], self.space.deck, options)).listable()
            values = map(as_function(key, rows.deck), rows.iterate()) if key else rows.iterate()
            return sorted("cards" if not key and isinstance(each, Card | Hand) else repr(each) for each in values)

        if of_hands != links:
            trees = [*(link.arguments[0] for link in links), *([key] if key else [])]
            check_answers(Suits(self.space), self.space, trees, answers)


@dataclass
class _ByMembers(Plan):
    """An ordinary plan, whose hands are listed as the members that stand for them."""

    suits: Suits = field(kw_only=True)

    def listing(self, groups: Sequence[Group] | None = None) -> Listing:
        return Members(super().listing(groups), self.suits)


@dataclass
class SuitsRows(DealtRows):
    classes_once: bool = False

    @cached_property
    def _suits(self) -> Suits:
        return Suits(self.space)

    @property
    def _noun(self) -> str:
        return "classes"

    def _advice(self, found: Plan, key: Tree | None) -> str:
        return ""

    def distinct(self) -> Rows:
        return super().distinct() if self.selected else replace(self, classes_once=True)

    def check(self, key: Tree | None) -> None:
        self._checked(self._key(key), BRIEF)

    def _checked(self, key: Tree | None, work: float) -> tuple[Plan, bool]:
        """The plan for the expressions alone, and whether the key is the hand itself."""
        for trees in filter(None, [self.conditions, [key] if key else []]):
            check_expressions(self._suits, trees, self.options)
        sifted = plan(self.space, self.conditions, key, self.options, Aim.SIFT, work)
        return sifted, check_functions(self._suits, sifted.listing(), self.conditions, key)

    def planned(self, key: Tree | None, aim: Aim = Aim.COUNT, work: float = inf) -> Plan:
        """There are three plans, of which the first that applies is taken.

        If the expressions count everything, no class is listed. If the classes are too many to scan, the functions are
        probed, which may count everything too. Otherwise the classes are scanned.
        """
        if aim is Aim.LIST and self.selected:
            self._checked(self.selected, BRIEF)
        found, is_of_hands = self._checked(key, work)
        counted_key = None if aim is Aim.LIST else key
        if not (self.classes_once or found.counts_all(counted_key) or is_of_hands) and self._is_refused(found):
            probed = plan(self.space, self.conditions, key, self.options, aim, work)
            found = probed if probed.counts_all(counted_key) else found
        if found.counts_all(counted_key) and not self.classes_once:
            return _ByMembers(**vars(found), suits=self._suits)
        classes, to_scan = self._classes(found)
        visited = Unweighed(classes) if self.classes_once else classes
        return Plan(visited, None, False, to_scan, found.causes, found.notes)

    def _is_few(self, found: Plan) -> bool:
        """Whether it is quicker to sort the hands that were counted into classes than to list every class."""
        fits = found.count * _BYTES_PER_CARD * sum(self.space.sizes.values()) <= self.options.max_memory
        is_fewer = found.count * _COST_OF_A_MEMBER * self._suits.renamings <= self.space.total
        return fits and found.counted is not None and (is_fewer or self._fewest_classes > self.options.max_scan)

    @property
    def _fewest_classes(self) -> int:
        return 0 if self.space.has_copies else self.space.total // self._suits.renamings

    def _is_refused(self, found: Plan) -> bool:
        max_scan = self.options.max_scan
        return not self._is_few(found) and (self._fewest_classes > max_scan or Classes(self._suits).total > max_scan)

    def _classes(self, found: Plan) -> tuple[Listing, list[Tree]]:
        """With the conditions that they have yet to pass. If a class passes them all, all of its hands were counted."""
        if self._is_few(found):
            return Members(found.listing(), self._suits).classes(), list(self.conditions) if found.to_scan else []
        return Classes(self._suits), list(self.conditions)

    def draws(self, number: int, work: float) -> Draws:
        if self.classes_once:
            return self._cheaper_draws(self._listing, number)
        return self._cheaper_draws(self._checked(self.selected, work)[0], number)

    def shown(self, batch: Batch) -> Batch:
        return self._suits.canonical(batch)
