"""What a hand counts."""

from handquery.cards.deck import Deck
from handquery.cards.ranks import ACE, RANKS
from handquery.cards.sets import CardSet
from handquery.errors import CardError
from handquery.expressions.expression import Expression
from handquery.expressions.trees.tree import Kind
from handquery.expressions.words.combinators import apply, when
from handquery.expressions.words.features import count, has, total
from handquery.expressions.words.vocabulary import word

VALUES = {rank: 1 if rank == ACE else min(int(rank), 10) for rank in RANKS}
HARD = total(VALUES)


def _soft(deck: Deck) -> Expression:
    """An expression: whether an ace counts 11 in the hand's points.

    >>> blackjack.soft("As 6d"), blackjack.soft("As 6d Kc")
    (True, False)
    """
    is_soft = has(ACE) & (HARD <= 11)
    return is_soft if all(card.rank in VALUES for card in deck) else apply(_all_count, count(~CardSet(RANKS))) & is_soft


def _all_count(others: int) -> bool:
    if others:
        raise CardError(
            "A joker, or any card without a rank from 2 to the ace, has no points at blackjack. Leave it out."
        )
    return True


def _points(_: Deck) -> Expression:
    """An expression: the best total, which passes 21 only if it must.

    >>> blackjack.points("As 6d"), blackjack.points("Ks Qd 2c")
    (17, 22)
    """
    return when(soft, HARD + 10, HARD)


soft = word("blackjack.soft", _soft, Kind.CONDITION)
points = word("blackjack.points", _points, Kind.NUMBER)
