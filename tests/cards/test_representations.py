import numpy as np
import pytest

from handquery import *


def test_every_form_reads_back():
    for hand in hands(7, STANDARD * 2).sample(50, seed=1):
        ranks, suits = hand.to_arrays()
        assert ranks == sorted(ranks) and Hand.from_arrays(ranks[::-1], np.array(suits[::-1]), hand.deck) == hand
        assert all(Hand.from_matrix(hand.to_matrix(totals), hand.deck) == hand for totals in (False, True))


def test_a_pair_is_packed_twice_and_masked_once():
    assert (Hand("Ks Kd 2c").packed_ranks(), Hand("Ks Kd 2c").rank_mask()) == (131302, 2**12 + 2**1)


def changed(row, column, value):
    matrix = Hand("As Kd").to_matrix(totals=row > 12).astype(float)
    matrix[row, column] = value
    return matrix


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Hand.from_arrays([15], [1]), "15"),
        (lambda: Hand.from_arrays([1], [1]), "ace as 14"),
        (lambda: Hand.from_arrays([2], [0]), "suit"),
        (lambda: Hand.from_arrays([2.5], [1]), "2.5"),
        (lambda: Hand.from_arrays([2, 2], [1, 1]), "2c"),
        (lambda: Hand.from_arrays([2, 3], [1]), "2 ranks but 1"),
        (lambda: Hand.from_matrix(np.zeros((4, 13))), "13 rows"),
        (lambda: Hand.from_matrix([[1], [1, 2]]), "13 rows"),
        (lambda: Hand.from_matrix(changed(0, 0, 2)), "2c"),
        (lambda: Hand.from_matrix(changed(0, 0, -1)), "-1"),
        (lambda: Hand.from_matrix(changed(0, 0, 0.5)), "0.5"),
        (lambda: Hand.from_matrix(changed(13, 4, 3)), "add up to 2"),
        (lambda: Hand("joker", Deck.standard(jokers=1)).to_arrays(), "Joker"),
    ],
)
def test_bad_numbers_are_refused(build, cause):
    with pytest.raises(CardError, match=cause):
        build()
