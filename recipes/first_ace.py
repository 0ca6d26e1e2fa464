"""Turn over a shuffled deck. How long is the wait for an ace, for a pair, and for every suit?"""

from fractions import Fraction
from math import comb

from handquery import ACE, count, distinct, hands, has, most, until

conditions = {"an ace": has(ACE), "a pair": most("rank") == 2, "every suit": distinct("suit") == 4}
means = {name: hands(until(condition)).mean(count()) for name, condition in conditions.items()}
for name, mean in means.items():
    print(f"The mean wait for {name} is {mean:.3f} cards ({mean}).")

first_ace = hands(until(has(ACE))).group_by(count().named("card")).probability()
for position in 1, 2, 3, 10, 20, 30, 49:
    print(f"The first ace is card {position:2}: {first_ace[position]}")

# The other three aces lie after it. The four aces cut the other 48 cards into five stretches, alike on average.
assert all(chance == Fraction(comb(52 - position, 3), comb(52, 4)) for position, chance in first_ace.items())
assert means["an ace"] == Fraction(48, 5) + 1
# A mean wait is the sum of the chances of still waiting after each number of cards.
assert means["a pair"] == sum(Fraction(comb(13, n) * 4**n, comb(52, n)) for n in range(14))
assert means["every suit"] == sum((-1) ** (k + 1) * comb(4, k) * Fraction(53, 13 * k + 1) for k in range(1, 5))
