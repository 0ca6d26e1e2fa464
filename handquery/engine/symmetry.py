"""Merging nodes that differ only by a renaming, such as of suits, when hands are counted but not listed.

Where the rest of a question cannot tell some choices apart, and they are equally likely, it does not matter to any
count which of them leads to which node. Sorting their edges makes the nodes that mirror each other equal.

Here a layer gives a spade or a heart. Node 1 needs the spade to reach node 2, and node 2 needs the heart. If nothing
else tells the two suits apart, their rows become the same, and reducing will merge them:

>>> from handquery.engine.diagram import as_columns
>>> step = Step(as_columns(["spade", "heart"])[0], np.array([[0, 0], [1, 2], [2, 1]], np.int32), width=3)
>>> _sorted_within(as_columns(["a card", "a card"])[0], step).table.tolist()
[[0, 0], [1, 2], [1, 2]]
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from handquery.engine.diagram import Columns, Diagram, Step, by_choice
from handquery.engine.layout import Layout
from handquery.engine.product import Operand
from handquery.engine.tables import different_rows


def rearrangements(diagram: Diagram, others: Iterable[Operand], layout: Layout) -> dict[int, Callable[[Step], Step]]:
    """For each layer where the diagram sees a difference that none of the others do, a way to sort its edges."""
    seen = {layer: {layout.layers[layer].choices.by_ways} for layer in diagram.steps}
    for other in others:
        for layer, step in other.steps.items():
            if layer in seen:
                seen[layer].add(step.columns)
    found: dict[int, Callable[[Step], Step]] = {}
    for layer, columns in seen.items():
        alike, picks_of_others = layout.joint(*sorted(columns))
        _, picks_with_ours = layout.joint(alike, diagram.steps[layer].columns)
        if picks_with_ours.shape[1] > picks_of_others.shape[1]:
            found[layer] = partial(_sorted_within, alike)
    return found


def _sorted_within(alike: Columns, step: Step) -> Step:
    """The step, with each node's edges sorted within each group of choices that are alike."""
    groups = by_choice(alike)
    order = groups.argsort(kind="stable")
    table = step.table.take(by_choice(step.columns).take(order), 1)  # a column for each choice, group by group
    # Lifting each group above the one before lets one sort of the whole row sort every group.
    dtype = np.int32 if len(groups) * step.width < 2**31 else np.int64
    lift = groups.take(order).astype(dtype) * step.width
    table = table + lift
    table.sort(axis=1)
    table -= lift
    transposed, merged = different_rows(table.T.astype(np.int32), step.width)  # equal columns become one again
    columns = order.argsort() if merged is None else merged.take(order.argsort())
    return Step(columns.astype(np.int32).tobytes(), np.ascontiguousarray(transposed.T), step.width)
