"""When the whole question is too large: the conditions that still fit, a mean's terms, and the sampler's limits."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations
from math import comb

import pytest

from handquery import *
from handquery.engine.limits.budget import OverBudget
from handquery.engine.planning.methods import METHODS
from handquery.queries.rows import selecting
from tests.support.methods import use_only

SIX = Deck(Hand("As Ah Ks Kh Qs Qd"))


def only_up_to(tallies, monkeypatch):
    """Every method gives up on a question with more."""

    def limited(method):
        def run(question, budget):
            if len(question.tallies) > tallies:
                raise OverBudget("needs too many states")
            return method.run(question, budget)

        return method._replace(run=run)

    use_only(monkeypatch, *map(limited, METHODS))


@pytest.mark.parametrize("join", [lambda *each: each, lambda *each: [all_of(each)]], ids=["apart", "in one"])
def test_a_hard_condition_leaves_the_easy_ones_counted(join, monkeypatch):
    only_up_to(3, monkeypatch)
    q = hands(13).where(*join(distinct("rank") == 4, count(ACE) == 4, count(KING) == 4, count(QUEEN) == 4))
    assert q.count() == 40 and "A scan visits 40 hands" in q.explain()
    assert all(hand.count(QUEEN) == 4 for hand in q.sample(5, seed=1))


def test_a_hard_key_leaves_the_conditions_counted(monkeypatch):
    only_up_to(3, monkeypatch)
    assert dict(hands(13).where(count(SPADES) == 12).group_by(distinct("rank")).count()) == {12: 13 * 36, 13: 13 * 3}


def test_planning_stops_at_the_cost_of_scanning_what_the_easy_conditions_leave(monkeypatch):
    given, diagram = [], next(method for method in METHODS if method.name == "A diagram")

    def endless(question, budget):
        if len(question.tallies) < 3:
            return diagram.run(question, budget)
        try:
            while True:
                budget.spend(100_000, 0)
        finally:
            given.append(budget.spent)

    use_only(monkeypatch, diagram._replace(applies=lambda _: True, run=endless))
    assert hands(13).count(distinct("rank") == 13, count(SPADES) >= 12) == 1 + 13 * 3
    assert max(given) <= 10**7
    with pytest.raises(TooLargeError):
        hands(13).count(distinct("rank") == 13, has(SPADES))
    assert max(given) > 10**8


def rises(w):
    return w[1].rank > w[0].rank


def test_the_mean_of_windows_along_a_whole_shuffle():
    assert shuffles().mean(windows(2, rises)) == 51 * Fraction(24, 51)
    assert shuffles().mean(2 * windows(2, rises).first(11) - 1) == 2 * 10 * Fraction(24, 51) - 1


@pytest.mark.parametrize(
    "key, meaning",
    [
        (windows(2, rises), lambda c: sum(map(rises, zip(c, c[1:], strict=False)))),
        (windows(2, rises).last(3) / 2, lambda c: Fraction(rises(c[1:3]) + rises(c[2:]), 2)),
        (
            windows(2, rises).within(SPADES) + 1,
            lambda c: 1 + sum(map(rises, pairs([x for x in c if x.suit == SPADES]))),
        ),
        ((3 * count(ACE) - has(KING)).first(2), lambda c: 3 * Hand(c[:2]).count(ACE) - (KING in Hand(c[:2]))),
    ],
)
def test_a_mean_term_by_term(key, meaning, monkeypatch):
    calls, counted = [], type(shuffles()._rows()).counted
    monkeypatch.setattr(selecting, "BRIEF", 0)
    monkeypatch.setattr(  # so that the whole sum is never counted
        type(shuffles()._rows()), "counted", lambda *given: counted(*given) if given[2] > 10**8 else calls.append(1)
    )
    every = list(permutations(SIX, 4))
    queens = [cards for cards in every if cards[0].rank == QUEEN]
    assert shuffles(4, SIX).sum(key) == sum(map(meaning, every))
    assert shuffles(4, SIX).where(has(QUEEN).first(1)).mean(key) == Fraction(sum(map(meaning, queens)), len(queens))
    assert shuffles(4, SIX).group_by(has(QUEEN).first(1)).mean(key)[True] == Fraction(sum(map(meaning, queens)), 120)
    assert len(calls) == 3


def pairs(cards):
    return zip(cards, cards[1:], strict=False)


def test_the_mean_of_a_sum_over_seats():
    one = hands(13).mean(bridge.losers * longest_run())
    assert bridge.deals().mean(sum((bridge.losers * longest_run()).of(seat) for seat in ("north", "east"))) == 2 * one


def test_a_sample_stays_uniform_when_the_few_that_pass_are_listed():
    wanted = [Hand(cards) for cards in combinations(STANDARD, 2) if str(Hand(cards)).startswith("As K")]
    seen = Counter(hands(2).where(lambda h: str(h).startswith("As K")).sample(2_000, seed=1))
    assert seen.keys() == set(wanted) and all(420 < times < 580 for times in seen.values())


def test_fruitless_sampling_of_shuffles_is_refused():
    with pytest.raises(TooLargeError, match="None of .* random shuffles passed"):
        shuffles().options(max_scan=10**6, max_memory=10**7).where(windows(2, lambda w: w[0] > w[1]) == 51).sample()


def test_rejected_draws_count_toward_max_scan():
    q = hands(13).given(lambda h: "As Ah" in str(h)).where(has(KING))
    assert q.options(max_scan=5_000).estimate(100, seed=1).value > 0.5
    with pytest.raises(TooLargeError, match="max_scan=5,000"):
        q.options(max_scan=5_000).estimate(1_000, seed=1)


def test_a_given_condition_is_honoured_whether_it_is_common_or_rare():
    for aces in (1, 4):
        true = 1 - Fraction(comb(44, 13 - aces), comb(48, 13 - aces))
        found = hands(13).given(count(ACE) == aces).where(has(KING)).estimate(40_000, seed=1)
        assert abs(found.value - true) < 0.008
