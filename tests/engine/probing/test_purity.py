"""A function whose answers are not fixed by its class is never counted by classes, by any method."""

import itertools
import random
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
