from fractions import Fraction

import pytest

from handquery import *
from handquery.results.estimate import of_mean, wilson


def test_the_wilson_interval_is_the_textbook_one():
    estimate = wilson(81, 263)
    assert (round(estimate.low, 4), round(estimate.high, 4)) == (0.2553, 0.3662)
    assert (wilson(0, 20).low, round(wilson(0, 20).high, 4)) == (0, 0.1611)


def test_a_seed_repeats_an_estimate():
    q = hands(5).where(has(ACE))
    assert q.estimate(3000, seed=1) == q.estimate(3000, seed=1) != q.estimate(3000, seed=2)
    assert "estimate" in str(q.estimate(10))


@pytest.mark.parametrize(
    ("q", "truth"),
    [
        (hands(13).given(count(SPADES) >= 12).where(has("As")), 469 / 508),
        (hands(2).given(lambda h: "A" in str(h)).where(count(ACE) == 2), 1 / 33),
        (hands(5).select(count(RED)).where(lambda red: red > 2), 1 / 2),
        (query(range(10)).given(lambda n: n > 5).where(lambda n: n == 9), 1 / 4),
        (query(all_hands(range(40), 20)).where(lambda cards: 0 in cards), 1 / 2),
    ],
)
def test_draws_come_from_the_denominator(q, truth):
    estimate = q.estimate(8000, seed=1)
    assert abs(estimate.value - truth) < estimate.high - estimate.low


def test_a_hand_against_an_unknown_one():
    """Aces win 84.93% of the time against a random hand, in the published tables."""
    ahead = poker.strength.of("hole", "board") > poker.strength.of("other", "board")
    assert abs(deal(hole="As Ah", other=2, board=5).where(ahead).estimate(8000, seed=1).value - 0.8493) < 0.015


def test_an_empty_denominator_is_refused():
    with pytest.raises(QueryError, match="nothing to divide by"):
        hands(2).given(lambda h: "x" in str(h)).estimate(10)


@pytest.mark.parametrize("trials, point", [(2, 12.706), (3, 4.303), (4, 3.182), (5, 2.776), (11, 2.228), (121, 1.980)])
def test_a_mean_has_the_interval_of_students_table(trials, point):
    assert of_mean(Fraction(0), Fraction(trials - 1), trials).high == pytest.approx(point, abs=0.0006)


def test_an_event_that_never_came_is_shown_as_a_bound():
    """Wilson's bound for no hit in n trials is z^2 / (n + z^2)."""
    assert str(hands(5).where(count(ACE) == 5).estimate(1000)).startswith("at most 0.38% (a 95% bound")
    assert str(hands(5).where(count(ACE) < 5).estimate(1000)).startswith("at least 99.62% (a 95% bound")
