"""The outcomes of every pair of two players' hands that share no card, without visiting the pairs.

If the hands could not clash, sorting would do: in the other player's sorted scores, a binary search says how many each
of our hands beats. The clashes are taken out by inclusion and exclusion. Start from all pairs. For each card, subtract
the pairs in which both hands hold it. For each two cards, add back those in which both hold the two, and so on. Every
one of these summands is free of clashes in the same way, and so is found by sorting.

Here we hold the cards 0 and 1 with a score of 5. The other holds 1 and 2 with a score of 3, or 2 and 3 with a score
of 9. Of all pairs we win one and lose one. The summand for one shared card takes away the win, which needs card 1
twice:

>>> from handquery.poker.equities.matchups import unweighted
>>> def scored(cards, scores):
...     return Scored(unweighted(np.array(cards)), np.array(scores), np.zeros(len(scores), int))
>>> ours, theirs = scored([[0, 1]], [5]), scored([[1, 2], [2, 3]], [3, 9])
>>> from handquery.poker.equities.ledgers import ByOutcome
>>> summands = [summand_for(n, ours, theirs, ByOutcome(), plays_high=True, plays_low=False) for n in (0, 1)]
>>> [(summand.weights[_WE], summand.weights[_THEY]) for summand in summands]
[(1, 1), (-1, 0)]
"""

from collections.abc import Iterator
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, integers
from handquery.poker.equities.ledgers import Classified, Ledger
from handquery.poker.equities.matchups import SEVEN, Holdings, masks_of

_SCORES = 2**13  # more than there are
_NOBODY, _WE, _THEY, _BOTH = range(4)  # who wins, as an outcome has it: a bit for each player
_LOW = 4  # the factor that moves those bits to the low


class Scored(NamedTuple):
    """One player's finished hands."""

    holdings: Holdings  # less the cards that the player certainly has, which no other can
    highs: Array
    lows: Array  # 0 for none


class _Sorted(NamedTuple):
    """Each hand, once for each set of shared cards that it holds. They are sorted by that set, and then by score."""

    keys: Array  # the set's number times _SCORES, plus the score
    lows: Array
    weights: Array
    numbers: Array


def summand_for(
    shared: int, ours: Scored, theirs: Scored, found: Ledger, *, plays_high: bool, plays_low: bool
) -> Ledger:
    """The summand for the pairs of hands that both hold some given set of so many cards, added to `found`."""
    we, they = _sorted_by_shared_cards(shared, ours, theirs, plays_high)
    set_start = we.keys - we.keys % _SCORES
    # For each of our hands, where their hands with the same set begin, reach our score, pass it, and end.
    edges = np.stack([they.keys.searchsorted(key) for key in (set_start, we.keys, we.keys + 1, set_start + _SCORES)])
    for our_hands, their_hands, low_winner in _by_low(we, they, is_split=plays_high and plays_low):
        weight_before = np.concatenate([[0], (they.weights * their_hands).cumsum()])
        met = np.diff(weight_before.take(edges[:, our_hands]), axis=0) * (-1) ** shared
        outcomes = [winner + low_winner * _LOW if plays_high else winner * _LOW for winner in (_WE, _BOTH, _THEY)]
        members = Classified(np.arange(met.shape[1]), we.weights[our_hands], we.numbers[our_hands])
        found.add_classes(dict(zip(outcomes, met, strict=True)), members)
    return found


def _by_low(we: _Sorted, they: _Sorted, is_split: bool) -> Iterator[tuple[Array, Array, int]]:
    """The sort follows one score. Where the pot is split, the pairs are first grouped by who wins the low."""
    if not is_split:
        yield np.ones(len(we.keys), bool), np.ones(len(they.keys), bool), _NOBODY
        return
    for low in np.unique(we.lows).tolist():
        our_hands = we.lows == low
        yield our_hands, they.lows < low, _WE
        yield our_hands, they.lows == low, _BOTH if low else _NOBODY
        yield our_hands, they.lows > low, _THEY


def _sorted_by_shared_cards(shared: int, ours: Scored, theirs: Scored, plays_high: bool) -> list[_Sorted]:
    (our_hands, our_sets), (their_hands, their_sets) = (_with_sets(each.holdings, shared) for each in (ours, theirs))
    set_numbers = np.unique(np.concatenate([our_sets, their_sets]), return_inverse=True)[1]
    bound = prod(each.holdings.scale * each.holdings.size for each in (ours, theirs)) * 2**SEVEN

    def in_order(player: Scored, hands: Array, sets: Array) -> _Sorted:
        keys = sets * _SCORES + (player.highs if plays_high else player.lows).take(hands)
        order = keys.argsort()
        hands = hands.take(order)
        weights, numbers = integers(player.holdings.weights, bound).take(hands), player.holdings.numbers.take(hands)
        return _Sorted(keys.take(order), player.lows.take(hands), weights, numbers)

    our_numbers, their_numbers = np.split(set_numbers, [len(our_hands)])
    return [in_order(ours, our_hands, our_numbers), in_order(theirs, their_hands, their_numbers)]


def _with_sets(holdings: Holdings, size: int) -> tuple[Array, Array]:
    """Each hand with each choice of so many of its cards, as a mask."""
    choices = [
        masks_of(holdings.cards[:, list(places)]) for places in combinations(range(holdings.cards.shape[1]), size)
    ]
    return np.tile(np.arange(holdings.size, dtype=np.int32), len(choices)), np.concatenate(choices)
