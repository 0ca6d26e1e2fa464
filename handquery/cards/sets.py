"""Card sets: every way to name some cards, as one type that belongs to no deck."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

from handquery.basics.arguments import spelt_as
from handquery.basics.trees import fold_tree
from handquery.cards.card import NOTATED, WORDS_IN_USE, Card, attributes_of, is_joker
from handquery.cards.ranks import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    KING,
    QUEEN,
    SPADES,
    NamesCards,
    Rank,
    Suit,
    rank_or_suit,
)
from handquery.errors import CardError, ExpressionError, quoted, shorten
from handquery.formats.notation import SUIT_WORDS, check_length, folded, read_names
from handquery.functions.guards import Functions, GuardedFunction, of_users
from handquery.functions.trust import Symbolic
from handquery.functions.verdicts import is_true

Cards: TypeAlias = "Rank | Suit | Card | CardSet | str | Callable[[Card], Any] | Iterable[Any]"
Designator: TypeAlias = Rank | Suit | Card | str | GuardedFunction


class CardSet(NamesCards):
    """Some cards, named by a rank, a suit, a card, text, a function of one card, or a list of these.

    Sets combine with `|`, `&` and `~`. Text is looked up in the deck of the query that uses the set.

    >>> Card("Ah") in ACE & RED
    True
    >>> CardSet("land") & ~CardSet("Forest")
    CardSet('land') & ~CardSet('Forest')
    """

    _operator: str  # "|", "&", "~", or "" for a single designator
    _operands: tuple["CardSet", ...]
    _designator: Any
    _key: tuple[Any, ...]
    _spelling: str
    _functions: Functions

    @spelt_as("CardSet([ACE, KING])")
    def __new__(cls, cards: Cards) -> "CardSet":
        if isinstance(cards, CardSet):
            return cards
        if isinstance(cards, str):
            check_length(cards)
        if isinstance(cards, Rank | Suit | Card | str):
            return _single(cards)
        if isinstance(cards, Symbolic):
            raise ExpressionError(
                f"{shorten(repr(cards))} is an expression, which describes a hand, but cards are needed here. "
                "Write count(ACE) for cards, and hands(5).count(has(ACE)) or where(...) for hands."
            )
        if isinstance(cards, Mapping):
            raise ExpressionError("A dict's numbers would be lost here. Write Hand({...}, deck) for copies, or a list.")
        if isinstance(cards, Iterable) and not isinstance(cards, bytes):
            return _compound("|", tuple(map(CardSet, cards)))
        if callable(cards):
            (function := GuardedFunction(cards)).check_gives_a_verdict()
            return _single(function)
        raise ExpressionError(
            f"{shorten(repr(cards))} names no cards. Write a rank such as FOUR, a suit, a card set, text, "
            "or a function of one card."
        )

    def __contains__(self, card: Card) -> bool:
        if not isinstance(card, Card):
            raise ExpressionError(f"A card set holds cards, not {card!r}. Write `c in RED`, or `RED in hand`.")
        return bool(select(self, frozenset(["it"]), lambda designator: ["it"] if matches(designator, card) else []))

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, CardSet) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return self._spelling

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._operator, self._operands, self._designator, self._spelling)


def _restored(operator: str, operands: tuple[CardSet, ...], designator: Any, spelling: str) -> CardSet:
    cards = object.__new__(CardSet)
    cards._operator, cards._operands, cards._designator, cards._spelling = operator, operands, designator, spelling
    identity = (
        designator.function if isinstance(designator, GuardedFunction) and not designator.is_users else designator
    )
    cards._key = (operator, frozenset(operands), type(designator), identity)
    cards._functions = of_users(designator) if isinstance(designator, GuardedFunction) else functions_of(*operands)
    return cards


def _single(designator: Designator) -> CardSet:
    if isinstance(designator, Card) and NOTATED.get(designator.name) != designator:
        return _restored("", (), designator, f"CardSet({designator.name!r})")
    return _restored(
        "", (), designator, repr(designator) if isinstance(designator, NamesCards) else f"CardSet({designator!r})"
    )


def _compound(operator: str, operands: tuple[CardSet, ...]) -> CardSet:
    if operator == "~":
        return _restored(operator, operands, None, "~" + _bracketed(operands[0]))
    if len(operands) == 1:
        return operands[0]
    flat = tuple(inner for each in operands for inner in (each._operands if each._operator == operator else [each]))
    spelt = (repr(each) if each._operator == operator else _bracketed(each) for each in operands)
    return _restored(operator, flat, None, f" {operator} ".join(spelt) or "CardSet([])")


def _bracketed(cards: CardSet) -> str:
    return f"({cards!r})" if len(cards._operands) > 1 and not repr(cards).isidentifier() else repr(cards)


def _combined(operator: str, *operands: Any) -> Any:
    """Beside a plain number, a rank is a number."""
    if all(isinstance(each, int) for each in operands) and not all(isinstance(each, Rank) for each in operands):
        left, right = map(int, operands)
        return left | right if operator == "|" else left & right
    if any(isinstance(each, Symbolic) for each in operands):
        raise ExpressionError(
            f"`{operator}` cannot join cards to an expression. Put each comparison in brackets, as in "
            "(highest() >= TEN) & has(SPADES), and write has(ACE) to make cards a condition."
        )
    if operator == "&" and set(map(type, operands)) in ({Rank}, {Suit}) and operands[0] != operands[1]:
        one, other = operands
        raise ExpressionError(
            f"No one card is {one!r} & {other!r}. Write {one!r} | {other!r} for either, "
            f"or has({one!r}, {other!r}) for both."
        )
    return _compound(operator, tuple(map(CardSet, operands)))


NamesCards._combined = staticmethod(_combined)


def functions_of(*sets: CardSet) -> Functions:
    """The users' functions that decide who belongs. With any, nothing about a set may be cached."""
    return frozenset().union(*[cards._functions for cards in sets])


def lone_designator(cards: CardSet) -> Designator | None:
    return None if cards._operator else cards._designator


def sides_of(cards: CardSet) -> tuple[CardSet, ...]:
    """If it is an intersection."""
    return cards._operands if cards._operator == "&" else ()


def spelt(cards: CardSet) -> str:
    """The set as the argument of a function that takes cards."""
    return (
        repr(cards._designator)
        if isinstance(cards._designator, str | GuardedFunction) and cards is not JOKER
        else repr(cards)
    )


def select(cards: CardSet, everything: frozenset[str], find: Callable[[Designator], Iterable[str]]) -> frozenset[str]:
    """The names in the set, given the names that each of its designators stands for."""

    def names(inner: CardSet, found: list[frozenset[str]]) -> frozenset[str]:
        if not inner._operator:
            return frozenset(find(inner._designator))
        if inner._operator == "~":
            return everything - found[0]
        return frozenset().union(*found) if inner._operator == "|" else everything.intersection(*found)

    return fold_tree(cards, lambda inner: inner._operands, names) if cards._operator else names(cards, [])


def matches(designator: Designator, card: Card) -> bool:
    """Whether one designator names this card, whatever its deck."""
    if isinstance(designator, Rank | Suit):
        return (card.rank if isinstance(designator, Rank) else card.suit) is designator
    if isinstance(designator, Card):
        return card == designator
    if isinstance(designator, GuardedFunction):
        return is_true(called_on(card, designator.unchanged()))
    if folded(designator) in (folded(word) for _, word in words_for(card)):
        return True
    if (meaning := set_word(designator)) is not None:
        return card in meaning
    with suppress(CardError):
        return card.name in read_names(designator, {})
    if folded(designator) not in WORDS_IN_USE and (meant := _nearly(folded(designator), len(WORDS_IN_USE))):
        raise CardError(f"No card has the name, tag or value {quoted(designator)}. Did you mean {quoted(meant[0])}?")
    return False


@lru_cache(maxsize=256)
def _nearly(word: str, _: int) -> list[str]:
    from difflib import get_close_matches

    return get_close_matches(word[:200], [*WORDS_IN_USE, *SUIT_WORDS, *_SET_WORDS], 1, 0.82)


def called_on(card: Card, function: Callable[[Card], Any]) -> Any:
    try:
        return function(card)
    except Exception as error:
        error.add_note(f"Raised for the card {card}.")
        raise


def words_for(card: Card) -> Iterator[tuple[str, str]]:
    """Each word that finds this card, with what kind of word it is."""
    yield "a name", card.name
    yield from (("a tag", tag) for tag in card.tags)
    for attribute, value in attributes_of(card).items():
        if not isinstance(value, Rank | Suit):
            yield f"a value of {attribute}", str(value)


def set_word(text: str) -> CardSet | None:
    """The set that a word such as "aces", "hearts" or "red" stands for."""
    meaning = rank_or_suit(text)
    return CardSet(meaning) if meaning is not None else _SET_WORDS.get(folded(text))


def _constant(name: str, cards: Cards, summary: str, example: int) -> CardSet:
    inner = CardSet(cards)
    named = _restored(inner._operator, inner._operands, inner._designator, name)
    named.__doc__ = f'{summary}\n\n>>> Hand("Kh Qd 2d 7c").count({name})\n{example}\n'
    return named


RED = _constant("RED", [HEARTS, DIAMONDS], "The hearts and diamonds, as a card set.", 3)
BLACK = _constant("BLACK", [SPADES, CLUBS], "The spades and clubs, as a card set.", 1)
FACE = _constant("FACE", [JACK, QUEEN, KING], "The jacks, queens and kings, as a card set.", 2)
JOKER = _constant("JOKER", is_joker, "The jokers, as a card set.", 0)
_SET_WORDS = {"red": RED, "black": BLACK, "face": FACE, "jokers": JOKER}
