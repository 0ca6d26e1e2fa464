"""What is the house edge of Let It Ride?

The player makes three equal bets. One may be taken back after three cards, and another after the fourth.
"""

from handquery import TEN, choose, deal, most, poker, when

pays = poker.category.map(dict(zip(poker.Category, [-1, -1, 2, 3, 5, 8, 11, 50, 200, 1000], strict=False)))
has_high_pair = (poker.category == poker.ONE_PAIR) & (most("rank").within(lambda c: c.rank >= TEN) == 2)
first, second = choose().of("me"), choose().of("me", "fourth")

game = deal(me=3, fourth=1, fifth=1).best_play((1 + first + second) * when(has_high_pair, 1, pays))
print(f"The house edge is {-game.mean():.2%} of one bet.")
print(
    f"The first bet rides in {game.probability(first):.2%} of games, and the second in {game.probability(second):.2%}."
)

assert f"{-game.mean():.2%}" == "3.51%"  # as published
