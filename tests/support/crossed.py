"""Seeded random numbers about a hand that mix melds, plain functions and expressions, paired with their meaning.

Nothing here computes with the product. A card is text such as "As".
"""

from collections import Counter
from functools import cache
from itertools import combinations, permutations

import handquery as hq
from tests.support.order import VALUES, Pair, among, sizes, unordered


def is_pair(cards):
    return len(cards) == 2 and cards[0][0] == cards[1][0]


def is_run(cards):
    ranks = sorted(VALUES[card[0]] for card in cards)
    return len(cards) > 1 and len(sizes(cards, 1)) == 1 and ranks == list(range(ranks[0], ranks[0] + len(cards)))


def is_two_suits(cards):
    return len(cards) == 2 and cards[0][1] != cards[1][1]


KINDS = [
    Pair((hq.count() == 2) & (hq.distinct("rank") == 1), is_pair),
    Pair((hq.count() > 1) & (hq.distinct("suit") == 1) & (hq.longest_run() == hq.count()), is_run),
    Pair(lambda meld: len(meld) == 2 and len(set(meld.suits)) == 2, is_two_suits),
    Pair((hq.count() == 3) & hq.has(hq.ACE), lambda cards: len(cards) == 3 and bool(among("A", cards))),
]


def melded(random):
    kinds = random.sample(KINDS, random.randint(1, 2))
    limits, values = [random.choice([None, None, 1]) for _ in kinds], {"A": 1, "K": random.randint(0, 2), "Q": 1}

    @cache
    def least_left(cards, limits):
        left = [sum(values[card[0]] for card in cards)]
        for meld in {meld for size in (2, 3) for meld in combinations(cards, size)}:
            rest = tuple(sorted((Counter(cards) - Counter(meld)).elements()))
            for number, kind in enumerate(kinds):
                if limits[number] and kind.meaning(meld):
                    left.append(least_left(rest, tuple(n - (other == number) for other, n in enumerate(limits))))
        return min(left)

    expression = hq.unmatched(*(kind.expression for kind in kinds), values=values, at_most=limits)
    return Pair(expression, lambda cards: least_left(tuple(sorted(cards)), tuple(limit or 99 for limit in limits)))


def points(hand):
    found = 0
    for card in hand:
        found += card.rank - 12
    return found


def blind_to_suits(random):
    """A number that no renaming of the suits changes."""
    column, attribute = random.choice([(0, "rank"), (1, "suit")])
    return random.choice(
        [
            melded(random),
            melded(random),
            Pair(hq.most(attribute), lambda cards: max(sizes(cards, column), default=0)),
            Pair(hq.count(hq.ACE) - hq.has(hq.KING), lambda c: len(among("A", c)) - bool(among("K", c))),
            Pair(hq.feature(points), lambda cards: sum(VALUES[card[0]] - 12 for card in cards)),
            Pair(hq.feature(lambda h: len({card.suit for card in h})), lambda cards: len(sizes(cards, 1))),
            Pair(
                hq.feature(lambda h: sum(a.rank == b.rank for a, b in combinations(h, 2))),
                lambda cards: sum(map(is_pair, combinations(cards, 2))),
            ),
            Pair(
                hq.feature(lambda h: sum(a.rank == b.rank + 1 and a.suit == b.suit for a, b in permutations(h, 2))),
                lambda cards: sum(map(is_run, combinations(cards, 2))),
            ),
        ]
    )


def any_number(random):
    return random.choice([unordered, blind_to_suits])(random)
