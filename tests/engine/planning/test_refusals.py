"""A refusal is short, and its advice would work. A plan is not dearer than the scan that it avoids."""

import re
from fractions import Fraction

import pytest

from handquery import *
from tests.support.methods import use_only


def suited_neighbours(hand):
    return any(a.suit == b.suit and a.rank == b.rank + 1 for a in hand for b in hand)


def redrawn(hand):
    return deal(hand=hand, out=discard("hand"), new=count().of("out")).best_play(count(ACE))


@pytest.mark.parametrize(
    ("ask", "said", "unsaid"),
    [
        (lambda: hands(13).count(suited_neighbours), "estimate()", "raise .options"),
        (lambda: hands(8).count(suited_neighbours), "up_to_suits()", "max_memory"),
        (lambda: hands(13).to_list(), "take(n)", "raise .options"),
        (lambda: hands(until(has(ACE))).mean(count()), "estimate(", "max_memory"),
        (lambda: hands(until(has(ACE))).options(max_memory=100).mean(count()), "max_memory", "bytes"),
        (lambda: redrawn(5).mean(), "known cards", "estimate"),
        (lambda: redrawn("As Ks").mean(), "fewer kinds", "known cards"),
    ],
)
def test_a_refusal_is_short_and_gives_only_advice_that_applies(ask, said, unsaid, monkeypatch):
    use_only(monkeypatch)
    with pytest.raises(TooLargeError) as refused:
        ask()
    text = str(refused.value)
    assert said in text and unsaid not in text and len(re.findall(r"\. [A-Z]", text)) <= 2


def test_a_function_that_tells_nearly_every_deal_apart_is_scanned():
    q = deal(STANDARD.only(lambda c: c.rank >= TEN), me=3, up=1)
    low = q.where(lambda d: all(c.rank <= JACK and c.suit != d.up[0].suit for c in d.me))
    assert "A scan visits" in low.explain() and low.probability() == Fraction(6 * 5 * 4, 19 * 18 * 17)
