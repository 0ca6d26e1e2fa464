"""The `Expression` that users hold."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from handquery.basics.arguments import spelt_as, with_spellings
from handquery.cards.deal import Deal
from handquery.cards.hand import Hand, HandLike, cards_of
from handquery.cards.patterns import Pattern
from handquery.cards.sets import Cards, CardSet, functions_of, spelt
from handquery.errors import ExpressionError, QueryError, shorten
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.calling import TreeEvaluator
from handquery.expressions.trees.coercion import application, as_tree, lower_apply
from handquery.expressions.trees.comparisons import between, comparison, looked_up, membership
from handquery.expressions.trees.operators import arithmetic, logic, negation
from handquery.expressions.trees.sequences import at_an_end, at_places
from handquery.expressions.trees.tree import (
    NUMERIC,
    Kind,
    Spelling,
    Tree,
    alike,
    as_call,
    as_method,
    operands_as_they_stand,
    scales_of,
)
from handquery.functions.guards import GuardedFunction, of_users
from handquery.functions.trust import Symbolic


def _binary(build: Callable[[str, Any, Any], Tree], symbol: str) -> tuple["_Operator", "_Operator"]:
    def forward(self: "Expression", other: object) -> "Expression":
        return Expression(build(symbol, self, other))

    def reflected(self: "Expression", other: object) -> "Expression":
        return Expression(build(symbol, other, self))

    return forward, reflected


def _compares(symbol: str) -> "_Operator":
    def compare(self: "Expression", other: object) -> "Expression":
        if isinstance(other, type):  # `inspect` asks this of any callable, and so tab completion does
            return NotImplemented  # type: ignore[no-any-return]
        return Expression(comparison(symbol, self._tree, other))

    return compare


_Operator = Callable[["Expression", Any], "Expression"]


@with_spellings
class Expression(Symbolic):
    """A description of a hand, which belongs to no deck or size until a query runs it. `count`, `has` and
    the other features make one.

    Expressions combine with arithmetic, comparisons, `&`, `|` and `~`. Called on one hand, one gives its value.

    >>> two_red_aces = count(ACE).within(RED) == 2
    >>> two_red_aces("Ah Ad 7c"), hands(3).count(two_red_aces)
    (True, 50)
    """

    __array_ufunc__ = None  # so that a NumPy number on the left of an operator leaves the work to us
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __call__(self, hand: "HandLike | Deal") -> Any:
        tree = self._tree
        if tree.direct and type(hand) is Hand and type(cards_of(hand)) is tuple:
            return tree.direct(hand)
        remembered = None if tree.functions else getattr(hand, "_remembered", None)  # a pile has that
        value = remembered(tree, self._value) if remembered else self._value(hand)
        showing = getattr(hand, "_showing", None)  # and a trial's hand has that
        return showing.result(value, tree.check_constant, tree.no_order, tree.scales) if showing else value

    def _value(self, hand: "HandLike | Deal") -> Any:
        return TreeEvaluator(self._tree)(hand)

    @spelt_as("e.within(HEARTS | SPADES)")
    def within(self, cards: Cards) -> "Expression":
        """The same, looking only at those cards.

        >>> highest().within(SPADES)("Ah 9s 4s")
        NINE
        """
        card_set = CardSet(cards)
        tree = alike(self._tree, _as_its_operand, f".within({spelt(card_set)})", _narrowed, cards=card_set)
        tree.functions |= functions_of(card_set)
        return Expression(tree)

    def of(self, *parts: str) -> "Expression":
        """The same, looking at one part of a deal, or at several together.

        >>> deal(hole="Ah Ad", flop=3).count(count(ACE).of("hole", "flop") == 4)
        48
        """
        if not parts or not all(isinstance(part, str) for part in parts):
            raise QueryError("of() takes the names of parts, as in .of('hole', 'board'). For cards write .within(...).")
        return Expression(
            alike(self._tree, _as_its_operand, f".of({', '.join(map(repr, parts))})", _moved, parts=parts)
        )

    def first(self, number: int, /) -> "Expression":
        """The same, looking only at the first so many cards that are drawn, or at all if there are fewer.

        >>> shuffles().probability(has(ACE).first(2))
        33/221 = 14.93% (1 in 6.70)
        """
        return Expression(inside_of(self._tree, lambda tree: at_an_end(tree, "first", number)))

    def last(self, number: int, /) -> "Expression":
        """The same, looking only at the last so many cards that are drawn, or at all if there are fewer.

        >>> hands(until(has(ACE))).probability(has(SPADES).last(1))
        1/4 = 25.00% (1 in 4)
        """
        return Expression(inside_of(self._tree, lambda tree: at_an_end(tree, "last", number)))

    def at(self, *places: int | Iterable[int]) -> "Expression":
        """The same, looking only at the cards that are drawn at those places: 0 is the first, and -1 the last.

        >>> shuffles().probability(distinct("suit").at(0, -1) == 1)
        4/17 = 23.53% (1 in 4.25)
        """
        return Expression(inside_of(self._tree, lambda tree: at_places(tree, places)))

    def named(self, heading: str, *, keep: bool = False) -> "Expression":
        """The same, with a heading for tables.

        With `keep`, you vouch that your functions in it will never answer otherwise, so a query may keep its plan.

        >>> print(hands(1).group_by(has(ACE).named("an ace")).count())
        an ace  count...
        """
        tree = alike(
            self._tree, _as_its_operand, f".named({heading!r}{', keep=True' if keep else ''})", operands_as_they_stand
        )
        tree.heading = str(heading)
        if keep:
            tree.functions = frozenset()
        return Expression(tree)

    def map(self, function: Callable[[Any], Any] | Mapping[Any, Any], /) -> "Expression":
        """Any pure function of the value, or what a mapping gives for it. A value that the mapping lacks is an error.

        >>> count(ACE).map(lambda n: "none" if n == 0 else "some")("Ah 7c"), count(ACE).map({0: -1, 1: 5})("Ah 7c")
        ('some', 5)
        """
        if isinstance(function, Mapping):
            return Expression(looked_up(self._tree, function))
        return Expression(applied(function, [self._tree], lambda name: as_method(f".map({name})")))

    def between(self, low: Any, high: Any, /) -> "Expression":
        """Whether the value lies from `low` to `high`, both included.

        >>> hands(5).count(count(ACE).between(3, 4))
        4560
        """
        return Expression(between(self._tree, low, high))

    @spelt_as("e.is_in([1, 2])")
    def is_in(self, values: Iterable[Any]) -> "Expression":
        """Whether the value is one of these.

        >>> hands(5).count(count(RED).is_in([0, 5]))
        131560
        """
        return Expression(membership(self._tree, values))

    def __getitem__(self, index: int | slice) -> "Expression":
        if self._tree.kind in NUMERIC or isinstance(index, Symbolic):
            raise ExpressionError(f"{shorten(repr(self))} has no item {index!r}. For a part of a deal write .of(...).")
        spelling, is_pattern = as_method(f"[{index!r}]"), self._tree.kind is Kind.PATTERN
        if is_pattern and isinstance(index, slice) and index.step is None:
            return Expression(application(_part_of_pattern, [self._tree], spelling, Kind.PATTERN, index))
        kind = Kind.NUMBER if is_pattern and not isinstance(index, slice) else Kind.ANY
        return Expression(application(operator.getitem, [self._tree], spelling, kind, index))

    __add__, __radd__ = _binary(arithmetic, "+")
    __sub__, __rsub__ = _binary(arithmetic, "-")
    __mul__, __rmul__ = _binary(arithmetic, "*")
    __truediv__, __rtruediv__ = _binary(arithmetic, "/")
    __floordiv__, __rfloordiv__ = _binary(arithmetic, "//")
    __mod__, __rmod__ = _binary(arithmetic, "%")
    __and__, __rand__ = _binary(logic, "&")
    __or__, __ror__ = _binary(logic, "|")
    __eq__, __ne__ = _compares("=="), _compares("!=")  # type: ignore[assignment]
    __lt__, __le__, __gt__, __ge__ = _compares("<"), _compares("<="), _compares(">"), _compares(">=")

    def __neg__(self) -> "Expression":
        return 0 - self

    def __abs__(self) -> "Expression":
        kind = Kind.NUMBER if self._tree.kind in NUMERIC else Kind.ANY
        return Expression(application(abs, [self._tree], as_call("abs", 1), kind))

    def __invert__(self) -> "Expression":
        return Expression(negation(self))

    def __bool__(self) -> NoReturn:
        raise ExpressionError(
            "An expression has no truth value, so `and`, `or`, `not`, `if`, `in`, max() and 1 < e < 3 cannot use it. "
            "Write (a) & (b), (a) | (b), ~a, when(...), any_of(...), e.is_in([1, 2]), maximum(a, b) or "
            "e.between(1, 3); inside a function, call it on the hand: e(h)."
        )

    def __iter__(self) -> NoReturn:
        raise ExpressionError("An expression cannot be iterated or searched. Write e.map(lambda value: 3 in value).")

    def __contains__(self, item: object) -> NoReturn:
        self.__iter__()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            advice = "" if name.startswith("_") else f" For its value's, write .map(lambda value: value.{name})."
            raise AttributeError(f"An expression has no attribute {name!r}.{advice}", name=name, obj=self)

    def __repr__(self) -> str:
        return repr(self._tree)


def _part_of_pattern(pattern: Pattern, span: slice) -> Pattern:
    return type(pattern)(pattern[span])


def _as_its_operand(scope: Scope, nodes: list[Node], **_: object) -> Node:
    return nodes[0]


def _narrowed(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    return [(tree.operands[0], scope.within(scope.stock.members(tree.details["cards"])))]


def _moved(scope: Scope, tree: Tree) -> list[tuple[Tree, Scope]]:
    return [(tree.operands[0], scope.of(tree.details["parts"]))]


def parts_named_by(tree: Tree) -> tuple[str, ...] | None:
    """If it is an `of`."""
    return tree.details["parts"] if tree.expand is _moved else None


def inside_of(tree: Tree, word: Callable[[Tree], Tree]) -> Tree:
    """An order word of the tree. `e.of("drawn").last(1)` can only mean `e.last(1).of("drawn")`."""
    parts = parts_named_by(tree)
    return Expression(word(tree.operands[0])).of(*parts)._tree if parts else word(tree)


def applied(function: Callable[..., Any], trees: list[Tree], spell: Callable[[str], Spelling]) -> Tree:
    if not callable(function):
        raise ExpressionError(f"A function is needed, not {shorten(repr(function))}. For a dict write e.map(table).")
    taken = GuardedFunction(function)
    taken.scales = scales_of(trees)
    functions = as_tree(function).functions if isinstance(function, Symbolic) else of_users(taken)
    return Tree(lower_apply, spell(repr(taken)), Kind.ANY, tuple(trees), {"function": taken}, functions=functions)
