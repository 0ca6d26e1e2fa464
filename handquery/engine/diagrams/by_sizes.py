"""A deal with rules as a sum of ordinary deals, one for each size that its parts can turn out to have.

A size that is an expression is simple: for each value k, deal k cards, on the condition that the expression gave k.

`until(c)` stops at k cards if c holds of those k and of no fewer. If c stays true once it holds, as "has a straight"
does, it is enough that it fails for the first k - 1, and the diagram can count that. It can also prove that c stays
true: no k - 1 cards meet it that fail with one more. Blackjack's "17 or more" does not, as a soft 17 can fall back.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from handquery.cards.hand import Hand
from handquery.engine.deals.matches import Chances, Counted
from handquery.engine.deals.process import Process, checked_against
from handquery.engine.deals.space import Space
from handquery.engine.diagrams import by_diagram
from handquery.engine.limits.budget import CALL, DIAGRAM, Budget, OverBudget
from handquery.engine.limits.options import Options
from handquery.engine.probing.prober import CannotProbe, NewFeature
from handquery.engine.question import KEY, Question
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Constant, Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import Failure
from handquery.expressions.trees.coercion import application, constant
from handquery.expressions.trees.tree import Kind, Spelling, Tree, lower
from handquery.expressions.words.sizes import Until

_UNSPELT = Spelling(("",))


@dataclass(frozen=True)
class _Case:
    """Sizes for the parts so far, and the conditions on which they are the right ones."""

    space: Space
    pieces: tuple[tuple[str, tuple[str, ...]], ...] = ()
    conditions: tuple[Tree, ...] = ()
    deals: int | None = None  # that meet them, if that has been counted

    @property
    def left(self) -> int:
        return len(self.space.pool) - sum(self.space.sizes.values())

    def with_part(self, name: str, *sizes: int) -> "_Case":
        """A part of two sizes is dealt in two pieces."""
        pieces = dict(zip([name or "all", f"{name} (last card)"], sizes, strict=False))
        space = Space(self.space.deck, {**self.space.parts, **pieces})
        return _Case(space, (*self.pieces, (name, tuple(pieces) or (name,))), self.conditions)

    def seeing(self, tree: Tree) -> Tree:
        """The tree, as it reads the parts so far."""
        return Tree(_as_it_is, _UNSPELT, tree.kind, (tree,), {"pieces": self.pieces}, _in_pieces, is_limited=False)

    def constants(self, trees: Sequence[Tree]) -> list[Any] | None:
        """Their values, if the sizes alone decide them all."""
        nodes = [lower(each, self.space.scope(one_by_one=False)) for each in trees]
        values = [node.value for node in nodes if isinstance(node, Constant) and type(node.value) is not Failure]
        return values if len(values) == len(nodes) else None

    def given(self, *conditions: Tree, deals: int) -> "_Case":
        return replace(self, conditions=(*self.conditions, *conditions), deals=deals)


def _in_pieces(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    return [(tree.operands[0], Scope(scope.binding, pieces=tree.details["pieces"]))]


def _as_it_is(scope: Scope, nodes: list[Node], **_: object) -> Node:
    return nodes[0]


def _equals(tree: Tree, value: Any) -> Tree:
    return application(primitives.equal, [tree], _UNSPELT, Kind.CONDITION, value)


def applies(question: Question) -> bool:
    is_plain = not (question.has_order_words or question.lists_hands or question.space.stock.repeats)
    return bool(question.process) and not question.goal and is_plain


def count(question: Question, budget: Budget) -> Chances:
    assert question.process
    conditions = [question.trees[number] for number in question.conditions]
    return SumOverSizes(question.process, budget).of(conditions, question.trees.get(KEY) or constant(True))


class SumOverSizes:
    def __init__(self, process: Process, budget: Budget) -> None:
        self._process, self._budget, self._diagrams = process, budget, 0

    def of(self, conditions: Sequence[Tree], key: Tree) -> Chances:
        chances = list(self._chances(conditions, key))
        return Chances(f"A sum over the sizes that the parts can have, by {self._diagrams:,} diagrams,", chances)

    def _chances(self, conditions: Sequence[Tree], key: Tree) -> Iterator[tuple[Any, Fraction]]:
        known = Space(self._process.deck, self._process.space.known)
        for case in self._cases(_Case(known), list(self._process.parts)):
            asked = [case.seeing(each) for each in (*conditions, key)]
            if case.deals is not None and (values := case.constants(asked)):
                frequencies = [(values[-1], case.deals)] if all(values[:-1]) else []
            else:
                frequencies = self._frequencies(case.given(*asked[:-1], deals=0), asked[-1])
            yield from ((value, Fraction(deals, case.space.total)) for value, deals in frequencies)

    def _cases(self, case: _Case, names: list[str]) -> Iterator[_Case]:
        if not names:
            yield case
            return
        name, part = names[0], self._process.parts[names[0]]
        if isinstance(part, Hand):
            cases = [replace(case.with_part(name), deals=case.deals)]
        elif isinstance(part, int):
            cases = [case.with_part(name, checked_against(case.left, part, name))]
        elif isinstance(part, Until):
            cases = list(self._stopping(case, name, part))
        else:
            cases = list(self._sized(case, name, self._process.rules[name]))
        for each in cases:
            yield from self._cases(each, names[1:])

    def _sized(self, case: _Case, name: str, rule: Tree) -> Iterator[_Case]:
        size = case.seeing(rule)
        if not case.conditions and (fixed := case.constants([size])):
            yield case.with_part(name, checked_against(case.left, fixed[0], name))
            return
        for number in {checked_against(case.left, value, name) for value, _ in self._frequencies(case, size)}:
            yield replace(case.with_part(name, number), conditions=(*case.conditions, _equals(size, number)))

    def _stopping(self, case: _Case, name: str, rule: Until) -> Iterator[_Case]:
        for size in range(case.left + 1):
            dealt = case.with_part(name, max(0, size - 1), min(size, 1))
            now = dealt.seeing(rule.condition)
            before = case.with_part(name, size - 1).seeing(rule.condition) if size else constant(False)
            both = application(primitives.together, [before, now], _UNSPELT, Kind.ANY)
            deals = Counter(dict(self._frequencies(dealt, both)))
            if deals[True, False]:
                raise OverBudget("needs each until to stay true once it holds")
            if size == case.left and deals[False, True] + deals[False, False]:  # the deck has run out
                yield dealt.given(_equals(before, False), deals=deals[False, True] + deals[False, False])
            elif deals[False, True]:
                yield dealt.given(_equals(before, False), now, deals=deals[False, True])
            if not deals[False, False]:
                return

    def _frequencies(self, case: _Case, key: Tree) -> list[tuple[Any, int]]:
        self._budget.spend(DIAGRAM)
        self._diagrams += 1
        return by_diagram.without_errors(
            self._counted(Question.of(case.space, case.conditions, key, Options(), probes_long=False))
        )

    def _counted(self, question: Question) -> Counted:
        while True:
            calls = question.prober.calls
            try:
                return by_diagram.count(question, self._budget)
            except NewFeature:
                question = replace(question)
            except CannotProbe as refusal:
                raise OverBudget(str(refusal)) from None
            finally:
                self._budget.spend(7 * CALL * (question.prober.calls - calls))
