"""How does a hold'em range hit a flop, and how does each of its hands fare against another range?"""

from argparse import ArgumentParser
from collections import Counter

from handquery import Deal, HandQueryError, deal, poker

parser = ArgumentParser(description=__doc__)
parser.add_argument("range", nargs="?", default="22+, A2s+, KTs+, QTs+, JTs, T9s, 98s, 87s, ATo+, KQo")
parser.add_argument("flop", nargs="?", default="Kh 8h 7c")
parser.add_argument("--against", default="77+, ATs+, KQs, AQo+", help="the other player's range")
parser.add_argument("--plot", metavar="FILE", help="save the grid of equities")
arguments = parser.parse_args()

made, flush_draw, outs = poker.HOLDEM.made, poker.HOLDEM.flush_draw, poker.HOLDEM.straight_outs
try:
    held = deal(hole=2, board=arguments.flop).given(poker.holds(arguments.range).of("hole"))
    table = held.group_by(made).count()
    equity = poker.equity([arguments.range, arguments.against], arguments.flop)
except HandQueryError as error:
    parser.error(str(error))

print(table)
print("Top pair or better:", held.probability(made >= poker.Made.TOP_PAIR))
print("A flush draw:", held.probability(flush_draw))
print("An open-ended draw:", held.probability(outs >= 2))
print("A gutshot:", held.probability(outs == 1))
print(f"Against {arguments.against}, the range has {equity.shares[0]:.2%} of the pot.")
by_hand = equity.by_hand()
if arguments.plot:
    by_hand.plot().figure.savefig(arguments.plot)

# The same, one combo at a time.
combos = poker.Range(arguments.range).without(arguments.flop)
assert table == Counter(made(Deal(hole=hole, board=arguments.flop)) for hole in combos)
best = next(iter(by_hand))
assert by_hand[best] == poker.equity([best, arguments.against], arguments.flop).shares[0]
