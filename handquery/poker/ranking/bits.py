"""The high score of different standard cards, held as the bits of one integer: 16 for each suit, one for each rank.

>>> kings_over_fours = sum(map(bit_of, Hand("Kc Kd Kh 4s 4c")))
>>> hex(plain_score(kings_over_fours))  # the sixth category, then the five ranks
'0x6ddd44'
"""

from handquery.cards.card import Card
from handquery.poker.ranking import fives
from handquery.poker.ranking.fives import PLACE, singles, straight

_PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE, _QUADS, _STRAIGHT_FLUSH = range(PLACE, 9 * PLACE, PLACE)


def bit_of(card: Card) -> int:
    return 1 << (card.rank + 16 * (card.suit.value - 1))  # type: ignore[no-any-return]


def plain_score(held: int, royal: bool = True) -> int:
    """The score of different standard cards, given as their bits, in the standard order."""
    a, b, c, d = suits = held & 0xFFFF, held >> 16 & 0xFFFF, held >> 32 & 0xFFFF, held >> 48
    twos = a & b | c & d | (a | b) & (c | d)
    threes = a & b & (c | d) | c & d & (a | b)
    best = score_of_ranks(a | b | c | d, twos, threes, a & b & c & d)
    for suit in suits:
        if suit.bit_count() >= 5:
            run = straight(suit)
            is_royal = royal and run == fives.ROYAL
            best = max(best, _STRAIGHT_FLUSH + PLACE * is_royal + run if run else _FLUSH + singles(suit))
    return best


def score_of_ranks(ones: int, twos: int, threes: int, fours: int) -> int:
    """The score without a flush, from the masks of the ranks held at least once, twice, and so on.

    A rank times 0x11100 fills the first three digits of a five, and the kickers are shifted in behind it.
    """
    if fours:
        rank = fours.bit_length() - 1
        return _QUADS + rank * 0x11110 + (singles(ones ^ 1 << rank) >> 16)
    rank = (threes or twos).bit_length() - 1
    other = (twos ^ 1 << rank).bit_length() - 1 if twos else -1
    if threes and other > 0:
        return _FULL_HOUSE + rank * 0x11100 + other * 0x11
    if ones.bit_count() >= 5 and (run := straight(ones)):
        return _STRAIGHT + run
    if threes:
        return _TRIPS + rank * 0x11100 + (singles(ones ^ 1 << rank) >> 12)
    if other > 0:
        return _TWO_PAIR + rank * 0x11000 + other * 0x110 + (singles(ones ^ 1 << rank ^ 1 << other) >> 16)
    return _PAIR + rank * 0x11000 + (singles(ones ^ 1 << rank) >> 8) if twos else singles(ones)
