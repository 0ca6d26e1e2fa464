"""A query as data: a source, the links chained on it, and its options."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from handquery.cards.deck import Deck
from handquery.engine.options import Options
from handquery.engine.space import Space
from handquery.errors import QueryError
from handquery.expressions.tree import Tree
from handquery.queries.dealt import DealtRows
from handquery.queries.items import Items
from handquery.queries.rows import Rows


class Link(NamedTuple):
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
    links: tuple[Link, ...] = ()
    options: Options = field(default_factory=Options)

    def then(self, spelling: str, *links: Link) -> "Chain":
        return replace(self, spelling=self.spelling + spelling, links=self.links + links)

    def first_of(self, *operators: str) -> str | None:
        return next((link.operator for link in self.links if link.operator in operators), None)

    @property
    def deals_hands(self) -> bool:
        return isinstance(self.source, Space) and not self.first_of("select")

    @property
    def may_keep_plan(self) -> bool:
        """Whether its answers depend on no user's function or items, so that a plan may be kept."""
        trees = [each for link in self.links for each in link.arguments if isinstance(each, Tree)]
        return isinstance(self.source, Space) and not any(tree.has_function for tree in trees)

    def denominator(self) -> Rows:
        """The source, narrowed by every `given`."""
        source = self.source
        rows: Rows = (
            DealtRows(source, self.options) if isinstance(source, Space) else Items(source, self.deck, self.options)
        )
        return through((link for link in self.links if link.operator == "given"), rows)

    def possible(self) -> int:
        """What a probability divides by."""
        if not (possible := self.denominator().count()):
            raise empty_denominator()
        return possible

    def rows(self) -> Rows:
        return through((link for link in self.links if link.operator != "given"), self.denominator())

    def check_has_denominator(self, operator: str) -> None:
        if earlier := self.first_of("take", "skip", "distinct"):
            raise QueryError(
                f"After {earlier}(), it is not clear what {operator}() should divide by. "
                f"Put {operator}() before {earlier}(), or divide one count() by another."
            )


def through(links: Iterable[Link], rows: Rows) -> Rows:
    return reduce(lambda before, link: link.on(before), links, rows)


def empty_denominator() -> QueryError:
    return QueryError("There is nothing to divide by: no item meets the given() conditions. Loosen them.")
