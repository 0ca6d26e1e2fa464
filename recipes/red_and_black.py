"""Turn cards over, and stop when you like. Each red one pays 1, and each black one costs 1. When should you stop?"""

from fractions import Fraction
from functools import cache

from handquery import BLACK, RED, choose, count, hands, until

played = hands(until(choose())).best_play(count(RED) - count(BLACK))
print(f"The game is worth {played.mean():.4f}, with a variance of {played.variance():.4f}.")

# Best play stops at one lead for each number of black cards, so the mean is that lead.
for blacks, lead in played.group_by(count(BLACK)).mean(count(RED) - count(BLACK)).items():
    print(f"After {blacks:2} black cards, stop with a lead of {lead}.")


@cache
def still_to_gain(red: int, black: int) -> Fraction:
    """With so many cards left, by a plain recursion."""
    if not red or not black:
        return Fraction(red)
    go_on = red * (1 + still_to_gain(red - 1, black)) + black * (still_to_gain(red, black - 1) - 1)
    return max(Fraction(0), go_on / (red + black))


assert played.mean() == still_to_gain(26, 26)
