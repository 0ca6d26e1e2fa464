"""In a deck-building game, how many coins will my fifth turn have?

After two turns the deck is seven Coppers, three Estates and the two Silvers just bought. The third and fourth turns
draw five cards each, and the third buys a Gold. The fifth turn draws the last two cards, and then three from the
discards, which are shuffled.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations

from handquery import Deck, deal, reshuffled, total

COINS = {"Copper": 1, "Silver": 2, "Gold": 3, "Estate": 0}
deck, coins = Deck({"Copper": 7, "Silver": 2, "Estate": 3, "Gold": 1}), total(COINS)

# The Gold is a known part, so it is out of the deck until the reshuffle.
game = deal(deck, bought="Gold", third=5, fourth=5, rest=2, more=reshuffled(3, "bought", "third", "fourth"))
fifth = game.group_by(coins.of("rest", "more").named("coins")).probability()
print(fifth)
print(f"Eight coins or more: {game.probability(coins.of('rest', 'more') >= 8):.2%}")

# Only the last two cards of the deck matter. All the others are among the discards.
cards, seen = [1] * 7 + [2] * 2 + [0] * 3, Counter[int]()
for rest in combinations(range(12), 2):
    discards = [3, *(worth for place, worth in enumerate(cards) if place not in rest)]
    seen.update(sum(cards[place] for place in rest) + sum(more) for more in combinations(discards, 3))
assert dict(fifth) == {worth: Fraction(times, seen.total()) for worth, times in seen.items()}
