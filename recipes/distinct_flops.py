"""Which flops are really different, and how often does each come? Usage: distinct_flops.py [--out FILE]"""

from argparse import ArgumentParser
from collections import Counter
from math import comb

from handquery import hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("--out", metavar="FILE", help="save every flop with its weight as CSV")
path = parser.parse_args().out

weights = hands(3).up_to_suits().group_by(lambda flop: flop).count()
print(f"{len(weights):,} flops stand for all {weights.total:,}.")
example = {weight: flop for flop, weight in weights.items()}
for weight, flops in sorted(Counter(weights.values()).items()):
    print(f"{flops:5,} stand for {weight:2} each, as {example[weight]} does.")
if path:
    weights.to_csv(path)

# Three ranks are in one suit, in two (three ways) or in three. A pair shares a suit with the third card, or does not.
unpaired, paired = comb(13, 3), 13 * 12
assert Counter(weights.values()) == {4: unpaired + 13, 12: 3 * unpaired + 2 * paired, 24: unpaired}
