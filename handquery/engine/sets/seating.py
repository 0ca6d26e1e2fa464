"""Which parts the tables run over, and in what role.

Parts that are only read together are one *group*, and their cards one set. The sets of the `inner` group lie along each
row of a table. The `hidden` group is summed out against all of those at once. The rest are shared, and make the rows.
In hold'em those are the player's hole cards, the dealer's and the board.
"""

from collections.abc import Collection, Iterator, Mapping
from math import comb, prod
from typing import NamedTuple

from toolz import groupby

from handquery.engine.deals.dealing import ways_to_split
from handquery.engine.sets.views import Parts, Views

_MOST_IN_A_ROW, _MOST_IN_A_TABLE = 3_000_000, 160_000_000  # sets


class Seating(NamedTuple):
    shared: tuple[Parts, ...]
    inner: Parts
    hidden: Parts
    sizes: Mapping[str, int]
    cards: int  # in the pool

    def size(self, parts: Collection[str]) -> int:
        return sum(self.sizes[part] for part in parts)

    def sets(self, parts: Parts) -> int:
        return comb(self.cards, self.size(parts))

    @property
    def rows(self) -> int:
        return prod(ways_to_split(self.cards, list(map(self.size, self.shared))))

    @property
    def cost_of_a_row(self) -> float:
        """In edges. A sweep visits each subset of each set, and a plain look-up each of its cards."""
        sweep = sum(self.sets(parts) * (4 + 2 ** self.size(parts)) for parts in (self.inner, self.hidden))
        return 150 + (sweep if self.hidden else self.sets(self.inner) * (1 + self.size(self.inner)) / 2)


def best_seating(views: Views, sizes: Mapping[str, int], cards: int, seen: Collection[str]) -> Seating | None:
    """`seen` has the parts that some choice sees. Those matter even if nothing reads them."""
    matter = [part for part in sizes if sizes[part] and (part in seen or any(part in view for view in views.read))]
    groups = list(map(frozenset, groupby(lambda part: tuple(part in view for view in views.read), matter).values()))
    possible = [each for each in _seatings(groups, views, sizes, cards, seen) if _fits(each, views)]
    return min(possible, key=lambda each: each.rows * each.cost_of_a_row, default=None)


def _seatings(
    groups: list[Parts], views: Views, sizes: Mapping[str, int], cards: int, seen: Collection[str]
) -> Iterator[Seating]:
    for inner in groups:
        for hidden in dict.fromkeys(
            [frozenset[str](), *(group.difference(seen) for group in groups if group != inner)]
        ):
            shared = tuple(filter(None, (group - inner - hidden for group in groups)))
            yield Seating(shared, inner, hidden, sizes, cards)


def _fits(seating: Seating, views: Views) -> bool:
    inner, hidden = seating.inner, seating.hidden
    is_separate = not any(view & inner and view & hidden for view in views.read)
    compares_hidden_cards = sum(bool(views.parts[node] & hidden) for node in views.pair)
    is_small = max(map(seating.sets, (inner, hidden))) <= _MOST_IN_A_ROW
    has_keys = seating.cards ** sum(map(seating.size, seating.shared)) < 2**63
    has_tables = all(seating.sets(view) <= _MOST_IN_A_TABLE for view in views.read)
    return is_separate and compares_hidden_cards < 2 and is_small and has_keys and has_tables
