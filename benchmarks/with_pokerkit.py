"""An Omaha hi/lo showdown in pokerkit."""

from typing import Any

from pokerkit import OmahaEightOrBetterLowHand, OmahaHoldemHand


def winners(players: list[str], board: str) -> list[list[int]]:
    kinds = OmahaHoldemHand, OmahaEightOrBetterLowHand
    return [best_seats([kind.from_game_or_none(hole, board) for hole in players]) for kind in kinds]


def best_seats(made: list[Any]) -> list[int]:
    best = max((hand for hand in made if hand is not None), default=None)
    return [seat for seat, hand in enumerate(made) if hand is not None and hand == best]
