from functools import partial

import pytest

from handquery import *
from handquery.cards.card import is_joker
from handquery.expressions.lowered import primitives
from handquery.functions.trust import is_ours


@pytest.mark.parametrize("function", [is_joker, poker.Rules()._judge.strength])
def test_our_functions_are_trusted(function):
    assert is_ours(function)


@pytest.mark.parametrize("function", [lambda c: c, len, Hand("As").count, partial(primitives._ranked, [])])
def test_whatever_a_user_wrote_or_bound_is_not(function):
    assert not is_ours(function)


def test_trust_does_not_go_by_the_name_of_a_file():
    assert not is_ours(eval(compile("lambda c: c", is_joker.__code__.co_filename, "eval"), {}))
