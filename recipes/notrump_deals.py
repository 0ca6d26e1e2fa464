"""How often is a hand a one-notrump opening? Then deal practice boards on which partner has a Stayman response."""

from argparse import ArgumentParser

from handquery import HEARTS, SPADES, bridge, count, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("--boards", type=int, default=4)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--out", help="a PBN file to write the boards to")
arguments = parser.parse_args()

opening = bridge.hcp.between(15, 17) & bridge.balanced
response = (bridge.hcp >= 8) & ((count(HEARTS) == 4) | (count(SPADES) == 4))
print("A one-notrump opening:", hands(13).probability(opening))

# The boards are drawn directly from those that fit, so a rare condition costs no more than a common one.
boards = bridge.deals().where(opening.of("north"), response.of("south")).sample(arguments.boards, arguments.seed)
print(*map(bridge.to_pbn, boards), sep="\n")
if arguments.out:
    bridge.write_pbn(boards, arguments.out)
    print(f"Written to {arguments.out}")

table = hands(13).group_by(bridge.hcp, bridge.shape).count()
assert hands(13).count(opening) == sum(table[n, shape] for n in (15, 16, 17) for shape in ("4333", "4432", "5332"))
assert all(opening(board.north) and response(board.south) for board in boards)
