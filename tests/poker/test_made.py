"""Made hands and draws, against a plain evaluator; and equity hand by hand, against the equity of each hand alone."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from handquery import *
from tests.support import naive_poker as naive

WORDS = poker.HOLDEM.made, poker.HOLDEM.flush_draw, poker.HOLDEM.straight_outs
BIG = {"straight": "STRAIGHT", "flush": "FLUSH", "full house": "FULL_HOUSE", "four of a kind": "QUADS"}
BIG |= dict.fromkeys(["straight flush", "royal flush"], "STRAIGHT_FLUSH")


def ranks(cards):
    return [naive.VALUES[card[0]] for card in cards]


def made(hole, board):
    best = max(map(naive.five, combinations(hole + board, 5)))
    if best[2] in BIG:
        is_the_boards = 4 in Counter(ranks(board)).values() or (len(board) == 5 and naive.five(board) == best)
        return "NOTHING" if is_the_boards else BIG[best[2]]
    (low, high), shown = sorted(ranks(hole)), ranks(board)
    if low == high and low in shown:
        return "SET"
    if 2 in (shown.count(low), shown.count(high)):
        return "TRIPS"
    if low in shown and high in shown:
        return "TWO_PAIR"
    pair = high if low == high or high in shown else low if low in shown else None
    if pair is None:
        return "ACE_HIGH" if high == 14 else "NOTHING"
    above = len({rank for rank in shown if rank > pair})
    return ("OVERPAIR" if low == high else "TOP_PAIR") if not above else "SECOND_PAIR" if above == 1 else "WEAK_PAIR"


def top_of_straight(held):
    held = {*held, *([1] if 14 in held else [])}
    return max((top for top in range(5, 15) if held >= set(range(top - 4, top + 1))), default=0)


def meaning(hole, board):
    suits, every = Counter(card[1] for card in hole + board), ranks(hole + board)
    outs = [r for r in range(2, 15) if top_of_straight([*every, r]) > top_of_straight([*ranks(board), r])]
    is_open = len(board) < 5
    has_draw = is_open and any(suits[card[1]] == 4 for card in hole)
    return made(hole, board), has_draw, len(outs) if is_open and not top_of_straight(every) else 0


def some_cards(random):
    """A few ranks or suits make paired boards, and boards that play, common."""
    kept = random.choice(["AKQ", "2345", "A23456", "789TJQ", "h", "hs", naive.VALUES])
    return [card for card in naive.DECK if card[0] in kept or card[1] in kept]


def test_random_deals():
    random, seen = Random(1), Counter()
    for _ in range(3000):
        cards = random.sample(some_cards(random), random.randint(5, 7))
        name, *draws = (word(Deal(hole=cards[:2], board=cards[2:])) for word in WORDS)
        assert (name.name, *draws) == meaning(cards[:2], cards[2:]), cards
        seen[name] += 1
    assert seen.keys() == set(poker.Made)


@pytest.mark.parametrize("board", ["Kh Kd 5c", "5c 6d 7h 8h", "9s 9h 9d 9c", "Kh 9h 7h 5h 3h", "8s 8h 8d Qc Qs"])
def test_every_hole_on_a_board(board):
    holes = combinations([card for card in naive.DECK if card not in board], 2)
    table = deal(hole=2, board=board).group_by(*WORDS).count()
    assert {(name.name, *draws): n for (name, *draws), n in table.items()} == Counter(
        meaning(list(hole), board.split()) for hole in holes
    )


def test_a_table_is_in_order_of_strength():
    table = deal(hole="8h 7h", board=3).group_by(poker.HOLDEM.made).count()
    assert [each.name for each in table][:4] == ["NOTHING", "WEAK_PAIR", "SECOND_PAIR", "TOP_PAIR"]
    assert "second pair" in repr(table) and pickle.loads(pickle.dumps(table)) == table


@pytest.mark.parametrize("slip, advice", [
    (lambda: poker.HOLDEM.made == poker.FLUSH, "poker.Made.FLUSH"),
    (lambda: poker.HOLDEM.made >= "top pair", "poker.Made.TOP_PAIR"),
    (lambda: poker.Made.FLUSH == poker.FLUSH, "poker.Made.FLUSH"),
    (lambda: poker.OMAHA.made, "Only poker.HOLDEM"),
    (lambda: poker.HOLDEM.under(poker.SHORT_DECK).straight_outs, "Only poker.HOLDEM"),
    (lambda: deal(hole=2, flop=3).count(poker.HOLDEM.flush_draw), "`board`"),
    (lambda: deal(hole=2, board=2).count(poker.HOLDEM.flush_draw), "3 to 5"),
    (lambda: poker.equity(["AKs", "QQ"]).by_hand(2), "no player 2"),
    (lambda: poker.equity(["As Ks Qs Js Ts 2d 3d", "random"], game=poker.STUD).by_hand(1), "too many hands"),
])  # fmt: skip
def test_a_slip_is_named(slip, advice):
    with pytest.raises(HandQueryError, match=advice):
        slip()


OMAHAS = [["As 2s Kh Kd", "Ah 2h 3c Qd", "Ad 2d Ks Kc"], ["Ac 3d Qh Qs", "9s 8s 7d 6d"]]
STUDS = [["As 2s 3s 4d 9h", "Ks Kd 5c 6c 7h"], ["Ah 2s 5d 8d 8c", "Qs Qd Qh 3c 4c"]]


@pytest.mark.parametrize("players, options", [
    (["AKs, 77:0.25", "QQ+, AQs:0.5"], {}),
    (["AKs, T9s", "99, AdQd", "Jh Jc", "KQs:0.3"], {"board": "Td 9d 5c"}),
    (["AhKh, QsQd", "Ac Qc"], {"board": "Td 9d 5c 2h"}),
    (["A6s", "KK"], {"game": poker.HOLDEM.under(poker.SHORT_DECK), "dead": "Ks"}),
    (OMAHAS, {"game": poker.OMAHA8}),
    (OMAHAS, {"game": poker.OMAHA8, "board": "4c 5d Jh"}),
    (STUDS, {"game": poker.STUD8}),
    (STUDS, {"game": poker.RAZZ}),
    ([[f"{hand} {card}" for hand in own] for own, card in zip(STUDS, ["Jd", "Th"], strict=True)], {"game": poker.STUD}),
])  # fmt: skip
def test_each_hand_has_the_share_that_it_has_alone(players, options):
    result = poker.equity(players, **options)
    for seat in range(len(players)):
        table = result.by_hand(seat)
        assert list(table.values()) == sorted(table.values(), reverse=True)
        for hand in Random(seat).sample(list(table), min(3, len(table))):
            assert table[hand] == poker.equity([*players[:seat], hand, *players[seat + 1 :]], **options).shares[seat]


def test_a_hand_that_no_deal_has_is_left_out():
    table = poker.equity({"me": "AsKs, QhQd", "you": "AsAh, AsAd"}, "2c 3c 7d 8h 9s").by_hand("me")
    assert dict(table) == {Hand("Qh Qd"): 0}


def test_a_random_player_has_every_hand():
    result = poker.equity(["As Ah", "random"], "Td 9d 5c 2h")
    assert len(table := result.by_hand(1)) == 1035 and sum(table.values()) / Fraction(1035) == result.shares[1]


def test_estimates_hand_by_hand():
    players, board = ["AKs, 99:0.5", "QQ, AQs", "random"], "Td 9d 5c"
    exact = poker.equity(players, board).by_hand()
    alone, shared = (poker.equity(players, board, trials=60_000, seed=1, workers=n).by_hand() for n in (1, 2))
    assert alone.keys() == exact.keys() and sum(each.trials for each in alone.values()) == 60_000
    assert all(abs(alone[hand].value - share) < 0.03 for hand, share in exact.items())
    assert [each.value for each in alone.values()] == [each.value for each in shared.values()]


def test_the_grid_shows_each_class_over_its_deals():
    players, board = ["AKs, 22", "QQ, AQs"], "Td 9d 5c 2h"
    texts = [each.get_text() for each in poker.equity(players, board).by_hand().plot().texts]
    assert len(texts) == 169 and f"AKs\n{100 * float(poker.equity(['AKs', players[1]], board).shares[0]):.0f}" in texts
