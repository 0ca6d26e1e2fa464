"""A query as data: a source, the steps chained on it, and its options."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from handquery.cards.deck import Deck
from handquery.engine.budget import Options
from handquery.engine.space import Space
from handquery.errors import QueryError
from handquery.expressions.tree import Tree
from handquery.queries.dealt import Dealt
from handquery.queries.rows import Items, Rows


class Step(NamedTuple):
    operator: str
    arguments: tuple[Any, ...] = ()

    def on(self, rows: Rows) -> Rows:
        return _OPERATORS[self.operator](rows, *self.arguments)


_OPERATORS: dict[str, Callable[..., Rows]] = {
    "where": lambda rows, condition: rows.where(condition),
    "given": lambda rows, condition: rows.where(condition),
    "select": lambda rows, key: rows.select(key),
    "order_by": lambda rows, key, descending: rows.order_by(key, descending),
    "take": lambda rows, number: rows.sliced(0, number),
    "skip": lambda rows, number: rows.sliced(number, None),
    "distinct": lambda rows: rows.distinct(),
}


@dataclass(frozen=True)
class Chain:
    source: Space | Iterable[Any]
    deck: Deck
    spelling: str
    steps: tuple[Step, ...] = ()
    options: Options = field(default_factory=Options)

    def then(self, spelling: str, *steps: Step) -> "Chain":
        return replace(self, spelling=self.spelling + spelling, steps=self.steps + steps)

    def has(self, *operators: str) -> str | None:
        return next((step.operator for step in self.steps if step.operator in operators), None)

    @property
    def deals_hands(self) -> bool:
        return isinstance(self.source, Space) and not self.has("select")

    @property
    def is_settled(self) -> bool:
        """Whether its answers depend on no user's function or items, so that a plan may be kept."""
        trees = [each for step in self.steps for each in step.arguments if isinstance(each, Tree)]
        return isinstance(self.source, Space) and not any(tree.has_function for tree in trees)

    def given(self) -> Rows:
        """The denominator: the source, narrowed by every `given`."""
        source = self.source
        rows: Rows = (
            Dealt(source, self.options) if isinstance(source, Space) else Items(source, self.deck, self.options)
        )
        return through((step for step in self.steps if step.operator == "given"), rows)

    def rows(self) -> Rows:
        return through((step for step in self.steps if step.operator != "given"), self.given())

    def check_has_denominator(self, operator: str) -> None:
        if earlier := self.has("take", "skip", "distinct"):
            raise QueryError(
                f"After {earlier}(), it is not clear what {operator}() should divide by. "
                f"Put {operator}() before {earlier}(), or divide one count() by another."
            )


def through(steps: Iterable[Step], rows: Rows) -> Rows:
    return reduce(lambda before, step: step.on(before), steps, rows)


def empty_denominator() -> QueryError:
    return QueryError("There is nothing to divide by: no item meets the given() conditions. Loosen them.")
