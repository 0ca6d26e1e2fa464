"""The printed layout of bridge hands. A hand is given as the names of its cards, highest first.

>>> print(hand_diagram(["As", "Kh", "Ts", "2c"]))
♠ AT
♥ K
♦ -
♣ 2
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

SEATS = ("north", "east", "south", "west")

_SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_LEAST_WIDTH = 10


def hand_diagram(names: Sequence[str]) -> str:
    return "\n".join(_suits(names))


def deal_diagram(hands: Mapping[str, Sequence[str]]) -> str:
    """North is at the top. A seat without cards is left blank."""
    north, east, south, west = (_suits(hands[seat]) if hands.get(seat) else [] for seat in SEATS)
    width = max(_LEAST_WIDTH, *(len(line) + 2 for line in ["", *north, *south, *west]))
    compass = ["   N", " W   E", "   S"]
    middle = [
        f"{left:{width}}{centre:{width}}{right}"
        for left, centre, right in zip_longest(west, compass, east, fillvalue="")
    ]
    lines = [*(" " * width + line for line in north), *middle, *(" " * width + line for line in south)]
    return "\n".join(line.rstrip() for line in lines)


def _suits(names: Sequence[str]) -> list[str]:
    return [
        f"{symbol} {''.join(name[0] for name in names if name[1] == suit) or '-'}" for suit, symbol in _SYMBOLS.items()
    ]
