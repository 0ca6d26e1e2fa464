"""Nodes of a game in which some of a hand is kept and more is drawn, as functions of its views.

The *final* view is the kept and the drawn cards together. Any other is *early*: it reads the kept or the thrown cards,
or only how many cards some part has.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from more_itertools import flatten

from handquery.basics.integers import Array, numbered_rows
from handquery.cards.hand import Hand
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.question import Question
from handquery.engine.sets.colex import places_of
from handquery.engine.sets.one_discard import with_one_discard
from handquery.engine.sets.values import ViewTable
from handquery.engine.sets.views import views_of
from handquery.expressions.lowered.nodes import Node

Sizes = Mapping[str, int]  # of the kept, the thrown and the drawn cards
_UNFIT = "needs an objective that reads the kept and the drawn cards together, and otherwise only sizes"


def parts_of_a_redraw(question: Question) -> list[str]:
    """The hand, the discard and the draw. If the game is of another kind, none."""
    game = with_one_discard(question)
    parts = [name for name, part in game.parts.items() if not isinstance(part, Hand)] if game else []
    if not game or len(parts) != 3 or parts[1] not in game.discards or game.anew:
        return []
    held = game.parts[parts[0]]
    return parts if isinstance(held, int) and held and game.discards[parts[1]].parts == (parts[0],) else []


class Reading:
    def __init__(self, question: Question, roots: Sequence[Node], budget: Budget) -> None:
        if not (views := views_of(roots, question.space.sizes, may_pair=False)):
            raise OverBudget(_UNFIT)
        self._hand, self._thrown, self._new = parts_of_a_redraw(question)
        self._views, self._cards = views, len(question.space.pool)
        self._final = frozenset(filter(question.space.sizes.get, [self._hand, self._new]))
        self._early = [parts for parts in views.read if parts != self._final]
        self._table = cache(lambda parts, size: ViewTable(question, parts, size, views.read.get(parts, ()), budget))

    def final(self, sizes: Sizes) -> ViewTable:
        return self._table(self._final, sizes[self._hand] + sizes[self._new])

    def early(self, sizes: Sizes) -> list[ViewTable]:
        return [self._table(parts, sum(map(sizes.__getitem__, parts))) for parts in self._early]

    def by_sizes(self, sizes: Sizes) -> tuple[Any, ...]:
        """The early values, where those may depend on nothing else."""
        if any(len(table.values) > 1 for table in self.early(sizes)):
            raise OverBudget(_UNFIT)
        return tuple(table.values[0] for table in self.early(sizes))

    def by_cards(self, hands: Array, kept: Array, sizes: Sizes) -> tuple[Array, list[tuple[Any, ...]]]:
        """[hand] -> the number of its early values, and those values. `kept` is [turn] -> whether that card stays."""
        tables, codes = self.early(sizes), []
        for parts, table in zip(self._early, tables, strict=True):
            if self._new in parts and len(table.values) > 1:
                raise OverBudget("is asked about the drawn cards apart from the kept ones")
            read = hands[np.where(kept, self._hand in parts, self._thrown in parts)]
            codes.append(table.codes.array.take(places_of(read, self._cards), mode="clip"))
        numbers, examples = numbered_rows([np.zeros(hands.shape[1], int), *codes])
        pairs = list(zip(tables, codes, strict=True))
        return numbers, [tuple(table.values[own[hand]] for table, own in pairs) for hand in examples]

    def values(self, early: Iterable[tuple[Any, ...]], final: tuple[Any, ...] = ()) -> list[Any]:
        """Of the roots."""
        views = zip([*self._early, self._final], [*early, final], strict=True)
        read = (zip(self._views.read.get(parts, ()), values, strict=True) for parts, values in views)
        return self._views.values(dict(flatten(read)), {}, 0)
