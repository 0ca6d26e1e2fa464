"""Questions that are said to treat the suits alike: proving it of their expressions, and suggesting `up_to_suits()`.

Exchange two suits in an expression's nodes, and compare their `signatures`. If those differ, a diagram counts the hands
on which the two do.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from handquery.basics.trees import fold_tree
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import in_figures
from handquery.engine.planning.plan import Plan
from handquery.engine.planning.planner import Aim, plan
from handquery.engine.symmetry.classes import Classes
from handquery.engine.symmetry.renamings import Suits
from handquery.engine.symmetry.signatures import Signatures
from handquery.engine.symmetry.trial import check_functions
from handquery.errors import QueryError, shorten
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.melding import Listed, Melding, MeldKind
from handquery.expressions.lowered.nodes import Apply, Call, Fold, Node, Running, Tally, Unmatched, children_of
from handquery.expressions.lowered.scope import Binding, Scope
from handquery.expressions.lowered.values import NOT_YET_KNOWN, Failure, lenient
from handquery.expressions.trees.tree import Kind, Spelling, Tree, lower


def check_expressions(suits: Suits, trees: Sequence[Tree], options: Options) -> None:
    """Of one key, or of conditions, which need be symmetric only together."""
    scope = suits.space.scope(one_by_one=False)
    node = scope.fold(primitives.both, [lower(tree, scope) for tree in trees])
    for swap in suits.swaps():
        if _is_kept_by(swap, node, scope):
            continue
        differs = Tree(
            _lower_differs,
            Spelling(("",)),
            Kind.CONDITION,
            tuple(trees),
            {"swap": swap},
            is_limited=False,
        )
        found = (
            None
            if node.has_call
            else plan(suits.space, [differs], None, Options(max_memory=options.max_memory), Aim.LIST)
        )
        written = shorten(", ".join(map(repr, trees)), 80)
        if not found or found.to_scan:
            raise QueryError(
                f"`{written}` names suits, and may tell them apart. Drop up_to_suits(), or treat all suits alike."
            )
        if found.count:
            raise QueryError(
                f"`{written}` tells suits apart: renaming them changes its value for {found.listing().at([0])[0]!r}. "
                "Drop up_to_suits(), or treat all suits alike."
            )


def _is_kept_by(swap: Mapping[str, str], node: Node, scope: Scope) -> bool:
    signatures, names = Signatures(trusts_functions=True), list(scope.stock.kinds)
    return signatures.of(node, names) == signatures.of(_swapped(node, swap, scope), names)


def _lower_differs(scope: Scope, nodes: list[Node], swap: Mapping[str, str]) -> Node:
    node = scope.fold(primitives.both, nodes)
    return scope.apply(_differ, node, _swapped(node, swap, scope))


@lenient
def _differ(one: Any, other: Any) -> Any:
    """An error is no difference: a condition may guard against it."""
    if one is NOT_YET_KNOWN or other is NOT_YET_KNOWN:
        return NOT_YET_KNOWN
    return Failure not in (type(one), type(other)) and bool(one != other)


def _swapped(root: Node, swap: Mapping[str, str], scope: Scope) -> Node:
    def names(old: frozenset[str] | None) -> frozenset[str] | None:
        return old and frozenset(swap.get(name, name) for name in old)

    def rebuilt(node: Node, children: list[Node]) -> Node:
        if isinstance(node, Tally):
            return scope.tally_of(
                node.parts, {swap.get(name, name): n for name, n in node.weights.items()}, node.offset
            )
        if isinstance(node, Running):
            window = _swapped(node.window, swap, Scope(scope.binding.window))
            return scope.running_over(node.parts, names(node.names), window, node.folding)
        if isinstance(node, Call) and node.view:
            view = node.view._replace(names=names(node.view.names))
            return Call(node.function, view, node.is_verdict, node.in_order, node.pieces)
        if isinstance(node, Unmatched):
            return Unmatched(node.melding, _swapped_counts(node.melding, children, swap, scope), node.cap)
        if isinstance(node, Fold):
            return Fold(node.function, tuple(children), node.commutes)
        return (
            Apply(node.function, tuple(children), node.has_function, node.commutes) if isinstance(node, Apply) else node
        )

    return fold_tree(root, children_of, rebuilt)


def _swapped_counts(melding: Melding, counts: list[Node], swap: Mapping[str, str], scope: Scope) -> tuple[Node, ...]:
    """If the melds and values treat the two suits alike, it makes no difference to put the counts back in order."""
    others = [melding.names.index(swap.get(name, name)) for name in melding.names]
    of_a_meld = Scope(Binding(scope.binding.deck, {"": None}))

    def is_symmetric(kind: MeldKind) -> bool:
        if isinstance(kind, Listed):
            return {tuple(sorted(others[card] for card in meld)) for meld in kind.melds} == kind.melds
        return _is_kept_by(swap, lower(kind.condition, of_a_meld), of_a_meld)  # type: ignore[attr-defined]

    is_alike = [melding.values[card] for card in others] == melding.values and all(map(is_symmetric, melding.kinds))
    return tuple(counts[card] for card in others) if is_alike else tuple(counts)


def advice_on_suits(found: Plan, conditions: Sequence[Tree], key: Tree | None, options: Options) -> str:
    """A way out, if the question seems to treat the suits alike and a scan of the classes would be allowed."""
    suits = Suits(found.space)
    fewest = found.space.total // suits.renamings
    if (
        options.engine == "scan"
        or found.space.look_alikes_once
        or 2 * fewest > found.count
        or fewest > options.max_scan
    ):
        return ""
    with suppress(Exception):  # whatever goes wrong here, it is no reason to give advice
        for trees in filter(None, [conditions, [key] if key else []]):
            check_expressions(suits, trees, options)
        classes = Classes(suits).total
        if classes <= options.max_scan and not check_functions(suits, found.listing(), conditions, key):
            return f"add .up_to_suits() if it treats all suits alike, which visits only {in_figures(classes)} classes"
    return ""
