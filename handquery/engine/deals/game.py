"""A deal in which a player chooses, with what the player wants, and when each choice is made."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import Any

from more_itertools import flatten

from handquery.basics.exact import exact
from handquery.basics.trees import bottom_up
from handquery.cards.deal import Played, deal_of, parts_of
from handquery.cards.hand import Hand
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.process import Process
from handquery.engine.deals.seeing import parts_read, schedule_of
from handquery.errors import QueryError, shorten
from handquery.expressions.expression import parts_named_by
from handquery.expressions.lowered.nodes import Choice
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import value_or_raise
from handquery.expressions.trees.coercion import plain_function
from handquery.expressions.trees.tree import Tree, lower
from handquery.expressions.words.choices import uses_in
from handquery.functions.bytecode import names_in
from handquery.functions.guards import Functions, GuardedFunction


@dataclass(frozen=True)
class PlayedDeal(Process):
    """Every choice makes the mean of the objective greatest. The givens are of the parts before the first one."""

    objective: Tree = field(kw_only=True)
    once: list[list[Choice]] = field(kw_only=True)  # as in a `Schedule`
    anew: dict[str, tuple[Choice, ...]] = field(kw_only=True)
    written: tuple[str, ...] = field(kw_only=True)  # the parts as the user ordered them, which is how rules read them
    givens: tuple[Tree, ...] = ()
    solved: dict[str, Any] = field(default_factory=dict, init=False, compare=False)  # best play, by its method

    @classmethod
    def of(cls, process: Process, objective: Tree) -> "PlayedDeal":
        parts, once, anew = schedule_of(process, objective)
        deal = process.deck, parts, process.reshuffles, process.replaces
        return cls(*deal, objective=objective, once=once, anew=anew, written=tuple(process.parts))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"solved": {}}

    @property
    def functions(self) -> Functions:
        return super().functions.union(*(tree.functions for tree in (self.objective, *self.givens)))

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

    def check_choices_in(self, question: Tree) -> None:
        for use in uses_in(question):
            if use.choice not in self.choices:
                raise QueryError(
                    f"This {use.choice.spelling} is not one of the game's choices, as each call makes a new one. "
                    "Give the choice a name, and use that both in best_play(...) and here."
                )

    def scope(self, rule_of: str | None = None, *, one_by_one: bool = False) -> Scope:
        binding = super().scope(rule_of, one_by_one=one_by_one).binding
        return Scope(replace(binding, dealt={name: binding.dealt[name] for name in self.written}, may_choose=True))

    def scope_of_givens(self, *, one_by_one: bool = False) -> Scope:
        binding = self.scope(one_by_one=one_by_one).binding
        seen = {*self.before_any_choice, *self.space.known}
        return Scope(replace(binding, dealt={name: size for name, size in binding.dealt.items() if name in seen}))

    def is_a_peek(self, given: Tree) -> bool:
        """Whether it reads a part that the player has not seen at first. No play may change the chance of that."""
        node = lower(given, self.scope())
        unseen = [part for part in self.parts if part not in (*self.before_any_choice, *self.space.known)]
        if guarded := plain_function(given):
            self._check_reads_no_face_down_card(given, guarded, unseen)
            return False
        read = parts_read(node, self)
        if any(uses_in(given)) or not read.isdisjoint(unseen):
            self._check_can_be_peeked(given, read, unseen)
        return not read.isdisjoint(unseen)

    def _check_reads_no_face_down_card(self, given: Tree, function: GuardedFunction, unseen: list[str]) -> None:
        """A function of the whole deal is shown only the parts that were seen, so `d.cards` would lack the others."""
        code, sizes = getattr(function.function, "__code__", None), self.scope().binding.sizes
        face_down = [part for part in unseen if sizes.get(part)]
        if code and face_down and names_in(code) & {"cards", *face_down}:
            raise _not_known(
                given,
                f"a function there is not shown {face_down[0]}, which the player has not seen",
                "Name what it reads, as in feature(function).of(...)",
            )

    def _check_can_be_peeked(self, given: Tree, read: set[str], unseen: list[str]) -> None:
        sizes, later = self.scope().binding.sizes, sorted(read.intersection(unseen))
        unfit = [*(use.choice.spelling for use in uses_in(given)), *(part for part in later if part not in sizes)]
        if unfit or not any(map(parts_named_by, bottom_up([given], attrgetter("operands")))):
            raise _not_known(
                given,
                f"it reads {[*unfit, *later][0] or 'the hand'}, which does not come before the first choice",
                "With .of(...) it may name those parts, or a face-down part of fixed size",
            )
        if self.reshuffles:
            raise _not_known(given, f"{later[0]} is face down in a deal with a reshuffle", "Let the choice see it")
        if moved := sorted(read & self._discarded_from):
            cause = f"it reads both {later[0]}, which is face down, and {moved[0]}, which a discard changes"
            raise _not_known(given, cause, "Write a given(...) for each")

    def each_item(self, batch: Batch) -> Iterator[Any]:
        items = super().each_item(batch)
        if self.written != tuple(self.parts):
            items = (deal_of({n: d[n] for n in self.written if n in parts_of(d)}, self.deck) for d in items)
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


def _not_known(given: Tree, cause: str, fix: str) -> QueryError:
    return QueryError(
        f"The player knows `{shorten(repr(given))}` from the start, but {cause}. {fix}. To keep it from the player, "
        "put given(...) after best_play(...)."
    )
