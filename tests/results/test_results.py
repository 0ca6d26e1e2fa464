import pickle
from fractions import Fraction
from math import comb

import pytest

from handquery import *

ACES = hands(5).group_by(count(ACE)).count()


@pytest.mark.parametrize(
    ("fraction", "text"),
    [
        ((0, 1), "0 = 0.00%"),
        ((1, 1), "1 = 100.00%"),
        ((1, 2), "1/2 = 50.00% (1 in 2)"),
        ((1, 649_740), "1/649740 = 0.000154% (1 in 649,740)"),
        ((1, 158_753_389_900), "1/158753389900 = 6.30e-10% (1 in 158,753,389,900)"),
        ((99_999, 100_000), "99999/100000 = 99.999% (1 in 1.00)"),
    ],
)
def test_a_probability_never_prints_as_none_or_all_unless_it_is(fraction, text):
    assert repr(Probability(*fraction)) == str(Probability(*fraction)) == f"{Probability(*fraction)}" == text


def test_a_probability_too_small_for_a_float_still_prints():
    assert "= 1.00e-4998% (1 in 1.00e+5000)" in repr(Probability(1, 10**5000))


@pytest.mark.parametrize("spec", [".2%", "10.4f", ".3e", ".3g", "<9.1%", "f", ".3"])
def test_a_probability_formats_as_a_float_does(spec):
    assert format(Probability(144, 1225), spec) == format(144 / 1225, spec)


def test_a_probability_takes_a_float_for_what_it_spells():
    assert Probability(9, 10) >= 0.9 and not Probability(9, 10) < 0.9 and Probability(1, 10) == 0.1


def test_absent_keys():
    assert (ACES[5], 5 in ACES, ACES.get(5), len(ACES)) == (0, False, None, 5)
    for key in "4", (1, 2), None:
        with pytest.raises(KeyError):
            ACES[key]


def test_absent_text_lists_the_near_misses():
    table = hands(2).group_by(when(has(ACE), "ace", "nothing"), count(KING)).count()
    assert table["ace", 2] == 0
    with pytest.raises(KeyError):
        table["aec", 0]
    with pytest.raises(KeyError, match="nothing"):
        hands(2).group_by(when(has(ACE), "ace", "nothing")).count()["nothnig"]


def test_keys_are_found_as_users_spell_them():
    table = hands(5).group_by(pattern("rank"), count(ACE) / 5).count()
    assert table["3-2", 0.6] == table[(3, 2, 0), Fraction(3, 5)] == 4 * 12 * 6


def test_keys_are_in_order_with_none_first():
    assert list(hands(1).group_by(highest().within(FACE)).count()) == [None, JACK, QUEEN, KING]


def test_a_running_total_holds_between_and_past_its_rows():
    running = hands(5).group_by(2 * count(ACE)).count().cumulative()
    assert [running[k] for k in (-1, 0, 1, 9)] == [0, comb(48, 5), comb(48, 5), comb(52, 5)]
    assert running.total == comb(52, 5)


def test_counts_are_printed_in_full():
    table = hands(200, STANDARD * 8).group_by(count(ACE) > 15).count()
    assert f"{comb(416, 200):,}" in str(table)


def test_a_table_fits_80_columns_and_says_what_it_leaves_out():
    text = str(hands(13).group_by(count(RED), count(FACE)).count())
    assert max(map(len, text.splitlines())) <= 80 and "rows not shown" in text and "635,013,559,600" in text


@pytest.mark.parametrize("result", [ACES, ACES.cumulative(), Probability(1, 3)])
def test_pickling(result):
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_whole_and_float_keys_together():
    groups = hands(2).group_by(lambda h: max(0, h.count(ACE) * 0.3))
    assert dict(groups.count()) == {0: 1128, 0.3: 192, 0.6: 6}
    assert groups[0.3].count() == groups.count()[Fraction(3, 10)] == 192
