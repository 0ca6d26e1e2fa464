"""How often does A-2-x-x make a low in Omaha hi/lo, and how often does the board pair its ace or deuce?"""

from math import comb

from handquery import ACE, TWO, deal, has, poker

boards = deal(hole="As 2d Kh Qc", board=5)
makes_low = poker.OMAHA8.has_low
counterfeited = has(ACE | TWO).of("board")

print("With A-2 and two high cards, by the river:")
print("a low:                   ", boards.probability(makes_low))
print("the ace or deuce paired: ", boards.probability(counterfeited))
print("a low, and not paired:   ", boards.probability(makes_low, ~counterfeited))
print("a low in spite of a pair:", boards.given(counterfeited).probability(makes_low))


# Both hole cards must play, so the board needs three of the six ranks from 3 to 8. `exactly(k)` counts the boards
# that show k given ranks of those and no other, by inclusion and exclusion. The other 24 cards are free.
def exactly(k: int) -> int:
    return sum((-1) ** j * comb(k, j) * comb(24 + 4 * (k - j), 5) for j in range(k + 1))


assert boards.count(makes_low) == sum(comb(6, k) * exactly(k) for k in (3, 4, 5))
assert boards.count(counterfeited) == comb(48, 5) - comb(42, 5)
