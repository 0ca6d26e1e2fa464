"""Variations on the ranking of high hands."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from handquery.basics.arguments import spelt_as
from handquery.cards.deck import Deck
from handquery.cards.hand import Hand, HandLike
from handquery.cards.ranks import SIX, TEN, TWO, Rank
from handquery.cards.sets import JOKER, Cards, CardSet, functions_of, spelt
from handquery.errors import ExpressionError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.tree import Kind
from handquery.expressions.words.combinators import apply
from handquery.expressions.words.vocabulary import word
from handquery.poker.ranking.book import RuleBook, Variant
from handquery.poker.ranking.categories import (
    FIVE_OF_A_KIND,
    FLUSH,
    FOUR_OF_A_KIND,
    FULL_HOUSE,
    STANDARD_ORDER,
    STRAIGHT,
    THREE_OF_A_KIND,
    Category,
    InOrder,
)
from handquery.poker.ranking.judge import Judge
from handquery.poker.ranking.misuses import check_can_occur, check_is_for_five

_CATEGORY = """An expression: the category of the best five cards, at any hand size. Jokers are wild.

>>> hands(7).group_by(poker.category).count()[poker.FLUSH]
4047644
"""
_STRENGTH = """An expression: the category and kickers of the best five. Greater is better, and equal is a tie.

>>> poker.strength("Kc Kd Kh 4s 4c 2d 2h")
<full house, kings over fours>
>>> poker.strength("6c 5d 4h 3s 2c") > poker.strength("Ac 2d 3h 4s 5c")
True
"""


ADVICE = "For who wins, use poker.equity, as in poker.equity(['AsKs', 'random'])."


class Rules:
    """A way to rank high hands, with its own `category`, `contains`, `strength` and `best_five`.

    A `wild` card may stand for any card, even one already held. `royal=False` counts royals as straight flushes.
    `order` lists all eleven categories from worst to best. The ace also plays just below the rank `lowest`.
    With a `size` of 3, 4 or 5, the best so many cards play, and a straight or a flush takes that many.

    >>> poker.Rules(wild=TWO).category("2c 2d As Ah Ad")
    poker.FIVE_OF_A_KIND
    """

    def __init__(
        self,
        wild: "Cards | None" = JOKER,
        royal: bool = True,
        order: Iterable[Category] | None = None,
        lowest: Rank = TWO,
        size: int | None = None,
    ) -> None:
        if size is not None and (type(size) is not int or not 3 <= size <= 5):
            raise ExpressionError(f"size is the number of cards that play: 3, 4 or 5, not {shorten(repr(size))}.")
        wilds, self._check = CardSet([] if wild is None else wild), None if size else check_is_for_five
        self._variant = Variant(wilds, bool(royal), _checked(order), lowest, size or 5)
        if not isinstance(lowest, Rank) or lowest > TEN:
            raise ExpressionError(f"lowest is the deck's lowest rank, from TWO to TEN, not {shorten(repr(lowest))}.")
        self._judge = Judge(self._variant)
        self._name(f"poker.Rules({_arguments(self._variant, size)})")

    @property
    def category(self) -> Expression:
        """An expression: the category of the best five cards.

        >>> poker.SHORT_DECK.category("As 6h 7d 8c 9s")
        poker.STRAIGHT
        """
        return self._category

    @property
    def strength(self) -> Expression:
        """An expression: the category and kickers of the best five cards, which compare in this order.

        >>> poker.SHORT_DECK.strength("As Js 9s 7s 6s") > poker.SHORT_DECK.strength("Ac Ad Ah Ks Kd")
        True
        """
        return self._strength

    @spelt_as("poker.contains(poker.FLUSH)")
    def contains(self, category: Category, /) -> Expression:
        """An expression: whether the hand holds such cards, whatever better it also holds.

        >>> hands(5).count(poker.contains(poker.FLUSH)), hands(5).count(poker.category == poker.FLUSH)
        (5148, 5108)
        """
        if not isinstance(category, Category):
            raise ExpressionError(f"contains takes a category such as poker.FLUSH, not {shorten(repr(category))}.")
        return self._contains[category]

    def best_five(self, hand: HandLike) -> Hand:
        """The five cards that play.

        >>> poker.best_five("Kc Kd Kh 4s 4c 2d 2h")
        Hand('Kh Kd Kc 4s 4c')
        """
        return self._judge.best_five(Hand(hand))

    def __repr__(self) -> str:
        return self._spelling

    def _name(self, spelling: str, prefix: str = "") -> "Rules":
        self._spelling, prefix, judge = spelling, prefix or spelling, self._judge
        entry = partial(word, functions=functions_of(self._variant.wild), check=self._check)
        ranking = partial(entry, scale=InOrder(self._variant.order))
        self._category = ranking(
            f"{prefix}.category",
            partial(_category, judge),
            doc=_CATEGORY,
            direct=judge.category,
            check_value=partial(check_can_occur, self._variant),
        )
        self._strength = ranking(
            f"{prefix}.strength", partial(_strength, judge), doc=_STRENGTH, direct=judge.strength, advice=ADVICE
        )
        self._contains = {
            each: entry(
                f"{prefix}.contains({each!r})",
                partial(_contains, judge, each),
                Kind.CONDITION,
                check=partial(_check_contains, self._variant, self._check, each),
            )
            for each in Category
        }
        return self


def _category(judge: Judge, deck: Deck) -> Expression:
    return RuleBook(judge.variant, deck).category()


def _strength(judge: Judge, deck: Deck) -> Expression:
    return apply(judge.strength_of, RuleBook(judge.variant, deck).score())


def _contains(judge: Judge, category: Category, deck: Deck) -> Expression:
    return RuleBook(judge.variant, deck).contains(category)


def _check_contains(variant: Variant, check: Callable[[Scope], None] | None, category: Category, scope: Scope) -> None:
    if check:
        check(scope)
    check_can_occur(variant._replace(royal=True), scope, category)


def _checked(order: Iterable[Category] | None) -> tuple[Category, ...]:
    listed = STANDARD_ORDER if order is None else tuple(order) if isinstance(order, Iterable) else ()
    if not all(isinstance(each, Category) for each in listed) or Counter(listed) != Counter(STANDARD_ORDER):
        raise ExpressionError("order lists all eleven categories once, worst first. Start from list(poker.Category).")
    if listed[0] is not Category.HIGH_CARD:
        raise ExpressionError("order starts with poker.HIGH_CARD, which every hand holds. For lowball use poker.low.")
    return tuple(Category(each.value) for each in listed)


def _arguments(variant: Variant, size: int | None) -> str:
    given = [
        (f"wild={spelt(variant.wild)}", variant.wild != JOKER),
        ("royal=False", not variant.royal),
        (f"order={list(variant.order)}", variant.order != STANDARD_ORDER),
        (f"lowest={variant.lowest!r}", variant.lowest != TWO),
        (f"size={size}", size is not None),
    ]
    return ", ".join(text for text, differs in given if differs)


STANDARD_RULES = Rules()._name("poker.Rules()", "poker")
SHORT_DECK = Rules(
    order=[*STANDARD_ORDER[:3], STRAIGHT, THREE_OF_A_KIND, FULL_HOUSE, FLUSH, *STANDARD_ORDER[7:]], lowest=SIX
)._name("poker.SHORT_DECK")
SHORT_DECK.__doc__ = """The `Rules` for a deck of six to ace: flush over full house, and three of a kind over straight.

>>> hands(5, STANDARD.only(lambda c: c.rank >= SIX)).count(poker.SHORT_DECK.category == poker.FLUSH)
480
"""


SHORT_DECK_WSOP = Rules(order=[*STANDARD_ORDER[:5], FULL_HOUSE, FLUSH, *STANDARD_ORDER[7:]], lowest=SIX)._name(
    "poker.SHORT_DECK_WSOP"
)
SHORT_DECK_WSOP.__doc__ = """As `SHORT_DECK`, but a straight beats three of a kind.

>>> poker.SHORT_DECK_WSOP.strength("As 6h 7d 8c 9s") > poker.SHORT_DECK_WSOP.strength("Ac Ad Ah Ks Qd")
True
"""

THREE_CARD = Rules(
    royal=False, order=[*STANDARD_ORDER[:3], FLUSH, STRAIGHT, THREE_OF_A_KIND, *STANDARD_ORDER[6:]], size=3
)._name("poker.THREE_CARD")
THREE_CARD.__doc__ = """The `Rules` for the best three cards: three of a kind over straight, and straight over flush.

>>> poker.THREE_CARD.strength("As 2d 3c"), hands(3).count(poker.THREE_CARD.category == poker.FLUSH)
(<straight, three high>, 1096)
"""
FOUR_CARD = Rules(
    royal=False,
    order=[
        *STANDARD_ORDER[:3],
        STRAIGHT,
        FLUSH,
        THREE_OF_A_KIND,
        FULL_HOUSE,
        *STANDARD_ORDER[8:10],
        FOUR_OF_A_KIND,
        FIVE_OF_A_KIND,
    ],
    size=4,
)._name("poker.FOUR_CARD")
FOUR_CARD.__doc__ = """The `Rules` for the best four cards: three of a kind over flush, and four over straight flush.

>>> poker.FOUR_CARD.strength("Kc Kd Kh 4s 4c")
<three of a kind, kings, four kicker>
"""


def variant_of(rules: Rules) -> Variant:
    if not isinstance(rules, Rules):
        raise ExpressionError(f"{shorten(repr(rules))} is not Rules. Write poker.SHORT_DECK or poker.Rules(...).")
    return rules._variant
