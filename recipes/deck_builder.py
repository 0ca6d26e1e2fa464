"""In a deck-building game, how many coins will my fifth turn have?

After two turns the deck is seven Coppers, three Estates and the two Silvers just bought. The third and fourth turns
draw five cards each, and the third buys a Gold. The fifth turn draws the last two cards, and then three from the
discards, which are shuffled.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from typing import Any

from handquery import Deck, piles, total

deck = Deck({"Copper": 7, "Silver": 2, "Estate": 3, "Gold": 0})
coins = total({"Copper": 1, "Silver": 2, "Gold": 3, "Estate": 0}).of("hand")


def turn(t: Any) -> None:
    t.discards += t.hand.draw_all()
    for _ in range(5):
        if not t.deck:
            t.deck += t.discards.draw_all()
        t.hand += t.deck.draw()


def buy_a_gold(t: Any) -> None:
    t.discards += "Gold"


game = piles(deck=deck, hand=[], discards=[]).then(turn).then(buy_a_gold).then(turn, times=2)
fifth = game.group_by(coins.named("coins")).probability()
print(fifth)
print(f"Eight coins or more: {game.probability(coins >= 8):.2%}")

# Only the last two cards of the deck matter. All the others are among the discards.
cards, seen = [1] * 7 + [2] * 2 + [0] * 3, Counter[int]()
for rest in combinations(range(12), 2):
    discards = [3, *(worth for place, worth in enumerate(cards) if place not in rest)]
    seen.update(sum(cards[place] for place in rest) + sum(more) for more in combinations(discards, 3))
assert dict(fifth) == {worth: Fraction(times, seen.total()) for worth, times in seen.items()}
