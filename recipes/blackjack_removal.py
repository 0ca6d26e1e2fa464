"""What does each card that leaves the shoe do to a blackjack player? A card counter's tags come from these effects."""

from argparse import ArgumentParser
from fractions import Fraction

from handquery import STANDARD, Deck, blackjack

parser = ArgumentParser(description=__doc__)
parser.add_argument("--whole", action="store_true", help="the effects on the whole game, which take two minutes")
is_whole = parser.parse_args().whole


def worth(shoe: Deck) -> Fraction:
    game = blackjack.Game(shoe)
    if is_whole:
        return game.mean()
    sixteen = game.choices("Kh 6h", "Kd")
    return sixteen["hit"] - sixteen["stand"]


before = worth(STANDARD)
effects = {rank: worth(STANDARD.without(f"{rank}s")) - before for rank in "A23456789T"}
print(f"From one deck, {'the game' if is_whole else 'a hit on 16 against a ten'} gains the player {float(before):.3%}.")
print(*(f"without one {rank}: {float(effect):+.3%}" for rank, effect in effects.items()), sep="\n")

# Counting systems tag the five highest, and the eight at 0.
assert max(effects, key=lambda rank: abs(effects[rank])) == "5"
assert min(effects, key=lambda rank: abs(effects[rank])) == "8"
