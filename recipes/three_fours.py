"""How many hands hold exactly three fours? Usage: three_fours.py [hand size]"""

from argparse import ArgumentParser
from math import comb

from handquery import FOUR, count, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=5, choices=range(53), metavar="size")
size = parser.parse_args().size

three_fours = hands(size).where(count(FOUR) == 3)
print(f"{three_fours.count():,} hands of {size} cards hold three fours: {three_fours.probability()}")

# Three of the four fours, and the rest from the other 48 cards.
assert three_fours.count() == (comb(4, 3) * comb(48, size - 3) if size >= 3 else 0)
