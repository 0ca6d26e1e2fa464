"""The games that `by_subsets` can solve: a hand, a discard from it, and a draw whose size follows from the discard's.

Every node of the question must then be one of two kinds, or a function of such nodes:

late    It reads the kept and the drawn cards together, and so is a function of the final hand.
early   It reads the kept or the thrown cards, or only how many cards some part has.

The objective's early nodes may read no more than sizes.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from more_itertools import all_equal

from handquery.basics.integers import Array, numbered_rows
from handquery.basics.trees import bottom_up
from handquery.cards.hand import Hand
from handquery.engine.arrays.lookup import Column
from handquery.engine.arrays.program import Program
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.process import checked_against
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question
from handquery.engine.sets.one_discard import with_one_discard
from handquery.engine.sets.values import ViewTable
from handquery.expressions.lowered.evaluate import Evaluator
from handquery.expressions.lowered.nodes import (
    Apply,
    Constant,
    Node,
    Tally,
    children_of,
    conjunction,
    parts_read_by,
    values_of,
)
from handquery.expressions.lowered.values import Numbering, result_of, value_or_raise

_NODES_AN_EDGE, _COST_OF_A_CALL = 12, 60


class Split:
    """Some roots, as functions of the largest nodes under them that are wholly early or wholly late."""

    def __init__(self, roots: Sequence[Node], early: set[Node], late: set[Node]) -> None:
        self._roots = roots
        early, late = early - late, late - early  # a node that is both reads no card
        self._nodes = bottom_up(roots, lambda node: () if node in early or node in late else node.children)
        self.early, self.late = (tuple(node for node in self._nodes if node in kind) for kind in (early, late))
        self.is_whole = all(isinstance(node, Apply | Constant) or node in early or node in late for node in self._nodes)

    def values(self, early: Sequence[Any], late: Sequence[Any]) -> list[Any]:
        found = values_of(self._nodes, dict(zip((*self.early, *self.late), (*early, *late), strict=True)))
        return [found[root] for root in self._roots]

    def value(self, early: Sequence[Any], late: Sequence[Any]) -> Any:
        return self.values(early, late)[0]


class Redraw:
    def __init__(self, question: Question, game: PlayedDeal, parts: Sequence[str], held: int) -> None:
        assert question.goal
        self.game, self._question, self._givens = game, question, question.goal.givens
        (self._hand, self._thrown, self._new), self.held, self.cards = parts, held, len(game.space.pool)
        verdict = conjunction(question.conditions.values())
        self.objective = self._split([question.goal.objective], early_parts=set())
        self.asked = self._split([verdict, question.key], early_parts={self._hand, self._thrown})
        self._programs: dict[tuple[Node, int], Program | Evaluator] = {}
        self._finals: dict[tuple[tuple[Node, ...], int], tuple[list[Any], Array]] = {}
        self._early = _Rows()

    @classmethod
    def of(cls, question: Question) -> "Redraw | None":
        game = with_one_discard(question)
        parts = [name for name, part in game.parts.items() if not isinstance(part, Hand)] if game else []
        if not game or len(parts) != 3 or parts[1] not in game.discards or game.anew:
            return None
        held = game.parts[parts[0]]
        if not isinstance(held, int) or not held or game.discards[parts[1]].parts != (parts[0],):
            return None
        redraw, rules = cls(question, game, parts, held), bottom_up(question.rules.values(), children_of)
        reads_sizes = all(isinstance(node, Apply | Constant) or redraw._is_a_size(node) for node in rules)
        return redraw if reads_sizes and redraw.objective.is_whole and redraw.asked.is_whole else None

    def _is_a_size(self, node: Node) -> bool:
        kinds = self._question.scope.binding.kinds_left
        return isinstance(node, Tally) and len(node.weights) == kinds and all_equal(node.weights.values())

    def _split(self, roots: Sequence[Node], early_parts: set[str]) -> Split:
        early, late = set[Node](), set[Node]()
        for node in bottom_up(roots, children_of):
            if isinstance(node, Apply | Constant):
                for kind in early, late:
                    kind.update([node] if kind.issuperset(node.children) else [])
            elif (parts := self._parts_read(node)) == {self._hand, self._new}:
                late.add(node)
            elif parts <= early_parts or self._is_a_size(node):
                early.add(node)
        return Split(roots, early, late)

    def _parts_read(self, node: Node) -> set[str]:
        return set(parts_read_by(node, self.game.parts)) - self.game.space.known.keys()

    @cached_property
    def final_sizes(self) -> dict[int, int]:
        """By each number of cards that may be kept."""
        sizes, rule = {}, self._question.rules.get(self._new)
        for thrown in self.game.discards[self._thrown].allowed(self.held):
            batch = self._batch(np.arange(self.held)[:, None], 2 ** (self.held - thrown) - 1, drawn=0)
            size = value_or_raise(self._column(rule, batch).tolist()[0]) if rule else self.game.parts[self._new]
            sizes[self.held - thrown] = self.held - thrown + checked_against(self.cards - self.held, size, self._new)
        return sizes

    def by_size(self, kept: int) -> list[Any]:
        """The values of the objective's early nodes."""
        batch = self._batch(np.arange(self.held)[:, None], 2**kept - 1, self.final_sizes[kept] - kept)
        return [self._column(node, batch).tolist()[0] for node in self.objective.early]

    def meeting_the_givens(self, hands: Array, budget: Budget) -> Array:
        rows = np.arange(hands.shape[1])
        for given in self._givens:
            if len(rows):
                verdicts = self._column(given, Batch(len(rows), {self._hand: hands.take(rows, 1)}), budget)
                rows = rows[verdicts.where(value_or_raise)]
        return rows

    def early(self, hands: Array, mask: int, budget: Budget) -> Array:
        """For each hand, the place in `early_values` of what the question reads if those of its cards are kept."""
        batch = self._batch(hands, mask, self.final_sizes[mask.bit_count()] - mask.bit_count())
        return self._early.numbered([self._column(node, batch, budget) for node in self.asked.early], batch.rows)

    @property
    def early_values(self) -> list[Any]:
        return self._early.values

    def of_final_hands(self, nodes: tuple[Node, ...], size: int, budget: Budget) -> tuple[list[Any], Array]:
        """The different values of these nodes, and for each final hand the place of its own."""
        if (nodes, size) not in self._finals:
            table = ViewTable(self._question, frozenset([self._hand, self._new]), size, nodes, budget)
            self._finals[nodes, size] = table.values, table.codes.array
        return self._finals[nodes, size]

    def _batch(self, hands: Array, mask: int, drawn: int) -> Batch:
        """The drawn cards are stand-ins, of which only the number may be read."""
        is_kept = np.array([mask >> turn & 1 for turn in range(len(hands))], bool)
        new = np.zeros((drawn, hands.shape[1]), np.intp)
        return Batch(hands.shape[1], {self._hand: hands[is_kept], self._thrown: hands[~is_kept], self._new: new})

    def _column(self, node: Node, batch: Batch, budget: Budget | None = None) -> Column:
        cards = max(1, sum(map(len, batch.places.values())))
        if (node, cards) not in self._programs:
            sizes = {self._hand: cards, self._thrown: cards, self._new: cards}
            self._programs[node, cards] = Evaluator(node) if node.has_call else Program(node, self.game.space, sizes)
        program = self._programs[node, cards]
        if isinstance(program, Program):
            calls, column = program.calls, program.column_of(batch)
            work = batch.rows * len(bottom_up([node], children_of)) // _NODES_AN_EDGE
            work += _COST_OF_A_CALL * max(0, program.calls - calls)
        else:
            values = Numbering()
            codes = [values.number(result_of(program, [item])) for item in self.game.each_item(batch)]
            column, work = Column(np.array(codes), values.all), batch.rows * _COST_OF_A_CALL
        if budget:
            budget.spend(work)
        return column


class _Rows:
    """The different rows of values that have been met, each with a number."""

    def __init__(self) -> None:
        self._numbering, self._numbers = Numbering(), dict[tuple[int, ...], int]()
        self.values: list[Any] = []

    def numbered(self, columns: Sequence[Column], rows: int) -> Array:
        places, examples = numbered_rows([np.zeros(rows, int), *(column.codes for column in columns)])
        listed = [Column(column.codes.take(examples), column.values).tolist() for column in columns]
        different = list(zip(*listed, strict=True)) or [()]
        return np.array(list(map(self._number, different)), np.int32).take(places)

    def _number(self, row: tuple[Any, ...]) -> int:
        number = self._numbers.setdefault(tuple(map(self._numbering.number, row)), len(self.values))
        if number == len(self.values):
            self.values.append(row)
        return number
