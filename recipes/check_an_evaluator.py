"""Is my own poker evaluator right? Count its answers over every hand. Usage: check_an_evaluator.py [5|7]

The evaluator treats the suits alike, so one hand of each class will do: 6,009,159 calls for all 133,784,560 hands of
seven cards. That takes a minute or two on one core, and five cards take seconds.
"""

from argparse import ArgumentParser

from handquery import Hand, hands

PUBLISHED = {  # from high card to straight flush
    5: [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40],
    7: [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584],
}
STRAIGHTS = [set(range(low, low + 5)) for low in range(2, 11)] + [{14, 2, 3, 4, 5}]


def has_straight(ranks: set[int]) -> bool:
    return len(ranks) >= 5 and any(straight <= ranks for straight in STRAIGHTS)


def my_category(hand: Hand) -> int:
    """Put your own evaluator here."""
    ranks, suits = [card.rank for card in hand], [card.suit for card in hand]
    first, second, *_ = sorted(map(ranks.count, set(ranks)), reverse=True)
    longest = max(suits, key=suits.count)
    suited = {card.rank for card in hand if card.suit == longest}
    holds = [True, first == 2, second == 2, first == 3, has_straight(set(ranks)), len(suited) >= 5]
    holds += [first == 3 and second >= 2, first == 4, has_straight(suited)]
    return max(category for category, is_held in enumerate(holds) if is_held)


parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, choices=PUBLISHED, default=5)
size = parser.parse_args().size

table = hands(size).up_to_suits().group_by(my_category).count()
print(table)
assert list(table.values()) == PUBLISHED[size]
print("That is the published table.")
