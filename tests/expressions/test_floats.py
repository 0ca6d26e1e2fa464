"""A float means the simple fraction that it was rounded from, or else what it spells."""

from fractions import Fraction
from math import comb

import pytest

from handquery import *

FIVE_RED_OF_SIX = comb(26, 6) + 26 * comb(26, 5)


@pytest.mark.parametrize("engine", ["auto", "scan"])
def test_a_constant(engine):
    assert hands(3).options(engine=engine).count(count(RED) / 3 == 1 / 3) == 26 * comb(26, 2)


@pytest.mark.parametrize(
    "condition",
    [
        count(RED) / 6 >= 5 / 6,
        (count(RED) / 6).between(5 / 6, 1),
        (count(RED) / 6).is_in([5 / 6, 1.0]),
        total({RED: 1 / 6}) * 6 >= 5,
        total(lambda c: (c in RED) / 6) >= Fraction(5, 6),
        feature(lambda h: h.count(RED) / 6) >= Fraction(5, 6),
        (count(RED) / 6).map(lambda share: share >= 5 / 6),
        apply(lambda n: (min(n, 5) / 6, 1), count(RED)) == (Fraction(5, 6), 1),
        lambda h: (count(RED) / 6)(h) >= 5 / 6,
    ],
    ids=range(9),
)
def test_wherever_it_stands(condition):
    assert hands(6).count(condition) == FIVE_RED_OF_SIX


def test_after_select():
    assert hands(6).select(count(RED) / 6).count(lambda share: share >= 5 / 6) == FIVE_RED_OF_SIX


def test_table_keys_either_way_round():
    assert hands(3).group_by(count(RED) / 3).count()[1 / 3] == 26 * comb(26, 2)
    assert hands(3).group_by(lambda h: h.count(RED) / 3).count()[Fraction(1, 3)] == 26 * comb(26, 2)
    assert hands(3).group_by(count(RED) / 3, count()).count()[1 / 3, 3] == 26 * comb(26, 2)
    assert hands(3).group_by(lambda h: (h.count(RED) / 3, 0))[Fraction(1, 3), 0].count() == 26 * comb(26, 2)


@pytest.mark.parametrize("text", ["0.333", "0.33333333333333", "0.1234567890123456", "1e-20", "2.5"])
def test_any_other_float_means_what_it_spells(text):
    assert total({ACE: float(text)})("As") == Fraction(text)


def test_a_mean_is_exact_and_formats():
    mean = hands(5).mean(lambda h: h.count(ACE) / 3)
    assert (repr(mean), f"{mean:.2f}", f"{mean}", f"{mean:>6}") == ("Fraction(5, 39)", "0.13", "5/39", "  5/39")
    assert f"{hands(1).variance(count(RED)):.1%} {hands(1).group_by(count()).mean(count(RED))[1]:.1f}" == "25.0% 0.5"


def test_a_range_is_never_searched():
    assert hands(1).count(highest().is_in(range(13, 10**30))) == 8
    assert hands(2).count((count(RED) / 2).is_in(range(1, 10**30))) == comb(26, 2)


def test_an_absent_shape_is_zero():
    assert hands(13).where(count(SPADES) == 13).group_by(bridge.shape).count()["4432"] == 0


def test_looking_up_absent_keys_passes_over_the_rows_once():
    passes = []

    class Rows(dict):
        def __iter__(self):
            passes.append(1)
            return super().__iter__()

    table = Table({(n, n): 1 for n in range(50)}, ["a", "b"])
    table._index._keys = Rows(table)
    assert sum(table[n, n + 1] for n in range(50)) == 0 and len(passes) == 1
