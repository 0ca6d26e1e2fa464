"""How does one hold'em range fare against another? Usage: range_against_range.py "QQ+, AK" 77+ --board Td9d5c"""

from argparse import ArgumentParser

from handquery import HandQueryError, poker

parser = ArgumentParser(description=__doc__)
parser.add_argument("ranges", nargs="*", default=["QQ+, AK", "77+, AJs+, KQs, AQo:0.5"])
parser.add_argument("--board", default="")
parser.add_argument("--plot", metavar="FILE", help='save the first grid as a picture; needs pip install ".[plot]"')
options = parser.parse_args()
try:
    ranges = list(map(poker.Range, options.ranges))
    result = poker.equity(ranges, options.board)
except HandQueryError as error:
    parser.error(str(error))


def grid(hands: poker.Range) -> str:
    """Suited hands stand above the diagonal. A star marks a class that is held only in part."""

    def cell(row: int, column: int) -> str:
        name = "AKQJT98765432"[min(row, column)] + "AKQJT98765432"[max(row, column)]
        whole = poker.Range(name := name + ("" if row == column else "s" if row < column else "o"))
        return name if hands & whole == whole else name + "*" if hands & whole else "."

    return "\n".join("".join(f"{cell(row, column):5}" for column in range(13)).rstrip() for row in range(13))


for hands in ranges:
    print(hands, grid(hands), sep="\n", end="\n\n")
print(result)
if options.plot:
    ranges[0].plot().figure.savefig(options.plot)

# Dealing at random gives nearly the same.
sampled = poker.equity(ranges, options.board, trials=100_000, seed=1).shares[0]
assert abs(sampled.value - result.shares[0]) <= sampled.high - sampled.low
