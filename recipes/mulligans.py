"""How many lands should a 60-card deck play, to have three or four in hand on turn three under the London mulligan?

A hand is kept with two to four lands, or at five cards. After each mulligan seven new cards are drawn, and one more
goes to the bottom: a land while they are over half of the hand. Usage: mulligans.py [--plot FILE]
"""

from argparse import ArgumentParser
from fractions import Fraction
from math import comb
from typing import Any

from handquery import Deck, Query, Table, count, piles

parser = ArgumentParser(description=__doc__)
parser.add_argument("--plot", metavar="FILE", help='save the sweep as a picture; needs pip install ".[plot]"')
picture = parser.parse_args().plot


def new_hand(t: Any) -> None:
    t.deck += t.hand.draw_all()
    t.hand += t.deck.draw(7)
    t.size -= 1


def to_the_bottom(t: Any) -> None:
    while len(t.hand) > t.size:
        t.hand.draw(1, "land" if 2 * t.hand.count("land") > len(t.hand) else "other")


def turn(t: Any) -> None:
    t.hand += t.deck.draw()


def game(lands: int) -> Query:
    start = piles(deck=Deck({"land": lands}, size=60), hand=[], size=8)
    kept = start.then(new_hand, times=3, until=count("land").between(2, 4).of("hand"))
    return kept.then(to_the_bottom).then(turn, times=2)


on_curve = count("land").between(3, 4).of("hand")
sweep = Table({lands: game(lands).probability(on_curve) for lands in range(14, 35)}, ["lands"])
for lands, chance in sweep.items():
    print(f"{lands} lands: {chance:.2%}")
print(f"The best is {max(sweep, key=sweep.__getitem__)}.")
if picture:
    sweep.plot().figure.savefig(picture)

keeps = sum(Fraction(comb(24, k) * comb(36, 7 - k), comb(60, 7)) for k in (2, 3, 4))
assert game(24).group_by(lambda t: t.size).probability() == {7: keeps, 6: (1 - keeps) * keeps, 5: (1 - keeps) ** 2}
