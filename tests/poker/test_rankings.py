import pickle
from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb
from random import Random

import pytest

from handquery import *
from tests.support import naive_poker as naive

DEUCES = ["2c", "2d", "2h", "2s"]
JOKERS = Deck.standard(jokers=2)
SHORT = STANDARD.only(lambda c: c.rank >= SIX)
VARIANTS = {
    "standard": (poker.Rules(), STANDARD, {}),
    "jokers": (poker.Rules(), Deck.standard(jokers=6), {"wild": ["Joker"]}),
    "deuces": (poker.Rules(wild=TWO), STANDARD, {"wild": DEUCES}),
    "shoe": (poker.Rules(), Deck.standard(ranks=[TWO, THREE, FOUR, FIVE, KING, ACE], copies=4).without(CLUBS), {}),
    "short": (poker.SHORT_DECK, SHORT, {"short": True}),
    "short jokers": (poker.SHORT_DECK, Deck.standard(ranks=RANKS[4:], jokers=3), {"short": True, "wild": ["Joker"]}),
}


def summary(strength):
    return tuple(map(int, strength.ranks)), str(strength.category)


def one_of_each_class():
    for ranks in combinations_with_replacement(naive.VALUES, 5):
        if len(set(ranks)) > 1:
            yield [rank + "cdhs"[i % 4] for i, rank in enumerate(ranks)]
        if len(set(ranks)) == 5:
            yield [rank + "s" for rank in ranks]


def test_all_7462_classes_are_in_the_naive_order():
    strengths = [poker.strength(cards) for cards in sorted(one_of_each_class(), key=naive.five)]
    assert len(strengths) == 7462 and all(a < b for a, b in zip(strengths, strengths[1:], strict=False))


@pytest.mark.parametrize("seed", range(6))
def test_every_evaluator_agrees(seed):
    cards = Random(seed).sample([card for card in naive.DECK if card[1] == "s" or card[0] in "A25"], 12)
    every, deck = list(combinations(cards, 7)), Deck(Hand(cards))
    expected = [naive.high(some)[1:] for some in every]
    judge = poker.Rules(wild=lambda card: False)  # a function keeps the judge off its fast path
    assert [summary(poker.strength(some)) for some in every] == expected  # bits
    assert [summary(judge.strength(some)) for some in every] == expected
    assert [summary(poker.STUD.high(some)) for some in every] == expected  # scores
    assert hands(7, deck).group_by(poker.strength.map(summary)).count() == Counter(expected)  # the book


@pytest.mark.parametrize("variant", VARIANTS)
def test_single_hands_agree_with_the_naive_evaluator(variant):
    rules, deck, terms = VARIANTS[variant]
    random = Random(variant)
    for size in [5, 6, 7] * 60 + [8, 9] * 15:
        cards = random.sample([card.name for card in deck], size)
        hand, expected = Hand(cards, deck), naive.high(cards, **terms)
        assert summary(rules.strength(hand)) == expected[1:], cards
        playing = rules.best_five(hand)
        assert playing in hand and naive.five([card.name for card in playing], **terms) == expected


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_rule_book_agrees_with_the_naive_evaluator(variant):
    rules, deck, terms = VARIANTS[variant]
    random = Random(variant)
    for size in 5, 6, 7:
        near = [card.name for card in deck if card.suit in (SPADES, None) or card.rank in (TWO, KING, ACE)]
        cards = random.sample(near, 11)
        every = hands(size, Deck(Hand(cards, deck)))
        expected = Counter(naive.high(some, **terms)[1:] for some in combinations(cards, size))
        assert every.group_by(rules.strength.map(summary)).count() == expected, cards
        assert every.group_by(rules.category.map(str)).count() == Counter(name for _, name in expected.elements())


def test_the_published_table_of_seven_cards():
    table = hands(7).group_by(poker.Rules(royal=False).category).count()
    published = [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584]
    assert list(table.values()) == published


@pytest.mark.parametrize(("size", "different"), [(5, 7462), (6, 6075), (7, 4824)])
@pytest.mark.slow
def test_the_number_of_different_strengths(size, different):
    assert hands(size).select(poker.strength).distinct().count() == different


def test_contains_ignores_what_is_better():
    found = [hands(5).count(poker.contains(each)) for each in (poker.FLUSH, poker.STRAIGHT, poker.TWO_PAIR)]
    assert found == [4 * comb(13, 5), 10 * 4**5, 123_552 + 3_744]


def test_fewer_than_five_cards():
    assert list(hands(4).group_by(poker.Rules(size=5).category).count().values()) == [183_040, 82_368, 2_808, 2_496, 13]
    assert hands(3).group_by(poker.Rules(size=5).strength).count() == Counter(map(poker.strength, hands(3)))
    assert (poker.category(""), poker.low("As 2s"), poker.best_five("As Ad")) == (poker.HIGH_CARD, None, Hand("As Ad"))


def test_five_suits():
    table = hands(5, Deck.product(rank=RANKS, suit=[*SUITS, "stars"])).group_by(poker.category).count()
    assert (table[poker.FIVE_OF_A_KIND], table[poker.ROYAL_FLUSH], table[poker.FLUSH]) == (13, 5, 5 * (1287 - 10))


def test_the_names_of_suits_and_the_order_of_cards_make_no_difference():
    random = Random(1)
    for _ in range(200):
        cards, renaming = random.sample(naive.DECK, 7), dict(zip("cdhs", random.sample("cdhs", 4), strict=True))
        assert poker.strength(cards) == poker.strength([rank + renaming[suit] for rank, suit in reversed(cards)])


def test_lows_are_in_the_naive_order():
    random, ranks = Random(2), [ACE, TWO, FOUR, SEVEN, EIGHT, NINE, KING]
    dealt = [random.sample([c.name for c in STANDARD.only(ranks)], random.randint(5, 8)) for _ in range(400)]
    for better, worse in zip(ordered := sorted(dealt, key=naive.low), ordered[1:], strict=False):
        assert (poker.low(better) > poker.low(worse)) == (naive.low(better) < naive.low(worse))
        assert poker.low(better).ranks == tuple(sorted(naive.low(better)[1], reverse=True))
        assert poker.low8(better) == (poker.low(better) if naive.is_eight_or_better(naive.low(better)) else None)


@pytest.mark.parametrize("low", [poker.low, poker.low8])
def test_lows_in_queries_agree_with_single_hands(low):
    every = hands(6, Deck(Hand("As Ah Ad Ac 2s 2h 2d 4s 4h 7c 8d Ks joker", JOKERS)))
    assert every.group_by(low).count() == Counter(map(low, every))
    assert low(Hand("joker As 2s 4s 5s", JOKERS)).ranks == (5, 4, 3, 2, 1)


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("As Ks Qs Js Ts", "royal flush"),
        ("As 2d 3s 4s 5s", "straight, five high"),
        ("6s 6h 6d 6c Ks", "four of a kind, sixes, king kicker"),
        ("Ks Kh 4s 4d 2s 2d Ac", "two pair, kings and fours, ace kicker"),
        ("9s 9h As 7d 3s", "one pair, nines, A-7-3 kickers"),
        ("Js 8s 6s 3s 2s", "flush, J-8-6-3-2"),
    ],
)
def test_a_strength_in_words(cards, words):
    assert str(poker.strength(cards)) == words


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("hands(5).count(poker.category == 'flush')", ExpressionError),
        ("hands(5).count(poker.category)", ExpressionError),
        ("poker.FLUSH or poker.STRAIGHT", ExpressionError),
        ("hands(2).count(poker.strength == poker.ONE_PAIR)", ExpressionError),
        ("poker.strength('As') > poker.SHORT_DECK.strength('Ks')", ExpressionError),
        ("poker.Rules(order=[poker.FLUSH])", ExpressionError),
        ("hands(5).group_by(poker.SHORT_DECK.category).count()", CardError),
        ("poker.SHORT_DECK.strength('As 2s')", CardError),
        ("hands(5, Deck({'Elf': 9})).group_by(poker.category).count()", CardError),
        ("poker.strength(Hand('Elf', Deck({'Elf': 9})))", CardError),
    ],
)
def test_slips(code, error):
    with pytest.raises(error):
        eval(code)


def test_rules_print_and_pickle():
    expression = pickle.loads(pickle.dumps(poker.Rules(wild=TWO, royal=False).strength))
    assert repr(expression) == "poker.Rules(wild=TWO, royal=False).strength"
    assert str(pickle.loads(pickle.dumps(expression("2c Ks Qs Js Ts")))) == "straight flush, ace high"


def test_categories_compare_in_the_order_of_their_rules():
    category, short = poker.SHORT_DECK.category, hands(5, STANDARD.only(lambda c: c.rank >= SIX))
    flushes, full_houses, quads_or_better = 480, 9 * 4 * 8 * 6, 9 * 32 + 24
    assert short.count(category >= poker.FULL_HOUSE) == flushes + full_houses + quads_or_better
    assert short.count(lambda h: poker.FLUSH <= category(h)) == flushes + quads_or_better
    table = short.group_by(category).count()
    assert list(table)[3:7] == [poker.STRAIGHT, poker.THREE_OF_A_KIND, poker.FULL_HOUSE, poker.FLUSH]
    assert (table[poker.FLUSH], table[poker.FIVE_OF_A_KIND]) == (flushes, 0)
    flush = pickle.loads(pickle.dumps(category("As Js 9s 7s 6s")))
    assert flush == poker.FLUSH and flush > poker.FULL_HOUSE > poker.FLUSH
