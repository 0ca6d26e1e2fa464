"""Random questions that cross the features, with every operator held against a brute force.

They mix rules, replacement, reshuffles, places, melds, choices, suit classes and plain functions.
"""

from collections import Counter
from fractions import Fraction
from itertools import accumulate, combinations, permutations, product
from random import Random

import pytest

from handquery import *
from tests.support import crossed, order
from tests.support.deals import deck_of, fixed, names, random_deal
from tests.support.games import RandomGame, TooLong
from tests.support.seeds import mostly_slow, seeds

SEEDS = seeds(5)


@pytest.fixture(autouse=True)
def every_kind_of_number(monkeypatch):
    """The generators of rules, order words and games all draw their numbers from there."""
    monkeypatch.setattr(order, "unordered", crossed.any_number)


def plain(item):
    """A hand, deal or shuffle as the brute force holds it."""
    return {part: names(item[part]) for part in parts_of(item)} if isinstance(item, Deal) else names(item)


def parts_of(dealt):
    return [part for part in "abcd" if hasattr(dealt, part)]


def look(item, is_ordered=False):
    if isinstance(item, dict):
        return tuple(tuple(sorted(item[part])) for part in "abcd" if part in item)
    return tuple(item if is_ordered else sorted(item))


def maybe_a_function(random, pair):
    """The same, as a function that looks at every card."""
    return pair._replace(expression=lambda item: pair.meaning(plain(item))) if random.random() < 0.25 else pair


def median_of(chances):
    values = sorted(chances)
    below = list(accumulate(chances[value] / chances.total() for value in values))
    low = next(value for value, share in zip(values, below, strict=True) if 2 * share >= 1)
    high = next(value for value, share in zip(values, below, strict=True) if 2 * share > 1)
    return Fraction(low + high) / 2


def mean_of(weighed):
    return Fraction(sum(value * weight for value, weight in weighed)) / sum(weight for _, weight in weighed)


def check_chances(q, weighed, test, key, value, seed, is_ordered=False):
    """The operators that every query has. `weighed` has each item with its weight."""
    everything, kept = sum(weight for _, weight in weighed), [pair for pair in weighed if test.meaning(pair[0])]
    chances = Counter()
    for item, weight in kept:
        chances[key.meaning(item)] += Fraction(weight) / everything
    matching, given = q.where(test.expression), q.given(test.expression)
    assert q.probability(test.expression) == matching.probability() == chances.total()
    assert (q.any(test.expression), q.all(test.expression)) == (bool(kept), len(kept) == len(weighed))
    assert dict(matching.group_by(key.expression).probability()) == chances
    assert matching.explain()
    if not kept:
        return
    mean = mean_of(chances.items())
    assert given.mean(key.expression) == matching.select(key.expression).mean() == mean
    assert given.variance(key.expression) == mean_of([((k - mean) ** 2, chance) for k, chance in chances.items()])
    assert (matching.min(key.expression), matching.max(key.expression)) == (min(chances), max(chances))
    assert matching.median(key.expression) == median_of(chances)
    assert (
        given.select(key.expression).probability(lambda k: k == min(chances)) == chances[min(chances)] / chances.total()
    )
    means = {k: mean_of([(value.meaning(i), w) for i, w in kept if key.meaning(i) == k]) for k in chances}
    assert dict(matching.group_by(key.expression).mean(value.expression)) == means

    possible = {(look(item, is_ordered), key.meaning(item)) for item, _ in kept}
    for drawn in matching.sample(4, seed):
        assert (look(plain(drawn), is_ordered), key.expression(drawn)) in possible
    spread = 6 * float(chances.total() * (1 - chances.total()) / 300) ** 0.5 + 0.02
    assert abs(matching.estimate(300, seed).value - chances.total()) <= spread
    assert set(given.group_by(key.expression).estimate(20, seed)) <= set(chances)


def check_counts(q, items, test, key, random, is_ordered):
    """The operators of a query whose items are equally likely."""
    kept, matching = [item for item in items if test.meaning(item)], q.where(test.expression)
    keys, listed = sorted(map(key.meaning, kept)), matching.to_list()
    assert matching.count() == q.options(engine="scan").count(test.expression) == len(kept)
    assert dict(matching.group_by(key.expression).count()) == Counter(keys)
    assert matching.sum(key.expression) == sum(keys)
    assert Counter(look(plain(item), is_ordered) for item in listed) == Counter(look(i, is_ordered) for i in kept)
    assert matching.distinct().count() == len({look(item, is_ordered) for item in kept})
    ranked = matching.order_by(key.expression, descending=True)
    assert [key.meaning(plain(item)) for item in ranked.skip(1).take(5)] == keys[::-1][1:6]
    assert sorted(matching.select(key.expression).distinct()) == sorted(set(keys))
    if kept:
        index = random.randrange(len(kept))
        assert matching.first() == listed[0] and matching[index] == listed[index] in matching
        ends = matching.min_by(key.expression), matching.max_by(key.expression)
        assert [key.meaning(plain(item)) for item in ends] == [keys[0], keys[-1]]


def fixed_deals(cards, sizes):
    found = [({}, cards)]
    for part, size in sizes.items():
        found = [
            (dealt | {part: [left[n] for n in places]}, [card for n, card in enumerate(left) if n not in places])
            for dealt, left in found
            for places in combinations(range(len(left)), size)
        ]
    return [dealt for dealt, _ in found]


def fixed_source(random, cards, kinds=("hands", "deal", "shuffles", "replace")):
    """A query, its items, and a maker of numbers about them."""
    kind, size = random.choice(kinds), random.randint(2, 4)
    if kind == "hands":
        return hands(size, deck_of(cards)), list(map(list, combinations(cards, size))), lambda: order.unordered(random)
    if kind == "deal":
        known, sizes = cards[: random.randint(0, 1)], {"b": random.randint(1, 2), "c": 2}
        deals = [{"a": known} | dealt for dealt in fixed_deals(cards[len(known) :], sizes)]
        return deal(deck_of(cards), a=known, **sizes), deals, lambda: order.of_parts(random, list("abc"), [])
    size = min(size, 3)
    orders = product(cards, repeat=size) if kind == "replace" else permutations(cards, size)

    def number():
        pair = order.ordered(random, 1)
        return order.at(pair, random.sample(range(-size, size), 2)) if random.random() < 0.4 else pair

    return shuffles(size, deck_of(cards), replace=kind == "replace"), list(map(list, orders)), number


@pytest.mark.parametrize("seed", SEEDS)
def test_fixed_sizes(seed):
    random = Random(seed)
    q, items, number = fixed_source(random, random.choice(order.DECKS).split())
    test, key = (maybe_a_function(random, pair) for pair in (order.condition(random, number()), number()))
    is_ordered = isinstance(q.first(), tuple)
    check_chances(q, [(item, 1) for item in items], test, key, number(), seed, is_ordered)
    check_counts(q, items, test, key, random, is_ordered)


def renamed(item, suits):
    if isinstance(item, dict):
        return {part: renamed(cards, suits) for part, cards in item.items()}
    return [card[0] + suits[card[1]] for card in item]


@pytest.mark.parametrize("seed", mostly_slow(SEEDS, 2))
def test_suit_classes(seed, monkeypatch):
    monkeypatch.setattr(order, "unordered", crossed.blind_to_suits)
    random = Random(seed)
    cards = random.choice(
        ["As Ah Ad Ks Kh Kd", "As Ah Ks Kh Qs Qh Qd", "As As Ah Ah Ks Kh", "Qd As Ah Ad Ks Kh"]
    ).split()
    q, items, number = fixed_source(random, cards, ["hands", "deal", "shuffles"])
    is_ordered = isinstance(q.first(), tuple)
    number = (lambda: order.at(order.unordered(random), random.sample([-1, 0, 1], 2))) if is_ordered else number
    test, key = (maybe_a_function(random, pair) for pair in (order.condition(random, number()), number()))
    check_chances(q.up_to_suits(), [(item, 1) for item in items], test, key, number(), seed, is_ordered)

    fixed_groups = [cards, items[0]["a"] if isinstance(items[0], dict) else []]
    namings = [dict(zip("shd", suits, strict=True)) for suits in permutations("shd")]
    namings = [each for each in namings if all(look(renamed(group, each)) == look(group) for group in fixed_groups)]
    kept = list(filter(test.meaning, items))
    classes = {min(look(renamed(item, each), is_ordered) for each in namings) for item in kept}
    matching = q.where(test.expression).up_to_suits()
    assert (matching.count(), matching.distinct().count()) == (len(kept), len(classes))
    assert dict(matching.group_by(key.expression).count()) == Counter(map(key.meaning, kept))


def three_questions(random, parts, in_order):
    """A condition, a key and a value."""
    if random.random() < 0.3:
        first, *others = (order.of_parts(random, parts, []) for _ in range(3))
        return [maybe_a_function(random, pair) for pair in (order.condition(random, first), *others)]
    first, *others = (order.of_parts(random, parts, in_order) for _ in range(3))
    return order.condition(random, first), *others


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_rules_and_cards_that_go_back(seed, replace):
    random = Random(seed)
    while True:
        query_of, cards, parts, in_order = random_deal(random, replace)
        try:
            weighed = list(order.every_deal(cards, parts, replace))
        except order.Overdrawn:
            continue
        if len(weighed) < 2000:
            break
    check_chances(query_of(), weighed, *three_questions(random, list(parts), in_order), seed)


@pytest.mark.parametrize("seed", mostly_slow(SEEDS, 2))
def test_games(seed):
    random = Random(seed)
    while True:
        game = RandomGame(random, replace=random.random() < 0.3, one_discard=random.random() < 0.3)
        try:
            weighed = game.searched().deals
        except (order.Overdrawn, TooLong):
            continue
        if weighed and sum(len(part) if isinstance(part, list) else part for part in fixed(game)) <= len(game.cards):
            break
    played = game.query().best_play(game.objective.expression)
    assert played.mean() == mean_of([(game.objective.meaning(dealt), chance) for dealt, chance in weighed])
    check_chances(played, weighed, *three_questions(random, list(game.sizes), game.in_order), seed)
