"""From a six-deck shoe: how often is a blackjack dealt, and is insurance worth taking?"""

from fractions import Fraction
from math import comb

from handquery import ACE, FACE, RANKS, STANDARD, TEN, deal, hands, has, total, when

shoe, tens = STANDARD * 6, TEN | FACE
blackjack = hands(2, shoe).probability(has(ACE, tens))
print("A blackjack:", blackjack)

hard = total({ACE: 1, tens: 10} | {rank: int(rank) for rank in RANKS if rank < TEN})
points = when(has(ACE), hard + 10, hard).named("points")
print(hands(2, shoe).group_by(points).count())

# Insurance pays 2 to 1, so it needs a ten in the hole one time in three.
insured = deal(shoe, player="Ts 9h", up="Ad", hole=1).probability(has(tens).of("hole"))
print("\nA ten under the dealer's ace, against T-9:", insured)
print(f"Each unit of insurance loses {float(1 - 3 * insured):.3f}.")

assert blackjack == Fraction(24 * 96, comb(312, 2))
assert insured == Fraction(95, 309)
