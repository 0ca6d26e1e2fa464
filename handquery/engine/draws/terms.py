"""A question laid out in time: when each of its values is known, and so what must be remembered at each stage.

A sum or an `all_of` over many parts is regrouped by stage, ((a + b) + c) + d, so only one running value is kept.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from math import ceil, inf
from typing import Any

from toolz import groupby

from handquery.basics.trees import bottom_up
from handquery.engine.draws.needs import EXACT, NOTHING, Need, need_of_leaf, needs_of_operands
from handquery.engine.draws.rewards import without_rewards
from handquery.engine.draws.stages import stages_of
from handquery.engine.question import Goal, Question
from handquery.errors import QueryError
from handquery.expressions.lowered.nodes import (
    Apply,
    Call,
    Choice,
    Chosen,
    Constant,
    Fold,
    Node,
    Running,
    Tally,
    conjunction,
)
from handquery.expressions.lowered.values import identity
from handquery.expressions.words.sizes import Discard

BEFORE_ALL = -1  # the stage at which a constant is known


@dataclass(eq=False)
class Term:
    node: Node
    done: int
    children: tuple["Term", ...] = ()
    stages: frozenset[int] = frozenset()  # if it is a leaf: those whose cards it reads
    members: tuple["Term", ...] = field(default=(), repr=False)  # if it commutes: all its operands, ungrouped
    need: Need = EXACT  # if it is a leaf: how much of its value is remembered
    losses: frozenset[int] = frozenset()  # if it is a leaf: the stages that discard from its parts before it is read

    @property
    def is_leaf(self) -> bool:
        return isinstance(self.node, Tally | Running)

    def is_finished_before(self, stage: int) -> bool:
        """Whether its value is then kept in a cell. A constant needs none."""
        return BEFORE_ALL < self.done < stage

    @property
    def commutes(self) -> bool:
        return bool(self.members)


_OfGame = tuple[dict[int, Term], Term | None, Term | None, Term | None]


@dataclass(eq=False)
class _Use:
    """A node, as it is read at some stage by a function that has some need of it."""

    node: Node
    need: Need
    time: int


class Terms:
    """The terms of a question.

    If that `averages`, only the mean and variance of the key's last value are wanted. What the cards of endless stages
    add to that is then `reward`. A game's objective is likewise split into `worth` and `gain`, and `known` joins its
    givens. The `earlier` terms of the same game lend theirs, so that its states can be recognised.
    """

    def __init__(self, question: Question, earlier: "Terms | None" = None) -> None:
        self.stages = stages = stages_of(question)
        self._prober = question.unlimited_prober
        self._forgets = question.space.replaces or bool(question.goal)  # what no function needs of a count
        self._stage_of = {part: number for number, stage in enumerate(stages) for part in stage.parts}
        self._shared: dict[Hashable, Term] = dict(earlier._shared) if earlier else {}
        self._use = cache(_Use)
        self._operands = cache(self._uses_of_operands)
        self._of: dict[_Use, Term] = {}
        self.chosen: dict[tuple[Choice, int], Term] = {
            (each, n): Term(Chosen(each), n) for n, stage in enumerate(stages) for each in stage.choices
        }
        self.chosen = earlier.chosen if earlier else self.chosen
        self._discards = {n: self.holders(stage.discard) for n, stage in enumerate(stages) if stage.discard}
        self.first_choice = next((n for n, stage in enumerate(stages) if stage.chooses), len(stages))

        key, reward = self._without_rewards(question.key) if question.averages else (question.key, None)
        self.verdict = self._root(conjunction(list(question.conditions.values())))
        self.key, self.reward = self._root(key), self._root(reward, NOTHING) if reward else None
        self.of_game: _OfGame = earlier.of_game if earlier else self._of_game(question.goal)
        self.rules, self.worth, self.gain, self.known = self.of_game

    def _of_game(self, goal: Goal | None) -> _OfGame:
        rules = {n: self._root(each.size, time=n) for n, each in enumerate(self.stages) if isinstance(each.size, Node)}
        if not goal:
            return rules, None, None, None
        worth, gain = without_rewards(goal.objective, self._endless)
        known = self._root(conjunction(goal.givens), time=self.first_choice - 1)
        return rules, self._root(worth), self._root(gain, NOTHING) if gain else None, known

    def holders(self, discard: Discard) -> set[int]:
        """The stages whose cards it may take."""
        return {self._stage_of[part] for part in discard.parts}

    def roots(self, stage: int) -> list[Term]:
        rules = [rule for number, rule in self.rules.items() if number >= stage]
        return [self.verdict, self.key, *rules, *filter(None, [self.reward, self.worth, self.gain, self.known])]

    def needed(self, stage: int) -> list[Term]:
        """The terms that still matter at that stage, operands first."""
        return needed_at(self.roots(stage), stage)

    def remembered(self, stage: int) -> list[Term]:
        needed = self.needed(stage)
        return [
            term for term in needed if term.is_finished_before(stage) or (term.is_leaf and min(term.stages) <= stage)
        ]

    def _without_rewards(self, key: Node) -> tuple[Node, Node | None]:
        if not isinstance(key, Apply):
            return key, None
        rest, reward = without_rewards(key.children[-1], self._endless)
        return Apply(key.function, (*key.children[:-1], rest)), reward

    @property
    def _endless(self) -> frozenset[str]:
        """The parts whose cards may be taken as rewards, which no discard could take back."""
        return frozenset(stage.parts[0] for stage in self.stages if stage.is_endless and not self._discards)

    def _root(self, node: Node, need: Need = EXACT, time: int | None = None) -> Term:
        root = self._use(node, need, len(self.stages) if time is None else time)
        for use in bottom_up([root], lambda use: () if use in self._of else self._operands(use)):
            if use not in self._of:
                self._of[use] = self._term(use, tuple(self._of[each] for each in self._operands(use)))
        return self._of[root]

    def _uses_of_operands(self, use: _Use) -> list[_Use]:
        if self._forgets and isinstance(use.node, Apply):
            pairs = zip(use.node.children, needs_of_operands(use.node, use.need), strict=True)
            return [self._use(child, need, use.time) for child, need in pairs]
        return [self._use(child, EXACT, use.time) for child in self._prober.children_of(use.node)]

    def _losses(self, stages: Iterable[int], time: int) -> frozenset[int]:
        return frozenset(n for n, holders in self._discards.items() if n <= time and not holders.isdisjoint(stages))

    def _leaf(self, node: Tally | Running, need: Need, time: int) -> Term:
        stages = frozenset(self._stage_of[part] for part in node.parts)
        losses = self._losses(stages, time)
        if isinstance(node, Tally):
            need = EXACT if losses or stages & self._discards.keys() else need
            key = stages, frozenset(node.weights.items()), node.offset, need, losses
            return self._once(key, Term(node, max(stages | losses), stages=stages, need=need, losses=losses))
        if losses:
            raise QueryError(
                f"An order word cannot read {node.parts[0]} once cards have been discarded from it. "
                "Discard from another part, or count its cards without their order."
            )
        if need not in (EXACT, NOTHING):  # an order word has a cap of its own
            cap = min(max(1, ceil(max(0, need.high))), node.folding.cap or inf)
            capped = Running(node.parts, node.names, node.window, replace(node.folding, cap=int(cap)))
            return self._once(
                (node.parts, node.names, node.window, capped.folding), Term(capped, max(stages), stages=stages)
            )
        return self._once((node, need), Term(node, max(stages), stages=stages, need=need))

    def _term(self, use: _Use, children: tuple[Term, ...]) -> Term:
        node, need = use.node, use.need
        if isinstance(node, Constant):
            return self._once((Constant, identity(node.value)), Term(node, BEFORE_ALL))
        if isinstance(node, Tally | Running):
            return self._leaf(node, EXACT if need == EXACT else need_of_leaf(node, need), use.time)
        if isinstance(node, Chosen):
            if not (made := [n for each, n in self.chosen if each is node.choice and n <= use.time]):
                raise QueryError(
                    f"A function asks for {node.choice.spelling}, which the game has not made. A choice must stand in "
                    "a size or in the objective itself, as in apply(function, choice, ...)."
                )
            return self.chosen[node.choice, max(made)]
        if isinstance(node, Call):
            shown = [self._stage_of[part] for part in self._prober.parts_shown_to(node) if part in self._stage_of]
            return Term(node, max([*shown, *self._losses(shown, use.time)], default=BEFORE_ALL), children)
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


def needed_at(roots: Iterable[Term], stage: int) -> list[Term]:
    """With operands first. A term that has finished needs none."""
    return bottom_up(roots, lambda term: () if term.is_finished_before(stage) else term.children)
