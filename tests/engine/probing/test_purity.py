"""A function whose answers are not fixed by its class is never counted by classes, by any method."""

import itertools
import random
import sys
from dataclasses import dataclass, field
from math import comb

import numpy as np
import pytest

from handquery import *
from handquery.engine.probing.loops import flow

FIVE_PARTS = deal(a=2, b=2, c=2, d=2, e=2)


@dataclass
class Game:
    generator: random.Random = field(default_factory=random.Random)

    def aces(self, hand):
        return hand.count(ACE)

    def lucky(self, hand):
        return hand.count(ACE) + (self.generator.random() < 1e-9)


def imports_it(hand):
    import random

    return hand.count(ACE) + (random.random() < 1e-9)


@pytest.mark.parametrize(
    "key",
    [
        lambda h: h.count(ACE) + (random.random() < 1e-9),
        lambda h: h.count(ACE) + (np.random.rand() < 1e-9),
        count(ACE).map(lambda aces: aces + (random.random() < 1e-9)),
        Game().lucky,
        imports_it,
    ],
)
@pytest.mark.parametrize("size", [13, until(has(KING))])
def test_a_function_that_can_reach_random_is_not_counted(size, key):
    with pytest.raises(TooLargeError, match="random numbers"):
        hands(size).mean(key)


def test_a_generator_that_the_function_never_names_is_no_obstacle():
    assert hands(13).count(feature(Game().aces) == 4) == comb(48, 9)


@pytest.mark.parametrize(
    "ask",
    [
        lambda f: hands(2).count(f),
        lambda f: FIVE_PARTS.count(*[feature(f).of(part) == 1 for part in "abcde"]),
        lambda f: hands(until(has(KING))).probability(f),
    ],
    ids=["a diagram", "five parts", "a rule"],
)
def test_every_method_finds_an_impure_function(ask):
    calls = itertools.count()
    with pytest.raises(QueryError, match="not pure"):
        ask(lambda h: ACE in h and next(calls) % 7 > 0)


@pytest.mark.parametrize("q", [hands(3), deal(Deck.standard(ranks=[KING, ACE]), a=until(count() == 3))])
def test_a_wrong_reading_of_the_source_is_caught_on_other_hands(q, monkeypatch):
    monkeypatch.setattr(flow._Flow, "follow", lambda self, node, held, names: held.length())
    suits = feature(lambda h: len({c.suit for c in h}))
    assert q.group_by(suits).probability() == q.group_by(distinct("suit")).probability()


def with_an_iterator(ranks):
    return lambda h: any(rank in h for rank in ranks)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: lambda h: random.random() < 2, "random numbers"),
        (lambda: lambda h: np.random.rand() < 2, "random numbers"),
        (lambda: lambda h, coin=np.random.default_rng(1): coin.random() < 2, "random numbers"),  # noqa: B008
        (lambda: lambda h: random.SystemRandom().random() < 0.5, "random numbers"),
        (lambda: total(lambda c: random.randint(1, 6)) > 3, "random numbers"),
        (lambda: with_an_iterator(rank for rank in (ACE, KING)), "iterator"),
        (lambda: with_an_iterator(map(Rank, [14, 13])), "iterator"),
    ],
)
def test_an_exact_question_takes_no_chance_and_no_iterator(make, cause):
    condition = make()
    for _ in range(2):
        with pytest.raises(QueryError, match=cause):
            hands(2).count(condition)


def test_a_generator_of_the_functions_own_with_a_fixed_seed_is_no_chance():
    assert hands(2).count(lambda h: ACE in h and random.Random(1).random() < 2) == comb(52, 2) - comb(48, 2)


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports came with Python 3.15")
def test_lazy_imports_are_looked_through():
    made = {"ACE": ACE}
    exec(
        "lazy import math, random\nroot = lambda h: math.isqrt(h.count(ACE))\ntoss = lambda h: random.random() < 2",
        made,
    )
    assert hands(1).count(made["root"]) == 4
    with pytest.raises(QueryError, match="random numbers"):
        hands(1).count(made["toss"])
