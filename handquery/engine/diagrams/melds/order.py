"""The order in which to read the cards, which decides how many melds are open at once.

Rummy is best read rank by rank with the aces beside the twos, and mahjong suit by suit. Nothing here knows that: a few
orders are scored, and the best is taken. Wild cards come last, so that all that is remembered is how many are owed.

>>> two_chains = [(0, 2), (2, 4), (1, 3), (3, 5)]
>>> best_order(two_chains, 6, by_attributes=[])
[[0], [2], [4], [1], [3], [5]]
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import prod
from statistics import median
from typing import TypeAlias

from more_itertools import flatten

from handquery.expressions.lowered.melding import Meld

Runs: TypeAlias = list[list[int]]  # cards, in groups that share a value of some attribute

_WILD = 3  # times as many melds as the usual card is in
_MOST_SCORED = 3_000  # melds, the smallest first


def best_order(melds: Collection[Meld], cards: int, by_attributes: Sequence[Runs]) -> Runs:
    times = Counter(flatten(map(set, melds)))
    usual = median(times.values()) if times else 0
    wild = sorted(card for card in times if times[card] > _WILD * usual)
    tame = sorted({tuple(c for c in meld if c not in wild) for meld in melds}, key=lambda meld: (len(meld), meld))
    orders = [_without(runs, wild) for runs in by_attributes]
    orders += [runs[1:] + runs[:1] for runs in orders] + [_without(_by_neighbours(tame, cards), wild)]
    return min(orders, key=lambda runs: _width(runs, tame[:_MOST_SCORED])) + [wild] * bool(wild)


def _without(runs: Runs, cards: Collection[int]) -> Runs:
    return [kept for run in runs if (kept := [card for card in run if card not in cards])]


def _by_neighbours(melds: Sequence[Meld], cards: int) -> Runs:
    """Cuthill and McKee's order: breadth first through the cards that share a meld, from one that shares few."""
    neighbours: list[set[int]] = [set() for _ in range(cards)]
    for meld in melds:
        for card in meld:
            neighbours[card].update(meld)
    order: dict[int, None] = {}
    for start in sorted(range(cards), key=lambda card: len(neighbours[card])):
        queue = [start]
        for card in queue:
            if card not in order:
                order[card] = None
                queue += sorted(neighbours[card] - order.keys(), key=lambda other: (len(neighbours[other]), other))
    return [[card] for card in order]


def _width(runs: Runs, melds: Sequence[Meld]) -> int:
    """About how many ways there are, over all cuts. Open melds that wait for different cards multiply them."""
    place_of = {card: place for place, card in enumerate(flatten(runs))}
    gaps: dict[int, dict[int, set[Meld]]] = defaultdict(lambda: defaultdict(set))  # cut -> next card -> gaps
    for meld in melds:
        places = sorted({place_of[card] for card in meld})
        for held, (last, following) in enumerate(pairwise(places), 1):
            for cut in range(last, following):
                gaps[cut][following].add(tuple(places[held:]))
    return sum(prod(1 + len(each) for each in by_next.values()) for by_next in gaps.values())
