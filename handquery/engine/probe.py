"""Probing: running a plain function once for each class of hands that it cannot tell apart.

The function is shown one real hand of each class, which reports what is read of it. If that is a feature by which
the classes were not yet split, they are split again. A pure function that read nothing else answers alike for a whole
class, so the result is exact.
"""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import filterfalse
from math import comb
from random import Random
from typing import Any

import numpy as np

from handquery.basics.exact import Exact
from handquery.basics.trees import bottom_up
from handquery.cards.card import Card
from handquery.cards.deal import Deal, deal_of, parts_of
from handquery.cards.hand import hand_of
from handquery.cards.patterns import Pattern
from handquery.engine import progress
from handquery.engine.census import Census
from handquery.engine.dealing import batches
from handquery.engine.options import Options
from handquery.engine.space import Item, Space
from handquery.errors import QueryError
from handquery.expressions.evaluate import call
from handquery.expressions.nodes import Call, Constant, Node, children_of
from handquery.expressions.outcomes import Failure, identity, outcome
from handquery.expressions.scope import Scope
from handquery.expressions.tree import Tree, lower
from handquery.functions.spy import Reading, Spy, View

_MOST_HOLDINGS = 300_000  # of the few cards that a function may see freely
_MOST_ROUNDS = 100
_CHECKS = 48
_PLAIN = (type(None), bool, int, float, complex, str, bytes, Fraction, Exact, Decimal, Card, range)


class Learned(Exception):
    """A function read a feature that is new, so the diagram must be built again."""


class Unprobeable(Exception):
    """A function must be shown every hand."""

    def __init__(self, node: Call, reason: str, raised_for: Item | None = None) -> None:
        self.node, self.reason, self.raised_for = node, reason, raised_for


class Prober:
    """What is known so far of the features that each of a query's functions reads."""

    def __init__(self, space: Space, scope: Scope, roots: Sequence[Node], options: Options) -> None:
        self._space, self._scope, self._options = space, scope, options
        calls = bottom_up([root for root in roots if root.has_call], children_of)
        self._features: dict[Node, dict[Node, None]] = {node: {} for node in calls if isinstance(node, Call)}
        self._noted: set[tuple[Any, ...]] = set()
        self._sees_cards: set[Call] = set()
        self._rounds = self._reads = 0

    def children_of(self, node: Node) -> tuple[Node, ...]:
        return tuple(self._features[node]) if isinstance(node, Call) else node.children

    def values(self, node: Call, classes: Census) -> list[Any]:
        """The function's result for each class."""
        number, random = len(classes.counts) - 1, Random(0)
        if number > self._options.max_scan:
            raise Unprobeable(node, f"tells apart {number:,} classes of hands, more than max_scan")
        progress.begin("probing", "classes", number)
        results: list[Any] = []
        if number:
            # A few classes from all over find new features sooner than the first ones would.
            ends = [random.randint(1, number) for _ in range(_CHECKS)]
            samples = classes.deal(ends, [random.randrange(classes.counts[end]) for end in ends])
            checks = self._shown(node, samples)
            for start, stop in batches(1, number + 1, len(self._space.pool), first=1024):
                results += self._shown(node, classes.deal(range(start, stop), [0] * (stop - start)))
            for end, sample, result in zip(ends, samples, checks, strict=True):
                _check_alike(results[end - 1], result, sample)
        progress.begin("building the diagram", "edges")
        return results

    def _shown(self, node: Call, items: list[Item]) -> list[Any]:
        known, results = len(self._features[node]), []
        for item in items:
            results.append(self._result(node, item))
            progress.advance(1)
        if len(self._features[node]) > known:
            self._rounds += 1
            if self._rounds > _MOST_ROUNDS:
                raise Unprobeable(node, "keeps reading new features")
            self._show_the_others(node, items[0])
            raise Learned
        return results

    def _show_the_others(self, node: Call, item: Item) -> None:
        """So that one more round serves them all."""
        for other, features in self._features.items():
            if other is not node and not features and isinstance(other, Call):
                outcome(partial(call, other), [self._spied(other, item)])

    def _result(self, node: Call, item: Item) -> Any:
        reads = self._reads
        result = outcome(partial(call, node), [self._spied(node, item)])
        if node in self._sees_cards:
            raise Unprobeable(node, "looks at the cards themselves", item if type(result) is Failure else None)
        if type(result) is not Failure and self._reads == reads:
            raise Unprobeable(node, "reads nothing of the hand")
        if type(result) is not Failure and not _is_plain(result):
            raise Unprobeable(node, f"returns {_described(result)}, which is no plain value such as a number or text")
        return result

    def _spied(self, node: Call, item: Item) -> Item:
        log, deck = partial(self._log, node), self._space.deck
        hands = {part: hand_of(Spy(tuple(hand), View((part,)), log), deck) for part, hand in parts_of(item).items()}
        return deal_of(hands, deck) if isinstance(item, Deal) else hands[""]

    def _log(self, node: Call, view: View, feature: Reading, detail: Any) -> None:
        """Never raises, since the function might catch it."""
        self._reads += 1
        if (node, view, feature, detail) in self._noted:
            return
        if not (isinstance(detail, Tree) and detail.functions):
            if len(self._noted) > 10_000:
                self._noted.clear()
            self._noted.add((node, view, feature, detail))
        read = outcome(self._nodes_read, [view, feature, detail])
        if isinstance(read, list):
            self._features[node] |= dict.fromkeys(each for each in read if not isinstance(each, Constant))
        else:
            self._sees_cards.add(node)

    def _nodes_read(self, view: View, feature: Reading, detail: Any) -> list[Node] | None:
        scope = Scope(self._scope.binding, view.parts, view.names)
        if feature is Reading.COUNT:
            return [scope.number_of(scope.stock.names if detail is None else detail)]
        if feature is Reading.GROUPS:
            return list(scope.counts(detail).values())
        if feature is Reading.CARDS:
            return list(scope.counts("name").values()) if self._is_few(view) else None
        if feature is Reading.NOTHING:
            return []
        return list(_without_functions(lower(detail, scope if feature is Reading.EXPRESSION else self._scope)))

    def _is_few(self, view: View) -> bool:
        """Whether these cards are only some of those dealt, and can be held in few enough ways to try each."""
        space = self._space
        size = sum(space.sizes.get(part, 0) for part in view.parts)
        if view.names is None:
            return not size or (size < sum(space.sizes.values()) and comb(len(space.pool), size) <= _MOST_HOLDINGS)
        cards = sum(card.name in view.names for card in space.pool)
        return sum(comb(cards, held) for held in range(min(size, cards, 20) + 1)) <= _MOST_HOLDINGS


def _without_functions(root: Node) -> Iterator[Node]:
    """The largest parts of a node that hold no user's function. A function's identity says nothing of what it does."""
    for node in bottom_up([root], lambda node: node.children if node.has_function else ()):
        if not node.has_function:
            yield node


def _is_plain(value: Any) -> bool:
    """Whether a value is immutable through and through, and so holds no hand and can be shared."""
    if type(value) in _PLAIN or isinstance(value, Enum | np.number | np.bool_ | Pattern):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(_is_plain, value))
    if is_dataclass(value) and not isinstance(value, type) and value.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return type(value).__hash__ is not object.__hash__ and all(
            field.compare and _is_plain(getattr(value, field.name)) for field in fields(value)
        )
    return False


def _described(value: Any) -> str:
    """What it is that makes a value not plain."""
    if isinstance(value, tuple | frozenset):
        return f"a {type(value).__name__} that holds {_described(next(filterfalse(_is_plain, value)))}"
    return f"a {type(value).__name__}"


def _check_alike(expected: Any, found: Any, item: Item) -> None:
    if identity(expected) != identity(found):
        raise QueryError(
            f"A function gave different results for hands that look alike to it, one of them {item!r}, so it is not "
            "pure. Let it depend on the hand alone, or add .options(engine='scan') to call it on every hand."
        )
