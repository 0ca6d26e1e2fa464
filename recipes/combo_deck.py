"""How soon does a combo deck hold both of its pieces, if it may draw and search for them?

Each turn it draws, plays a land, and spends its mana: two on a Demonic Tutor for a piece that is missing, and one on
each Opt, which here just draws a card. Usage: combo_deck.py [DECKLIST], with the names below changed to yours.
"""

import sys
from typing import Any

from handquery import Deck, hands, has, piles

DECKLIST = """
4 Thassa's Oracle
4 Demonic Consultation
4 Demonic Tutor
4 Opt
4 Counterspell
4 Duress
4 Fatal Push
4 Force of Will
4 Thoughtseize
4 Spell Pierce
4 Watery Grave
8 Island
8 Swamp
"""
PIECES, TUTOR, CANTRIP = ("Thassa's Oracle", "Demonic Consultation"), "Demonic Tutor", "Opt"
tags = {"land": ["Watery Grave", "Island", "Swamp"]}
deck = Deck.read(sys.argv[1], tags) if sys.argv[1:] else Deck.parse(DECKLIST, tags)
ready = has(*PIECES)


def draw(t: Any) -> None:
    t.hand += t.deck.draw()


def play_a_land(t: Any) -> None:
    if "land" in t.hand:
        t.table += t.hand.draw(1, "land")
    t.mana = len(t.table)


def cast(t: Any) -> None:
    missing = [piece for piece in PIECES if piece not in t.hand]
    if missing and t.mana >= 2 and TUTOR in t.hand:
        t.hand.draw(1, TUTOR)
        t.hand += t.deck.draw(1, missing[0])
        t.mana -= 2
    elif missing and t.mana >= 1 and CANTRIP in t.hand:
        t.hand.draw(1, CANTRIP)
        t.hand += t.deck.draw()
        t.mana -= 1


game = piles(deck=deck, hand=[], table=[], mana=0).then(draw, times=6)
for turn in 1, 2, 3:
    game = game.then(draw).then(play_a_land).then(cast, times=turn)
    chance, by_luck = game.probability(ready.of("hand")), hands(6 + turn, deck).probability(ready)
    print(f"By turn {turn}: {chance:.1%}, where drawing alone gives {by_luck:.1%}")
    assert chance >= by_luck

assert piles(deck=deck, hand=[]).then(draw, times=9).probability(ready.of("hand")) == by_luck
