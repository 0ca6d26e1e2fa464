"""In a shuffled deck, is a king next to a queen? And how long is the longest run of red cards?"""

from fractions import Fraction
from math import comb

from handquery import KING, QUEEN, RED, has, most, shuffles, streak, windows

beside = shuffles().probability(windows(2, has(KING, QUEEN)) > 0)
print("A king beside a queen:", beside)
print(f"No two neighbours of one rank: {shuffles().probability(windows(2, most('rank') == 2) == 0):.4%}")

longest = shuffles().group_by(streak(RED)).probability()
print(f"The longest run of red cards is {shuffles().mean(streak(RED)):.2f} on average.")
for length in range(2, 10):
    print(f"{length}: {longest[length]:6.2%}")

# The eight court cards fall in r runs of one rank in so many orders. Each change of rank needs another card between.
orders = {r: 2 * comb(3, (r - 1) // 2) * comb(3, (r - 2) // 2) for r in range(2, 9)}
assert 1 - beside == Fraction(sum(n * comb(52 - (r - 1), 8) for r, n in orders.items()), comb(52, 8) * comb(8, 4))
# The black cards leave 27 gaps, and by inclusion and exclusion none holds more than four red cards.
short = sum((-1) ** k * comb(27, k) * comb(52 - 5 * k, 26) for k in range(6))
assert longest.cumulative()[4] == Fraction(short, comb(52, 26))
