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

from handquery.basics.integers import Array
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand
from handquery.expressions.lowered import primitives
from handquery.expressions.words.combinators import apply
from handquery.poker.equities.ledgers import TOO_LARGE, ByOutcome, Ledger, Work, ledger_for
from handquery.poker.equities.matchups import (
    SEVEN,
    Holdings,
    Matchups,
    Spot,
    masks_of,
    matchups_between,
    pieces,
    subsets,
)
from handquery.poker.equities.outcomes import outcomes_of
from handquery.poker.equities.pairing import summand_for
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
    players, highs, lows = map(list, zip(*(_completed(spot, player) for player in spot.players), strict=True))
    spot = spot._replace(players=players)
    if pairing < visiting:
        return Work(partial(summand_for, spot, highs, lows), pieces(min(unknown_cards) + 1, 1), pairing)
    widest = spot.players[spot.widest].size
    ranges = pieces(widest, _MATCHUPS_A_PIECE * widest // spot.most_matchups)
    return Work(partial(_visited, spot, highs, lows), ranges, visiting)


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
    return sum(rows) * _SECONDS_A_SORTED_ROW * (_COST_OF_A_SPLIT_POT if spot.game.is_split else 1)


def against_unknown(spot: Spot, *_: int) -> Ledger:
    """Finished hands against one of which nothing is known. A query counts that one's hands by their worth."""
    game, variant = spot.game, spot.game.highs.judge.variant
    keys = [Rules(None, variant.royal, variant.order, variant.lowest).strength] if game.plays_high else []
    keys += [low8 if game.plays_high else any_low] if game.plays_low else []
    groups = (
        every_hand(SEVEN, Deck([CARDS[card] for card in spot.stub])).group_by(apply(primitives.together, *keys)).count()
    )
    scores = []  # [player][high or low] -> for each group
    for player in spot.players:
        held = Hand([CARDS[card] for card in player.cards[0].tolist()])
        worths = [[key(held) for key in keys]] if held else list(groups)
        scores.append([np.array([score_of(worth[side]) for worth in worths]) for side in (0, -1)])
    outcomes = outcomes_of(game, *zip(*scores, strict=True))
    return ByOutcome().add(outcomes[:, None], Matchups([], np.array(list(groups.values()))))


def _completed(spot: Spot, player: Holdings) -> tuple[Holdings, Array, Array]:
    """Every finished hand, with its high and its low. The cards that no other player can hold are left out of it."""
    more = subsets(spot.stub, SEVEN - player.cards.shape[1])
    rows, picks = (player.masks[:, None] & masks_of(more) == 0).nonzero()
    cards = np.column_stack([player.cards.take(rows, 0), more.take(picks, 0)])
    highs, lows = Boards(spot.game, cards[:, 2:]).best(cards[:, :2])
    unknown = cards[:, spot.certain(player) :]
    return player.take(rows)._replace(cards=unknown, masks=masks_of(unknown)), highs, lows


def _visited(spot: Spot, highs: list[Array], lows: list[Array], start: int, stop: int) -> Ledger:
    matchups = matchups_between(spot, start, stop)
    scores = (list(map(np.take, side, matchups.picks)) for side in (highs, lows))
    return ledger_for(spot).add(outcomes_of(spot.game, *scores)[:, None], matchups)
