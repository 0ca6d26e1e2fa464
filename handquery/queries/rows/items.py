"""Rows that are a user's own items, or a file's."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from handquery.cards.deck import STANDARD, Deck
from handquery.cards.generator import AllHands, at_indices, number_of
from handquery.cards.hand import Hand
from handquery.engine import Options, check_list, check_scan, reported
from handquery.expressions.trees.tree import Tree
from handquery.functions.guards import Functions
from handquery.queries.rows.base import Rows
from handquery.queries.rows.lists import skipped


@dataclass(frozen=True)
class ItemSource:
    items: Iterable[Any]
    deck: Deck
    deals_cards = never_changes = by_chance = False
    functions = Functions()

    def rows(self, options: Options) -> Rows:
        return Items(self.items, self.deck, options)


@dataclass
class Items(Rows):
    """A user's own items. Text is read as hands, and so is any hand in a deck that was named."""

    items: Iterable[Any]
    deck: Deck
    options: Options
    reads_text: bool = True

    def size(self) -> int | None:
        return number_of(self.items) if isinstance(self.items, AllHands) else None

    def _length(self) -> int | None:
        if isinstance(self.items, range):
            return (self.items[-1] - self.items[0]) // self.items.step + 1 if self.items else 0
        return len(self.items) if isinstance(self.items, Sized) else self.size()

    def iterate(self, start: int = 0) -> Iterator[Any]:
        items = reported(skipped(self.items, start), self._length())
        return map(self._read, items) if self.reads_text else items

    def _read(self, item: Any) -> Any:
        is_of_another_deck = self.deck is not STANDARD and isinstance(item, Hand) and item.deck is not self.deck
        return Hand(item, self.deck) if is_of_another_deck or isinstance(item, str) else item

    def draw(self, number: int, random: Random) -> list[Any]:
        items, length = self.items, self._length()
        if not length or not isinstance(items, Sequence | AllHands):
            return super().draw(number, random)
        check_list(number, 8, self.options)
        indices = [random.randrange(length) for _ in range(number)]
        drawn = at_indices(items, indices) if isinstance(items, AllHands) else [items[i] for i in indices]
        return list(replace(self, items=drawn).iterate())

    def check_full_pass(self) -> None:
        check_scan(self._length() or 0, self.options, [], "items", ["sample it with estimate()"])

    def explain(self, key: Tree | None = None) -> list[str]:
        length = self._length()
        return [f"Scans {'the' if length is None else f'{length:,}'} items one by one."]
