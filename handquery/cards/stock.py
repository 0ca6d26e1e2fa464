"""What a deck holds, and which of its cards a user's words stand for. Within a deck, a card is known by its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache, partial
from types import CodeType
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from more_itertools import flatten, map_reduce

from handquery.cards.card import NOTATED, Card, attributes_of, highest_first, name_of, place_of
from handquery.cards.ranks import SPADES, NamesCards, Rank, Suit
from handquery.cards.sets import (
    Cards,
    CardSet,
    Designator,
    called_on,
    functions_of,
    lone_designator,
    select,
    set_word,
    sides_of,
    spelt,
    words_for,
)
from handquery.cards.variants import PlainNames, plain_names
from handquery.errors import CardError, ExpressionError, near_misses, quoted
from handquery.formats.notation import JOKER_NAME, MAX_CARDS, RANK_WORDS, SUIT_WORDS, folded, plural, read_names
from handquery.functions.guards import GuardedFunction
from handquery.functions.trust import PlainData
from handquery.functions.verdicts import is_true

if TYPE_CHECKING:
    from handquery.cards.slips.trial import Trial

_REMEMBERED, _TRIED_AGAIN = 512, 30


class Stock(PlainData):
    """Each kind of card with its number of copies. A kind with none left stays, so that its name is still known.

    With `repeats`, cards go back into the deck, so a hand may hold more of one than the deck does.
    """

    def __init__(self, copies: Mapping[Card, int], repeats: bool = False) -> None:
        self.kinds = {card.name: card for card in sorted(copies, key=place_of)}
        self.copies = {name: copies[card] for name, card in self.kinds.items()}
        self.names = frozenset(self.kinds)
        self.size = sum(self.copies.values())
        self.repeats, self.longest = repeats, MAX_CARDS if repeats else self.size  # the most cards in a hand
        self.most = {name: held and MAX_CARDS for name, held in self.copies.items()} if repeats else self.copies
        self.own_names = {folded(name): name for name, card in self.kinds.items() if not _is_notated(card)}
        self.ladder = cache(self._ladder)
        self._remembered_members: Callable[[Any], frozenset[str]] = lru_cache(_REMEMBERED, typed=True)(self._members)
        self._trials = WeakKeyDictionary[GuardedFunction, dict[tuple[str, ...], Any]]()
        self._times_made = WeakKeyDictionary[CodeType, int]()
        _check_names_differ(copies)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stock, (self.counts(), self.repeats)

    def counts(self) -> dict[Card, int]:
        return {card: self.copies[name] for name, card in self.kinds.items()}

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for name, card in self.kinds.items() for _ in range(self.copies[name]))

    @cached_property
    def attributes(self) -> dict[str, dict[Any, frozenset[str]]]:
        """The names of the cards that have each value of each attribute, highest value first."""
        found: dict[str, dict[Any, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, card in self.kinds.items():
            for attribute, value in attributes_of(card).items():
                found[attribute][value].append(name)
        return {
            attribute: {value: frozenset(groups[value]) for value in sorted(groups, key=highest_first)}
            for attribute, groups in found.items()
        }

    def groups(self, attribute: str) -> dict[Any, frozenset[str]]:
        if attribute == "name":
            return {name: frozenset([name]) for name in self.kinds}
        if attribute not in self.attributes:
            known = near_misses(attribute, [*self.attributes, "name"])
            raise CardError(f"No card of this deck has the attribute {quoted(attribute)}. {known}")
        return self.attributes[attribute]

    def _ladder(self, attribute: str) -> tuple[list[Any], dict[str, int]]:
        """An attribute's values, highest first, and where each card stands among them."""
        groups = self.groups(attribute)
        return list(groups), {name: place for place, names in enumerate(groups.values()) for name in names}

    def checked(self, function: GuardedFunction) -> Callable[..., Any]:
        """A function that is about to be shown cards or their values, and is tried for slips as it is.

        A scan may make the same function of a card anew for each hand, so only the first few of those are tried.
        """
        code = getattr(function.function, "__code__", None)
        if not function.is_users or (code and self._times_made.get(code, 0) > _TRIED_AGAIN):
            return function.unchanged()
        trial = self.trial_of(function)
        if code and not function.may_vary:
            self._times_made[code] = self._times_made.get(code, 0) + 1
        return trial or function.checked()

    def trial_of(self, function: GuardedFunction, drawn: tuple[str, ...] = ()) -> "Trial | None":
        """None if it shows no sign of any slip."""
        from handquery.cards.slips.trial import Trial  # which makes hands, as a deck does

        runnable, trials = function.checked(), self._trials.setdefault(function, {})
        trial = trials[drawn] = trials.get(drawn) or Trial(runnable, self, drawn, function.scales)
        return trial if trial.is_needed else None

    def plural_check(self, text: str) -> Callable[[Any], None] | None:
        """For a count of "4s" or "As", which is one card. It refuses a number that only the whole rank could reach."""
        card = self.kinds.get(names[0]) if len(names := self.listed(CardSet(text)) or []) == 1 else None
        is_plural = card is not None and card.suit is SPADES and text.strip().endswith("s") and _is_notated(card)
        return partial(_check_is_no_plural, card, self.most[names[0]]) if card and is_plural else None

    def found_by_plain_name(self, text: str) -> frozenset[str]:
        """The cards that it finds, though their names have a printing or a colour more or less."""
        name = self._plain.spellings.get(folded(text), "")
        return self._variants(name) if folded(text) in self._plain.aliases else frozenset()

    def members(self, cards: Cards) -> frozenset[str]:
        """The names of the cards that `cards` stands for."""
        may_change = cards._functions if isinstance(cards, CardSet) else not isinstance(cards, str | NamesCards)
        return self._members(cards) if may_change else self._remembered_members(cards)

    def _members(self, cards: Cards) -> frozenset[str]:
        return select(CardSet(cards), self.names, self._find)

    def listed(self, cards: CardSet) -> list[str] | None:
        """The names, with repeats, if `cards` lists single cards. None if it stands for a class of them."""
        names = self._spelt(cards)
        return None if names is None else [self._one(name) for name in names]

    def wanted(self, cards: CardSet) -> list[tuple[frozenset[str], int]]:
        """What a hand needs in order to have `cards`: so many from each of these sets."""
        names = self._spelt(cards)
        if names is None:
            self._check_can_be_met(cards)
            return [(self.members(cards), 1)]
        demands = [(self._variants(name), copies) for name, copies in Counter(names).items()]
        if not self._plain.families:
            return demands
        return [(kinds, max(own, sum(n for part, n in demands if part <= kinds))) for kinds, own in demands]

    def _check_can_be_met(self, cards: CardSet) -> None:
        """`has(ACE & KING)` asks for one card that is both. One that was merely stripped from the deck is no slip."""
        sides = sides_of(cards)
        if not sides or functions_of(cards) or self.members(cards) or not all(map(self.members, sides)):
            return
        if self.own_names or not any(card in cards for card in NOTATED.values()):
            raise ExpressionError(
                f"No one card is {cards!r}, so no hand has one. "
                f"For a card of each write has({', '.join(map(spelt, sides))})."
            )

    def read(self, text: str) -> list[Card]:
        """The cards that the text lists."""
        return [self.kinds.get(name) or self.kind(self._one(name)) for name in read_names(text, self._plain.spellings)]

    def kind(self, name: str) -> Card:
        if name in self.kinds:
            return self.kinds[name]
        if name == JOKER_NAME:
            raise CardError("This deck has no joker. Pass deck=Deck.standard(jokers=1).")
        raise CardError(f"This deck has no {quoted(name)}. Pass the deck that holds it as deck=.")

    def own(self, card: Card) -> Card:
        """This deck's version of a card, with its tags."""
        if self.kind(card.name) != card:
            raise CardError(f"{quoted(card.name)} is another card in this deck. Pass the deck that holds it as deck=.")
        return self.kinds[card.name]

    def _spelt(self, cards: CardSet) -> list[str] | None:
        """As `listed`, but a plain name is left to stand for any of its variants."""
        designator = lone_designator(cards)
        if isinstance(designator, Card):
            self._find(designator)
            return [designator.name]
        if not isinstance(designator, str):
            return None
        if (meaning := self._meaning(designator)) is not None:
            return list(meaning[1]) if meaning[0] == "a name" else None
        return None if set_word(designator) is not None else self._notated(designator)

    @cached_property
    def _plain(self) -> PlainNames:
        return plain_names([self.kinds[name] for name in self.own_names.values()])

    def _variants(self, name: str) -> frozenset[str]:
        return self._plain.families.get(name) or self.names & {name}

    def _one(self, name: str) -> str:
        if name in self.kinds or name not in self._plain.families:
            return name
        first, *others = sorted(self._variants(name))
        if others:
            raise CardError(f"{quoted(name)} is several cards. Write the one that you mean, such as {quoted(first)}.")
        return first

    def _find(self, designator: Designator) -> Iterable[str]:
        if isinstance(designator, Rank | Suit):
            return self._having(type(designator)).get(designator, ())
        if isinstance(designator, Card):
            return self.names.intersection(
                self._notated(designator.name) if _is_notated(designator) else [self.own(designator).name]
            )
        if isinstance(designator, GuardedFunction):
            test = self.checked(designator)
            return [name for name, card in self.kinds.items() if is_true(called_on(card, test))]
        if (meaning := self._meaning(designator)) is not None:
            return meaning[1]
        word = set_word(designator)
        return self.members(word) if word is not None else set().union(*map(self._variants, self._notated(designator)))

    def _having(self, kind: type[Rank | Suit]) -> dict[Any, frozenset[str]]:
        attribute = kind.__name__.lower()
        groups = self.attributes.get(attribute, {})
        if not any(isinstance(value, kind) for value in groups):
            raise CardError(
                f"This deck has no standard {attribute}s. Name its cards as text, "
                f"or build it from {attribute.upper()}S with Deck.standard or Deck.product."
            )
        return groups

    @cached_property
    def _words(self) -> dict[str, list[tuple[str, str, str]]]:
        """From each folded word to its kind, its spelling and the name of a card that has it, for all such cards."""
        words = ((kind, word, name) for name, card in self.kinds.items() for kind, word in words_for(card))
        return map_reduce(words, lambda entry: folded(entry[1]))

    def _meaning(self, text: str) -> tuple[str, frozenset[str]] | None:
        """What the text is among the deck's names, tags and values. Letter case only breaks a tie."""
        words = [] if folded(text) in self._plain.aliases else self._words.get(folded(text), [])
        kinds = [kind for kind, word, _ in words if word == text] or [kind for kind, _, _ in words]
        meanings = {kind: frozenset(name for own, _, name in words if own == kind) for kind in dict.fromkeys(kinds)}
        if len(set(meanings.values())) > 1:
            raise CardError(
                f"{quoted(text)} is both {' and '.join(meanings)} in this deck, of different cards. "
                "Rename one, or say which with a function, such as lambda c: 'land' in c.tags."
            )
        return next(iter(meanings.items()), None)

    def _notated(self, text: str) -> list[str]:
        """The names that the text lists. A card that was stripped from a standard deck is still a card."""
        try:
            names = read_names(text, self._plain.spellings)
        except CardError as error:
            raise self._unknown(text, error) from None
        if not names:
            raise CardError(f"{quoted(text)} names no cards. Write count() for all of them.")
        for name in set(names) - self.names - self._plain.families.keys():
            if name == JOKER_NAME or not self.names & NOTATED.keys() - {JOKER_NAME}:
                raise self._unknown(text, CardError(f"This deck has no {quoted(name.lower())}."))
        return names

    def _unknown(self, text: str, cause: CardError) -> CardError:
        words = [word for _, word, _ in flatten(self._words.values()) if word not in NOTATED]
        if "suit" in self.attributes:
            words += [*SUIT_WORDS, *map(plural, RANK_WORDS)]
        advice = near_misses(text, words)
        is_notation = not self.own_names and re.search(r"^(?i:[2-9tjqka]{2}[so]?\b|1[cdhs])|\.", text)
        if "suit" in self.attributes and (is_notation or not advice.endswith("?")):
            return cause
        return CardError(f"This deck has no card, tag or value called {quoted(text)}. {advice}")


def _is_notated(card: Card) -> bool:
    return card.name in NOTATED and NOTATED[card.name] == card


def _check_is_no_plural(card: Card, copies: int, number: object) -> None:
    if isinstance(number, int) and number > max(1, copies):
        raise ExpressionError(
            f"{card.name!r} is one card, of which the deck holds {copies}, so its count never reaches {number}. "
            f"For every card of that rank write count({card.rank!r})."
        )


def _check_names_differ(cards: Iterable[Card]) -> None:
    for names in map_reduce(map(name_of, cards), folded).values():
        if len(names) > 1:
            raise CardError(
                f"Two different cards are called {quoted(names[0])} and {quoted(names[1])}, "
                "and look-ups ignore letter case. Rename one."
            )
