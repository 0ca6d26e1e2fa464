"""Should I raise or fold at Caribbean Stud? With --whole: what is the house edge? That takes about half a minute.

One of the dealer's five cards is face up, and the dealer needs an ace and a king to qualify.
"""

import sys

from handquery import ACE, KING, choose, deal, has, poker, when

mine, dealers = poker.strength.of("me"), poker.strength.of("down", "up")
qualifies = ((poker.category >= poker.ONE_PAIR) | has(ACE, KING)).of("down", "up")
pays = poker.category.map(dict(zip(poker.Category, [1, 1, 2, 3, 4, 5, 7, 20, 50, 100], strict=False))).of("me")
raised = when(~qualifies, 1, mine > dealers, 1 + 2 * pays, mine < dealers, -3, 0)
winnings = when(choose("fold", "raise").of("me", "up") == "raise", raised, -1)

print("With ace-king-jack, against a jack:")
print(options := deal(me="As Kd Jh 8c 3s", down=4, up="Jd").choices(winnings))
assert options["raise"] > options["fold"]  # the published rule is to raise ace-king with a match for the upcard

if "--whole" in sys.argv:
    edge = -deal(me=5, down=4, up=1).best_play(winnings).mean()
    print(f"The house edge is {edge:.3%} of the ante.")
    assert f"{edge:.3%}" == "5.224%"  # as published
