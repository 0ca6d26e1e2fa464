"""From nodes to diagrams.

Each node of a question gets a diagram, children first: a tally is a running sum, and a function is the product of its
children's diagrams with new values at the ends. The conditions are folded into one more diagram, the filter, in
which a hand that fails leads to the dead vertex. The key's diagram, times the filter, is what is counted.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, TypeGuard

from handquery.basics.trees import bottom_up
from handquery.engine.diagrams.counting import CountedDiagram
from handquery.engine.diagrams.diagram import DEAD, Diagram, constant, on_one_graph, reduced
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.melds.building import diagram_of
from handquery.engine.diagrams.product import Product, TooWide, joint_columns
from handquery.engine.diagrams.sums import Operand, Sum, bounds_of, is_summand, reads_of, sum_of_summands
from handquery.engine.diagrams.symmetry import are_interchangeable, rearrangements
from handquery.engine.limits.budget import Budget
from handquery.engine.limits.refusals import Cause
from handquery.engine.probing.prober import Prober
from handquery.errors import QueryError
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Apply, Call, Constant, Fold, Node, Tally, Unmatched
from handquery.expressions.lowered.values import Failure, lenient, of_array, results_of

# A product is first tried alone, since constraints multiply its vertices. Past these widths they prune more than that.
_WIDEST_WITHOUT_SIZES = 200
_WIDEST_WITHOUT_FILTER = 3_000
_WORTH_SORTING = 300  # vertices in a layer. Looking for symmetry in narrower ones makes small questions a fifth slower
# Interchangeable diagrams are walked together. Past so many operands or vertices, folding by pairs takes less memory.
_MOST_AT_ONCE, _WIDEST_INTERCHANGEABLE = 8, 50_000
_MOST_PATHS = 50_000  # in a sum whose totals are all worked out
_FILTER = Node()  # where the conditions so far are kept among the diagrams of the nodes
_PASSED = inf  # a filter's value is this, or the number of the first condition that raised


class Compiler:
    """Builds the diagrams of some nodes, each once, and drops each when nothing more needs it.

    With `only_counts`, the diagrams keep every count but no longer say which hand has which value.
    """

    def __init__(
        self, roots: Sequence[Node], layout: Layout, budget: Budget, prober: Prober, only_counts: bool
    ) -> None:
        self._layout, self._budget, self._prober, self._only_counts = layout, budget, prober, only_counts
        nodes = bottom_up(roots, prober.children_of)
        self._uses = Counter([*roots, *(child for node in nodes for child in prober.children_of(node))])
        self._unbuilt = {node for node in nodes if isinstance(node, Tally)}
        self._live: dict[Node, Diagram] = {_FILTER: constant(_PASSED)}
        self._conditions = 0
        self._slots = frozenset(range(len(layout.slots)))
        self._seen_by_readers: dict[Hashable, Diagram] = {}
        self._array_readers = {node.children[0]: node for node in nodes if _reads_arrays(node)}

    def keep(self, condition: Node, number: int) -> None:
        """Leave only the hands that pass. The conditions may come in any order: `number` says which guards which."""
        self._build(condition)
        if self._uses[condition] == 1 and self._live[_FILTER].steps and self._live[_FILTER].values[1:] == [_PASSED]:
            # Nothing else needs the hands that fail, so they are dropped before they can widen the product.
            verdicts = self._applied(_unless_false, [condition])
            self._live[condition] = replace(verdicts, bounds=verdicts.bounds | {("condition", number)})
        passed = self._applied(lenient(partial(_after, number)), [_FILTER, condition])
        self._conditions += 1
        self._live[_FILTER] = replace(passed, bounds=passed.bounds & self._slots | {("filter", self._conditions)})
        self._release(condition)

    def counted(self, key: Node) -> CountedDiagram:
        """How many of the hands that are left give each value of the key."""
        self._build(key)
        is_unfiltered = not self._conditions
        diagram = self._live[key] if is_unfiltered else self._applied(_unless_failed, [_FILTER, key])
        self._live = {key: diagram}
        if missing := self._sizes(self._slots - diagram.bounds):
            product = Product([self._ready(key), *missing], self._layout, self._budget)
            diagram = product.diagram.valued(product.values(0))
        return CountedDiagram(diagram, self._layout)

    def _build(self, root: Node) -> None:
        for node in bottom_up([root], self._still_to_build):
            if node not in self._live:
                self._live[node] = self._diagram(node)
                self._unbuilt.discard(node)
                if not isinstance(node, Fold):
                    self._release(*self._prober.children_of(node))

    def _still_to_build(self, node: Node) -> tuple[Node, ...]:
        return () if node in self._live or isinstance(node, Unmatched) else self._prober.children_of(node)

    def _diagram(self, node: Node) -> Diagram:
        if isinstance(node, Constant):
            return constant(node.value)
        if isinstance(node, Tally):
            return self._added_up(self._layout.sum_of(node), self._array_reader(node))
        if isinstance(node, Call):
            return self._probed(node)
        if isinstance(node, Unmatched):
            return diagram_of(node, self._layout, self._budget)
        assert isinstance(node, Apply)
        if isinstance(node, Fold):
            return self._folded(node)
        diagram = self._applied(node.function, node.children)
        if node.has_function and any(isinstance(value, Iterator) for value in diagram.values):
            raise QueryError("A function returned a generator, which can be read only once. Wrap it in tuple(...).")
        return diagram

    def _added_up(self, total: Sum, reader: Apply | None) -> Diagram:
        if len(total.steps) == 1:
            return total.as_seen_by(None)
        if reader and total.paths <= _MOST_PATHS:
            return self._as_seen_by(reader, total)
        product = self._product([total])
        return replace(product.diagram, values=[DEAD, *product.values(0)])

    def _array_reader(self, node: Node) -> Apply | None:
        """The function that alone reads the node, if it can take all of its values as one array."""
        return self._array_readers.get(node) if self._uses[node] == 1 else None

    def _as_seen_by(self, reader: Apply, total: Sum) -> Diagram:
        """Spades and hearts give the same tables under other columns, so those are built once."""
        function, constants = of_array(reader.function), [each.value for each in _constants(reader)]
        contents = function, reader.children[1:], total.contents()
        if contents not in self._seen_by_readers:
            self._seen_by_readers[contents] = total.as_seen_by(lambda totals: function(totals, *constants))
        return self._seen_by_readers[contents].under(joint_columns([total], self._layout))

    def _folded(self, node: Fold) -> Diagram:
        """Two at a time, reducing as we go. Where order is free, those that end first come first."""
        children = list(node.children)
        if node.commutes:
            children.sort(key=lambda child: max(self._live[child].steps, default=-1))
        so_far, *later = children
        is_sum = node.function is primitives.add
        if len(summands := [child for child in children if is_sum and is_summand(self._live[child])]) > 1:
            so_far, later = node, [child for child in children if child not in summands]
            total = sum_of_summands([self._live[child] for child in summands])
            self._live[node] = self._added_up(total, None if later else self._array_reader(node))
            self._release(*summands)
        elif (together := self._folded_by_symmetry(node)) is not None:
            self._release(*children)
            return together
        for child in later:
            self._live[node] = self._applied(node.function, [so_far, child])
            self._release(*([child] if so_far is node else [so_far, child]))
            so_far = node
        return self._live[node]

    def _folded_by_symmetry(self, node: Fold) -> Diagram | None:
        """One walk of all the operands, if they are interchangeable: see `symmetry`."""
        graphs = {id(self._live[child].steps) for child in node.children if len(self._live[child].steps) > 1}
        if not (self._only_counts and node.commutes and len(graphs) > 2 and len(node.children) <= _MOST_AT_ONCE):
            return None
        operands = [self._ready(child) for child in node.children]
        others = self._all_but(*[child for child in node.children if self._uses[child] == 1])
        with suppress(TooWide):
            if are_interchangeable(operands, others, self._layout):
                return self._walked_together(node, self._sized_alike(operands))
        return None

    def _sized_alike(self, operands: list[Diagram]) -> list[Diagram]:
        """Interchangeable diagrams, with the sizes built in.

        That merges the vertices that have too few cards to come.
        """
        if not (sizes := self._sizes(_unbounded(operands))):
            return operands
        product = Product([operands[0], *sizes], self._layout, self._budget, _WIDEST_INTERCHANGEABLE)
        first = reduced(product.diagram.valued(product.values(0)), {})
        return [first.under(joint_columns([each, *sizes], self._layout)) for each in operands]

    def _walked_together(self, node: Fold, operands: list[Diagram]) -> Diagram:
        sizes = self._sizes(_unbounded(operands))
        product = Product([*operands, *sizes], self._layout, self._budget, _WIDEST_INTERCHANGEABLE, len(operands))
        values = product.values(0)
        for i in range(1, len(operands)):
            values = results_of(node.function, [values, product.values(i)])
        return product.diagram.valued(values)

    def _applied(self, function: Callable[..., Any], nodes: Sequence[Node]) -> Diagram:
        operands = [self._live[node] for node in nodes]
        if len({id(each) for each in operands if each.steps}) <= 1:
            # New values for the same graph. It is reduced when it is next needed, so a chain of these costs one pass.
            diagram, columns = on_one_graph(operands)
        else:
            product = self._product([self._ready(node) for node in nodes])
            diagram, columns = product.diagram, [product.values(i) for i in range(len(nodes))]
        return diagram.valued(results_of(function, columns))

    def _probed(self, node: Call) -> Diagram:
        features = [self._ready(feature) for feature in (*self._prober.children_of(node), _FILTER)]
        sizes = self._sizes(self._slots - bounds_of(features))
        try:
            classes = Product([*features, *sizes], self._layout, self._budget, self._prober.widest(node)).diagram
        except TooWide:
            self._prober.refuse(node, Cause("tells apart too many classes of hands"))
        return classes.valued(self._prober.results(node, CountedDiagram(classes, self._layout)))

    def _product(self, operands: list[Operand]) -> Product:
        """The product, with as few constraints joined in as will keep it narrow."""
        self._budget.held = sum(diagram.nbytes for diagram in self._live.values())
        unbounded, passed = _unbounded(operands), self._live[_FILTER]
        if unbounded:
            with suppress(TooWide):
                return Product(operands, self._layout, self._budget, _WIDEST_WITHOUT_SIZES)
        may_filter = passed.steps and ("filter", self._conditions) not in bounds_of(operands)
        widest = max(_WIDEST_WITHOUT_FILTER, 4 * passed.width) if may_filter else inf
        with suppress(TooWide):
            return Product([*operands, *self._sizes(unbounded)], self._layout, self._budget, widest)
        constraints = [self._ready(_FILTER), *self._sizes(unbounded - passed.bounds)]
        return Product([*operands, *constraints], self._layout, self._budget)

    def _sizes(self, slots: frozenset[int]) -> list[Diagram]:
        return list(map(self._layout.size_of, sorted(slots)))

    def _ready(self, node: Node) -> Diagram:
        """The node's diagram, reduced."""
        diagram = self._live[node]
        if not diagram.is_reduced:
            may_sort = self._only_counts and diagram.width >= _WORTH_SORTING
            rearrange = rearrangements(diagram, self._all_but(node), self._layout) if may_sort else {}
            diagram = self._live[node] = reduced(diagram, rearrange)
        return diagram

    def _all_but(self, *nodes: Node) -> Iterator[Operand]:
        yield from (diagram for other, diagram in self._live.items() if other not in nodes)
        yield from map(self._layout.sum_of, self._unbuilt)
        yield from self._sizes(self._slots)

    def _release(self, *nodes: Node) -> None:
        for node in nodes:
            self._uses[node] -= 1
            if not self._uses[node]:
                self._live.pop(node, None)
                self._unbuilt.discard(node)


def _constants(node: Apply) -> list[Constant]:
    return [child for child in node.children[1:] if isinstance(child, Constant)]


def _reads_arrays(node: Node) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and bool(of_array(node.function)) and len(_constants(node)) == len(node.children) - 1


def _unbounded(operands: Sequence[Operand]) -> frozenset[int]:
    """The slots that they read, but that none of them holds to its size."""
    return reads_of(operands) - bounds_of(operands)


def _after(number: int, first_to_raise: float, verdict: Any) -> Any:
    """The filter's value once the condition of that number has given its verdict."""
    if first_to_raise < number:
        return first_to_raise
    if type(verdict) is Failure:
        return number
    return first_to_raise if verdict else DEAD


@lenient
def _unless_false(verdict: Any) -> Any:
    return verdict if type(verdict) is Failure or verdict else DEAD


@lenient
def _unless_failed(first_to_raise: float, value: Any) -> Any:
    return value if first_to_raise == _PASSED else Failure(RuntimeError("a condition raised"))
