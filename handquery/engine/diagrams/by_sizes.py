"""A deal with rules as a sum of ordinary deals, one for each size that its parts can turn out to have.

A size that is an expression is simple: for each value k, deal k cards, on the condition that the expression gave k.

`until(c)` stops at k cards if c holds of those k and of no fewer. If c stays true once it holds, as "has a straight"
does, it is enough that it fails for the first k - 1, and the diagram can count that. It can also prove that c stays
true: no k - 1 cards meet it that fail with one more. Blackjack's "17 or more" does not, as a soft 17 can fall back.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from handquery.cards.hand import Hand
from handquery.engine.deals.matches import Chances
from handquery.engine.deals.process import Process, checked_against
from handquery.engine.deals.space import Space
from handquery.engine.diagrams import by_diagram
from handquery.engine.diagrams.counting import CountedDiagram
from handquery.engine.limits.budget import CALL, DIAGRAM, Budget, OverBudget
from handquery.engine.limits.options import Options
from handquery.engine.probing.prober import CannotProbe, NewFeature
from handquery.engine.question import Question
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Constant, Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import Failure
from handquery.expressions.trees.coercion import application, constant
from handquery.expressions.trees.tree import Kind, Spelling, Tree
from handquery.expressions.words.sizes import Until

_UNSPELT = Spelling(("",))


@dataclass(frozen=True)
class _Case:
    """Sizes for the parts so far, and the conditions on which they are the right ones."""

    space: Space
    pieces: tuple[tuple[str, tuple[str, ...]], ...] = ()
    conditions: tuple[Tree, ...] = ()
    chance: Fraction = Fraction(1)  # that they hold

    @property
    def left(self) -> int:
        return len(self.space.pool) - sum(self.space.sizes.values())

    def with_part(self, name: str, *sizes: int) -> "_Case":
        """A part of two sizes is dealt in two pieces."""
        pieces = dict(zip([name or "all", f"{name} (last card)"], sizes, strict=False))
        space = Space(self.space.deck, {**self.space.parts, **pieces})
        return _Case(space, (*self.pieces, (name, tuple(pieces) or (name,))), self.conditions, self.chance)

    def seeing(self, tree: Tree) -> Tree:
        """The tree, as it reads the parts so far."""
        return Tree(_as_it_is, _UNSPELT, tree.kind, (tree,), {"pieces": self.pieces}, _in_pieces, is_limited=False)

    def given(self, *conditions: Tree, chance: Fraction) -> "_Case":
        return replace(self, conditions=(*self.conditions, *conditions), chance=chance)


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
    over_sizes = SumOverSizes(question.process, budget)
    chances = list(over_sizes.chances(*question.as_asked))
    return Chances(f"A sum over the sizes that the parts can have, by {over_sizes.diagrams:,} diagrams,", chances)


class SumOverSizes:
    def __init__(self, process: Process, budget: Budget) -> None:
        self._process, self._budget, self.diagrams = process, budget, 0

    def chances(self, conditions: Sequence[Tree], key: Tree) -> Iterator[tuple[Any, Fraction]]:
        """That the conditions hold and the key has each value. A value may come several times."""
        known = Space(self._process.deck, self._process.space.known)
        for case in self._cases(_Case(known), list(self._process.parts)):
            yield from self._within(case, list(map(case.seeing, conditions)), case.seeing(key))

    def _cases(self, case: _Case, names: list[str]) -> Iterator[_Case]:
        if not names:
            yield case
            return
        for each in self._with_part(case, names[0]):
            yield from self._cases(each, names[1:])

    def _with_part(self, case: _Case, name: str) -> list[_Case]:
        part = self._process.parts[name]
        if isinstance(part, Hand):
            return [case.with_part(name)]
        if isinstance(part, int):
            return [case.with_part(name, checked_against(case.left, part, name))]
        if isinstance(part, Until):
            return list(self._stopping(case, name, part))
        size, chances = case.seeing(self._process.rules[name]), defaultdict[int, Fraction](Fraction)
        for value, chance in self._within(case, [], size):
            chances[checked_against(case.left, value, name)] += chance
        return [case.with_part(name, cards).given(_equals(size, cards), chance=own) for cards, own in chances.items()]

    def _stopping(self, case: _Case, name: str, rule: Until) -> Iterator[_Case]:
        for size in range(case.left + 1):
            dealt = case.with_part(name, max(0, size - 1), min(size, 1))
            now = dealt.seeing(rule.condition)
            before = case.with_part(name, size - 1).seeing(rule.condition) if size else constant(False)
            both = application(primitives.together, [before, now], _UNSPELT, Kind.ANY)
            chances = defaultdict(Fraction, self._within(dealt, [], both))
            if chances[True, False]:
                raise OverBudget("needs each until to stay true once it holds")
            stops, goes_on = chances[False, True], chances[False, False]
            if size == case.left and stops + goes_on:  # the deck has run out
                yield dealt.given(_equals(before, False), chance=stops + goes_on)
            elif stops:
                yield dealt.given(_equals(before, False), now, chance=stops)
            if not goes_on:
                return

    def _within(self, case: _Case, conditions: list[Tree], key: Tree) -> list[tuple[Any, Fraction]]:
        """The chances within one case. No diagram is needed where the sizes alone decide all that is asked."""
        question = Question.of(case.space, [*case.conditions, *conditions], key, Options(), probes_long=False)
        asked = list(question.nodes.values())[len(case.conditions) :]
        values = [node.value for node in asked if isinstance(node, Constant) and type(node.value) is not Failure]
        if len(values) == len(asked):
            return [(values[-1], case.chance)] if all(values[:-1]) else []
        self._budget.spend(DIAGRAM)
        self.diagrams += 1
        return by_diagram.chances_of(self._counted(question))

    def _counted(self, question: Question) -> CountedDiagram:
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
