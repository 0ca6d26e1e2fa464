"""Each slip in a simulation is an error that shows the spelling."""

import random
import secrets
from itertools import count as counter
from time import perf_counter_ns

import pytest

from handquery import *
from handquery.engine.steps.meter import Meter

START = piles(deck=STANDARD, hand=[], n=0)
LOG, TICKS, TURNS = [], counter(), 0


def adds_a_pile(t):
    t.hand += t.deck


def shares_a_pile(t):
    t.hand = t.deck


def sums_piles(t):
    t.hand = t.hand + t.deck


def misspells(t):
    t.hnad = t.deck.draw()


def keeps_a_list(t):
    t.n = (1, [])


def adds_cards_to_a_value(t):
    t.n += t.deck.draw()


def makes_a_pile_a_number(t):
    t.hand = 3


def waits(t):
    while RED not in (card := t.deck.draw()):
        t.deck += card


def spins(t):
    while len(t.hand) < 7:
        pass


def counts_outside(t):
    global TURNS
    TURNS += 1


def reads_the_clock(t):
    t.n = perf_counter_ns()


def compares_with_text(t):
    t.n = sum(c.rank in {"A", "K"} for c in t.deck.draw(2))


def redraws(t):
    t.deck += t.hand.draw_all()
    t.hand += t.deck.draw()
    t.n += 1


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (adds_a_pile, "draw_all"),
        (shares_a_pile, "draw_all"),
        (sums_piles, "draw_all"),
        (misspells, 'Did you mean "hand"'),
        (keeps_a_list, "tuple"),
        (adds_cards_to_a_value, r"len\(cards\)"),
        (makes_a_pile_a_number, "is a pile"),
        (waits, "until="),
        (spins, "until="),
        (counts_outside, "outside t"),
        (lambda t: LOG.append(1), "outside t"),
        (lambda t: next(TICKS), "outside t"),
        (lambda t: t.deck.draw(random.choice([1, 2])), "random"),
        (lambda t: random.shuffle(t.deck), "random"),
        (lambda t: t.deck.draw(secrets.randbelow(2)), "random"),
        (reads_the_clock, "depend on t alone"),
        (compares_with_text, "without quotes"),
        (lambda t: t.deck.draw(5, ACE), "holds 4 of ACE"),
        (lambda t: t.deck.draw(ACE), r"draw\(1, ACE\)"),
        (lambda t: t.deck.draw(lambda card: card.rank == ACE), "takes a number first"),
        (lambda t: t.deck.draw(-1), "0 or more"),
        (lambda t: t.deck.draw(3).draw(), "on a pile first"),
        (lambda t: t.deck[:5], "no top"),
    ],
)
def test_in_a_step(step, message):
    with pytest.raises(HandQueryError, match=message):
        START.then(step).probability(has(ACE).of("hand"))


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: START.probability(has(ACE)), r"\.of\("),
        (lambda: START.probability(lambda t: has(ACE)(t)), r"\.of\("),
        (lambda: START.probability(lambda t: ACE in t.deck.draw()), r"then\("),
        (lambda: START.mean(lambda t: setattr(t, "n", 1) or 1), "only reads"),
        (lambda: START.count(), "not equally likely"),
        (lambda: START.where(has(ACE).of("hand")).then(redraws), "given"),
        (lambda: START.then(has(ACE)), "plain function"),
        (lambda: START.then(redraws, times=10**12), "at most 1,000,000"),
        (lambda: hands(5).then(redraws), r"piles\("),
        (lambda: piles(deck=STANDARD, hand=Hand("As Ks")), "without"),
        (lambda: piles(scores=[1, 2]), "tuple"),
        (lambda: piles(seen=set()), "frozenset"),
        (lambda: START.then(lambda t: None, until=has(ACE).of("hand")).mean(lambda t: t.n), "never end"),
        (lambda: START.then(redraws, until=has(ACE).of("hand")).mean(lambda t: t.n), r"min\(t.tries"),
        (lambda: START.then(counts_outside).sample(), "outside t"),
        (lambda: START.options(max_scan=50).given(has(ACE).of("hand")).sample(), "impossible"),
    ],
)
def test_in_a_question(slip, message):
    with pytest.raises(HandQueryError, match=message):
        slip()


def test_a_refusal_names_the_step_and_the_line_that_tells_cards_apart():
    def deals(t):
        t.hand += t.deck.draw(13)
        t.n = hash(t.hand)

    with pytest.raises(TooLargeError, match=r"step deals.*hash\(t.hand\).*split it.*estimate"):
        START.then(deals).mean(lambda t: t.n)


def test_states_stay_within_max_memory():
    def draws(t):
        t.hand += t.deck.draw()

    with pytest.raises(TooLargeError, match=r"max_memory.*round 4"):
        START.options(max_memory=10**6).then(draws, times=9).mean(distinct("rank").of("hand"))


def test_a_round_that_will_take_too_long_is_refused_early(monkeypatch):
    """By this clock a few states take seconds, so the 1,326 of the second round would take far over a minute."""
    now = [0.0]

    def look(meter, more, look=Meter.look):
        now[0] += 2 * (meter._number == 2)
        look(meter, more)

    def deals(t):
        t.hand += t.deck.draw(2)
        t.n = str(t.hand)

    monkeypatch.setattr("handquery.engine.steps.meter.monotonic", lambda: now[0])
    monkeypatch.setattr(Meter, "look", look)
    with pytest.raises(TooLargeError, match="60 seconds.*number 2"):
        START.then(deals).then(lambda t: t.deck.draw()).mean(lambda t: len(t.n))
    assert now[0] < 10
