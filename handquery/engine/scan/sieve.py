"""The part of a query that can be evaluated over arrays. A user's function then sees only the rows that pass it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.basics.trees import bottom_up
from handquery.engine.arrays.program import Program
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Space
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.evaluate import may_draw_random_numbers
from handquery.expressions.lowered.nodes import (
    Chosen,
    Node,
    Running,
    Unmatched,
    children_of,
    conjuncts_of,
    nodes_within,
)
from handquery.expressions.lowered.values import Failure
from handquery.expressions.trees.tree import Tree, lower

# Work is counted as a diagram's is, in edges. An edge takes about as long as so many steps over an array's row.
_STEPS_AN_EDGE = 8
_COST_OF_A_WINDOWS_FUNCTION = 100
_COST_OF_MELDING = 800


class Sifted(NamedTuple):
    batch: Batch  # the rows that no condition has failed
    has_error: bool  # some condition raised for one of them, so all must be tried in order


def suits_arrays(node: Node) -> bool:
    nodes = bottom_up([node], children_of)
    return not node.has_call and not any(isinstance(each, Chosen) or may_draw_random_numbers(each) for each in nodes)


class Sieve:
    """`undecided` has the numbers of the conditions that must still be tried on each row that passes."""

    def __init__(self, dealt: Space | Process, conditions: Sequence[Tree], key: Tree | None) -> None:
        self._arguments = dealt, conditions, key
        scope, space = dealt.scope(one_by_one=False), dealt.space
        tests, self.undecided = [], []
        for number, node in enumerate(lower(condition, scope) for condition in conditions):
            if suits_arrays(node):
                tests.append(node)
            else:
                self.undecided.append(number)
                if sides := list(filter(suits_arrays, conjuncts_of(node))):
                    tests.append(scope.fold(primitives.both, sides))
        keys = [node for node in ([lower(key, scope)] if key else []) if suits_arrays(node)]
        self._tests = [Program(node, space) for node in tests]
        self._key = Program(keys[0], space) if keys else None
        self.cost = sum(cost_of(node, space) for node in (*tests, *keys))

    def __reduce__(self) -> tuple[Any, ...]:
        return Sieve, self._arguments

    @property
    def has_tests(self) -> bool:
        return bool(self._tests)

    @property
    def has_key(self) -> bool:
        return self._key is not None

    def sift(self, batch: Batch) -> Sifted:
        for test in self._tests:
            if batch.rows:
                verdicts = test.column_of(batch)
                if Failure in map(type, verdicts.present()[0]):
                    return Sifted(batch, has_error=True)  # a later condition must not hide the error
                batch = batch.take(verdicts.where(bool).nonzero()[0])
        return Sifted(batch, has_error=False)

    def frequencies(self, batch: Batch) -> list[tuple[Any, int]] | None:
        """Of the key's values. None if it cannot be evaluated here, or raises."""
        if self._key is None or not batch.rows:
            return None
        values, rows = self._key.column_of(batch).present()
        return None if Failure in map(type, values) else list(zip(values, _added_up(rows, batch.weights), strict=True))


def _added_up(groups: Array, weights: Array | None) -> list[int]:
    if weights is None:
        return np.bincount(groups).tolist()  # type: ignore[no-any-return]
    sums = np.zeros(groups.max() + 1, weights.dtype)
    np.add.at(sums, groups, weights)
    return sums.tolist()  # type: ignore[no-any-return]


def cost_of(root: Node, space: Space) -> float:
    """About how much work one row takes."""
    cards = min(len(space.pool), sum(space.sizes.values()))
    steps = cards
    for node in bottom_up([root], children_of):
        steps += max(1, len(node.children) - 1)
        if isinstance(node, Unmatched):
            steps += _COST_OF_MELDING * _STEPS_AN_EDGE
        if isinstance(node, Running):
            inner, width = nodes_within(node.window), node.folding.width
            of_window = len(inner) * 2 + width if width > 2 else 1
            if width > 2 and node.window.has_call:
                of_window = _COST_OF_A_WINDOWS_FUNCTION * _STEPS_AN_EDGE
            steps += of_window if node.folding.only else cards * (1 + of_window)
    return steps / _STEPS_AN_EDGE
