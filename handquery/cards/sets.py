"""Card sets: every way to name some cards, as one type that belongs to no deck."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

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
from handquery.formats.notation import check_length, folded, read_names
from handquery.functions.guards import Functions, GuardedFunction, of_users, told_apart
from handquery.functions.slips import guarded
from handquery.functions.trust import Symbolic, warn
from handquery.functions.verdicts import holds

Cards: TypeAlias = "Rank | Suit | Card | CardSet | str | Callable[[Card], Any] | Iterable[Any]"
Term: TypeAlias = Rank | Suit | Card | str | GuardedFunction


class CardSet(NamesCards):
    """Some cards, named by a rank, a suit, a card, text, a function of one card, or a list of these.

    Sets combine with `|`, `&` and `~`. Text is looked up in the deck of the query that uses the set.

    >>> Card("Ah") in ACE & RED
    True
    >>> CardSet("land") & ~CardSet("Forest")
    CardSet('land') & ~CardSet('Forest')
    """

    _operator: str  # "|", "&", "~", or "" for a single term
    _operands: tuple["CardSet", ...]
    _term: Any
    _key: tuple[Any, ...]
    _hash: int
    _spelling: str
    _functions: Functions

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
            return _compound("|", tuple(map(CardSet, told_apart(cards))))
        if callable(cards):
            return _single(guarded(cards))
        raise ExpressionError(
            f"{shorten(repr(cards))} names no cards. Write a rank such as FOUR, a suit, a card set, text, "
            "or a function of one card."
        )

    def __contains__(self, card: Card) -> bool:
        if not isinstance(card, Card):
            raise ExpressionError(f"A card set holds cards, not {card!r}. Write `c in RED`, or `RED in hand`.")
        return bool(select(self, frozenset(["it"]), lambda term: ["it"] * matches(term, card)))

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, CardSet) else NotImplemented

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return self._spelling

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._operator, self._operands, self._term, self._spelling)


def _restored(operator: str, operands: tuple[CardSet, ...], term: Any, spelling: str) -> CardSet:
    cards = object.__new__(CardSet)
    cards._operator, cards._operands, cards._term, cards._spelling = operator, operands, term, spelling
    identity = term.function if isinstance(term, GuardedFunction) and not term.is_users else term
    cards._key = (operator, frozenset(operands), type(term), identity)
    cards._hash = hash(cards._key)
    cards._functions = of_users(term) if isinstance(term, GuardedFunction) else functions_of(*operands)
    return cards


def _single(term: Term) -> CardSet:
    if isinstance(term, Card) and NOTATED.get(term.name) != term:
        return _restored("", (), term, f"CardSet({term.name!r})")
    return _restored("", (), term, repr(term) if isinstance(term, NamesCards) else f"CardSet({term!r})")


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


def combine(operator: str, *operands: Cards) -> CardSet:
    if any(isinstance(each, Symbolic) for each in operands):
        raise ExpressionError(
            f"`{operator}` cannot join cards to an expression. Put each comparison in brackets, as in "
            "(highest() >= TEN) & has(SPADES), and write has(ACE) to make cards a condition."
        )
    return _compound(operator, tuple(map(CardSet, operands)))


def functions_of(*sets: CardSet) -> Functions:
    """The users' functions that decide who belongs. With any, nothing about a set may be cached."""
    return frozenset().union(*[cards._functions for cards in sets])


def lone_term(cards: CardSet) -> Term | None:
    return None if cards._operator else cards._term


def spelt(cards: CardSet) -> str:
    """The set as the argument of a function that takes cards."""
    return repr(cards._term) if isinstance(cards._term, str | GuardedFunction) and cards is not JOKER else repr(cards)


def select(cards: CardSet, everything: frozenset[str], find: Callable[[Term], Iterable[str]]) -> frozenset[str]:
    """The names in the set, given the names that each of its terms stands for."""

    def names(inner: CardSet, found: list[frozenset[str]]) -> frozenset[str]:
        if not inner._operator:
            return frozenset(find(inner._term))
        if inner._operator == "~":
            return everything - found[0]
        return frozenset().union(*found) if inner._operator == "|" else everything.intersection(*found)

    return fold_tree(cards, lambda inner: inner._operands, names) if cards._operator else names(cards, [])


def matches(term: Term, card: Card) -> bool:
    """Whether one term names this card, whatever its deck."""
    if isinstance(term, Rank | Suit):
        return (card.rank if isinstance(term, Rank) else card.suit) is term
    if isinstance(term, Card):
        return card == term
    if isinstance(term, GuardedFunction):
        return holds(called_on(card, term.checked()))
    if folded(term) in (folded(word) for _, word in words_for(card)):
        return True
    if (meaning := set_word(term)) is not None:
        return card in meaning
    with suppress(CardError):
        return card.name in read_names(term, {})
    if folded(term) not in WORDS_IN_USE:
        warn(f"No card has the name, tag or value {quoted(term)}, so none is in that set. Check its spelling.")
    return False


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
    named = _restored(inner._operator, inner._operands, inner._term, name)
    named.__doc__ = f'{summary}\n\n>>> Hand("Kh Qd 2d 7c").count({name})\n{example}\n'
    return named


RED = _constant("RED", [HEARTS, DIAMONDS], "The hearts and diamonds, as a card set.", 3)
BLACK = _constant("BLACK", [SPADES, CLUBS], "The spades and clubs, as a card set.", 1)
FACE = _constant("FACE", [JACK, QUEEN, KING], "The jacks, queens and kings, as a card set.", 2)
JOKER = _constant("JOKER", is_joker, "The jokers, as a card set.", 0)
_SET_WORDS = {"red": RED, "black": BLACK, "face": FACE, "jokers": JOKER}
