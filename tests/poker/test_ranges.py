import pickle
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *
from handquery.poker import Range


@pytest.mark.parametrize(
    ("text", "combos", "weight"),
    [
        ("JJ+ , kq", 4 * 6 + 16, 40),
        ("KTs+;Q9o+", 3 * 4 + 3 * 12, 48),
        ("{44 – 66\n109s-76s}", 3 * 6 + 4 * 4, 34),
        ("K2s-K4s, 4K", 3 * 4 + 12, 24),
        ("A♠K♠, KsAs, AKs", 4, 4),
        ("AA: .5, KK:25%, QQ:1/3, JJ:0", 18, Fraction(13, 2)),
        ("[12.5]AA, KK[/12.5] 50%(QQ;JJ)TT", 30, Fraction(27, 2)),
        ("AsKsQdJd, 2c2d2h2s:0.1", 2, Fraction(11, 10)),
        ("Random", 1326, 1326),
    ],
)
def test_notation(text, combos, weight):
    assert (len(Range(text)), sum(Range(text).values())) == (combos, weight)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("98s+", '"98s" for that alone, or "AKs-98s"'),
        ("20%", "List them"),
        ("KQs:25", "25% or 0.25"),
        ("AA:0,55", "decimal comma"),
        ("KK+:0.5, AA", "weight 1, but it has 1/2"),
        ("[50]AA", "never closed"),
        ("[50]AA[/40]", "Write weights"),
        ("[50]AA:0.5[/50]", "inside another"),
        ("AA:", "not understood"),
        ("AA:0.5KK", "not understood"),
        ("AKs-A2o", "of one kind"),
        ("AA-A5", "of one kind"),
        ("Kxs", "has an x"),
        ("Ah Kh", "without a space"),
        ("AhAh", "twice"),
        ("AA, AsKsQsJs", "different sizes"),
        ("AA KK xyz", '"xyz"'),
        (" , ", "random"),
    ],
)
def test_what_could_be_misread_is_refused(text, advice):
    with pytest.raises(CardError) as refused:
        Range(text)
    assert advice in str(refused.value)


@given(st.text() | st.lists(st.sampled_from([*"AKQT92so+-:,. %()[]/{}h0", "10", "0.5", "50", "random"])).map("".join))
def test_any_text_gives_a_range_or_a_card_error(text):
    try:
        read = Range(text)
    except CardError:
        return
    assert Range(str(read)) == read


@pytest.mark.parametrize("seed", range(30))
def test_what_is_printed_reads_back(seed):
    random, weights = Random(seed), {}
    choices = random.choice([[1], [1, 1, 0], [1, 1, 1, 0, Fraction(1, 2), Fraction(1, 3), Fraction(1, 2**40)]])
    by_class = {}
    for high, low in combinations(STANDARD, 2):
        weight = by_class.setdefault((high.rank, low.rank, high.suit == low.suit), random.choice(choices))
        weights[Hand([high, low])] = weight if random.random() < 0.99 else random.choice(choices)
    made = Range(weights)
    assert dict(made) == {hand: weight for hand, weight in weights.items() if weight}
    assert Range(str(made)) == made == eval(repr(made)) == pickle.loads(pickle.dumps(made))


def test_a_range_is_a_value():
    ours, theirs = Range("AA:0.5, KK"), Range("KK:0.25, AA, QQ")
    assert (ours | theirs, ours & theirs) == (Range("QQ+"), Range("AA:0.5, KK:0.25"))
    assert theirs - ours == Range("QQ") and Range(str(ours - theirs)) == ours - theirs == {}
    assert ours.without("As Ah Kc") == Range("AdAc:0.5, KsKh, KsKd, KhKd") and ours["Ks Kh"] == 1
    assert Range({"AKs": 0.5, "Qh Qd": 1 / 3}) == Range("AKs:0.5, QhQd:1/3") and len({ours, Range(ours)}) == 1


@pytest.mark.parametrize("source", [["As Ks", "Qh"], {"As Ks": 2}, hands(2, Deck.standard(jokers=1)), Hand("As Ks"), 5])
def test_what_is_no_range(source):
    with pytest.raises(CardError):
        Range(source)


def test_a_range_is_a_condition_in_any_query():
    assert deal(hole=2, flop=3).count(poker.holds("77+").of("hole"), has(ACE).of("flop")) == 6 * (
        7 * (comb(50, 3) - comb(46, 3)) + comb(50, 3) - comb(48, 3)
    )
    assert hands(4).count(poker.holds(hands(4).where(most("rank") == 4))) == 13
    assert shuffles().probability(poker.holds("AA").first(2)) == Fraction(1, 221)


def test_the_169_starting_hands():
    table = hands(2).group_by(poker.starting_hand).count()
    assert len(table) == 169 and all(len(Range(name)) == combos for name, combos in table.items())


@pytest.mark.parametrize(
    "code",
    [
        "poker.holds('AA:0.5')",
        "hands(3).count(poker.holds('AA'))",
        "deal(hole=2, flop=3).group_by(poker.starting_hand).count()",
        "poker.starting_hand.of('hole') == 'AK'",
        "poker.starting_hand.is_in(['KAs'])",
        "poker.HOLDEM.under(poker.Rules(wild=TWO))",
        "Range('AA') == 'AA'",
    ],
)
def test_slip(code):
    with pytest.raises(HandQueryError):
        eval(code)


def test_the_grid():
    html = Range("AA, AKs:0.5")._repr_html_()
    assert html.count("<td") == 169 and html.index(">AKs<") < html.index(">AKo<") and html.count('title="50%"') == 1
    assert [bar.get_height() for bar in Range("AA").plot().patches[169:171]] == [0.94, 0]


def test_a_range_in_a_shoe_counts_every_copy():
    assert hands(2, STANDARD * 2).count(poker.holds("AA, AhKh, QsQh")) == 8 * 7 // 2 + 4 + 4
    assert hands(2, replace=True).probability(poker.holds("22+")) == Fraction(1, 13)


def test_a_range_inside_a_function_is_counted_by_classes():
    aces = poker.Range("AA")
    table = deal(me="Ks Kh", a=2, b=2).options(max_scan=1000)
    either = 2 * 6 * comb(48, 2) - 6
    assert table.count(lambda d: d.a in aces or d.b in aces) == either
    assert hands(3).count(lambda h: h in aces) == 0
    assert hands(2).count(lambda h: h in poker.Range("AKs:0.5, 22")) == 4 + 6


def test_a_range_as_a_part_or_a_condition_points_to_holds():
    with pytest.raises(QueryError, match=r"deal\(villain=2, ...\).given\(poker.holds"):
        deal(villain=poker.Range("QQ+"), flop=3)
    with pytest.raises(ExpressionError, match=r"poker\.holds\(r\)"):
        hands(2).count(poker.Range("QQ+"))


def test_corners_of_the_notation():
    assert poker.Range("AKs+") == poker.Range("AKs")
    assert set(poker.Range({"AA:0.5": 0.5}).values()) == {Fraction(1, 4)}
    with pytest.raises(CardError):
        poker.Range("T9s-65o")


def test_a_joker_makes_no_starting_hand():
    deck = Deck.standard(jokers=1)
    with pytest.raises(QueryError, match="joker"):
        hands(2, deck).count(poker.starting_hand == "AA")
    assert hands(2, deck).count(~has(JOKER), poker.starting_hand == "AA") == 6


@pytest.mark.parametrize("text", ["T4s:0,99:0.5", "T4s:0,99 : 0.5"])
def test_a_weight_of_zero_may_stand_before_a_weighted_pair(text):
    assert poker.Range(text) == poker.Range("99:0.5")


@pytest.mark.parametrize(("text", "meant"), [("Ax+", "A2+"), ("Kxs", "K2s+"), ("10xo", "T2o+"), ("XX", "random")])
def test_an_x_is_refused_with_the_spelling_meant(text, meant):
    with pytest.raises(CardError) as refusal:
        poker.Range(text)
    assert f'"{meant}"' in str(refusal.value) and poker.Range(meant)
