"""Chips: side pots from bets and folds, and each pot split among its winners. No chip is lost or made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any


@dataclass(frozen=True)
class Pot:
    """One pot: its chips, who could win it, and who did."""

    chips: int
    players: list[Any]
    high_winners: list[Any]
    low_winners: list[Any]


def uncalled(bets: Sequence[int], live: Sequence[int]) -> list[int]:
    """What goes back to each player: the part of a live bet that nobody else reached."""
    called = sorted(bets)[-2]
    return [max(0, bet - called) if seat in live else 0 for seat, bet in enumerate(bets)]


def side_pots(bets: Sequence[int], live: Sequence[int]) -> list[tuple[int, list[int]]]:
    """The chips and the players of each pot, the main pot first. Chips above every live bet join the last."""
    levels = sorted({bets[seat] for seat in live} - {0}) or [0]
    pots = []
    for floor, level in pairwise([0, *levels]):
        ceiling = max(bets) if level == levels[-1] else level
        chips = sum(min(bet, ceiling) - min(bet, floor) for bet in bets)
        pots.append((chips, [seat for seat in live if bets[seat] >= level]))
    return pots


def with_antes(pots: list[tuple[int, list[int]]], antes: int, live: list[int]) -> list[tuple[int, list[int]]]:
    """Everyone plays for the antes. If some player is all in for no more, they are a pot of their own."""
    (chips, players), *others = pots
    return [(chips + antes, players), *others] if players == live or not antes else [(antes, live), *pots]


def best_of(scores: dict[int, int], seats: Sequence[int]) -> list[int]:
    """The seats that tie for the best score, unless nobody has one."""
    best = max(scores[seat] for seat in seats)
    return [seat for seat in seats if scores[seat] == best] if best else []


def halves(high: list[int], low: list[int]) -> list[list[int]]:
    """Who shares each half. A pot that only one side wins, or the same players on both, is split once."""
    return [high, low] if high and low and high != low else [high or low]


def in_chips(chips: int, sides: list[list[int]]) -> Iterator[tuple[int, int]]:
    """The odd chip between the halves goes to high, and those within a half go one each, in seat order."""
    for half, winners in zip(_divided(chips, len(sides)), sides, strict=True):
        yield from zip(winners, _divided(half, len(winners)), strict=True)


def _divided(chips: int, ways: int) -> list[int]:
    each, odd = divmod(chips, ways)
    return [each + (place < odd) for place in range(ways)]


def in_fractions(share: Fraction, sides: list[list[int]]) -> list[tuple[int, Fraction]]:
    return [(seat, share / (len(sides) * len(winners))) for winners in sides for seat in winners]
