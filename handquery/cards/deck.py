"""Decks."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

from more_itertools import always_iterable, flatten, map_reduce, take
from toolz import keymap

from handquery.basics.arguments import spelt_as
from handquery.basics.exact import is_count
from handquery.basics.terminal import printable
from handquery.cards.card import NOTATED, Card, attributes_of, card_with, make_card, name_of
from handquery.cards.ranks import RANKS, SUITS, Rank
from handquery.cards.sets import Cards, CardSet
from handquery.cards.stock import Stock
from handquery.cards.variants import full_name, shown_tags, with_colours_apart
from handquery.errors import CardError, counted, quoted, shorten
from handquery.formats.files import FilePath, Line, as_path, lines_of_file, lines_of_text
from handquery.formats.notation import JOKER_NAME, MAX_CARDS, folded, read_names
from handquery.functions.trust import PlainData

PADDING = "other"


class Moves(NamedTuple):
    """Where the cards of a deal do not stay."""

    thrown: tuple[str, ...] = ()  # the parts that take discards
    returned: tuple[tuple[str, frozenset[str]], ...] = ()  # each part before which cards may go back, with their names
    in_piles: bool = False  # the deck itself is one of the parts, so no expression means all of them


class Deck(PlainData):
    """Cards to deal from. Copies are separate physical cards, so counts divide into true probabilities.

    `cards` maps each name to its number of copies, `tags` maps each tag to the names that carry it,
    and `size` pads the deck with cards called "other".

    >>> print(Deck({"Forest": 10, "Island": 7, "Elf": 4}, tags={"land": ["Forest", "Island"]}, size=40))
    # 40 cards
     4 Elf
    10 Forest  #land
     7 Island  #land
    19 other
    """

    _original: "Deck | None" = None  # if `when_dealt` made this one
    _moves = Moves()

    def __init__(
        self,
        cards: Mapping[Any, int] | Iterable[str | Card],
        *,
        tags: Mapping[str, Cards] | None = None,
        size: int | None = None,
    ) -> None:
        copies = _counted(cards)
        if size is not None:
            _pad(copies, size)
        self._stock = _tagged(Stock(copies), tags) if tags else Stock(copies)
        self._spelling = ""
        self._format: str | None = None
        self._left_out: Mapping[str, int] = {}

    @classmethod
    def standard(cls, ranks: Iterable[Rank] = RANKS, copies: int = 1, jokers: int = 0) -> "Deck":
        """A deck of four suits.

        >>> len(Deck.standard(jokers=2)), len(Deck.standard(ranks=[TEN, JACK, QUEEN, KING, ACE], copies=4))
        (54, 80)
        """
        ranks = tuple(take(MAX_CARDS, always_iterable(ranks)))
        cards = {Card(rank, suit): copies for rank in ranks for suit in SUITS}
        if len(cards) < len(ranks) * len(SUITS):
            raise CardError("A rank is listed twice. List each once, and pass copies= for more of every card.")
        deck = cls(cards | ({NOTATED[JOKER_NAME]: jokers} if _whole(jokers, "The number of jokers") else {}))
        given = {"ranks": list(ranks) if ranks != RANKS else None, "copies": copies if copies != 1 else None}
        arguments = [
            f"{key}={value}" for key, value in (given | {"jokers": jokers or None}).items() if value is not None
        ]
        return deck._spelt(f"Deck.standard({', '.join(arguments)})" if arguments else "STANDARD")

    @classmethod
    def product(cls, **attributes: Iterable[Hashable]) -> "Deck":
        """One card for each combination of the attributes' values.

        >>> [card.name for card in Deck.product(number=[1, 2], colour=["red", "green"])]
        ['1-green', '1-red', '2-green', '2-red']
        """
        if not attributes:
            raise CardError("Deck.product needs an attribute, as in Deck.product(number=[1, 2, 3]).")
        values = {attribute: _values(attribute, given) for attribute, given in attributes.items()}
        _check_size(prod(map(len, values.values())))
        deck = cls(card_with(dict(zip(values, row, strict=True))) for row in product(*values.values()))
        return deck._spelt(f"Deck.product({', '.join(f'{key}={given}' for key, given in values.items())})")

    @classmethod
    def parse(cls, text: str, tags: Mapping[str, Cards] | None = None) -> "Deck":
        r"""The main deck of a decklist as it was typed or exported. The format is told from the text.

        >>> print(Deck.parse("20 Forest (ONE) 266 #land\nElf x4\n\nSideboard\n2 Thorn Wall"))
        # 24 cards (left out: 2 in sideboard)
         4 Elf
        20 Forest  #land
        """
        if not isinstance(text, str) or re.fullmatch(r"[^\n]{1,260}\.(txt|ydk|dec|dek|dck|cod|mwDeck|csv)", text):
            raise CardError(f"{shorten(repr(text))} is not a decklist's text. For a file write Deck.read(path).")
        return cls._listed(lines_of_text(text), "The decklist", tags)

    @classmethod
    def read(cls, path: FilePath, tags: Mapping[str, Cards] | None = None) -> "Deck":
        """The main deck of a decklist in a file. See `parse`.

        >>> with open("deck.txt", "w") as file:
        ...     print("17 Forest", "23 Elf", sep="\\n", file=file)
        >>> len(Deck.read("deck.txt", tags={"land": ["Forest"]}).only("land"))
        17
        """
        return cls._listed(lines_of_file(as_path(path)), str(path), tags)

    @classmethod
    def _listed(cls, lines: Iterable[Line], source: str, tags: Mapping[str, Cards] | None) -> "Deck":
        from handquery.formats.decklists import read_decklist  # its patterns take a while to compile

        decklist = read_decklist(lines, source)
        are_standard = decklist.copies.keys() <= NOTATED.keys() and decklist.copies.keys() != {JOKER_NAME}
        cards = {name: NOTATED[name] if are_standard else _as_card(name) for name in decklist.copies}
        own_tags = {tag: [cards[name] for name in names] for tag, names in decklist.tags.items()}
        deck = cls(keymap(cards.get, decklist.copies), tags=own_tags)
        deck._stock = _tagged(deck._stock, tags) if tags else deck._stock
        deck._format, deck._left_out = decklist.format, decklist.left_out
        return deck

    @spelt_as("deck.without([ACE, KING])")
    def without(self, cards: Cards) -> "Deck":
        """The deck less one copy of each card or name listed, and all of a rank, suit, tag or set.

        >>> len(STANDARD.without("As Kd")), len(STANDARD.without(HEARTS)), len((STANDARD * 2).without("As"))
        (50, 39, 103)
        """
        several = isinstance(cards, Iterable) and not isinstance(cards, str)
        items = list(each_copy(cards)) if several else [cards]  # type: ignore[arg-type]
        names = [None if isinstance(item, CardSet) else self._stock.listed(CardSet(item)) for item in items]
        left = Counter(self._stock.copies)
        left.subtract(flatten(filter(None, names)))
        for name, copies in left.items():
            if copies < 0:
                held = self._stock.copies.get(name, 0)
                raise CardError(f"Cannot remove {held - copies} of {quoted(name)}: the deck holds {held}. List fewer.")
        gone = self._stock.members([item for item, listed in zip(items, names, strict=True) if listed is None])
        deck = Deck({card: 0 if name in gone else left[name] for name, card in self._stock.kinds.items()})
        return deck._spelt(f"{self._bracketed()}.without({items if several else cards!r})")

    @spelt_as("deck.only(ACE | KING)")
    def only(self, cards: Cards) -> "Deck":
        """The deck with only these cards, in all their copies.

        >>> len(STANDARD.only(lambda c: c.rank >= SEVEN))
        32
        """
        chosen = CardSet(cards)
        kept = self._stock.members(chosen)
        deck = Deck({card: copies * (card.name in kept) for card, copies in self._stock.counts().items()})
        return deck._spelt(f"{self._bracketed()}.only({chosen!r})")

    def __mul__(self, times: int) -> "Deck":
        times = _whole(times, "The number of decks")
        deck = Deck({card: copies * times for card, copies in self._stock.counts().items()})
        return deck._spelt(f"{self._bracketed()} * {times}")

    __rmul__ = __mul__

    def __add__(self, other: "Deck") -> "Deck":
        if not isinstance(other, Deck):
            raise CardError(f"Only a deck can be added to a deck. Write Deck({shorten(repr(other))}).")
        both = with_colours_apart([*self._stock.counts().items(), *other._stock.counts().items()])
        tags = map_reduce(both, itemgetter(0), lambda entry: entry[0].tags, flatten)
        copies = map_reduce(both, itemgetter(0), itemgetter(1), sum)
        lacking = dict.fromkeys(self._stock.attributes.keys() | other._stock.attributes.keys())
        cards = {_with_tags(card, set(tags[card]), lacking): held for card, held in copies.items()}
        return Deck(cards)._spelt(f"{self!r} + {other!r}")

    def __len__(self) -> int:
        return self._stock.size

    def __iter__(self) -> Iterator[Card]:
        return iter(self._stock.cards)

    def __contains__(self, cards: Cards) -> bool:
        wanted = self._stock.wanted(CardSet(cards))
        return all(sum(self._stock.copies[name] for name in names) >= copies for names, copies in wanted)

    def __eq__(self, other: object) -> bool:
        return self._contents() == other._contents() if isinstance(other, Deck) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._contents())

    def __repr__(self) -> str:
        if self._spelling:
            return self._spelling
        cards = {card if attributes_of(card) else card.name: n for card, n in self._stock.counts().items()}
        kinds = self._stock.kinds.values()
        tags = {tag: [c.name for c in kinds if tag in c.tags] for tag in sorted({t for c in kinds for t in c.tags})}
        return f"Deck({cards}, tags={tags})" if tags else f"Deck({cards})"

    def __str__(self) -> str:
        left_out = ", ".join(f"{copies} in {section}" for section, copies in self._left_out.items())
        heading = f"# {counted(len(self), 'card')}"
        heading += (f", read as {self._format}" if self._format else "") + (
            f" (left out: {left_out})" if left_out else ""
        )
        return printable("\n".join([heading, *_listing(self._stock)]))

    def _contents(self) -> tuple[object, ...]:
        return tuple((card, copies, card.tags) for card, copies in self._stock.counts().items() if copies)

    def _spelt(self, spelling: str) -> "Deck":
        self._spelling = spelling
        return self

    def _bracketed(self) -> str:
        return f"({self!r})" if " * " in self._spelling or " + " in self._spelling else repr(self)


def stock_of(deck: Deck) -> Stock:
    if not isinstance(deck, Deck):
        raise CardError(f"{shorten(repr(deck))} is not a Deck. Write STANDARD, or Deck({{'land': 17}}, size=40).")
    return deck._stock


def when_dealt(deck: Deck, *, repeats: bool = False, moves: Moves = Moves()) -> Deck:  # noqa: B008
    """The same deck, knowing how it is dealt. With `repeats`, a hand may hold a card again after it has gone back.

    Each hand and deal keeps its deck. So an expression that is called on one later passes over the thrown cards too,
    and takes no short cut that a repeat would spoil.
    """
    stock, original = stock_of(deck), deck if deck._original is None else deck._original
    if not (repeats or any(moves)):
        return original
    same = copy(original)
    same._stock = Stock(stock.counts(), repeats=True) if repeats else original._stock
    same._original, same._moves = original, moves
    return same


def moves_of(deck: Deck) -> Moves:
    return deck._moves


def each_copy(cards: Iterable[Any]) -> Iterable[Any]:
    """The items, where a mapping stands for so many copies of each of its keys."""
    if not isinstance(cards, Mapping):
        return cards
    _check_size(sum(_whole(copies, f"The number of copies of {card!r}") for card, copies in cards.items()))
    return Counter(cards).elements()


def _listing(stock: Stock) -> Iterator[str]:
    held = {card: copies for card, copies in stock.counts().items() if copies}
    if not stock.own_names and not any(card.tags for card in held):
        rows = map_reduce(held, lambda card: (card.suit, held[card]), name_of)
        yield from (" ".join(names) + (f"  x{n}" if n > 1 else "") for (_, n), names in rows.items())
        return
    width = len(str(max(held.values(), default=0)))
    for card, copies in held.items():
        yield f"{copies:{width}} {full_name(card)}  {' '.join('#' + tag for tag in shown_tags(card))}".rstrip()


def _whole(number: Any, what: str) -> int:
    if not is_count(number):
        raise CardError(f"{what} must be a whole number, 0 or more, not {shorten(repr(number))}.")
    return int(number)


def _check_size(size: int) -> None:
    if size > MAX_CARDS:
        raise CardError(f"A deck holds at most {MAX_CARDS:,} cards, and this one would hold more. Use fewer.")


def _counted(cards: Mapping[Any, int] | Iterable[str | Card]) -> dict[Card, int]:
    if isinstance(cards, str):
        with suppress(CardError):
            cards = [NOTATED[name] for name in read_names(cards, {})] or cards
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise CardError(
            "A deck is built from names and copies, as in Deck({'land': 17}, size=40). "
            "For a decklist write Deck.parse(text), and for standard cards Deck('As Kd')."
        )
    copies: Counter[Card] = Counter()
    size = 0
    for given, number in cards.items() if isinstance(cards, Mapping) else ((card, 1) for card in cards):
        card = _as_card(given)
        copies[card] += (held := _whole(number, f"The number of copies of {quoted(card.name)}"))
        size += held
        _check_size(max(size, len(copies)))
    return copies


def _as_card(given: object) -> Card:
    if isinstance(given, Card):
        return given
    if not isinstance(given, str) or not folded(given):
        of_numbers = " For numbered cards or a die, write Deck.product(pips=range(1, 7))." * isinstance(given, int)
        raise CardError(f"A card's name must be text that is not blank, not {shorten(repr(given))}.{of_numbers}")
    return make_card(given, {})


def _pad(copies: dict[Card, int], size: int) -> None:
    _check_size(_whole(size, "A deck's size"))
    listed = sum(copies.values())
    if listed > size:
        raise CardError(f"{listed} cards are listed, more than size={size}. Raise the size, or list fewer.")
    padding = next((card for card in copies if folded(card.name) == PADDING), _as_card(PADDING))
    copies[padding] = copies.get(padding, 0) + size - listed


def _tagged(stock: Stock, tags: Mapping[str, Cards]) -> Stock:
    if not isinstance(tags, Mapping) or not all(isinstance(tag, str) and folded(tag) for tag in tags):
        raise CardError("tags must map each tag to its cards, as in tags={'land': ['Forest', 'Island']}.")
    members = {tag: stock.members(cards) for tag, cards in tags.items()}
    for tag, names in members.items():
        if not names:
            raise CardError(f"No card carries the tag {quoted(tag)}. List a card for it, even one with 0 copies.")
    return Stock(
        {
            _with_tags(card, card.tags | {tag for tag, names in members.items() if card.name in names}, {}): copies
            for card, copies in stock.counts().items()
        }
    )


def _with_tags(card: Card, tags: Iterable[str], lacking: Mapping[str, None]) -> Card:
    """The card with these tags, and None for each attribute that only other cards of its deck have."""
    if frozenset(tags) == card.tags and all(hasattr(card, attribute) for attribute in lacking):
        return card
    return make_card(card.name, {**lacking, **vars(card), **attributes_of(card)}, tags)


def _values(attribute: str, given: Iterable[Hashable]) -> list[Hashable]:
    if attribute in ("name", "tags") or attribute.startswith("_"):
        raise CardError(f"An attribute cannot be called {quoted(attribute)}. Choose another word.")
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise CardError(f"The values of {attribute} must be a list, as in {attribute}=[{shorten(repr(given))}].")
    values = take(MAX_CARDS + 1, given)
    if not all(isinstance(value, Hashable) for value in values):
        raise CardError(f"The values of {attribute} must be hashable, such as numbers, text or tuples.")
    return values


STANDARD = Deck.standard()
STANDARD.__doc__ = """The 52 cards.

>>> len(STANDARD), len(STANDARD * 6)
(52, 312)
"""
