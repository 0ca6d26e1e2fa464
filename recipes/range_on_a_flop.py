"""How does a hold'em range hit a flop? Usage: range_on_a_flop.py "77+, ATs+, KQs" "Kh 8h 7c" """

from argparse import ArgumentParser
from collections import Counter

from handquery import RANKS, SUITS, Deal, HandQueryError, any_of, count, deal, has, highest, lowest, most, poker, when

parser = ArgumentParser(description=__doc__)
parser.add_argument("range", nargs="?", default="22+, A2s+, KTs+, QTs+, JTs, T9s, 98s, 87s, ATo+, KQo")
parser.add_argument("flop", nargs="?", default="Kh 8h 7c")
options = parser.parse_args()

pocket_pair = most("rank").of("hole") == 2
paired = sum(has(rank).of("hole") & has(rank).of("flop") for rank in RANKS)  # ranks that are in both
top_pair = any_of(has(rank).of("hole") & (highest().of("flop") == rank) for rank in RANKS)
made = when(
    poker.category >= poker.STRAIGHT, "1. a straight or better",
    pocket_pair & (paired == 1), "2. a set",
    (paired == 1) & (poker.category == poker.THREE_OF_A_KIND), "3. trips",
    paired == 2, "4. two pair",
    pocket_pair & (lowest().of("hole") > highest().of("flop")), "5. an overpair",
    top_pair, "6. top pair",
    pocket_pair | (paired == 1), "7. a lower pair",
    "8. no pair",
).named("made hand")  # fmt: skip

flush_draw = any_of((count(suit) == 4) & has(suit).of("hole") for suit in SUITS)
ladder = [RANKS[-1], *RANKS]
straight_draw = any_of(sum(map(has, ladder[low : low + 5])) == 4 for low in range(10))

try:
    held = deal(hole=2, flop=options.flop).given(poker.holds(options.range).of("hole"))
    table = held.group_by(made).count()
except HandQueryError as error:
    parser.error(str(error))
print(table)
print("A flush draw:", held.probability(flush_draw))
print("Four to a straight:", held.probability(straight_draw, poker.category < poker.STRAIGHT))

# The same, one combo at a time.
combos = poker.Range(options.range).without(options.flop)
assert table == Counter(made(Deal(hole=hole, flop=options.flop)) for hole in combos)
