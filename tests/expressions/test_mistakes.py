"""Each mistake that would give a plausible wrong number is an error that shows the right spelling."""

from functools import partial  # noqa: F401
from operator import call  # noqa: F401

import pytest
from toolz import compose  # noqa: F401

from handquery import *


def longest(hand):
    return max(hand.count(lambda c: c.suit == s) for s in SUITS)  # noqa: B023


SLIPS = [
    ("has(ACE) or has(KING)", ExpressionError, "(a) | (b)"),
    ("1 < count(ACE) < 3", ExpressionError, "between"),
    ("count(ACE) >= 2 & count(KING) >= 1", ExpressionError, "brackets"),
    ("(count(ACE) >= 2) & count(KING) >= 1", ExpressionError, "brackets"),
    ("hands(2).count(has(ACE) & feature(len) >= 1)", ExpressionError, "brackets"),
    ("highest() >= TEN & has(ACE)", ExpressionError, "brackets"),
    ("~count(ACE)", ExpressionError, "conditions"),
    ("count(ACE) in [1, 2]", ExpressionError, "is_in"),
    ("2 in pattern('rank')", ExpressionError, "map"),
    ("max(count(HEARTS), count(SPADES))", ExpressionError, "maximum"),
    ("count(ACE) == '3'", ExpressionError, "without quotes"),
    ("count(ACE).is_in(['3'])", ExpressionError, "without quotes"),
    ("count(ACE).is_in([lambda h: h.count(KING)])", ExpressionError, "any_of"),
    ("count(ACE).between(3, 1)", ExpressionError, "lower end"),
    ("highest() == 'K'", ExpressionError, "KING"),
    ("pattern('suit') == 4333", ExpressionError, "'5440'"),
    ("pattern('suit') == '3433'", ExpressionError, "largest first"),
    ("pattern('suit') == '11110'", ExpressionError, "dashes"),
    ("pattern('suit').is_in('4333')", ExpressionError, "list"),
    ("count(ACE or KING)", ExpressionError, "ACE | KING"),
    ("count(4)", ExpressionError, "FOUR"),
    ("count(has(ACE))", ExpressionError, "expression"),
    ("has([ACE, KING])", ExpressionError, "has(CardSet([a, b]))"),
    ("Card('As').suit == RED", ExpressionError, "c in RED"),
    ("Card('As').rank != 'A'", ExpressionError, "ACE"),
    ("Card('As').suit in ('h', 'd')", ExpressionError, "HEARTS"),
    ("Card('As') == 'As'", ExpressionError, "Card('As')"),
    ("ACE in Deal(a='As')", ExpressionError, "d.cards"),
    ("hands(5).where(highest() is not None)", ExpressionError, "!= None"),
    ("hands(5).where(ACE)", ExpressionError, "has(ACE)"),
    ("hands(5).group_by('suit')", ExpressionError, "pattern('suit')"),
    ("hands(5) and 1", ExpressionError, "any()"),
    ("hands(5).count(has('haerts'))", CardError, "hearts"),
    ("hands(5).count(distinct('siut') == 1)", CardError, "suit"),
    ("hands(1, Deck({'Forest': 4})).count(has('Forrest'))", CardError, "Forest"),
    ("hands(1, Deck({'Forest': 4})).count(has('As'))", CardError, "Forest"),
    ("hands(1, Deck({'Forest': 4})).count(has(HEARTS))", CardError, "suits"),
    ("hands(13).count(lambda h: (c for c in h))", QueryError, "any(...)"),
    ("hands(13).count(lambda h: count(ACE) == 2)", QueryError, "h.count(ACE)"),
    ("hands(13).count(lambda h: ~int(ACE in h))", QueryError, "`not`"),
    ("hands(5).count(any_of(count(lambda c: c.suit == s) == 5 for s in SUITS))", QueryError, "s=s"),
    ("[hands(5).where(lambda h: h.count(s) == 5) for s in SUITS][0].count()", QueryError, "s=s"),
    ("hands(5).where(has(ACE)).probability(has(KING))", QueryError, "given(a)"),
    ("hands(5).skip(1).probability()", QueryError, "before skip()"),
    ("hands(5).distinct().estimate()", QueryError, "before distinct()"),
    ("hands(5).take(9).given(has(ACE))", QueryError, "before take()"),
    ("hands(5).select(count(ACE)).given(bool)", QueryError, "first"),
    ("hands(5).given(count(ACE) == 5).probability()", QueryError, "nothing to divide by"),
    ("hands(5).where(count(ACE) == 5).sample()", QueryError, "any()"),
    ("hands(5).where(count(ACE) == 5).mean(count())", QueryError, "any()"),
    ("hands(5).mean(highest().within(RED))", QueryError, "!= None"),
    ("hands(FIVE)", QueryError, "rank"),
    ("hands(5.0)", QueryError, "whole number"),
    ("deal(cards=5)", QueryError, "`hand`"),
    ("deal(hole=2).count(has(ACE).of('hoel'))", QueryError, "hole"),
    ("deal(a=26, b=26).count(has(ACE))", QueryError, ".of('a')"),
    ("STANDARD.only({'As': 2})", ExpressionError, "copies"),
    ("hands(5).max(lambda h: frozenset(h.suits))", QueryError, "sorted tuple"),
    ("hands(1).group_by(lambda h: frozenset(h.suits)).count().cumulative()", QueryError, "no order"),
    ("hands(3).count(apply(lambda p, k: sum(p) > k, pattern('suit').map(iter), count(KING)))", QueryError, "tuple("),
    ("hands(3).count(any_of(lambda h: h.count(s) == 3 == longest(h) for s in SUITS))", QueryError, "s=s"),
    ("hands(5).count(any_of(count(compose(bool, lambda c: c.suit == s)) == 5 for s in SUITS))", QueryError, "s=s"),
    ("hands(5).count(any_of(count(partial(call, lambda c: c.suit == s)) == 5 for s in SUITS))", QueryError, "s=s"),
    ("deal(hole=2, board=3, turn=1).count(poker.HOLDEM.category == poker.FLUSH)", QueryError, ".of("),
    ("poker.showdown([None, None], game=poker.HOLDEM, folded={0: False, 1: True})", QueryError, "folded=[0"),
    ("hands(5).count(*[lambda h: h.count(s) > 0 for s in SUITS])", QueryError, "s=s"),
    ("any_of([lambda h: h.count(s) == 5 for s in SUITS])", QueryError, "s=s"),
    ("count([lambda c: c.suit == s for s in SUITS])", QueryError, "s=s"),
    ("total({(lambda c: c.suit == s): 1 for s in SUITS})", QueryError, "s=s"),
    ("hands(2).count(has('AKs'))", CardError, "starting hands"),
    ("Hand('AQ32.K54.A76.Q32')", CardError, 'bridge.from_pbn("AQ32.K54.A76.Q32")'),
    ("count(ACE) == (2, 3)", ExpressionError, ".is_in([2, 3])"),
    ("hands(13).group_by(lambda h: (len(h), h)).count()", TooLargeError, "a tuple that holds a Hand"),
    ("hands(5).Where", AttributeError, "Write where(...)"),
    ("hands(5).GroupBy", AttributeError, "Write group_by(...)"),
    ("hands(5).filter(has(ACE))", AttributeError, "where"),
    ("poker.strength.category", AttributeError, ".map("),
    ("hands(5).options(engine='fast')", QueryError, "'scan'"),
]


@pytest.mark.parametrize(("code", "error", "advice"), SLIPS)
def test_slip(code, error, advice):
    with pytest.raises(error) as raised:
        eval(code)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("has(lambda c: c.rank in {'J', 'Q', 'K'})('As')", "without quotes"),
        ("has(ACE).of('a') == 1", "count"),
        ("has(ACE).is_in([1, 2])", "count"),
        ("has(ACE, 'aces')", "count"),
        ("count(ACE & KING)", "for either"),
        ("hands(5).count(has(RED & BLACK))", "a card of each"),
        ("hands(5).count(count('As').between(2, 4))", "ACE"),
        ("count(ACE, KING)", r"ACE \| KING"),
        ("hands(5).mean(count(ACE), count(KING))", r"mean\(key\)"),
        ("hands(5).select(lambda h: ACE in h).count()", "drops nothing"),
        ("[hands(5).count(f) for f in [lambda h: s in h for s in SUITS]]", "s=s"),
        ("hands(13).count(lambda h: bridge.shape(h) in {'4333', '4432'})", "a list"),
        ("hands(5).select(has(ACE)).probability()", "drops nothing"),
        ("hands(5).select(count(ACE)).estimate(10)", "drops nothing"),
        ("hands(5).select(lambda h: h.count(ACE) == 5).any()", "drops nothing"),
        ("hands(5).select(has(ACE)).count()", "drops nothing"),
        ("hands(13).count(lambda h: [h.count(s) > 0 for s in SUITS])", "list of truth values"),
        ("query(['As']).count(lambda h: (ACE in h, KING in h))", "tuple of truth values"),
        ("hands(5).count(all_of(has(test) for test in [lambda c: c.suit == s for s in SUITS]))", "s=s"),
        ("hands(5).where((f := [lambda h: s in h for s in SUITS])[0]).count(f[1])", "s=s"),
        ("hands(5).given((f := [lambda h: s in h for s in SUITS])[0]).group_by(f[1])", "s=s"),
        ("hands(5).where((f := [lambda h: s in h for s in SUITS])[0]).mean(f[1])", "s=s"),
        ("sum(map(count, [lambda c: c.suit == s for s in SUITS]))('As')", "s=s"),
        ("Deck(STANDARD, tags={str(r): (lambda c: c.rank >= r) for r in RANKS})", "r=r"),
        ("Card('Ah') in CardSet('haerts')", "No card has"),
        ("Card('Ah').suit == 'red'", "c in RED"),
        ("Card('Ah').suit == 'haerts'", "HEARTS"),
        ("Card('Ah').suit == 3", "HEARTS"),
        ("Card('Ah').rank == SPADES", "c.suit with a suit"),
        ("Card('Ah').suit != ACE", "c.rank with a rank"),
        ("hands(13).count(bridge.shape == '4332')", "12 cards, but 13"),
        ("hands(5).count(pattern('rank').is_in(['42', '33']))", "6 cards, but 5"),
        ("hands(13).count(pattern('suit') == '44221')", "5 groups"),
        ("hands(13).count(lambda h: bridge.shape(h) == '4332')", "12 cards"),
        ("hands(13).count(lambda h: bridge.shape(h) == '5xxx')", "no pattern"),
        ("hands(13).count(pattern('suit').map(tuple) == '4333')", "plain tuple"),
        ("hands(13).count(pattern('suit').map(tuple).is_in(['4333']))", "plain tuple"),
        ("has('AsKs, AhKh')", "at once"),
        ("deal(north=13, south=13).count(bridge.balanced.of('north', 'south'))", "13 cards, but 26"),
        ("deal(north=13, south=13).given(count(RED) == 26).mean(bridge.losers)", "one hand"),
        ("hands(13).count(bridge.shape >= '55')", r"e\[0\] >= 5\) & \(e\[1\] >= 5"),
        ("hands(3).count(poker.Rules(size=5).category == poker.FLUSH)", "takes 5 cards, but 3"),
        ("hands(3).count(poker.Rules(size=5).category.is_in([poker.TWO_PAIR, poker.FLUSH]))", "takes 4 cards, but 3"),
        ("deal(hole=2, flop=3).count(poker.Rules(size=5).contains(poker.STRAIGHT).of('flop'))", "takes 5 cards, but 3"),
        (
            "deal(hole=2, flop=3).count(poker.Rules(size=5).category.of('flop') >= poker.STRAIGHT)",
            "takes 5 cards, but 3",
        ),
        ("hands(2).count(lambda h: any('ace' == c.name for c in h))", "has the name"),
        ("has('Qs', 'Qs')", "separate=True"),
        ("has(ACE) >= 2", "count"),
        ("bridge.deals(west='Kc')", "given"),
    ],
)
def test_what_python_would_take_in_silence_is_refused(code, advice):
    with pytest.raises(HandQueryError, match=advice):
        eval(code)


def test_a_seed_without_trials_warns_at_the_users_line():
    with pytest.warns(match="trials") as warned:
        poker.equity(["AsAh", "KsKh"], "Qc 7d 2h", seed=1)
    assert warned[0].filename == __file__


def test_what_can_hold_at_another_size_is_answered():
    assert [hands(2, STANDARD * n).count(count("Kh") == 2) for n in (1, 2)] == [0, 1]
    assert hands(5).count(pattern("rank").is_in(["32", "42"])) == 3744
    assert deal(hole="9h 8h", board=3).any(poker.HOLDEM.straight_outs.is_in([2, 8]))


def test_functions_from_a_loop_that_changes_none_of_their_variables_are_no_slip():
    least = 1
    tests = [lambda h: h.count(ACE) >= least for _ in range(2)]
    assert hands(1).count(*tests) == 4


def test_a_variable_bound_in_each_function_is_no_slip():
    assert hands(5).count(*[lambda h, s=s: s in h for s in SUITS]) == 685_464


def test_one_function_made_twice_is_no_slip():
    make = lambda: lambda h: ACE in h
    assert hands(1).count(make(), make()) == 4


def test_a_function_may_keep_a_counter_of_its_own():
    calls = 0

    def counting(hand):
        nonlocal calls
        calls += 1
        return len(str(hand)) == 2

    q = hands(1).where(counting)
    assert q.count() == q.count() == 52 and calls >= 104


@pytest.mark.parametrize(
    "code",
    [
        "hands(2).count(lambda h: [c for c in h if c.rank == ACE])",
        "hands(2).count(lambda h: [True for c in h if c.rank == ACE])",
        "hands(5).select(count(ACE)).probability(lambda n: n > 1)",
        "hands(5).select(has(ACE)).distinct().count()",
        "hands(5).count(all_of(has(lambda c, s=s: c.suit == s) for s in SUITS))",
        "hands(1, Deck(STANDARD, tags={'top': ACE})).count(lambda h: h[0] in CardSet('top'))",
        "hands(1, Deck.product(rank=RANKS, suit=[*SUITS, 'stars'])).count(lambda h: h[0].suit == 'stars')",
        "hands(5, Deck.standard(jokers=1)).count(pattern('rank') == '22')",
        "hands(5).count(pattern('rank').within(RED) == '2')",
        "hands(2).group_by(when(has(ACE), highest(), SPADES))[SPADES].count()",
        "hands(2).count(has('As, Ks'))",
        "poker.SHORT_DECK.category == poker.FLUSH, poker.category >= poker.FLUSH",
    ],
)
def test_what_only_looks_like_a_slip_is_met_in_silence(code, recwarn):
    eval(code)
    assert not recwarn


def test_a_refusal_advises_no_limit_that_could_not_help():
    with pytest.raises(TooLargeError, match="never end") as refused:
        bridge.deals().options(engine="scan").count(has(ACE).of("north"))
    assert "max_scan" not in str(refused.value)


def test_a_refusal_blames_memory_only_if_that_ran_out(monkeypatch):
    monkeypatch.setattr("handquery.engine.planning.search.work_allowed", lambda *_: 0)
    with pytest.raises(TooLargeError, match="too many different cases") as refused:
        hands(13).group_by(total({card: 2**i for i, card in enumerate(STANDARD)})).count()
    assert "max_memory" not in str(refused.value)


def test_comparisons_that_read_as_they_are_meant_get_no_warning():
    assert hands(13).count(bridge.shape >= "7") == hands(13).count(most("suit") >= 7)
    assert hands(5).count(pattern("rank") > "3-2") == 13 * 48
    assert hands(3).count(poker.Rules(size=5).category == poker.THREE_OF_A_KIND) == 13 * 4


def test_order_by_needs_a_key():
    with pytest.raises(QueryError, match="needs a key"):
        hands(2).order_by()
