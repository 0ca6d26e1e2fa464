"""Cards that go back, held against a brute force over every sequence of draws, and against closed forms."""

import pickle
import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import comb, factorial, perm
from random import Random

import pytest

from handquery import *
from handquery.engine.diagrams import by_diagram
from tests.support import order
from tests.support.deals import DECKS, SEEDS, deck_of, names, random_deal
from tests.support.methods import rows_of, sample_rules_directly, use_only

COIN, DIE = Deck({"heads": 1, "tails": 1}), Deck.product(pips=[1, 2, 3, 4, 5, 6])
PIPS = total(lambda face: face.pips)


def as_text(dealt, parts):
    return tuple(tuple(sorted(dealt[part] if isinstance(dealt, dict) else names(dealt[part]))) for part in parts)


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_deals(seed, replace, monkeypatch):
    random = Random(seed)
    query_of, cards, parts, in_order = random_deal(random, replace)
    test = order.condition(random, order.of_parts(random, list(parts), in_order))
    key = order.of_parts(random, list(parts), in_order)
    key = order.bounded(random, key) if seed % 2 else key
    try:
        matching = [pair for pair in order.every_deal(cards, parts, replace) if test.meaning(pair[0])]
    except order.Overdrawn:
        with pytest.raises(QueryError, match="are left|cannot be dealt"):
            query_of().probability(test.expression)
        return
    q, expected = query_of(), Counter()
    for dealt, chance in matching:
        expected[key.meaning(dealt)] += chance
    assert dict(q.where(test.expression).group_by(key.expression).probability()) == expected, q
    if matching:
        mean = sum(value * chance for value, chance in expected.items()) / expected.total()
        assert q.given(test.expression).mean(key.expression) == mean
        if seed % 3:
            sample_rules_directly(monkeypatch)
        possible = {(as_text(dealt, parts), key.meaning(dealt)) for dealt, _ in matching}
        for drawn in q.given(test.expression).sample(8, seed):
            assert (as_text(drawn, parts), key.expression(drawn)) in possible
        assert set(q.given(test.expression).group_by(key.expression).estimate(40, seed)) <= set(expected)


@pytest.mark.parametrize("directly", [False, True])
@pytest.mark.parametrize("replace", [False, True])
def test_samples_come_by_their_chances(replace, directly, monkeypatch):
    if directly:
        sample_rules_directly(monkeypatch)
    cards = ["As", "Ah", "Ks", "Kh", "Qs"]
    rule = until((distinct("suit").of("b") == 2) | (count().of("b") == 3))
    q = deal(deck_of(cards), a="Ks", b=rule, c=reshuffled(2, cards=SPADES), replace=replace).given(has(ACE).of("b"))
    parts = {
        "a": ["Ks"],
        "b": order.Size(lambda _, held: len(order.sizes(held, 1)) == 2 or len(held) == 3),
        "c": order.Size(lambda _, held: len(held) == 2, back=("a", "b"), only="s"),
    }
    expected = Counter()
    for dealt, chance in order.every_deal(cards, parts, replace):
        expected[as_text(dealt, parts)] += chance * bool(order.among("A", dealt["b"]))
    seen = Counter(as_text(dealt, parts) for dealt in q.sample(6_000, seed=1))
    means = {text: 6_000 * chance / expected.total() for text, chance in (+expected).items()}
    assert seen.keys() <= means.keys()
    assert (
        sum((seen[text] - mean) ** 2 / mean for text, mean in means.items()) < len(means) + 4 * (2 * len(means)) ** 0.5
    )


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_shuffles_with_replacement(seed):
    random = Random(seed)
    cards, size = random.choice(DECKS[:3]).split(), random.randint(1, 4)
    test, key = order.condition(random, order.ordered(random)), order.bounded(random, order.ordered(random))
    if seed % 4:
        key = order.at(key, random.sample(range(-size, size), 2))
    q = shuffles(size, deck_of(cards), replace=True).where(test.expression)
    matching = [list(each) for each in product(cards, repeat=size) if test.meaning(list(each))]
    expected = Counter(map(key.meaning, matching))
    assert q.group_by(key.expression).count() == expected, q
    assert q.options(engine="scan").group_by(key.expression).count() == expected
    listed = q.to_list()
    assert sorted(map(names, listed)) == sorted(matching)
    assert q.distinct().count() == len(set(map(tuple, matching)))
    for index in random.sample(range(len(listed)), min(3, len(listed))):
        assert q[index] == listed[index] in q and key.expression(listed[index]) == key.meaning(names(listed[index]))
    assert all(names(drawn) in matching for drawn in q.sample(min(3, len(listed)), seed))


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_an_endless_wait_lies_within_the_bounds_of_a_long_run(seed):
    """An ace always stops it, so under one deal in 500 is longer than the brute force goes."""
    random = Random(seed)
    cards = ["As", "As", "Ah", "Ks", "Qh"]
    test, holds = order.condition(random, order.ordered(random, 1))
    key = order.bounded(random, order.ordered(random, 1))
    parts = {"": order.Size(lambda _, held: order.among("A", held) or (held and holds(held)))}
    q = hands(until(has(ACE) | (has(~CardSet([])) & test)), deck_of(cards), replace=True).options(max_memory=10**7)
    seen = Counter()
    for dealt, chance in order.every_deal(cards, parts, True, longest=7):
        seen[dealt and key.meaning(dealt[""])] += chance
    try:
        table = q.group_by(key.expression).probability()
    except HandQueryError as error:
        assert "minimum(count(), 20)" in str(error)
        return
    assert sum(table.values()) == 1
    assert all(seen[value] <= table.get(value, 0) <= seen[value] + seen[None] for value in {*table, *seen} - {None})


@pytest.mark.parametrize("run", [1, 2, 5])
def test_the_wait_for_a_run(run):
    wait, p = hands(until(streak(HEARTS) == run), replace=True), Fraction(1, 4)
    assert wait.mean(count()) == (1 - p**run) / ((1 - p) * p**run)
    assert wait.variance(count()) == 1 / ((1 - p) * p**run) ** 2 - (2 * run + 1) / ((1 - p) * p**run) - p / (1 - p) ** 2


def test_a_sum_over_an_endless_part():
    rolls = hands(until(has("6")), DIE, replace=True)
    assert (rolls.mean(PIPS), rolls.variance(count())) == (21, 30)
    assert rolls.variance(PIPS) == 5 * 2 + 30 * 3**2  # of the other faces, and of their number
    assert rolls.mean(2 * PIPS - count() / 3 + has("1") + 1) == 42 - 2 + Fraction(1, 2) + 1
    assert rolls.given(~has(CardSet(["1", "3", "5"]))).mean(count()) == Fraction(3, 2)
    assert dict(rolls.group_by(has("1")).mean(count())) == {False: 3, True: 9}
    assert rolls.select(count()).mean() == 6
    pairs = windows(2, count("1") == 2)
    assert rolls.mean(pairs + pairs) == 2 * Fraction(1, 6)  # one 1 is expected, and another follows a sixth of them


def test_rewards_go_on_after_the_endless_part():
    game = deal(DIE, first=1, wait=until(has("6").of("wait")), last=count("1").of("first") + 1, replace=True)
    assert game.mean(count()) == 1 + 6 + Fraction(7, 6)
    assert game.variance(count()) == 30 + Fraction(5, 36)


def test_counts_that_start_past_their_bound():
    aces = count(ACE).of("a", "b") + count(ACE).of("c")
    assert deal(a="As Ah Ad", b=1, c=1, replace=True).probability(aces >= 2) == 1


def test_a_table_of_a_bounded_count():
    wait, q = hands(until(has(ACE)), replace=True), Fraction(12, 13)
    first = {1: 1 - q, 2: q * (1 - q)}
    assert dict(wait.group_by(minimum(count(), 3)).probability()) == first | {3: q**2}
    assert dict(wait.where(count() <= 2).group_by(count()).probability()) == first
    assert wait.probability(count() % 2 == 1) == 1 / (1 + q)


@pytest.mark.parametrize("gap", [lambda a, b: abs(a - b - 1) == 3, lambda a, b: (a >= b + 4) | (b >= a + 2)])
def test_the_gamblers_ruin(gap):
    walk = hands(until(gap(count("heads"), count("tails"))), COIN, replace=True)
    assert (walk.probability(has("heads").last(1)), walk.mean(count())) == (Fraction(2, 6), 2 * 4)


def test_a_function_as_an_endless_rule():
    assert hands(until(lambda h: len({c.suit for c in h}) == 4), replace=True).mean(count()) == Fraction(25, 3)
    assert hands(until(lambda h: ACE in h and KING in h), replace=True).mean(count()) == Fraction(13, 2) + 13


def test_the_birthday_problem():
    year = Deck.product(day=range(100))
    assert hands(12, year, replace=True).probability(most("day") >= 2) == 1 - Fraction(perm(100, 12), 100**12)


def test_a_hand_with_a_card_twice_is_judged_as_it_is():
    (twins,) = hands(2, replace=True).given(count("As") == 2).sample(seed=1)
    for hand in twins, pickle.loads(pickle.dumps(twins)), Hand(twins), twins + Hand(), Hand() + twins:
        assert (distinct("name")(hand), poker.category(hand)) == (1, poker.ONE_PAIR)
    assert hands(2, twins.deck).count() == comb(52, 2)


def test_poker_hands_with_replacement():
    deck = Deck.standard(ranks=[ACE, KING]).only(RED)
    table = hands(5, deck, replace=True).group_by(poker.category).probability()
    assert table[poker.FIVE_OF_A_KIND] == Fraction(2, 2**5)
    assert table[poker.FULL_HOUSE] == Fraction(2 * comb(5, 2), 2**5)


def test_many_kinds_with_a_memory_each():
    deck = Deck.standard(ranks=[ACE, KING, QUEEN, JACK]).only(RED)
    apart = sum(windows(2, count(rank) == 2) == 0 for rank in (ACE, KING, QUEEN, JACK))
    none_together = sum((-2) ** k * comb(4, k) * factorial(8 - k) for k in range(5))
    table = shuffles(deck=deck).group_by(apart).count()
    assert (table[4], table[0]) == (none_together, 2**4 * factorial(4))
    assert all(apart(each) == 1 for each in shuffles(deck=deck).where(apart == 1).sample(20, seed=1))


def test_the_matching_game():
    cards = list(STANDARD)[:20]
    matches = sum(has(card).at(place) for place, card in enumerate(cards))
    derangements = sum((-1) ** k * factorial(20) // factorial(k) for k in range(21))
    assert shuffles(deck=Deck(cards)).count(matches == 0) == derangements


def test_the_same_question_at_several_places():
    cards, calls = ["As", "Ah", "Ks", "Kh", "Qs", "Qh"], "AKQAKA"
    q, hits = shuffles(deck=deck_of(cards)), [has(order.SETS[call]).at(place) for place, call in enumerate(calls)]
    expected = Counter(sum(map(str.startswith, each, calls)) for each in permutations(cards))
    assert q.group_by(sum(hits)).count() == expected
    assert q.group_by(sum(hits) + hits[0] - hits[0]).count() == expected
    assert q.count(any_of(hits + hits)) == 720 - q.count(all_of(~hit for hit in hits)) == 720 - expected[0]
    frustration = all_of(~has(RANKS[place % 13]).at(place) for place in range(52))
    assert f"{shuffles().probability(frustration):.7f}" == "0.0162327"  # Doyle, Grinstead and Snell


def test_workers_give_the_same_estimate(monkeypatch):
    sample_rules_directly(monkeypatch)
    q = hands(until(distinct("suit") == 4), replace=True).given(count(ACE) >= 6).where(has(KING))
    assert q.estimate(500, seed=1).value == q.options(workers=2).estimate(500, seed=1).value


def test_queries_print_as_they_were_written():
    for text in [
        "hands(4, replace=True)",
        "shuffles(2, deck=STANDARD * 2, replace=True).where(has(ACE).at(0, -1), has(KING).at(range(0, 2)))",
        "deal(a='As As', b=until(has(ACE)), replace=True)",
        "deal(a=2, b=reshuffled(count(ACE), 'a', cards=RED))",
    ]:
        assert repr(eval(text)) == text


@pytest.mark.parametrize(
    "slip, advice",
    [
        (lambda: hands(4, replace=True).count(), r"shuffles\(4, replace=True\)"),
        (lambda: hands(4, replace=1), "True or False"),
        (lambda: hands(10**5, replace=True), "at most 10,000"),
        (lambda: shuffles(replace=True), "Say how many"),
        (lambda: shuffles(2, replace=True).up_to_suits(), "replace=True"),
        (lambda: hands(until(has(ACE)), replace=True).group_by(count()).probability(), r"minimum\(count\(\), 20\)"),
        (lambda: hands(until(has(ACE)), replace=True).median(count()), r"minimum\(count\(\), 20\)"),
        (lambda: hands(until(count(ACE) < 0), replace=True).mean(count()), "may never stop"),
        (lambda: hands(until(has(ACE).first(1)), replace=True).probability(has(ACE).first(1)), "may never stop"),
        (lambda: hands(until(count(ACE) < 0), replace=True).sample(), "may never stop"),
        (lambda: hands(reshuffled(2)), "no earlier part"),
        (lambda: deal(a=reshuffled(1)), "nothing to put back"),
        (lambda: deal(a=1, b=reshuffled(1, "c"), c=1), "not yet dealt"),
        (lambda: deal(hand=1, b=reshuffled(1, "hnad")), 'Did you mean "hand"'),
        (lambda: deal(a=1, b=reshuffled("a", 1)), "takes a size, and then"),
        (lambda: deal(a=50, b=reshuffled(9, cards=ACE)).probability(has(KING).of("a")), "are left"),
        (lambda: shuffles(5).count(has(ACE).at(5)), "no place 5"),
        (lambda: shuffles(5).where(has(ACE).at(-6)).estimate(), "no place -6"),
        (lambda: has(ACE).at(0.5), "whole numbers"),
        (lambda: has(ACE).at(), "whole numbers"),
        (lambda: hands(5).count(has(ACE).at(0)), "no order"),
    ],
)
def test_a_slip_is_named(slip, advice):
    with pytest.raises(QueryError, match=advice):
        slip()


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_the_limit_of_ever_more_decks(seed, monkeypatch):
    use_only(monkeypatch, *rows_of(by_diagram.count_with_replacement))
    random = Random(seed)
    cards, sizes = random.choice(DECKS[:3]).split(), {"b": random.randint(0, 2), "c": random.randint(1, 2)}
    known = random.choices(cards, k=random.randint(0, 3))
    while True:
        test, key = (
            order.condition(random, order.of_parts(random, list("abc"), [])),
            order.of_parts(random, list("abc"), []),
        )
        if "feature" not in repr((test.expression, key.expression)):
            break
    expected = Counter()
    for drawn in product(cards, repeat=sum(sizes.values())):
        dealt = {"a": known, "b": list(drawn[: sizes["b"]]), "c": list(drawn[sizes["b"] :])}
        expected[key.meaning(dealt)] += Fraction(test.meaning(dealt), len(cards) ** len(drawn))
    q = deal(deck_of(cards), a=known, **sizes, replace=True)
    assert dict(q.where(test.expression).group_by(key.expression).probability()) == +expected


def test_the_poker_table_of_an_infinite_shoe():
    table = hands(5, replace=True).group_by(poker.category).probability()
    assert table[poker.FIVE_OF_A_KIND] == Fraction(1, 13**4)
    assert table[poker.ROYAL_FLUSH] == Fraction(4 * factorial(5), 52**5)
    assert table[poker.TWO_PAIR] == Fraction(comb(13, 2) * 11 * 30, 13**5) * (1 - Fraction(1, 4**4))


def test_counts_with_an_offset_are_not_remembered_as_less():
    two = deal(COIN, a=until(has("heads")), b=until(has("tails")), replace=True)
    assert two.probability((count("tails") + 5).of("a") + (count("heads") + 5).of("b") >= 8) == 1


def test_a_count_is_remembered_far_enough_for_its_quotient():
    four_tosses_or_more = count() // 2 * 2 >= 3
    assert hands(until(has("heads")), COIN, replace=True).probability(four_tosses_or_more) == Fraction(1, 8)


def test_a_count_on_the_right_of_a_comparison():
    game = deal(COIN, a=2, b=until(has("heads").of("b")), replace=True)
    assert game.probability(count().of("a") >= streak("tails").of("b")) == Fraction(7, 8)


def test_cards_of_two_parts_wait_in_one_pile():
    later = {"c": reshuffled(0, "a", cards="x"), "d": reshuffled(1, "a", "b", cards="y")}
    game = deal(Deck(["x", "y", "z"]), a=1, b=1, **later)
    assert game.probability(has("y").of("d"), has("y").of("a")) == Fraction(1, 3) * Fraction(1, 2)


def test_a_sum_beside_a_wait_that_is_over_at_once():
    game = deal(a="As", b=until(has(ACE)), c=2, replace=True)
    reds = count(RED).of("b", "c") / 3
    assert (game.mean(reds), game.variance(reds)) == (Fraction(1, 3), Fraction(1, 2) / 9)


@pytest.mark.parametrize(
    "spelling",
    [
        lambda n: -n >= -2,
        lambda n: 3 - n > 0,
        lambda n: -3 < -n,
        lambda n: -n != -4,
        lambda n: -n / 2 >= -1,
        lambda n: 2 - n / 2 > 0,
        lambda n: n / -2 >= -1,
        lambda n: n // -3 == -2,
        lambda n: (1 - n) // 3 <= -2,
        lambda n: n * Fraction(-2, 3) < -3,
        lambda n: 6 - n - (n > 2) > 0,
        lambda n: -(5 - n) >= 0,
    ],
)
def test_a_count_that_is_negated_is_still_bounded(spelling):
    heads_at = {cards: Fraction(1, 2**cards) for cards in range(1, 30)} | {30: Fraction(1, 2**29)}  # or any later
    expected = sum(chance for cards, chance in heads_at.items() if spelling(cards))
    assert hands(until(has("heads")), COIN, replace=True).probability(spelling(count())) == expected


def test_a_falling_count_as_a_rule_and_as_a_key():
    lives = 3 - count("tails")
    wait = hands(until(lives <= 0), COIN, replace=True)
    assert wait.mean(count()) == 6
    table = wait.group_by(maximum(-count("heads"), -2)).probability()
    assert dict(table) == {0: Fraction(1, 8), -1: Fraction(3, 16), -2: Fraction(11, 16)}
    assert wait.probability(2 - streak("heads") > 0) == Fraction(3, 4) ** 3


def test_counts_that_rise_and_fall_together_are_not_forgotten():
    lead = count("heads").of("a") - count("heads").of("b")
    ways = sum(comb(6, a) * comb(6, b) for a in range(7) for b in range(7) if a - b >= 2)
    game = deal(COIN, a=choose(5, 6), b=6, replace=True)
    assert game.best_play(lead >= 2).mean() == Fraction(ways, 2**12)


@pytest.mark.parametrize("rule", [count() == 10**7, streak("As") == 2_000, distinct("suit") + count() == 10**7])
def test_a_very_long_wait_is_refused_within_its_memory(rule):
    def ask():
        with pytest.raises(TooLargeError):
            hands(until(rule), replace=True).options(max_memory=450_000).mean(count())

    ask()  # so that what is imported on first use is not counted
    tracemalloc.start()
    try:
        ask()
        assert tracemalloc.get_traced_memory()[1] < 450_000
    finally:
        tracemalloc.stop()


def test_a_sample_of_a_game_with_a_very_rare_stop_is_refused(monkeypatch):
    monkeypatch.setattr("handquery.engine.draws.guide.MAX_CARDS", 200)
    run = streak("As") == 6
    with pytest.raises(QueryError, match="the hand has not stopped after 200 cards"):
        hands(until(choose() | run), replace=True).best_play(run).sample(1000, seed=1)
