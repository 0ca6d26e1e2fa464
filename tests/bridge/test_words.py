"""Shapes, quick tricks, stoppers and diagrams, against plain Python."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from handquery import *

SHAPES = [shape for shape in product(range(14), repeat=4) if sum(shape) == 13]


def is_any(*lengths):
    return lambda *shape: sorted(shape) == sorted(lengths)


@pytest.mark.parametrize("text, meaning", [
    ("5431", lambda *shape: shape == (5, 4, 3, 1)),
    ("1 = 3 = 4 = 5", lambda *shape: shape == (1, 3, 4, 5)),
    ("5-4-3-1", is_any(5, 4, 3, 1)),
    ("5\N{EN DASH}4\N{EN DASH}3\N{EN DASH}1", is_any(5, 4, 3, 1)),
    ("ANY5431", is_any(5, 4, 3, 1)),
    ("10-1-1-1", is_any(10, 1, 1, 1)),
    ("x=10=x=x", lambda s, h, d, c: h == 10),
    ("(54)xx", lambda s, h, d, c: {s, h} == {5, 4}),
    ("(54)(31)", lambda s, h, d, c: {s, h} == {5, 4} and {d, c} == {3, 1}),
    ("5(xx0)", lambda s, h, d, c: s == 5 and 0 in (h, d, c)),
    ("5=(4=3)=1", lambda s, h, d, c: (s, c) == (5, 1) and {h, d} == {4, 3}),
    ("any 55xx", lambda *shape: shape.count(5) == 2),
    ("5-4-3-1-5xxx", lambda *shape: is_any(5, 4, 3, 1)(*shape) and shape[0] != 5),
    ("5=4=3=1+4333", lambda *shape: shape in [(5, 4, 3, 1), (4, 3, 3, 3)]),
    ("xxxx-4333-3433-3343", lambda *shape: shape not in [(4, 3, 3, 3), (3, 4, 3, 3), (3, 3, 4, 3)]),
    ("5xxx - 5332 + any 5332", lambda *shape: shape[0] == 5 or is_any(5, 3, 3, 2)(*shape)),
])  # fmt: skip
def test_a_shape_is_counted(text, meaning):
    expected = sum(prod(comb(13, length) for length in shape) for shape in SHAPES if meaning(*shape))
    assert hands(13).count(bridge.shaped(text)) == expected


def test_the_places_are_spades_first():
    hand = bridge.from_pbn("AKQ32.K432.Q32.2")
    assert bridge.shaped("5431")(hand) and not bridge.shaped("1345")(hand)


@pytest.mark.parametrize("text, advice", [
    ("4333 + 4332", "character 8 has lengths that add up to 12"),
    ("77xx", "add up to 14"),
    ("543", "3 lengths"),
    ("10111", "5 lengths"),
    ("(54xx", "bracket"),
    ("((54))xx", "bracket"),
    ("any", "character 1"),
    ("5431 +", "ends where"),
    ("", "ends where"),
    ("4333, 4432", "character 5"),
    ("5+4+xx", r"count\(SPADES\) >= 5"),
    ("5431 - any 5431", "every shape"),
    (5431, "takes text"),
])  # fmt: skip
def test_a_bad_pattern_is_named(text, advice):
    with pytest.raises(ExpressionError, match=advice):
        bridge.shaped(text)


@pytest.mark.parametrize("text", ["5=4=3=1", "any 5431", "(54)xx", "3433"])
def test_shape_points_to_shaped(text):
    with pytest.raises(ExpressionError, match="bridge.shaped"):
        hands(13).count(bridge.shape == text)


def test_a_shape_is_of_one_hand():
    with pytest.raises(QueryError, match="26 are in view"):
        bridge.deals().count(bridge.shaped("8xxx").of("north", "south"))


def tricks_in(holding):
    values = {"AK": 2, "AQ": Fraction(3, 2), "A": 1, "KQ": 1, "K": Fraction(len(holding) > 1, 2)}
    return next((value for start, value in values.items() if holding.startswith(start)), 0)


def test_quick_tricks_and_stoppers():
    for hand in hands(13).sample(500, seed=1):
        holdings = bridge.to_pbn(hand).split(".")
        assert bridge.quick_tricks(hand) == sum(map(tricks_in, holdings))
        stopped = [any(honour in each and len(each) > n for n, honour in enumerate("AKQJ")) for each in holdings]
        assert (bridge.stoppers(hand), bridge.stoppers.within(HEARTS)(hand)) == (sum(stopped), stopped[1])


def test_eight_quick_tricks():
    assert hands(13).count(bridge.quick_tricks == 8) == comb(44, 5)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: bridge.deals().mean(bridge.quick_tricks.of("north", "south")),
        lambda: bridge.deals().mean(bridge.stoppers.within(HEARTS).of("north", "south")),
        lambda: hands(until(has(ACE))).mean(bridge.losers),
        lambda: bridge.losers(Hand(STANDARD)),
    ],
)
def test_more_than_one_hand_is_refused(ask):
    with pytest.raises(QueryError, match="one hand of at most 13"):
        ask()


def test_the_diagram_of_a_deal():
    board = bridge.from_pbn("N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432")
    lines = bridge.diagram(board).splitlines()
    assert len(lines) == 12 and lines[0].strip() == "♠ AKQJT98765432" and lines[10].strip() == "♦ AKQJT98765432"
    assert lines[7].startswith("♣ AKQJT98765432 ") and lines[5].endswith(" ♥ AKQJT98765432")
    assert "<pre" in board._repr_html_() and "♠ AKQJT98765432" in board._repr_html_()


def test_a_diagram_takes_only_the_four_seats():
    assert len(bridge.diagram(Deal(north="As", south="Kd")).splitlines()) == 11
    with pytest.raises(CardError, match="no seat"):
        bridge.diagram(Deal(mine="As"))
