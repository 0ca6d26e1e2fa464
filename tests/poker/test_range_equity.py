"""Equities of seeded random ranges, in every game and by every way, against a plain sum over the deals."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb, prod
from random import Random

import pytest

from handquery import *
from handquery.poker.equities import kinds, planning, studs
from tests.support import naive_poker as naive

SHORT = poker.HOLDEM.under(poker.SHORT_DECK)
# The cards that a player is given, and the plain judges of high and of low.
GAMES = {
    poker.HOLDEM: (2, lambda hole, board: naive.high(hole + board), None),
    SHORT: (2, lambda hole, board: naive.high(hole + board, short=True), None),
    poker.OMAHA: (4, lambda hole, board: max(map(naive.five, naive.omaha_fives(hole, board))), None),
    poker.OMAHA8: (
        4,
        lambda hole, board: max(map(naive.five, naive.omaha_fives(hole, board))),
        lambda hole, board: min(
            filter(naive.is_eight_or_better, map(naive.low_five, naive.omaha_fives(hole, board))), default=None
        ),
    ),
    poker.STUD: (5, lambda hole, _: naive.high(hole), None),
    poker.STUD8: (
        5,
        lambda hole, _: naive.high(hole),
        lambda hole, _: low if naive.is_eight_or_better(low := naive.low(hole)) else None,
    ),
    poker.RAZZ: (5, None, lambda hole, _: naive.low(hole)),
}


def deals(ranges, board, stub, is_stud):
    """Each deal's hands, board and weight."""
    for choice in product(*(each.items() for each in ranges)):
        held = [card for hand, _ in choice for card in hand]
        if len(set(held)) == len(held):
            weight, left = prod(weight for _, weight in choice), [card for card in stub if card not in held]
            if not is_stud:
                for more in combinations(left, 5 - len(board)):
                    yield [hand for hand, _ in choice], (*board, *more), weight
                continue
            for more in product(*(combinations(left, 7 - len(hand)) for hand, _ in choice)):
                if len(set(sum(more, ()))) == sum(map(len, more)):
                    yield [hand + own for (hand, _), own in zip(choice, more, strict=True)], (), weight


def plain_sum(game, ranges, board, stub):
    size, high, low = GAMES[game]
    judges = [(cache(judge), best) for judge, best in ((high, max), (low, min)) if judge]
    total, wins, ties, shares = 0, Counter(), Counter(), Counter()
    for holes, shared, weight in deals(ranges, board, stub, size == 5):
        sides = []
        for judge, best in judges:
            worths = [judge(hole, shared) for hole in holes]
            if qualified := [worth for worth in worths if worth]:
                sides.append([seat for seat, worth in enumerate(worths) if worth == best(qualified)])
        total += weight
        for seat in range(len(holes)):
            share = sum(Fraction(1, len(sides) * len(side)) for side in sides if seat in side)
            wins[seat] += weight * (share == 1)
            ties[seat] += weight * (0 < share < 1)
            shares[seat] += weight * share
    seats = range(len(ranges))
    return total, [wins[s] for s in seats], [ties[s] for s in seats], [shares[s] / (total or 1) for s in seats]


def random_spot(random, game, shown):
    """Few cards are alive, and they are rich in flushes, pairs and lows."""
    size, seats = GAMES[game][0], random.choice([2, 2, 3])
    deck = [card for card in naive.DECK if game is not SHORT or card[0] not in "2345"]
    ranks = random.choice(["A6789", "A2348", "67TJQ"] if game is not SHORT else ["A6789", "9TJQK"])
    needed = 7 * seats + 1 if size == 5 else size * seats + 5 + random.randint(1, 3)
    alive = random.sample([card for card in deck if card[0] in ranks or card[1] == "s"], needed)
    board, stub = alive[:shown], alive[shown:]
    weights = random.choice([[1], [1, Fraction(1, 2), Fraction(2, 7)], [1, Fraction(1, 10**9 + 7)]])
    ranges = []
    for seat in range(seats):
        own = random.randint(5, 7) if size == 5 else size
        home = stub[seat * (7 if size == 5 else size) :][: own + 1]
        hands = [
            home[:own],
            *(random.sample(random.choice([home, stub]), own) for _ in range(random.choice([0, 2, 5]))),
        ]
        ranges.append({tuple(sorted(hand)): random.choice(weights) for hand in hands})
    return ranges, board, stub, [card for card in deck if card not in alive]


def figures(result):
    return result.total, result.wins, result.ties, result.shares


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_ranges_against_a_plain_sum(game, seed, monkeypatch):
    monkeypatch.setattr(planning, "_FEW_MATCHUPS", 10**6 if seed >= 8 else 0)
    monkeypatch.setattr(kinds, "_MATCHUPS_A_PIECE", 1 if seed % 3 else 10**6)
    monkeypatch.setattr(planning, "_MOST_SECONDS", 10**12)
    monkeypatch.setattr(studs, "_SECONDS_A_VISIT", 1 if seed % 2 else 0)
    ranges, board, stub, dead = random_spot(
        Random(f"{game}{seed}"), game, 0 if GAMES[game][0] == 5 else [0, 3, 4, 5][seed % 4]
    )
    players = [poker.Range({Hand(hand): weight for hand, weight in each.items()}) for each in ranges]
    players = [next(iter(each)) if list(each.values()) == [1] and seed % 3 else each for each in players]
    assert figures(poker.equity(players, board, dead=dead, game=game)) == plain_sum(game, ranges, board, stub)


@pytest.mark.parametrize("game", GAMES, ids=repr)
@pytest.mark.slow
def test_a_random_hand_is_every_hand(game):
    size = GAMES[game][0]
    cards = Random(repr(game)).sample(
        [card for card in naive.DECK if card[0] in "A6789" or card in ("2s", "3s") and game is not SHORT], 17
    )
    hand, board, stub = (cards[:7], [], cards[7:]) if size == 5 else (cards[:size], cards[4:7], cards[7:])
    dead = [
        card for card in naive.DECK if card not in hand + board + stub and (game is not SHORT or card[0] not in "2345")
    ]
    every = dict.fromkeys(combinations(stub, 7 if size == 5 else size), 1)
    result = poker.equity([hand, "random"], board, dead=dead, game=game)
    assert figures(result) == plain_sum(game, [{tuple(hand): 1}, every], board, stub)


def test_wide_ranges_are_the_sum_of_their_hands():
    ours, theirs = poker.Range("AKs, 77, T9o:0.5"), poker.Range("AQ, 98s, 7h7d")
    wins = sum(a * b * poker.equity([x, y]).wins[0] for x, a in ours.items() for y, b in theirs.without(x).items())
    assert poker.equity([ours, theirs]).wins[0] == wins


def test_the_deals_of_aces_against_any_hand():
    result = poker.equity(["As Ah", "random"])
    assert result.total == comb(50, 2) * comb(48, 5) and f"{result.shares[0]:.1%}" == "85.2%"  # as any chart has it


def test_workers_give_the_same_answers():
    players = ["QQ+, AK", "22+, A2s+, KTo+", "random"]
    assert figures(poker.equity(players, "Td 9d 5c 2h", workers=2)) == figures(poker.equity(players, "Td 9d 5c 2h"))
    estimates = [poker.equity(players, game=SHORT, trials=50_000, seed=1, workers=n).shares for n in (1, 2)]
    assert estimates[0] == estimates[1]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_an_estimate_lies_near_the_exact_share(game):
    ranges, board, _, dead = random_spot(Random(f"{game} sampled"), game, 0)
    players = [poker.Range({Hand(hand): weight for hand, weight in each.items()}) for each in ranges]
    exact, sampled = (
        poker.equity(players, board, dead=dead, game=game, **how) for how in ({}, {"trials": 40_000, "seed": 1})
    )
    assert all(abs(guess.value - share) < 0.01 for guess, share in zip(sampled.shares, exact.shares, strict=True))
    assert "estimate from 40,000 trials" in repr(sampled) and "estimate" not in repr(exact)


def test_sampled_hands_are_uniform_over_the_deals_that_do_not_clash(monkeypatch):
    """Of the three deals, the aces are in one. Drawing only the second player again would give them half."""
    monkeypatch.setattr("handquery.poker.equities.trials._LARGEST_GROUP", 1)
    share = poker.equity(["AsAh, 3c2d", "AsKd, KhKc"], "Qc Qd 8h 7s 4h", trials=30_000, seed=1).shares[0]
    assert share.low < Fraction(1, 3) < share.high


@pytest.mark.parametrize(
    ("players", "changes", "error", "advice"),
    [
        (["As Ah", *["random"] * 5], {}, TooLargeError, "trials="),
        (["random", "random"], {"game": poker.OMAHA}, TooLargeError, "trials="),
        (["As Ah 2c", "random"], {"game": poker.STUD}, TooLargeError, "trials="),
        (["AA", "AA", "AA"], {}, QueryError, "shares a card"),
        (["AA", "AA", "AA"], {"trials": 10}, QueryError, "shares a card"),
        (["AA", "KK"], {"trials": 10**12}, QueryError, "at most 10,000,000,000"),
        (["As Ah", "AA"], {"dead": "Ad"}, QueryError, "seat 1"),
        (["As Ah", "T9s+"], {}, CardError, "seat 1.*AKs-T9s"),
        (["As Ah", "Ks 1h"], {}, CardError, "1h.*not a card"),
        (["As Ah Kd Kc", "QQ"], {"game": poker.OMAHA}, CardError, "2 cards"),
        (["As Ah", "Ks 2h"], {"game": SHORT}, CardError, "start at SIX"),
        (["As Ah", Hand("Ks Kh", Deck.standard(RANKS[4:]))], {}, QueryError, "under"),
        (["As Ah", hands(2, Deck.standard(RANKS[4:]))], {}, QueryError, "under"),
        (["random"] * 8, {"game": poker.STUD, "trials": 10}, CardError, "56 must be dealt"),
    ],
)
def test_what_has_no_answer(players, changes, error, advice):
    with pytest.raises(error, match=advice):
        poker.equity(players, **changes)


@pytest.mark.parametrize("players", [["AKs", "QQ"], ["AhKh, AsKs", "QcQd"]])
@pytest.mark.slow
def test_ranges_that_treat_suits_alike_where_the_dead_cards_do_not(players):
    ranges = [{tuple(map(str, hand)): 1 for hand in poker.Range(each)} for each in players]
    stub = sorted({card for each in ranges for hand in each for card in hand} | {"2s", "3s", "4s", "7c", "8d", "9h"})
    dead = [str(card) for card in STANDARD if str(card) not in stub]
    found = poker.equity(players, dead=dead)
    assert (found.total, found.wins, found.ties, found.shares) == plain_sum(poker.HOLDEM, ranges, (), stub)


def test_a_table_by_hand_where_a_piece_of_the_work_has_no_deal(monkeypatch):
    monkeypatch.setattr(studs, "_MATCHUPS_A_PIECE", 1)
    monkeypatch.setattr(studs, "_SECONDS_A_VISIT", 0)
    aces, clashing, kings = "As Ah 9c 8d 4s 3h 2c", "Ks Qh 9c 8d 4s 3h 2c", "Ks Kh 9d 8c 4h 3s 2d"
    result = poker.equity([poker.Range([aces, clashing]), poker.Range([kings])], game=poker.STUD)
    assert dict(result.by_hand()) == {Hand(aces): 1}
