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
        (lambda: deal(DECK, **MULLIGAN).probability(KEEP), "went back into the deck"),
        (lambda: deal(DECK, **MULLIGAN, third=reshuffled(when(KEEP, 0, 7))), "went back into the deck"),
        (lambda: deal(DECK, **MULLIGAN).mean(lambda d: len(d.cards)), "went back into the deck"),
        (lambda: deal(DECK, **MULLIGAN).mean(feature(len)), "went back into the deck"),
        (lambda: deal(a=until(has(ACE)), b=until(has(ACE))).mean(count()), r"condition.of\('b'\)"),
        (lambda: deal(a=until(has(ACE)), b=until(lambda d: ACE in d.cards)).sample(), "empty in every deal"),
        (lambda: deal(hand=1, replace=1), "True or False"),
        (lambda: hands(2, DIE, replace=True).probability(lambda h: h[0].pips == 6), "order of the draw"),
        (lambda: poker.HOLDEM.straight_outs == 8, "counts ranks"),
    ],
)
def test_a_slip_is_refused(ask, cause):
    with pytest.raises(HandQueryError, match=cause):
        ask()


@pytest.mark.parametrize("size", [when(KEEP, 0, 7), until(KEEP.of("first") | (count().of("second") == 7))])
def test_nothing_goes_back_where_the_rule_gives_no_card(size):
    kept = deal(DECK, first=7, second=reshuffled(size), draws=3).given(count("land").of("first") == 2)
    assert kept.probability(has("land").of("draws")) == 1 - Fraction(comb(31, 3), comb(53, 3))


def test_a_later_reshuffle_takes_what_an_earlier_one_left():
    deck, again = Deck(["A", "B", "C"]), reshuffled(when(has("A").of("first"), 0, 1))
    game = deal(deck, first=1, second=again, third=reshuffled(3))
    assert game.probability(distinct("name").of("third") == 3) == 1
    assert {str(each.third) for each in game.sample(50, seed=1)} == {"A, B, C"}
    assert {len(each.second) for each in game.where(lambda d: "A" not in d.first).sample(20, seed=1)} == {1}


def test_cards_that_went_back_may_be_read_past():
    game = deal(Deck({"A": 1, "B": 2}), first=1, second=reshuffled(1, cards="B"))
    assert game.probability(has("A")) == game.probability(lambda d: "A" in d.cards) == Fraction(1, 3) + Fraction(2, 9)


def test_a_thrown_card_is_read_only_by_name():
    game = deal(hand="Ah Kh 2c", out=discard("hand"), new=count().of("out"))
    played = game.best_play(lambda d: d.cards.count(HEARTS))
    assert played.mean() == game.best_play(count(HEARTS)).mean() == 2 + Fraction(11, 49)
    assert played.probability(has("2c")) == 0 and played.probability(has("2c").of("out")) == 1
    (dealt,) = played.sample(seed=1)
    assert len(dealt.cards) == count()(dealt) == 3


def test_a_wait_that_is_only_seldom_needed_is_no_slip():
    assert deal(a=40, b=until(has(ACE))).probability(count().of("b") > 0) == Fraction(comb(48, 40), comb(52, 40))


def test_a_set_of_cards_takes_every_copy_from_a_deck():
    deck = Deck({"Forest": 10, "Elf": 4})
    assert (len(deck.without(CardSet("Forest"))), len(deck.without("Forest"))) == (4, 13)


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
