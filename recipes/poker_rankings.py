"""How many poker hands are there, how many of each rank, and do those add up?"""

from argparse import ArgumentParser
from collections import Counter
from math import comb

from handquery import hands, poker

parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=5, choices=range(53), metavar="size")
parser.add_argument("--one-by-one", action="store_true", help="also classify every hand, which takes a while")
arguments = parser.parse_args()
size = arguments.size

print(f"There are {hands(size).count():,} hands of {size} cards.")

# There are two customary lists of ten. They differ in which rank stands at the top.
with_royal = hands(size).group_by(poker.Rules(size=5).category).count()
without_royal = hands(size).group_by(poker.Rules(size=5, royal=False).category).count()
for table, left_out in (without_royal, poker.ROYAL_FLUSH), (with_royal, poker.FIVE_OF_A_KIND):
    print()
    for category in reversed(poker.Category):
        if category is not left_out:
            print(f"{category:16}{table[category]:>22,}")
    print(f"{'total':16}{table.total:>22,}")

assert with_royal.total == without_royal.total == comb(52, size)
print(f"\nBoth lists add up to C(52, {size}).")

if size == 5:
    runs, unconnected = 10, comb(13, 5) - 10
    formulas = {
        poker.ROYAL_FLUSH: 4,
        poker.STRAIGHT_FLUSH: (runs - 1) * 4,
        poker.FOUR_OF_A_KIND: 13 * 48,
        poker.FULL_HOUSE: 13 * comb(4, 3) * 12 * comb(4, 2),
        poker.FLUSH: unconnected * 4,
        poker.STRAIGHT: runs * (4**5 - 4),
        poker.THREE_OF_A_KIND: 13 * comb(4, 3) * comb(12, 2) * 4**2,
        poker.TWO_PAIR: comb(13, 2) * comb(4, 2) ** 2 * 44,
        poker.ONE_PAIR: 13 * comb(4, 2) * comb(12, 3) * 4**3,
        poker.HIGH_CARD: unconnected * (4**5 - 4),
    }
    assert with_royal == formulas
    print("The binomial formulas agree.")

if arguments.one_by_one:
    if with_royal.total > 200_000_000:
        parser.exit(1, "That is too many hands to classify one by one. Try 7 cards or fewer.\n")
    assert with_royal == Counter(map(poker.category, hands(size)))
    print("Classifying the hands one by one agrees.")
