"""Questions in plain Python. They stand in a file, since a function's loops are read from its source."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations
from typing import Any

from handquery import ACE, FOUR, JACK, KING, QUEEN, SUITS, Hand

HONOURS = {JACK: 1, QUEEN: 2, KING: 3, ACE: 4}


def points(hand: Hand) -> int:
    return sum(HONOURS.get(card.rank, 0) for card in hand)


def straight(hand: Hand) -> bool:
    held = {card.rank for card in hand}
    if ACE in held:
        held.add(1)
    return any(all(top - step in held for step in range(5)) for top in range(5, 15))


def each_suit_in_a_list(hand: Hand) -> bool:
    listed = [card.suit for card in hand]
    return all(suit in listed for suit in SUITS)


def twenty(hand: Hand) -> bool:
    lengths = sorted(Counter(card.suit for card in hand).values())
    return points(hand) + sum(lengths[-2:]) >= 20


def middle_rank(hand: Hand) -> int:
    ranks = sorted(card.rank for card in hand)
    return int(ranks[len(ranks) // 2])


def paired(hand: Hand) -> bool:
    before = []
    for card in hand:
        if card.rank in before:
            return True
        before.append(card.rank)
    return False


def blackjack(hand: Hand) -> int:
    hard, has_ace = 0, False
    for card in hand:
        has_ace = has_ace or card.rank == ACE
        hard += 1 if card.rank == ACE else min(card.rank, 10)
    return hard + 10 if has_ace and hard <= 11 else hard


def flush(hand: Hand) -> bool:
    top, *others = hand
    return all(card.suit == top.suit for card in others)


Functions = dict[str, Callable[[Hand], Any]]

CLASSIC: Functions = {
    "all four suits": lambda h: len({c.suit for c in h}) == 4,
    "three fours": lambda h: sum(c.rank == FOUR for c in h) == 3,
    "points": points,
}
ANY_SIZE: Functions = {
    "an ace": lambda h: any(c.rank == ACE for c in h),
    "three fours, by a list": lambda h: len([c for c in h if c.rank == FOUR]) == 3,
    "court cards": lambda h: sum(1 for c in h if JACK <= c.rank <= KING),
    "the pattern of ranks": lambda h: tuple(sorted(Counter(c.rank for c in h).values())),
    "a straight": straight,
    "all four suits, by a list": each_suit_in_a_list,
    "the longest suit": lambda h: Counter(c.suit for c in h).most_common(1)[0][1],
    "the shape": lambda h: str(sorted(sum(c.suit == s for c in h) for s in SUITS)),
    "the rule of twenty": twenty,
}
ONE_ATTRIBUTE: Functions = {
    "the top rank": lambda h: max(h, key=lambda c: c.rank).rank,
    "the middle rank": middle_rank,
    "a pair": paired,
    "pairs, by combinations": lambda h: sum(a.rank == b.rank for a, b in combinations(h, 2)),
    "a blackjack total": blackjack,
    "one suit, by unpacking": flush,
}
