"""How bridge players weigh a hand."""

from handquery.cards.deck import Deck
from handquery.cards.ranks import ACE, JACK, KING, QUEEN, SUITS
from handquery.errors import QueryError
from handquery.expressions.expression import Expression
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.tree import Kind
from handquery.expressions.words.combinators import any_of, apply, when
from handquery.expressions.words.features import count, has, shape_of, total
from handquery.expressions.words.vocabulary import word


def _hcp(_: Deck) -> Expression:
    """An expression: high-card points, with 4 for an ace, 3 for a king, 2 for a queen and 1 for a jack.

    >>> bridge.hcp("As Kd Qh")
    9
    """
    return total({ACE: 4, KING: 3, QUEEN: 2, JACK: 1})


def _controls(_: Deck) -> Expression:
    """An expression: 2 for an ace and 1 for a king.

    >>> bridge.controls("As Kd Qh")
    3
    """
    return total({ACE: 2, KING: 1})


def _losers(_: Deck) -> Expression:
    """An expression: in each suit, the cards missing from the first min(length, 3) of ace, king and queen.

    >>> bridge.losers(bridge.from_pbn("AKQ32.K2.Q32.432"))
    6
    """
    ace, king, queen = ((count() >= place) & ~has(rank) for place, rank in enumerate([ACE, KING, QUEEN], 1))
    return _in_all_suits(ace + king + queen)


def _quick_tricks(_: Deck) -> Expression:
    """An expression: in each suit, 2 for AK, 3/2 for AQ, 1 for A or KQ, and 1/2 for a king with another card.

    >>> bridge.quick_tricks(bridge.from_pbn("AQ32.K5.KQ7.J865"))
    Fraction(3, 1)
    """
    halves = when(
        has(ACE, KING), 4, has(ACE, QUEEN), 3, has(ACE) | has(KING, QUEEN), 2, has(KING) & (count() >= 2), 1, 0
    )
    return _in_all_suits(halves) / 2


def _stoppers(_: Deck) -> Expression:
    """An expression: how many suits hold A, Kx, Qxx or Jxxx, or better. For one suit, add `.within(HEARTS) == 1`.

    >>> bridge.stoppers(bridge.from_pbn("AQ32.K5.Q7.J8654"))
    3
    """
    return _in_all_suits(any_of(has(rank) & (count() >= n) for n, rank in enumerate([ACE, KING, QUEEN, JACK], 1)))


def _in_all_suits(of_a_suit: Expression) -> Expression:
    clubs, diamonds, hearts, spades = map(of_a_suit.within, SUITS)
    return when(apply(_is_one_hand, count()), spades + hearts + diamonds + clubs, 0)


def _shape(_: Deck) -> Expression:
    """An expression: the four suit lengths, longest first and with zeros. It compares with text such as "5440".

    >>> bridge.shape(bridge.from_pbn("AKQ32.K432.Q432.")), hands(13).count(bridge.shape == "4333")
    ((5, 4, 4, 0), 66905856160)
    """
    return shape_of("suit", len(SUITS))


def _balanced(_: Deck) -> Expression:
    """An expression: whether the shape is 4333, 4432 or 5332.

    >>> bridge.balanced(bridge.from_pbn("AKQ32.K2.Q32.432"))
    True
    """
    return shape.is_in(["4333", "4432", "5332"])


def _check_is_one_hand(scope: Scope) -> None:
    """`within` hides how many cards there are from the definition's own check."""
    _is_one_hand(scope._replace(names=None).fixed_number_of(scope.stock.names) or 0)


def _is_one_hand(cards: int) -> bool:
    if cards > 13:
        raise QueryError(
            f"Losers, quick tricks and stoppers are counted in one hand of at most 13 cards, but {cards} are in view. "
            "For two hands write bridge.losers.of('north') + bridge.losers.of('south')."
        )
    return True


hcp = word("bridge.hcp", _hcp, Kind.NUMBER)
controls = word("bridge.controls", _controls, Kind.NUMBER)
losers = word("bridge.losers", _losers, Kind.NUMBER, check=_check_is_one_hand)
quick_tricks = word("bridge.quick_tricks", _quick_tricks, Kind.NUMBER, check=_check_is_one_hand)
stoppers = word("bridge.stoppers", _stoppers, Kind.NUMBER, check=_check_is_one_hand)
shape = word("bridge.shape", _shape, Kind.PATTERN)
balanced = word("bridge.balanced", _balanced, Kind.CONDITION)
