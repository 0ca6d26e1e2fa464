"""`shaped`: a condition on the lengths of the four suits."""

from functools import partial

from handquery.basics.arguments import spelt_as
from handquery.cards.deck import Deck
from handquery.cards.ranks import SUITS
from handquery.errors import ExpressionError, QueryError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.trees.tree import Kind
from handquery.expressions.words.combinators import apply, when
from handquery.expressions.words.features import count, total
from handquery.expressions.words.vocabulary import word
from handquery.formats.shapes import read_shapes

_CARDS = 13
_DIGITS = {suit: (_CARDS + 1) ** place for place, suit in enumerate(reversed(SUITS))}  # spades first


@spelt_as("bridge.shaped('5431 + 5422')")
def shaped(text: str, /) -> Expression:
    """A condition on thirteen cards, in the notation of the `dealer` program: spades, hearts, diamonds, clubs.

    `5431` and `5=4=3=1` are in that order, and `any 5431` and `5-4-3-1` in any. `x` is any length, and the places in
    brackets may swap. Patterns are joined by `+` and taken away by `-`, from the left.

    >>> hands(13).count(bridge.shaped("(54)xx"))
    27514129500
    >>> bridge.shaped("any 4333 + any 4432 - 4xxx")(bridge.from_pbn("AQ3.K542.Q73.J86"))
    True
    """
    if not isinstance(text, str):
        raise ExpressionError(f"shaped takes text, as in bridge.shaped('5431'), not {shorten(repr(text))}.")
    numbers = frozenset(sum(map(int.__mul__, shape, _DIGITS.values())) for shape in read_shapes(text))
    return word(f"bridge.shaped({text!r})", partial(_shaped, numbers), Kind.CONDITION, doc=shaped.__doc__)


def _shaped(numbers: frozenset[int], _: Deck) -> Expression:
    """A shape is a number with a digit for each suit."""
    return when(apply(_is_whole, count()), total(_DIGITS).is_in(numbers), False)


def _is_whole(cards: int) -> bool:
    if cards != _CARDS:
        raise QueryError(
            f"A shape is that of thirteen cards, but {cards} are in view. Add .of(...) for one seat, or compare "
            "lengths, as in count(SPADES) >= 8."
        )
    return True
