"""How many hands hold all four suits? Usage: four_suits.py [hand size]"""

from argparse import ArgumentParser
from math import comb

from handquery import distinct, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=5, choices=range(53), metavar="size")
size = parser.parse_args().size

every_suit = hands(size).where(distinct("suit") == 4)
print(f"{hands(size).count():,} hands of {size} cards")
print(f"{every_suit.count():,} hold all four suits: {every_suit.probability()}")

# By inclusion and exclusion over the suits that are missing.
assert every_suit.count() == sum((-1) ** k * comb(4, k) * comb(52 - 13 * k, size) for k in range(5))
