"""Expressions over arrays mean what they do for one hand: against a brute force, and against engine="scan"."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *
from handquery.engine.arrays import lookup, program
from handquery.engine.arrays.program import Program
from handquery.engine.deals.space import Space
from handquery.expressions.trees.tree import lower
from tests.support import order
from tests.support.brute import conditions, games, numbers
from tests.support.methods import use_only

pytestmark = pytest.mark.filterwarnings("ignore:.*(is one card|repeated argument)")


def deck_of(cards):
    return Deck([Card(text) for text in cards])


@given(st.data())
def test_a_scan_over_arrays_agrees_with_a_brute_force(data):
    game = data.draw(games())
    test, key = data.draw(conditions(game)), data.draw(numbers(game))
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_only(monkeypatch)
        if data.draw(st.booleans()):
            monkeypatch.setattr(lookup, "LARGEST_TABLE", 4)
            monkeypatch.setattr(program, "_MOST_REMEMBERED", 3)
        try:
            table = game.query().where(test.expression).group_by(key.expression).count()
        except QueryError as error:
            assert "whole deck" in str(error)
            return
    assert table == Counter(key.value(deal) for deal in game.deals() if test.value(deal))


@pytest.mark.parametrize("seed", range(60))
def test_order_words_over_arrays(seed, monkeypatch):
    random = Random(seed)
    cards = random.choice(order.DECKS[:5]).split()
    size = random.randint(0, len(cards) - 1)
    test, key = order.condition(random, order.ordered(random)), order.ordered(random)
    use_only(monkeypatch)
    monkeypatch.setattr(program, "_MOST_WINDOWS", random.choice([1, 3_000]))
    table = shuffles(size, deck_of(cards)).where(test.expression).group_by(key.expression).count()
    assert table == Counter(key.meaning(list(each)) for each in permutations(cards, size) if test.meaning(list(each)))


@pytest.mark.parametrize("seed", range(40))
def test_rules_over_arrays_deal_what_the_plain_reference_does(seed):
    random = Random(seed)
    deck, rule = deck_of(random.choice(order.DECKS).split()), order.condition(random, order.ordered(random, 1))
    size = minimum(abs(order.unordered(random).expression), 2).of("a")
    key = order.of_parts(random, ["a", "b", "c"], ["c"]).expression
    q = deal(deck, a=2, b=size, c=until(rule.expression.of("c")))
    fast, plain = (each.group_by(key).estimate(150, seed) for each in (q, q.options(engine="scan")))
    assert dict(fast) == dict(plain)


def test_a_function_sees_only_the_rows_that_pass_the_expressions():
    shown = []
    q = hands(5).where(lambda h: shown.append(h) or "As" in str(h)).where(count(ACE) >= 3)
    assert q.estimate(20_000, seed=1).value < 0.005
    assert 10 < len(shown) < 100 and all(hand.count(ACE) >= 3 for hand in shown)


def test_an_error_is_raised_only_where_no_earlier_condition_guards_it():
    ratio = count(KING) / count(ACE) > 1
    assert hands(5).where(has(ACE), ratio).estimate(2_000, seed=1).value > 0
    with pytest.raises(ZeroDivisionError) as raised:
        hands(5).where(ratio, has(ACE)).estimate(2_000, seed=1)
    assert "Raised for Hand" in raised.value.__notes__[0]


def test_wide_tallies_do_not_share_a_word():
    space, big = Space(Deck(["a", "b", "c"]), {"": 1}), 2**40
    key = maximum(total({"a": big, "b": 1}), total({"b": big + 1, "c": 3}))
    program = Program(lower(key._tree, space.scope(one_by_one=False)), space)
    assert program.column_of(space.batch_at(range(3))).tolist() == [big, big + 1, 3]
