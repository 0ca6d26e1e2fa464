"""Each slip that would give a plausible wrong number is an error that shows the right spelling."""

import pytest

from handquery import *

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
    ("count(ACE).between(3, 1)", ExpressionError, "lower end"),
    ("highest() == 'K'", ExpressionError, "KING"),
    ("pattern('suit') == 4333", ExpressionError, "'5440'"),
    ("pattern('suit') == '3433'", ExpressionError, "largest first"),
    ("pattern('suit') == '11110'", ExpressionError, "dashes"),
    ("pattern('suit').is_in('4333')", ExpressionError, "list"),
    ("count(ACE or KING)", ExpressionError, "ACE | KING"),
    ("count(4)", ExpressionError, "FOUR"),
    ("count(has(ACE))", ExpressionError, "expression"),
    ("has([ACE, KING])", ExpressionError, "has(a | b)"),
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
    ("hands(5).options(engine='fast')", QueryError, "'scan'"),
]


@pytest.mark.parametrize(("code", "error", "advice"), SLIPS)
def test_slip(code, error, advice):
    with pytest.raises(error) as raised:
        eval(code)
    assert advice in str(raised.value)


def test_one_card_three_times_warns_at_the_users_line():
    with pytest.warns(match="FOUR") as warned:
        assert hands(5).count(count("4s") == 3) == 0
    assert warned[0].filename == __file__


def test_a_function_may_keep_a_counter_of_its_own():
    calls = 0

    def counting(hand):
        nonlocal calls
        calls += 1
        return len(list(hand)) == 1

    q = hands(1).where(counting)
    assert q.count() == q.count() == 52 and calls >= 104
