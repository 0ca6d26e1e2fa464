"""How long does it take to see every card, if each goes back? And which run of three colours comes first?"""

from fractions import Fraction
from itertools import product

from handquery import BLACK, RED, Expression, all_of, count, distinct, hands, has, until

for attribute, kinds in ("suit", 4), ("rank", 13), ("name", 52):
    wait = hands(until(distinct(attribute) == kinds), replace=True).mean(count())
    print(f"Seeing all {kinds} values of {attribute} takes {wait:.2f} cards.")

    # While n kinds are missing, a new one comes once in kinds / n cards.
    assert wait == sum(Fraction(kinds, missing) for missing in range(1, kinds + 1))


def ends_in(colours: str) -> Expression:
    return all_of(has(RED if colour == "R" else BLACK).at(place) for place, colour in enumerate(colours, -3))


def overlap(first: str, second: str) -> int:
    """Conway's leading number: a bit for each length at which the first ends as the second begins."""
    return sum(2 ** (length - 1) for length in (1, 2, 3) if first[-length:] == second[:length])


print("\nPenney's game: you name three colours, and I answer with three that are likelier to come first.")
for yours in map("".join, product("RB", repeat=3)):
    mine = ("B" if yours[1] == "R" else "R") + yours[:2]
    wins = hands(until(ends_in(mine) | ends_in(yours)), replace=True).probability(ends_in(mine))
    print(f"{mine} beats {yours}: {wins}")

    odds = Fraction(overlap(yours, yours) - overlap(yours, mine), overlap(mine, mine) - overlap(mine, yours))
    assert wins / (1 - wins) == odds
