"""The three classic LINQ queries over hands, as C# writes them, at any size. Usage: classic_queries.py [hand size]"""

from argparse import ArgumentParser
from math import comb

from handquery import CLUBS, DIAMONDS, FOUR, HEARTS, SPADES, SUITS, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=13, choices=range(3, 53), metavar="size")
size = parser.parse_args().size

# from hand in hands let suits = hand.Select(c => c.Suit) where suits.Contains(Clubs) && ... select hand
all_four_suits = (
    hands(size)
    .select(lambda hand: [card.suit for card in hand])
    .where(lambda suits: CLUBS in suits and DIAMONDS in suits and HEARTS in suits and SPADES in suits)
    .count()
)

# hands.Count(hand => Suits.Any(suit => hand.All(c => c.Suit == suit)))
one_suit = hands(size).count(lambda hand: any(all(card.suit == suit for card in hand) for suit in SUITS))

# hands.Count(hand => hand.Count(c => c.Rank == Four) == 3)
three_fours = hands(size).count(lambda hand: sum(card.rank == FOUR for card in hand) == 3)

print(f"Of {hands(size).count():,} hands of {size} cards,")
print(f"{all_four_suits:,} hold all four suits, {one_suit:,} are of one suit, and {three_fours:,} hold three fours.")

assert all_four_suits == sum((-1) ** k * comb(4, k) * comb(52 - 13 * k, size) for k in range(5))
assert one_suit == 4 * comb(13, size)
assert three_fours == 4 * comb(48, size - 3)
