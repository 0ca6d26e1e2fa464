"""Cards drawn in order, as users ask about them."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import comb, factorial

import pytest

from handquery import *
from tests.support.methods import sample_rules_directly

SIX = Deck(Hand("As Ah Ks Kd 2c 2h"))
SAME_RANK = most("rank") == 2


def seats(number, size, **known):
    names = [f"seat{i}" for i in range(number)]
    return deal(**known, **dict.fromkeys(names, size)), names


def test_the_wait_for_an_ace():
    waits = hands(until(has(ACE)))
    assert dict(waits.group_by(count()).probability()) == {
        n: Fraction(comb(52 - n, 3), comb(52, 4)) for n in range(1, 50)
    }
    assert (waits.mean(count()), waits.min(count()), waits.max(count()), waits.median(len)) == (
        Fraction(53, 5),
        1,
        49,
        9,
    )
    assert waits.variance(count()) == Fraction(4 * 53 * 48, 5**2 * 6)  # of the negative hypergeometric distribution
    assert waits.all(count(ACE) == 1) and waits.any(count() == 49) and not waits.any(count() == 50)
    assert waits.select(count()).where(lambda n: n == 1).probability() == Fraction(1, 13)
    assert waits.group_by(count())[2].mean(count(ACE)) == 1 and len(waits.group_by(count())) == 49


def test_a_condition_that_stays_true_is_counted_by_diagrams():
    waits = hands(until(longest_run() >= 4), Deck.standard(ranks=RANKS[3:]))
    by_six = hands(6, Deck.standard(ranks=RANKS[3:])).probability(longest_run() >= 4)
    assert waits.probability(count() <= 6) == by_six and "diagrams" in waits.where(count() <= 6).explain()


def test_explain_gives_the_way_and_the_states():
    assert "card by card, through" in hands(until(has(ACE))).group_by(count()).explain()
    assert "swapped" in shuffles().where(windows(2, SAME_RANK) == 0).explain()


@pytest.mark.parametrize(
    "rule",
    [
        lambda h: h.count(ACE) == 2,
        lambda h: sum(c.rank == ACE for c in h) == 2,
        count(ACE).map(lambda n: n == 2),
    ],
)
def test_a_function_as_a_rule(rule):
    assert hands(until(rule)).mean(len) == Fraction(2 * 53, 5)


def test_a_function_as_a_size_sees_the_parts_to_its_left():
    q = deal(first=1, more=lambda d: d.cards.count(ACE) + hasattr(d, "more"))
    assert q.mean(lambda d: len(d.more)) == Fraction(1, 13)


def test_a_rule_that_draws_lots_can_only_be_estimated():
    q = hands(until(lambda h: random.random() < 0.5))
    with pytest.raises(TooLargeError, match="random"):
        q.mean(count())
    assert 0.8 < q.estimate(1000, mean=count()).value < 1.2


@pytest.mark.parametrize("size", [0, 1, 3, 6])
def test_shuffles_come_as_permutations_do(size):
    every, q = list(permutations(SIX, size)), shuffles(size, SIX)
    assert q.to_list() == every and q.count() == len(every)
    for start in range(0, len(every), 7):
        assert q[start] == every[start] and q.skip(start).take(9).to_list() == every[start : start + 9]


def test_a_whole_shuffle_is_lazy():
    assert shuffles().first() == tuple(STANDARD) and shuffles()[-1] == tuple(STANDARD)[::-1]
    assert shuffles().count() == factorial(52) and shuffles().where(lambda cards: cards[-1] != Card("2c")).any()


def test_the_ends_of_a_shuffle_are_counted_as_hands_are():
    assert shuffles().probability(poker.category.last(5) == poker.FLUSH) == Fraction(5108, comb(52, 5))
    assert shuffles().probability(has(ACE).first(1), has(ACE).last(1)) == Fraction(4 * 3, 52 * 51)


def test_rare_shuffles_are_drawn_and_listed():
    apart = shuffles().where(windows(2, SAME_RANK) == 0)
    for cards in *apart.sample(3, seed=1), apart.first(), apart[-1]:
        assert len(set(cards)) == 52 and all(a.rank != b.rank for a, b in zip(cards, cards[1:], strict=False))


def test_order_words_on_a_tuple():
    cards = tuple(map(Card, ["2c", "Ah", "Ad", "Ks"]))
    assert (highest().first(1)(cards), windows(2, SAME_RANK)(cards), streak(RED)(cards)) == (TWO, 1, 2)
    assert aggregate(lambda ranks, rank: (*ranks, rank), (), lambda card: card.rank)(cards) == (TWO, ACE, ACE, KING)
    assert has(ACE).last(9)(cards) and not has(ACE).last(0)(cards)


def test_of_may_stand_on_either_side_of_an_order_word():
    q = deal(up="2s", more=until(has(ACE)))
    assert q.probability(has(RED).of("more").last(1)) == q.probability(has(RED).last(1).of("more")) == Fraction(1, 2)


def test_thirteen_piles_that_each_hold_every_suit():
    q, names = seats(13, 4)
    every_suit = q.where(all_of(distinct("suit").of(name) == 4 for name in names))
    assert every_suit.count() == factorial(13) ** 4
    for dealt in every_suit.first(), *every_suit.sample(2, seed=1):
        assert all(len(set(dealt[name].suits)) == 4 for name in names) and len(dealt.cards) == 52


def test_frustration_solitaire():
    """By inclusion and exclusion over the rook polynomial of thirteen boards of four by four."""
    rooks = Counter({0: 1})
    for _ in range(13):
        before, rooks = rooks, Counter()
        for placed, ways in before.items():
            rooks.update({placed + k: ways * comb(4, k) ** 2 * factorial(k) for k in range(5)})
    wins = sum((-1) ** k * ways * factorial(52 - k) for k, ways in rooks.items())
    q, names = seats(13, 4)
    assert q.probability(all_of(~has(r).of(n) for r, n in zip(RANKS, names, strict=True))) == Fraction(
        wins, factorial(52)
    )


def chi_squared(seen, chances):
    draws = sum(seen.values())
    assert seen.keys() <= chances.keys()
    return sum((seen[key] - draws * p) ** 2 / (draws * p) for key, p in chances.items())


@pytest.mark.parametrize("directly", [False, True], ids=["by rejection", "along the paths"])
def test_the_sampler_follows_the_true_chances(directly, monkeypatch):
    if directly:
        sample_rules_directly(monkeypatch)
    stopped = Counter(Hand(cards[: [c.rank for c in cards].index(ACE) + 1]) for cards in permutations(SIX))
    wanted = {hand: n for hand, n in stopped.items() if KING in hand}
    seen = Counter(hands(until(has(ACE)), SIX).given(has(KING)).sample(4000, seed=1))
    # 24 hands: the 99.9% point of chi-squared with 23 degrees of freedom is 49.7.
    assert (
        len(wanted) == 24 and chi_squared(seen, {hand: n / sum(wanted.values()) for hand, n in wanted.items()}) < 49.7
    )


def test_shuffles_are_drawn_uniformly_where_atoms_were_swapped():
    wanted = [cards for cards in permutations(SIX, 3) if cards[0].rank != cards[1].rank != cards[2].rank]
    seen = Counter(shuffles(3, SIX).where(windows(2, SAME_RANK) == 0).sample(6000, seed=1))
    # The 99.9% point for 71 degrees of freedom is 113.6.
    assert len(wanted) == 72 and chi_squared(seen, dict.fromkeys(wanted, 1 / 72)) < 113.6


def test_what_does_not_fit_is_refused_and_can_be_estimated():
    q = hands(until(SAME_RANK.last(2) | (longest_run() >= 3).last(4))).options(max_memory=5_000_000)
    with pytest.raises(TooLargeError, match="estimate"):
        q.mean(count())
    assert "estimate" in q.group_by(count()).explain()
    two = q.group_by(count()).estimate(1500, seed=1)[2]
    assert two.low < Fraction(3, 51) < two.high and q.estimate(200, seed=1, mean=count()).value > 2


def test_estimates_are_the_same_on_workers():
    q = deal(up="2s", more=until(has(ACE))).given(count() < 9).where(has(RED).last(1).of("more"))
    assert q.estimate(2500, seed=1) == q.options(workers=2).estimate(2500, seed=1)
    assert pickle.loads(pickle.dumps(q)).probability() == Fraction(1, 2)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("hands(until(has(ACE))).count()", "probability()"),
        ("hands(until(has(ACE))).group_by(count()).count()", "probability()"),
        ("hands(until(has(ACE))).sum(count())", "probability()"),
        ("hands(until(has(ACE))).first()", "sample()"),
        ("hands(until(has(ACE))).to_list()", "sample()"),
        ("hands(until(has(ACE))).take(3).mean(count())", "sample()"),
        ("hands(until(has(ACE)))[0]", "sample()"),
        ("hands(until(has(ACE))).given(count() == 50).sample()", "Nothing matches"),
        ("hands(5).probability(has(ACE).last(1))", "shuffles"),
        ("hands(5).where(streak(RED) > 1).estimate(10)", "shuffles"),
        ("streak(RED)(Hand('Ah Kh'))", "tuple"),
        ("shuffles().probability(has(ACE))", ".first(5)"),
        ("shuffles().where(has(ACE)).estimate(10)", ".first(5)"),
        ("shuffles(3).count(has(ACE).of('a'))", "no part"),
        ("shuffles(STANDARD)", "deck="),
        ("shuffles(53)", "cannot be dealt"),
        ("deal(a=1, b=until(has(ACE))).mean(streak(RED))", ".of('b')"),
        ("deal(a=1, b=until(has(ACE))).mean((count().of('a') + 1).last(1).of('b'))", "Put .of(...) last"),
        ("deal(hand=5, more=has(ACE))", "when(condition, 1, 0)"),
        ("deal(hand=5, more=lambda d: ACE in d.hand).mean(count())", "when(condition, 1, 0)"),
        ("deal(hand=count(ACE))", "no part to its left"),
        ("deal(a=until(has(ACE).of('b')), b=1)", "not yet dealt"),
        ("deal(a=2, b=1 - count(ACE)).probability(has(KING).of('a'))", "to be -1"),
        ("deal(a=2, b=count(ACE) / 2).mean(count())", "whole number"),
        ("deal(a=until(has('As')), b=1).probability(has(KING).of('a'))", "only 0 are left"),
        ("windows(0, has(ACE))", "at least one"),
        ("shuffles(2).max(aggregate(lambda so_far, n: [n], 0, count()))", "not hashable"),
    ],
)
def test_slip(code, advice):
    with pytest.raises(QueryError) as raised:
        eval(code)
    assert advice in str(raised.value)


def test_an_error_in_a_rule_or_a_key_passes_through_unless_it_is_guarded():
    with pytest.raises(ZeroDivisionError):
        hands(until(count() / count(ACE) > 1)).mean(count())
    with pytest.raises(ZeroDivisionError):
        shuffles(3).max(windows(2, 1 / count(ACE)))
    assert hands(until(has(ACE))).where(has(KING)).min(count() / count(KING)) == Fraction(5, 4)


def test_a_function_beside_an_order_word():
    two_reds_running = shuffles(3, Deck(Hand("Ah Kh Qs"))).where(streak(RED) == 2)
    assert two_reds_running.count(lambda cards: cards[0] > cards[1]) == 1  # of AKQ, KAQ, QAK and QKA
