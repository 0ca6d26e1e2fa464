"""A deal in which a player chooses, with what the player wants, and when each choice is made."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from more_itertools import flatten, unique_everseen

from handquery.basics.exact import exact
from handquery.basics.trees import bottom_up
from handquery.cards.deal import Played
from handquery.cards.hand import Hand
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.process import Process
from handquery.errors import QueryError, shorten
from handquery.expressions.lowered.nodes import Call, Choice, Node, Running, Tally, children_of
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import value_or_raise
from handquery.expressions.trees.tree import Tree, lower
from handquery.expressions.words.choices import Use, uses_in
from handquery.expressions.words.sizes import Until
from handquery.functions.guards import Functions


@dataclass(frozen=True)
class PlayedDeal(Process):
    """Every choice makes the mean of the objective greatest. The givens are known before the first one."""

    objective: Tree = field(kw_only=True)
    givens: tuple[Tree, ...] = ()
    solved: dict[str, Any] = field(
        default_factory=dict, init=False, compare=False
    )  # best play, by the method that found it

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"solved": {}}

    @property
    def functions(self) -> Functions:
        return super().functions.union(*(tree.functions for tree in (self.objective, *self.givens)))

    @cached_property
    def anew(self) -> dict[str, tuple[Choice, ...]]:
        """For each `until` part, the choices that are made before each of its cards."""
        return {name: _choices_in(part.condition) for name, part in self.parts.items() if isinstance(part, Until)}

    @cached_property
    def once(self) -> list[list[Choice]]:
        """For each number of parts, the other choices that are made when so many have been dealt."""
        in_sizes = self._in_sizes()
        elsewhere = self._made_after_parts({*in_sizes, *flatten(self.anew.values())})
        times = [*elsewhere.items(), *in_sizes.items()]
        return [[choice for choice, time in times if time == dealt] for dealt in range(len(self.parts) + 1)]

    @cached_property
    def before_any_choice(self) -> list[str]:
        """The parts that are dealt before the first choice."""
        names = list(self.parts)
        chooses = (self.once[n] or self.anew.get(name) or name in self.discards for n, name in enumerate(names))
        return names[: next((n for n, does in enumerate(chooses) if does), len(names))]

    @property
    def choices(self) -> set[Choice]:
        """Those other than discards."""
        return {*flatten(self.once), *flatten(self.anew.values())}

    @property
    def starts_from_known_cards(self) -> bool:
        return all(isinstance(part := self.parts[name], Hand) or part == 0 for name in self.before_any_choice)

    def _in_sizes(self) -> dict[Choice, int]:
        times, made_anew = dict[Choice, int](), set[Choice]()
        for dealt, name in enumerate(self.parts):
            for use in uses_in(self.rules[name]) if name in self.rules else ():
                if name in self.anew and use.choice in times:
                    raise QueryError(
                        f"One {use.choice.spelling} is made once for a size, and anew for each card of {name}. "
                        "Call choose() again for a second choice."
                    )
                if use.is_direct and use.choice not in (*times, *made_anew):
                    self._check_sees_no_more(use, dealt)
                if name in self.anew:
                    made_anew.add(use.choice)
                elif use.choice not in made_anew:
                    times.setdefault(use.choice, dealt)
        for use in uses_in(self.objective):
            if use.is_direct and use.choice in times:
                self._check_sees_no_more(use, times[use.choice])
        return times

    def _check_sees_no_more(self, use: Use, dealt: int) -> None:
        if unnamed := self._unnamed(use, dealt):
            raise QueryError(
                f"In a size, {use.choice.spelling} sees every part to its left, whatever .of(...) says. That includes "
                f"{unnamed[0]}. Name it too or, if it is hidden, put it to the right of the choice."
            )

    def _unnamed(self, use: Use, dealt: int) -> list[str]:
        """Among the first so many parts, those that would tell the choice something that its `of` does not name."""
        telling = [name for name, part in list(self.parts.items())[:dealt] if not isinstance(part, Hand) and part != 0]
        return [name for name in telling if name not in (*(use.parts or ()), *self.discards)]

    def _made_after_parts(self, in_rules: set[Choice]) -> dict[Choice, int]:
        uses = [use for use in uses_in(self.objective) if use.choice not in in_rules]
        times = {}
        for choice in unique_everseen(use.choice for use in uses):
            own = {self._parts_before(use) for use in uses if use.choice is choice and use.parts}
            if not own:
                raise QueryError(
                    f"It is not clear when {choice.spelling} is made. Name the parts that are dealt before it, as in "
                    f"{choice.spelling}.of('seen'). To choose before any card, begin with an empty part, as in "
                    "deal(seen=0, ...)."
                )
            if len(own) > 1:
                raise QueryError(
                    f"One {choice.spelling} is made after different parts in different places. Put one .of(...) on "
                    "the choice itself, or call choose() again for a second choice."
                )
            times[choice] = own.pop()
        return times

    def _parts_before(self, use: Use) -> int:
        assert use.parts
        self.scope().of(use.parts)
        dealt = 1 + max(map(list(self.parts).index, use.parts))
        if unnamed := self._unnamed(use, dealt):
            raise QueryError(
                f"{use.choice.spelling} is made after {use.parts[-1]}, so it also sees {unnamed[0]}, which is dealt "
                f"before that. Name it too in .of(...) or, if it is hidden, move it to the right in deal(...)."
            )
        return dealt

    def check_choices_in(self, question: Tree) -> None:
        for use in uses_in(question):
            if use.choice not in self.choices:
                raise QueryError(
                    f"This {use.choice.spelling} is not one of the game's choices, as each call makes a new one. "
                    "Give the choice a name, and use that both in best_play(...) and here."
                )

    def scope(self, rule_of: str | None = None, *, one_by_one: bool = False) -> Scope:
        return Scope(replace(super().scope(rule_of, one_by_one=one_by_one).binding, may_choose=True))

    def scope_of_givens(self, *, one_by_one: bool = False) -> Scope:
        binding = self.scope(one_by_one=one_by_one).binding
        seen = {*self.before_any_choice, *self.space.known}
        return Scope(replace(binding, dealt={name: size for name, size in binding.dealt.items() if name in seen}))

    def check(self) -> None:
        """Refuse a choice that has no clear time, and a given that would show the player a later card."""
        seen = {*self.before_any_choice, *self.space.known}
        for given in self.givens:
            read = flatten(map(_parts_read, bottom_up([lower(given, self.scope())], children_of)))
            later = [*(use.choice.spelling for use in uses_in(given)), *(p for p in read if p not in seen)]
            if later:
                raise QueryError(
                    f"The player knows `{shorten(repr(given))}` from the start, but it reads {later[0] or 'the hand'}, "
                    "which does not come before the first choice. Narrow it with .of(...) or, to keep it from the "
                    "player, put given(...) after best_play(...)."
                )

    def each_item(self, batch: Batch) -> Iterator[Any]:
        items = super().each_item(batch)
        if not batch.taken or "" in self.parts:
            return items
        taken = zip(*(options.tolist() for options in batch.taken.values()), strict=True)
        return (Played(item, dict(zip(batch.taken, own, strict=True))) for item, own in zip(items, taken, strict=True))


def as_worth(value: Any) -> int | Fraction:
    """A value of the objective, as a number."""
    number = exact(value_or_raise(value))
    if not isinstance(number, int | Fraction):
        raise QueryError(
            f"The objective can be {shorten(repr(value))}, which is not a number, so it has no mean. Give every "
            "outcome a number, as in when(condition, 1, 0) or e.map(lambda value: table.get(value, 0))."
        )
    return number


def _choices_in(rule: Tree) -> tuple[Choice, ...]:
    return tuple(unique_everseen(use.choice for use in uses_in(rule)))


def _parts_read(node: Node) -> list[str]:
    if isinstance(node, Call):
        return sorted(node.view.parts) if node.view else []
    return sorted(node.parts) if isinstance(node, Tally | Running) else []
