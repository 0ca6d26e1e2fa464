"""Calling a plain function once for each class of hands that it cannot tell apart.

The function is shown one real hand of each class, which records what is read of it. If that is a feature by which the
classes were not yet split, they are split again. A pure function that read nothing else answers alike for a whole
class, so the result is exact.

That rests on the function being pure and, if it loops, on reading its source rightly. So there is a check that rests on
neither: the function is also called, unobserved, on other hands of the same classes.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from random import Random
from typing import Any, NoReturn

from handquery.basics.trees import bottom_up
from handquery.cards.deal import parts_of, recording
from handquery.cards.hand import Hand
from handquery.engine.deals.dealing import batches
from handquery.engine.deals.matches import Listable, items_at
from handquery.engine.deals.space import Item, Space
from handquery.engine.limits import progress
from handquery.engine.limits.options import Options
from handquery.engine.limits.pacing import paced_ranges
from handquery.engine.limits.refusals import Cause
from handquery.engine.probing.observer import FunctionObserver
from handquery.engine.probing.plain_values import described, is_plain
from handquery.errors import QueryError
from handquery.expressions.lowered.evaluate import call, may_draw_random_numbers
from handquery.expressions.lowered.nodes import Call, Node, children_of
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import Failure, identity, result_of
from handquery.functions.recording import Reading, View

_MOST_ROUNDS, _MOST_ROUNDS_OF_LOOPS = 100, 30
# For a function that loops. The most are a few minutes' work, and enough for the ranks of thirteen cards.
_ALWAYS_PROBED, _FEW_CLASSES, _MOST_CLASSES = 2_000, 60_000, 4_000_000
_COST_OF_A_CLASS = 12  # in hands scanned
_ALWAYS_BUILT = 500_000  # nodes in a layer
_FIRST_SHOWN = 48  # classes from all over, which find new features sooner than the first ones would
LEAST_CHECKED, MOST_CHECKED = 200, 5_000  # other hands: at least one for each class, if there are no more than this
_ORDER_WORDS = "If it tells few kinds of card apart, at, first, last, windows, streak or aggregate may count it."


class NewFeature(Exception):
    """What a function is known to read has changed, so the method must begin again."""


class CannotProbe(Exception):
    """A function must be shown every hand."""

    def __init__(
        self, node: Node, cause: Cause, *, may_be_impure: bool = False, raised_for: Item | None = None
    ) -> None:
        super().__init__(f"has a function that {cause.reason}")
        self.node, self.advice, self.raised_for = node, cause.advice, raised_for
        self.may_be_impure = may_be_impure  # then hands that look alike must each have their own call


def refused_in_advance(roots: Iterable[Node]) -> Iterator[CannotProbe]:
    """The functions for which that is clear before they are called."""
    for node in bottom_up(roots, children_of):
        if may_draw_random_numbers(node):
            yield CannotProbe(node, Cause("may draw random numbers or use up an iterator"), may_be_impure=True)
        elif isinstance(node, Call) and node.in_order:
            yield CannotProbe(node, Cause("is given the cards in order", _ORDER_WORDS))


def class_limit(options: Options, probes_long: bool) -> int:
    """Without `probes_long`, a function that loops is probed only if that is quick, as a lazy scan may be quicker."""
    return min(options.max_scan, _MOST_CLASSES if probes_long else _FEW_CLASSES)


class Prober:
    """What is known so far of the features that each of a question's functions reads.

    `scopes` has the scope in which each root was lowered. A loop may make up to `limit` classes. With no limit, a
    function may even read every card, and it is left to the method's budget to say whether that fits.
    """

    def __init__(self, space: Space, scopes: Mapping[Node, Scope], options: Options, limit: int | None) -> None:
        self._space, self._options, self._limit = space, options, limit
        self._scopes = {
            node: scope
            for root, scope in scopes.items()
            for node in (bottom_up([root], children_of) if root.has_call else ())
            if isinstance(node, Call)
        }
        self._observers = {node: FunctionObserver(node, space, scope, limit) for node, scope in self._scopes.items()}
        self._first_refusals: dict[Call, CannotProbe] = {}
        self._rounds: Counter[Call] = Counter()
        self._versions: Counter[Call] = Counter()  # of each observer, when the classes were made
        self.calls = 0

    @property
    def has_functions(self) -> bool:
        return bool(self._observers)

    def children_of(self, node: Node) -> tuple[Node, ...]:
        return tuple(self._observers[node].features) if isinstance(node, Call) else node.children

    def parts_shown_to(self, node: Call) -> tuple[str, ...]:
        return node.view.parts if node.view else self._scopes[node].binding.parts

    def widest(self, node: Call) -> float:
        """How wide the diagram of the function's classes may grow. With too many, a scan is quicker."""
        limit = max(2 * (self._limit or 0), _ALWAYS_BUILT) if self._observers[node].has_looped else inf
        return (
            min(limit, max(_FEW_CLASSES, 4 * self._space.total // _COST_OF_A_CLASS))
            if self._may_scan(node, self._space.total)
            else limit
        )

    def _may_scan(self, node: Call, hands: int) -> bool:
        return hands < self._options.max_scan and not self._has_rules(node)

    def lines(self, root: Node) -> str:
        """Where the functions under the node read most."""
        return "".join(self._observers[node].line for node in bottom_up([root], children_of) if isinstance(node, Call))

    def result(self, node: Call, item: Item) -> Any:
        """The function's result for the class of this item. Follow a round of these with `end_round`."""
        observer = self._observers[node]
        reads, self.calls = observer.reads, self.calls + 1
        result = result_of(call, [node, recording(item, observer)])
        has_raised = type(result) is Failure
        if not (has_raised or observer.refusal or is_plain(result)):
            result = self._not_plain(node, item, result)
        if observer.refusal:
            self.refuse(node, observer.refusal, raised_for=item if has_raised else None)
        if not has_raised and observer.reads == reads and not self._has_rules(node):
            self.refuse(node, Cause("reads nothing of the cards, so it may not be pure"), may_be_impure=True)
        return result

    def end_round(self, node: Call, item: Item) -> None:
        """Raise `NewFeature` if the function has read more than its classes were split by."""
        observer = self._observers[node]
        if observer.version == self._versions[node]:
            return
        self._rounds[node] += 1
        if self._rounds[node] > (_MOST_ROUNDS_OF_LOOPS if observer.has_looped else _MOST_ROUNDS):
            self.refuse(node, Cause("keeps reading new features"))
        for other, its_observer in self._observers.items():  # so that one more round serves them all
            if not its_observer.features and set(self.parts_shown_to(other)) <= parts_of(item).keys():
                result_of(call, [other, recording(item, its_observer)])
        self._begin_again()

    def check(self, node: Call, item: Item, expected: Any) -> None:
        """Call the function, unobserved, on another item of a class whose result is known."""
        self.calls += 1
        found = result_of(call, [node, item])
        if identity(found) == identity(expected) or not (type(found) is Failure or is_plain(found)):
            return
        if self._observers[node].has_looped:
            self.refuse(node, Cause("gives different results for hands that look alike to it"))
        way_out = "ask for estimate()" if self._has_rules(node) else "add .options(engine='scan') to call it on each"
        raise QueryError(
            f"A function gave different results for hands that look alike to it, one of them {item!r}, so it is "
            f"not pure. Let it depend on the hand alone, or {way_out}."
        )

    def refuse(self, node: Call, cause: Cause, **details: Any) -> NoReturn:
        """If it was reading loops that led nowhere, first try without: of a few cards, a function may see all."""
        observer = self._observers[node]
        refusal = CannotProbe(node, cause._replace(reason=cause.reason + observer.line), **details)
        first = self._first_refusals.setdefault(node, refusal)
        if observer.has_looped:
            observer.start_over()
            self._rounds[node] = 0
            self._begin_again()
        first.may_be_impure |= refusal.may_be_impure
        raise first

    def results(self, node: Call, classes: Listable) -> list[Any]:
        """The function's result for each of the classes that a diagram has counted."""
        number, random = len(classes.counts) - 1, Random(0)
        self._check_worth_probing(node, number, sum(classes.counts))
        progress.begin("probing", "classes", number)
        results: list[Any] = []
        if number:
            self._round(
                node, self._at_random(classes, [random.randint(1, number) for _ in range(_FIRST_SHOWN)], random)
            )
            for start, stop in batches(1, number + 1, len(self._space.pool), first=1024):
                results += self._round(node, items_at(classes, range(start, stop), [0] * (stop - start)))
            checked = random.sample(range(1, number + 1), min(number, MOST_CHECKED)) * max(1, LEAST_CHECKED // number)
            for end, item in zip(checked, self._at_random(classes, checked, random), strict=True):
                self.check(node, self._space.as_dealt(item), results[end - 1])
        progress.begin("building the diagram", "edges")
        return results

    def _at_random(self, classes: Listable, ends: list[int], random: Random) -> list[Item]:
        return items_at(classes, ends, [random.randrange(classes.counts[end]) for end in ends])

    def _check_worth_probing(self, node: Call, classes: int, hands: int) -> None:
        max_scan = self._options.max_scan
        if classes > max_scan:
            self.refuse(node, Cause(f"tells apart {classes:,} classes of hands, more than max_scan"))
        is_slower_than_a_scan = (
            classes > _ALWAYS_PROBED and hands < classes * _COST_OF_A_CLASS and self._may_scan(node, hands)
        )
        if is_slower_than_a_scan or (self._observers[node].has_looped and classes > (self._limit or 0)):
            self.refuse(node, Cause(f"tells apart {classes:,} classes of hands"))

    def _round(self, node: Call, items: list[Item]) -> list[Any]:
        dealt, results = list(map(self._space.as_dealt, items)), []
        for start, stop in paced_ranges(len(dealt)):
            results += [self.result(node, item) for item in dealt[start:stop]]
            progress.advance(stop - start)
        self.end_round(node, dealt[0])
        return results

    def _begin_again(self) -> NoReturn:
        self._versions = Counter({node: observer.version for node, observer in self._observers.items()})
        raise NewFeature

    def _not_plain(self, node: Call, item: Item, result: Any) -> Any:
        """A result that could hold the hand is as good as the cards, so it is shared only where those are the same."""
        observer = self._observers[node]
        if type(result) is Hand:
            observer.note(result._cards.view, Reading.CARDS, None, Cause("returns the cards themselves"))  # type: ignore[union-attr]
        elif self._limit is None and not isinstance(result, Iterator):
            for part in self.parts_shown_to(node):
                observer.note(View((part,), node.view and node.view.names), Reading.CARDS, None)
        else:
            kind = described(result)
            self.refuse(node, Cause(f"returns {kind}", "Return a plain value, such as a number, text or a tuple."))
        return result_of(call, [node, item])

    def _has_rules(self, node: Call) -> bool:
        scope = self._scopes[node]
        return bool(scope.pieces) or scope.stock.repeats or any(part is None for part in scope.binding.dealt.values())
