"""How many hands are all of one suit? Usage: flushes.py [hand size]"""

from argparse import ArgumentParser
from math import comb

from handquery import distinct, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=5, choices=range(53), metavar="size")
size = parser.parse_args().size

one_suit = hands(size).where(distinct("suit") == 1)
print(f"{one_suit.count():,} hands of {size} cards are of one suit: {one_suit.probability()}")

# Choose the suit, then the cards. Straight flushes are included.
assert one_suit.count() == (4 * comb(13, size) if size else 0)
