"""Merging nodes that differ only by a renaming, such as of suits, when hands are counted but not listed.

Where the rest of a question cannot tell some choices apart, and they are equally likely, it does not matter to any
count which of them leads to which node. Sorting their edges makes the nodes that mirror each other equal.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from handquery.engine.diagram import Columns, Diagram, Step, by_choice, different_rows
from handquery.engine.layout import Layout
from handquery.engine.product import Operand


def rearrangements(diagram: Diagram, others: Iterable[Operand], layout: Layout) -> dict[int, Callable[[Step], Step]]:
    """For each layer where the diagram sees a difference that none of the others do, a way to sort its edges."""
    seen = {layer: {layout.layers[layer].choices.by_ways} for layer in diagram.steps}
    for other in others:
        for layer, step in other.steps.items():
            if layer in seen:
                seen[layer].add(step.columns)
    found: dict[int, Callable[[Step], Step]] = {}
    for layer, columns in seen.items():
        alike, picks = layout.joint(*sorted(columns))
        if len(layout.joint(alike, diagram.steps[layer].columns)[1][0]) > len(picks[0]):
            found[layer] = partial(_sorted_within, alike)
    return found


def _sorted_within(alike: Columns, step: Step) -> Step:
    groups = by_choice(alike)
    order = groups.argsort(kind="stable")
    apart = groups.take(order).astype(np.int32 if len(groups) * step.width < 2**31 else np.int64) * step.width
    table = step.table.take(by_choice(step.columns).take(order), 1) + apart
    table.sort(axis=1)
    table -= apart
    turned, merged = different_rows(table.T.astype(np.int32), step.width)
    columns = order.argsort() if merged is None else merged.take(order.argsort())
    return Step(columns.astype(np.int32).tobytes(), np.ascontiguousarray(turned.T), step.width)
