"""Random simulations on small decks, against a brute force over every order in which the cards can come."""

from hypothesis import assume, given
from hypothesis import strategies as st

from handquery import *
from tests.support.shuffled_piles import chances

NAMES = ["As", "Ah", "Kd", "Ks", "7h", "7c", "2s", "2d"]


def is_ace(c):
    return c.rank == 14


def is_low(c):
    return c.name[0] in "27"


def draws(t):
    t.hand += t.deck.draw(min(2, len(t.deck)))


def searches(t):
    if t.deck.count(is_ace):
        t.hand += t.deck.draw(1, is_ace)


def discards(t):
    if len(t.hand) > 1:
        t.gone += t.hand.draw()


def reshuffles(t):
    if t.hand.count(is_low):
        t.deck += t.hand.draw_all(is_low)
        t.n += 1


def swaps(t):
    t.hand, t.gone = t.gone, t.hand


def copies(t):
    if len(t.deck):
        card = t.deck.draw()
        t.hand += card
        t.gone += card


def aims(t):
    t.target = 7 if t.hand.count(is_ace) else 13


def hits_the_target(t):
    t.n += sum(c.rank == t.target for c in t.hand)


def passes_the_count(t):
    t.n += any(c.rank > 6 * t.n for c in t.hand)


def matches(t):
    t.n += sum(any(c.rank == other.rank for other in t.gone) for c in t.hand)


def counts_suits(t):
    t.n += len({c.suit for c in t.hand})


def scores_in_a_loop(t):
    for c in t.hand:
        if c.rank > 10:
            t.n += 1


def draws_in_a_loop(t):
    for c in list(t.hand):
        if c.rank == 14 and len(t.deck):
            t.gone += t.deck.draw()


def keeps_the_best(t):
    if len(t.hand):
        t.target = int(max(c.rank for c in t.hand))
        t.gone += t.hand.draw_all(lambda c: c.rank < t.target)


STEPS = [draws, searches, discards, reshuffles, swaps, copies, aims, hits_the_target, passes_the_count, matches]
STEPS += [counts_suits, scores_in_a_loop, draws_in_a_loop, keeps_the_best]
CONDITIONS = [
    (has(ACE).of("hand"), lambda t: t.hand.count(is_ace) > 0),
    (count().of("hand", "gone") > 2, lambda t: len(t.hand) + len(t.gone) > 2),
    (lambda t: t.n > 0,) * 2,
]
KEYS = [
    (lambda t: t.n,) * 2,
    (lambda t: (t.n, len(t.deck)),) * 2,
    (count(RED).of("hand"), lambda t: sum(c.suit in "hd" for c in t.hand)),
    (distinct("rank").of("hand", "gone"), lambda t: len({c.rank for c in t.hand + t.gone})),
    (lambda t: tuple(sorted(c.name for c in t.hand)),) * 2,
    (lambda t: sum(c.rank >= t.target for c in t.gone),) * 2,
]
SOME_CONDITION = st.none() | st.none() | st.sampled_from(CONDITIONS)
STAGES = st.tuples(SOME_CONDITION, st.sampled_from(STEPS), st.integers(1, 2), SOME_CONDITION)


@given(st.lists(st.sampled_from(NAMES), min_size=3, max_size=5), st.lists(STAGES, max_size=4), st.sampled_from(KEYS))
def test_a_table_of_chances(names, stages, key):
    start, stages = {"deck": names, "hand": [], "gone": [], "n": 0, "target": 2}, [(None, draws, 1, None), *stages]

    def play(t):
        for known, step, times, until in stages:
            if known and not known[1](t):
                return False
            for _ in range(times):
                if not (until and until[1](t)):
                    step(t)
        return True

    game = piles(**start)
    for known, step, times, until in stages:
        game = (game.given(known[0]) if known else game).then(step, times, until and until[0])
    assume(expected := chances(start, play, key[1]))
    assert game.group_by(key[0]).probability() == expected
