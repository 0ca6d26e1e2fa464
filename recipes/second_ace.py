"""The second-ace paradox: a bridge player says "I have an ace", or "I have the ace of spades". Is there another?"""

from fractions import Fraction
from math import comb

from handquery import ACE, count, hands, has

another = count(ACE) >= 2
any_ace = hands(13).given(has(ACE)).probability(another)
spade_ace = hands(13).given(has("As")).probability(another)
print('After "I have an ace":           ', any_ace)
print('After "I have the ace of spades":', spade_ace)
print("Naming the suit rules out three in four of the hands with one ace, but only half of those with two.")

none, one = comb(48, 13), 4 * comb(48, 12)
assert any_ace == 1 - Fraction(one, comb(52, 13) - none)
assert spade_ace == 1 - Fraction(comb(48, 12), comb(51, 12))
