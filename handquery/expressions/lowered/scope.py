"""Binding to a deck: the scope in which an expression is lowered, and the nodes that it can make there."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple

from more_itertools import all_equal, divide, first

from handquery.cards.deal import unknown_part
from handquery.cards.deck import Deck, moves_of, stock_of
from handquery.cards.gone import check_not_gone, gone_back
from handquery.cards.hand import Hand
from handquery.cards.stock import Stock
from handquery.errors import QueryError
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Apply, Call, Constant, Fold, Folding, Node, Pieces, Running, Tally
from handquery.expressions.lowered.values import identity, result_of
from handquery.functions.guards import GuardedFunction
from handquery.functions.recording import View

_LONGEST_FOLD = 64


@dataclass(eq=False)
class Binding:
    """A deck and the parts that are dealt from it: each a size, known cards, or None for any size."""

    deck: Deck
    dealt: Mapping[str, int | Hand | None]
    uses_whole_deck: bool = False
    one_by_one: bool = False  # the nodes are for single hands, so an expression may use its direct path
    ordered: Collection[str] = ()  # the parts whose cards come one at a time
    is_sequence: bool = False  # the item is a tuple of cards: one ordered part, or a part for each place
    is_window: bool = False  # and they are the few cards that an order word shows
    rule_of: str | None = None  # the part whose size is being decided, which sees only those to its left
    may_choose: bool = False  # something will say which option each choice takes
    replaces: bool = False  # every card goes back at once

    def __post_init__(self) -> None:
        known = {name: part for name, part in self.dealt.items() if isinstance(part, Hand)}
        self.sizes = {name: part for name, part in self.dealt.items() if isinstance(part, int)}
        self.stock, self.parts = stock_of(self.deck), tuple(self.dealt)
        if self.rule_of is not None:
            self.parts = self.parts[: self.parts.index(self.rule_of) + (self.rule_of in self.ordered)]
        self.gone = gone_back(self.deck, self.parts)
        self.known = {part: Counter(card.name for card in hand) for part, hand in known.items()}
        self.available = dict(self.stock.most)
        for names in self.known.values():
            self.available |= {name: self.available[name] - copies for name, copies in names.items()}
        self.kinds_left = sum(map(bool, self.available.values()))
        self.patterns: dict[Node, tuple[int | None, int]] = {}  # of each: its cards, if fixed, and its most groups
        self.value_checks: dict[Node, Callable[[object], None]] = {}  # each refuses what a game's word never is there
        self._nodes: dict[Hashable, Node] = {}

    @property
    def has_places(self) -> bool:
        return self.is_sequence and "" not in self.dealt

    @cached_property
    def window(self) -> "Binding":
        """The binding of what an order word is applied to."""
        return Binding(self.deck, {"": None}, False, self.one_by_one, [""], is_sequence=True, is_window=True)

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
    pieces: Pieces = ()
    named: tuple[str, ...] = ()  # the parts, in the order in which `of` named them
    is_inner: bool = False  # of a word's definition, or of a call on one hand: no user's query put it here

    @property
    def stock(self) -> Stock:
        return self.binding.stock

    def of(self, parts: Sequence[str]) -> "Scope":
        binding = self.binding
        if binding.is_window or (binding.is_sequence and self.parts is not None):
            raise QueryError("Inside an order word there are no parts. Put .of(...) last, as in e.last(2).of('drawn').")
        pieces = dict(self.pieces) or {part: (part,) for part in binding.parts if not binding.is_sequence}
        for part in parts:
            if part not in pieces and part in binding.dealt and binding.rule_of is not None:
                raise QueryError(
                    f"The rule for {binding.rule_of} cannot read {part}, which is not yet dealt. Put it first."
                )
            if part not in pieces:
                raise unknown_part(part, pieces)
        read = tuple(piece for part in pieces if part in parts for piece in pieces[part])
        return self._replace(parts=read, named=tuple(dict.fromkeys(parts)))

    def within(self, names: frozenset[str]) -> "Scope":
        return self._replace(names=names if self.names is None else self.names & names)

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
        if self.parts is None and self.binding.gone:
            check_not_gone(filter(weights.get, weights), self.binding.gone)
        offset = sum(weights.get(name, 0) * n for part in parts if part in known for name, n in known[part].items())
        dealt = {name: weight for name, weight in weights.items() if weight and available[name]}
        return self.tally_of(frozenset(parts).difference(known), dealt, offset)

    def apply(self, function: Callable[..., Any] | GuardedFunction, *children: Node) -> Node:
        if isinstance(function, GuardedFunction):
            if function.is_users:
                return self.binding.shared(Apply, (function, children), self.stock.checked(function), children, True)
            function = function.function
        if all(isinstance(child, Constant) for child in children):
            return self.constant(result_of(function, [child.value for child in children]))  # type: ignore[attr-defined]
        return self.binding.shared(Apply, (function, children), function, children)

    def fold(self, function: Callable[[Any, Any], Any], children: Sequence[Node], *, commutes: bool = True) -> Node:
        if len(children) <= 2 or all(isinstance(child, Constant) for child in children):
            return reduce(partial(self._pair, function, commutes), children)
        if commutes and len(children) > _LONGEST_FOLD and function is not primitives.add:
            # Each step of a fold passes over the layers before it, so a long one goes by halves.
            return self._pair(function, commutes, *(self.fold(function, list(half)) for half in divide(2, children)))
        return self.binding.shared(Fold, (function, tuple(children), commutes), function, tuple(children), commutes)

    def _pair(self, function: Callable[[Any, Any], Any], commutes: bool, *pair: Node) -> Node:
        if not commutes or all(isinstance(each, Constant) for each in pair):
            return self.apply(function, *pair)
        return self.binding.shared(Apply, (function, pair, commutes), function, pair, False, commutes)

    def call(self, function: GuardedFunction, *, is_verdict: bool, takes_deal: bool) -> Node:
        whole = takes_deal and self.parts is None and self.names is None
        view = None if whole else View(self._parts_read(), self.names)
        how = view, is_verdict, takes_deal and self.binding.is_sequence, self.pieces if whole else ()
        gone = (
            frozenset() if self.parts else self.binding.gone & (self.stock.names if self.names is None else self.names)
        )
        trial = self.stock.trial_of(function, self._drawn(view) if not how[2] else ())
        return self.binding.shared(Call, (function, *how, gone), function.checked(), *how, gone, trial)

    def _drawn(self, view: View | None) -> tuple[str, ...]:
        """The parts in view that come one card at a time, so that a user might take their order for the draw's."""
        binding = self.binding
        parts = [part for part in (view.parts if view else binding.parts) if part not in binding.known]
        return tuple(part for part in parts if binding.is_sequence or binding.replaces or part in binding.ordered)

    def running_over(
        self, parts: tuple[str, ...], names: frozenset[str] | None, window: Node, folding: Folding
    ) -> Node:
        if not parts:
            return self.constant(folding.value_of(folding.start))
        key = parts, names, window, folding, identity(folding.start)
        return self.binding.shared(Running, key, parts, names, window, folding)

    def ordered_parts(self) -> tuple[str, ...]:
        """Those along which an order word runs."""
        binding = self.binding
        own = (binding.rule_of,) if binding.rule_of in binding.ordered else binding.parts
        parts: tuple[Any, ...] = own if self.parts is None else self.parts
        if binding.has_places or (len(parts) == 1 and parts[0] in binding.ordered):
            return parts
        if named := [part for part in binding.parts if part in binding.ordered]:
            raise QueryError(
                "Order words run along one part that is dealt by until(...), or along shuffles(). "
                f"Say which part, as in has(ACE).last(1).of({named[0]!r})."
            )
        raise QueryError(
            "These cards have no order, so at, first, last, windows, streak and aggregate cannot read them. "
            "Start from shuffles(5) instead of hands(5), deal a part by until(...), or call it on a tuple of cards. "
            "A function is given a sorted Hand, so on an until part the word must stand outside any function."
        )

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
        thrown = moves_of(self.binding.deck).thrown
        if self.parts is None and self.pieces:
            return tuple(piece for part, own in self.pieces if part not in thrown for piece in own)
        if self.parts is None and self.binding.uses_whole_deck and self.binding.is_sequence:
            raise QueryError(
                "Every shuffle of the whole deck holds the same cards. Say which are meant, as in has(ACE).first(5), "
                "or write shuffles(5) for the top five."
            )
        if self.parts is None and moves_of(self.binding.deck).in_piles and len(self.binding.parts) > 1:
            raise QueryError(f"An expression must name its piles. Say which, as in .of({self.binding.parts[-1]!r}).")
        if self.parts is None and self.binding.uses_whole_deck:
            raise QueryError(
                "This deal uses the whole deck, so an expression over all of its cards is the same for every deal. "
                f"Say whose cards are meant, as in .of({self.binding.parts[0]!r})."
            )
        return tuple(part for part in self.binding.parts if part not in thrown) if self.parts is None else self.parts
