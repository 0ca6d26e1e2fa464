"""A query as data: a source, the links chained on it, and its options."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from handquery.engine.options import Options
from handquery.errors import QueryError
from handquery.expressions.tree import Tree
from handquery.queries.rows import Rows, Source


class Link(NamedTuple):
    """A call of one of the deferred operators, which are methods of `Rows`."""

    operator: str
    arguments: tuple[Any, ...] = ()

    def on(self, rows: Rows) -> Rows:
        refined: Rows = getattr(rows, self.operator)(*self.arguments)
        return refined


@dataclass(frozen=True)
class Chain:
    source: Source
    spelling: str
    links: tuple[Link, ...] = ()
    options: Options = field(default_factory=Options)

    def then(self, spelling: str, *links: Link) -> "Chain":
        return replace(self, spelling=self.spelling + spelling, links=self.links + links)

    def first_of(self, *operators: str) -> str | None:
        return next((link.operator for link in self.links if link.operator in operators), None)

    @property
    def deals_hands(self) -> bool:
        return self.source.deals_cards and not self.first_of("select")

    @property
    def may_keep_plan(self) -> bool:
        """Whether its answers depend on no user's function or items, so that a plan may be kept."""
        trees = [each for link in self.links for each in link.arguments if isinstance(each, Tree)]
        return self.source.never_changes and not any(tree.has_function for tree in trees)

    def denominator(self) -> Rows:
        """The source, narrowed by every `given`."""
        return through((link for link in self.links if link.operator == "given"), self.source.rows(self.options))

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
