"""What is the house edge of the ante and play bets at Three Card Poker, and which is the worst hand to play?

The dealer needs a queen to qualify. A straight or better earns a bonus on the ante, whatever the dealer has.
"""

from handquery import choose, deal, poker, when

rules = poker.THREE_CARD
mine, dealers = rules.strength.of("me"), rules.strength.of("dealer")
category = rules.category.of("me")
bonus = when(
    category == poker.STRAIGHT_FLUSH, 5, category == poker.THREE_OF_A_KIND, 4, category == poker.STRAIGHT, 1, 0
)
showdown = when(dealers < rules.strength("Qs 3h 2d"), 1, mine > dealers, 2, mine < dealers, -2, 0)

plays = choose().of("me")
game = deal(me=3, dealer=3).best_play(when(plays, bonus + showdown, -1))
print(f"The house edge is {-game.mean():.2%} of the ante.")
print(
    f"The worst hand to play is {game.where(plays).min(mine)}, and the best to fold is {game.where(~plays).max(mine)}."
)

assert f"{-game.mean():.2%}" == "3.37%"  # as published
