"""Natural spellings that mean something else, with cards that go back, discards and hold'em's words."""

from fractions import Fraction
from math import comb

import pytest

from handquery import *

DECK, KEEP = Deck({"land": 24}, size=60), count("land").between(2, 4)
DIE, STOP = Deck.product(pips=range(1, 7)), choose()
MULLIGAN = {"first": 7, "second": reshuffled(when(KEEP, 0, 7))}


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: deal(DECK, **MULLIGAN, draws=3), "even when its size is 0"),
        (lambda: deal(DECK, **MULLIGAN).probability(KEEP), "may see a card twice"),
        (lambda: deal(DECK, **MULLIGAN, third=reshuffled(when(KEEP, 0, 7))), "may see a card twice"),
        (lambda: deal(hand=1, out=discard("hand"), new=count().of("out")).best_play(has(ACE)), r"e.of\('hand', 'new'"),
        (lambda: hands(2, DIE, replace=True).probability(lambda h: h[0].pips == 6), "not the order of the draw"),
        (lambda: deal(a=1, b=1, c=when(STOP, 0, 1)).best_play(STOP.of("a") == has(RED).of("b")), "That includes b"),
        (lambda: poker.HOLDEM.straight_outs == 8, "counts ranks"),
    ],
)
def test_a_slip_warns(ask, cause):
    with pytest.warns(match=cause):
        ask()


def test_draws_after_a_kept_hand_come_before_the_reshuffle():
    keep = KEEP.of("first")
    game = deal(DECK, first=7, draws=when(keep, 3, 0), second=reshuffled(when(keep, 0, 7)), later=when(keep, 0, 3))
    chance = game.given(count("land").of("first") == 2).probability(has("land").of("draws", "later"))
    assert chance == 1 - Fraction(comb(31, 3), comb(53, 3))


def test_comparing_each_die_with_the_first_is_no_slip():
    assert hands(3, DIE, replace=True).probability(lambda h: all(c.pips == h[0].pips for c in h)) == Fraction(1, 36)


@pytest.mark.parametrize(
    ("ask", "advice"),
    [
        (lambda: deal(hand=5, out=discard("hand"), new=count("out")), r"count\(\).of\('out'\)"),
        (lambda: hands(5).count(poker.category >= poker.Made.TOP_PAIR), "cannot be compared with a category"),
        (lambda: hands(5).count(poker.category == poker.Made.TOP_PAIR), "cannot be compared with a category"),
        (lambda: Deck(range(1, 7)), "Deck.product"),
        (lambda: hands(5).group_by(pattern("rank")).count()[1.5], "no row"),
        (lambda: hands(until(has(ACE)), replace=True).mean(len), "written as an expression"),
        (
            lambda: hands(until(has(ACE) | choose()), replace=True).best_play(~has(ACE) * count()).mean(),
            "the rule stop",
        ),
    ],
)
def test_an_error_shows_the_spelling(ask, advice):
    with pytest.raises(HandQueryError, match=advice):
        ask()


def test_a_statistician_is_shown_our_word():
    with pytest.raises(AttributeError, match="mean"):
        hands(5).expected_value(count(ACE))
