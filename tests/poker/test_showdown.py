from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *
from tests.support import naive_poker as naive

# The game, its hole cards, its board, whether it is Omaha, whether it plays high, and which lows count.
GAMES = [
    (poker.HOLDEM, 2, 5, False, True, None),
    (poker.OMAHA, 4, 5, True, True, None),
    (poker.OMAHA, 6, 5, True, True, None),
    (poker.OMAHA8, 4, 5, True, True, "eight"),
    (poker.OMAHA8, 4, 5, True, True, "eight"),
    (poker.OMAHA8, 5, 5, True, True, "eight"),
    (poker.STUD, 7, 0, False, True, None),
    (poker.STUD8, 7, 0, False, True, "eight"),
    (poker.RAZZ, 7, 0, False, False, "any"),
]
TIGHT = [card for card in naive.DECK if card[0] in "A23456K9"]  # so that ties and lows are common


@st.composite
def tables(draw):
    game, hole, board, *terms = draw(st.sampled_from(GAMES))
    cards = list(draw(st.sampled_from([TIGHT, naive.DECK])))
    Random(draw(st.integers(0, 10**9))).shuffle(cards)
    seats = draw(st.integers(2, min(10, (len(cards) - board) // hole)))
    players = [cards[board + i * hole : board + (i + 1) * hole] for i in range(seats)]
    bets = draw(st.lists(st.sampled_from([0, 1, 7, 10, 33, 33, 50]), min_size=seats, max_size=seats))
    folded = draw(st.lists(st.integers(0, seats - 1), max_size=seats - 1, unique=True))
    return game, terms, players, cards[:board], bets, folded


def winners(terms, players, board, seats):
    is_omaha, plays_high, lows = terms
    fives = {
        s: naive.omaha_fives(players[s], board) if is_omaha else list(combinations(players[s] + board, 5))
        for s in seats
    }
    high = {s: max(map(naive.five, fives[s])) for s in seats if plays_high}
    low = {s: min(map(naive.low_five, fives[s])) for s in seats if lows}
    low = {s: value for s, value in low.items() if lows == "any" or naive.is_eight_or_better(value)}
    return [s for s in high if high[s] == max(high.values())], [s for s in low if low[s] == min(low.values())]


def payouts(terms, players, board, bets, live):
    """Chip by chip: each belongs to the pot of the live players who reached it."""
    pots, paid = Counter(), [0] * len(bets)
    for chip in range(1, max(bets) + 1):
        reached = [seat for seat, bet in enumerate(bets) if bet >= chip]
        level = min(chip, max(bets[seat] for seat in live))
        pots[tuple(seat for seat in live if bets[seat] >= level)] += len(reached)
    for seats, chips in pots.items():
        high, low = winners(terms, players, board, seats)
        split = high and low and high != low
        for side, half in [(high, chips - chips // 2), (low, chips // 2)] if split else [(high or low, chips)]:
            for chip in range(half):
                paid[side[chip % len(side)]] += 1
    return paid


@given(tables())
def test_winners_and_shares(table):
    game, terms, players, board, *_ = table
    result = poker.showdown(players, board, game=game)
    sides = winners(terms, players, board, range(len(players)))
    assert (result.high_winners, result.low_winners) == sides
    halves = [side for side in sides if side]
    expected = [sum(Fraction(seat in side, len(halves) * len(side)) for side in halves) for seat in range(len(players))]
    assert result.shares == expected and sum(result.shares) == 1


@given(tables())
def test_chips(table):
    game, terms, players, board, bets, folded = table
    result = poker.showdown(players, board, game=game, bets=bets, folded=folded)
    live = [seat for seat in range(len(players)) if seat not in folded]
    assert result.payouts == payouts(terms, players, board, bets, live)
    assert (sum(result.payouts), sum(result.shares)) == (sum(bets), 1)
    assert str(result).count("folded") == len(folded) and "<table>" in result._repr_html_()


@given(tables())
def test_suits_change_nothing_and_seats_only_odd_chips(table):
    game, _, players, board, bets, _ = table
    result = poker.showdown(players, board, game=game, bets=bets)
    board, *players = ([rank + "dhsc"["cdhs".index(suit)] for rank, suit in cards] for cards in [board, *players])
    assert poker.showdown(players, board, game=game, bets=bets).payouts == result.payouts
    turned = poker.showdown(players[::-1], board, game=game, bets=bets[::-1])
    assert turned.shares[::-1] == result.shares
    assert all(abs(a - b) <= 2 * len(result.pots) for a, b in zip(turned.payouts[::-1], result.payouts, strict=True))


def test_a_quartered_pot_is_explained():
    players = {"flush": "Ah Kh Qc Jd", "wheel": "Ac 5d Ks Qs", "other wheel": "Ad 5c Kd Js"}
    lines = str(poker.showdown(players, "Th 9h 4h 2c 3d", game=poker.OMAHA8, pot=800)).splitlines()
    assert lines[2:5] == [
        "flush  Ah Kh Qc Jd  wins 1/2, gets 400",
        "  high  Ah Kh + Th 9h 4h  flush, A-K-T-9-4",
        "  low   none: the hole has only one low rank, and two must play",
    ]
    assert lines[-1] == "Pot of 800: high to flush; low to wheel and other wheel."


def test_a_counterfeited_low_is_the_best_that_is_left():
    assert poker.OMAHA8.low("As 2d Kh Kc", "2s 4h 5d 7c Qs").ranks == (7, 5, 4, 2, 1)
    assert poker.OMAHA8.low("As 2d Kh Kc", "2s 4h 5d Jc Qs") is None


def test_a_steel_wheel_can_lose_the_high():
    result = poker.showdown(["As 2s Kh Kd", "6s 7s Qh Qd"], "3s 4s 5s Jc Td", game=poker.OMAHA8)
    assert (result.high_winners, result.low_winners) == ([1], [0])


def test_the_last_player_wins_without_showing():
    result = poker.showdown({"a": None, "b": None}, game=poker.HOLDEM, bets={"b": 30, "a": 10}, folded=["a"])
    assert (result.payouts, result.high_winners) == ({"a": 0, "b": 40}, ["b"]) and "without showing" in str(result)


def test_names_are_text_in_html():
    players = {"<b>": "As Ks", "x": "Qh Qd"}
    for result in poker.showdown(players, "2c 3d 7h 8s Jc", game=poker.HOLDEM), poker.equity(players):
        assert "<b>" not in result._repr_html_() and "&lt;b&gt;" in result._repr_html_()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pot": -1}, "whole number"),
        ({"pot": 2.5}, "whole number"),
        ({"bets": [1, 1.5]}, "seat 1"),
        ({"bets": [1]}, "each of the 2"),
        ({"pot": 2, "bets": [1, 1]}, "not both"),
        ({"folded": [0, 1]}, "Everyone"),
        ({"folded": [2]}, "no player 2"),
        ({"board": "4c 5c 6d"}, "3 cards"),
        ({"board": "As 5c 6d 9h Ks"}, "seat 0 and the board"),
        ({"players": {"Ann": "As 2s Kh 3h", "Bo": "As Qd Jc Td"}}, "Ann and Bo"),
        ({"players": ["As 2s Kh", "Qc Qd Jc Td"]}, "3 cards"),
        ({"players": ["As 2s Kh 3h 3d", "Qc Qd Jc Td"]}, "same number"),
        ({"players": [None, "Qc Qd Jc Td"]}, "0 cards"),
        ({"players": ["As 2s Kh 3h"]}, "2 to 10"),
        ({"game": "omaha"}, "poker.HOLDEM"),
    ],
)
def test_impossible_showdowns(changes, cause):
    good = {"players": ["As 2s Kh 3h", "Qc Qd Jc Td"], "board": "4c 5c 6d 9h Ks", "game": poker.OMAHA8}
    with pytest.raises(HandQueryError, match=cause):
        poker.showdown(**good | changes)


def test_a_showdown_under_other_rules():
    players, board = ["As 6h", "7d 7s", "Kd Qd"], "7c 8d 9s Jd 6c"
    trips_high, straight_high = (poker.HOLDEM.under(rules) for rules in (poker.SHORT_DECK, poker.SHORT_DECK_WSOP))
    assert poker.showdown(players, board, game=trips_high).high_winners == [1]
    assert "straight, nine high" in repr(
        won := poker.showdown(players, board, game=straight_high)
    ) and won.high_winners == [0]
    with pytest.raises(QueryError, match="under"):
        poker.showdown(players, Hand(board, Deck.standard(RANKS[4:])), game=poker.HOLDEM)


@pytest.mark.parametrize(
    ("stakes", "payouts"),
    [
        ({"bets": [10, 100, 100]}, [30 + 9, 180, 0]),
        ({"bets": [0, 100, 100]}, [9, 200, 0]),  # all in for the ante
        ({"bets": [50, 100, 20], "folded": [0]}, [0, 50 + 50 + 20 + 9 + 50, 0]),
        ({"pot": 20}, [29, 0, 0]),
        ({}, [9, 0, 0]),
    ],
)
def test_antes_join_the_main_pot(stakes, payouts):
    players = ["Ah Ad", "Kh Kd", "Qh Qd"]
    assert poker.showdown(players, "2c 7s 9h Js 3d", game=poker.HOLDEM, antes=9, **stakes).payouts == payouts
