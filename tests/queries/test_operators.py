import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from handquery import *


def explode(_):
    raise AssertionError("ran too soon")


def test_building_and_printing_compute_nothing():
    q = query(map(explode, [1])).where(explode).select(explode).order_by(explode).skip(1).take(2).distinct()
    assert repr(q.group_by(explode)).endswith(".skip(1).take(2).distinct().group_by(explode)") and "where" in dir(q)


def test_a_query_prints_as_the_code_that_built_it():
    code = "deal(STANDARD * 2, a='As Kd', b=3).given(has(ACE).of('b')).order_by(count(RED), descending=True).take(2)"
    assert repr(eval(code)) == code and pickle.loads(pickle.dumps(eval(code))).to_list() == eval(code).to_list()


def test_unfiltered_order_is_the_generators():
    assert hands(2).to_list() == [Hand(cards) for cards in combinations(STANDARD, 2)]
    assert [hands(3)[i] for i in range(0, 22_100, 997)] == hands(3).to_list()[::997]


def test_own_items_are_pulled_only_as_needed():
    pulled = []
    q = query(pulled.append(i) or i for i in range(5))
    assert (q.first(), q.take(2).to_list(), pulled) == (0, [0, 1], [0, 1])
    assert (q.count(), q.count(), q.sum(), q.max(), q[-1], 3 in q) == (5, 5, 10, 4, 4, True)


def test_own_items_may_be_texts_or_tuples_of_cards():
    assert query(["As Ad", "2c 3c"]).group_by(count(ACE), len).count() == {(0, 2): 1, (2, 2): 1}
    assert query(all_hands(STANDARD, 2)).count(has(ACE)) == comb(52, 2) - comb(48, 2)
    assert "Ad As" in query(["As Ad"])


def test_given_runs_before_where_wherever_it_stands():
    assert hands(2).where(1 / count(ACE) < 1).given(has(ACE)).probability() == Fraction(1, 33)


def test_aggregates_are_exact():
    aces = hands(5).select(count(ACE))
    assert (aces.sum(), aces.mean(), aces.min(), aces.max()) == (4 * comb(51, 4), Fraction(5, 13), 0, 4)
    assert aces.variance() == Fraction(5 * 4 * 48 * 47, 52 * 52 * 51)
    assert query([0.1, 0.2]).sum() == Fraction(3, 10)


def test_each_group_answers_as_its_own_query_does():
    groups = hands(5).given(has(KING)).where(has(SPADES)).group_by(count(ACE), count(RED) > 2)
    chances, means = groups.probability(), groups.mean(count(KING))
    for key, group in groups.items():
        assert (chances[key], means[key]) == (group.probability(), group.mean(count(KING)))
    assert (5, True) not in groups and groups.get((5, True)) is None and len(groups) == 10


def test_selected_values_can_be_searched_and_ordered():
    assert 4 in hands(13).select(count(ACE)) and 5 not in hands(13).select(count(ACE))
    assert hands(13).order_by(count(ACE), descending=True).select(count(ACE)).distinct().to_list() == [4, 3, 2, 1, 0]


def test_membership_minds_the_deck_and_the_known_cards():
    q = deal(hole="As Ks", flop=1)
    assert Deal(flop="2c", hole="As Ks") in q and Deal(hole="As Qs", flop="2c") not in q
    assert "As Kd" in hands(2) and "As" not in hands(2) and Hand("As As", STANDARD * 2) not in hands(2)


def test_an_index_past_the_end_is_an_index_error():
    with pytest.raises(IndexError):
        hands(1)[52]
    with pytest.raises(IndexError):
        hands(1).take(3)[-4]


def test_options_are_kept_by_later_ones():
    with pytest.raises(TooLargeError):
        hands(2).options(engine="scan").options(max_scan=10).count(has(ACE))


def test_threads_and_interleaved_iterators_share_a_query():
    q = hands(3).where(count(ACE) >= 2)
    pairs = list(zip(q, q, strict=True))
    assert len(pairs) == 6 * 48 + 4 and all(a == b for a, b in pairs)
    for shared in hands(3).where(count(ACE) >= 2), hands(3).where(lambda h: h.count(ACE) >= 2), query(iter(q)):
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda each: set(each.to_list()), [shared] * 8)) == [set(q)] * 8


def test_values_that_cannot_be_hashed_can_still_be_distinct():
    assert query([[1], 2, [1], 2, [3]]).distinct().to_list() == [[1], 2, [3]]
    assert hands(5).select(pattern("rank").map(list)).distinct().count() == 6
