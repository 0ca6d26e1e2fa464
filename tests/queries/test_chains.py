"""Random chains of every operator agree with the same operators over a plain list."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *

DECK = Deck(Hand("As Ah Ad Ks Kh 2s 2c")) + Deck(Hand("As 2c"))


def aces(hand):
    return sum(card.name[0] == "A" for card in hand)


def spades(hand):
    return sum(card.name[1] == "s" for card in hand)


# An expression, a function that can be probed, one that must be scanned, and what all of them mean.
OF_HANDS = [
    (count(ACE), aces),
    (count(SPADES), spades),
    (count(ACE) > count(SPADES), lambda h: aces(h) > spades(h)),
    (lambda h: h.count(SPADES) % 2, lambda h: spades(h) % 2),
    (aces, aces),
]
OF_VALUES = [(function, function) for function in (lambda n: n % 2, lambda n: 3 - n, lambda n: n > 1)]
OPERATORS = ["where", "select", "order_by", "take", "skip", "distinct"]


def step(data, q, items, functions):
    """The query after one more operator, once it is seen to do what it would to the list."""
    operator, (ours, plain) = data.draw(st.sampled_from(OPERATORS)), data.draw(st.sampled_from(functions))
    n, descending = data.draw(st.integers(0, 40)), data.draw(st.booleans())
    if operator == "where":
        q, expected = q.where(ours), [item for item in items if plain(item)]
    elif operator == "distinct":
        q, expected = q.distinct(), list(dict.fromkeys(items))
    elif operator == "order_by":
        q, expected = q.order_by(ours, descending), sorted(items, key=plain, reverse=descending)
        assert list(map(plain, q)) == list(map(plain, expected))
    elif operator == "select":
        q, expected, functions = q.select(ours), list(map(plain, items)), OF_VALUES
    else:
        q, expected = (q.take(n), items[:n]) if operator == "take" else (q.skip(n), items[n:])
    if operator in ("select", "take", "skip"):
        assert list(q) == expected
    assert Counter(q) == Counter(expected)
    return q, list(q), functions


@pytest.mark.parametrize("start", [hands(3, DECK), hands(3, DECK).options(engine="scan"), query(hands(3, DECK))])
@given(st.data())
def test_a_chain_agrees_with_a_list(start, data):
    q, items, functions = start, list(start), OF_HANDS
    for _ in range(data.draw(st.integers(1, 5))):
        q, items, functions = step(data, q, items, functions)
    ours, plain = data.draw(st.sampled_from(functions))
    values = list(map(plain, items))
    assert (q.to_list(), q.count(lambda _: True), q.count(ours)) == (items, len(items), sum(map(bool, values)))
    assert (q.any(ours), q.all(ours), q.sum(ours)) == (any(values), all(values), sum(values))
    assert q.group_by(ours).count() == Counter(values)
    if items:
        i = data.draw(st.integers(-len(items), len(items) - 1))
        assert (q.first(), q[i], items[i] in q) == (items[0], items[i], True)
        assert (q.min(ours), q.max(ours), q.mean(ours)) == (min(values), max(values), Fraction(sum(values), len(items)))
        assert set(q.sample(5, seed=1)) <= set(items)
        assert Counter(q.group_by(ours)[values[i]]) == Counter(x for x in items if plain(x) == values[i])


@pytest.mark.parametrize("engine", ["auto", "scan"])
@pytest.mark.parametrize("tie_breaker", [count(SPADES), spades])
def test_a_later_order_breaks_its_ties_by_an_earlier_one(engine, tie_breaker):
    q = hands(3, DECK).options(engine=engine).order_by(tie_breaker, descending=True).order_by(count(ACE))
    for each in q, q.where(has(KING)), q.distinct():
        keys = [(aces(hand), -spades(hand)) for hand in each]
        assert keys == sorted(keys)


@pytest.mark.parametrize("keep", [False, True])
def test_a_users_word_keeps_its_plan_only_if_vouched_for(keep):
    calls = []
    aces = count(ACE).map(lambda n: calls.append(n) or n).named("aces", keep=keep)
    q = hands(5).where(aces == 4)
    assert q[0].count(ACE) == 4
    calls.clear()
    assert q[1].count(ACE) == 4 and bool(calls) != keep
