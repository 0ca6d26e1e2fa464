"""From the players, board and dead cards as users write them, to a `Spot`."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from handquery.cards.hand import Hand
from handquery.errors import CardError, QueryError
from handquery.formats.notation import mentions_a_card
from handquery.poker.equities.matchups import SEVEN, Holdings, Spot, holdings_of, mask_of, unweighted
from handquery.poker.games.play import GameSpec, check_number
from handquery.poker.games.seats import Seats
from handquery.poker.ranges.range import Range, combo_of, ranks_behind, size_of, weights_of
from handquery.queries.query import Query

RANDOM = "random"
Player: TypeAlias = Hand | Range | str


def _sizes(game: GameSpec) -> Sequence[int]:
    return game.holes if game.board else range(3, SEVEN + 1)


def read_player(game: GameSpec, given: Any) -> Player:
    if given is None:
        raise QueryError('equity needs every player. For an unknown hand write "random".')
    if isinstance(given, str) and given.strip().casefold() == RANDOM:
        return RANDOM
    if isinstance(given, Iterable) and not isinstance(given, str | Hand | Range | Query | dict):
        given = list(given)
    hand = None if isinstance(given, Range | Query) else _as_hand(game, given)
    if hand is not None and (len(hand) in _sizes(game) or isinstance(given, Hand)):
        return game.dealt(given)
    try:
        hands = Range(given)
    except CardError:
        if hand is None and not (
            isinstance(given, str) and mentions_a_card(given, {}) and " " in given and "," not in given
        ):
            raise
        return Hand(given)  # cards were meant, so their error or their number is what is wrong
    game.check_ranks(ranks_behind(hands))
    return hands


def _as_hand(game: GameSpec, given: Any) -> Hand | None:
    try:
        is_of_hands = (
            isinstance(given, list) and len(given) > 1 and all(len(Hand(each)) in _sizes(game) for each in given)
        )
        return None if is_of_hands else Hand(given)
    except CardError:
        return None


def _hole_size(seats: Seats[Player], game: GameSpec) -> int:
    """How many cards each player has at the end."""
    sizes = {}
    for seat, player in enumerate(seats.hands):
        if isinstance(player, Hand):
            check_number(player, _sizes(game), f"The hand of {seats.label(seat)}", game)
            sizes[seat] = len(player)
        elif isinstance(player, Range):
            if (size := size_of(player)) is None:
                raise QueryError(f"The range of {seats.label(seat)} is empty. Give it a hand.")
            if size not in _sizes(game):
                check_number(next(iter(player)), _sizes(game), f"A hand in the range of {seats.label(seat)}", game)
            sizes[seat] = size
    if game.board and len(set(sizes.values())) > 1:
        listed = ", ".join(f"{seats.label(seat)} has {size}" for seat, size in sizes.items())
        raise CardError(f"The hands differ in size: {listed}. Give every player the same number of cards.")
    return max(sizes.values(), default=game.holes[0]) if game.board else SEVEN


def spot_of(seats: Seats[Player], game: GameSpec, board: Hand, dead: Hand) -> Spot:
    hole = _hole_size(seats, game)
    known = [player for player in seats.hands if isinstance(player, Hand)]
    gone = mask_of(range(4 * (game.lowest - 2))) | mask_of(
        card for hand in (*known, board, dead) for card in combo_of(hand)
    )
    players = [_holdings(player, gone, seats.label(seat)) for seat, player in enumerate(seats.hands)]
    stub = [card for card in range(52) if not gone >> card & 1]
    needed = game.board - len(board) + hole * len(players) - sum(map(len, known))
    if len(stub) < needed:
        raise CardError(
            f"Only {len(stub)} cards are left, and {needed} must be dealt. List fewer dead cards or players."
        )
    return Spot(game, players, list(combo_of(board)), stub, hole)


def _holdings(player: Player, gone: int, who: str) -> Holdings:
    if not isinstance(player, Range):
        return unweighted(np.array([combo_of(player) if isinstance(player, Hand) else ()], np.int8))
    holdings = holdings_of(weights_of(player), gone)
    if not holdings.size:
        raise QueryError(f"Every hand in the range of {who} holds a card that is elsewhere, or not in this deck.")
    return holdings
