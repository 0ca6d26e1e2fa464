"""Simulations over piles."""

from collections.abc import Callable
from typing import Any

from handquery import CardSet, Deck, Query, piles, total


def drawing(number: int) -> Callable[[Any], None]:
    def draw(t: Any) -> None:
        t.hand += t.deck.draw(number)

    return draw


def london() -> Query:
    """Sixty names, of which only the lands and one spell matter."""
    lands, spells = {f"Land {n}": 1 for n in range(24)}, {f"Spell {n}": 1 for n in range(36)}

    def mulligan(t: Any) -> None:
        t.deck += t.hand.draw_all()
        t.hand += t.deck.draw(7)
        t.size -= 1

    def bottom(t: Any) -> None:
        while len(t.hand) > t.size:
            t.hand.draw(1, "land" if 2 * t.hand.count("land") > len(t.hand) else ~CardSet("land"))

    start = piles(deck=Deck(lands | spells, tags={"land": list(lands)}), hand=[], size=8)
    return start.then(mulligan, 4, lambda t: 2 <= t.hand.count("land") <= 5).then(bottom).then(drawing(1), times=3)


def modifiers() -> Query:
    copies = {"+0": 6, "+1": 5, "-1": 5, "+2": 1, "-2": 1, "miss": 1, "double": 1}
    damage = total(dict(zip(copies, [3, 4, 2, 5, 1, 0, 6], strict=True)))

    def attack(t: Any) -> None:
        t.used += (card := t.deck.draw())
        t.dealt += damage(card)
        if "miss" in card or "double" in card:
            t.deck += t.used.draw_all()

    return piles(deck=Deck(copies), used=[], dealt=0).then(attack, times=10)


def cantrips() -> Query:
    def turn(t: Any) -> None:
        t.hand += t.deck.draw()
        if "land" in t.hand:
            t.lands += len(t.hand.draw(1, "land"))
        for _ in range(t.lands):
            if "Peek" in t.hand:
                t.hand.draw(1, "Peek")
                t.hand += t.deck.draw()

    deck = Deck({"land": 20, "Peek": 8, "A": 4, "B": 4}, size=60)
    return piles(deck=deck, hand=[], lands=0).then(drawing(7)).then(turn, times=4)
