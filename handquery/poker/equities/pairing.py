"""The outcomes of every pair of two players' hands that share no card, without visiting the pairs.

If the hands could not clash, sorting would do: in the other player's sorted scores, a binary search says how many each
of our hands beats. The clashes are taken out by inclusion and exclusion. Start from all pairs. For each card, subtract
the pairs in which both hands hold it. For each two cards, add back those in which both hold the two, and so on. Every
one of these summands is free of clashes in the same way, and so is found by sorting.

Here we hold the cards 0 and 1 with a score of 5. The other holds 1 and 2 with a score of 3, or 2 and 3 with a score
of 9. Of all pairs we win one and lose one. The summand for one shared card takes away the win, which needs card 1
twice:

>>> from handquery.poker.equities.matchups import unweighted
>>> from handquery.poker.games.game import spec_of
>>> players = [unweighted(np.array([[0, 1]])), unweighted(np.array([[1, 2], [2, 3]]))]
>>> spot, scores = Spot(spec_of(poker.STUD), players, [], [], 7), [np.array([5]), np.array([3, 9])]
>>> summands = [summand_for(spot, scores, scores, shared) for shared in (0, 1)]
>>> [(summand.weights[_WE], summand.weights[_THEY]) for summand in summands]
[(1, 1), (-1, 0)]
"""

from collections.abc import Iterator
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, integers, values_in
from handquery.poker.equities.ledgers import Ledger, ledger_for
from handquery.poker.equities.matchups import SEVEN, Holdings, Matchups, Spot, masks_of

_SCORES = 2**13  # more than there are
_NOBODY, _WE, _THEY, _BOTH = range(4)  # who wins, as an outcome has it: a bit for each player
_LOW = 4  # the factor that moves those bits to the low


class _Sorted(NamedTuple):
    """Each hand, once for each set of shared cards that it holds. They are sorted by that set, and then by score."""

    keys: Array  # the set's number times _SCORES, plus the score
    lows: Array
    weights: Array
    hands: Array


def summand_for(spot: Spot, highs: list[Array], lows: list[Array], shared: int, _: int = 0) -> Ledger:
    """The summand for the pairs of hands that both hold some given set of so many cards.

    Each player has finished hands, with a high and a low for each. As a piece of `Work`, it is also given a stop.
    """
    if spot.following and spot.following.seat:  # the sums are by our hands
        turned = spot._replace(players=spot.players[::-1], following=spot.following._replace(seat=0))
        return summand_for(turned, highs[::-1], lows[::-1], shared)
    game, found = spot.game, ledger_for(spot)
    we, they = _sorted_by_shared_cards(shared, spot.players, highs if game.plays_high else lows, lows)
    set_start = we.keys - we.keys % _SCORES
    # For each of our hands, where their hands with the same set begin, reach our score, pass it, and end.
    edges = np.stack([they.keys.searchsorted(key) for key in (set_start, we.keys, we.keys + 1, set_start + _SCORES)])
    for our_hands, their_hands, low_winner in _by_low(we, they, game.is_split):
        weight_before = np.concatenate([[0], (they.weights * their_hands).cumsum()])
        met = np.diff(weight_before.take(edges[:, our_hands]), axis=0) * (-1) ** shared
        outcomes = [winner + low_winner * _LOW if game.plays_high else winner * _LOW for winner in (_WE, _BOTH, _THEY)]
        ours = Matchups([we.hands], we.weights).take(our_hands)
        found.add_classes(dict(zip(outcomes, met, strict=True)), np.arange(met.shape[1]), ours)
    return found


def _by_low(we: _Sorted, they: _Sorted, is_split: bool) -> Iterator[tuple[Array, Array, int]]:
    """The sort follows one score. Where the pot is split, the pairs are first grouped by who wins the low."""
    if not is_split:
        yield np.ones(len(we.keys), bool), np.ones(len(they.keys), bool), _NOBODY
        return
    for low in values_in(we.lows).tolist():
        our_hands = we.lows == low
        yield our_hands, they.lows < low, _WE
        yield our_hands, they.lows == low, _BOTH if low else _NOBODY
        yield our_hands, they.lows > low, _THEY


def _sorted_by_shared_cards(
    shared: int, players: list[Holdings], scores: list[Array], lows: list[Array]
) -> Iterator[_Sorted]:
    sets = [_sets_in(player.cards, shared) for player in players]
    numbers = np.split(np.unique(np.concatenate(sets), return_inverse=True)[1], [len(sets[0])])
    bound = prod(player.scale * player.size for player in players) * 2**SEVEN
    for seat, player in enumerate(players):
        keys = (numbers[seat].reshape(-1, player.size) * _SCORES + scores[seat]).ravel()
        order = keys.argsort()
        hands = order % player.size
        yield _Sorted(keys.take(order), lows[seat].take(hands), integers(player.weights, bound).take(hands), hands)


def _sets_in(cards: Array, size: int) -> Array:
    """For each choice of so many places, the mask of every hand's cards there."""
    return np.concatenate([masks_of(cards[:, list(places)]) for places in combinations(range(cards.shape[1]), size)])
