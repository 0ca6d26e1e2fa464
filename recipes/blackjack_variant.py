"""Blackjack with other rules, as a plain deal: five cards that do not bust win at once. Should I hit on four?"""

from fractions import Fraction
from functools import cache

from handquery import STANDARD, blackjack, choose, count, deal, minimum, until, when

mine, dealers = blackjack.points.of("me", "hits"), blackjack.points.of("up", "hole", "drawn")
has_five = count().of("me", "hits") == 5
stands = choose().of("me", "up", "hits")

game = deal(STANDARD, me="2s 3s 4s 8s", up="7h", hole=1, hits=until(has_five | stands), drawn=until(dealers >= 17))
result = when(mine > 21, -1, has_five | (dealers > 21) | (mine > dealers), 1, mine == dealers, 0, -1)
worths = game.choices(result)
print(f"With 17 in four cards against a seven, a hit gains {worths[False]:.4f} and standing {worths[True]:.4f}.")
print(game.best_play(result).group_by(minimum(dealers, 22).named("the dealer ends on")).probability())


@cache
def standing(held: tuple[int, ...]) -> Fraction:
    """The same by a plain recursion over the values that the dealer holds."""
    points = sum(held) + 10 * (1 in held and sum(held) <= 11)
    if points >= 17:
        return Fraction(1 if points > 21 else -(points > 17))
    left = {value: (16 if value == 10 else 4) - (2, 3, 4, 8, *held).count(value) for value in range(1, 11)}
    ways = sum(cards * standing(tuple(sorted((*held, value)))) for value, cards in left.items() if cards)
    return Fraction(ways, sum(left.values()))


assert worths[True] == standing((7,)) and worths[False] == Fraction(13 - 34, 47)  # 13 cards are a four or less
