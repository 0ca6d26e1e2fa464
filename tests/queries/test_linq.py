import pickle
import statistics
from fractions import Fraction
from itertools import combinations
from math import comb, sqrt
from random import Random

import pytest

from handquery import *
from handquery.results.estimate import of_mean

SMALL = STANDARD.only(lambda c: c.rank >= QUEEN)


@pytest.mark.parametrize("start", [hands(2, SMALL), hands(2, SMALL).options(engine="scan"), query(hands(2, SMALL))])
def test_then_by_breaks_ties_in_turn(start):
    q = start.order_by(count(QUEEN)).order_by(count(ACE), descending=True).then_by(count(RED)).then_by(lowest(), True)
    keys = [(-h.count(ACE), h.count(RED), -h.ranks[-1], h.count(QUEEN)) for h in q]
    assert keys == sorted(keys) and len(keys) == comb(12, 2)


@pytest.mark.parametrize("q", [hands(2), hands(2).order_by(lowest()).where(has(ACE))])
def test_then_by_must_follow_order_by(q):
    with pytest.raises(QueryError, match="must follow"):
        q.then_by(highest())


def test_select_many_is_lazy_and_has_no_denominator():
    cards = hands(13).select_many(lambda h: h)
    assert cards.take(2).to_list() == [Card("As"), Card("Ah")]
    with pytest.raises(QueryError, match="divide"):
        cards.probability()
    with pytest.raises(QueryError, match="several"):
        hands(1).select_many(len).first()


def test_first_and_the_extremes_find_rare_hands():
    assert hands(13).first(count(SPADES) == 13) == hands(13).max_by(count(SPADES)) == Hand(STANDARD.only(SPADES))
    assert hands(13).min_by(lambda h: sum(c.rank for c in h)).ranks == (5, *[4] * 4, *[3] * 4, *[2] * 4)
    assert query([[1], [3], [2], [3.0]]).max_by(lambda item: item) == [3]
    assert hands(2).min_by(highest().within(SPADES)).where(SPADES) == Hand("2s")


@pytest.mark.parametrize("seed", range(10))
def test_the_median_is_that_of_statistics(seed):
    random = Random(seed)
    numbers = [Fraction(random.randrange(6), 2) for _ in range(random.randint(1, 8))]
    assert query(numbers).median() == statistics.median(numbers)


def test_the_median_of_hands():
    sums = [sum(card.rank for card in cards) for cards in combinations(SMALL, 3)]
    assert hands(3, SMALL).median(total(lambda c: c.rank)) == statistics.median(sums)
    assert hands(7).median(poker.category) is poker.ONE_PAIR


def test_conditions_by_group_and_running_probabilities():
    groups = hands(2).group_by(2 * count(ACE))
    assert dict(groups.count(has(KING))) == {0: comb(48, 2) - comb(44, 2), 2: 16}
    running = groups.probability().cumulative()
    assert (running[-1], running[2], running[3], running[9]) == (0, Fraction(220, 221), Fraction(220, 221), 1)
    assert "total" not in str(running)


def test_a_sweep_keeps_its_zeros_and_has_no_total():
    chances = {n: hands(n).probability(count(ACE) == 2) for n in (1, 2)}
    table = Table(chances, ["cards"])
    assert dict(table) == chances == dict(pickle.loads(pickle.dumps(table))) and "total" not in str(table)
    assert table.to_csv().splitlines()[:2] == ["cards,probability,numerator,denominator", "1,0,0,1"]
    assert (
        list(table.to_pandas(exact=False)["probability"]) == [0, 1 / 221] and table.plot().get_ylabel() == "probability"
    )
    assert not hasattr(table, "total")
    with pytest.raises(KeyError):
        table[3]


def test_a_sweep_of_other_figures():
    assert str(Table({1: Fraction(7, 2), 2: 3, 3: 0.25})).split()[:6] == ["key", "value", "about", "1", "7/2", "3.5000"]
    assert "estimate" in str(Table({1: hands(1).estimate(10)}))
    with pytest.raises(QueryError, match="'many'"):
        Table({1: "many"})


def test_an_estimated_mean_covers_the_true_one_as_often_as_it_says():
    found = [hands(5).where(has(KING)).estimate(300, seed, mean=count(ACE)) for seed in range(200)]
    with_a_king = comb(52, 5) - comb(48, 5)
    true = Fraction(4 * (comb(51, 4) - comb(47, 4)), with_a_king)
    assert 178 <= sum(each.low < true < each.high for each in found) < 200 and "%" not in repr(found[0])[:12]


@pytest.mark.parametrize(("trials", "t"), [(2, 12.706), (3, 4.303), (5, 2.776), (11, 2.228), (121, 1.980)])
def test_the_interval_of_a_mean_is_students(trials, t):
    """The figures are those of any table of the t distribution."""
    assert of_mean(Fraction(0), Fraction(1), trials).high == pytest.approx(t / sqrt(trials - 1), rel=0.004)


def test_an_estimated_table():
    table = hands(2).where(has(RED)).group_by(count(RED)).estimate(20_000, seed=1)
    assert table[2].low < Fraction(comb(26, 2), comb(52, 2)) < table[2].high and list(table) == [1, 2]
    assert table[0].value == 0 < table[0].high and table.to_csv().startswith("count(RED),estimate,low,high,trials")
    assert table.plot().get_ylabel() == "estimate" and table.to_pandas()["low"].dtype == float


def test_many_functions_that_each_need_a_scan():
    query = hands(1)
    for card in list(STANDARD)[:30]:
        query = query.where(lambda h, name=card.name: str(h) != name)
    assert query.where(count(TWO) == 0).count() == 52 - 30 - 4
