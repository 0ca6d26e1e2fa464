"""Should I bet the flop at Ultimate Texas Hold'em? With --whole: what is the house edge, and which hands raise at once?

The whole game takes over a minute. The player makes an ante and a blind bet, and may raise once: four times the ante
before the flop, twice after it, or once after the river.
"""

import sys

from handquery import Expression, choose, deal, poker, when

RANKS = "AKQJT98765432"
MINE, DEALERS = ("me", "flop", "late"), ("dealer", "flop", "late")
mine, dealers = poker.strength.of(*MINE), poker.strength.of(*DEALERS)
ante = poker.category.of(*DEALERS) >= poker.ONE_PAIR  # it is returned if the dealer has less
blind = poker.category.map(dict(zip(poker.Category, [0, 0, 0, 0, 1, 1.5, 3, 10, 50, 500], strict=False))).of(*MINE)


def showdown(bet: int) -> Expression:
    return when(mine > dealers, bet + ante + blind, mine < dealers, -bet - ante - 1, 0)


bets_the_flop = choose("check", "bet").of("me", "flop") == "bet"
after_a_check = when(bets_the_flop, showdown(2), choose().of(*MINE), showdown(1), -2)
print("With an open-ended straight draw:")
print(options := deal(me="Ts 9h", dealer=2, flop="8d 7c 2s", late=2).choices(after_a_check))
assert options["bet"] == deal(me="Ts 9h", dealer=2, flop="8d 7c 2s", late=2).mean(showdown(2))

if "--whole" in sys.argv:
    raises = choose().of("me")
    game = deal(me=2, dealer=2, flop=3, late=2).best_play(when(raises, showdown(4), after_a_check))
    print(f"The house edge is {-game.mean():.3%} of the ante. These hands raise before the flop:")
    raised = game.where(raises).group_by(poker.starting_hand.of("me")).probability()
    for row, first in enumerate(RANKS):
        names = [
            first + second + "s" if row < column else second + first + "o" * (row > column)
            for column, second in enumerate(RANKS)
        ]
        print("".join(f"{name if name in raised else '.':4}" for name in names))
    assert f"{-game.mean():.3%}" == "2.185%"  # as published
