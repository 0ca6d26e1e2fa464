"""Games without a board. Each player's hands are dealt up to seven in every way, and scored once.

With two players, the pairs of hands that share no card are not visited. By inclusion and exclusion they are all the
pairs, less those that share some one card, plus those that share some two, and so on. Among the hands that hold given
cards, how many of the other's each beats comes from sorting their scores.
"""

from collections import Counter
from functools import partial
from itertools import combinations
from math import comb, inf, prod
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array, integers
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand
from handquery.expressions import primitives
from handquery.expressions.combinators import apply
from handquery.poker.equities.matchups import SEVEN, Holdings, Spot, masks_of, matchups_of, pieces, subsets
from handquery.poker.equities.outcomes import TOO_LARGE, Outcomes, Work, outcomes_in, weighed
from handquery.poker.equities.tables import Boards
from handquery.poker.ranges.range import CARDS
from handquery.poker.ranking.lows import low as any_low
from handquery.poker.ranking.lows import low8
from handquery.poker.ranking.rules import Rules
from handquery.poker.ranking.values import score_of
from handquery.queries.sources import hands as every_hand

_MOST_HANDS, _MOST_ROWS, _MATCHUPS_A_PIECE = 4_000_000, 8_000_000, 2_000_000
_SECONDS_A_VISIT = 2e-8
_SCORES = 2**13  # more than there are


class _Dealt(NamedTuple):
    holdings: Holdings  # less the cards that the player certainly has, which no other can
    highs: Array
    lows: Array


def by_completions(spot: Spot) -> Work:
    hands = [player.size * comb(len(spot.stub), SEVEN - player.cards.shape[1]) for player in spot.players]
    unknown = [SEVEN - spot.certain(player) for player in spot.players]
    seat = hands.index(max(hands))
    visits = prod(hands) * len(hands) * _SECONDS_A_VISIT if prod(hands) // hands[seat] <= _MOST_ROWS else inf
    rows = [
        number * comb(cards, size)
        for number, cards in zip(hands, unknown, strict=True)
        for size in range(min(unknown) + 1)
    ]
    sorts = (
        sum(rows) * (3e-7 if spot.game.worst_low in (None, 1) else 3e-6)
        if len(hands) == 2 and max(rows) <= _MOST_ROWS
        else inf
    )
    if max(hands) > _MOST_HANDS or min(visits, sorts) == inf:
        return TOO_LARGE
    dealt = [_completed(spot, player) for player in spot.players]
    if sorts < visits:
        return Work(partial(_sorted, spot, dealt[0], dealt[1]), pieces(min(unknown) + 1, 1), sorts)
    ranges = pieces(dealt[seat].holdings.size, _MATCHUPS_A_PIECE * hands[seat] // prod(hands))
    return Work(partial(_visited, spot, dealt, seat), ranges, visits)


def against_unknown(spot: Spot) -> Work:
    """Finished hands against one of which nothing is known. A query counts that one's hands by their worth."""
    return Work(partial(_against_unknown, spot), [(0, 1)], 0)


def _against_unknown(spot: Spot, *_: int) -> Outcomes:
    game, variant = spot.game, spot.game.highs.judge.variant
    keys = [Rules(None, variant.royal, variant.order, variant.lowest).strength] * game.plays_high
    keys += [] if game.worst_low is None else [low8 if game.plays_high else any_low]
    groups = (
        every_hand(SEVEN, Deck([CARDS[card] for card in spot.stub])).group_by(apply(primitives.together, *keys)).count()
    )
    scores = []  # [player][high or low] -> for each group
    for player in spot.players:
        held = Hand([CARDS[card] for card in player.cards[0].tolist()])
        worths = [[key(held) for key in keys]] if held else list(groups)
        scores.append([np.array([score_of(worth[side]) for worth in worths]) for side in (0, -1)])
    highs, lows = map(list, zip(*scores, strict=True))
    return weighed(outcomes_in(spot, highs, lows), np.array(list(groups.values())))


def _completed(spot: Spot, player: Holdings) -> _Dealt:
    more = subsets(spot.stub, SEVEN - player.cards.shape[1])
    rows, picks = (player.masks[:, None] & masks_of(more) == 0).nonzero()
    cards = np.column_stack([player.cards.take(rows, 0), more.take(picks, 0)])
    highs, lows = Boards(spot.game, cards[:, 2:]).best(cards[:, :2])
    unknown = cards[:, spot.certain(player) :]
    return _Dealt(Holdings(unknown, masks_of(unknown), player.weights.take(rows), player.scale), highs, lows)


def _visited(spot: Spot, dealt: list[_Dealt], seat: int, start: int, stop: int) -> Outcomes:
    players = [
        each.holdings.take(slice(start, stop)) if own == seat else each.holdings for own, each in enumerate(dealt)
    ]
    hands, _, weights = matchups_of(players)
    hands[seat] += start
    highs = [each.highs.take(own) for each, own in zip(dealt, hands, strict=True)]
    lows = [each.lows.take(own) for each, own in zip(dealt, hands, strict=True)]
    return weighed(outcomes_in(spot, highs, lows), weights)


def _sorted(spot: Spot, ours: _Dealt, theirs: _Dealt, shared: int, _: int) -> Outcomes:
    """The term for the pairs of hands that share so many given cards."""
    (our_hands, our_cards), (their_hands, their_cards) = (
        _holding_some(each.holdings, shared) for each in (ours, theirs)
    )
    is_razz = not spot.game.plays_high
    bound = prod(each.holdings.scale * each.holdings.size for each in (ours, theirs)) * 2**SEVEN
    groups = np.unique(np.concatenate([our_cards, their_cards]), return_inverse=True)[1] * _SCORES

    def ordered(dealt: _Dealt, hands: Array, groups: Array) -> tuple[Array, Array, Array]:
        keys = groups + (dealt.lows if is_razz else dealt.highs).take(hands)
        hands = hands.take(order := keys.argsort())
        return (
            keys.take(order),
            dealt.lows.take(hands) * (not is_razz),
            integers(dealt.holdings.weights, bound).take(hands),
        )

    keys, lows, weights = ordered(ours, our_hands, groups[: len(our_hands)])
    their_keys, their_lows, their_weights = ordered(theirs, their_hands, groups[len(our_hands) :])
    floors = keys - keys % _SCORES
    edges = np.stack([their_keys.searchsorted(each) for each in (floors, keys, keys + 1, floors + _SCORES)])
    found: Outcomes = Counter()
    for low in np.unique(lows).tolist():
        own = lows == low
        for order in {-1, 0, 1} if spot.game.worst_low and not is_razz else {0}:  # of their low beside ours
            running = np.concatenate([[0], (their_weights * (np.sign(their_lows - low) == order)).cumsum()])
            beaten, tied, beating = np.diff(running.take(edges[:, own]), axis=0) @ weights[own]
            by_low = {-1: 1, 0: 3 * (low > 0), 1: 2}[order]
            for by_score, weight in (1, beaten), (3, tied), (2, beating):
                found[by_score << 2 if is_razz else by_score | by_low << 2] += (-1) ** shared * int(weight)
    return found


def _holding_some(holdings: Holdings, size: int) -> tuple[Array, Array]:
    """Each hand with each choice of so many of its cards, as a mask."""
    choices = [
        masks_of(holdings.cards[:, list(places)]) for places in combinations(range(holdings.cards.shape[1]), size)
    ]
    return np.tile(np.arange(holdings.size, dtype=np.int32), len(choices)), np.concatenate(choices)
