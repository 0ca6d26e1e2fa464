"""What is the house edge on each bet at baccarat, from a shoe of eight decks?"""

from fractions import Fraction

from handquery import ACE, RANKS, STANDARD, TEN, deal, total, when

value = total({ACE: 1} | {rank: int(rank) for rank in RANKS if rank < TEN}) % 10
player, banker, third = value.of("player"), value.of("banker"), value.of("player_draws")

no_natural = (player < 8) & (banker < 8)
answers_third = when(banker <= 2, True, banker == 3, third != 8, (banker <= 6) & third.between(2 * banker - 6, 7))
coups = deal(
    STANDARD * 8,
    player=2,
    banker=2,
    player_draws=when(no_natural & (player <= 5), 1, 0),
    banker_draws=when(no_natural & when(player <= 5, answers_third, banker <= 5), 1, 0),
)

lead = value.of("banker", "banker_draws") - value.of("player", "player_draws")
wins = coups.group_by(when(lead > 0, "banker", lead < 0, "player", "tie").named("winner")).probability()
print(wins)

edges = {
    "banker, paying 19 to 20": wins["player"] - Fraction(19, 20) * wins["banker"],
    "player": wins["banker"] - wins["player"],
    "a tie, paying 8 to 1": 1 - 9 * wins["tie"],
}
for bet, edge in edges.items():
    print(f"The house edge on {bet}: {float(edge):.2%}")

# The same rules, played out on shuffled shoes.
played = coups.where(lead > 0).estimate(4_000, seed=1)
assert abs(played.value - wins["banker"]) < played.high - played.low and sum(wins.values()) == 1
