"""Games without a board, such as stud and razz.

No card is shared, so a player's score depends on that player's cards alone. Each player's hands are dealt up to seven
cards in every way, and scored once. What is left is to match them up so that no card is dealt twice, by the quicker of:

visiting  Every match-up is listed.
pairing   With two players, the hands are sorted instead, and the match-ups are never listed (`pairing`).

Here each player has one card to come. Four aces are ahead of three kings whatever falls, in all 40 x 39 match-ups:

>>> equity = poker.equity(["As Ah Ad Ac 2s 3h", "Ks Kh Kd 7c 8d 2h"], game=poker.STUD)
>>> equity.total, equity.shares[0] == 1
(1560, True)
"""

from functools import partial
from math import comb, inf, prod

import numpy as np

from handquery.cards.deck import Deck
from handquery.cards.hand import Hand
from handquery.expressions.lowered import primitives
from handquery.expressions.words.combinators import apply
from handquery.poker.equities.ledgers import ByHand, ByOutcome, Ledger, followed, ledger_for
from handquery.poker.equities.matchups import SEVEN, Holdings, Spot, masks_of, matchups_of, pieces, subsets
from handquery.poker.equities.outcomes import TOO_LARGE, Work, outcomes_in
from handquery.poker.equities.pairing import Scored, summand_for
from handquery.poker.equities.tables import Boards
from handquery.poker.ranges.range import CARDS
from handquery.poker.ranking.lows import low as any_low
from handquery.poker.ranking.lows import low8
from handquery.poker.ranking.rules import Rules
from handquery.poker.ranking.values import score_of
from handquery.queries.sources import hands as every_hand

_MOST_HANDS, _MOST_ROWS, _MATCHUPS_A_PIECE = 4_000_000, 8_000_000, 2_000_000
_SECONDS_A_VISIT, _SECONDS_A_SORTED_ROW = 2e-8, 3e-7
_COST_OF_A_SPLIT_POT = 10  # pairing then passes over the rows once for each low


def by_completions(spot: Spot) -> Work:
    hands = [player.size * comb(len(spot.stub), SEVEN - player.cards.shape[1]) for player in spot.players]
    unknown_cards = [SEVEN - spot.certain(player) for player in spot.players]
    visiting, pairing = _seconds_to_visit(hands), _seconds_to_pair(spot, hands, unknown_cards)
    if max(hands) > _MOST_HANDS or min(visiting, pairing) == inf:
        return TOO_LARGE
    scored = [_completed(spot, player) for player in spot.players]
    if pairing < visiting:
        summands = pieces(min(unknown_cards) + 1, 1)
        return Work(partial(_paired, spot, scored[0], scored[1]), summands, pairing)
    seat = hands.index(max(hands))  # whose hands are cut into pieces
    ranges = pieces(scored[seat].holdings.size, _MATCHUPS_A_PIECE * hands[seat] // prod(hands))
    return Work(partial(_visited, spot, scored, seat), ranges, visiting)


def _seconds_to_visit(hands: list[int]) -> float:
    fits = prod(hands) // max(hands) <= _MOST_ROWS
    return prod(hands) * len(hands) * _SECONDS_A_VISIT if fits else inf


def _seconds_to_pair(spot: Spot, hands: list[int], unknown_cards: list[int]) -> float:
    """Each summand sorts a row for every hand and every set of so many of its unknown cards."""
    summands = range(min(unknown_cards) + 1)
    rows = [
        number * comb(cards, shared) for number, cards in zip(hands, unknown_cards, strict=True) for shared in summands
    ]
    if len(hands) != 2 or max(rows) > _MOST_ROWS:
        return inf
    is_split = spot.game.plays_high and spot.game.worst_low is not None
    return sum(rows) * _SECONDS_A_SORTED_ROW * (_COST_OF_A_SPLIT_POT if is_split else 1)


def against_unknown(spot: Spot) -> Work:
    """Finished hands against one of which nothing is known. A query counts that one's hands by their worth."""
    return Work(partial(_against_unknown, spot), [(0, 1)], 0)


def _against_unknown(spot: Spot, *_: int) -> Ledger:
    game, variant = spot.game, spot.game.highs.judge.variant
    keys = [Rules(None, variant.royal, variant.order, variant.lowest).strength] if game.plays_high else []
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
    return ByOutcome().add(outcomes_in(spot, highs, lows), np.array(list(groups.values())), None)


def _completed(spot: Spot, player: Holdings) -> Scored:
    more = subsets(spot.stub, SEVEN - player.cards.shape[1])
    rows, picks = (player.masks[:, None] & masks_of(more) == 0).nonzero()
    cards = np.column_stack([player.cards.take(rows, 0), more.take(picks, 0)])
    highs, lows = Boards(spot.game, cards[:, 2:]).best(cards[:, :2])
    unknown = cards[:, spot.certain(player) :]
    return Scored(player.take(rows)._replace(cards=unknown, masks=masks_of(unknown)), highs, lows)


def _visited(spot: Spot, dealt: list[Scored], seat: int, start: int, stop: int) -> Ledger:
    players = [
        each.holdings.take(slice(start, stop)) if own == seat else each.holdings for own, each in enumerate(dealt)
    ]
    picks, _, weights = matchups_of(players)
    picks[seat] += start
    highs = [each.highs.take(own) for each, own in zip(dealt, picks, strict=True)]
    lows = [each.lows.take(own) for each, own in zip(dealt, picks, strict=True)]
    hands = followed(spot, [each.holdings for each in dealt], picks)
    return ledger_for(spot).add(outcomes_in(spot, highs, lows), weights, hands)


def _paired(spot: Spot, ours: Scored, theirs: Scored, shared: int, _: int) -> Ledger:
    found = ledger_for(spot)
    if spot.following and spot.following.seat:  # the sums are by our hands
        ours, theirs, found = theirs, ours, ByHand(spot.following._replace(seat=0))
    return summand_for(
        shared, ours, theirs, found, plays_high=spot.game.plays_high, plays_low=spot.game.worst_low is not None
    )
