"""What one probed function has read so far, as the nodes by which its hands must be split into classes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from math import comb
from types import FrameType
from typing import Any

from handquery.basics.trees import bottom_up
from handquery.cards.card import Card
from handquery.cards.hand import Hand
from handquery.engine.deals.space import Space
from handquery.engine.limits.refusals import Cause, in_figures
from handquery.engine.probing.causes import BY_SUIT, cause_in_our_code, cause_of_loop, frames_of_function, users_line
from handquery.engine.probing.loops import sites
from handquery.engine.probing.loops.collected import Collected, Form
from handquery.engine.probing.loops.facts import Aspect, Fact, most_classes, nodes_of
from handquery.engine.probing.loops.names import LOOP_ADVICE
from handquery.engine.probing.loops.standins import Report, stand_ins
from handquery.expressions.lowered.nodes import Call, Constant, Node
from handquery.expressions.lowered.primitives import at_least
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import Failure, result_of
from handquery.expressions.trees.tree import Tree, lower
from handquery.functions.reach import check_blind_to_identity
from handquery.functions.recording import Reading, Recorder, View
from handquery.functions.syntax import CannotAnalyse
from handquery.functions.trust import is_in_a_library, is_our_module

_MOST_HOLDINGS = 300_000  # of the few cards that a function may see freely
_SEES_CARDS = Cause("looks at the cards themselves")


class FunctionObserver:
    """The observer of every recorder that is shown to one function.

    No loop may make more than `limit` classes. With no limit, the function may even see all the cards.
    """

    def __init__(self, node: Call, space: Space, scope: Scope, limit: int | None) -> None:
        self._node, self._space, self._scope, self.limit = node, space, scope, limit
        self.features: dict[Node, None] = {}
        self.version = self.reads = 0  # the version rises whenever results so far may not stand
        self.refusal: Cause | None = None  # why the function must be shown every hand
        self.has_looped = False  # some of its features rest on reading its source
        self.line = ""  # of its source, where it last learnt more
        self._reads_loops = True
        self._noted: set[tuple[Any, ...]] = set()
        self._memo = sites.Memo()
        self._attributes: dict[View, str] = {}  # the one that is read of each view's stand-ins
        self._seen_whole: set[View] = set()
        self._loop_failure: CannotAnalyse | None = None  # why the source of the last loop did not do

    def start_over(self) -> None:
        """Forget all, and from now on take any loop to see the cards themselves."""
        self.features, self._noted, self._seen_whole = {}, set(), set()
        self.refusal, self.has_looped, self._reads_loops = None, False, False

    def note(self, view: View, reading: Reading, detail: Any, cause: Cause | None = None) -> None:
        """`cause` is what to tell the user if this needs too many classes."""
        self.reads += 1
        if (view, reading, detail) in self._noted:
            return
        if not (isinstance(detail, Tree) and detail.functions):
            if len(self._noted) > 10_000:
                self._noted.clear()
            self._noted.add((view, reading, detail))
        read = result_of(self._nodes_read, [view, reading, detail])
        if isinstance(read, list):
            self._add(read)
        elif self.refusal is None:
            self.line = users_line(self._loop_failure.at if self._loop_failure and cause else None)
            self.refusal = cause_in_our_code() or cause or _SEES_CARDS

    def note_groups(self, view: View, attribute: str, frame: FrameType) -> None:
        if not self._is_understood(view, frame, attribute):
            self.note(view, Reading.GROUPS, attribute)

    def cards_for(self, recorder: Recorder, frame: FrameType) -> Iterator[Card]:
        view, cards = recorder.view, recorder.unreported
        if self._sees_whole(view):
            return iter(recorder.reveal(Reading.CARDS))
        self.has_looped, self._loop_failure = True, None
        if frame.f_code is Hand.__iter__.__code__ and frame.f_back and self._is_understood(view, frame.f_back, None):
            return iter(cards)
        if frame.f_code is Hand.__getitem__.__code__:
            self._loop_failure = CannotAnalyse("it takes cards by their places", LOOP_ADVICE)
        return iter(self._stand_ins(recorder, cards, partial(self._note_attribute, view), self._attributes.get(view)))

    def first_card_for(self, recorder: Recorder) -> Card:
        if self._sees_whole(recorder.view):
            return recorder.reveal(Reading.CARDS)[0]
        self.has_looped = True
        return self._stand_ins(recorder, recorder.unreported[:1], partial(self._note_first, recorder.view), None)[0]

    def _sees_whole(self, view: View) -> bool:
        return view in self._seen_whole or not self._reads_loops

    def _stand_ins(
        self, recorder: Recorder, cards: Sequence[Card], report: Report, known: str | None
    ) -> Sequence[Card]:
        """Or the cards themselves, if the function could tell the difference."""
        if self._identity_failure:
            self.note(recorder.view, Reading.CARDS, None, cause_of_loop(self._loop_failure, self._identity_failure))
            return cards
        self.note(recorder.view, Reading.COUNT, None)
        return stand_ins(cards, report, None if self._has_copies else recorder, known)

    def _is_understood(self, view: View, frame: FrameType, attribute: str | None) -> bool:
        """Whether the source says what the frame can learn. If so, that has been added to the features."""
        self.reads += 1
        frames = frames_of_function(frame)
        if not frames or is_our_module(frame.f_globals) or not self._reads_loops:
            return False
        analyse = partial(self._analyse, view, frame, attribute)
        failure = result_of(self._memo.conclude, [frames, (view, attribute), analyse])
        failure = _as_reason(failure.error) if type(failure) is Failure else failure
        self._loop_failure = failure or self._loop_failure
        return failure is None

    def _analyse(
        self, view: View, frame: FrameType, attribute: str | None, lookups: sites.Lookups
    ) -> CannotAnalyse | None:
        cards, most = self._kinds_in(view), self._size_of(view)
        try:
            if attribute:
                self._learn(view, sites.facts_of_attribute(frame, attribute, cards, most, lookups))
            else:
                self._learn(view, sites.facts_of_loop(frame, cards, most, lookups))
        except Exception as failure:
            if is_in_a_library(frame.f_code):
                return CannotAnalyse(f"the cards are passed to `{frame.f_code.co_qualname}`", LOOP_ADVICE)
            return _as_reason(failure)
        return None

    def _note_first(self, view: View, attribute: str) -> None:
        if attribute not in ("rank", "suit"):
            self._note_attribute(view, attribute)
        elif (view, Aspect.FIRST, attribute) not in self._noted:
            self._noted.add((view, Aspect.FIRST, attribute))
            self._learn(view, [Fact(Aspect.FIRST, self._values_of(view, attribute))])

    def _note_attribute(self, view: View, attribute: str) -> None:
        """One attribute of a stand-in is a sequence like any other. A second is as good as the card."""
        earlier = self._attributes.get(view)
        if earlier == attribute:
            return
        if attribute == "name" or attribute.startswith("_"):
            cause = Cause("reads which card each one is")
        elif earlier:
            is_by_suit = "suit" in (earlier, attribute) and view.names is None
            cause = Cause(f"reads both the {earlier} and the {attribute} of its cards", BY_SUIT if is_by_suit else "")
            if self.refusal and self.refusal.reason.startswith(_one_by_one(earlier)):  # this is the deeper cause
                self.refusal = cause_of_loop(self._loop_failure, cause)
        else:
            self._attributes[view] = attribute
            if view in self._seen_whole or result_of(self._learn_attribute, [view, attribute]) is None:
                return
            cause = Cause(_one_by_one(attribute))
        if view not in self._seen_whole:
            self._seen_whole.add(view)
            self.version += 1
            self.note(view, Reading.CARDS, None, cause_of_loop(self._loop_failure, cause))

    def _learn_attribute(self, view: View, attribute: str) -> None:
        self._learn(view, Collected.of(self._values_of(view, attribute), Form.LIST, most=0).whole)

    def _values_of(self, view: View, attribute: str) -> dict[str, tuple[Any]]:
        return {name: (getattr(card, attribute),) for name, card in self._kinds_in(view).items()}

    def _learn(self, view: View, facts: list[Fact]) -> None:
        copies, size = self._space.stock.most, self._size_of(view)
        for fact in facts:
            if self.limit is not None and (classes := most_classes(fact, copies, size)) > self.limit:
                raise CannotAnalyse(
                    fact.reason or f"its values tell apart about {in_figures(classes)} classes of hands"
                )
        scope, version = Scope(self._scope.binding, view.parts, view.names), self.version
        self._add([node for fact in facts for node in nodes_of(fact, scope)])
        if self.version > version and self.refusal is None:
            self.line = users_line()

    def _add(self, nodes: Iterable[Node]) -> None:
        known = len(self.features)
        self.features |= dict.fromkeys(node for node in nodes if not isinstance(node, Constant))
        self.version += len(self.features) > known

    @cached_property
    def _identity_failure(self) -> CannotAnalyse | None:
        """Why the function cannot be given stand-ins."""
        try:
            check_blind_to_identity(self._node.function)
        except Exception as failure:
            return _as_reason(failure)
        return None

    @cached_property
    def _has_copies(self) -> bool:
        return max(self._space.stock.most.values()) > 1

    def _kinds_in(self, view: View) -> dict[str, Card]:
        stock = self._space.stock
        return {
            name: card
            for name, card in stock.kinds.items()
            if stock.copies[name] and (view.names is None or name in view.names)
        }

    def _size_of(self, view: View) -> int:
        parts = [self._space.parts[part] for part in view.parts]
        return sum(part if isinstance(part, int) else len(part) for part in parts)

    def _nodes_read(self, view: View, reading: Reading, detail: Any) -> list[Node] | None:
        scope = Scope(self._scope.binding, view.parts, view.names)
        if reading is Reading.COUNT:
            return [scope.number_of(scope.stock.names if detail is None else detail)]
        if reading is Reading.ENOUGH:
            return [scope.apply(at_least, scope.number_of(detail[0]), scope.constant(detail[1]))]
        if reading is Reading.GROUPS:
            return list(scope.counts(detail).values())
        if reading is Reading.CARDS:
            return list(scope.counts("name").values()) if self.limit is None or self._is_few(view) else None
        if reading is Reading.NOTHING:
            return []
        called_in = scope if reading is Reading.EXPRESSION else self._scope
        return _without_functions(lower(detail, called_in._replace(is_inner=True)))

    def _is_few(self, view: View) -> bool:
        """Whether these cards are only some of those dealt, and can be held in few enough ways to try each."""
        space = self._space
        size = sum(space.sizes.get(part, 0) for part in view.parts)
        if view.names is None:
            return not size or (size < sum(space.sizes.values()) and comb(len(space.pool), size) <= _MOST_HOLDINGS)
        cards = sum(card.name in view.names for card in space.pool)
        return sum(comb(cards, held) for held in range(min(size, cards, 20) + 1)) <= _MOST_HOLDINGS


def _one_by_one(attribute: str) -> str:
    return f"reads the {attribute} of its cards one by one, which makes too many classes of hands"


def _as_reason(error: Exception) -> CannotAnalyse:
    """A user's object may raise at any question."""
    if isinstance(error, CannotAnalyse):
        return error.with_traceback(None)
    return CannotAnalyse(f"examining its values raised {type(error).__name__}")


def _without_functions(root: Node) -> list[Node]:
    """The largest parts of a node that hold no user's function. A function's identity says nothing of what it does."""
    parts = bottom_up([root], lambda node: node.children if node.has_function else ())
    return [node for node in parts if not node.has_function]
