"""A query as data: a source, the links chained on it, and its options."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce, wraps
from random import Random
from typing import Any, NamedTuple, TypeVar, cast

from more_itertools import first

from handquery.basics.arguments import spelt_as
from handquery.basics.exact import exact
from handquery.engine import Options, reporting
from handquery.errors import QueryError, shorten
from handquery.expressions.trees.tree import Kind, Tree
from handquery.functions.chance import exactly
from handquery.functions.guards import Functions
from handquery.queries.rows.weighed import Source, Weighed

F = TypeVar("F", bound=Callable[..., Any])


class Link(NamedTuple):
    """A call of one of the deferred operators, which are methods of `Rows`."""

    operator: str
    arguments: tuple[Any, ...] = ()

    def on(self, rows: Weighed) -> Weighed:
        if self.operator in ("given", "where", "select"):
            return (rows.select if self.operator == "select" else rows.where)(*self.arguments)
        refined: Weighed = getattr(rows.listable(), self.operator)(*self.arguments)
        return refined


@dataclass(frozen=True)
class Chain:
    source: Source
    spelling: str
    links: tuple[Link, ...] = ()
    options: Options = field(default_factory=Options)
    sort_keys: int = 0  # how many of the last links are one `order_by` and its `then_by`s

    def then(self, spelling: str, *links: Link) -> "Chain":
        sort_keys = self.sort_keys if not links else int(links[-1].operator == "order_by")
        return replace(self, spelling=self.spelling + spelling, links=self.links + links, sort_keys=sort_keys)

    def then_by(self, spelling: str, link: Link) -> "Chain":
        """Sorts keep the order of ties, so the key that counts least is sorted by first."""
        if not self.sort_keys:
            raise QueryError(
                "then_by() breaks the ties of order_by(), and must follow it. Write order_by(a).then_by(b)."
            )
        links = (*self.links[: -self.sort_keys], link, *self.links[-self.sort_keys :])
        return replace(self, spelling=self.spelling + spelling, links=links, sort_keys=self.sort_keys + 1)

    def first_of(self, *operators: str) -> str | None:
        return next((link.operator for link in self.links if link.operator in operators), None)

    @property
    def selected(self) -> Tree | None:
        """The key of the last `select`."""
        return next((link.arguments[0] for link in reversed(self.links) if link.operator == "select"), None)

    @property
    def deals_hands(self) -> bool:
        return self.source.deals_cards and not self.first_of("select", "select_many")

    @property
    def functions(self) -> Functions:
        trees = [each for link in self.links for each in link.arguments if isinstance(each, Tree)]
        return self.source.functions.union(*[tree.functions for tree in trees])

    @property
    def may_keep_plan(self) -> bool:
        """Whether its answers depend on no user's function or items."""
        return self.source.never_changes and not self.functions

    def check_no_idle_select(self, operator: str) -> None:
        """`select(has(ACE)).probability()` reads as the chance of an ace, but every item is still there."""
        filters = [link for link in self.links if link.operator in ("select", "select_many", "where", "distinct")]
        if filters and filters[-1].operator == "select" and (operator == "estimate" or self._selects_verdicts()):
            instead = "estimate(mean=...) for a mean" if operator == "estimate" else "group_by(...) for a table"
            raise QueryError(
                f"select() drops nothing, so {operator}() would take no notice of `{shorten(repr(self.selected))}`. "
                f"Write where(...).{operator}(), or {instead}."
            )

    def _selects_verdicts(self) -> bool:
        """What a function gives is told from one item."""
        assert self.selected
        if self.selected.kind is not Kind.ANY:
            return self.selected.kind is Kind.CONDITION
        with suppress(Exception), exactly(False):  # an error that matters comes again
            selects = [link for link in self.links if link.operator.startswith("select")]
            rows = through(selects, self.source.rows(replace(self.options, engine="scan")))
            return (
                type(exact(first(rows.draw(1, Random(0)) if self.source.by_chance else rows.listable().iterate())))
                is bool
            )
        return False

    def denominator(self) -> Weighed:
        """The source, narrowed by every `given`."""
        return through((link for link in self.links if link.operator == "given"), self.source.rows(self.options))

    def possible(self) -> int | Fraction:
        """What a probability divides by."""
        if not (possible := self.denominator().weight()):
            raise empty_denominator()
        return possible

    def rows(self) -> Weighed:
        return through((link for link in self.links if link.operator != "given"), self.denominator())

    def check_question(self, conditions: Sequence[Tree], key: Tree | None) -> None:
        """Let the source object to the whole of what is now asked."""
        if check_links := getattr(self.source, "check_links", None):
            links = [*self.links, *(Link("where", (tree,)) for tree in conditions)]
            check_links(links, key, self.options)

    def check_has_denominator(self, operator: str) -> None:
        if earlier := self.first_of("take", "skip", "distinct", "select_many"):
            raise QueryError(
                f"After {earlier}(), it is not clear what {operator}() should divide by. "
                f"Put {operator}() before {earlier}(), or divide one count() by another."
            )


def _running(is_exact: bool, operator: F) -> F:
    @wraps(operator)
    def with_a_bar(query: Any, /, *arguments: Any, **named: Any) -> Any:
        with reporting(query._chain.options.progress), exactly(is_exact):
            return checked(query, *arguments, **named)

    checked = spelt_as()(operator)
    return cast(F, with_a_bar)


def run(operator: F) -> F:
    """For an immediate operator of a query or of its groups."""
    return _running(False, operator)


def run_exactly(operator: F) -> F:
    """For one whose answer allows no function that draws random numbers."""
    return _running(True, operator)


def through(links: Iterable[Link], rows: Weighed) -> Weighed:
    return reduce(lambda before, link: link.on(before), links, rows)


def empty_denominator() -> QueryError:
    return QueryError("There is nothing to divide by: no item meets the given() conditions. Loosen them.")
