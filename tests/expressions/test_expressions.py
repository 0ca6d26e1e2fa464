import pickle
from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np
import pytest

from handquery import *

SPELLINGS = [
    "count(ACE & RED) + 2 * count('As') >= 1",
    "(count(ACE) >= 2) & ~has(KING, 'Qs Qh', separate=True) | (most('suit') > 3)",
    "count(ACE) - (count(KING) - 1) / 2",
    "total({ACE: 0.5, ~FACE: -1}).within(SPADES | HEARTS).of('a', 'b').named('x')",
    "when(has(ACE), 'ace', highest().between(TEN, KING), 'high', None)",
    "maximum(pattern('rank')[0], longest_run('low'), 3).is_in([3, 4])",
    "all_of(distinct('suit') == 4, pattern('suit') != '2111')",
]


@pytest.mark.parametrize("code", SPELLINGS)
def test_an_expression_prints_as_it_was_written(code):
    assert repr(eval(code)) == repr(pickle.loads(pickle.dumps(eval(code)))) == code


def test_a_long_sum_runs_prints_and_pickles():
    long = pickle.loads(pickle.dumps(sum(count(ACE) for _ in range(3000))))
    assert hands(5).count(long == 12_000) == 48 and repr(long).count("+") == 3000


def test_deep_nesting_is_no_limit():
    deep = count(ACE)
    for _ in range(3000):
        deep = maximum(deep, 1)
    assert deep("As Ad") == 2 and hands(2).count(deep == 2) == 6


def test_too_many_nodes_are_refused_at_once():
    with pytest.raises(ExpressionError, match="10,000"):
        sum(count(ACE) for _ in range(10**9))


def test_floats_mean_what_they_spell():
    assert total({ACE: 0.1})("As Ah Ad") == Fraction(3, 10)
    assert (count(ACE).map(lambda n: n / 10) == 0.1)("As")
    assert (np.int64(2) * count(ACE))("As") == 2


@pytest.mark.parametrize("spelling", [(5, 4, 4), (5, 4, 4, 0), [5, 4, 4], "5440", "5-4-4-0", "544"])
def test_a_pattern_has_many_spellings(spelling):
    expected = 12 * comb(13, 5) * comb(13, 4) ** 2
    assert hands(13).count(pattern("suit") == spelling) == expected
    assert hands(13).count(pattern("suit").is_in([spelling])) == expected
    assert hands(13).count(lambda h: pattern("suit")(h) == spelling) == expected


def test_an_ordering_against_none_is_false():
    spade = highest().within(SPADES)
    assert [(spade > TWO)("Ah"), (spade <= ACE)("Ah"), (spade == None)("Ah")] == [False, False, True]


def test_a_run_of_every_rank_counts_the_ace_once():
    assert longest_run()(STANDARD.only(SPADES)) == 13


def test_the_innermost_part_wins():
    assert (count(ACE).of("a") + count(ACE)).of("b")(Deal(a="As", b="Ah Ad", c="Ac")) == 3


def test_an_error_matters_only_where_it_decides():
    ratio = count(KING) / count(ACE) > 1
    expected = hands(5).count(has(ACE), ratio)
    assert expected == 23_436 == hands(5).count(has(ACE) & ratio) == hands(5).count(when(has(ACE), ratio, False))
    with pytest.raises(ZeroDivisionError) as raised:
        hands(5).count(ratio, has(ACE))
    assert "Raised for Hand(" in raised.value.__notes__[0]


def test_values_that_are_equal_but_not_alike_stay_apart():
    one = when(has(ACE), True, 1)
    assert hands(1).group_by(one.map(repr)).count() == {"True": 4, "1": 48}
    assert hands(1).group_by(one.map(lambda x: (x,)).map(repr)).count() == {"(True,)": 4, "(1,)": 48}


def test_a_function_of_cards_is_asked_again_in_every_run():
    wanted = [ACE]
    chosen = count(lambda c: c.rank in wanted)
    q = hands(1).where(chosen == 1)
    assert (q.count(), chosen("Ks")) == (4, 0)
    wanted.append(KING)
    assert (q.count(), chosen("Ks")) == (8, 1)


def test_one_function_as_a_condition_counts_as_one():
    aces = lambda h: sum(card.rank == ACE for card in h)
    assert hands(2).sum(any_of(aces)) == comb(52, 2) - comb(48, 2)


def test_a_slice_of_a_pattern_is_a_pattern():
    assert hands(13).count(bridge.shape[:2] == "76") == 12 * comb(13, 7) * comb(13, 6)


def test_a_value_may_stand_on_the_left():
    assert hands(1).count(ACE != highest()) == 48
    assert hands(1).count(poker.strength("Ks") < poker.strength) == 4


def test_a_method_of_the_hand_may_be_mapped():
    assert hands(2).count(lambda h: highest().map(h.count)(h) == 2) == 13 * 6


@dataclass(frozen=True)
class Box:
    held: object


def test_dataclasses_that_are_equal_but_not_alike_stay_apart():
    boxed = count(ACE).map(lambda n: Box(True if n else 1))
    assert hands(1).count(boxed.map(lambda box: box.held is True)) == 4


def test_cards_of_any_deck_print_so_that_they_paste_back():
    deck = Deck({"Bog Rat": 3, "Elf": 2})
    expression = has(Hand("Bog Rat, Bog Rat", deck)) & (count(Hand("Elf", deck)[0]) == 1)
    assert hands(3, deck).count(eval(repr(expression))) == 3 * 2


def test_a_list_is_copied_when_it_is_given():
    names = ["ace"]
    named = when(has(ACE), names, [])
    names.append("later")
    assert named("As") == ["ace"]


def test_no_option_is_dropped():
    with pytest.raises(ExpressionError, match="10,000 options"):
        choose(range(20_000))


def test_a_pay_table_is_a_mapping_that_is_copied():
    pays = {0: -1, 1: 0.5, 2: 10}
    paid = count(ACE).map(pays)
    pays[2] = 0
    assert hands(2).mean(paid) == Fraction(-1128 + 96 + 60, 1326)
    with pytest.raises(QueryError, match="can be 3"):
        hands(3).mean(paid)


def test_a_mappings_keys_are_read_as_a_comparison_reads_them():
    assert bridge.shape.map({"5440": 1, (13,): 2})(Hand(STANDARD.only(SPADES))) == 2
    with pytest.raises(ExpressionError, match="ACE"):
        highest().map({"A": 4})
