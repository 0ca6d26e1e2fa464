"""The loop over the methods: every row can answer, and the record says why the rows before it did not."""

from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from handquery import *
from handquery.engine.limits.budget import OverBudget
from handquery.engine.planning import search
from handquery.engine.planning.methods import METHODS
from tests.support.methods import use_only

SMALL = Deck.standard(ranks=[TEN, JACK, QUEEN, KING, ACE])
WIDE = Deck.product(rank=range(12), suit=list("abcdefghijkl"))
SEATS = "abcde"


def first_ace():
    return hands(until(has(ACE)), SMALL).mean(count()), Fraction(21, 5)


def an_ace_with_replacement():
    return hands(3, SMALL, replace=True).probability(has(ACE)), 1 - Fraction(4, 5) ** 3


def an_ace_each():
    return deal(SMALL, **dict.fromkeys(SEATS, 1)).count(
        *[has(ACE | KING).of(seat) for seat in SEATS]
    ), 8 * 7 * 6 * 5 * 4


def two_aces():
    return hands(2, SMALL).count(count(ACE) == 2), 6


def a_pair_of_two_suits():
    expected = sum(len({c.rank for c in h}) == 2 == len({c.suit for c in h}) for h in combinations(SMALL, 3))
    return hands(3, SMALL).count(distinct("rank") == 2, distinct("suit") == 2), expected


def three_ranks():
    """By suit, all thirteen ranks would stay open."""
    return hands(3).count(distinct("rank") == 3, has(SPADES)), comb(13, 3) * (4**3 - 3**3)


def a_suited_pair():
    """By suit twelve tallies stay open, and by rank more."""
    low = count(lambda c: c.rank < 6) + count(lambda c: c.suit < "g")
    same_suit = any_of(count(lambda c, s=s: c.suit == s) == 2 for s in "abcdefghijkl")
    odd = sum(count(lambda c, s=s: c.suit == s and c.rank % 2 == 1) % 2 for s in "abcdefghijkl")
    return hands(2, WIDE).count(same_suit, distinct("rank") == 2, odd + low >= 0), 12 * comb(12, 2)


def redrawn(hand):
    game = deal(SMALL, hand=hand, thrown=discard("hand"), new=count().of("thrown"))
    return game.best_play(has(ACE).of("hand", "new")).mean()


def a_known_discard():
    return redrawn("Ks"), Fraction(4, 19)


def any_discard():
    return redrawn(1), Fraction(4, 20) + Fraction(16, 20) * Fraction(4, 19)


def a_face_down_card():
    game = deal(SMALL, me=1, hole=1).best_play(choose(0, 1).of("me") * when(has(RED).of("hole"), 1, -1))
    return game.mean(), Fraction(1, 38)


def one_hand_against_another():
    """By symmetry, the first wins half of the deals that are no tie. Only sets of the same three cards would tie."""
    mask = total({card: 2**place for place, card in enumerate(STANDARD.only(RED))})
    game = deal(STANDARD.only(RED), me=3, you=3).options(max_scan=1)
    return game.count(mask.of("me") > mask.of("you")), comb(26, 3) * comb(23, 3) // 2


def only_one_has_an_ace():
    found = deal(me=3, you=3).count(has(ACE).of("me") > has(ACE).of("you"))
    return found, comb(48, 3) * (comb(49, 3) - comb(45, 3))


QUESTIONS = [
    a_known_discard,
    any_discard,
    a_face_down_card,
    one_hand_against_another,
    only_one_has_an_ace,
    first_ace,
    an_ace_with_replacement,
    an_ace_each,
    two_aces,
    a_pair_of_two_suits,
    three_ranks,
    a_suited_pair,
]


def giving_up(method, reason="is switched off", tried=None):
    def count(question, budget):
        if tried is not None:
            tried.append(reason)
        raise OverBudget(reason)

    return method._replace(run=count)


@pytest.mark.parametrize("row", range(len(METHODS)), ids=lambda row: f"{row} {METHODS[row].name}")
def test_a_row_answers_when_the_others_give_up(row, monkeypatch):
    answered = []

    def count(question, budget):
        answered.append(METHODS[row].run(question, budget))
        return answered[-1]

    methods = [method._replace(run=count) if i == row else giving_up(method) for i, method in enumerate(METHODS)]
    use_only(monkeypatch, *methods)
    monkeypatch.setattr("handquery.engine.planning.planner._Planner._easy_part", _refuse)
    results = []
    for ask in QUESTIONS:
        try:
            results.append(ask())
        except TooLargeError:
            continue
    assert results and len(answered) >= len(results) and all(found == expected for found, expected in results)


def _refuse(_):
    raise TooLargeError


def test_explain_says_why_an_earlier_method_gave_up(monkeypatch):
    use_only(monkeypatch, *(giving_up(each) if each.name.startswith("A brief draw") else each for each in METHODS))
    lines = hands(until(has(ACE)), SMALL).group_by(count()).explain().splitlines()
    assert lines[1] == "A brief draw card by card is switched off." and lines[2].startswith("A sum over the sizes")


@pytest.mark.parametrize("q", [hands(until(has(ACE))), deal(a=13, b=13, c=13)])
def test_the_reason_of_every_method_stands_in_explain_and_not_in_the_refusal(q, monkeypatch):
    tried = []
    use_only(monkeypatch, *(giving_up(method, f"has reason {row}", tried) for row, method in enumerate(METHODS)))
    q = q.where(has(KING) if "until" in repr(q) else all_of(has(KING).of(part) for part in "abc"))
    with pytest.raises(TooLargeError, match="too many different cases.*estimate") as refused:
        q.probability()
    assert "has reason" not in str(refused.value) and "max_memory" not in str(refused.value)
    assert len(tried) > 1 and all(f"{reason}." in q.explain() for reason in set(tried))


def test_later_methods_get_only_the_work_that_is_left(monkeypatch):
    given = []

    def spend_it_all(question, budget):
        given.append(budget.work)
        budget.spend(budget.work, 0)
        raise OverBudget("has spent it all")

    row = METHODS[0]._replace(applies=lambda _: True, run=spend_it_all, at_most=10**9, at_least=1, has_own_budget=False)
    use_only(monkeypatch, row._replace(share=3 / 4), row._replace(share=1 / 2, has_own_budget=True), row)
    monkeypatch.setattr(search, "work_allowed", lambda *_: 1000)
    assert hands(2).count(has(ACE)) == comb(52, 2) - comb(48, 2)
    assert given == [750, 500, 250]
