"""Everything that can be dealt, before any condition."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, islice, repeat
from math import comb, perm, prod
from random import Random
from sys import maxsize
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from more_itertools import sliced
from toolz import groupby

from handquery.basics.integers import Array
from handquery.cards.card import Card, name_of
from handquery.cards.deal import Deal, deal_of, deck_of, parts_of
from handquery.cards.deck import Deck, stock_of
from handquery.cards.generator import hands_from
from handquery.cards.hand import Hand, as_hands
from handquery.cards.stock import Stock
from handquery.engine.deals.batch import Batch, Stacks, most_rows
from handquery.engine.deals.dealing import as_indices, batches, split, ways_to_split
from handquery.errors import ExpressionError, shorten
from handquery.expressions.lowered.scope import Binding, Scope

Item: TypeAlias = Hand | Deal


class RandomDeals(Protocol):
    """Something that deals at random: a listing, or a deal with rules."""

    @property
    def most_rows(self) -> int:
        """How many may be drawn at once."""

    def batch_drawn(self, number: int, random: Random) -> Batch:
        """Independent draws, each by its exact chance."""


class Listing(ABC):
    """Hands or deals in a fixed order, any of which can be had without those before it."""

    if TYPE_CHECKING:

        @property
        def space(self) -> "Space": ...

        @property
        def total(self) -> int: ...

    @abstractmethod
    def batch_at(self, indices: Sequence[int]) -> Batch: ...

    @property
    def most_rows(self) -> int:
        return most_rows(self._cards_in_a_row)

    @property
    def _cards_in_a_row(self) -> int:
        return max(len(self.space.pool), sum(self.space.sizes.values()))

    def batch_drawn(self, number: int, random: Random) -> Batch:
        return self.batch_at([random.randrange(self.total) for _ in range(number)])

    def batches_between(self, start: int, stop: int, first: int = 32) -> Iterator[Batch]:
        ranges = batches(start, min(stop, self.total), self._cards_in_a_row, first)
        return (self.batch_at(range(*each)) for each in ranges)

    def between(self, start: int, stop: int) -> Iterator[Any]:
        return chain.from_iterable(map(self.space.each_item, self.batches_between(start, stop)))

    def at(self, indices: Sequence[int]) -> list[Any]:
        pieces = sliced(indices, self.most_rows)
        return [item for piece in pieces for item in self.space.items(self.batch_at(piece))]


@dataclass(frozen=True)
class Space(Listing):
    """Each part is a size or known cards. A lone hand is one part without a name."""

    deck: Deck
    parts: Mapping[str, int | Hand]
    look_alikes_once: bool = False
    replaces: bool = False  # every card goes back at once. Only a subclass or a `Process` can deal such parts

    @cached_property
    def sizes(self) -> dict[str, int]:
        return {name: part for name, part in self.parts.items() if isinstance(part, int)}

    @cached_property
    def known(self) -> dict[str, Hand]:
        return {name: part for name, part in self.parts.items() if isinstance(part, Hand)}

    @cached_property
    def pool(self) -> tuple[Card, ...]:
        """The physical cards that are left to deal, in the deck's order."""
        if not self.known or self.replaces:
            return tuple(self.deck)
        left = Counter(self.deck)
        left.subtract(chain.from_iterable(self.known.values()))
        return tuple(left.elements())

    @cached_property
    def total(self) -> int:
        return prod(ways_to_split(len(self.pool), list(self.sizes.values())))

    def orders(self, cards: int | None = None) -> int:
        """In how many ways so many cards can be drawn in turn. Without a number, all that there are to draw."""
        if self.replaces:
            return int(len(self.pool) ** (sum(self.sizes.values()) if cards is None else cards))
        return perm(len(self.pool), cards)

    def with_look_alikes_once(self) -> "Space":
        return replace(self, look_alikes_once=True)

    @property
    def space(self) -> "Space":
        return self

    @property
    def stock(self) -> Stock:
        return stock_of(self.deck)

    @property
    def is_one_hand(self) -> bool:
        return "" in self.parts

    @cached_property
    def has_copies(self) -> bool:
        return len(self._copies) < len(self.pool)

    @cached_property
    def _copies(self) -> Counter[str]:
        return Counter(map(name_of, self.pool))

    def look_alikes_of(self, item: Item) -> int:
        """How many physical hands or deals look like this one."""
        ways, hands, taken = 1, parts_of(self.as_dealt(item)), Counter[str]()
        for part in self.sizes:
            for name, copies in Counter(map(name_of, hands[part])).items():
                ways *= comb(self._copies[name] - taken[name], copies)
                taken[name] += copies
        return ways

    def atoms(self, look: Callable[[Card], Hashable]) -> list[list[int]]:
        """The places in the pool, in groups of cards that look the same. Those are a question's atoms."""
        looks = {card.name: look(card) for card in {card.name: card for card in self.pool}.values()}
        return list(groupby(lambda place: looks[self.pool[place].name], range(len(self.pool))).values())

    def places_of(self, cards: Iterable[Card]) -> list[int]:
        """In the pool. Copies of a card take its places in turn, unless every card goes back."""
        places = [self.pool.index(card) for card in cards]
        return places if self.replaces else [place + places[:i].count(place) for i, place in enumerate(places)]

    @property
    def noun(self) -> str:
        return "hands" if self.is_one_hand else "deals"

    def scope(self, *, one_by_one: bool) -> Scope:
        is_whole = not self.is_one_hand and sum(self.sizes.values()) == len(self.pool)
        return Scope(Binding(self.deck, self.parts, uses_whole_deck=is_whole, one_by_one=one_by_one))

    def between(self, start: int, stop: int) -> Iterator[Any]:
        if not self.is_one_hand:
            return super().between(start, stop)
        hands = as_hands(hands_from(self.pool, self.sizes[""], start), self.deck)
        return hands if stop >= self.total and start < stop else islice(hands, max(0, min(stop - start, maxsize)))

    def batch_at(self, indices: Sequence[int]) -> Batch:
        everything = np.broadcast_to(np.arange(len(self.pool), dtype=np.int16), (len(indices), len(self.pool)))
        parts = split(everything, list(self.sizes.values()), as_indices(indices, self.total))
        return Batch(len(indices), {part: places.T for part, places in zip(self.sizes, parts, strict=True)})

    def batch_drawn(self, number: int, random: Random) -> Batch:
        return self.in_parts(Stacks(len(self.pool), number, random).deal(sum(self.sizes.values())))

    def in_parts(self, cards: Array) -> Batch:
        """From [turn, row] -> place, for the parts in turn."""
        starts = accumulate(self.sizes.values(), initial=0)
        pairs = zip(self.sizes.items(), starts, strict=False)
        return Batch(cards.shape[1], {part: cards[start : start + size] for (part, size), start in pairs})

    def for_nodes(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """A function of a hand or a deal, as one of this space's items."""
        return function

    def as_dealt(self, item: Any) -> Item:
        """The item as the hands of its parts."""
        return item  # type: ignore[no-any-return]

    def items(self, batch: Batch) -> list[Any]:
        return list(self.each_item(batch))

    def each_item(self, batch: Batch) -> Iterator[Any]:
        """Lazily, since thousands of new hands at once keep Python's garbage collector busy."""
        hands: dict[str, Iterable[Hand]] = {name: repeat(hand, batch.rows) for name, hand in self.known.items()}
        for name in self.sizes:
            hands[name] = as_hands(self.cards_at(np.sort(batch.places[name].T).T), self.deck)
        if self.is_one_hand:
            return iter(hands[""])
        dealt = zip(*(hands[name] for name in self.parts), strict=True)
        return (deal_of(dict(zip(self.parts, row, strict=True)), self.deck) for row in dealt)

    def cards_at(self, places: Array) -> Iterator[tuple[Card, ...]]:
        """Row by row, from [turn, row] -> place."""
        pool = np.fromiter(self.pool, object, len(self.pool))
        return zip(*pool[places].tolist(), strict=True) if len(places) else repeat((), places.shape[1])

    def own(self, item: Any) -> Any:
        """The item as this space deals it, or None if it never does."""
        if self.is_one_hand and not isinstance(item, Deal | Hand):
            item = Hand(item, self.deck)
        if not isinstance(item, Deal | Hand) or isinstance(item, Hand) != self.is_one_hand:
            raise ExpressionError(f"This query holds {self.noun}, and {shorten(repr(item))} is not one of those.")
        hands = parts_of(item)
        sizes = {name: part if isinstance(part, int) else len(part) for name, part in self.parts.items()}
        if {name: len(hand) for name, hand in hands.items()} != sizes:
            return None
        drawn = Counter(card for name in self.sizes for card in hands[name])
        if drawn - Counter(self.pool) or any(hands[name] != hand for name, hand in self.known.items()):
            return None
        if deck_of(item) is not self.deck:
            hands = {name: Hand(hand, self.deck) for name, hand in hands.items()}
        return hands[""] if self.is_one_hand else deal_of({name: hands[name] for name in self.parts}, self.deck)
