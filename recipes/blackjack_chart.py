"""What is the house edge at a blackjack table with these rules, and how should each hand be played?"""

from argparse import ArgumentParser
from fractions import Fraction

from handquery import blackjack

parser = ArgumentParser(description=__doc__)
parser.add_argument("decks", nargs="?", type=int, default=6)
parser.add_argument("--hits-soft-17", action="store_true")
parser.add_argument("--surrender", action="store_true")
parser.add_argument("--no-splits", dest="splits", action="store_false")
parser.add_argument("--pays", type=Fraction, default=Fraction(3, 2), help="for a blackjack, as in 6/5")
parser.add_argument("--plot", metavar="FILE", help="save the chart as a picture")
rules = vars(parser.parse_args())
decks, picture = rules.pop("decks"), rules.pop("plot")

game = blackjack.Game(decks, **rules)
print(f"The house edge is {-game.mean():.4%}.\n\n{game.chart()}")
if picture:
    game.chart().plot().figure.savefig(picture)

# The chart comes from one solution for each upcard. A new game solves a single hand by itself.
assert blackjack.Game(decks, **rules).choices("A7", "2") == game.choices("A7", "2")
if repr(game) == repr(blackjack.Game(6)):
    assert f"{game.mean():.4%}" == "-0.4569%"  # as Eric Farmer's calculator has it
