import pickle

import pytest

from handquery import *


def test_too_many_trials_are_refused_at_once():
    with pytest.raises(TooLargeError, match="trials would take days"):
        hands(5).where(has(ACE)).estimate(10**12)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_file_need_not_fit_in_memory_to_be_sampled(tmp_path, workers):
    (path := tmp_path / "hands.txt").write_text("As Ah\n" * 10_000 + "Ks Kh\n" * 30_000)
    found = read_hands(path).options(max_memory=10**6, workers=workers).estimate(1000, seed=1, mean=count(ACE))
    assert abs(found.value - 0.5) < 0.12 and found.trials == 1000
    with pytest.raises(TooLargeError, match="max_memory"):
        read_hands(path).options(max_memory=10**6).estimate(30_000, mean=count(ACE))


def test_a_query_over_an_iterator_says_why_it_cannot_be_pickled():
    with pytest.raises(QueryError, match=r"query\(list"):
        pickle.dumps(query(iter([1, 2])))
