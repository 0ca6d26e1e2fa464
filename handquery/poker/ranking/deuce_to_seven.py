"""Deuce-to-seven lows: the five cards that are worst for high, where the ace is only high.

The five lowest ranks play, unless they make a straight or can only be a flush. So the best five are among the six
lowest ranks, or take the first rank that leaves the suit of the lowest card. Here the 6 would make a straight, and the
7 a flush:

>>> poker.low27("2s 3s 4s 5s 6d 7s 9d")
<7-6-4-3-2 low>
"""

from functools import cache
from itertools import combinations

from handquery.cards.deck import Deck
from handquery.cards.hand import Hand
from handquery.cards.ranks import TWO
from handquery.cards.sets import CardSet
from handquery.expressions.expression import Expression
from handquery.expressions.words.combinators import apply, maximum, minimum
from handquery.expressions.words.features import feature
from handquery.expressions.words.vocabulary import word
from handquery.poker.ranking import fives
from handquery.poker.ranking.book import RuleBook, Variant, check_no_wilds, ranks_held, suits_of
from handquery.poker.ranking.categories import FLUSH, STANDARD_ORDER
from handquery.poker.ranking.fives import PLACE
from handquery.poker.ranking.judge import Judge
from handquery.poker.ranking.lows import SHAPES, bottom, lowest_groups
from handquery.poker.ranking.values import DeuceToSeven

_JUDGE = Judge(Variant(CardSet([]), False, STANDARD_ORDER, TWO))
_WHEEL = (14, 5, 4, 3, 2)
_NONE = 16 * PLACE  # a score is that for high, so less is better, and this is worse than any
_NO_RANK = 1 << 15


@cache
def _score(ranks: tuple[int, ...], is_suited: bool) -> int:
    """The ranks come highest first."""
    if ranks == _WHEEL:
        return FLUSH.value * is_suited * PLACE + fives.packed(ranks)
    return _JUDGE.score_of(ranks, is_suited)


@cache
def _value(score: int) -> DeuceToSeven | None:
    if score == _NONE:
        return None
    high = _JUDGE.strength_of(score)
    return DeuceToSeven(high.category, high.ranks, -score, "deuce to seven")


def _first_two(mask: int) -> tuple[int, int]:
    """The lowest rank, and the two lowest, as masks."""
    return bottom(mask, 1) or _NO_RANK, bottom(mask, 2)


def _if_it_matters(ranks: int, outside: tuple[int, int]) -> int:
    """The ranks that save the hand from a flush: all of them, unless its four lowest are of one suit."""
    return outside[1] if outside[0] > bottom(ranks, 4) else -1


def _unpaired(ranks: int, savers: int) -> int:
    if ranks.bit_count() < 5:
        return _NONE
    three, others = bottom(ranks, 3), ranks ^ bottom(ranks, 3) | max(savers, 0)
    masks = [three | sum(two) for two in combinations([1 << rank for rank in range(15) if others >> rank & 1], 2)]
    return min(_score(tuple(fives.digits(fives.singles(mask))), not mask & savers) for mask in masks)


def _if_a_pair_may_play(ranks: int) -> int:
    return ranks if ranks.bit_count() < 5 or (ranks.bit_count() == 5 and fives.straight(ranks)) else 0


def _paired(ranks: int, *levels: int) -> int:
    found = filter(None, (lowest_groups(sizes, (0, ranks, *levels)) for sizes in SHAPES[1:-1] if ranks))
    return next((_score(tuple(fives.digits(five)), False) for five in found), _NONE)


def _low27(deck: Deck) -> Expression:
    """An expression: the best deuce-to-seven low, or None with fewer than five cards. Greater is better.

    The ace is high, and straights and flushes count against it.

    >>> poker.low27("7s 5h 4d 3c 2s"), poker.low27("6s 5h 4d 3c 2s")
    (<7-5-4-3-2 low>, <straight, six high>)
    """
    check_no_wilds(deck, "poker.low27")
    if RuleBook(_JUDGE.variant, deck).most_copies > 1:  # then a pair can be part of a flush
        return feature(_of_hand)
    held = ranks_held(1)
    six = apply(bottom, held, 6)
    outside = maximum(held.within(~suit).map(_first_two) for suit in suits_of(deck))
    repeats = [apply(bottom, ranks_held(times), 2) for times in (2, 3, 4)]
    unpaired = apply(_unpaired, six, apply(_if_it_matters, six, outside))
    return minimum(unpaired, apply(_paired, six.map(_if_a_pair_may_play), *repeats)).map(_value)


def _of_hand(hand: Hand) -> DeuceToSeven | None:
    check_no_wilds(hand, "poker.low27")
    cards = [(int(card.rank), card.suit) for card in hand]
    plays = (tuple(zip(*five, strict=True)) for five in combinations(cards, 5))
    return _value(min((_score(ranks, len(set(suits)) == 1) for ranks, suits in plays), default=_NONE))


low27 = word("poker.low27", _low27, direct=_of_hand)
