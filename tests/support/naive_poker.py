"""A naive evaluator that shares no code with the product. A card is text such as "As"."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np

VALUES = {letter: value for value, letter in enumerate("23456789TJQKA", 2)}
DECK = [rank + suit for rank in VALUES for suit in "cdhs"]
ORDER = [
    "high card", "one pair", "two pair", "three of a kind", "straight", "flush", "full house", "four of a kind",
    "straight flush", "royal flush", "five of a kind",
]  # fmt: skip
SHORT_ORDER = [*ORDER[:3], "straight", "three of a kind", "full house", "flush", *ORDER[7:]]
SHAPES = {
    (5,): "five of a kind",
    (4, 1): "four of a kind",
    (3, 2): "full house",
    (3, 1, 1): "three of a kind",
    (2, 2, 1): "two pair",
    (2, 1, 1, 1): "one pair",
    (1, 1, 1, 1, 1): "high card",
}


def by_groups(ranks):
    held = Counter(ranks)
    return tuple(sorted(held.values(), reverse=True)), tuple(sorted(ranks, key=lambda r: (held[r], r), reverse=True))


@cache
def of_ranks(ranks, is_suited, short):
    order, lowest = (SHORT_ORDER, 6) if short else (ORDER, 2)
    shape, significant = by_groups(ranks)
    made = [(SHAPES[shape], significant)]
    run = (*ranks[1:], 14) if ranks == (14, *range(lowest + 3, lowest - 1, -1)) else ranks
    is_run = len(shape) == 5 and (run != ranks or ranks[0] - ranks[4] == 4)
    made += [("straight", run)] * is_run + [("flush", ranks)] * is_suited
    made += [("royal flush" if run[0] == 14 else "straight flush", run)] * (is_run and is_suited)
    return max((order.index(name), playing, name) for name, playing in made)


def five(cards, wild=(), short=False):
    """The place in the order, the ranks and the name of five cards. Wild cards try every rank."""
    naturals = [card for card in cards if card not in wild]
    ranks, is_suited = [VALUES[card[0]] for card in naturals], len({card[1] for card in naturals}) <= 1
    guesses = combinations_with_replacement(range(6 if short else 2, 15), 5 - len(ranks))
    return max(of_ranks(tuple(sorted([*ranks, *guess], reverse=True)), is_suited, short) for guess in guesses)


def high(cards, wild=(), short=False):
    return max(five(some, wild, short) for some in combinations(cards, 5))


def low_five(cards):
    """Less is better."""
    return by_groups([1 if card[0] == "A" else VALUES[card[0]] for card in cards])


def low(cards):
    return min(map(low_five, combinations(cards, 5)))


def is_eight_or_better(value):
    return len(value[0]) == 5 and value[1][0] <= 8


def omaha_fives(hole, board):
    return [two + three for two in combinations(hole, 2) for three in combinations(board, 3)]


def highs_on_every_board(hole, stub):
    """A number for the hand's strength on each board of five, in order: by ranks, then suit by suit."""
    boards = np.fromiter(combinations(range(len(stub)), 5), np.dtype((np.int8, 5)))
    best = np.zeros(len(boards), int)
    for suit in "", *"cdhs":
        codes = [sum(8 ** VALUES[card[0]] for card in cards if suit in card) for cards in [hole, *zip(stub)]]
        held, places = np.unique(codes[0] + np.array(codes[1:])[boards].sum(axis=1), return_inverse=True)
        best = np.maximum(best, np.array([_number(code, bool(suit)) for code in held.tolist()])[places])
    return best


def _number(code, is_suited):
    ranks = [rank for rank in range(14, 1, -1) for _ in range(code // 8**rank % 8)]
    place, playing, _ = max((of_ranks(some, is_suited, False) for some in combinations(ranks, 5)), default=(0, (), ""))
    return int.from_bytes(bytes([place, *playing]))
