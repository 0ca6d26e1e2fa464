"""What the planner gives: the hands that a method counted, the conditions that are left to a scan, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from handquery.engine.running.budget import in_figures
from handquery.engine.running.scan import ItemFunction, Scan
from handquery.engine.spaces.matches import Listable, Matches
from handquery.engine.spaces.space import Item, Listing, Space
from handquery.expressions.coercion import plain_function
from handquery.expressions.evaluate import Evaluator
from handquery.expressions.tree import Tree, lower


class Group(NamedTuple):
    """The hands that pass the counted conditions and have one value of the key."""

    key: Any
    hands: int
    end: int


@dataclass
class Plan:
    """`counted` covers the conditions that were counted, and the key if `has_key`. The others are left `to_scan`."""

    space: Space
    counted: Listable | None
    has_key: bool
    to_scan: list[Tree]
    causes: list[str] = field(default_factory=list)  # why there is a scan
    notes: list[str] = field(default_factory=list)  # which methods gave up, and which functions are probed
    weigh: Callable[[Item], int] | None = None  # if look-alike hands were counted once: how many each stands for

    @property
    def count(self) -> int:
        """How many hands pass the conditions that were counted."""
        return sum(self.counted.counts) if self.counted else self.space.total

    @property
    def groups(self) -> list[Group]:
        if not self.counted:
            return []
        ends = zip(self.counted.values, self.counted.counts, strict=True)
        return [Group(key, hands, end) for end, (key, hands) in enumerate(ends) if hands]

    def frequencies(self) -> list[tuple[Any, int]]:
        return [(group.key, group.hands) for group in self.groups]

    def scan(self, key: Tree | None, groups: Sequence[Group] | None = None) -> Scan:
        """The rest of the work, on the hands of these groups in this order, or of all."""
        if not self.counted:
            return scan_of(self.space, self.space, self.to_scan, key)
        ends = [group.end for group in (self.groups if groups is None else groups)]
        return replace(scan_of(self.space, Matches(self.counted, ends), self.to_scan, key), weigh=self.weigh)

    def summary(self, noun: str) -> list[str]:
        once = ", with those that look alike taken once" if self.weigh else ""
        kept = [f"{self.counted.summary()} keeps {in_figures(self.count)} {noun}{once}."] if self.counted else []
        return [*self.notes, *kept]


def scan_of(space: Space, listing: Listing, conditions: Sequence[Tree], key: Tree | None) -> Scan:
    if not conditions and key is None:
        return Scan(listing, [])
    scope = space.scope(one_by_one=True)

    def function(tree: Tree) -> ItemFunction:
        plain = plain_function(tree)
        return space.stock.checked(plain) if plain else space.for_nodes(Evaluator(lower(tree, scope)))

    return Scan(listing, list(map(function, conditions)), function(key) if key else None)
