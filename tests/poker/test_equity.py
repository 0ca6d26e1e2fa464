from collections import Counter
from functools import cache
from itertools import combinations, product
from math import comb
from random import Random

import pytest

from handquery import *
from tests.support import naive_poker as naive


@pytest.mark.parametrize("seed", range(18))
def test_equity_is_the_showdown_of_every_runout(seed):
    random = Random(seed)
    game, hole = [(poker.HOLDEM, 2), (poker.OMAHA, 5), (poker.OMAHA8, 4)][seed % 3]
    seats, shown = random.randint(2, 10 if hole == 2 else 6), [3, 3, 0, 0, 4, 5][seed // 3]
    cards = random.sample(naive.DECK, 52)
    players, rest = [cards[i * hole : (i + 1) * hole] for i in range(seats)], cards[seats * hole :]
    if not shown:  # most of the deck is dead, and what is left is rich in flushes
        rest.sort(key=lambda card: card[1] != "s")
    board, stub, dead = rest[:shown], rest[shown : 28 if shown else 11], rest[28 if shown else 11 :]
    shares = [poker.showdown(players, [*board, *r], game=game).shares for r in combinations(stub, 5 - shown)]
    result = poker.equity(players, board, dead=dead, game=game)
    assert result.total == len(shares)
    for seat, won in enumerate(zip(*shares, strict=True)):
        assert (result.wins[seat], result.ties[seat]) == (won.count(1), sum(0 < share < 1 for share in won))
        assert result.shares[seat] == sum(won) / len(won)


@pytest.mark.slow
def test_a_match_up_over_all_its_boards():
    holes = {"suited": ["Ah", "Kh"], "pair": ["Qs", "Qd"]}
    stub = [card for card in naive.DECK if card not in holes["suited"] + holes["pair"]]
    suited, pair = (naive.highs_on_every_board(hole, stub) for hole in holes.values())
    result = poker.equity(holes)
    assert result.total == comb(48, 5)
    assert (result.wins["suited"], result.ties["pair"]) == ((suited > pair).sum(), (suited == pair).sum())


@pytest.mark.parametrize(
    "changes",
    [{"board": "2c 3c"}, {"dead": "As"}, {"game": poker.STUD}, {"game": poker.OMAHA}, {"players": ["As Ks", None]}],
)
def test_impossible_equities(changes):
    with pytest.raises(HandQueryError):
        poker.equity(**{"players": ["As Ks", "Qh Qd"]} | changes)


@pytest.mark.parametrize(("hole", "board"), [(4, 5), (4, 3), (5, 4), (6, 5)] * 4)
def test_omaha_expressions_agree_with_the_naive_evaluator(hole, board, request):
    random = Random(request.node.name)
    near = [card for card in naive.DECK if card[0] in "A2345" or card[1] == "s"]
    cards = random.sample(near, hole + 10)
    fives = [naive.omaha_fives(cards[:hole], shared) for shared in combinations(cards[hole:], board)]
    deals = deal(Deck(Hand(cards)), hole=cards[:hole], board=board)
    assert deals.group_by(poker.OMAHA.category.map(str)).count() == Counter(max(map(naive.five, f))[2] for f in fives)
    assert deals.count(poker.OMAHA8.has_low) == sum(
        naive.is_eight_or_better(min(map(naive.low_five, f))) for f in fives
    )


def test_omaha_royals_over_every_hole_and_board():
    # A suit, which two of its five are in the hole, then two more cards for the hole and two for the board.
    royals = 4 * comb(5, 2) * comb(47, 2) * comb(45, 2)
    assert deal(hole=4, board=5).group_by(poker.OMAHA.category).count()[poker.ROYAL_FLUSH] == royals


@pytest.mark.slow
def test_omaha_lows_over_every_hole_and_board():
    ways = Counter({((), ()): 1})  # the low ranks dealt to the hole and to the board
    for rank in range(8):
        before, ways = ways, Counter()
        for ((hole, board), times), h, b in product(before.items(), range(5), range(5)):
            if h + b <= 4 and len(hole) + h <= 4 and len(board) + b <= 5:
                ways[hole + (rank,) * h, board + (rank,) * b] += times * comb(4, h) * comb(4 - h, b)
    has_low = cache(lambda hole, board: any(len(set(five)) == 5 for five in naive.omaha_fives(hole, board)))
    lows = sum(
        times * comb(20, 4 - len(hole)) * comb(16 + len(hole), 5 - len(board))
        for (hole, board), times in ways.items()
        if len(set(hole + board)) > 4 and has_low(tuple(set(hole)), tuple(set(board)))
    )
    assert deal(hole=4, board=5).count(poker.OMAHA8.has_low) == lows


def test_a_game_refuses_another_games_cards():
    with pytest.raises(QueryError, match="hole=2"):
        deal(hole=4, board=5).group_by(poker.HOLDEM.category).count()
    with pytest.raises(CardError, match="one standard deck"):
        deal(Deck.standard(jokers=1), hole=4, board=5).count(poker.OMAHA8.has_low)
