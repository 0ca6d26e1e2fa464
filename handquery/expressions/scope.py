"""Binding to a deck: the scope in which an expression is lowered, and the nodes that it can make there."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from more_itertools import all_equal, first

from handquery.basics.functions import Watched
from handquery.cards.deal import unknown_part
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand
from handquery.cards.spy import View
from handquery.cards.stock import Stock
from handquery.errors import QueryError
from handquery.expressions import operators
from handquery.expressions.nodes import Apply, Call, Constant, Fold, Node, Tally, identity, outcome


class Setting:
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
        self._nodes: dict[Hashable, Node] = {}

    def shared(self, kind: Callable[..., Node], key: Hashable, *arguments: Any) -> Node:
        node = self._nodes.get((kind, key))
        if node is None:
            node = self._nodes[kind, key] = kind(*arguments)
        return node


class Scope(NamedTuple):
    """The cards that an expression sees. `of` sets the parts and `within` the names; None is all of them."""

    setting: Setting
    parts: tuple[str, ...] | None = None
    names: frozenset[str] | None = None

    @property
    def stock(self) -> Stock:
        return self.setting.stock

    def of(self, parts: Sequence[str]) -> "Scope":
        for part in parts:
            if part not in self.setting.parts:
                raise unknown_part(part, self.setting.parts)
        return Scope(self.setting, tuple(part for part in self.setting.parts if part in parts), self.names)

    def within(self, names: frozenset[str]) -> "Scope":
        return Scope(self.setting, self.parts, names if self.names is None else self.names & names)

    def constant(self, value: Any) -> Node:
        return self.setting.shared(Constant, identity(value), value)

    def number_of(self, names: Iterable[str]) -> Node:
        return self.tally(dict.fromkeys(names, 1))

    def counts(self, attribute: str) -> dict[Any, Node]:
        """How many cards have each value of the attribute."""
        return {value: self.number_of(names) for value, names in self.stock.groups(attribute).items()}

    def tally(self, weights: dict[str, int]) -> Node:
        parts, known, available = self._parts_read(), self.setting.known, self.setting.available
        if self.names is not None:
            weights = {name: weight for name, weight in weights.items() if name in self.names}
        offset = sum(weights.get(name, 0) * n for part in parts if part in known for name, n in known[part].items())
        dealt = {name: weight for name, weight in weights.items() if weight and available[name]}
        return self._tally(frozenset(parts).difference(known), dealt, offset)

    def apply(self, function: Callable[..., Any] | Watched, *children: Node) -> Node:
        if isinstance(function, Watched):
            if function.is_users:
                return self.setting.shared(Apply, (function, children), function.checked(), children, True)
            function = function.function
        if all(isinstance(child, Constant) for child in children):
            return self.constant(outcome(function, [child.value for child in children]))  # type: ignore[attr-defined]
        return self.setting.shared(Apply, (function, children), function, children)

    def fold(self, function: Callable[[Any, Any], Any], children: Sequence[Node], *, commutes: bool = True) -> Node:
        if len(children) <= 2 or all(isinstance(child, Constant) for child in children):
            return reduce(lambda left, right: self.apply(function, left, right), children)
        return self.setting.shared(Fold, (function, tuple(children), commutes), function, tuple(children), commutes)

    def call(self, function: Watched, *, is_verdict: bool, takes_deal: bool) -> Node:
        whole = takes_deal and self.parts is None and self.names is None
        view = None if whole else View(self._parts_read(), self.names)
        return self.setting.shared(Call, (function, view, is_verdict), function.checked(), view, is_verdict)

    def add(self, numbers: Iterable[Node]) -> Node:
        """A sum, in which the tallies over the same parts become one."""
        offset, others = 0, []
        weights: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
        for node in numbers:
            tally = self._as_tally(node)
            if tally is None:
                others.append(node)
                continue
            offset += tally.offset
            merged = weights[tally.parts]
            for name, weight in tally.weights.items():
                merged[name] = merged.get(name, 0) + weight
        terms = []
        for parts in filter(None, weights):
            terms.append(self._tally(parts, {name: w for name, w in weights[parts].items() if w}, offset))
            offset = 0
        if offset or len(others) + len(terms) == 0 or (len(others) == 1 and not terms):
            terms.append(self.constant(offset))
        return self.fold(operators.add, terms + others)

    def multiply(self, left: Node, right: Node) -> Node:
        """A product, which is a tally again if it only scales one."""
        for factor, other in (left, right), (right, left):
            if isinstance(factor, Constant) and type(factor.value) is int and (tally := self._as_tally(other)):
                scaled = {name: weight * factor.value for name, weight in tally.weights.items() if factor.value}
                return self._tally(tally.parts, scaled, tally.offset * factor.value)
        return self.apply(operators.multiply, left, right)

    def _as_tally(self, node: Node) -> Tally | None:
        """The node as a tally. Any whole-number function of a single card is one: that card is held, or it is not."""
        if isinstance(node, Tally):
            return node
        if isinstance(node, Constant):
            return Tally(frozenset(), {}, int(node.value)) if isinstance(node.value, int) else None
        if type(node) is not Apply or node.has_function:
            return None
        (card, *others) = (child for child in node.children if not isinstance(child, Constant))
        if others or not isinstance(card, Tally) or len(card.weights) != 1:
            return None
        ((name, weight),) = card.weights.items()
        if self.setting.available[name] > 1:
            return None
        lacking, holding = (
            outcome(node.function, [getattr(child, "value", value) for child in node.children])
            for value in (card.offset, card.offset + weight)
        )
        is_whole = isinstance(lacking, int) and isinstance(holding, int)
        return (
            Tally(card.parts, {name: holding - lacking} if holding - lacking else {}, int(lacking))
            if is_whole
            else None
        )

    def _tally(self, parts: frozenset[str], weights: dict[str, int], offset: int) -> Node:
        if not parts or not weights:
            return self.constant(offset)
        if (
            len(weights) == self.setting.kinds_left
            and parts <= self.setting.sizes.keys()
            and all_equal(weights.values())
        ):
            return self.constant(offset + first(weights.values()) * sum(map(self.setting.sizes.__getitem__, parts)))
        return self.setting.shared(Tally, (parts, frozenset(weights.items()), offset), parts, weights, offset)

    def _parts_read(self) -> tuple[str, ...]:
        if self.parts is None and self.setting.uses_whole_deck:
            raise QueryError(
                "This deal uses the whole deck, so an expression over all of its cards is the same for every deal. "
                f"Say whose cards are meant, as in .of({self.setting.parts[0]!r})."
            )
        return self.setting.parts if self.parts is None else self.parts
