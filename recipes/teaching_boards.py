"""Deal a bridge class some boards on which south has a given shape, and enough points to open."""

from argparse import ArgumentParser
from itertools import product
from math import comb, prod

from handquery import STANDARD, SUITS, Hand, HandQueryError, bridge, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("shape", nargs="?", default="(54)xx", help='a pattern, such as "any 4441" or "5xxx - any 5332"')
parser.add_argument("--boards", type=int, default=2)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--out", help="a PBN file to write the boards to")
arguments = parser.parse_args()
try:
    shaped = bridge.shaped(arguments.shape)
except HandQueryError as error:
    parser.error(str(error))

opens = shaped & bridge.hcp.between(12, 19) & (bridge.quick_tricks >= 2)
print(f"{hands(13).probability(shaped):.2%} of hands have the shape, and {hands(13).probability(opens):.2%} also open.")
boards = bridge.deals().where(opens.of("south")).sample(arguments.boards, arguments.seed)
for number, board in enumerate(boards, 1):
    print(f"\nBoard {number}\n{bridge.diagram(board)}")
if arguments.out:
    bridge.write_pbn(boards, arguments.out)


def a_hand_of(lengths: tuple[int, ...]) -> Hand:
    return Hand(
        [card for suit, length in zip(SUITS, lengths, strict=True) for card in list(STANDARD.only(suit))[:length]]
    )


# Try one hand of each of the 560 shapes, and weigh it by binomials.
fitting = [each for each in product(range(14), repeat=4) if sum(each) == 13 and shaped(a_hand_of(each))]
assert hands(13).count(shaped) == sum(prod(comb(13, length) for length in each) for each in fitting)
