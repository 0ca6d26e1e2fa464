"""Equity by sampling.

Hands must be uniform, by their weights, over the deals that do not clash. So when two players' hands share a card,
all are drawn again: drawing only the later one again would favour the earlier player's most contested hands.
"""

from functools import partial
from math import prod

import numpy as np

from handquery.basics.integers import Array
from handquery.errors import TooLargeError
from handquery.poker.equities.ledgers import Ledger, Work, ledger_for
from handquery.poker.equities.matchups import SEVEN, Holdings, Matchups, Spot, mask_of, matchups_of, pieces
from handquery.poker.equities.outcomes import outcomes_of
from handquery.poker.equities.tables import Boards

_ROUND = 20_000  # trials that share a stream of random numbers, whichever worker runs them
_LARGEST_GROUP = 300_000  # match-ups of several players that are listed, so that they never clash among themselves
_MOST_DRAWS_A_TRIAL = 3_000


class _Group:
    def __init__(self, players: list[Holdings]) -> None:
        self.picks, weights = matchups = matchups_of(players)
        self.masks = np.bitwise_or.reduce(matchups.masks(players))
        self._ends = (
            None if all(player.scale == 1 for player in players) else (weights / weights.sum()).astype(float).cumsum()
        )

    def draw(self, number: int, random: "np.random.Generator") -> Array:
        if self._ends is None:
            return random.integers(len(self.masks), size=number)
        return np.asarray(self._ends[:-1].searchsorted(random.random(number), "right"))


def by_trials(spot: Spot, trials: int, seed: int) -> Work:
    """A player who holds no cards, or too few, is dealt the rest from what is left."""
    groups: list[list[Holdings]] = [[]]
    for player in spot.players:
        if groups[-1] and prod(each.size for each in (*groups[-1], player)) > _LARGEST_GROUP:
            groups.append([])
        groups[-1].append(player)
    listed = list(map(_Group, groups))
    ranges = pieces(trials, _ROUND) if all(len(group.masks) for group in listed) else []
    return Work(partial(_outcomes, spot, listed, seed), ranges, 0)


def _outcomes(spot: Spot, groups: list[_Group], seed: int, start: int, stop: int) -> Ledger:
    random = np.random.default_rng([seed, start])
    chosen, used = _without_clashes(groups, stop - start, random)
    picks = [each.take(own) for group, own in zip(groups, chosen, strict=True) for each in group.picks]
    used |= ~mask_of(spot.stub)
    known = (player.cards.take(own, 0) for player, own in zip(spot.players, picks, strict=True))
    holes = [_dealt_up(cards, spot.hole, used, random) for cards in known]
    if spot.game.board:
        shown = np.tile(np.array(spot.board, np.int8), (len(used), 1))
        scores = list(map(Boards(spot.game, _dealt_up(shown, 5, used, random)).best, holes))
    else:
        scores = [Boards(spot.game, cards[:, SEVEN - 5 :]).best(cards[:, : SEVEN - 5]) for cards in holes]
    outcomes = outcomes_of(spot.game, *zip(*scores, strict=True))
    return ledger_for(spot).add(outcomes[:, None], Matchups(picks, np.ones(1, int)))


def _without_clashes(groups: list[_Group], number: int, random: "np.random.Generator") -> tuple[Array, Array]:
    """Each group's match-up in so many deals, and a mask of all their cards."""
    kept: list[Array] = []
    masks: list[Array] = []
    while (found := sum(map(len, masks))) < number:
        if len(masks) * _ROUND > _MOST_DRAWS_A_TRIAL * (found + 500):
            raise TooLargeError("These ranges clash in nearly every deal, or in all. Widen them, or seat fewer.")
        picks, used = np.zeros((0, _ROUND), np.int64), np.zeros(_ROUND, np.int64)
        for group in groups:
            own = group.draw(len(used), random)
            fits = used & group.masks.take(own) == 0
            picks, used = np.vstack([picks, own])[:, fits], (used | group.masks.take(own))[fits]
        kept.append(picks)
        masks.append(used)
    return np.hstack(kept)[:, :number], np.concatenate(masks)[:number]


def _dealt_up(cards: Array, size: int, used: Array, random: "np.random.Generator") -> Array:
    """The cards with more that are not yet `used`, which these then join."""
    dealt = np.zeros((len(cards), size), np.int8)
    dealt[:, : cards.shape[1]] = cards
    for place in range(cards.shape[1], size):
        drawn = random.integers(52, size=len(cards))
        again = (used >> drawn & 1).nonzero()[0]
        while len(again):
            drawn[again] = random.integers(52, size=len(again))
            again = again[used.take(again) >> drawn.take(again) & 1 == 1]
        dealt[:, place] = drawn
        used |= 1 << drawn
    return dealt
