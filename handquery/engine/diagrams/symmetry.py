"""Merging vertices that differ only by a renaming, such as of suits, when hands are counted but not listed.

Where the rest of a question cannot tell some choices apart, and they are equally likely, it does not matter to any
count which of them leads to which vertex. Sorting their edges makes the vertices that mirror each other equal.

Here a layer gives a spade or a heart. Vertex 1 needs the spade to reach vertex 2, and vertex 2 needs the heart. If
nothing else tells the two suits apart, their rows become the same, and reducing will merge them:

>>> from handquery.engine.diagrams.diagram import as_columns
>>> step = Step(as_columns(["spade", "heart"])[0], np.array([[0, 0], [1, 2], [2, 1]], np.int32), width=3)
>>> _sorted_within(as_columns(["a card", "a card"])[0], step).table.tolist()
[[0, 0], [1, 2], [1, 2]]

That merges vertices once they are built. If a question asks the same of each suit and takes the best, they need never
be built: the suits' diagrams are then interchangeable, and the walk keeps their vertices sorted, so that three spades
with a heart are the same vertex as three hearts with a spade. For that the suits must be met fairly, as the two here
are:

>>> a_card, spade, heart = (as_columns(row)[0] for row in ([0, 0], [1, 0], [0, 1]))
>>> _is_fair(a_card, spade, heart), _is_fair(spade, spade, heart)
(True, False)
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import starmap

import numpy as np
from more_itertools import all_equal

from handquery.basics.integers import Array
from handquery.engine.diagrams.diagram import Columns, Diagram, Step, by_choice
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.sums import Operand
from handquery.engine.diagrams.tables import different_rows
from handquery.expressions.lowered.values import identity


def rearrangements(diagram: Diagram, others: Iterable[Operand], layout: Layout) -> dict[int, Callable[[Step], Step]]:
    """For each layer where the diagram sees a difference that none of the others do, a way to sort its edges."""
    found: dict[int, Callable[[Step], Step]] = {}
    for layer, (alike, picks_of_others) in _seen_by(others, diagram.steps, layout).items():
        _, picks_with_ours = layout.joint(alike, diagram.steps[layer].columns)
        if picks_with_ours.shape[1] > picks_of_others.shape[1]:
            found[layer] = partial(_sorted_within, alike)
    return found


def are_interchangeable(diagrams: Sequence[Diagram], others: Iterable[Operand], layout: Layout) -> bool:
    """Whether they are one diagram under other columns, and no count would change if any two swapped their vertices."""
    if not all_equal(map(_without_columns, diagrams)):
        return False
    seen = _seen_by(others, diagrams[0].steps, layout)
    kinds_of_layer = {(alike, *[each.steps[layer].columns for each in diagrams]) for layer, (alike, _) in seen.items()}
    return all(starmap(_is_fair, kinds_of_layer))


def _without_columns(diagram: Diagram) -> object:
    tables = [(layer, step.table.shape, step.table.tobytes()) for layer, step in diagram.steps.items()]
    return tables, list(map(identity, diagram.values)), diagram.reads, diagram.bounds


def _is_fair(alike: Columns, *columns: Columns) -> bool:
    """Whether, among choices that are alike, every order of the same columns is as frequent."""
    groups, first, *rest = (by_choice(each).tolist() for each in (alike, *columns))
    # One swap and one rotation make every order.
    orders = [first, *rest], [rest[0], first, *rest[1:]], [*rest, first]
    return all_equal(sorted(zip(groups, *order, strict=True)) for order in orders)


def _seen_by(others: Iterable[Operand], layers: Iterable[int], layout: Layout) -> dict[int, tuple[Columns, Array]]:
    """For each layer, the groups of choices that are equally likely and that none of the others tell apart."""
    seen = {layer: {layout.layers[layer].choices.by_ways} for layer in layers}
    for other in others:
        for layer in other.steps.keys() & seen.keys():
            seen[layer].add(other.steps[layer].columns)
    return {layer: layout.joint(*sorted(columns)) for layer, columns in seen.items()}


def _sorted_within(alike: Columns, step: Step) -> Step:
    """The step, with each vertex's edges sorted within each group of choices that are alike."""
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
