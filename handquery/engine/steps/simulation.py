"""A simulation as the user wrote it: where the cards start, and the steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from handquery.cards.card import Card
from handquery.cards.deck import Deck
from handquery.expressions.trees.tree import Tree
from handquery.functions.guards import Functions, GuardedFunction


class Then(NamedTuple):
    """One call of `then`, with the `given` conditions that came just before it."""

    givens: tuple[Tree, ...]
    step: GuardedFunction
    times: int | None  # None is as often as it takes
    until: Tree | None


@dataclass(frozen=True, eq=False)
class Simulation:
    deck: Deck  # has every card that any pile may hold, any number of times
    piles: Mapping[str, tuple[Card, ...]]
    values: Mapping[str, Any]
    stages: tuple[Then, ...] = ()

    @property
    def functions(self) -> Functions:
        trees = [tree for stage in self.stages for tree in (*stage.givens, stage.until) if tree]
        return frozenset(stage.step for stage in self.stages).union(*(tree.functions for tree in trees))
