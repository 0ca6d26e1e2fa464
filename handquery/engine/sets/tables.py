"""A question laid out as tables of sets: its views, their values, and the rows to go through."""

from collections.abc import Callable
from functools import partial, reduce
from math import prod
from typing import Any, TypeVar

from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.question import Question
from handquery.engine.scan.workers import number_of, over_ranges
from handquery.engine.sets.seating import Seating
from handquery.engine.sets.shared import Renamings, Shared
from handquery.engine.sets.sweep import Look, Sweep
from handquery.engine.sets.values import ViewTable, cost_of_calls, ranks_of
from handquery.engine.sets.views import Parts, Views
from handquery.expressions.lowered.nodes import Node

T = TypeVar("T")
_SETS_IN_A_BLOCK = 3_000_000
_MOST_CLASSES = 4_000_000
_MOST_RENAMINGS = 24
_SETS_AN_EDGE = 3  # to unroll a diagram


class Tables:
    def __init__(self, question: Question, views: Views, seating: Seating, budget: Budget) -> None:
        self.views, self.seating, self._workers = views, seating, question.workers
        self._check_fits(budget)
        tables = {
            parts: ViewTable(question, parts, seating.size(parts), [*read, *self._paired(parts)], budget)
            for parts, read in views.read.items()
        }
        self.renamings = Renamings(
            question.space.pool, lambda swap: bool(seating.shared) and all(t.is_kept_by(swap) for t in tables.values())
        )
        columns = [tables[views.parts[node]].column(node) for node in views.pair]
        self._ranks = dict(zip(views.pair, ranks_of(columns), strict=True))
        self.compared_values = max((int(ranks.max()) + 1 for ranks in self._ranks.values()), default=0)
        in_order = sorted(tables, key=lambda parts: parts not in [views.parts[node] for node in views.pair[:1]])
        own, self._own = self._looks([(p, tables[p]) for p in in_order if not p & seating.hidden], seating.inner)
        hidden, self._hidden = self._looks([(p, tables[p]) for p in in_order if p & seating.hidden], seating.hidden)
        classes = prod(map(len, self._own)), prod(map(len, self._hidden))
        self.sweep = Sweep(
            seating.cards, seating.size(seating.inner), seating.size(seating.hidden), own, hidden, *classes
        )
        if prod(classes) > _MOST_CLASSES:
            raise OverBudget("finds too many combinations of the parts' values")

    def _paired(self, parts: Parts) -> list[Node]:
        return [node for node in self.views.pair if self.views.parts[node] == parts]

    def _check_fits(self, budget: Budget) -> None:
        seating = self.seating
        called = [p for p, read in self.views.read.items() if any(n.has_call for n in (*read, *self._paired(p)))]
        sets = sum(map(seating.sets, self.views.read))
        least = seating.rows // _MOST_RENAMINGS * seating.cost_of_a_row + sets // _SETS_AN_EDGE
        budget.expect(int(least) + cost_of_calls(sum(map(seating.sets, called))))
        budget.held += 3 * sets
        budget.spend(0)

    def _looks(self, tables: list[tuple[Parts, ViewTable]], group: Parts) -> tuple[list[Look], list[list[Any]]]:
        """With each view's classes. The joint class is a number with a digit for each view."""
        looks, classes = list[Look](), list[list[Any]]()
        for parts, table in tables:
            compared = next(iter(self._paired(parts)), None)
            numbers, own = table.classes(self.views.read[parts], compared)
            shared = [place for place, each in enumerate(self.seating.shared) if each <= parts]
            unit = min(prod(map(len, classes)), _MOST_CLASSES // len(own))
            ranks = self._ranks[compared] if compared else None
            looks.append(Look(table.codes, shared, group <= parts, numbers * unit, ranks))
            classes.append([(read, {compared: mark}) for read, mark in own])
        return looks, classes

    def values(self, own_class: int, hidden_class: int, relation: int, chosen: dict[Node, int]) -> list[Any]:
        """Of the roots. With hidden sets, the relation says whether the hidden value is lower, equal or higher."""
        known, marks = dict[Node, Any](chosen), dict[Node, Any]()
        for number, classes in (own_class, self._own), (hidden_class, self._hidden):
            for own in classes:
                number, digit = divmod(number, len(own))
                known, marks = known | own[digit][0], marks | own[digit][1]
        is_second_hidden = any(self.views.parts[node] & self.seating.hidden for node in self.views.pair[1:])
        return self.views.values(known, marks, 2 - relation if is_second_hidden else relation)

    def added_up(self, of_block: Callable[[Shared], T], plus: Callable[[T, T], T], columns: int, budget: Budget) -> T:
        """Over all the rows, a block at a time. Each inner set has so many columns."""
        seating, sweep, renamings = self.seating, self.sweep, len(self.renamings.all)
        in_a_row = max(seating.sets(seating.inner), seating.sets(seating.hidden), 50)
        wider = max(1, (columns + 3 * sweep.hidden_classes) / 10)
        rows = max(1, int(_SETS_IN_A_BLOCK / in_a_row / wider))
        subsets = sum(seating.sets(parts) * 2 ** seating.size(parts) for parts in (seating.inner, seating.hidden))
        memory = min(rows, seating.rows) * in_a_row * int(150 * wider) + 5 * subsets * bool(seating.hidden)
        budget.spend(
            int(seating.rows // renamings * seating.cost_of_a_row * wider), memory + 60 * seating.rows // renamings
        )
        shared = self.renamings.shared(tuple(map(seating.size, seating.shared)))
        total, workers = len(shared.weights), number_of(self._workers)
        step = rows if workers == 1 else max(rows, -(-total // (2 * workers)))
        ranges = [(start, min(total, start + step)) for start in range(0, total, step)]
        progress.begin("going through the tables", "rows", total)
        return reduce(
            plus, over_ranges(partial(_in_blocks, of_block, plus, shared, rows), ranges, min(workers, len(ranges)))
        )

    @property
    def summary(self) -> str:
        sets = ", ".join(f"{self.seating.sets(parts):,} for {' + '.join(sorted(parts))}" for parts in self.views.read)
        return f"A table of the sets of cards ({sets})"


def _in_blocks(
    of_block: Callable[[Shared], T], plus: Callable[[T, T], T], shared: Shared, rows: int, start: int, stop: int
) -> T:
    return reduce(
        plus, (of_block(shared.take(slice(first, min(stop, first + rows)))) for first in range(start, stop, rows))
    )
