"""How does a blackjack dealer who stands on all 17s finish, for each upcard? Usage: blackjack_dealer.py [decks]"""

from argparse import ArgumentParser
from fractions import Fraction
from functools import cache

from handquery import ACE, FACE, RANKS, STANDARD, TEN, deal, has, minimum, total, until, when

parser = ArgumentParser(description=__doc__)
parser.add_argument("decks", nargs="?", type=int, default=6, choices=range(1, 9), metavar="decks")
decks = parser.parse_args().decks

hard = total({ACE: 1, TEN | FACE: 10} | {rank: int(rank) for rank in RANKS if rank < TEN})
best = when(has(ACE) & (hard <= 11), hard + 10, hard)
BUST = 22

rounds = deal(STANDARD * decks, up=1, more=until(best >= 17))
table = rounds.group_by(hard.of("up"), minimum(best, BUST)).probability()

print("up" + "".join(f"{result:>8}" for result in [17, 18, 19, 20, 21, "bust"]))
finishes = {}
for up in [*range(2, 11), 1]:
    chance_of_upcard = sum(table[up, result] for result in range(17, 23))
    finishes[up] = [table[up, result] / chance_of_upcard for result in range(17, 23)]
    print(f"{'A' if up == 1 else up:>2}" + "".join(f"{float(chance):8.4f}" for chance in finishes[up]))


@cache
def bust(held: tuple[int, ...]) -> Fraction:
    """The same by a plain recursion over the values drawn."""
    points = sum(held) + 10 * (1 in held and sum(held) <= 11)
    if points >= 17:
        return Fraction(points > 21)
    left = {value: decks * (16 if value == 10 else 4) - held.count(value) for value in range(1, 11)}
    ways = sum(cards * bust(tuple(sorted((*held, value)))) for value, cards in left.items() if cards)
    return Fraction(ways, sum(left.values()))


assert all(finishes[up][-1] == bust((up,)) for up in finishes)
