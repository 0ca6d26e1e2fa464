"""Declarer and dummy lack some trumps. How do those split between the two defenders?"""

from fractions import Fraction
from math import comb

from handquery import Deck, count, deal, maximum

for missing in range(2, 8):
    defenders = deal(Deck({"trump": missing}, size=26), west=13, east=13)
    longer = maximum(count("trump").of("west"), count("trump").of("east"))
    splits = defenders.group_by(longer).probability()
    print(f"{missing} missing:", "   ".join(f"{n}-{missing - n} {chance:6.2%}" for n, chance in splits.items()))

    # West holds the longer part, or East does, unless the split is even.
    for n, chance in splits.items():
        sides = 1 if 2 * n == missing else 2
        assert chance == Fraction(sides * comb(missing, n) * comb(26 - missing, 13 - n), comb(26, 13))
