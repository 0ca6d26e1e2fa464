"""What each player may hold, and every choice of hands in which no card is shared."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, integers
from handquery.formats.ranges import Combo
from handquery.poker.games.play import GameSpec

HEADROOM = 2**22  # more than the boards of one match-up


SEVEN = 7  # the cards of a finished hand, in a game without a board


class Holdings(NamedTuple):
    cards: Array  # [hand, place] -> card
    masks: Array  # a bit for each card
    weights: Array  # whole numbers
    scale: int  # by which the weights were multiplied
    numbers: Array  # each hand's place among all that the player may hold

    def take(self, hands: Array | slice) -> "Holdings":
        return Holdings(self.cards[hands], self.masks[hands], self.weights[hands], self.scale, self.numbers[hands])

    @property
    def size(self) -> int:
        return len(self.masks)


def holdings_of(weights: Mapping[Combo, Fraction], gone: int) -> Holdings:
    """Less the hands with a card in the mask `gone`."""
    scale = lcm(*{weight.denominator for weight in weights.values()})
    whole = [weight.numerator * (scale // weight.denominator) for weight in weights.values()]
    cards = np.array(list(weights), np.int8, ndmin=2)
    is_possible = masks_of(cards) & gone == 0
    return unweighted(cards[is_possible])._replace(weights=integers(whole, scale)[is_possible], scale=scale)


def unweighted(cards: Array) -> Holdings:
    return Holdings(cards, masks_of(cards), np.ones(len(cards), np.int64), 1, np.arange(len(cards), dtype=np.int32))


def masks_of(cards: Array) -> Array:
    return np.asarray((1 << cards.astype(np.int64)).sum(axis=-1))


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def subsets(cards: Sequence[int], size: int) -> Array:
    """[subset, place] -> card, in the order of `itertools.combinations`."""
    places = np.zeros((1, 0), np.int8)
    for taken in range(size):
        last = places[:, -1:] if taken else np.full((1, 1), -1)
        rows, picks = (np.arange(len(cards) - size + taken + 1) > last).nonzero()
        places = np.column_stack([places.take(rows, 0), picks.astype(np.int8)])
    return np.array(cards, np.int8).take(places)


class Following(NamedTuple):
    """The player whose share is wanted hand by hand."""

    seat: int
    players: int
    hands: int
    most_deals: int  # by their weights


class Spot(NamedTuple):
    """A question about equity. The stub is what the board or more cards may come from, ranges' cards included."""

    game: GameSpec
    players: list[Holdings]
    board: list[int]
    stub: list[int]
    following: Following | None = None

    @property
    def most_matchups(self) -> int:
        return prod(player.size for player in self.players)

    @property
    def left(self) -> Array:
        """[rank, suit] -> 1 for a card of the stub."""
        return np.bincount(self.stub, minlength=52).reshape(13, 4)

    def certain(self, player: Holdings) -> int:
        """How many cards the player is known to hold. Those are out of the stub, as a range's cards are not."""
        return 0 if player.masks[0] & mask_of(self.stub) else int(player.cards.shape[1])


class Matchups(NamedTuple):
    hands: list[Array]  # for each player: [match-up] -> hand
    masks: Array
    weights: Array


def matchups_of(players: Sequence[Holdings]) -> Matchups:
    hands: list[Array] = []
    masks = np.zeros(1, np.int64)
    for player in players:
        rows, picks = (masks[:, None] & player.masks == 0).nonzero()
        hands = [*(each.take(rows) for each in hands), picks.astype(np.int32)]
        masks = masks.take(rows) | player.masks.take(picks)
    bound = prod(player.scale for player in players) * max(1, len(masks)) * HEADROOM
    weights = integers(np.ones(len(masks), np.int64), bound)
    for player, picks in zip(players, hands, strict=True):
        if player.scale > 1:
            weights = weights * integers(player.weights, bound).take(picks)
    return Matchups(hands, masks, weights)


def added_up(numbers: Array, groups: int, weights: Array) -> Array:
    sums = np.zeros(groups, weights.dtype)
    np.add.at(sums, numbers, weights)
    return sums


def pieces(total: int, size: int) -> list[tuple[int, int]]:
    size = max(1, size)
    return [(start, min(total, start + size)) for start in range(0, total, size)]


def widest(spot: Spot) -> int:
    """The seat by whose hands the work is divided."""
    return max(range(len(spot.players)), key=lambda seat: spot.players[seat].size)


def with_hands(spot: Spot, seat: int, hands: Array | slice) -> list[Holdings]:
    return [player.take(hands) if each == seat else player for each, player in enumerate(spot.players)]
