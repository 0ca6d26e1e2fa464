"""A game is solved once, however many questions it is asked."""

from collections import Counter
from fractions import Fraction

import pytest

from handquery import *
from handquery.engine.draws import by_induction
from handquery.engine.sets import by_options, table_games
from handquery.engine.sets.discarding import Redraw
from tests.support.methods import rows_of, use_only

SMALL = Deck.standard(ranks=[QUEEN, KING, ACE])


@pytest.mark.parametrize(
    ("method", "owner", "solve", "hand"),
    [
        (by_induction, by_induction, "_solved", 1),
        (table_games, Redraw, "best", 1),
        (by_options, by_options._Discards, "_worths", "Ks"),
    ],
)
def test_later_questions_reuse_the_strategy(method, owner, solve, hand, monkeypatch):
    solves, real = Counter(), getattr(owner, solve)
    use_only(monkeypatch, rows_of(method.count)[-1])
    monkeypatch.setattr(owner, solve, lambda *given: solves.update([1]) or real(*given))
    played = deal(SMALL, hand=hand, out=discard("hand"), new=count().of("out")).best_play(count(ACE).map({0: 0, 1: 3}))
    ace = Fraction(4, 11) if hand == "Ks" else Fraction(1, 3) + Fraction(2, 3) * Fraction(4, 11)
    assert played.mean() == 3 * ace and played.variance() == 9 * ace * (1 - ace)
    assert played.probability(has("Ah")) == ace / 4 and played.group_by(has(ACE)).probability()[True] == ace
    assert all(ACE not in each.out for each in played.sample(20, seed=1)) and solves.total() == 1


def test_a_question_is_drawn_only_along_the_best_options():
    played = hands(until(choose()), Deck({"win": 6, "lose": 20})).best_play(count("win") - count("lose"))
    solving, asking = (each.explain() for each in (played, played.where(count() < 5)))
    states = [int(text.split("through ")[1].split()[0].replace(",", "")) for text in (solving, asking)]
    assert states[1] < states[0] / 4 and played.probability(count() < 5) == 1


def test_a_game_with_a_function_is_solved_afresh():
    pays = {0: 0, 1: 1}
    played = deal(SMALL, hand=choose(0, 1)).best_play(count(ACE).map(pays.get))
    assert played.mean() == Fraction(1, 3)
    pays[0] = 2
    assert played.mean() == 2
