"""A brute force over small decks, and random expressions paired with their meaning in plain Python.

Nothing here computes with the product: a card is a (name, rank, suit) tuple, and a deal a dict of lists of them.
"""

import operator
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations

from hypothesis import strategies as st

import handquery as hq

LETTERS = dict(zip(range(2, 15), "23456789TJQKA", strict=True))
JOKER = ("Joker", None, None)


def card(rank, suit):
    return (LETTERS[rank] + "cdhs"[suit - 1], rank, suit)


@dataclass
class Game:
    cards: list
    parts: dict  # name -> size, or a list of known cards; a lone hand is called ""

    def deck(self):
        return hq.Deck([hq.Card(name) for name, _, _ in self.cards])

    def query(self):
        if "" in self.parts:
            return hq.hands(self.parts[""], self.deck())
        parts = {name: p if isinstance(p, int) else [c[0] for c in p] for name, p in self.parts.items()}
        return hq.deal(self.deck(), **parts)

    def deals(self):
        known = {name: part for name, part in self.parts.items() if not isinstance(part, int)}
        left = list((Counter(self.cards) - Counter(c for part in known.values() for c in part)).elements())
        found = [(known, left)]
        for name in self.parts.keys() - known.keys():
            found = [
                (dealt | {name: [left[i] for i in places]}, [c for i, c in enumerate(left) if i not in places])
                for dealt, left in found
                for places in combinations(range(len(left)), self.parts[name])
            ]
        return [dealt for dealt, _ in found]

    def names(self, item):
        """What a deal looks like, whether it is ours or the product's."""
        if isinstance(item, dict):
            return tuple(tuple(sorted(c[0] for c in item[name])) for name in self.parts)
        return tuple(tuple(sorted(c.name for c in (item[name] if name else item))) for name in self.parts)


@st.composite
def games(draw):
    ranks = draw(st.lists(st.sampled_from([2, 3, 4, 5, 12, 13, 14]), min_size=1, max_size=4, unique=True))
    suits = draw(st.lists(st.integers(1, 4), min_size=1, max_size=4, unique=True))
    kinds = [card(rank, suit) for rank in ranks for suit in suits]
    extras = draw(st.lists(st.sampled_from([*kinds, JOKER, JOKER]), max_size=3))
    names = draw(st.sampled_from([[""], [""], ["a"], ["a", "b"], ["a", "b", "c"]]))
    cards = (kinds[: 10 if len(names) == 1 else 6] + extras)[: 12 if len(names) == 1 else 8]
    parts, left = {}, draw(st.permutations(cards))
    for name in names:
        size = draw(st.integers(0, min(4 if len(names) == 1 else 2, len(left) - bool(name))))
        parts[name] = left[:size] if name and draw(st.integers(0, 4)) == 0 else size
        left = left[size:]
    return Game(cards, parts)


@dataclass
class Pair:
    """An expression, and what it means for `seen(parts)`: the cards in view, or those of other parts."""

    expression: object
    meaning: object

    def __repr__(self):
        return repr(self.expression)

    def value(self, deal):
        return self.meaning(View(deal, tuple(deal), lambda c: True))


@dataclass
class View:
    deal: dict
    parts: tuple
    shows: object

    @property
    def cards(self):
        return [c for part in self.parts for c in self.deal[part] if self.shows(c)]

    def sizes(self, attribute):
        column = {"name": 0, "rank": 1, "suit": 2}[attribute]
        return sorted(Counter(c[column] for c in self.cards if c[column] is not None).values(), reverse=True)

    @property
    def ranks(self):
        return {c[1] for c in self.cards} - {None}


def card_sets(game):
    kinds = sorted({c for c in game.cards if c != JOKER})
    simple = st.one_of(
        st.sampled_from(kinds).map(lambda k: (hq.Rank(k[1]), lambda c: c[1] == k[1])),
        st.sampled_from(kinds).map(lambda k: (hq.Suit(k[2]), lambda c: c[2] == k[2])),
        st.sampled_from(kinds).map(lambda k: (hq.CardSet([k[0], k[0]]), lambda c: c == k)),
        st.just((hq.JOKER, lambda c: c == JOKER)),
        st.just((hq.RED, lambda c: c[2] in (2, 3))),
    )
    return st.one_of(
        simple,
        simple.map(lambda s: (~s[0], lambda c: not s[1](c))),
        st.tuples(simple, simple).map(lambda s: (s[0][0] | s[1][0], lambda c: s[0][1](c) or s[1][1](c))),
        st.tuples(simple, simple).map(lambda s: (hq.CardSet(s[0][0]) & s[1][0], lambda c: s[0][1](c) and s[1][1](c))),
    )


def run(ranks, ace):
    orders = {"high": [range(2, 15)], "low": [[14, *range(2, 14)]]}
    lines = orders.get(ace, orders["high"] + orders["low"])
    return max(len(piece) for line in lines for piece in "".join(" x"[r in ranks] for r in line).split(" "))


def separately(tests, cards):
    return any(all(test(c) for test, c in zip(tests, some, strict=True)) for some in permutations(cards, len(tests)))


WEIGHTS = st.sampled_from([-3, -1, 0, 1, 2, 5, Fraction(1, 3), 2**61, -(2**70)])
ATTRIBUTES = st.sampled_from(["rank", "suit", "name"])
COMPARISONS = st.sampled_from([operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge])


@st.composite
def scoped(draw, game, pairs):
    pair = draw(pairs)
    if draw(st.integers(0, 3)) == 0:
        cards, test = draw(card_sets(game))
        inner = pair.meaning
        pair = Pair(
            pair.expression.within(cards), lambda v: inner(View(v.deal, v.parts, lambda c: v.shows(c) and test(c)))
        )
    if "" not in game.parts and draw(st.booleans()):
        parts = draw(st.lists(st.sampled_from(list(game.parts)), min_size=1, unique=True))
        meaning = pair.meaning
        pair = Pair(pair.expression.of(*parts), lambda v: meaning(View(v.deal, tuple(parts), v.shows)))
    return pair


@st.composite
def features(draw, game):
    (a, in_a), (b, in_b) = draw(card_sets(game)), draw(card_sets(game))
    attribute, x, y = draw(ATTRIBUTES), draw(WEIGHTS), draw(WEIGHTS)
    ace = draw(st.sampled_from(["high", "low", "both"]))
    choices = [
        Pair(hq.count(a), lambda v: sum(map(in_a, v.cards))),
        Pair(hq.count(), lambda v: len(v.cards)),
        Pair(hq.total({a: x}) + hq.total({b: y}), lambda v: sum(x * in_a(c) + y * in_b(c) for c in v.cards)),
        Pair(hq.total(lambda c: -4 if c.rank is None else c.rank - 4), lambda v: sum((c[1] or 0) - 4 for c in v.cards)),
        Pair(hq.distinct(attribute), lambda v: len(v.sizes(attribute))),
        Pair(hq.most(attribute), lambda v: max(v.sizes(attribute), default=0)),
        Pair(
            hq.pattern(attribute).map(lambda p: sum(n * n for n in p)), lambda v: sum(n * n for n in v.sizes(attribute))
        ),
        Pair(hq.maximum(hq.highest(), 0), lambda v: max(v.ranks, default=0)),
        Pair(hq.minimum(hq.lowest(), 20), lambda v: min(v.ranks, default=20)),
        Pair(hq.longest_run(ace), lambda v: run(v.ranks, ace)),
        Pair(
            (hq.has(~~hq.CardSet(a)) & hq.has(~~hq.CardSet(b))) + 0,
            lambda v: any(map(in_a, v.cards)) and any(map(in_b, v.cards)),
        ),
        Pair(
            hq.has(*(~~hq.CardSet(each) for each in (a, b, a)), separate=True) + 0,
            lambda v: separately([in_a, in_b, in_a], v.cards),
        ),
        Pair(hq.feature(lambda h: h.count(a) * len(set(h.ranks))), lambda v: sum(map(in_a, v.cards)) * len(v.ranks)),
        Pair(
            hq.feature(lambda h: sum(1 if c.rank is None else c.rank for c in h)),
            lambda v: sum(c[1] or 1 for c in v.cards),
        ),
    ]
    return draw(st.sampled_from(choices))


@st.composite
def compound_numbers(draw, game, depth):
    a, b, c = (draw(numbers(game, depth - 1)) for _ in range(3))
    test, k = draw(conditions(game, depth - 1)), draw(st.integers(1, 3))
    combine = draw(st.sampled_from([operator.add, operator.sub, operator.mul]))
    choices = [
        Pair(combine(a.expression, b.expression), lambda v: combine(a.meaning(v), b.meaning(v))),
        Pair(combine(k, test.expression), lambda v: combine(k, test.meaning(v))),
        Pair(a.expression % k + b.expression // k, lambda v: a.meaning(v) % k + b.meaning(v) // k),
        Pair(a.expression / k, lambda v: Fraction(a.meaning(v), k)),
        Pair(hq.maximum(a.expression, b.expression, c.expression), lambda v: max(p.meaning(v) for p in (a, b, c))),
        Pair(sum(p.expression for p in (a, test, b, a)), lambda v: sum(p.meaning(v) for p in (a, test, b, a))),
        Pair(hq.when(test.expression, a.expression, k), lambda v: a.meaning(v) if test.meaning(v) else k),
        Pair(
            hq.when(b.expression != 0, a.expression / b.expression, 0),
            lambda v: Fraction(a.meaning(v)) / b.meaning(v) if b.meaning(v) else 0,
        ),
        Pair(
            hq.apply(lambda x, y, z: x * 2 - y * z, a.expression, b.expression, c.expression),
            lambda v: a.meaning(v) * 2 - b.meaning(v) * c.meaning(v),
        ),
    ]
    return draw(st.sampled_from(choices))


def numbers(game, depth=2):
    return scoped(game, st.one_of(features(game), compound_numbers(game, depth)) if depth > 0 else features(game))


@st.composite
def comparisons(draw, game, depth):
    a, compare, k = draw(numbers(game, depth)), draw(COMPARISONS), draw(st.integers(0, 3))
    choices = [
        Pair(compare(a.expression, k), lambda v: compare(a.meaning(v), k)),
        Pair(a.expression.between(k, k + 1), lambda v: k <= a.meaning(v) <= k + 1),
        Pair(a.expression.is_in([0, k, 5]), lambda v: a.meaning(v) in (0, k, 5)),
    ]
    return draw(st.sampled_from(choices))


@st.composite
def logic(draw, game, depth):
    a, b, c = (draw(conditions(game, depth - 1)) for _ in range(3))
    choices = [
        Pair(a.expression & ~b.expression, lambda v: a.meaning(v) and not b.meaning(v)),
        Pair(a.expression | b.expression | c.expression, lambda v: any(p.meaning(v) for p in (a, b, c))),
        Pair(hq.all_of(p.expression for p in (a, b, c)), lambda v: all(p.meaning(v) for p in (a, b, c))),
        Pair(hq.any_of(a.expression, b.expression), lambda v: a.meaning(v) or b.meaning(v)),
    ]
    return draw(st.sampled_from(choices))


def conditions(game, depth=1):
    simple = comparisons(game, depth)
    return scoped(game, st.one_of(simple, logic(game, depth)) if depth > 0 else simple)
