"""The value of an expression for one hand or deal."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from handquery.basics.trees import bottom_up
from handquery.cards.card import Card
from handquery.cards.deal import Deal, Played, deal_of, deck_of, parts_of
from handquery.cards.deck import Deck
from handquery.cards.gone import blind_to
from handquery.cards.hand import Hand, cards_of, hand_of
from handquery.cards.ordered import drawn, order_of, shuffle_of
from handquery.cards.views import merged
from handquery.errors import QueryError
from handquery.expressions.lowered.nodes import (
    Apply,
    Call,
    Choice,
    Chosen,
    Constant,
    Node,
    Running,
    Tally,
    children_of,
)
from handquery.expressions.lowered.values import NOT_YET_KNOWN, result_of, value_or_raise
from handquery.functions.chance import is_watched
from handquery.functions.recording import Reading, Recorder, View
from handquery.functions.verdicts import is_true

_WINDOWS_REMEMBERED = 20_000


class Evaluator:
    """A node as a flat program: add up every tally in one pass over the cards, then apply the functions in order."""

    def __init__(self, root: Node) -> None:
        nodes = bottom_up([root], children_of)
        cell = {node: i for i, node in enumerate(nodes)}
        self._start: list[Any] = [
            n.value if isinstance(n, Constant) else n.offset if isinstance(n, Tally) else None for n in nodes
        ]
        self._calls: list[tuple[int, Callable[[Any], Any]]] = [
            (cell[node], partial(call, node)) for node in nodes if isinstance(node, Call)
        ]
        self._calls += [(cell[node], _Runner(node)) for node in nodes if isinstance(node, Running)]
        self._calls += [(cell[node], partial(_taken, node.choice)) for node in nodes if isinstance(node, Chosen)]
        self._steps = [
            (cell[node], node.of, [cell[child] for child in node.children]) for node in nodes if isinstance(node, Apply)
        ]
        is_one_call = (
            isinstance(root, Call) and not (root.in_order or root.is_verdict or root.trial) and root.view == View(("",))
        )
        self.of_hand: Callable[[Hand], Any] = root.function if is_one_call else self  # type: ignore[attr-defined]
        self._weights: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(dict)
        for tally in (node for node in nodes if isinstance(node, Tally)):
            for part in tally.parts:
                for name, weight in tally.weights.items():
                    self._weights[part].setdefault(name, []).append((cell[tally], weight))

    def __call__(self, item: Hand | Deal) -> Any:
        values = self._tallied(item)
        for cell, function in self._calls:
            values[cell] = result_of(function, [item])
        for cell, of, operands in self._steps:
            values[cell] = of([values[operand] for operand in operands])
        return value_or_raise(values[-1])

    def _tallied(self, item: Hand | Deal) -> list[Any]:
        values, hands = self._start.copy(), parts_of(item)
        for part, weights in self._weights.items():
            cards = cards_of(hands[part])
            for card in cards.reveal(Reading.NOTHING) if isinstance(cards, Recorder) else cards:
                for cell, weight in weights.get(card.name, ()):
                    values[cell] += weight
        return values


def _taken(choice: Choice, item: Hand | Deal) -> int:
    if not isinstance(item, Played) or choice not in item._taken:
        raise QueryError(
            f"These cards do not say what was taken at {choice.spelling}. Only a deal from "
            "deal(...).best_play(...).sample() does. In a question, keep the choice outside your functions, as in "
            "apply(function, choice, count(ACE))."
        )
    return item._taken[choice]


def needs_best_play() -> QueryError:
    return QueryError(
        "This holds a choice, so the answer depends on how it is played. Say what the player wants, as in "
        "q.best_play(score).mean(), and ask your question of that. q.choices(score) compares the options."
    )


def may_draw_random_numbers(node: Node) -> bool:
    """Whether the node's own function may, or one in the window of an order word."""
    if isinstance(node, Running):
        inner = bottom_up([node.window], children_of)
        return is_watched(node.folding.step) or any(map(may_draw_random_numbers, inner))
    return isinstance(node, Call | Apply) and node.has_function and is_watched(node.function)


class WindowEvaluator:
    """What an order word is applied to, as a function of a few cards in order."""

    def __init__(self, window: Node, deck: Deck) -> None:
        self._evaluate, self._deck = Evaluator(window), deck
        self._known: dict[tuple[Card, ...], Any] = {}
        self.uses_random = any(map(may_draw_random_numbers, bottom_up([window], children_of)))

    def value_of(self, cards: tuple[Card, ...]) -> Any:
        if self.uses_random or (known := self._known.get(cards, NOT_YET_KNOWN)) is NOT_YET_KNOWN:
            if len(self._known) >= _WINDOWS_REMEMBERED:
                self._known.clear()
            known = self._known[cards] = result_of(self._evaluate, [drawn(cards, self._deck)])
        return known

    def of_cards(self, *cards: Card | None) -> Any:
        """None stands for a card that has not come."""
        return self.value_of(tuple(card for card in cards if card is not None))


class _Runner:
    """The value of an order word for one item."""

    def __init__(self, node: Running) -> None:
        self._node = node
        self._window: WindowEvaluator | None = None

    def __call__(self, item: Hand | Deal) -> Any:
        node, folding = self._node, self._node.folding
        window = self._window = self._window or WindowEvaluator(node.window, deck_of(item))
        cards = order_of(parts_of(item)[node.parts[0]])
        if node.names is not None:
            cards = tuple(card for card in cards if card.name in node.names)
        if folding.only:
            return window.value_of(tuple(folding.only.of(cards)))
        state = folding.start
        for end in range(folding.width, len(cards) + 1):
            state = folding.after(state, window.value_of(cards[end - folding.width : end]))
        return folding.value_of(state)


def call(node: Call, item: Hand | Deal) -> Any:
    """Show a user's function what it is meant to see of the item."""
    if node.in_order:
        cards = order_of(item)
        names = node.view and node.view.names
        item = shuffle_of(cards if names is None else (c for c in cards if c.name in names), deck_of(item))  # type: ignore[assignment]
    elif node.view is not None:
        hands = parts_of(item)
        item = hand_of(merged([cards_of(hands[part]) for part in node.view.parts], node.view.names), deck_of(item))
    elif node.pieces:
        hands, deck = parts_of(item), deck_of(item)
        whole = {part: hand_of(merged([cards_of(hands[each]) for each in own]), deck) for part, own in node.pieces}
        item = whole[""] if "" in whole else deal_of(whole, deck)
    result = node.function(blind_to(node.gone, item) if isinstance(item, Hand) else item)
    if node.trial:
        node.trial.after(item)
    return is_true(result) if node.is_verdict else result
