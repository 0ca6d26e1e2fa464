"""Piles as plain lists of names, for a brute force. A draw tries each physical card in turn, and nothing is merged."""

from collections import Counter, namedtuple
from fractions import Fraction
from types import SimpleNamespace

Card = namedtuple("Card", "name rank suit")


def card(name):
    return Card(name, "23456789TJQKA".index(name[0]) + 2, name[1])


class Unplanned(BaseException):
    """The script of draws has run out, at a draw among so many cards."""


class Cards(list):
    script = iter(())

    def count(self, wanted):
        return sum(map(wanted, self))

    def draw(self, n=1, among=lambda c: True):
        drawn = Cards()
        for _ in range(n):
            places = [place for place, c in enumerate(self) if among(c)]
            if (choice := next(Cards.script, None)) is None:
                raise Unplanned(len(places))
            drawn.append(self.pop(places[choice]))
        return drawn

    def draw_all(self, among=lambda c: True):
        drawn = Cards(filter(among, self))
        self[:] = [c for c in self if not among(c)]
        return drawn


def chances(start, play, key):
    """Of each key. `play` changes the state, and gives False if that game is not to count."""
    found, pending = Counter(), [((), Fraction(1))]
    while pending:
        script, chance = pending.pop()
        Cards.script = iter(script)
        t = SimpleNamespace(**{name: Cards(map(card, v)) if type(v) is list else v for name, v in start.items()})
        try:
            if play(t) is not False:
                found[key(t)] += chance
        except Unplanned as draw:
            pending += [((*script, choice), chance / draw.args[0]) for choice in range(draw.args[0])]
    return {value: chance / sum(found.values()) for value, chance in found.items()}
