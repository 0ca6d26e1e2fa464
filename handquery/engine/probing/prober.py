"""Probing: running a plain function once for each class of hands that it cannot tell apart.

The function is shown one real hand of each class, which reports what is read of it. If that is a feature by which
the classes were not yet split, they are split again. A pure function that read nothing else answers alike for a whole
class, so the result is exact.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import filterfalse
from math import inf
from random import Random
from typing import Any, NoReturn

import numpy as np

from handquery.basics.exact import Exact
from handquery.basics.trees import bottom_up
from handquery.cards.card import Card
from handquery.cards.deal import Deal, deal_of, parts_of
from handquery.cards.hand import Hand, hand_of
from handquery.cards.patterns import Pattern
from handquery.engine.probing.observer import FunctionObserver
from handquery.engine.running import progress
from handquery.engine.running.options import Options
from handquery.engine.running.pacing import paced_ranges
from handquery.engine.spaces.dealing import batches
from handquery.engine.spaces.matches import Listable
from handquery.engine.spaces.space import Item, Space
from handquery.errors import QueryError
from handquery.expressions.evaluate import call
from handquery.expressions.nodes import Call, Node, children_of
from handquery.expressions.outcomes import Failure, identity, outcome
from handquery.expressions.scope import Scope
from handquery.functions.recording import Recorder, View

_MOST_ROUNDS, _MOST_ROUNDS_OF_LOOPS = 100, 30
# For a function that loops. The most are a few minutes' work, and enough for the ranks of thirteen cards.
_ALWAYS_PROBED, _FEW_CLASSES, _MOST_CLASSES = 2_000, 60_000, 4_000_000
_COST_OF_A_CLASS = 12  # in hands scanned
_ALWAYS_BUILT = 500_000  # nodes in a layer
_READS_NOTHING = "reads nothing of the hand"
_CHECKS = 48
_ONE_HAND = View(("",))
_PLAIN = (type(None), bool, int, float, complex, str, bytes, Fraction, Exact, Decimal, Card, range)


class NewFeature(Exception):
    """A function read a feature that is new, so the diagram must be built again."""


class CannotProbe(Exception):
    """A function must be shown every hand."""

    def __init__(self, node: Call, reason: str, raised_for: Item | None = None) -> None:
        self.node, self.reason, self.raised_for = node, reason, raised_for
        self.reads_nothing = False  # then it may be drawing lots, and look-alike hands must each have their turn


class Prober:
    """What is known so far of the features that each of a query's functions reads.

    Without `probes_long`, a function that loops is probed only if that is quick, since a lazy scan may be quicker.
    """

    def __init__(self, space: Space, scope: Scope, roots: Sequence[Node], options: Options, probes_long: bool) -> None:
        self._space, self._options = space, options
        limit = self._limit = min(options.max_scan, _MOST_CLASSES if probes_long else _FEW_CLASSES)
        nodes = bottom_up([root for root in roots if root.has_call], children_of)
        self._observers = {
            node: FunctionObserver(node, space, scope, limit) for node in nodes if isinstance(node, Call)
        }
        self._first_refusals: dict[Call, CannotProbe] = {}
        self._rounds: Counter[Call] = Counter()

    def children_of(self, node: Node) -> tuple[Node, ...]:
        return tuple(self._observers[node].features) if isinstance(node, Call) else node.children

    def widest(self, node: Call) -> float:
        """How wide the diagram of the function's classes may grow."""
        observer = self._observers[node]
        return max(2 * self._limit, _ALWAYS_BUILT) if observer.has_looped else inf

    def lines(self, root: Node) -> str:
        """Where the functions under the node read most."""
        return "".join(self._observers[node].line for node in bottom_up([root], children_of) if isinstance(node, Call))

    def refuse(self, node: Call, reason: str, raised_for: Item | None = None) -> NoReturn:
        """If it was reading loops that led nowhere, first try without: of a few cards, a function may see all."""
        observer = self._observers[node]
        refusal = self._first_refusals.setdefault(node, CannotProbe(node, reason + observer.line, raised_for))
        if observer.has_looped:
            observer.start_over()
            self._rounds[node] = 0
            raise NewFeature
        refusal.reads_nothing = reason == _READS_NOTHING
        raise refusal

    def values(self, node: Call, classes: Listable) -> list[Any]:
        """The function's result for each class."""
        number, random = len(classes.counts) - 1, Random(0)
        self._check_worth_probing(node, number, sum(classes.counts))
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
                self._check_alike(node, results[end - 1], result, sample)
        progress.begin("building the diagram", "edges")
        return results

    def _check_worth_probing(self, node: Call, classes: int, hands: int) -> None:
        observer = self._observers[node]
        if classes > self._options.max_scan:
            self.refuse(node, f"tells apart {classes:,} classes of hands, more than max_scan")
        is_slower_than_a_scan = classes > _ALWAYS_PROBED and hands < min(
            classes * _COST_OF_A_CLASS, self._options.max_scan
        )
        if observer.has_looped and (classes > self._limit or is_slower_than_a_scan):
            self.refuse(node, f"tells apart {classes:,} classes of hands")

    def _shown(self, node: Call, items: list[Item]) -> list[Any]:
        observer = self._observers[node]
        version, results = observer.version, []
        for start, stop in paced_ranges(len(items)):
            results += [self._result(node, item) for item in items[start:stop]]
            progress.advance(stop - start)
        if observer.version > version:
            self._rounds[node] += 1
            if self._rounds[node] > (_MOST_ROUNDS_OF_LOOPS if observer.has_looped else _MOST_ROUNDS):
                self.refuse(node, "keeps reading new features")
            self._show_the_others(node, items[0])
            raise NewFeature
        return results

    def _show_the_others(self, node: Call, item: Item) -> None:
        """So that one more round serves them all."""
        for other, observer in self._observers.items():
            if other is not node and not observer.features:
                outcome(call, [other, self._recorded(observer, item)])

    def _result(self, node: Call, item: Item) -> Any:
        observer = self._observers[node]
        reads = observer.reads
        result = outcome(call, [node, self._recorded(observer, item)])
        if observer.refusal:
            self.refuse(node, observer.refusal, item if type(result) is Failure else None)
        if type(result) is not Failure and observer.reads == reads:
            self.refuse(node, _READS_NOTHING)
        if type(result) is not Failure and not is_plain(result):
            self.refuse(node, f"returns {_described(result)}, which is no plain value such as a number or text")
        return result

    def _recorded(self, observer: FunctionObserver, item: Item) -> Item:
        deck, item = self._space.deck, self._space.as_dealt(item)
        if type(item) is Hand:
            return hand_of(Recorder(tuple(item), _ONE_HAND, observer), deck)
        hands = {
            part: hand_of(Recorder(tuple(hand), View((part,)), observer), deck) for part, hand in parts_of(item).items()
        }
        return deal_of(hands, deck) if isinstance(item, Deal) else hands[""]

    def _check_alike(self, node: Call, expected: Any, found: Any, item: Item) -> None:
        """A function that loops is also run on the hand as it is, unobserved. If it differs there, it is scanned."""
        if self._observers[node].has_looped:
            if (
                len({identity(each) for each in (expected, found, outcome(call, [node, self._space.as_dealt(item)]))})
                > 1
            ):
                self.refuse(node, "gives different results for hands that look alike to it")
        elif identity(expected) != identity(found):
            raise QueryError(
                f"A function gave different results for hands that look alike to it, one of them {item!r}, so it is "
                "not pure. Let it depend on the hand alone, or add .options(engine='scan') to call it on every hand."
            )


def is_plain(value: Any) -> bool:
    """Whether a value is immutable through and through, and so holds no hand and can be shared."""
    kind: Any = type(value)
    if _is_plain_kind(kind):
        return True
    if isinstance(value, (tuple, frozenset)):
        return all(map(_is_plain_kind, set(map(type, value)))) or all(map(is_plain, value))
    if is_dataclass(value) and not isinstance(value, type) and value.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return type(value).__hash__ is not object.__hash__ and all(
            field.compare and is_plain(getattr(value, field.name)) for field in fields(value)
        )
    return False


@lru_cache(maxsize=256)
def _is_plain_kind(kind: Any) -> bool:
    return kind in _PLAIN or issubclass(kind, Enum | np.number | np.bool_ | Pattern)


def _described(value: Any) -> str:
    """What it is that makes a value not plain."""
    if isinstance(value, tuple | frozenset):
        return f"a {type(value).__name__} that holds {_described(next(filterfalse(is_plain, value)))}"
    return "one of its cards" if isinstance(value, Card) else f"a {type(value).__name__}"
