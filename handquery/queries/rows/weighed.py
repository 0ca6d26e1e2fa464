"""What every query runs on: items with weights, whether or not they can be listed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import Any, Protocol

from handquery.cards.deck import Deck
from handquery.engine import Options
from handquery.expressions.trees.tree import Tree
from handquery.functions.guards import Functions
from handquery.queries.rows.selectors import tupled


class Source(Protocol):
    """Where a query starts. It makes the rows that the query's operators refine."""

    @property
    def deals_cards(self) -> bool:
        """Whether its items are cards dealt from a deck, and so certainly not numbers."""

    @property
    def never_changes(self) -> bool:
        """Whether it gives the same items on every run. A file or a user's list might not."""

    @property
    def by_chance(self) -> bool:
        """Whether its items differ in their chances, and so cannot be counted."""

    @property
    def functions(self) -> Functions:
        """Those of users that have a part in it."""

    def rows(self, options: Options) -> "Weighed": ...


class Weighed(ABC):
    deck: Deck
    options: Options

    @abstractmethod
    def listable(self) -> Any:
        """These as `Rows`, if they are equally likely."""

    @abstractmethod
    def where(self, condition: Tree) -> "Weighed": ...

    @abstractmethod
    def select(self, key: Tree) -> "Weighed": ...

    @abstractmethod
    def weight(self) -> int | Fraction:
        """What a probability is made of: the number of items or, if they are not equally likely, their chance."""

    @abstractmethod
    def frequencies(self, key: Tree | None) -> Iterable[tuple[Any, Any]]:
        """Values of the key, or the items themselves, each with a weight. A value may come more than once."""

    @abstractmethod
    def draw(self, number: int, random: Random) -> list[Any]: ...

    @abstractmethod
    def explain(self, key: Tree | None = None) -> list[str]: ...

    def check(self, key: Tree | None) -> None:
        """Raise whatever is wrong with the question as a whole, for a caller that will only see single items."""
        return

    def averaged(self, key: Tree | None, by: Tree | None = None) -> Iterable[tuple[Any, Any]]:
        """Frequencies that are good only for their mean. With `by`, of pairs of its value and the key's."""
        return self.frequencies(tupled([by, key]) if by and key else key)

    def spread(self, key: Tree | None) -> Iterable[tuple[Any, Any]]:
        """Frequencies that are good only for their mean and variance."""
        return self.frequencies(key)

    def any(self) -> bool:
        return self.weight() > 0
