"""A deal that goes by chance: some of its sizes are rules, or some of its cards go back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from more_itertools import flatten, split_into

from handquery.basics.exact import exact
from handquery.cards.card import Card, place_of
from handquery.cards.deal import deal_of
from handquery.cards.deck import Deck, Moves, stock_of
from handquery.cards.hand import Hand, hand_of
from handquery.cards.ordered import drawn
from handquery.cards.sets import functions_of
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.space import Space
from handquery.errors import QueryError, counted, shorten
from handquery.expressions.lowered.scope import Binding, Scope
from handquery.expressions.trees.tree import Tree
from handquery.expressions.words.choices import uses_in
from handquery.expressions.words.sizes import Discard, Reshuffled, Until
from handquery.formats.notation import MAX_CARDS
from handquery.functions.guards import Functions

Part: TypeAlias = int | Hand | Until | Discard | Tree  # a tree gives the size, from the parts to its left
Returns: TypeAlias = Mapping[str, frozenset[str]]  # part -> the names of those of its cards that go back


@dataclass(frozen=True)
class Process:
    deck: Deck
    parts: Mapping[str, Part]
    reshuffles: Mapping[str, Reshuffled] = field(default_factory=dict)  # by the part before which each comes
    replaces: bool = False  # every card goes back at once

    @cached_property
    def rules(self) -> dict[str, Tree]:
        trees = {name: part.condition if isinstance(part, Until) else part for name, part in self.parts.items()}
        return {name: tree for name, tree in trees.items() if isinstance(tree, Tree)}

    @cached_property
    def discards(self) -> dict[str, Discard]:
        return {name: part for name, part in self.parts.items() if isinstance(part, Discard)}

    @cached_property
    def has_choices(self) -> bool:
        """Whether some size is up to the player."""
        return bool(self.discards) or any(any(uses_in(rule)) for rule in self.rules.values())

    @property
    def functions(self) -> Functions:
        filters = [each.cards for each in self.reshuffles.values() if each.cards is not None]
        return functions_of(*filters).union(*(rule.functions for rule in self.rules.values()))

    @property
    def is_endless(self) -> bool:
        """Whether some part has no last card."""
        return self.replaces and any(isinstance(part, Until) for part in self.parts.values())

    @cached_property
    def returns(self) -> dict[str, Returns]:
        """What goes back before each reshuffled part. A card that is sure to have gone back is not named again."""
        stock, names, found = stock_of(self.deck), list(self.parts), dict[str, Returns]()
        out = dict.fromkeys(names, stock.names)
        for name, reshuffle in () if self.replaces else self.reshuffles.items():
            wanted = stock.names if reshuffle.cards is None else stock.members(reshuffle.cards)
            going = {part: out[part] & wanted for part in reshuffle.parts or names[: names.index(name)]}
            out |= {part: out[part] - wanted for part in going if name not in self.rules}
            found[name] = {part: cards for part, cards in going.items() if cards}
        return found

    @property
    def moves(self) -> Moves:
        returned = [(name, frozenset[str]().union(*going.values())) for name, going in self.returns.items() if going]
        return Moves(tuple(self.discards), tuple(returned))

    @cached_property
    def placed(self) -> dict[str, list[int]]:
        """The known parts that lose cards later, as places in the pool. They are dealt from it before any other."""
        places = self.space.places_of(flatten(self._losing.values()))
        return dict(zip(self._losing, split_into(places, map(len, self._losing.values())), strict=True))

    @cached_property
    def _losing(self) -> dict[str, Hand]:
        losing = self._discarded_from.union(*self.returns.values())
        return {name: part for name, part in self.parts.items() if isinstance(part, Hand) and name in losing}

    @property
    def _discarded_from(self) -> set[str]:
        return {part for discard in self.discards.values() for part in discard.parts}

    @cached_property
    def _sizes(self) -> dict[str, int | Hand | None]:
        sizes = {name: part if isinstance(part, int | Hand) else None for name, part in self.parts.items()}
        return sizes | {name: len(hand) for name, hand in self._losing.items()}

    @cached_property
    def space(self) -> Space:
        """The same cards to draw from, with each rule taking as many as it could."""
        known = Space(self.deck, {name: part for name, part in self._sizes.items() if isinstance(part, Hand)})
        most = known.stock.longest if self.replaces else len(known.pool)
        parts = {name: most if part is None else part for name, part in self._sizes.items()}
        return Space(self.deck, parts, replaces=self.replaces)

    @property
    def noun(self) -> str:
        return "deals"

    def scope(self, rule_of: str | None = None, *, one_by_one: bool = False) -> Scope:
        ordered = [name for name, part in self.parts.items() if isinstance(part, Until)]
        sizes = self._sizes | dict.fromkeys(self._discarded_from)
        binding = Binding(self.deck, sizes, False, one_by_one, ordered, rule_of=rule_of, may_choose=rule_of is not None)
        binding.replaces = self.replaces
        return Scope(binding)

    def for_nodes(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return function

    def each_item(self, batch: Batch) -> Iterator[Any]:
        """Of as many parts as the batch has come to."""
        pool, hands = self.space.pool, {}
        for name, part in self.parts.items():
            if isinstance(part, Hand) and name not in batch.places:
                hands[name] = [part] * batch.rows
            elif name in batch.places:
                held = [[pool[place] for place in row if place < len(pool)] for row in batch.places[name].T.tolist()]
                make = drawn if isinstance(part, Until) else _sorted_hand
                hands[name] = [make(cards, self.deck) for cards in held]
            else:
                break
        if "" in hands:
            return iter(hands[""])
        return (deal_of(dict(zip(hands, row, strict=True)), self.deck) for row in zip(*hands.values(), strict=True))


def _sorted_hand(cards: list[Card], deck: Deck) -> Hand:
    return hand_of(tuple(sorted(cards, key=place_of)), deck)


def checked_against(left: int, size: Any, part: str, replaces: bool = False) -> int:
    """The size that a rule gave, if so many cards can be dealt."""
    number = exact(size)
    if isinstance(number, bool):
        raise QueryError(f"The size of {part} is true or false, not a number. Write when(condition, 1, 0).")
    if getattr(number, "denominator", None) != 1 or number < 0:
        raise QueryError(
            f"The size of {part} can turn out to be {shorten(repr(size))}, but it must be a whole number, 0 or more. "
            "Write maximum(size, 0) for one that may be negative, and // to divide."
        )
    if replaces and left:
        check_not_too_long(int(number))
    elif number > left:
        raise QueryError(
            f"The part {part} can need {counted(int(number), 'card')} when only {left} are left. "
            "Deal fewer before it, put more back, or write until(...), which ends when the deck does."
        )
    return int(number)


def check_not_too_long(size: int) -> None:
    if size > MAX_CARDS:
        raise QueryError(f"With replace=True a part holds at most {MAX_CARDS:,} cards, not {size:,}. Deal fewer.")
