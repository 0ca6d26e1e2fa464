"""On which turn do two combo pieces and three lands first come together, on the play?"""

from handquery import Deck, count, deal, hands, has, until

deck = Deck({"engine": 4, "payoff": 4, "land": 24}, size=60)
ready = has("engine", "payoff") & (count("land") >= 3)

# The third land cannot be played before turn three, however early it is drawn.
games = deal(deck, hand=7, draws=until(ready & (count().of("draws") >= 2)))
turn = (1 + count().of("draws")).named("turn")

by_turn = games.group_by(turn).probability().cumulative()
for number in range(3, 11):
    print(f"By turn {number:2}: {by_turn[number]:.1%}")
print(f"The median is turn {games.median(turn)}, and the mean {games.mean(turn):.1f}.")

# Once it is ready it stays so. So it has come by a turn if the cards seen by then, in any order, hold it.
assert all(by_turn[number] == hands(6 + number, deck).probability(ready) for number in range(3, 11))
