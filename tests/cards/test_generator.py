import itertools
import tracemalloc
from itertools import combinations, islice

import pytest
from tqdm import tqdm

from handquery import *
from handquery.cards.generator import hands_from


@pytest.mark.parametrize("size", range(11))
def test_the_order_is_that_of_combinations(size):
    assert list(all_hands(range(9), size)) == list(combinations(range(9), size))


@pytest.mark.parametrize("size", [0, 1, 3, 6, 8])
def test_it_can_start_anywhere(size):
    every = list(combinations(range(8), size))
    for skip in range(len(every) + 2):
        assert list(hands_from(range(8), size, skip)) == every[skip:]


def test_a_one_shot_iterator_can_be_dealt_twice():
    pairs = all_hands(iter("abc"), 2)
    assert list(pairs) == list(pairs) == list(combinations("abc", 2))


def test_it_reads_no_more_cards_than_it_needs():
    assert list(islice(all_hands(itertools.count(), 3), 2)) == [(0, 1, 2), (0, 1, 3)]


def test_a_huge_hand_does_not_overflow_the_stack():
    assert next(islice(all_hands(range(5000), 2500), 6000, None)) == next(
        islice(combinations(range(5000), 2500), 6000, None)
    )


def test_memory_does_not_grow_with_the_hands_dealt():
    tracemalloc.start()
    dealt = sum(1 for _ in islice(hands(7), 50_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert dealt == 50_000 and peak < 500_000


def test_an_iterator_that_raised_never_gives_a_short_count():
    q = query(1 // n for n in [2, 1, 0, 3])
    with pytest.raises(ZeroDivisionError):
        q.count()
    with pytest.raises(QueryError, match="cut short"):
        q.count()


def test_an_iterator_in_disguise_is_buffered_too():
    assert len(list(all_hands(tqdm(iter(range(6)), total=6, disable=True), 3))) == 20
    q = query(tqdm(iter(range(3)), disable=True))
    assert q.count() == q.count() == 3


@pytest.mark.parametrize("size", [98, 99, 100, 101])
def test_the_order_holds_where_recursion_gives_way(size):
    every = list(combinations(range(size + 2), size))
    assert list(all_hands(range(size + 2), size)) == every
    assert list(hands_from(range(size + 2), size, 1234)) == every[1234:]
