"""A brute force over every order of a small deck, and seeded random questions paired with their plain meaning.

Nothing here computes with the product. A card is text such as "As", and a deal is a dict of lists of them.
"""

import operator
from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import groupby, permutations
from typing import NamedTuple

import handquery as hq

DECKS = [
    "As Ah Ks Kh Qs Qh",  # every rank and suit alike
    "As Ah Ks Kh Qs Qs",
    "As Ah Ad Ks Kh Qd",
    "As As Ah Kh Kh Qs Qd",
    "As Kh Qd Qs Ks",
    "As As As Kh Kh Kh Qs Qs",
]
VALUES = {"A": 14, "K": 13, "Q": 12}
SETS = {"A": hq.ACE, "K": hq.KING, "Q": hq.QUEEN, "s": hq.SPADES, "h": hq.HEARTS}


class Pair(NamedTuple):
    """An expression, and its meaning as a function of a list of cards or of a deal."""

    expression: object
    meaning: object


def among(letter, cards):
    return [card for card in cards if letter in card]


def sizes(cards, column):
    return Counter(card[column] for card in cards).values()


def soft_total(cards):
    """It can fall as cards are added, as a blackjack total can."""
    hard = sum({"A": 1, "K": 3, "Q": 2}[card[0]] for card in cards)
    return hard + 3 if among("A", cards) and hard <= 3 else hard


def unordered(random):
    a, b = random.sample(list(SETS), 2)
    column, attribute = random.choice([(0, "rank"), (1, "suit")])
    hard = hq.total({hq.ACE: 1, hq.KING: 3, hq.QUEEN: 2})
    ranks = random.choice(["AKQ", "AKQ", "AK"])  # the last is almost symmetric
    return random.choice(
        [
            Pair(hq.count(SETS[a]), lambda cards: len(among(a, cards))),
            Pair(hq.count(SETS[a]) - hq.count(SETS[b]), lambda cards: len(among(a, cards)) - len(among(b, cards))),
            Pair(hq.count(), len),
            Pair(hq.distinct(attribute), lambda cards: len(sizes(cards, column))),
            Pair(hq.most(attribute), lambda cards: max(sizes(cards, column), default=0)),
            Pair(hq.most("rank") + hq.has(SETS[a]), lambda c: max(sizes(c, 0), default=0) + bool(among(a, c))),
            Pair(sum(hq.count(SETS[r]) == 2 for r in ranks), lambda c: sum(len(among(r, c)) == 2 for r in ranks)),
            Pair(hq.when(hq.has(hq.ACE) & (hard <= 3), hard + 3, hard), soft_total),
            Pair(hq.feature(lambda h: len({card.rank for card in h})), lambda cards: len(sizes(cards, 0))),
            Pair(hq.feature(lambda h: str(h).count("s")), lambda cards: len(among("s", cards))),
        ]
    )


def at(pair, places):
    def meaning(cards):
        return pair.meaning([card for n, card in enumerate(cards) if n in places or n - len(cards) in places])

    return Pair(pair.expression.at(*places), meaning)


def bounded(random, pair):
    """A function of a number that needs only some of it."""
    (e, meaning), k = pair, random.randint(1, 3)
    return random.choice(
        [
            Pair(hq.minimum(e, k), lambda seen: min(meaning(seen), k)),
            Pair(e % (k + 1), lambda seen: meaning(seen) % (k + 1)),
            Pair(hq.minimum(e // 2, k), lambda seen: min(meaning(seen) // 2, k)),
            Pair(1 * (e / 2 >= k - 0.5), lambda seen: 1 * (meaning(seen) >= 2 * k - 1)),
            Pair(1 * (hq.maximum(e, 1) * 2 > k), lambda seen: 1 * (max(meaning(seen), 1) * 2 > k)),
            Pair(1 * e.is_in([0, k]), lambda seen: 1 * (meaning(seen) in (0, k))),
            Pair(1 * e.between(1, k), lambda seen: 1 * (1 <= meaning(seen) <= k)),
            Pair(
                1 * (hq.when(e % 2 == 0, e, 0) + 1 <= k), lambda seen: 1 * (meaning(seen) * (1 - meaning(seen) % 2) < k)
            ),
        ]
    )


def ordered(random, depth=2):
    if not depth:
        return unordered(random)
    (inner, meaning), k, a = ordered(random, random.randrange(depth)), random.randint(0, 3), random.choice(list(SETS))
    width, (test, holds) = random.randint(1, 3), condition(random, unordered(random))

    def windows(cards, size):
        return [cards[start : start + size] for start in range(len(cards) - size + 1)]

    def step(so_far, value):
        return (2 * so_far + value) % 3

    return random.choice(
        [
            Pair(inner.first(k), lambda cards: meaning(cards[:k])),
            Pair(inner.last(k), lambda cards: meaning(cards[max(0, len(cards) - k) :])),
            Pair(inner.within(SETS[a]), lambda cards: meaning(among(a, cards))),
            Pair(hq.windows(width, inner), lambda cards: sum(map(meaning, windows(cards, width)))),
            Pair(hq.windows(width, test), lambda cards: sum(map(holds, windows(cards, width)))),
            Pair(hq.windows(2, hq.most("rank") == 2), lambda c: sum(x[0] == y[0] for x, y in windows(c, 2))),
            Pair(
                sum(hq.windows(2, hq.count(SETS[r]) == 2) for r in "AKQ"),
                lambda cards: sum(x[0] == y[0] for x, y in windows(cards, 2)),
            ),
            Pair(
                hq.windows(2, lambda two: two[0].rank > two[1].rank),
                lambda cards: sum(VALUES[x[0]] > VALUES[y[0]] for x, y in windows(cards, 2)),
            ),
            Pair(
                hq.streak(SETS[a]),
                lambda c: max((len(list(run)) for is_in, run in groupby(c, lambda x: a in x) if is_in), default=0),
            ),
            Pair(hq.aggregate(step, 1, inner), lambda cards: reduce(step, (meaning([card]) for card in cards), 1)),
        ]
    )


def condition(random, pair):
    compare = random.choice([operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge, operator.ge])
    k = random.randint(0, 3)
    return Pair(compare(pair.expression, k), lambda seen: compare(pair.meaning(seen), k))


def of_parts(random, parts, in_order, depth=1):
    """A number that depends on a deal with these parts, of which some have an order."""
    if depth and random.random() < 0.5:
        (a, first), (b, second) = (of_parts(random, parts, in_order, depth - 1) for _ in range(2))
        return random.choice(
            [Pair(a + b, lambda d: first(d) + second(d)), Pair(hq.maximum(a, b), lambda d: max(first(d), second(d)))]
        )
    if in_order and random.random() < 0.4:
        part, (expression, meaning) = random.choice(in_order), ordered(random, 1)
        if random.random() < 0.3:
            expression, meaning = at(Pair(expression, meaning), random.sample(range(-3, 3), random.randint(1, 3)))
        return Pair(expression.of(part), lambda deal: meaning(deal[part]))
    chosen, (expression, meaning) = random.sample(parts, random.randint(1, min(2, len(parts)))), unordered(random)
    return Pair(expression.of(*chosen), lambda deal: meaning([card for part in chosen for card in deal[part]]))


class Overdrawn(Exception):
    pass


def played(order, rules):
    """`rules` maps each part to known cards, a size, or a kind of rule and its meaning."""
    deal, left = {}, list(order)
    for part, rule in rules.items():
        if isinstance(rule, list):
            deal[part] = rule
        elif isinstance(rule, tuple) and rule[0] == "until":
            deal[part] = []
            while left and not rule[1](deal):
                deal[part].append(left.pop(0))
        else:
            size = rule if isinstance(rule, int) else rule[1](deal)
            if not 0 <= size <= len(left):
                raise Overdrawn
            deal[part], left = left[:size], left[size:]
    return deal


def orders(cards):
    """Each order with its chance."""
    every = Counter(permutations(cards))
    return {order: Fraction(times, every.total()) for order, times in every.items()}


class Size(NamedTuple):
    """A part that is drawn. First the cards of the parts `back` return, if they have the letter `only`."""

    is_complete: object  # a function of the deal and the part's cards so far
    may_run_out: bool = False
    back: tuple = ()
    only: str = ""
    is_a_rule: bool = False  # and so returns nothing where it gives no card


def every_deal(cards, parts, replace, longest=None):
    """Each sequence of draws as a deal, with its chance. One that is longer than `longest` is None."""

    def onward(names, deal, out, left, chance):
        if not names:
            yield deal, chance
        elif isinstance(part := parts[names[0]], list):
            yield from onward(names[1:], deal | {names[0]: part}, out | {names[0]: part}, left, chance)
        elif part.is_a_rule and part.is_complete(empty := deal | {names[0]: []}, []):
            yield from onward(names[1:], empty, out | {names[0]: []}, left, chance)
        else:
            going = [] if replace else [card for name in part.back for card in out[name] if part.only in card]
            out = out | {name: [card for card in out[name] if part.only not in card] for name in part.back}
            yield from drawing(names, deal | {names[0]: []}, out, left + going, chance)

    def drawing(names, deal, out, left, chance):
        part, held = parts[names[0]], deal[names[0]]
        if (part.may_run_out and not left) or part.is_complete(deal, held):
            yield from onward(names[1:], deal, out | {names[0]: held}, left, chance)
        elif not left:
            raise Overdrawn
        elif len(held) == longest:
            yield None, chance
        else:
            for card, copies in Counter(left).items():
                rest = left if replace else list((Counter(left) - Counter([card])).elements())
                yield from drawing(names, deal | {names[0]: [*held, card]}, out, rest, chance * copies / len(left))

    known = Counter(card for part in parts.values() if isinstance(part, list) and not replace for card in part)
    return onward(list(parts), {}, {}, list((Counter(cards) - known).elements()), Fraction(1))
