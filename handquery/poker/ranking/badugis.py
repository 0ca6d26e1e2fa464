"""Badugi: the most cards of different ranks and suits, and then the lowest.

Go up the ranks from the ace, and take each one that can be given a suit of its own, even if an earlier one must change
its card for that. This greedy way is the best, because the sets of ranks that can be given suits form a matroid. So all
that need be kept of the earlier ranks is which sets of suits they could use. Here the ace gives up the spade for the
deuce:

>>> poker.badugi("As Ah 2s 3d 4d")
<three-card 3-2-A>
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any

from handquery.cards.deck import Deck
from handquery.cards.hand import Hand
from handquery.cards.ranks import RANKS
from handquery.expressions.expression import Expression
from handquery.expressions.words.combinators import apply
from handquery.expressions.words.features import total_of_groups
from handquery.expressions.words.vocabulary import word
from handquery.poker.ranking import fives
from handquery.poker.ranking.book import check_no_wilds, suits_of
from handquery.poker.ranking.lows import ace_low
from handquery.poker.ranking.values import Badugi

_NO_SUIT = 1  # `uses` has a bit for each set of suits that the ranks taken so far could use. This is the empty set
_FULL = 4


@cache
def _with_one_of(uses: int, suits: int) -> int:
    """After a rank that is held in these suits. It is the same if that rank cannot be taken."""
    bits = [1 << suit for suit in range(suits.bit_length()) if suits >> suit & 1]
    sets = [used for used in range(uses.bit_length()) if uses >> used & 1 and used.bit_count() < _FULL]
    return sum({1 << (used | bit) for used in sets for bit in bits if not used & bit}) or uses


def _ranks_taken(suits_held: Mapping[int, Any], after: Callable[[Any, Any], Any]) -> Any:
    """As a mask. The suits of each rank are numbers, or expressions for them."""
    uses = accumulate(map(suits_held.get, sorted(suits_held)), after, initial=_NO_SUIT)
    return sum((old != new) * (1 << rank) for rank, (old, new) in zip(sorted(suits_held), pairwise(uses), strict=True))


def _value(mask: int) -> Badugi | None:
    five = fives.singles(mask)
    ranks = tuple(fives.digits(five))
    return Badugi(ranks, len(ranks) * fives.PLACE - five, "badugi") if ranks else None


def _badugi(deck: Deck) -> Expression:
    """An expression: the most cards of different ranks and suits, and then the lowest, ace low. Greater is better.

    >>> poker.badugi("As 2h 3d Kc"), poker.badugi("As 2h 3d Kd")
    (<K-3-2-A badugi>, <three-card 3-2-A>)
    """
    check_no_wilds(deck, "poker.badugi")
    suits = total_of_groups({suit: 1 << place for place, suit in enumerate(suits_of(deck))}, 1)
    held = {ace_low(rank): suits.within(rank) for rank in RANKS}
    return apply(_value, _ranks_taken(held, partial(apply, _with_one_of)))


def _of_hand(hand: Hand) -> Badugi | None:
    check_no_wilds(hand, "poker.badugi")
    bits, held = {suit: 1 << place for place, suit in enumerate(set(hand.suits))}, defaultdict[int, int](int)
    for card in hand:
        held[ace_low(card.rank)] |= bits[card.suit]
    return _value(_ranks_taken(held, _with_one_of))


badugi = word("poker.badugi", _badugi, direct=_of_hand)
