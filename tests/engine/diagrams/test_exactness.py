"""Large counts, against formulas."""

from collections import Counter
from math import comb, factorial
from unittest.mock import patch

import pytest

from handquery import *
from handquery.engine.diagrams import walk


@pytest.mark.parametrize("size", range(53))
def test_the_founding_questions_at_any_size(size):
    every_suit = sum((-1) ** k * comb(4, k) * comb(52 - 13 * k, size) for k in range(5))
    assert hands(size).count(distinct("suit") == 4) == every_suit
    assert hands(size).count(distinct("suit") == 1) == (4 * comb(13, size) if size else 0)
    assert hands(size).count(count(FOUR) == 3) == (4 * comb(48, size - 3) if size >= 3 else 0)


@pytest.mark.parametrize("cards", range(62, 72))
def test_counts_on_both_sides_of_64_bits(cards):
    deck, size = Deck({"a": 20, "b": 15}, size=cards), cards // 2
    table = hands(size, deck).group_by(count("a")).count()
    assert table == {k: comb(20, k) * comb(cards - 20, size - k) for k in range(21)}
    q = hands(size, deck).order_by(count("a"))
    assert [q[i].count("a") for i in (0, table[0] - 1, table[0], -table[20] - 1, -1)] == [0, 0, 1, 19, 20]


def test_counts_far_past_64_bits():
    assert hands(200, STANDARD * 8).count(count(ACE) == 16) == comb(32, 16) * comb(384, 184)
    one_each = all_of(count(ACE).of(seat) == 1 for seat in "nesw")
    assert deal(n=13, e=13, s=13, w=13).count(one_each) == 24 * factorial(48) // factorial(12) ** 4


@pytest.mark.parametrize("weight", [2**31, 2**61, 2**62, 2**63 - 1, -(2**63), 10**40 + 1])
def test_large_weights(weight):
    table = hands(5).group_by(total({ACE: weight, KING: -1})).count()
    ways = {(a, k): comb(4, a) * comb(4, k) * comb(44, 5 - a - k) for a in range(5) for k in range(5) if a + k <= 5}
    assert table == {a * weight - k: n for (a, k), n in ways.items()}


def test_copies_do_not_carry_into_the_next_rank():
    assert hands(5, STANDARD * 2).count(most("rank") == 5) == 13 * comb(8, 5)


def test_many_keys_at_once():
    assert len(hands(2).group_by(*(has(card) for card in STANDARD)).count()) == comb(52, 2)


def test_a_rare_hand_is_found_without_a_search():
    rare = hands(13).where(count(ACE) == 4, count(SPADES) >= 10)
    assert len(set(rare)) == rare.count() == comb(12, 9)


def test_the_last_deal_of_all_is_indexed_and_iterated_alike():
    deals = deal(n=13, e=13, s=13, w=13)
    assert deals.skip(deals.count() - 2).to_list() == [deals[-2], deals[-1]]
    assert deals[-1].w == hands(13).first()


@pytest.mark.parametrize(
    "q",
    [
        deal(Deck.standard(ranks=[ACE, KING]), a=1, b=1, c=1).where(has(ACE).of("a", "b")),
        hands(2, Deck.standard(ranks=[ACE, KING], copies=2)).where(has(SPADES)),
        hands(2).where(count(ACE) >= 1, lambda h: any(card.suit is CLUBS for card in h)),
    ],
)
def test_draws_are_uniform(q):
    expected = Counter(q)
    seen = Counter(q.sample(100 * q.count(), seed=1))
    chi_squared = sum((seen[item] - 100 * n) ** 2 / (100 * n) for item, n in expected.items())
    assert set(seen) == set(expected) and chi_squared < len(expected) + 5 * (2 * len(expected)) ** 0.5


def test_tuples_that_are_equal_but_not_alike_stay_apart():
    one = apply(lambda aces: True if aces else 1, count(ACE))
    pair = apply(lambda *parts: parts, one, count(HEARTS), count(SPADES))
    assert hands(5).count(apply(lambda parts: parts[0] is True, pair)) == comb(52, 5) - comb(48, 5)


def test_more_combinations_of_nodes_than_fit_in_one_integer():
    cards = list(STANDARD)[:44]
    with patch.object(walk, "_EDGES_AT_ONCE", 100):
        assert len(hands(2, Deck(cards)).group_by(*map(has, cards)).count()) == comb(44, 2)


def test_a_mask_of_ranks_that_no_dealt_card_changes():
    assert deal(hand="Ah Kh Qh Jh Th", new=0).group_by(poker.category).count() == {poker.ROYAL_FLUSH: 1}


@pytest.mark.parametrize("weight", [2**62 - 1, 2**62, -(2**62)])
def test_large_weights_of_known_and_dealt_cards(weight):
    table = deal(known="As", new=3).group_by(total({ACE: weight})).count()
    assert table == {(1 + aces) * weight: comb(3, aces) * comb(48, 3 - aces) for aces in range(4)}
