"""A question laid out in time: when each of its values is known, and so what must be remembered at each stage.

A sum or an `all_of` over many parts is regrouped by stage, ((a + b) + c) + d, so only one running value is kept.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from math import ceil, inf
from typing import Any, NamedTuple

from toolz import groupby

from handquery.basics.trees import bottom_up
from handquery.engine.draws.needs import EXACT, NOTHING, Need, need_of_leaf, needs_of_operands, without_rewards
from handquery.engine.spaces.process import Returns
from handquery.expressions import primitives
from handquery.expressions.nodes import Apply, Call, Constant, Fold, Node, Running, Tally
from handquery.expressions.outcomes import identity

BEFORE_ALL = -1  # the stage at which a constant is known


class Stage(NamedTuple):
    parts: tuple[str, ...]
    size: int | Node  # a node gives the number of cards or, with `until`, says when to stop
    until: bool = False
    is_endless: bool = False  # it is dealt until a rule says stop, and the deck never runs out
    placed: Sequence[int] = ()  # if its cards are known: their places in the pool
    returns: Returns = {}  # what goes back just before it


@dataclass(eq=False)
class Term:
    node: Node
    done: int
    children: tuple["Term", ...] = ()
    stages: frozenset[int] = frozenset()  # if it is a leaf: those whose cards it reads
    members: tuple["Term", ...] = field(default=(), repr=False)  # if it commutes: all its operands, ungrouped
    need: Need = EXACT  # if it is a leaf: how much of its value is remembered

    @property
    def is_leaf(self) -> bool:
        return isinstance(self.node, Tally | Running)

    def is_finished_before(self, stage: int) -> bool:
        """Whether its value is then kept in a cell. A constant needs none."""
        return BEFORE_ALL < self.done < stage

    @property
    def commutes(self) -> bool:
        return bool(self.members)


@dataclass(eq=False)
class _Use:
    """A node, as a function that has some need of it sees it."""

    node: Node
    need: Need


class Terms:
    """`features_of` gives what a user's function reads, and `shown_to` the parts that it is shown.

    If it `forgets`, each count is remembered only as far as it is needed. If it `averages`, the key is a tuple, and
    only the mean and variance of its last value are wanted. What the cards of endless stages add to that is then
    `reward`.
    """

    def __init__(
        self,
        stages: Sequence[Stage],
        conditions: Sequence[Node],
        key: Node,
        features_of: Callable[[Node], Iterable[Node]],
        shown_to: Callable[[Call], Iterable[str]],
        *,
        forgets: bool = False,
        averages: bool = False,
    ) -> None:
        self.stages, self._features_of, self._shown_to, self._forgets = stages, features_of, shown_to, forgets
        self._stage_of = {part: number for number, stage in enumerate(stages) for part in stage.parts}
        self._shared: dict[Hashable, Term] = {}
        self._use = cache(_Use)
        self._operands = cache(self._uses_of_operands)
        self._of: dict[_Use, Term] = {}
        key, reward = self._without_rewards(key) if averages else (key, None)
        self.verdict = self._root(Fold(primitives.both, (Constant(True), *conditions), commutes=True))
        self.key, self.reward = self._root(key), self._root(reward, NOTHING) if reward else None
        self.rules = {n: self._root(stage.size) for n, stage in enumerate(stages) if isinstance(stage.size, Node)}

    def roots(self, stage: int) -> list[Term]:
        rules = [rule for number, rule in self.rules.items() if number >= stage]
        return [self.verdict, self.key, *rules, *([self.reward] if self.reward else [])]

    def needed(self, stage: int) -> list[Term]:
        """The terms that still matter at that stage, operands first."""
        return bottom_up(self.roots(stage), lambda term: () if term.is_finished_before(stage) else term.children)

    def remembered(self, stage: int) -> list[Term]:
        needed = self.needed(stage)
        return [
            term for term in needed if term.is_finished_before(stage) or (term.is_leaf and min(term.stages) <= stage)
        ]

    def _without_rewards(self, key: Node) -> tuple[Node, Node | None]:
        if not isinstance(key, Apply):
            return key, None
        endless = frozenset(part for stage in self.stages if stage.is_endless for part in stage.parts)
        rest, reward = without_rewards(key.children[-1], endless)
        return Apply(key.function, (*key.children[:-1], rest)), reward

    def _root(self, node: Node, need: Need = EXACT) -> Term:
        root = self._use(node, need)
        for use in bottom_up([root], lambda use: () if use in self._of else self._operands(use)):
            if use not in self._of:
                self._of[use] = self._term(use.node, use.need, tuple(self._of[each] for each in self._operands(use)))
        return self._of[root]

    def _uses_of_operands(self, use: _Use) -> list[_Use]:
        if self._forgets and isinstance(use.node, Apply):
            return list(map(self._use, use.node.children, needs_of_operands(use.node, use.need)))
        return [self._use(child, EXACT) for child in self._features_of(use.node)]

    def _leaf(self, node: Tally | Running, need: Need) -> Term:
        stages = frozenset(self._stage_of[part] for part in node.parts)
        if isinstance(node, Tally):
            key = stages, frozenset(node.weights.items()), node.offset, need
            return self._once(key, Term(node, max(stages), stages=stages, need=need))
        if need not in (EXACT, NOTHING):  # an order word has a cap of its own
            cap = min(max(1, ceil(max(0, need.high))), node.folding.cap or inf)
            capped = Running(node.parts, node.names, node.window, replace(node.folding, cap=int(cap)))
            return self._once(
                (node.parts, node.names, node.window, capped.folding), Term(capped, max(stages), stages=stages)
            )
        return self._once((node, need), Term(node, max(stages), stages=stages, need=need))

    def _term(self, node: Node, need: Need, children: tuple[Term, ...]) -> Term:
        if isinstance(node, Constant):
            return self._once((Constant, identity(node.value)), Term(node, BEFORE_ALL))
        if isinstance(node, Tally | Running):
            return self._leaf(node, EXACT if need == EXACT else need_of_leaf(node, need))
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
