"""Random rules, order words and many-part questions, held against a brute force over every permutation."""

import itertools
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from handquery import *
from handquery.engine.diagrams import by_sizes
from handquery.engine.draws import card_by_card, flows
from tests.support import order
from tests.support.deals import SEEDS, deck_of, names
from tests.support.methods import rows_of, sample_rules_directly, use_only


def random_process(random):
    cards = random.choice(order.DECKS).split()
    deck, sizes, rules, in_order = deck_of(cards), {}, {}, []
    for part in "abc"[: random.randint(1, 3)]:
        kind = random.choice(["until", "until", "size", "fixed", "known"])
        if kind == "known" and part != "c":
            sizes[part] = rules[part] = [cards.pop(random.randrange(len(cards)))]
        elif kind == "fixed" and part == "a":
            sizes[part] = rules[part] = random.randint(0, 2)
        elif kind == "size" and sizes:
            expression, meaning = order.of_parts(random, list(sizes), in_order)
            sizes[part], rules[part] = expression % 3, ("size", lambda deal, meaning=meaning: meaning(deal) % 3)
        else:
            in_order.append(part)
            test, holds = order.condition(random, order.of_parts(random, [*sizes, part], in_order))
            sizes[part], rules[part] = until(test), ("until", holds)
    if not any(isinstance(rule, tuple) for rule in rules.values()):
        return random_process(random)
    return deal(deck, **sizes), cards, rules, in_order


def questions(random):
    while True:
        q, cards, rules, in_order = random_process(random)
        test = order.condition(random, order.of_parts(random, list(rules), in_order))
        yield q, cards, rules, test, order.of_parts(random, list(rules), in_order)


def fits_by_sizes(question):
    """That method takes no order word, and only an until that stays true."""
    q, _, _, test, key = question
    with suppress(QueryError):
        return "A sum over the sizes" in q.where(test.expression).group_by(key.expression).explain()


@pytest.mark.parametrize("way", ["card by card", "by sizes"])
@pytest.mark.parametrize("seed", SEEDS)
def test_rules(seed, way, monkeypatch):
    use_only(monkeypatch, *rows_of(by_sizes.count if way == "by sizes" else card_by_card.count))
    random = Random(seed)
    q, cards, rules, test, key = (
        next(filter(fits_by_sizes, questions(random))) if way == "by sizes" else next(questions(random))
    )
    expected = Counter()
    try:
        for cards_in_order, chance in order.orders(cards).items():
            dealt = order.played(cards_in_order, rules)
            expected[key.meaning(dealt)] += chance * test.meaning(dealt)
    except order.Overdrawn:
        with pytest.raises(QueryError, match="are left"):
            q.probability(test.expression)
        return
    assert dict(q.where(test.expression).group_by(key.expression).probability()) == +expected, q
    if expected.total():
        if seed % 2:
            sample_rules_directly(monkeypatch)
        for drawn in q.given(test.expression).sample(3, seed):
            assert test.expression(drawn) and expected[key.expression(drawn)]


@pytest.mark.parametrize("seed", SEEDS)
def test_shuffles(seed):
    random = Random(seed)
    cards = random.choice(order.DECKS[:5]).split()
    size = random.randint(0, min(5, len(cards) - 1))
    deck, test, key = deck_of(cards), order.condition(random, order.ordered(random)), order.ordered(random)
    q = shuffles(size, deck).where(test.expression)
    matching = [list(each) for each in permutations(cards, size) if test.meaning(list(each))]
    expected = Counter(map(key.meaning, matching))
    assert q.group_by(key.expression).count() == expected, q
    assert q.options(engine="scan").group_by(key.expression).count() == expected
    listed = q.to_list()
    assert sorted(map(names, listed)) == sorted(matching)
    for index in random.sample(range(len(listed)), min(3, len(listed))):
        assert q[index] == listed[index] in q and key.expression(listed[index]) == key.meaning(names(listed[index]))
    by_key = q.order_by(key.expression).select(key.expression)
    assert by_key.to_list() == sorted(expected.elements())


@pytest.mark.parametrize("seed", SEEDS)
def test_many_parts(seed, monkeypatch):
    monkeypatch.setattr(card_by_card, "_MANY_PARTS", 1)
    random = Random(seed)
    cards = random.choice(order.DECKS[:4]).split()
    sizes = dict(
        zip("abcd", random.choice([(1, 1, 1), (2, 2, 2), (1, 2, 1, 1), (2, 0, 2), (1, 1, 1, 2)]), strict=False)
    )
    each = order.condition(random, order.unordered(random))
    own = dict(zip(sizes, random.choice(["AKQ", "QKA", "AKK"]), strict=False))
    test = random.choice(
        [
            order.condition(random, order.of_parts(random, list(sizes), [], 2)),
            order.Pair(any_of(each.expression.of(p) for p in sizes), lambda d: any(each.meaning(d[p]) for p in sizes)),
            order.Pair(
                all_of(~has(order.SETS[rank]).of(part) for part, rank in own.items()),
                lambda d: not any(order.among(rank, d[part]) for part, rank in own.items()),
            ),
            order.Pair(
                lambda d: d.a.count(ACE) < d.c.count(KING),
                lambda d: len(order.among("A", d["a"])) < len(order.among("K", d["c"])),
            ),
        ]
    )
    key = order.of_parts(random, list(sizes), []) if seed % 2 else order.Pair(count().of("a"), lambda d: len(d["a"]))
    every, expected, looks = deal(deck_of(cards), **sizes), Counter(), Counter()
    for cards_in_order, chance in order.orders(cards).items():
        if test.meaning(dealt := order.played(cards_in_order, sizes)):
            expected[key.meaning(dealt)] += chance * every.count()
            looks[tuple(tuple(sorted(hand)) for hand in dealt.values())] += chance * every.count()
    q = every.where(test.expression)
    assert q.group_by(key.expression).count() == expected, q
    if seed % 4 == 0:
        assert Counter(tuple(tuple(sorted(names(d[part]))) for part in sizes) for d in q) == looks


def test_a_known_card_spoils_a_renaming():
    cards = Hand("As Ah Ks Qs Qh 2c")  # without the known ace, aces and kings would be alike
    deals = deal(Deck(cards), up="As", a=until(has(QUEEN)), b=2 - (count() > 4))
    best = maximum(count(ACE).of("up", "b"), count(KING).of("up", "b"))
    totals = []
    for pile in permutations(["Ah", "Ks", "Qs", "Qh", "2c"]):
        drawn = min(pile.index("Qs"), pile.index("Qh")) + 1
        totals.append(1 + ("Ah" in pile[drawn : drawn + 2]))
    assert deals.mean(best) == Fraction(sum(totals), len(totals))


def test_a_function_that_reads_nothing_meets_every_deal_of_many_parts():
    turns = itertools.count()
    deals = deal(Deck(Hand("As Ah Ks Kd 2c 2h")), a=1, b=1, c=1, d=1, e=1)
    assert deals.count(lambda _: next(turns) % 2 == 0) == 6 * 5 * 4 * 3 * 2 // 2


def test_a_deal_with_rules_cannot_be_scanned():
    with pytest.raises(QueryError, match="estimate"):
        hands(until(has(ACE))).options(engine="scan").mean(count())


def test_a_window_that_tosses_a_coin_tosses_it_for_every_shuffle():
    coin = Random(1)
    heads = windows(1, lambda _: coin.random() < 0.5) >= 1
    deck = Deck(Hand("As Ah Ks"))
    assert shuffles(1, deck).where(heads).estimate(4000, seed=1).value == pytest.approx(0.5, abs=0.04)
    with pytest.raises(TooLargeError, match="random numbers"):
        hands(until(heads), deck).mean(count())


def test_a_window_wider_than_the_deck():
    deck = Deck(Hand("As Ah Ks Kh"))
    assert shuffles(deck=deck).count(windows(10**9, has(RED)) > 0) == 0
    # No red card comes if the black ace is first, or second after the black king.
    assert hands(until(has(ACE)), deck).probability(has(RED).first(10**9)) == 1 - Fraction(1, 4) - Fraction(1, 12)


def test_the_chances_of_a_long_wait_are_no_longer_than_they_need_be(monkeypatch):
    scales = []
    use_only(monkeypatch, *rows_of(card_by_card.count)[:1])
    monkeypatch.setattr(flows, "_spend_on_whole", lambda _, scale, __: scales.append(scale))
    assert hands(until(has("ace")), Deck({"ace": 4}, size=400)).mean(count()) == Fraction(401, 5)
    assert max(scales) <= 400**5
