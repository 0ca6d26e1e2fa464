"""Calling a function once more, with spies for its cards or with its cards in another order.

>>> def is_a_jack(card):
...     return card.rank in {"J"}
>>> Trial(is_a_jack, STANDARD._stock)(Card("As"))
Traceback (most recent call last):
handquery.errors.Slip: A rank is never found under the text 'J'. Write JACK, without quotes.

The real call always comes first, so whatever the function remembers is from real cards.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import chain, islice, repeat
from random import Random
from types import FunctionType
from typing import Any

from more_itertools import flatten, sliding_window

from handquery.cards.card import Card
from handquery.cards.deal import Deal, deal_of, deck_of, parts_of
from handquery.cards.hand import Hand, cards_of, hand_of
from handquery.cards.ordered import Shuffle
from handquery.cards.ranks import ACE, NO_RANK_ONE, Suit, rank_or_suit
from handquery.cards.sets import CardSet
from handquery.cards.slips.objections import (
    Objection,
    Words,
    to_key_of_card,
    to_key_of_hand,
    to_key_of_pattern,
    to_key_of_rank,
    to_key_of_suit,
    to_sorted_values,
)
from handquery.cards.slips.spies import Compared, Disguise, Showing
from handquery.cards.stock import Stock
from handquery.errors import Slip
from handquery.functions.bytecode import before_each_is, names_in, steps_in, takes_slices
from handquery.functions.chance import is_watched
from handquery.functions.guards import Scale
from handquery.functions.reach import is_users_function, reached
from handquery.functions.recording import unobserved
from handquery.functions.trust import global_of
from handquery.functions.verdicts import are_unequal

_Spied = Callable[[Mapping[Objection, object]], Disguise]
_MOST_KEYS = 20  # that are tried for one kind of value
_ALWAYS_REORDERED = 5_000  # calls. A function may depend on the order in only a few classes of hands
_LONGEST_TEXT, _REPEATS = 120, 20
# These are for sets and dicts alone, since `==` has its own errors.
_OF_KEYS = (to_key_of_rank, to_key_of_suit, to_key_of_pattern, to_key_of_card, to_key_of_hand)
_OF_RANKS = frozenset(["rank", "ranks", "suits"])
_IN_STEP = "h.ranks and h.suits are sorted on their own, so they do not pair up. Write (c.rank, c.suit) for c in h."
_AS_A_PAIR = "A rank and a suit are never found under a pair of texts. Write (QUEEN, SPADES), without quotes."
_AS_DRAWN = (
    "This function depends on the order of a hand, but a hand is sorted, and does not keep the order of the draw. "
    "Write has(KING).last(1) for the card just drawn, start from shuffles(...) for the first and the second, or write "
    "sorted(h) if the highest and the lowest are meant."
)
_AS_SLICED = (
    "A hand is sorted by name, so a slice of it is not the cards that were drawn first. Deal them apart, as in "
    "deal(deck, opening=7, draws=3), start from shuffles(...), or slice sorted(h) if that order is meant."
)


class Trial:
    """The function, tried on its 1st, 2nd, 4th, 8th ... call. `drawn` has the parts that were dealt card by card."""

    def __init__(
        self, function: Callable[..., Any], stock: Stock, drawn: Collection[str] = (), scales: Set[Scale] = frozenset()
    ) -> None:
        self._function, self._stock, self._drawn, self._scales, self._calls = function, stock, drawn, scales, 0
        found = [] if is_watched(function) else list(reached(function, into_libraries=False))
        functions = list(filter(is_users_function, found))
        self._names = set().union(*(names_in(each.__code__) for each in functions))
        self._texts = {each for each in found if type(each) is str}
        self._constants = dict.fromkeys(flatten(map(_as_constants, found)))
        self._pairs = list(filter(None, map(_as_a_pair, found)))
        for each in functions:
            _check_identities(each)
        self._slices = "rank" not in stock.attributes and any(takes_slices(each.__code__) for each in functions)
        compares_words = functions and any(map(_has_words, found))
        self._is_spied_on = bool(self._constants or self._names & _OF_RANKS or compares_words)
        self.reorders = bool(found and (drawn or self._slices))
        steps = (step for each in functions for step in steps_in(each.__code__) if step.opname == "LOAD_SMALL_INT")
        self._spells_one = 1 in (each for each in [*found, *(step.argval for step in steps)] if type(each) is int)
        self.is_needed = self._is_spied_on or self.reorders

    @property
    def bare(self) -> Callable[..., Any]:
        """For the calls that need no trial."""
        return self if self.reorders and self._calls < _ALWAYS_REORDERED else self._function

    def __call__(self, *arguments: Any) -> Any:
        result = self._function(*arguments)
        self.after(*arguments)
        return result

    def after(self, *arguments: Any) -> None:
        """A real call with these arguments. After a slip the count starts again, so that the next call finds it too."""
        calls, self._calls = self._calls + 1, 0
        is_due = calls.bit_count() == 1
        if self.reorders and (is_due or calls < _ALWAYS_REORDERED):
            self._check_order(arguments[0], seed=calls)
        if self._is_spied_on and is_due:
            for slip in chain(self._slips(arguments), self._slips_of_an_ace(arguments[0]) if calls == 1 else ()):
                raise Slip(slip)
        self._calls = calls

    def _check_order(self, item: Any, seed: int) -> None:
        usual = Showing().call(self._function, [item])
        for arrange in reversed, lambda cards: Random(seed).sample(cards, len(cards)):
            other = (showing := Showing(arrange, self._drawn or None)).call(self._function, [item])
            is_sliced = showing.was_sliced or ("list" in self._names and not (usual and isinstance(usual[0], Sequence)))
            if (self._drawn or is_sliced) and usual and other and are_unequal(usual, other):
                again = (Showing().call(self._function, [item]) for _ in range(_REPEATS))
                if not any(map(are_unequal, again, repeat(usual))):  # or it is not pure, which probing will say
                    raise Slip(_AS_DRAWN if self._drawn else _AS_SLICED)

    def _slips(self, arguments: Sequence[Any]) -> Iterator[str]:
        words = cache(lambda attribute: Words(self._stock, attribute, self._constants, self._texts, self._names))

        def spied(keys: Mapping[Objection, object]) -> Disguise:
            (disguise := Disguise(words, keys)).call(self._function, arguments)
            disguise.is_on = False
            return disguise

        seen = spied({})
        yield from seen.slips
        yield from _objections_to(seen.compared)
        yield from _misordered(seen.ordered, self._scales | seen.scales)
        yield from [_IN_STEP] * _are_in_step(seen.taken)
        yield from [NO_RANK_ONE] * (
            "range" not in self._names and _takes_the_ace_for_one(seen, spied)
        )  # a range may overshoot
        for objection in seen.hashed:
            for key in islice(filter(objection, self._constants), _MOST_KEYS):
                yield from [objection(key) or ""] * _is_sought({objection: key}, spied)
        for pair in self._pairs[:_MOST_KEYS] if to_key_of_rank in seen.hashed else ():
            yield from [_AS_A_PAIR] * _is_sought(pair, spied)

    def _slips_of_an_ace(self, item: Any) -> Iterator[str]:
        """Only an ace shows that it is taken for a 1, and the real calls may meet none."""
        ace = next((card for card in self._stock.kinds.values() if card.rank is ACE), None)
        if ace is not None and self._spells_one and self._names & _OF_RANKS:
            Showing().call(self._function, [with_an_ace := _beginning_with(ace, item)])
            yield from self._slips([with_an_ace])


def _objections_to(compared: Sequence[Compared]) -> Iterator[str]:
    """Ranks in the wrong order do no harm where the right order is tried too."""
    tuples = (each.other for each in compared if type(each.other) is tuple)
    # A set, because a list would compare ranks with suits, which is an error.
    tried = {values for values in tuples if all(isinstance(value, int | Suit) for value in values)}
    for _, objection, other, _ in compared:
        if objection not in _OF_KEYS and (slip := objection(other)):
            is_misordered = objection is to_sorted_values and type(other) is tuple
            if not (is_misordered and _meant_by(other) in tried):
                yield slip


def _meant_by(key: Any) -> object:
    if type(key) is tuple:
        return tuple(sorted(key, reverse=True))
    return rank_or_suit(key) if type(key) is str else None


def _misordered(pairs: Sequence[tuple[Any, Any]], scales: Set[Scale]) -> Iterator[str]:
    """Of constants that were compared in their usual order, by a function that knows only a game with another."""
    for one, other in pairs:
        if {scale(one) < scale(other) for scale in scales} == {not one < other}:
            yield (
                f"On their own, {one!r} and {other!r} compare in the usual order, which is not that of these rules. "
                "Compare each with the value that the rules give, or write an expression with maximum or when."
            )


def _is_sought(keys: Mapping[Objection, object], spied: _Spied) -> bool:
    """Whether a spy is looked up in a set or a dict that holds the keys, unless it holds both "J" and JACK."""
    meant = {objection: _meant_by(key) for objection, key in keys.items()}
    return bool((sites := _sites(spied(keys))) and sites - _sites(spied(meant)))


def _sites(disguise: Disguise) -> set[Any]:
    """Where a spy met the key that it wore. Another spy may rightly meet that text, as a card's name does."""
    compared = [(each, disguise.keys[each.objection]) for each in disguise.compared if each.objection in disguise.keys]
    return {each.site for each, key in compared if type(each.other) is type(key) and each.other == key}


def _as_a_pair(thing: object) -> dict[Objection, object]:
    """The keys of a rank and a suit, if it is a pair such as ("Q", "s")."""
    if type(thing) is not tuple or list(map(type, thing)) != [str, str]:
        return {}
    objections: list[Objection] = [to_key_of_rank, to_key_of_suit]
    keys = {objection: text for objection in objections for text in thing if objection(text)}
    return keys if len(keys) == 2 else {}


def _beginning_with(card: Card, item: Any) -> Any:
    if isinstance(item, Deal):
        return deal_of({part: _beginning_with(card, hand) for part, hand in parts_of(item).items()}, deck_of(item))
    if isinstance(item, Hand) and (cards := unobserved(cards_of(item))):
        return hand_of((card, *cards[1:]), item.deck)
    return (card, *item[1:]) if isinstance(item, Shuffle) else item


def _takes_the_ace_for_one(seen: Disguise, spied: _Spied) -> bool:
    def beside_the_ace(disguise: Disguise) -> set[int]:
        return {int(each.other) for each in disguise.compared if each.real is ACE and isinstance(each.other, int)}

    if seen.subtracts or ACE in beside_the_ace(seen):
        return False
    return 1 in beside_the_ace(seen) or (
        to_key_of_rank in seen.hashed and 1 in beside_the_ace(spied({to_key_of_rank: 1}))
    )


def _are_in_step(taken: Sequence[tuple[Hand, str, int, Any]]) -> bool:
    """Whether a loop takes the first rank and the first suit of one hand, and then the second of each."""
    return any(
        a[0] is b[0] and a[1] != b[1] and a[2] == b[2] == 0 and [c, d] == [(*a[:2], 1, a[3]), (*b[:2], 1, b[3])]
        for a, b, c, d in sliding_window(taken, 4)
    )


def _as_constants(thing: object) -> list[Any]:
    """What it could be as a key: text, each word of it, each letter of "JQK", or some ranks."""
    if type(thing) is tuple and to_sorted_values(thing):
        return [thing] if len(thing) <= 13 and all(type(each) is not int or 2 <= each <= ACE for each in thing) else []
    if type(thing) is not str or not 0 < len(thing) <= _LONGEST_TEXT:
        return []
    return [
        thing,
        *re.findall(r"[^\s,;]+", thing),
        *(thing if all(rank_or_suit(each) is not None for each in thing) else ()),
    ]


def _has_words(thing: object) -> bool:
    """Whether it is an expression, or a game that has some."""
    return type(thing).__module__.startswith(("handquery.expressions", "handquery.poker"))


def _check_identities(function: FunctionType) -> None:
    """`is` asks nothing of its operands, so no spy can see it."""
    for names in before_each_is(function.__code__):
        sets = [name for name in names if isinstance(global_of(function, name), CardSet)]
        if sets and ("rank" in names or "suit" in names):
            raise Slip(f"A rank or a suit is never a set of cards. Write `c in {sets[0]}`.")
