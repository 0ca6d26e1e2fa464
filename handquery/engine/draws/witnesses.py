"""Probing a user's functions while cards are drawn. Each state keeps one real deal that leads to it, its witness.

A witness is a number for each card of the pool: its atom if it is undealt, and else a negative number for its turn.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from more_itertools import split_into

from handquery.basics.integers import Array
from handquery.basics.trees import bottom_up
from handquery.cards.deal import deal_of
from handquery.cards.hand import Hand, hand_of
from handquery.engine.draws.terms import Stage
from handquery.engine.probing.observer import FunctionObserver
from handquery.engine.probing.prober import is_plain
from handquery.engine.running.budget import OverBudget
from handquery.engine.spaces.space import Item, Space
from handquery.expressions.evaluate import Evaluator, call
from handquery.expressions.nodes import Call, Node, children_of
from handquery.expressions.outcomes import Failure, identity, outcome
from handquery.expressions.scope import Scope
from handquery.functions.reach import USES_RANDOM
from handquery.functions.recording import Reading, Recorder, View

_TURNS = 2**14  # more than a stage can have
_MOST_CHECKED, _FIRST_CHECKS = 200, 32  # classes of one function; and random hands beside the first of them


def after_draw(cards: Array, atoms: Array, stage: int, turn: int) -> None:
    """Deal a card of that atom in each witness."""
    if cards.shape[1]:
        cards[np.arange(len(cards)), (cards == atoms[:, None]).argmax(axis=1)] = -1 - (stage * _TURNS + turn)


def moved(cards: Array, moves: Array) -> Array:
    """The same cards, once each row's atoms have been renamed."""
    return np.where(cards < 0, cards, np.take_along_axis(moves, np.maximum(cards, 0), 1))


class _Check(NamedTuple):
    """A function's results by the values of its features: for the witnesses, and for hands dealt at random."""

    features: list[Evaluator]
    witnessed: dict[Hashable, Hashable]
    found: dict[Hashable, set[Hashable]]

    def class_of(self, item: Item) -> Hashable:
        return tuple(identity(outcome(feature, [item])) for feature in self.features)


class Witnesses:
    """`scopes` has the scope in which each root was lowered."""

    def __init__(self, space: Space, scopes: Mapping[Node, Scope]) -> None:
        self._space = space
        self._scopes = {
            node: scope
            for root, scope in scopes.items()
            for node in bottom_up([root], children_of)
            if isinstance(node, Call)
        }
        self._observers = {node: FunctionObserver(node, space, scope, None) for node, scope in self._scopes.items()}
        self._checks: dict[tuple[Call, int], _Check] = {}
        self._random = Random(0)
        if any(each.uses_random for each in self._observers.values()):
            raise OverBudget(USES_RANDOM)

    def __bool__(self) -> bool:
        return bool(self._observers)

    @property
    def version(self) -> int:
        """It rises when a function reads something new. Then the draws must begin again."""
        return sum(each.version for each in self._observers.values())

    def features_of(self, node: Node) -> tuple[Node, ...]:
        return tuple(self._observers[node].features) if isinstance(node, Call) else node.children

    def shown_to(self, node: Call) -> tuple[str, ...]:
        return node.view.parts if node.view else self._scopes[node].binding.parts

    def result(self, node: Call, stages: Sequence[Stage], cards: Array) -> Any:
        observer, deck = self._observers[node], self._space.deck
        dealt = self._space.known | dict(self._hands(stages, cards))
        hands = {part: dealt[part] for part in self.shown_to(node)}
        recorded = {part: hand_of(Recorder(tuple(hand), View((part,)), observer), deck) for part, hand in hands.items()}
        reads, version = observer.reads, observer.version
        observed, real = (outcome(call, [node, self._item(each)]) for each in (recorded, hands))
        could_be_scanned = all(part is not None for part in self._scopes[node].binding.dealt.values())
        if could_be_scanned and observer.reads == reads and type(real) is not Failure:
            raise OverBudget("cannot probe a function that reads nothing of the deal")  # so it may not be pure
        is_sound = identity(observed) == identity(real) and (type(real) is Failure or is_plain(real))
        if observer.refusal or not is_sound or not (observer.version > version or self._agrees(node, hands, real)):
            for part in hands:  # nothing short of the cards themselves is known to decide it
                observer.note(View((part,), node.view and node.view.names), Reading.CARDS, None)
        return real

    def _agrees(self, node: Call, hands: dict[str, Hand], result: Any) -> bool:
        """Whether each witness's result is also that of the random hands of its class. Each call deals a few more."""
        observer = self._observers[node]
        check = self._checks.get((node, observer.version))
        if check is None:
            check = self._checks[node, observer.version] = _Check(list(map(Evaluator, observer.features)), {}, {})
        if len(check.witnessed) >= _MOST_CHECKED:
            return True
        check.witnessed[check.class_of(self._item(hands))] = identity(result)
        for _ in range(max(1, _FIRST_CHECKS // len(check.witnessed))):
            item = self._item(self._dealt_anew(hands))
            check.found.setdefault(check.class_of(item), set()).add(identity(outcome(call, [node, item])))
        return all(check.found[each] == {check.witnessed[each]} for each in check.witnessed.keys() & check.found.keys())

    def _dealt_anew(self, hands: dict[str, Hand]) -> dict[str, Hand]:
        space = self._space
        sizes = {part: len(hand) for part, hand in hands.items() if part not in space.known}
        dealt = split_into(self._random.sample(space.pool, sum(sizes.values())), sizes.values())
        return hands | {part: Hand(cards, space.deck) for part, cards in zip(sizes, dealt, strict=True)}

    def _hands(self, stages: Sequence[Stage], cards: Array) -> Iterator[tuple[str, Hand]]:
        turns = sorted((-1 - number, place) for place, number in enumerate(cards.tolist()) if number < 0)
        for number, stage in enumerate(stages):
            places = [place for turn, place in turns if turn // _TURNS == number]
            for part in stage.parts:
                size = self._space.sizes[part]
                own, places = places[:size], places[size:]
                yield part, hand_of(tuple(self._space.pool[place] for place in sorted(own)), self._space.deck)

    def _item(self, hands: dict[str, Hand]) -> Item:
        return hands[""] if "" in hands else deal_of(hands, self._space.deck)
