"""A cache of tables. The diagrams for spades and for hearts have the same tables, under other columns."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from handquery.engine.diagrams.diagram import Diagram, columns_of, reduced

T = TypeVar("T")

LARGEST = 50_000  # tables with more edges are not compared
_SHARE_OF_MEMORY = 64


class TableMemo:
    """Results by the contents of the tables that they were made from, for as long as one question is compiled."""

    def __init__(self, max_memory: int) -> None:
        self._results: dict[Hashable, Any] = {}
        self._room, self.nbytes = max_memory // _SHARE_OF_MEMORY, 0

    def once(self, contents: Hashable | None, make: Callable[[], T], size: Callable[[T], int]) -> T:
        if contents is None:
            return make()
        if (result := self._results.get(contents)) is None:
            result = make()
            if self.nbytes + size(result) <= self._room:
                self._results[contents] = result
                self.nbytes += size(result)
        return result

    def reduced(self, diagram: Diagram) -> Diagram:
        steps = diagram.steps.values()
        if len(steps) < 3 or len(diagram.values) < 3 or any(step.table.size > LARGEST for step in steps):
            return reduced(diagram, {})
        contents = (diagram.ends.tobytes(), *[(step.table.shape, step.contents()) for step in steps])
        shared = self.once(contents, lambda: reduced(diagram, {}), lambda result: result.nbytes + diagram.nbytes)
        own = shared.under(columns_of(diagram.steps))
        return replace(own, values=diagram.values, reads=diagram.reads, bounds=diagram.bounds)
