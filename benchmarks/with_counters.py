"""The simulations of `simulations.py` with no library: the least that a user could write for an exact answer.

A pile is a Counter of names. Each step is replayed for every sequence of single draws, and equal states are merged.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

State = tuple[Any, ...]  # each pile's sorted items, and then one number


class Replay:
    def __init__(self, script: list[str]) -> None:
        self.script, self.place, self.ways, self.whole = script, 0, 1, 1
        self.untried: list[list[str]] = []

    def draw(self, pile: Counter[str]) -> str:
        if self.place == len(self.script):
            first, *others = +pile
            self.untried += [[*self.script, other] for other in others]
            self.script.append(first)
        name = self.script[self.place]
        self.place, self.ways, self.whole = self.place + 1, self.ways * pile[name], self.whole * pile.total()
        pile[name] -= 1
        return name


def ends(step: Callable[..., int], state: State) -> Iterator[tuple[State, Fraction]]:
    scripts: list[list[str]] = [[]]
    while scripts:
        replay, piles = Replay(scripts.pop()), [Counter(dict(pile)) for pile in state[:-1]]
        number = step(replay.draw, *piles, state[-1])
        scripts += replay.untried
        yield (*(tuple(sorted((+pile).items())) for pile in piles), number), Fraction(replay.ways, replay.whole)


def played(deck: dict[str, int], steps: list[Callable[..., int]]) -> dict[State, Fraction]:
    states = {(tuple(deck.items()), (), 0): Fraction(1)}
    for step in steps:
        before, states = states, Counter()
        for state, chance in before.items():
            for end, share in ends(step, state):
                states[end] += chance * share
    return states


def modifiers() -> str:
    copies = {"+0": 6, "+1": 5, "-1": 5, "+2": 1, "-2": 1, "miss": 1, "double": 1}
    damage = dict(zip(copies, [3, 4, 2, 5, 1, 0, 6], strict=True))

    def attack(draw: Callable[..., str], deck: Counter[str], used: Counter[str], dealt: int) -> int:
        used[card := draw(deck)] += 1
        if card in ("miss", "double"):
            deck.update(used)
            used.clear()
        return dealt + damage[card]

    return str(sum(state[-1] * chance for state, chance in played(copies, [attack] * 10).items()))


def cantrips() -> str:
    def draw_one(draw: Callable[..., str], deck: Counter[str], hand: Counter[str], lands: int) -> int:
        hand[draw(deck)] += 1
        return lands

    def turn(draw: Callable[..., str], deck: Counter[str], hand: Counter[str], lands: int) -> int:
        hand[draw(deck)] += 1
        if hand["land"]:
            hand["land"], lands = hand["land"] - 1, lands + 1
        for _ in range(lands):
            if hand["Peek"]:
                hand["Peek"] -= 1
                hand[draw(deck)] += 1
        return lands

    states = played({"land": 20, "Peek": 8, "A": 4, "B": 4, "other": 24}, [draw_one] * 7 + [turn] * 4)
    return str(sum(chance for (_, hand, _), chance in states.items() if dict(hand).keys() >= {"A", "B"}))
