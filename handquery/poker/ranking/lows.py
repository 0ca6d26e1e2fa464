"""Ace-to-five lows. Straights and flushes don't count, pairs do, and a joker is the lowest rank that is missing."""

from collections.abc import Iterable
from functools import lru_cache

from handquery.cards.card import is_joker
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand
from handquery.cards.ranks import ACE, RANKS, Rank
from handquery.cards.sets import JOKER
from handquery.expressions.expression import Expression
from handquery.expressions.words.combinators import apply, maximum
from handquery.expressions.words.features import count
from handquery.expressions.words.vocabulary import word
from handquery.poker.ranking import fives
from handquery.poker.ranking.book import ranks_held
from handquery.poker.ranking.fives import PLACE
from handquery.poker.ranking.values import Low

_EVERY_RANK = 0b11111111111110  # the ace is bit 1
SHAPES = [(1, 1, 1, 1, 1), (2, 1, 1, 1), (2, 2, 1), (3, 1, 1), (3, 2), (4, 1), (5,)]  # best first
_BEST = len(SHAPES) * PLACE  # a score is this, less its shape's place and its five; 0 is no low
EIGHT_OR_BETTER = _BEST - 0x87654


def ace_low(rank: int) -> int:
    return 1 if rank == ACE else int(rank)


def low_score(ranks: Iterable[int], jokers: int = 0) -> int:
    return _score(jokers, *fives.levels_of(map(ace_low, ranks))[1:])


def _score(jokers: int, *levels: int) -> int:
    levels = (_EVERY_RANK, _filled(levels[0], jokers), *levels[1:])
    for place, sizes in enumerate(SHAPES):
        if five := lowest_groups(sizes, levels):
            return _BEST - place * PLACE - five
    return 0


def lowest_groups(sizes: tuple[int, ...], levels: tuple[int, ...]) -> int:
    groups, unused = [], -1
    for size in sizes:
        bit = bottom(levels[size] & unused, 1)
        if not bit:
            return 0
        groups.append((size, bit.bit_length() - 1))
        unused ^= bit
    return fives.packed(rank for size, rank in sorted(groups, reverse=True) for _ in range(size))


def bottom(mask: int, number: int) -> int:
    """The mask of the lowest so many ranks."""
    rest = mask
    for _ in range(number):
        rest &= rest - 1
    return mask ^ rest


def _filled(mask: int, jokers: int) -> int:
    return mask | bottom(_EVERY_RANK & ~mask, jokers)


@lru_cache(maxsize=2**13)
def low_of(score: int) -> Low | None:
    return Low(tuple(sorted(fives.digits((_BEST - score) % PLACE), reverse=True)), score) if score else None


def _unpaired(mask: int, jokers: int) -> int:
    filled = bottom(_filled(mask, jokers), 5)
    return _BEST - fives.singles(filled) if filled.bit_count() == 5 else 0


def _if_short(mask: int) -> int:
    return mask if mask.bit_count() < 5 else 0


def _paired(mask: int, jokers: int, *levels: int) -> int:
    return _score(jokers, mask, *levels) if mask else 0


def _low(deck: Deck) -> Expression:
    """An expression: the best ace-to-five low, or None with fewer than five cards. Greater is better.

    >>> poker.low("Ac 2c 3c 4c 5c Kd Kh"), poker.low("Kc Kd 4s 3s 2h").ranks
    (<5-4-3-2-A low>, (13, 13, 4, 3, 2))
    """
    ranks, jokers = ranks_held(1, bit=ace_low), count(JOKER)
    repeats = [apply(bottom, ranks_held(times, bit=ace_low), 2) for times in range(2, 6)]
    return maximum(apply(_unpaired, ranks, jokers), apply(_paired, ranks.map(_if_short), jokers, *repeats)).map(low_of)


def _low8(deck: Deck) -> Expression:
    """An expression: the best low if it is five different ranks of eight or under, else None. Greater is better.

    >>> poker.low8("7c 6d 5h 4s 2c") > poker.low8("8c 5d 4h 2s Ac"), poker.low8("9c 5d 4h 2s Ac")
    (True, None)
    """
    ranks = ranks_held(1, [rank for rank in RANKS if ace_low(rank) <= 8], ace_low)
    return apply(_unpaired, ranks, count(JOKER)).map(_qualifying)


def _qualifying(score: int) -> Low | None:
    return low_of(score) if score >= EIGHT_OR_BETTER else None


def _score_of(hand: Hand) -> int:
    stock_of(hand.deck).members(ACE)  # a deck without ranks is refused
    return low_score([card.rank for card in hand if isinstance(card.rank, Rank)], sum(map(is_joker, hand)))


def _low_of_hand(hand: Hand) -> Low | None:
    return low_of(_score_of(hand))


def _low8_of_hand(hand: Hand) -> Low | None:
    return _qualifying(_score_of(hand))


low = word("poker.low", _low, direct=_low_of_hand)
low8 = word("poker.low8", _low8, direct=_low8_of_hand)
