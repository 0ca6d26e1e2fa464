"""What the planner gives: what a method counted, the conditions that are left to a scan, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from handquery.engine.deals.matches import Matches
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Item, Listing, Space
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import Cause, in_figures
from handquery.engine.scan.scan import Scan
from handquery.expressions.lowered.values import value_or_raise
from handquery.expressions.trees.tree import Tree


class Group(NamedTuple):
    """The hands that pass the counted conditions and have one value of the key."""

    key: Any
    hands: int
    end: int


@dataclass
class Plan:
    """`counted` covers the conditions that were counted, and the key if `has_key`. The others are left `to_scan`."""

    dealt: Listing | Process  # a listing is a space, or its classes up to suits
    counted: Any  # `Listable` for a space, and `Chances` for a process
    has_key: bool
    to_scan: list[Tree]
    causes: list[Cause] = field(default_factory=list)  # why there is a scan
    notes: list[str] = field(default_factory=list)  # which methods gave up, and which functions are probed
    weigh: Callable[[Item], int] | None = None  # if look-alike hands were counted once: how many each stands for
    may_improve: bool = False  # something is scanned that a method might count with more work
    searches_melds: bool = False  # in each hand that is scanned

    @property
    def space(self) -> Space:
        return self.dealt.space

    @property
    def count(self) -> int:
        """How many hands pass the conditions that were counted."""
        return int(sum(self.counted.counts)) if self.counted else self.listing().total

    @property
    def groups(self) -> list[Group]:
        if not self.counted:
            return []
        ends = zip(self.counted.values, self.counted.counts, strict=True)
        return [Group(key, hands, end) for end, (key, hands) in enumerate(ends) if hands]

    def frequencies(self) -> list[tuple[Any, Any]]:
        return [(value_or_raise(group.key), group.hands) for group in self.groups]

    def listing(self, groups: Sequence[Group] | None = None) -> Listing:
        """What a scan visits: the hands of these groups in this order, or of all."""
        if not self.counted:
            return self.dealt if isinstance(self.dealt, Listing) else self.space
        return Matches(self.counted, [group.end for group in (self.groups if groups is None else groups)])

    def scan(self, key: Tree | None, options: Options) -> Scan:
        """The rest of the work."""
        return replace(Scan.of(self.space, self.to_scan, key, options.uses_arrays), weigh=self.weigh)

    def counts_all(self, key: Tree | None) -> bool:
        return not self.to_scan and (self.has_key or key is None)

    def summary(self) -> list[str]:
        once = ", with those that look alike taken once" if self.weigh else ""
        is_by_chance = isinstance(self.dealt, Process)
        kept = "answers it exactly" if is_by_chance else f"keeps {in_figures(self.count)} {self.space.noun}{once}"
        return [*self.notes, *([f"{self.counted.summary()} {kept}."] if self.counted else [])]
