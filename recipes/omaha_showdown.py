"""Who wins an Omaha hi/lo pot, and with which cards? Without arguments, two wheels are quartered."""

from argparse import ArgumentParser
from itertools import combinations

from handquery import Hand, HandQueryError, poker

parser = ArgumentParser(description=__doc__, epilog="Example: omaha_showdown.py As2sKh3h QcQdJcTd --board 4c5c6d9hKs")
parser.add_argument("hands", nargs="*", default=["AhKhQcJd", "Ac5dKsQs", "Ad5cKdJs"], help="in seat order")
parser.add_argument("--board", default="Th9h4h2c3d")
parser.add_argument("--pot", type=int, default=800)
arguments = parser.parse_args()

try:
    result = poker.showdown(arguments.hands, arguments.board, game=poker.OMAHA8, pot=arguments.pot)
except HandQueryError as error:
    parser.error(str(error))
print(result)


def fives(hole: str) -> list[Hand]:
    """Exactly two from the hole and three from the board."""
    return [
        Hand(two + three) for two in combinations(Hand(hole), 2) for three in combinations(Hand(arguments.board), 3)
    ]


highs = [max(map(poker.strength, fives(hole))) for hole in arguments.hands]
assert result.high_winners == [seat for seat, high in enumerate(highs) if high == max(highs)]
assert sum(result.payouts) == arguments.pot
