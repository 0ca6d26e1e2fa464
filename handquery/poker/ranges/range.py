"""A range of hands."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, groupby, pairwise, product, repeat
from typing import Any

from more_itertools import all_unique, flatten

from handquery.basics.exact import Exact, exact
from handquery.cards.card import NOTATED, Card
from handquery.cards.deck import STANDARD, Deck, stock_of
from handquery.cards.hand import Hand, HandLike, cards_of, hand_of
from handquery.cards.ranks import RANKS, Rank
from handquery.errors import CardError, ExpressionError, QueryError, quoted, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.words.combinators import apply
from handquery.expressions.words.features import count, total
from handquery.formats.range_writing import write_range
from handquery.formats.ranges import NAMES, Combo, read_range
from handquery.functions.recording import Recorder
from handquery.poker.ranges import grid
from handquery.queries.query import Query

CARDS = [NOTATED[name] for name in NAMES]
_NUMBERS = {card: number for number, card in enumerate(CARDS)}
_WHOLE = Fraction(1)


class Range(Mapping[Hand, Fraction]):
    """Hands with weights above 0 and at most 1: from notation, a query or list of hands of one size, or a mapping.

    >>> strong = poker.Range("AA KK QQ AKs:0.5")
    >>> strong, len(strong), strong[Hand("Ah Kh")]
    (poker.Range('QQ+, AKs:0.5'), 22, Fraction(1, 2))
    >>> print(poker.Range(hands(2).where(most("rank") == 2)) - strong)
    JJ-22
    """

    _as_a_condition = "Write poker.holds(r), and in a deal poker.holds(r).of(part)."

    def __init__(self, source: "str | Iterable[HandLike] | Mapping[Any, Any]") -> None:
        self._ranks = frozenset(RANKS)  # those that the decks of all its hands had
        if isinstance(source, Range):
            self._weights: dict[Combo, Fraction] = source._weights
            self._ranks = source._ranks
        elif isinstance(source, str):
            self._weights = read_range(source)
        else:
            self._weights = self._collected(source)

    def without(self, cards: HandLike) -> "Range":
        """Less the hands that hold any of those cards.

        >>> poker.Range("AA").without("As 7d")
        poker.Range('AhAd, AhAc, AdAc')
        """
        gone = set(combo_of(Hand(cards)))
        return self._with({combo: weight for combo, weight in self._weights.items() if gone.isdisjoint(combo)})

    def plot(self, *, ax: Any = None) -> Any:
        """The usual 13 by 13 grid, on Matplotlib axes, which are returned. It needs the `plot` extra.

        >>> poker.Range("77+, ATs+").plot().get_title()
        '64 combos, 4.83% of all hands'
        """
        if size_of(self) not in (2, None):
            raise ExpressionError("The grid shows hands of two cards. For others, group a query and plot its table.")
        return grid.plot(self._weights, ax)

    def __getitem__(self, hand: HandLike) -> Fraction:
        with suppress(KeyError):
            return Exact(self._weights[tuple(sorted(_NUMBERS[card] for card in Hand(hand)))])
        raise KeyError(hand)

    def __contains__(self, hand: object) -> bool:
        if isinstance(hand, Hand) and isinstance(cards_of(hand), Recorder) and hand.deck is STANDARD:
            return bool(self._holds(hand))  # so that probing learns only this, and not the cards
        return super().__contains__(hand)

    @cached_property
    def _holds(self) -> Expression:
        return (count() == size_of(self)) & is_among(self)

    def __iter__(self) -> Iterator[Hand]:
        combos = sorted((combo[::-1] for combo in self._weights), reverse=True)
        return map(hand_from, combos)

    def __len__(self) -> int:
        return len(self._weights)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise ExpressionError(f"A range never equals text. Write r == poker.Range({shorten(repr(other))}).")
        return self._weights == other._weights if isinstance(other, Range) else super().__eq__(other)

    def __hash__(self) -> int:
        return hash(frozenset(self._weights.items()))

    def __or__(self, other: Any) -> "Range":
        ours, theirs = self._weights, (other := self._alike(other))._weights
        return self._with(
            ours | {combo: max(weight, ours.get(combo, weight)) for combo, weight in theirs.items()}, other
        )

    def __and__(self, other: Any) -> "Range":
        ours, theirs = self._weights, (other := self._alike(other))._weights
        return self._with({combo: min(ours[combo], theirs[combo]) for combo in ours.keys() & theirs.keys()}, other)

    def __sub__(self, other: Any) -> "Range":
        theirs = self._alike(other)._weights
        return self._with({combo: weight for combo, weight in self._weights.items() if combo not in theirs})

    def __str__(self) -> str:
        return write_range(self._weights)

    def __repr__(self) -> str:
        return f"poker.Range({str(self)!r})"

    def _repr_html_(self) -> str | None:
        return grid.html(self._weights) if size_of(self) in (2, None) else None

    def _with(self, weights: dict[Combo, Fraction], other: "Range | None" = None) -> "Range":
        made = object.__new__(Range)
        made._weights, made._ranks = weights, self._ranks & (self if other is None else other)._ranks
        return made

    def _alike(self, other: Any) -> "Range":
        theirs = Range(other)
        if len({size_of(self), size_of(theirs)} - {None}) > 1:
            raise CardError(f"These ranges have hands of {size_of(self)} and {size_of(theirs)} cards. Use one size.")
        return theirs

    def _collected(self, source: Any) -> dict[Combo, Fraction]:
        if isinstance(source, Hand) or not isinstance(source, Iterable):
            raise CardError(f'{shorten(repr(source))} is no range. Write "QQ+, AK", or a list or query of hands.')
        items = source.to_list() if isinstance(source, Query) else source
        weights: dict[Combo, Fraction] = {}
        decks: dict[int, Deck] = {}
        for item, given in items.items() if isinstance(items, Mapping) else ((each, _WHOLE) for each in items):
            weight = given if given is _WHOLE else _checked(given)
            if isinstance(item, Hand):
                decks[id(item.deck)] = item.deck
            for combo, share in _read(item).items():
                own = share if weight is _WHOLE else share * weight
                if (earlier := weights.setdefault(combo, own)) is not own and earlier != own:
                    raise CardError(f"{quoted(str(item))} is given two weights, {earlier} and {own}. Keep one.")
        if len(sizes := set(map(len, weights))) > 1 or sizes & {0, 1} or max(sizes, default=0) > 7:
            raise CardError(f"A range's hands have one size, from 2 to 7 cards, but these have {sorted(sizes)}.")
        self._ranks = self._ranks.intersection(*({card.rank for card in deck} for deck in decks.values()))
        return {combo: weight for combo, weight in weights.items() if weight}


def _read(item: Any) -> Mapping[Combo, Fraction]:
    try:
        hand = item if isinstance(item, Hand) else Hand(item)
    except CardError:
        if not isinstance(item, str):
            raise
        return read_range(item)
    return {combo_of(hand): _WHOLE}


def _checked(given: Any) -> Fraction:
    weight = exact(given)
    if not isinstance(weight, int | Fraction) or not 0 <= weight <= 1:
        raise CardError(f"A weight is a number from 0 to 1, not {shorten(repr(given))}. Write 0.5 for half.")
    return Fraction(weight)


def combo_of(cards: Iterable[Card]) -> Combo:
    numbers = [_NUMBERS.get(card, -1) for card in cards]
    if -1 in numbers or len(set(numbers)) < len(numbers):
        raise CardError(f"{quoted(str(cards))} is not a hand of one standard deck, without jokers.")
    return tuple(sorted(numbers))


def hand_from(combo: Iterable[int]) -> Hand:
    """The cards come highest first."""
    return hand_of(tuple(map(CARDS.__getitem__, combo)), STANDARD)


def weights_of(hands: Range) -> Mapping[Combo, Fraction]:
    return hands._weights


def ranks_behind(hands: Range) -> frozenset[Rank]:
    return hands._ranks


def size_of(hands: Range) -> int | None:
    return next(map(len, hands._weights), None)


def is_among(hands: Range, deck: Deck = STANDARD) -> Expression:
    """The cards that are held make one number, with a digit for each card of the range."""
    combos, has_copies = weights_of(hands), max(stock_of(deck).most.values()) > 1
    radix = (size_of(hands) or 1) + 1 if has_copies else 2
    digits = {card: radix**place for place, card in enumerate(sorted(set(flatten(combos))))}
    held = flatten(map(_with_copies, combos, repeat(combos))) if has_copies else combos
    masks = _Masks(frozenset(sum(map(digits.__getitem__, combo)) for combo in held))
    return apply(
        _is_among, total({CARDS[card]: digit for card, digit in digits.items()}), count(), size_of(hands), masks
    )


def _with_copies(combo: Combo, combos: Collection[Combo]) -> Iterator[Combo]:
    """The hand, and those with copies for some of its cards. As As is in a range if As Ah, As Ad and As Ac all are."""
    by_rank = [list(cards) for _, cards in groupby(combo, lambda card: CARDS[card].rank)]
    for held in map(tuple, map(flatten, product(*(combinations_with_replacement(c, len(c)) for c in by_rank)))):
        same_ranks = [[each for each, card in enumerate(CARDS) if card.rank == CARDS[own].rank] for own in held[1:]]
        others = [
            ranks if card == before else [card]
            for (before, card), ranks in zip(pairwise(held), same_ranks, strict=True)
        ]
        apart = (tuple(sorted(each)) for each in product(held[:1], *others) if all_unique(each))
        if all(each in combos for each in apart):
            yield held


@dataclass(frozen=True)
class _Masks:
    """A set that an expression takes whole, without looking at its many members."""

    members: frozenset[int]


def _is_among(mask: int, cards: int, size: int | None, masks: _Masks) -> bool:
    if size not in (cards, None):
        raise QueryError(
            f"This range's hands have {size} cards, but {cards} are in view. Add .of(...) for one part or, "
            f"where their number varies, ask first for enough of them, as in (count() == {size}) & ..."
        )
    return mask in masks.members
