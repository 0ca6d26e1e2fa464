"""The counting questions in graphillion, as families of sets. A card is a (rank, suit) pair, with the ace as 14."""

from collections.abc import Iterable
from functools import reduce
from itertools import islice, permutations

from graphillion import setset

__all__ = ["categories", "every_suit", "fit", "notrump", "rare_hands", "three_fours"]

Card = tuple[int, int]
SUITS = [[(rank, suit) for rank in range(14, 1, -1)] for suit in range(4)]
RANKS = {rank: [(rank, suit) for suit in range(4)] for rank in range(2, 15)}
BY_SUIT, BY_RANK = sum(SUITS, []), sum(RANKS.values(), [])
POINTS = {card: max(card[0] - 10, 0) for card in BY_SUIT}


def subsets(cards: Iterable[Card]) -> setset:
    return setset({"exclude": list(POINTS.keys() - set(cards))})


def side_by_side(families: Iterable[setset]) -> setset:
    return reduce(setset.join, families)


def either(families: Iterable[setset]) -> setset:
    return reduce(setset.union, families)


def every_suit() -> int:
    setset.set_universe(BY_SUIT)
    return side_by_side(subsets(cards).larger(0) for cards in SUITS).set_size(5).len()


def three_fours() -> int:
    setset.set_universe(BY_RANK)
    return setset({}).set_size(5).supersets(subsets(RANKS[4]).set_size(3)).non_supersets(setset([set(RANKS[4])])).len()


def categories(size: int) -> list[int]:
    """Each category's smallest holdings, best first, are struck from the hands that are left."""
    setset.set_universe(BY_RANK)
    of_rank = {rank: subsets(cards) for rank, cards in RANKS.items()}
    pairs, threes, fours = (either(family.set_size(n) for family in of_rank.values()) for n in (2, 3, 4))
    runs = [[14 if rank == 1 else rank for rank in range(low, low + 5)] for low in range(1, 11)]
    singles = {rank: family.set_size(1) for rank, family in of_rank.items()}
    holdings = [
        setset([{(rank, suit) for rank in run} for suit in range(4) for run in runs]),
        fours,
        threes.join(pairs).set_size(5),
        either(subsets(cards).set_size(5) for cards in SUITS),
        either(side_by_side(singles[rank] for rank in run) for run in runs),
        threes,
        pairs.join(pairs).set_size(4),
        pairs,
    ]
    left = [setset({}).set_size(size)]
    for holding in holdings:
        left.append(left[-1].non_supersets(holding))
    sizes = [family.len() for family in left]
    return [n for n in reversed([a - b for a, b in zip(sizes, [*sizes[1:], 0], strict=True)]) if n]


def notrump() -> int:
    setset.set_universe(BY_SUIT)
    lengths = [{n: family.set_size(n) for n in range(2, 6)} for family in map(subsets, SUITS)]
    shapes = {order for shape in [(4, 3, 3, 3), (4, 4, 3, 2), (5, 3, 3, 2)] for order in permutations(shape)}
    balanced = either(side_by_side(lengths[suit][n] for suit, n in enumerate(shape)) for shape in shapes)
    return balanced.cost_le(POINTS, 17).len() - balanced.cost_le(POINTS, 14).len()


def strong_and_long(size: int, points: int, length: int, suits: list[list[Card]]) -> setset:
    setset.set_universe(BY_SUIT)
    long = either(subsets(cards).larger(length - 1).join(setset({"exclude": cards})) for cards in suits).set_size(size)
    return long - long.cost_le(POINTS, points - 1)


def rare_hands(number: int) -> int:
    return len(list(islice(strong_and_long(13, 22, 7, SUITS).rand_iter(), number)))


def fit() -> int:
    """The two hands as one of 26 cards."""
    return strong_and_long(26, 25, 8, SUITS[:2]).len()
