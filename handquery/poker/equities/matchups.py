"""What each player may hold, and every choice of hands in which no card is shared."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from math import comb, lcm, prod
from typing import NamedTuple

import numpy as np
from more_itertools import flatten

from handquery.basics.integers import Array, integers
from handquery.formats.ranges import Combo
from handquery.poker.games.play import GameSpec

HEADROOM = 2**22  # more than the boards of one match-up
SEVEN = 7  # the cards of a finished hand, in a game without a board


class Holdings(NamedTuple):
    cards: Array  # [hand, place] -> card. A random player has one hand, of no cards
    masks: Array  # a bit for each card
    weights: Array  # whole numbers
    scale: int  # by which the weights were multiplied
    numbers: Array  # each hand's place among all that the player may hold

    def take(self, hands: Array) -> "Holdings":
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
    return np.fromiter(flatten(combinations(cards, size)), np.int8).reshape(comb(len(cards), size), size)


class Following(NamedTuple):
    """The player whose share is wanted hand by hand."""

    seat: int
    hands: int
    most_deals: int  # by their weights


class Spot(NamedTuple):
    """A question about equity. The stub is what the board or more cards may come from, ranges' cards included."""

    game: GameSpec
    players: list[Holdings]
    board: list[int]
    stub: list[int]
    hole: int  # how many cards each player has at the end
    following: Following | None = None

    @property
    def most_matchups(self) -> int:
        return prod(player.size for player in self.players)

    @property
    def widest(self) -> int:
        """The seat by whose hands the work is divided."""
        return max(range(len(self.players)), key=lambda seat: self.players[seat].size)

    @property
    def left(self) -> Array:
        """[rank, suit] -> 1 for a card of the stub."""
        return np.bincount(self.stub, minlength=52).reshape(13, 4)

    def certain(self, player: Holdings) -> int:
        """How many cards the player is known to hold. Those are out of the stub, as a range's cards are not."""
        return 0 if player.masks[0] & mask_of(self.stub) else int(player.cards.shape[1])

    def with_player(self, seat: int, held: Holdings) -> "Spot":
        return self._replace(players=[*self.players[:seat], held, *self.players[seat + 1 :]])


class Matchups(NamedTuple):
    picks: list[Array]  # for each player: [match-up] -> the row of that player's holdings
    weights: Array

    def take(self, rows: Array | slice) -> "Matchups":
        return Matchups([own[rows] for own in self.picks], self.weights[rows])

    def masks(self, players: Sequence[Holdings]) -> list[Array]:
        return [player.masks.take(own) for player, own in zip(players, self.picks, strict=True)]


def matchups_of(players: Sequence[Holdings]) -> Matchups:
    picks: list[Array] = []
    masks = np.zeros(1, np.int64)
    for player in players:
        rows, own = (masks[:, None] & player.masks == 0).nonzero()
        picks = [*(each.take(rows) for each in picks), own.astype(np.int32)]
        masks = masks.take(rows) | player.masks.take(own)
    bound = prod(player.scale for player in players) * max(1, len(masks)) * HEADROOM
    weights = integers(np.ones(len(masks), np.int64), bound)
    for player, own in zip(players, picks, strict=True):
        if player.scale > 1:
            weights = weights * integers(player.weights, bound).take(own)
    return Matchups(picks, weights)


def matchups_between(spot: Spot, start: int, stop: int) -> Matchups:
    """A piece of the work: those in which the widest player holds one of these hands."""
    some = spot.players[spot.widest].take(np.arange(start, stop))
    matchups = matchups_of(spot.with_player(spot.widest, some).players)
    matchups.picks[spot.widest] += start
    return matchups


def pieces(total: int, size: int) -> list[tuple[int, int]]:
    return list(pairwise([*range(0, total, max(1, size)), total]))
