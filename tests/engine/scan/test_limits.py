import itertools
import tracemalloc
from itertools import combinations

import pytest

from handquery import *


def sees_cards(hand):
    return "s" in str(hand)


def test_a_long_scan_is_refused_before_it_begins():
    with pytest.raises(TooLargeError, match=r"635,013,559,600.*sees_cards.*into text.*estimate"):
        hands(13).count(sees_cards)


def test_lazy_operators_are_never_refused():
    q = hands(13).where(sees_cards)
    assert q.take(3).count() == 3 and q.first() == q[0] == next(iter(q)) and q.any() and len(q.sample(2)) == 2


def test_a_hopeless_any_is_refused():
    with pytest.raises(TooLargeError):
        hands(13).options(max_scan=1000).all(lambda h: len(str(h)) == 38)


@pytest.mark.parametrize("q", [hands(13), hands(13).skip(5), hands(5).options(max_memory=10**6)])
def test_a_list_that_cannot_fit_is_refused(q):
    with pytest.raises(TooLargeError, match="max_memory"):
        q.to_list()


def test_a_diagram_is_refused_inside_its_memory():
    every_hand = total({card: 2**i for i, card in enumerate(STANDARD)})
    tracemalloc.start()
    with pytest.raises(TooLargeError, match="max_memory"):
        hands(13).options(max_memory=30_000_000).group_by(every_hand).count()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000_000


def test_a_diagram_that_does_not_fit_gives_way_to_a_scan():
    q = hands(3).where(total(lambda c: c.rank) >= 40).options(max_memory=2000)
    assert "scan visits 22,100" in q.explain()
    assert q.count() == sum(sum(hand) >= 40 for hand in combinations([*range(2, 15)] * 4, 3))


def test_over_a_thousand_conditions():
    conditions = [count(ACE) >= 0] * 1200 + [has(ACE)]
    assert hands(1).count(*conditions) == query(hands(1)).count(*conditions) == 4
    assert "As" in hands(1).where(*conditions) and hands(1).where(*conditions).estimate(20, seed=1).trials == 20


def test_a_fold_over_many_names():
    assert hands(3, Deck({f"card {i}": 2 for i in range(700)})).count(most("name") == 2) == 700 * 1398


@pytest.mark.parametrize(
    "q",
    [
        hands(4).options(engine="scan").order_by(lambda h: tuple((c.rank * 1000, c.name) for c in h)),
        hands(4).select(lambda h: [[c.rank * 1000] * 20 for c in h]),
        hands(4).select(lambda h: {c.name: str(h) * 9 for c in h}).distinct(),
        query(range(10**6)).order_by(lambda n: -n),
        query(range(10**6)).select(lambda n: [0] * n),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("max_memory", [3_000_000, 9_000_000])
def test_sorting_and_nested_values_keep_to_max_memory(q, max_memory):
    tracemalloc.start()
    with pytest.raises(TooLargeError, match="max_memory"):
        q.options(max_memory=max_memory).to_list()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * max_memory


def test_distinct_does_not_compare_every_pair_of_lists():
    class Counted(list):
        comparisons = 0

        def __eq__(self, other):
            Counted.comparisons += 1
            return super().__eq__(other)

    assert query([Counted([n % 500, {n % 2: {1}}]) for n in range(1000)]).distinct().count() == 500
    assert Counted.comparisons <= 1000


def test_a_sample_that_finds_nothing_is_refused_early():
    calls = itertools.count()
    with pytest.raises(TooLargeError, match="None of .* random hands passed"):
        hands(13).options(engine="scan", max_scan=10**7).where(lambda h: next(calls) < 0).sample(1)
    assert next(calls) < 200_000


def test_a_contest_that_is_too_large_to_deal_points_to_equity():
    wins = poker.strength.of("me", "board") > poker.strength.of("you", "board")
    with pytest.raises(TooLargeError, match=r"poker\.equity"):
        deal(me="AsKs", you=2, board=5).options(max_memory=10**7).count(wins)
