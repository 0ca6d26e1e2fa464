"""`unmatched`, the word for melds. It stands among the queries because it runs some, to find the melds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from handquery.basics.exact import is_count
from handquery.cards.card import Card
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand, HandLike, hand_of
from handquery.errors import ExpressionError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.melding import Meld, Melding, MeldKind
from handquery.expressions.lowered.nodes import Constant, Node, Unmatched
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import as_condition, as_tree
from handquery.expressions.trees.tree import Kind, Spelling, Tree
from handquery.expressions.words.features import total, whole_weights
from handquery.functions.guards import Functions, GuardedFunction
from handquery.queries.meld_kinds import ByCondition, listed
from handquery.queries.query import Query

_DECKS_REMEMBERED = 8
_READS_ITEMS = Functions([GuardedFunction(iter)])  # a file or a user's items may change between runs, as a function may
_Kind = Tree | Query | tuple[Any, ...]


def unmatched(
    *kinds: Any,
    values: Mapping[Any, Any] | Callable[[Card], Any] | None = None,
    at_most: Sequence[int | None] | None = None,
) -> "LeftOver":
    """The least that is left over when melds that share no card are taken from the hand.

    A kind of meld is a condition on the meld's cards, or a query or list of hands. `values` is what `total` takes, and
    without it each card counts 1. `at_most` has an entry for each kind: how many melds of it may be taken, or None.

    >>> is_set = (count() >= 3) & (most("rank") == count())
    >>> is_run = (count() >= 3) & (distinct("suit") == 1) & (longest_run(ace="low") == count())
    >>> loose = unmatched(is_set, is_run)
    >>> loose("7s 7h 7d 8s 9s Ts"), loose.melds("7s 7h 7d 8s 9s Ts"), hands(7).count(loose == 0)
    (0, [Hand('Ts 9s 8s'), Hand('7s 7h 7d')], 4100)
    """
    if not kinds:
        raise ExpressionError("unmatched needs a kind of meld, as in unmatched((count() == 2) & (most('rank') == 2)).")
    worth = None if values is None else total(values)._tree
    rules = _Rules(tuple(map(_kind, kinds)), worth, _limits(at_most, len(kinds)))
    arguments = [_spelt(kind) for kind in rules.kinds]
    arguments += [f"values={repr(worth).removeprefix('total(')[:-1]}"] * (worth is not None)
    arguments += [f"at_most={list(rules.limits)}"] * (at_most is not None)
    spelling, details = Spelling((f"unmatched({', '.join(arguments)})",)), {"rules": rules}
    tree = Tree(_lower, spelling, Kind.NUMBER, details=details, functions=rules.functions, direct=rules.left_over)
    tree.heading = "unmatched"
    return LeftOver(tree)


class LeftOver(Expression):
    """What `unmatched` gives: an expression that can also say which melds it takes."""

    def melds(self, hand: HandLike) -> list[Hand]:
        """A best choice of melds.

        >>> unmatched(["As Ks", "Ks Qs Js"]).melds("As Ks Qs Js")
        [Hand('Ks Qs Js')]
        """
        hand = Hand(hand)
        bound, cards = self._tree.details["rules"].bound_to(hand.deck), stock_of(hand.deck).kinds
        _, melds = bound.melding.best(bound.held(hand))
        return [hand_of(tuple(cards[bound.melding.names[card]] for card in meld), hand.deck) for meld in melds]


def _kind(given: Any) -> _Kind:
    if isinstance(given, Query):
        return given
    if callable(given):
        if (kind := as_tree(given).kind) not in (Kind.CONDITION, Kind.ANY):
            raise ExpressionError(
                f"A kind of meld is a condition, but {shorten(repr(given))} is {kind.value}. Compare it, as in "
                "(count() >= 3) & (most('rank') == count())."
            )
        return as_condition(given)
    if isinstance(given, str | Hand | Mapping) or not isinstance(given, Iterable):
        raise ExpressionError(
            f"A kind of meld is a condition, a query or a list of hands, not {shorten(repr(given))}. "
            "Write [hand] for a single meld, and values=... for what the cards are worth."
        )
    melds = tuple(given)
    if any(callable(meld) or isinstance(meld, Query) for meld in melds):
        raise ExpressionError("A list of melds holds hands. Pass several kinds one by one, as in unmatched(*kinds).")
    return melds


def _spelt(kind: _Kind) -> str:
    if isinstance(kind, tuple):
        return repr(list(kind)) if len(kind) <= 8 else f"<{len(kind):,} melds>"
    return repr(kind)


def _limits(at_most: Any, kinds: int) -> tuple[int | None, ...]:
    limits = (None,) * kinds if at_most is None else tuple(at_most) if isinstance(at_most, list | tuple) else ()
    if len(limits) != kinds or not all(limit is None or is_count(limit) for limit in limits):
        raise ExpressionError(
            f"at_most has an entry for each kind of meld, which is a whole number or None. "
            f"Instead of {shorten(repr(at_most))} write, for example, at_most={[None] * (kinds - 1) + [1]}."
        )
    return tuple(limit if limit is None else int(limit) for limit in limits)


@dataclass(eq=False)
class _Bound:
    """The rules for one deck."""

    deck: Deck
    numbers: Mapping[str, int]
    melding: Melding
    scale: int  # by which the values were multiplied

    def held(self, hand: Hand) -> Meld:
        return tuple([self.numbers[card.name] for card in hand])


@dataclass(eq=False)
class _Rules:
    kinds: tuple[_Kind, ...]
    worth: Tree | None
    limits: tuple[int | None, ...]
    _kept: dict[int, _Bound] = field(default_factory=dict)  # by the deck's id

    def __reduce__(self) -> tuple[Any, ...]:
        return _Rules, (self.kinds, self.worth, self.limits)

    @property
    def functions(self) -> Functions:
        return Functions().union(*map(_functions_of, (*self.kinds, self.worth)))

    def left_over(self, hand: Hand) -> Any:
        bound = self.bound_to(hand.deck)
        left = bound.melding.best(bound.held(hand))[0]
        return left if bound.scale == 1 else primitives.divide(left, bound.scale)

    def bound_to(self, deck: Deck) -> _Bound:
        """It is kept, with its melds, unless a user's function or items have a part in it."""
        if (bound := self._kept.get(id(deck))) is None:
            bound = self._newly_bound(deck)
            if self.functions:
                return bound
            if len(self._kept) >= _DECKS_REMEMBERED:
                self._kept.clear()
            self._kept[id(deck)] = bound
        return bound

    def _newly_bound(self, deck: Deck) -> _Bound:
        stock = stock_of(deck)
        numbers = {name: number for number, name in enumerate(filter(stock.copies.get, stock.kinds))}
        weights, scale = whole_weights(self.worth.details["values"], stock) if self.worth else (None, 1)
        values = [1 if weights is None else weights.get(name, 0) for name in numbers]
        for name, value in zip(numbers, values, strict=True):
            if value < 0:
                raise ExpressionError(f"No card that is left over can be worth less than 0, but {name} is. Write 0.")
        kinds = [_found(kind, deck, numbers) for kind in self.kinds]
        return _Bound(deck, numbers, Melding(list(numbers), values, kinds, self.limits), scale)


def _functions_of(kind: _Kind | None) -> Functions:
    if isinstance(kind, Query):
        return kind._chain.functions or (Functions() if kind._chain.may_keep_plan else _READS_ITEMS)
    return kind.functions if isinstance(kind, Tree) else Functions()


def _found(kind: _Kind, deck: Deck, numbers: Mapping[str, int]) -> MeldKind:
    if isinstance(kind, Tree):
        return ByCondition(kind, deck, numbers)
    return listed(kind.distinct().to_list() if isinstance(kind, Query) else kind, deck, numbers)


def _lower(scope: Scope, _: list[Node], rules: _Rules) -> Node:
    bound: Any = scope.binding.shared(rules.bound_to, None, scope.binding.deck)  # type: ignore[arg-type]
    counts = tuple(scope.number_of([name]) for name in bound.numbers)
    if all(isinstance(count, Constant) for count in counts):
        node = scope.apply(bound.melding, *counts)
    else:
        node = scope.binding.shared(Unmatched, (bound.melding, counts), bound.melding, counts)
    return node if bound.scale == 1 else scope.apply(primitives.divide, node, scope.constant(bound.scale))
