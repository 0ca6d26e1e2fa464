"""One node of a question, evaluated for every row of a batch.

Here the rows are the three hands of two cards from two aces and a king:

>>> from handquery.expressions.trees.tree import lower
>>> space = Space(Deck(Hand("As Ah Kd")), {"": 2})
>>> program = Program(lower((count(ACE) == 2)._tree, space.scope(one_by_one=False)), space)
>>> program.column_of(space.batch_at(range(3))).tolist()
[True, False, False]
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from handquery.basics.integers import Array
from handquery.basics.trees import bottom_up
from handquery.cards.card import Card
from handquery.engine.arrays.lookup import Column, Fixed, Lookup
from handquery.engine.arrays.order_words import Carried, OrderWord
from handquery.engine.arrays.tallies import Tallies
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.space import Space
from handquery.expressions.lowered.evaluate import WindowEvaluator
from handquery.expressions.lowered.nodes import Apply, Constant, Fold, Node, Running, Tally, children_of, nodes_within
from handquery.expressions.lowered.values import result_of

_MOST_WINDOWS = 3_000  # different ones, each of which is then evaluated alone: any two of 52 cards
_MOST_REMEMBERED = 300_000  # results. Then all are forgotten, as they hardly come twice


@dataclass
class Progress:
    """What has been read of the cards so far, in each row."""

    rows: int
    words: list[Array]
    carried: dict[Running, Carried]

    def take(self, rows: Array) -> "Progress":
        carried = {node: each.take(rows) for node, each in self.carried.items()}
        return Progress(len(rows), [word.take(rows) for word in self.words], carried)


class Program:
    """The node may not show cards to a user's function, but for the few of an order word's window."""

    def __init__(self, root: Node, space: Space, sizes: Mapping[str, int] | None = None) -> None:
        self._nodes, self._space, self._sizes = bottom_up([root], children_of), space, sizes or space.sizes
        self._forget()

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self._nodes[-1], self._space, self._sizes)

    def _forget(self) -> None:
        nodes, pool = self._nodes, self._space.pool
        self._tallies = Tallies(
            [node for node in nodes if isinstance(node, Tally)], pool, self._sizes, self._space.stock.repeats
        )
        self._windows = {node: _Window(node, self._space) for node in nodes if isinstance(node, Running)}
        self._order_words = {node: OrderWord(node, pool, window) for node, window in self._windows.items()}
        self._lookups = {
            node: [Lookup(node.function) for _ in (node.children[1:] if isinstance(node, Fold) else [node])]
            for node in nodes
            if isinstance(node, Apply)
        }

    @property
    def calls(self) -> int:
        """How often a function has been called in Python."""
        lookups = [lookup for each in self._lookups.values() for lookup in each]
        return sum(each.calls for each in [*lookups, *self._order_words.values(), *self._windows.values()])  # type: ignore[attr-defined]

    def column_of(self, batch: Batch) -> Column:
        return self.column(self.read(batch))

    def read(self, batch: Batch) -> Progress:
        if self.calls > _MOST_REMEMBERED:
            self._forget()
        return self.after(batch)

    def after(self, batch: Batch) -> Progress:
        carried = {node: word.begin(batch.rows) for node, word in self._order_words.items()}
        progress = Progress(batch.rows, self._tallies.begin(batch.rows), carried)
        for part, turns in batch.places.items():
            for cards in turns:
                self.add(progress, part, cards)
        return progress

    def add(self, progress: Progress, part: str, cards: Array) -> None:
        """Take in one more card of that part, in every row."""
        self._tallies.add(progress.words, part, cards)
        for node, word in self._order_words.items():
            if part in node.parts:
                word.add(progress.carried[node], cards)

    def column(self, progress: Progress) -> Column:
        found: dict[Node, Column | Fixed] = {}
        for node in self._nodes:
            if isinstance(node, Constant):
                found[node] = Fixed(node.value)
            elif isinstance(node, Tally):
                found[node] = self._tallies.column(node, progress.words)
            elif isinstance(node, Running):
                found[node] = self._order_words[node].column(progress.carried[node])
            else:
                assert isinstance(node, Apply)
                found[node] = self._applied(node, [found[child] for child in node.children])
        result = found[self._nodes[-1]]
        return Column(np.zeros(progress.rows, np.intp), [result.value]) if isinstance(result, Fixed) else result

    def _applied(self, node: Apply, operands: list[Column | Fixed]) -> Column | Fixed:
        if not isinstance(node, Fold):
            return _looked_up(node.function, self._lookups[node][0], operands)
        so_far = operands[0]
        for lookup, operand in zip(self._lookups[node], operands[1:], strict=True):
            so_far = _looked_up(node.function, lookup, [so_far, operand])
        return so_far


def _looked_up(function: Callable[..., Any], lookup: Lookup, operands: list[Column | Fixed]) -> Column | Fixed:
    fixed = [each.value for each in operands if isinstance(each, Fixed)]
    return Fixed(result_of(function, fixed)) if len(fixed) == len(operands) else lookup(*operands)


class _Window:
    """What an order word is applied to. Few windows are evaluated one by one, and more by a program of their own."""

    def __init__(self, node: Running, space: Space) -> None:
        self._kinds: list[Card | None] = [*dict.fromkeys(space.pool), None]
        code_of = {card: code for code, card in enumerate(self._kinds)}
        self._code_of_place = np.array([code_of[card] for card in (*space.pool, None)]) if space.has_copies else None
        width, has_function = node.folding.width, any(each.has_call for each in nodes_within(node.window))
        self._inner: Program | Lookup
        if has_function or (width < _MOST_WINDOWS.bit_length() and len(self._kinds) ** width <= _MOST_WINDOWS):
            self._inner = Lookup(WindowEvaluator(node.window, space.deck).of_cards)
        else:
            self._inner = Program(node.window, space, {"": width})

    @property
    def calls(self) -> int:
        return self._inner.calls

    def __call__(self, window: list[Array]) -> Column:
        if isinstance(self._inner, Program):
            return self._inner.column(self._inner.after(Batch(len(window[0]), {"": np.stack(window)})))
        codes = window if self._code_of_place is None else map(self._code_of_place.take, window)
        return self._inner(*[Column(each, self._kinds) for each in codes])
