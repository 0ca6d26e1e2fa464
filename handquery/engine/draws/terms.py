"""A question laid out in time: when each of its values is known, and so what must be remembered at each stage.

A sum or an `all_of` over many parts is regrouped by stage, ((a + b) + c) + d, so only one running value is kept.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

from toolz import groupby

from handquery.basics.trees import bottom_up
from handquery.expressions import primitives
from handquery.expressions.nodes import Apply, Call, Constant, Fold, Node, Running, Tally
from handquery.expressions.outcomes import identity

BEFORE_ALL = -1  # the stage at which a constant is known


class Stage(NamedTuple):
    parts: tuple[str, ...]
    size: int | Node  # a node gives the number of cards or, with `until`, says when to stop
    until: bool = False


@dataclass(eq=False)
class Term:
    node: Node
    done: int
    children: tuple["Term", ...] = ()
    stages: frozenset[int] = frozenset()  # if it is a leaf: those whose cards it reads
    members: tuple["Term", ...] = field(default=(), repr=False)  # if it commutes: all its operands, ungrouped

    @property
    def is_leaf(self) -> bool:
        return isinstance(self.node, Tally | Running)

    def is_finished_before(self, stage: int) -> bool:
        """Whether its value is then kept in a cell. A constant needs none."""
        return BEFORE_ALL < self.done < stage

    @property
    def commutes(self) -> bool:
        return bool(self.members)


class Terms:
    """`features_of` gives what a user's function reads, and `shown_to` the parts that it is shown."""

    def __init__(
        self,
        stages: Sequence[Stage],
        conditions: Sequence[Node],
        key: Node,
        features_of: Callable[[Node], Iterable[Node]],
        shown_to: Callable[[Call], Iterable[str]],
    ) -> None:
        self.stages, self._features_of, self._shown_to = stages, features_of, shown_to
        self._stage_of = {part: number for number, stage in enumerate(stages) for part in stage.parts}
        self._shared: dict[Hashable, Term] = {}
        self._of: dict[Node, Term] = {}
        verdict = Fold(primitives.both, (Constant(True), *conditions), commutes=True)
        rules = {number: stage.size for number, stage in enumerate(stages) if isinstance(stage.size, Node)}
        for node in bottom_up([verdict, key, *rules.values()], features_of):
            self._of[node] = self._term(node)
        self.verdict, self.key = self._of[verdict], self._of[key]
        self.rules = {number: self._of[rule] for number, rule in rules.items()}

    def roots(self, stage: int) -> list[Term]:
        return [self.verdict, self.key, *(rule for number, rule in self.rules.items() if number >= stage)]

    def needed(self, stage: int) -> list[Term]:
        """The terms that still matter at that stage, operands first."""
        return bottom_up(self.roots(stage), lambda term: () if term.is_finished_before(stage) else term.children)

    def remembered(self, stage: int) -> list[Term]:
        needed = self.needed(stage)
        return [
            term for term in needed if term.is_finished_before(stage) or (term.is_leaf and min(term.stages) <= stage)
        ]

    def _term(self, node: Node) -> Term:
        children = tuple(self._of[child] for child in self._features_of(node))
        if isinstance(node, Constant):
            return self._once((Constant, identity(node.value)), Term(node, BEFORE_ALL))
        if isinstance(node, Tally | Running):
            stages = frozenset(self._stage_of[part] for part in node.parts)
            key = (stages, frozenset(node.weights.items()), node.offset) if isinstance(node, Tally) else node
            return self._once(key, Term(node, max(stages), stages=stages))
        if isinstance(node, Call):
            shown = [self._stage_of[part] for part in self._shown_to(node) if part in self._stage_of]
            return Term(node, max(shown, default=BEFORE_ALL), children)
        assert isinstance(node, Apply)
        if node.commutes:
            return self._by_stage(node, children)
        if isinstance(node, Fold):
            return reduce(lambda left, right: self._applied(node, (left, right)), children)
        return self._applied(node, children)

    def _by_stage(self, node: Apply, children: Sequence[Term]) -> Term:
        def is_alike(term: Term) -> bool:
            return term.commutes and term.node.function is node.function  # type: ignore[attr-defined]

        members = [member for child in children for member in (child.members if is_alike(child) else [child])]
        so_far: list[Term] = []
        seen: list[Term] = []
        for _, group in sorted(groupby(lambda term: term.done, members).items()):
            seen += group
            operands = (*so_far, *group)
            so_far = [self._applied(node, operands, tuple(seen)) if len(operands) > 1 else operands[0]]
        return so_far[0]

    def _applied(self, node: Apply, children: tuple[Term, ...], members: tuple[Term, ...] = ()) -> Term:
        done = max((child.done for child in children), default=BEFORE_ALL)
        return self._once((id(node.function), children, bool(members)), Term(node, done, children, members=members))

    def _once(self, key: Any, term: Term) -> Term:
        return self._shared.setdefault(key, term)
