"""What one probed function has read so far, as the nodes by which its hands must be split into classes."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from math import comb
from types import FrameType
from typing import Any

from handquery.basics.lazy import lazy
from handquery.basics.trees import bottom_up
from handquery.cards.card import Card
from handquery.cards.hand import Hand
from handquery.engine.probing.loops import sites
from handquery.engine.probing.loops.collected import Collected, Form
from handquery.engine.probing.loops.facts import Fact, most_classes, nodes_of
from handquery.engine.probing.loops.standins import stand_ins
from handquery.engine.spaces.space import Space
from handquery.errors import shorten
from handquery.expressions.evaluate import call
from handquery.expressions.nodes import Call, Constant, Node
from handquery.expressions.outcomes import outcome
from handquery.expressions.scope import Scope
from handquery.expressions.tree import Tree, lower
from handquery.functions.reach import Hazard, hazards_of
from handquery.functions.recording import Reading, Recorder, View
from handquery.functions.syntax import CannotAnalyse, line_of
from handquery.functions.trust import is_our_module

_MOST_HOLDINGS = 300_000  # of the few cards that a function may see freely
_NO_SOURCE = (
    "has no source to read, so its loops cannot be understood (Python's own prompt keeps none before 3.13; "
    "a script, a notebook and the handquery prompt do)"
)


class FunctionObserver:
    """The observer of every recorder that is shown to one function.

    No loop may make more than `limit` classes. With no limit, the function may even see all the cards.
    """

    def __init__(self, node: Call, space: Space, scope: Scope, limit: int | None) -> None:
        self._node, self._space, self._scope, self.limit = node, space, scope, limit
        self.features: dict[Node, None] = {}
        self.version = self.reads = 0  # the version rises whenever results so far may not stand
        self.refusal: str | None = None  # why the function must be shown every hand
        self.has_looped = False  # some of its features rest on reading its source
        self.line = ""  # of its source, where it last learnt more
        self._reads_loops = True
        self._noted: set[tuple[Any, ...]] = set()
        self._memo = sites.Memo()
        self._attributes: dict[View, str] = {}  # the one that is read of each view's stand-ins
        self._seen_whole: set[View] = set()

    def start_over(self) -> None:
        """Forget all, and from now on take any loop to see the cards themselves."""
        self.features, self._noted, self._seen_whole = {}, set(), set()
        self.refusal, self.has_looped, self._reads_loops = None, False, False

    def note(self, view: View, reading: Reading, detail: Any) -> None:
        self.reads += 1
        if (view, reading, detail) in self._noted:
            return
        if not (isinstance(detail, Tree) and detail.functions):
            if len(self._noted) > 10_000:
                self._noted.clear()
            self._noted.add((view, reading, detail))
        read = outcome(self._nodes_read, [view, reading, detail])
        if isinstance(read, list):
            self._add(read)
        elif self.refusal is None:
            self._note_line()
            self.refusal = _NO_SOURCE if Hazard.NO_SOURCE in self._hazards else "looks at the cards themselves"

    def note_groups(self, view: View, attribute: str, frame: FrameType) -> None:
        if not self._is_understood(view, frame, attribute):
            self.note(view, Reading.GROUPS, attribute)

    def cards_for(self, recorder: Recorder, frame: FrameType) -> Iterator[Card]:
        view, cards = recorder.view, recorder.unreported
        if view in self._seen_whole or not self._reads_loops or self.uses_random:
            return iter(recorder.reveal(Reading.CARDS))
        self.has_looped = True
        if frame.f_code is Hand.__iter__.__code__ and frame.f_back and self._is_understood(view, frame.f_back, None):
            return iter(cards)
        if Hazard.IDENTITY in self._hazards:
            return iter(recorder.reveal(Reading.CARDS))
        self.note(view, Reading.COUNT, None)
        hand = None if self._has_copies else recorder
        return iter(stand_ins(cards, partial(self._note_attribute, view), hand, self._attributes.get(view)))

    def _is_understood(self, view: View, frame: FrameType, attribute: str | None) -> bool:
        """Whether the source says what the frame can learn. If so, that has been added to the features."""
        self.reads += 1
        frames: list[FrameType] = []
        outer: FrameType | None = frame
        while outer is not None and outer.f_code is not call.__code__:
            frames.append(outer)
            outer = outer.f_back
        if outer is None or is_our_module(frame.f_globals) or not self._reads_loops:
            return False
        analyse = partial(self._analyse, view, frame, attribute)
        return outcome(self._memo.conclude, [frames, (view, attribute), analyse]) is True

    def _analyse(self, view: View, frame: FrameType, attribute: str | None, lookups: sites.Lookups) -> bool:
        cards, most = self._kinds_in(view), self._size_of(view)
        try:
            if attribute:
                self._learn(view, sites.facts_of_attribute(frame, attribute, cards, most, lookups))
            else:
                self._learn(view, sites.facts_of_loop(frame, cards, most, lookups))
        except CannotAnalyse:
            return False
        return True

    def _note_attribute(self, view: View, attribute: str) -> None:
        """One attribute of a stand-in is a sequence like any other. A second is as good as the card."""
        if self._attributes.get(view) == attribute or view in self._seen_whole:
            return
        if view not in self._attributes and attribute != "name" and not attribute.startswith("_"):
            self._attributes[view] = attribute
            if outcome(self._learn_attribute, [view, attribute]) is None:
                return
        self._seen_whole.add(view)
        self.version += 1
        self.note(view, Reading.CARDS, None)

    def _learn_attribute(self, view: View, attribute: str) -> None:
        values = {name: (getattr(card, attribute),) for name, card in self._kinds_in(view).items()}
        self._learn(view, Collected.of(values, Form.LIST, most=0).whole)

    def _learn(self, view: View, facts: list[Fact]) -> None:
        copies, size = self._space.stock.copies, self._size_of(view)
        if self.limit is not None and any(most_classes(fact, copies, size) > self.limit for fact in facts):
            raise CannotAnalyse
        scope, version = Scope(self._scope.binding, view.parts, view.names), self.version
        self._add([node for fact in facts for node in nodes_of(fact, scope)])
        if self.version > version:
            self._note_line()

    def _add(self, nodes: Iterable[Node]) -> None:
        known = len(self.features)
        self.features |= dict.fromkeys(node for node in nodes if not isinstance(node, Constant))
        self.version += len(self.features) > known

    def _note_line(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code is not call.__code__ and is_our_module(frame.f_globals):
            frame = frame.f_back
        if frame and frame.f_code is not call.__code__ and self.refusal is None and (text := line_of(frame)):
            self.line = f" (line {frame.f_lineno}: `{shorten(text, 100)}`)"

    @lazy
    def uses_random(self) -> bool:
        return Hazard.RANDOM in self._hazards

    @lazy
    def _hazards(self) -> Hazard:
        return hazards_of(self._node.function)

    @lazy
    def _has_copies(self) -> bool:
        return max(self._space.stock.copies.values()) > 1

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
        if reading is Reading.GROUPS:
            return list(scope.counts(detail).values())
        if reading is Reading.CARDS:
            return list(scope.counts("name").values()) if self.limit is None or self._is_few(view) else None
        if reading is Reading.NOTHING:
            return []
        return list(_without_functions(lower(detail, scope if reading is Reading.EXPRESSION else self._scope)))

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
