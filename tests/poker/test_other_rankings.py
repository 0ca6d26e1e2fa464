"""Rankings of three and four cards, deuce-to-seven and badugi, against a brute force."""

from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handquery import *
from tests.support.naive_poker import DECK, ORDER, VALUES, by_groups

GROUPS = {(): "high card", (2,): "one pair", (2, 2): "two pair", (3,): "three of a kind", (3, 2): "full house"}
GROUPS |= {(4,): "four of a kind", (5,): "five of a kind"}
THREE_ORDER = ["high card", "one pair", "flush", "straight", "three of a kind", "straight flush"]
FOUR_ORDER = [
    "high card",
    "one pair",
    "two pair",
    "straight",
    "flush",
    "three of a kind",
    "straight flush",
    "four of a kind",
]


def judged(ranks, is_suited, order, has_wheel=True):
    shape, playing = by_groups(ranks)
    made = [(GROUPS[tuple(size for size in shape if size > 1)], playing)]
    falling = tuple(sorted(ranks, reverse=True))
    is_wheel = has_wheel and falling == (14, *range(len(ranks), 1, -1))
    run = (*falling[1:], 14) if is_wheel else falling
    is_run = is_wheel or (len(shape) == len(ranks) and falling[0] - falling[-1] == len(ranks) - 1)
    made += [("straight", run)] * is_run + [("flush", falling)] * is_suited
    made += [("straight flush", run)] * (is_run and is_suited)
    return max((order.index(name), playing, name) for name, playing in made)


def best(cards, size, order, wild=""):
    def value(some):
        naturals = [card for card in some if card[0] != wild]
        ranks, is_suited = [VALUES[card[0]] for card in naturals], len({card[1] for card in naturals}) <= 1
        guesses = product(range(2, 15), repeat=size - len(ranks))
        return max(judged([*ranks, *guess], is_suited, order) for guess in guesses)

    return max(map(value, combinations(cards, size)))[1:]


def deuce_to_seven(cards):
    fives = ([VALUES[card[0]] for card in five] + [len({card[1] for card in five})] for five in combinations(cards, 5))
    return min(judged(five[:5], five[5] == 1, ORDER, has_wheel=False) for five in fives)


def badugi(cards):
    plays = [some for size in range(1, 5) for some in combinations(cards, size)]
    apart = [some for some in plays if len({card[0] for card in some}) == len({card[1] for card in some}) == len(some)]
    return min((-len(some), sorted((VALUES[card[0]] % 14 or 1 for card in some), reverse=True)) for some in apart)


def said(strength):
    return tuple(map(int, strength.ranks)), str(strength.category)


def decks(least, most, copies=False):
    """Few ranks or few suits, so that straights and flushes are common."""
    pools = [
        DECK,
        [c for c in DECK if c[0] in "A234567"],
        [c for c in DECK if c[1] == "s" or c in ("5h", "6h", "7d", "Kd")],
    ]
    return st.sampled_from(pools).flatmap(
        lambda pool: st.lists(st.sampled_from(pool), min_size=least, max_size=most, unique=not copies)
    )


def check(expression, told, cards, size, expected):
    """Counted by a diagram, and found for each hand by itself."""
    deck, dealt = Deck(" ".join(cards)), list(combinations(cards, size))
    table = hands(size, deck).group_by(expression).count()
    assert {told(value): times for value, times in table.items()} == Counter(map(expected, dealt))
    assert [told(expression(Hand(hand, deck))) for hand in dealt] == list(map(expected, dealt))


@given(decks(6, 8) | decks(6, 8, copies=True), st.sampled_from([(3, THREE_ORDER), (4, FOUR_ORDER)]), st.integers(0, 2))
def test_three_and_four_cards(cards, game, more):
    (size, order), rules = game, poker.THREE_CARD if game[0] == 3 else poker.FOUR_CARD
    check(rules.strength, said, cards, size + more, lambda hand: best(hand, size, order))
    check(rules.category, str, cards, size + more, lambda hand: best(hand, size, order)[1])


@settings(max_examples=25)
@given(decks(5, 6), st.integers(3, 4), st.integers(0, 1))
def test_with_wild_cards(cards, size, more):
    rules = poker.Rules(wild=FIVE, royal=False, size=size)
    cards = [card for card in cards if card[0] != "5"] + ["5s", "5h"]
    if len(cards) >= size + more:
        check(rules.strength, said, cards, size + more, lambda hand: best(hand, size, ORDER, "5"))
        check(rules.category, str, cards, size + more, lambda hand: best(hand, size, ORDER, "5")[1])


@given(decks(8, 10) | decks(8, 8, copies=True), st.integers(5, 8))
def test_deuce_to_seven(cards, size):
    check(poker.low27, said, cards, size, lambda hand: deuce_to_seven(hand)[1:])
    dealt = [" ".join(hand) for hand in combinations(cards, size)]
    assert max(dealt, key=lambda hand: poker.low27(Hand(hand, STANDARD * 8))) == min(
        dealt, key=lambda hand: deuce_to_seven(hand.split())
    )


@given(decks(7, 9) | decks(7, 8, copies=True), st.integers(1, 7))
def test_badugi(cards, size):
    check(poker.badugi, lambda value: value.ranks, cards, size, lambda hand: tuple(badugi(hand)[1]))
    dealt = list(combinations(cards, size))
    assert max(dealt, key=lambda hand: poker.badugi(Hand(hand, STANDARD * 8))) == min(dealt, key=badugi)


def test_published_tables():
    assert list(hands(3).group_by(poker.THREE_CARD.category).count().values()) == [16440, 3744, 1096, 720, 52, 48]
    assert hands(4).count(poker.badugi.map(lambda value: len(value.ranks)) == 4) == 13 * 12 * 11 * 10


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (poker.THREE_CARD.strength("Qs 6h 4d"), "high card, Q-6-4"),
        (poker.THREE_CARD.strength("Qs Qh 4d"), "one pair, queens, four kicker"),
        (poker.FOUR_CARD.strength("As 2s 3s 4s 9d"), "straight flush, four high"),
        (poker.low27("As 5h 4d 3c 2s"), "A-5-4-3-2 low"),
        (poker.low27("2h 5h 4d 3c 2s"), "one pair, twos, 5-4-3 kickers"),
        (poker.badugi("As 2h 3d 4c"), "4-3-2-A badugi"),
        (poker.badugi("As 2s 3s 4s"), "one-card A"),
    ],
)
def test_values_print_in_players_words(value, words):
    assert str(value) == words


THREE, FLUSH, STRAIGHT = poker.THREE_CARD.category, poker.FLUSH, poker.STRAIGHT
FLUSHES, STRAIGHTS, TRIPS, STRAIGHT_FLUSHES = 4 * (286 - 12), 12 * (64 - 4), 13 * 4, 12 * 4
OVER_A_FLUSH = STRAIGHTS + TRIPS + STRAIGHT_FLUSHES


@pytest.mark.parametrize("engine", ["auto", "scan"])
@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (when(THREE >= STRAIGHT, STRAIGHT, THREE) >= FLUSH, FLUSHES + OVER_A_FLUSH),
        (when(THREE >= STRAIGHT, STRAIGHT, FLUSH) > FLUSH, OVER_A_FLUSH),
        (minimum(THREE, FLUSH) >= STRAIGHT, 0),
        (maximum(THREE, FLUSH) >= STRAIGHT, OVER_A_FLUSH),
        (maximum(FLUSH, STRAIGHT, THREE) == STRAIGHT, 22100 - TRIPS - STRAIGHT_FLUSHES),
        (THREE.map(lambda made: max(made, FLUSH)) >= STRAIGHT, OVER_A_FLUSH),
        (THREE.map(dict.fromkeys(poker.Category, FLUSH)) < STRAIGHT, 22100),
        (THREE.between(FLUSH, STRAIGHT), FLUSHES + STRAIGHTS),
        (THREE.between(STRAIGHT, poker.THREE_OF_A_KIND), STRAIGHTS + TRIPS),
        (when(THREE >= FLUSH, poker.Rules(size=5).category, FLUSH) >= STRAIGHT, 22100 - FLUSHES - OVER_A_FLUSH),
        (lambda h: max(THREE(h), STRAIGHT) > poker.ONE_PAIR and THREE(h) > FLUSH, OVER_A_FLUSH),
    ],
)
def test_a_constant_takes_the_order_of_the_rules_beside_it(condition, expected, engine):
    assert hands(3).options(engine=engine).count(condition) == expected


def test_a_games_words_at_any_seat():
    moved = deal(flop="9s 8h 2d", me="Js Th 7d 6c", turn=1).group_by(poker.OMAHA.category.of("me", "flop", "turn"))
    turns = STANDARD.without("9s 8h 2d Js Th 7d 6c")
    assert moved.count() == Counter(poker.OMAHA.high("Js Th 7d 6c", f"9s 8h 2d {card}").category for card in turns)
    usual = deal(hole="As Ks", board=3)
    assert usual.count(poker.HOLDEM.flush_draw.of("board", "hole")) == 55 * 39


def test_a_call_on_one_hand_takes_any_size():
    assert poker.category("As Ks Qs") == poker.HIGH_CARD
    flops = deal(hole=2, flop=3).options(max_scan=1000)
    assert flops.count(lambda d: poker.category(d.flop) == poker.THREE_OF_A_KIND) == 52 * 1176


def test_the_highest_of_any_attribute():
    assert hands(3, Deck.product(pips=range(1, 7)), replace=True).probability(lowest("pips") >= 3) * 27 == 8
    assert hands(2).count(lowest(ace="low") == 1) == 1326 - 1128
    assert hands(2).count(highest("suit") == DIAMONDS) == 325 - 78


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: hands(3).group_by(poker.category).count(), "THREE_CARD"),
        (lambda: hands(4).count(poker.contains(poker.ONE_PAIR)), r"Rules\(size=5\)"),
        (lambda: deal(me=3, you=3).count(poker.strength.of("me") > poker.strength.of("you")), "THREE_CARD"),
        (lambda: deal(hole="Ah Kc Qd Js", board=5).count(poker.category == poker.FLUSH), "OMAHA.category"),
        (lambda: hands(3).count(poker.THREE_CARD.category == poker.ROYAL_FLUSH), "never occurs"),
        (lambda: hands(5).count(poker.FOUR_CARD.contains(poker.FULL_HOUSE)), "never occurs"),
        (lambda: poker.THREE_CARD.strength("As Ks Qs") > poker.strength("As Ks Qs"), "same rules"),
        (lambda: poker.low27("7s 5h 4d 3c 2s") > poker.low("7s 5h 4d 3c 2s"), "same rules"),
        (lambda: poker.THREE_CARD.category > poker.category.of("all"), "different orders"),
        (lambda: maximum(poker.SHORT_DECK.category, poker.HOLDEM.category), "different orders"),
        (lambda: poker.THREE_CARD.category.between(poker.STRAIGHT, poker.FLUSH), "lower end first"),
        (
            lambda: hands(3).count(lambda h: max(poker.THREE_CARD.category(h), poker.FLUSH) >= poker.STRAIGHT),
            "not that of these rules",
        ),
        (lambda: hands(3).select(THREE).count(lambda made: max(made, FLUSH) >= STRAIGHT), "not that of these rules"),
        (lambda: hands(3).count(THREE.map(lambda made: max(made, FLUSH) >= STRAIGHT)), "not that of these rules"),
        (lambda: poker.Rules(size=2), "3, 4 or 5"),
        (lambda: poker.HOLDEM.under(poker.THREE_CARD), "five cards"),
        (lambda: hands(5, Deck.standard(jokers=1)).max(poker.low27), "no wild cards"),
        (lambda: deal(me=2, flop=3).count(poker.HOLDEM.flush_draw.of("me")), "board too"),
        (lambda: deal(me=2, flop=3).count(poker.HOLDEM.flush_draw.of("flop", "me")), "hole comes first"),
        (lambda: lowest(ace="low") == ACE, "Compare it with 1"),
        (lambda: highest("low"), "ace='low'"),
        (lambda: hands(1, Deck.product(face=["J", "Q", "K"])).max(highest("face")), "no order"),
        (lambda: poker.Range("AAxx"), r"Range\(hands\(4\).where"),
    ],
)
def test_a_slip(slip, message):
    with pytest.raises(HandQueryError, match=message):
        slip()
