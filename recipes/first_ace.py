"""Turn over a shuffled deck. Where does the first ace fall?"""

from fractions import Fraction
from math import comb

from handquery import ACE, Probability, deal, has


def first_at(position: int) -> Probability:
    """A deal has no order within a part, so the card in question is a part of its own."""
    return deal(before=position - 1, card=1).probability(~has(ACE).of("before"), has(ACE).of("card"))


chances = {position: first_at(position) for position in range(1, 50)}
for position in 1, 2, 3, 10, 20, 30, 49:
    print(f"card {position:2}: {chances[position]}")
mean = sum(position * chance for position, chance in chances.items())
print(f"The likeliest place is card {max(chances, key=chances.__getitem__)}, and the mean is {mean}.")

# The other three aces lie after it. The four aces cut the other 48 cards into five stretches, alike on average.
assert all(chance == Fraction(comb(52 - position, 3), comb(52, 4)) for position, chance in chances.items())
assert mean == Fraction(48, 5) + 1
