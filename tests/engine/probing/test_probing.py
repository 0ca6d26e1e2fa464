"""Probing is sound: whatever a pure function does, it gives what the scan gives."""

import copy
import functools
import pickle
import random
from collections import Counter
from math import comb
from random import Random

import pytest

from handquery import *
from tests.support.seeds import mostly_slow, seeds

DECK = Deck(Hand("As Ah Ad Ks Kh Qs Qd 2s 2h 2c As joker", Deck.standard(copies=2, jokers=1)))


def caught(function):
    try:
        return function()
    except BaseException:
        return -1


def by_match(hand):
    match hand:
        case Hand(ranks=[first, *_]):
            return int(first)
    return 0


# Each is Python source for a small whole number that depends on the hand `h`.
FEATURES = [
    "h.count(ACE)", "h.count(RED)", "h.count(lambda c: c.suit is SPADES)", "(KING in h)", "('As As' in h)", "len(h)",
    "len(set(h.ranks))", "h.suits.count(HEARTS)", "len(h.suits)", "most('suit')(h)", "bool(h)", "by_match(h)",
    "count(ACE).map(lambda n: n * n)(h)", "sum([count(lambda c: c.suit is s)(h) ** 2 for s in SUITS])",
    "sum([count(ACE).map(lambda n: n // k)(h) for k in (1, 2)])", "poker.category(h).value",
    "feature(lambda g: len(str(g))).within(SPADES)(h)", "caught(lambda: 1 // h.count(QUEEN))",
    "caught(lambda: h.count('haerts'))", "caught(lambda: count('haerts')(h))", "caught(lambda: int(h.ranks[2]))",
    "(type(h) is Hand)", "(h is h)", "(h.deck is DECK)",
]  # fmt: skip
PEEKS = [
    "len(str(h))", "hash(h) % 2", "(h == Hand('As Ah Ad'))", "any(c is Card('Qs') for c in h)", "len(h[0].name)",
    "caught(lambda: sum(c.rank for c in h))", "cached(h)", "copy.copy(h).count(KING)", "Hand(h).count(TWO)",
    "pickle.loads(pickle.dumps(h)).count(ACE)", "len(set(h.subhands(1)))", "caught(lambda: len(h - 'As'))",
    "caught(lambda: h.packed_ranks() % 7)", "(h in hands(3, DECK).where(has(TWO)))", "query([h]).count(has(QUEEN))",
    "poker.best_five(h).count(SPADES)", "len([*h])",
]  # fmt: skip
FORMS = ["({} + {})", "({} if {} else {})", "({} > {})", "({} and {})", "max({}, {})", "({} * 2 % 3)"]
ENDINGS = ["{}", "{}", "({}, h.ranks[:1])", "(h if {} else None)", "frozenset([{}])"]


def source(random, depth):
    if not depth:
        return random.choice(PEEKS if random.random() < 0.08 else FEATURES)
    return random.choice(FORMS).format(*(source(random, random.randrange(depth)) for _ in range(3)))


@pytest.mark.parametrize("seed", mostly_slow(seeds(24), 6))
def test_a_random_function_gives_what_the_scan_gives(seed):
    random = Random(seed)
    code = "lambda h: " + random.choice(ENDINGS).format(source(random, 3))
    names = {"cached": functools.cache(lambda h: h.count(ACE)), "copy": copy, "pickle": pickle}
    function = eval(code, globals() | names)
    for q, key in [
        (hands(3, DECK), function),
        (
            deal(DECK, a=2, b=1, c="Ks").where(has(ACE)),
            random.choice([feature(function).of("a", "c"), lambda d: function(d.cards), lambda d: function(d.a)]),
        ),
    ][: 1 + seed % 2]:
        assert q.group_by(key).count() == q.options(engine="scan").group_by(key).count(), code


@pytest.mark.parametrize("code", [*FEATURES, *PEEKS])
def test_each_way_of_reading(code):
    names = {"cached": functools.cache(lambda h: h.count(ACE))}
    function = eval(f"lambda h: (h.count(TWO), {code})", globals() | names)
    groups = hands(3, DECK).group_by(function)
    assert groups.count() == Counter(map(function, hands(3, DECK)))
    assert "A scan" not in groups.explain() or code in PEEKS


def test_every_operator_probes():
    every, fours = hands(13), lambda h: h.count(FOUR)
    assert every.count(lambda h: fours(h) == 3) == every.group_by(fours).count()[3] == 4 * comb(48, 10)
    assert (every.mean(fours), every.select(fours).max(), every.order_by(fours)[-1].count(FOUR)) == (1, 4, 4)
    assert every.count(lambda h: len(set(h.suits)) == 4) == 602_586_261_420


def test_within_a_few_cards_a_function_may_look_freely():
    honours = feature(lambda h: sum(card.rank >= TEN for card in h))
    assert hands(13).count(honours.within(SPADES) == 5) == comb(47, 8)
    assert deal(hole=2, board=5).count(lambda d: str(d.hole) == "As Ah") == comb(50, 5)


def test_a_scan_sees_only_the_hands_that_pass_the_rest():
    seen = set()
    q = hands(13).where(lambda h: seen.add(str(h)) or str(h).startswith("As"), count(SPADES) >= 12)
    assert q.count() == 1 + 12 * 39 and len(seen) == 1 + 13 * 39


def test_half_a_conjunction_still_narrows_the_scan():
    assert hands(13).count((count(SPADES) == 13) & feature(lambda h: "As" in str(h))) == 1


@pytest.mark.parametrize("guard", [lambda h: ACE in h, lambda h: "A" in str(h)])
def test_a_function_guards_later_conditions_and_keys(guard):
    ratio = count(KING) / count(ACE)
    assert hands(3).count(guard, ratio > 1) == 4 * 6
    assert hands(3).where(guard).max(ratio) == 2 == ratio(hands(3).where(guard).order_by(ratio)[-1])


def test_an_error_passes_through_with_a_hand_that_raised_it():
    with pytest.raises(ZeroDivisionError) as raised:
        hands(13).count(lambda h: 1 / (4 - h.count(ACE)) > 1)
    assert "As Ah Ad Ac" in raised.value.__notes__[0]


def test_chance_is_never_frozen():
    assert 0.45 < hands(3).where(lambda h: random.random() < 0.5).estimate(10_000).value < 0.55
    with pytest.raises(TooLargeError, match="random numbers"):
        hands(13).count(lambda h: ACE in h and random.random() < 0.5)


def test_mutable_results_are_never_shared():
    first, second = hands(2).select(lambda h: [h.count(ACE)]).take(2)
    assert first == second and first is not second


def test_a_hand_that_a_scanned_function_keeps_never_changes():
    kept = []
    hands(2).options(engine="scan").count(lambda h: ACE in h and kept.append(h) is None)
    assert len(set(kept)) == len(kept) == comb(52, 2) - comb(48, 2) and all(ACE in hand for hand in kept)


def test_a_lambda_inside_a_scanned_function_sees_its_own_variables():
    def pairs_the_top(hand):
        top = max(card.rank for card in hand)
        return hand.count(lambda card: card.rank == top) == 2

    assert hands(2).options(engine="scan").count(pairs_the_top) == 13 * 6
