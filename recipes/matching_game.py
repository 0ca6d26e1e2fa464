"""Call out the cards in order while turning over a shuffled deck. How often is some call right?"""

from fractions import Fraction
from math import comb, factorial, perm

from handquery import RANKS, STANDARD, any_of, has, shuffles

by_card = shuffles().probability(any_of(has(card).at(place) for place, card in enumerate(STANDARD)))
print(f"Calling all 52 cards: {by_card:.4%}")

by_rank = shuffles().probability(any_of(has(rank).at(place) for place, rank in enumerate(RANKS)))
print(f"Calling the thirteen ranks once, as in Treize: {by_rank:.4%}")

four_times = shuffles().probability(any_of(has(RANKS[place % 13]).at(place) for place in range(52)))
print(f"Calling them four times over, as in frustration solitaire: {four_times:.4%}")

# Inclusion and exclusion, over the k calls that are right.
assert by_card == 1 - sum(Fraction((-1) ** k, factorial(k)) for k in range(53))
assert by_rank == 1 - sum(Fraction((-1) ** k * comb(13, k) * 4**k, perm(52, k)) for k in range(14))
