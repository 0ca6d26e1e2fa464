"""Binding to a deck: the scope in which an expression is lowered, and the nodes that it can make there."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from more_itertools import all_equal, divide, first

from handquery.cards.deal import unknown_part
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand
from handquery.cards.stock import Stock
from handquery.errors import QueryError
from handquery.expressions import primitives
from handquery.expressions.nodes import Apply, Call, Constant, Fold, Node, Tally
from handquery.expressions.outcomes import identity, outcome
from handquery.functions.guards import GuardedFunction
from handquery.functions.spy import View

_LONGEST_FOLD = 64


class Binding:
    """A deck and the parts that are dealt from it: each a size, known cards, or None for any size.

    With `one_by_one`, the nodes are for single hands, and an expression may use its direct path.
    """

    def __init__(
        self, deck: Deck, parts: Mapping[str, int | Hand | None], *, uses_whole_deck: bool, one_by_one: bool
    ) -> None:
        known = {name: part for name, part in parts.items() if isinstance(part, Hand)}
        self.sizes = {name: part for name, part in parts.items() if isinstance(part, int)}
        self.deck, self.stock, self.parts = deck, stock_of(deck), tuple(parts)
        self.uses_whole_deck, self.one_by_one = uses_whole_deck, one_by_one
        self.known = {part: Counter(card.name for card in hand) for part, hand in known.items()}
        self.available = dict(self.stock.copies)
        for names in self.known.values():
            self.available |= {name: self.available[name] - copies for name, copies in names.items()}
        self.kinds_left = sum(map(bool, self.available.values()))
        self.patterns: dict[Node, tuple[int | None, int]] = {}  # of each: its cards, if fixed, and its most groups
        self._nodes: dict[Hashable, Node] = {}

    def shared(self, kind: Callable[..., Node], key: Hashable, *arguments: Any) -> Node:
        node = self._nodes.get((kind, key))
        if node is None:
            node = self._nodes[kind, key] = kind(*arguments)
        return node


class Scope(NamedTuple):
    """The cards that an expression sees. `of` sets the parts and `within` the names; None is all of them."""

    binding: Binding
    parts: tuple[str, ...] | None = None
    names: frozenset[str] | None = None

    @property
    def stock(self) -> Stock:
        return self.binding.stock

    def of(self, parts: Sequence[str]) -> "Scope":
        for part in parts:
            if part not in self.binding.parts:
                raise unknown_part(part, self.binding.parts)
        return Scope(self.binding, tuple(part for part in self.binding.parts if part in parts), self.names)

    def within(self, names: frozenset[str]) -> "Scope":
        return Scope(self.binding, self.parts, names if self.names is None else self.names & names)

    def constant(self, value: Any) -> Node:
        return self.binding.shared(Constant, identity(value), value)

    def number_of(self, names: Iterable[str]) -> Node:
        return self.tally(dict.fromkeys(names, 1))

    def fixed_number_of(self, names: Iterable[str]) -> int | None:
        """How many of those cards are in view, if that is the same in every deal."""
        number = self.number_of(names)
        return number.value if isinstance(number, Constant) else None

    def counts(self, attribute: str) -> dict[Any, Node]:
        """How many cards have each value of the attribute."""
        return {value: self.number_of(names) for value, names in self.stock.groups(attribute).items()}

    def tally(self, weights: dict[str, int]) -> Node:
        parts, known, available = self._parts_read(), self.binding.known, self.binding.available
        if self.names is not None:
            weights = {name: weight for name, weight in weights.items() if name in self.names}
        offset = sum(weights.get(name, 0) * n for part in parts if part in known for name, n in known[part].items())
        dealt = {name: weight for name, weight in weights.items() if weight and available[name]}
        return self.tally_of(frozenset(parts).difference(known), dealt, offset)

    def apply(self, function: Callable[..., Any] | GuardedFunction, *children: Node) -> Node:
        if isinstance(function, GuardedFunction):
            if function.is_users:
                return self.binding.shared(Apply, (function, children), function.checked(), children, True)
            function = function.function
        if all(isinstance(child, Constant) for child in children):
            return self.constant(outcome(function, [child.value for child in children]))  # type: ignore[attr-defined]
        return self.binding.shared(Apply, (function, children), function, children)

    def fold(self, function: Callable[[Any, Any], Any], children: Sequence[Node], *, commutes: bool = True) -> Node:
        if len(children) <= 2 or all(isinstance(child, Constant) for child in children):
            return reduce(lambda left, right: self.apply(function, left, right), children)
        if commutes and len(children) > _LONGEST_FOLD and function is not primitives.add:
            # Each step of a fold passes over the layers before it, so a long one goes by halves.
            return self.apply(function, *(self.fold(function, list(half)) for half in divide(2, children)))
        return self.binding.shared(Fold, (function, tuple(children), commutes), function, tuple(children), commutes)

    def call(self, function: GuardedFunction, *, is_verdict: bool, takes_deal: bool) -> Node:
        whole = takes_deal and self.parts is None and self.names is None
        view = None if whole else View(self._parts_read(), self.names)
        return self.binding.shared(Call, (function, view, is_verdict), function.checked(), view, is_verdict)

    def tally_of(self, parts: frozenset[str], weights: dict[str, int], offset: int) -> Node:
        if not parts or not weights:
            return self.constant(offset)
        if (
            len(weights) == self.binding.kinds_left
            and parts <= self.binding.sizes.keys()
            and all_equal(weights.values())
        ):
            return self.constant(offset + first(weights.values()) * sum(map(self.binding.sizes.__getitem__, parts)))
        return self.binding.shared(Tally, (parts, frozenset(weights.items()), offset), parts, weights, offset)

    def _parts_read(self) -> tuple[str, ...]:
        if self.parts is None and self.binding.uses_whole_deck:
            raise QueryError(
                "This deal uses the whole deck, so an expression over all of its cards is the same for every deal. "
                f"Say whose cards are meant, as in .of({self.binding.parts[0]!r})."
            )
        return self.binding.parts if self.parts is None else self.parts
