"""How often does an Omaha hi/lo hand scoop against an unknown one? Usage: omaha_scoop.py [hand] [board]"""

from argparse import ArgumentParser

from handquery import STANDARD, HandQueryError, Probability, deal, poker

parser = ArgumentParser(description=__doc__)
parser.add_argument("hand", nargs="?", default="Ah 2h Kc 3d")
parser.add_argument("board", nargs="?", default="4h 7c Kh 9s", help="three to five cards")
options = parser.parse_args()
try:
    result = poker.equity({"you": options.hand, "them": "random"}, options.board, game=poker.OMAHA8)
except HandQueryError as error:
    parser.error(str(error))

scoops = Probability(result.wins["you"], result.total)
print(result)
print(f"You scoop {scoops:.2%} of the time, and are scooped {result.wins['them'] / result.total:.2%}.")

# Settling some showdowns one by one gives nearly the same.
rest = STANDARD.without(options.hand).without(options.board)
shown = len(STANDARD) - len(rest) - len(STANDARD.only(options.hand))
sampled = (
    deal(rest, them=len(STANDARD.only(options.hand)), more=5 - shown)
    .where(
        lambda d: (
            poker.showdown([options.hand, str(d.them)], f"{options.board} {d.more}", game=poker.OMAHA8).shares[0] == 1
        )
    )
    .estimate(2_000, seed=1)
)
assert abs(sampled.value - scoops) <= sampled.high - sampled.low
