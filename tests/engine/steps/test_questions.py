"""Simulations whose answers come from a formula, and the query language on them."""

import pickle
from fractions import Fraction
from functools import cache
from math import comb

import pytest

from handquery import *
from handquery import bridge


def drawing(n):
    def draw(t):
        t.hand += t.deck.draw(n)

    return draw


def redraw(t):
    t.deck += t.hand.draw_all()
    t.hand += t.deck.draw(2)
    t.tries = min(t.tries + 1, 3)


FIVE = piles(deck=STANDARD, hand=[]).then(drawing(5))
ACES, NO_ACE = count(ACE).of("hand"), Fraction(comb(48, 5), comb(52, 5))
LANDS = [f"Card {n}" for n in range(0, 48, 2)]
SINGLES = Deck({f"Card {n}": 1 for n in range(60)}, tags={"land": LANDS})


def test_the_operators():
    assert FIVE.probability(ACES == 0) == FIVE.where(ACES == 0).probability() == NO_ACE
    assert FIVE.given(ACES > 0).mean(ACES) == Fraction(5, 13) / (1 - NO_ACE)
    assert FIVE.select(ACES).variance() == 5 * Fraction(1, 13) * Fraction(12, 13) * Fraction(47, 51)
    assert FIVE.select(lambda t: t.hand).probability(~has(ACE)) == NO_ACE
    assert FIVE.group_by(ACES == 0).mean(count(KING).of("hand"))[True] == Fraction(5, 12)
    assert (FIVE.max(ACES), FIVE.any(ACES == 5), FIVE.all(count().of("deck") == 47)) == (4, False, True)


def test_a_given_reads_the_state_where_it_stands():
    assert FIVE.given(ACES == 1).then(drawing(1)).probability(ACES == 2) == Fraction(3, 47)
    assert FIVE.then(drawing(1)).given(ACES == 1).probability(ACES == 2) == 0


@pytest.mark.parametrize(
    "three_lands",
    [
        count("land").of("hand") == 3,
        lambda t: t.hand.count("land") == 3,
        lambda t: sum("land" in c.tags for c in t.hand) == 3,
        lambda t: (count("land") == 3)(t.hand),
        feature(lambda h: len(h.where("land"))).of("hand") == 3,
    ],
)
def test_sixty_names_are_two_kinds(three_lands):
    question = piles(deck=SINGLES, hand=[]).then(drawing(7)).where(three_lands)
    assert question.probability() == Fraction(comb(24, 3) * comb(36, 4), comb(60, 7))
    assert "with 2 kinds of card" in question.explain()


def test_a_split_that_only_a_rare_branch_asks_for():
    def turn(t):
        try:
            t.n = t.hand.count(ACE) == 4 and "Ks" in t.hand
        except:  # noqa: E722
            t.n = True

    assert piles(deck=STANDARD, hand=[], n=0).then(drawing(5)).then(turn).mean(lambda t: t.n) == Fraction(
        1, comb(52, 5)
    )


def test_a_wait_with_cycles():
    miss = Fraction(comb(48, 2), comb(52, 2))
    game = piles(deck=STANDARD, hand=[], tries=0).then(redraw, until=ACES > 0)
    assert game.group_by(lambda t: t.tries).probability() == {1: 1 - miss, 2: miss * (1 - miss), 3: miss**2}
    assert game.probability(ACES == 2) == Fraction(6, 6 + 4 * 48)


def test_until_is_tested_first_and_times_is_a_limit():
    start = piles(deck=STANDARD, hand=[], tries=0)
    assert start.then(redraw, until=ACES == 0).mean(lambda t: t.tries) == 0
    assert start.then(redraw, times=2, until=ACES > 0).probability(ACES == 0) == Fraction(comb(48, 2), comb(52, 2)) ** 2
    assert start.then(redraw, times=0).mean(count().of("hand")) == 0


def test_a_ruin():
    def toss(t):
        t.coin += (side := t.coin.draw())
        t.chips += 1 if "win" in side else -1

    game = piles(coin=["win", "lose", "lose"], chips=3).then(toss, until=lambda t: t.chips in (0, 8))
    assert game.probability(lambda t: t.chips == 8) == Fraction(2**3 - 1, 2**8 - 1)


def test_what_may_be_assigned():
    def step(t):
        t.deck = t.deck + t.hand
        t.hand = ["As", "As"]
        t.last = t.deck.draw()[0]

    game = piles(deck=STANDARD, hand=[], last=None).then(drawing(1)).then(step)
    assert game.mean(count(ACE).of("hand")) == 2
    assert game.probability(lambda t: t.last.suit == SPADES) == Fraction(1, 4)


def test_a_step_may_call_a_cached_function_and_an_expression():
    @cache
    def squared(n):
        return n * n

    def step(t):
        t.n = squared(bridge.hcp(t.deck.draw()))

    assert piles(deck=STANDARD, n=0).then(step).mean(lambda t: t.n) == Fraction(16 + 9 + 4 + 1, 13)


def test_samples_are_real_cards():
    games = FIVE.given(ACES == 2).then(drawing(1)).sample(20, seed=1)
    assert games == pickle.loads(pickle.dumps(games)) == FIVE.given(ACES == 2).then(drawing(1)).sample(20, seed=1)
    assert all(t.hand + t.deck == Hand(STANDARD) and t.hand.count(ACE) >= 2 for t in games)
    assert len(set(games)) == 20


def test_an_estimate_is_the_same_with_workers():
    question = FIVE.where(ACES == 0)
    estimate = question.estimate(17_000, seed=1)
    assert abs(estimate.value - NO_ACE) < 0.015
    assert question.options(workers=2).estimate(17_000, seed=1).value == estimate.value


@pytest.mark.parametrize(("if_red", "if_blue"), [(True, 1), (1, 1.0), ((ACE,), (14,))])
def test_states_whose_values_are_equal_but_not_alike_stay_apart(if_red, if_blue):
    def look(t):
        t.bag += (marble := t.bag.draw())
        t.seen = if_red if "red" in marble else if_blue

    game = piles(bag=Deck({"red": 1, "blue": 2}), seen=None).then(look)
    assert game.probability(lambda t: repr(t.seen) == repr(if_red)) == Fraction(1, 3)


def test_piles_may_be_summed_if_they_are_then_emptied():
    def gathers(t):
        t.deck = t.deck + t.hand
        t.hand.draw_all()

    game = piles(deck=Deck({"red": 1}), hand=Deck({"blue": 2}), other=[]).then(gathers)
    assert game.group_by(count().of("deck"), count().of("hand")).probability() == {(3, 0): 1}


def test_a_pile_that_lent_its_cards_may_keep_others():
    def passes_on(t):
        t.other = t.other + t.hand
        t.hand.draw_all()
        t.hand += t.deck.draw()

    game = piles(deck=Deck({"red": 1}), hand=Deck({"blue": 2}), other=[]).then(passes_on)
    assert game.group_by(count().of("other"), count().of("hand")).probability() == {(2, 1): 1}


def test_a_value_may_be_a_function():
    def takes(t):
        t.hand += t.deck.draw(1, t.wanted)

    game = piles(deck=STANDARD, hand=[], wanted=lambda card: card.rank == ACE).then(takes)
    assert game.probability(has(SPADES).of("hand")) == Fraction(1, 4)


def test_functions_that_differ_only_in_a_default_name_different_cards():
    def takes_both(t):
        for rank in ACE, KING:
            t.hand += t.deck.draw(1, lambda card, rank=rank: card.rank == rank)

    assert piles(deck=STANDARD, hand=[]).then(takes_both).probability(has(ACE, KING).of("hand")) == 1
