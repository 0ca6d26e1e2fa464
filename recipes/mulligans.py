"""How many lands should a 60-card deck play, to keep a good hand under the London mulligan?

A hand is kept with two to four lands. After a mulligan, seven new cards are drawn from the whole deck and one goes to
the bottom, so five lands will do too. Usage: mulligans.py [--plot FILE]
"""

from argparse import ArgumentParser
from fractions import Fraction
from math import comb

from handquery import Deck, Probability, Table, count, deal, reshuffled, when

parser = ArgumentParser(description=__doc__)
parser.add_argument("--plot", metavar="FILE", help='save the sweep as a picture; needs pip install ".[plot]"')
picture = parser.parse_args().plot

keeps_seven = count("land").between(2, 4).of("first")
keeps_six = count("land").between(2, 5).of("second")


def keeps_six_or_seven(lands: int) -> Probability:
    game = deal(Deck({"land": lands}, size=60), first=7, second=reshuffled(when(keeps_seven, 0, 7), "first"))
    return game.probability(keeps_seven | keeps_six)


sweep = Table({lands: keeps_six_or_seven(lands) for lands in range(14, 35)}, ["lands"])
for lands, chance in sweep.items():
    print(f"{lands} lands: {chance:.2%}")
print(f"The best is {max(sweep, key=sweep.__getitem__)}.")
if picture:
    sweep.plot().figure.savefig(picture)

exactly = [Fraction(comb(24, k) * comb(36, 7 - k), comb(60, 7)) for k in range(8)]
assert 1 - sweep[24] == (1 - sum(exactly[2:5])) * (1 - sum(exactly[2:6]))
