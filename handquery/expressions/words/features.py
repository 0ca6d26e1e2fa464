"""The features of a hand, each defined once as tallies and pure functions."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from math import lcm
from numbers import Real
from typing import Any, Literal

from more_itertools import all_unique

from handquery.basics.arguments import spelt_as
from handquery.basics.exact import exact
from handquery.cards.card import Card
from handquery.cards.hand import Hand, requirement, wanted
from handquery.cards.patterns import Pattern, Shape
from handquery.cards.ranks import ACE, Suit
from handquery.cards.sets import Cards, CardSet, called_on, functions_of, lone_designator, set_word, spelt
from handquery.cards.stock import Stock
from handquery.errors import CardError, ExpressionError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.lowered import linear, primitives
from handquery.expressions.lowered.nodes import Constant, Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import alike_from
from handquery.expressions.trees.coercion import lower_call, lower_count
from handquery.expressions.trees.comparisons import refuse_numbers
from handquery.expressions.trees.tree import MAX_NODES, Kind, Spelling, Tree
from handquery.formats.notation import folded
from handquery.functions.guards import Functions, GuardedFunction, of_users
from handquery.functions.trust import Symbolic

_EVERY_CARD: Any = ...
_Values = GuardedFunction | list[tuple[CardSet, Fraction | int]]


def _leaf(
    lower: Callable[..., Node], text: str, kind: Kind, users: Functions = frozenset(), **details: Any
) -> Expression:
    return Expression(Tree(lower, Spelling((text,)), kind, details=details, functions=users))


@spelt_as("count(ACE | KING) for either", "count(ACE).of('part')")
def count(cards: Cards = _EVERY_CARD) -> Expression:
    """How many of those cards a hand holds, or how many cards in all.

    >>> hands(5).count(count(FOUR) == 3)
    4512
    """
    if cards is _EVERY_CARD:
        return _leaf(lower_count, "count()", Kind.NUMBER)
    card_set = CardSet(cards)
    return _leaf(lower_count, f"count({spelt(card_set)})", Kind.NUMBER, cards=card_set, users=functions_of(card_set))


def has(*cards: Cards, separate: bool = False) -> Expression:
    """Whether each argument is matched by some card. With `separate`, no card serves twice.

    A `Hand`, or text that lists cards, requires every one of them.

    >>> has(ACE, SPADES)("As 2d"), has(ACE, SPADES, separate=True)("As 2d"), has("As Ks")("As 2d")
    (True, False, False)
    """
    if not cards:
        raise ExpressionError("has() needs cards to look for, as in has(ACE).")
    needs = tuple(map(requirement, cards))
    if not separate and not all_unique(map(_meaning_of, needs)):
        raise ExpressionError(
            "has() lets one card serve an argument that is repeated. Write count(ACE) >= 2, or add separate=True."
        )
    listed = [spelt(need) if isinstance(need, CardSet) else repr(str(need) or need) for need in needs]
    text = f"has({', '.join(listed)}{', separate=True' if separate else ''})"
    users = functions_of(*[need for need in needs if isinstance(need, CardSet)])
    expression = _leaf(_lower_has, text, Kind.CONDITION, needs=needs, separate=separate, users=users)
    expression._tree.check_constant = refuse_numbers
    return expression


def _meaning_of(need: Hand | CardSet) -> object:
    """The same for ACE, "A" and "aces", and for Card("As") and "as"."""
    word = None if isinstance(need, Hand) else lone_designator(need)
    if not isinstance(word, str | Card):
        return need
    return folded(str(word)) if isinstance(word, Card) or (meaning := set_word(word)) is None else meaning


def _lower_has(scope: Scope, _: list[Node], needs: tuple[Hand | CardSet, ...], separate: bool) -> Node:
    demands = [demand for need in needs for demand in wanted(need, scope.stock)]
    if separate:
        demands = _joint_demands(demands)
    met = [_at_least(scope, scope.number_of(names), copies) for names, copies in demands]
    return scope.fold(primitives.both, met) if met else scope.constant(True)


def _joint_demands(demands: list[tuple[frozenset[str], int]]) -> list[tuple[frozenset[str], int]]:
    """Hall's theorem: each demand gets cards of its own if every overlapping group of them has enough in all."""
    unions = list(dict.fromkeys(names for names, _ in demands))
    seen = set(unions)
    for union in unions:
        for larger in [union | names for names, _ in demands if union & names]:
            if larger not in seen:
                seen.add(larger)
                unions.append(larger)
        if len(unions) > MAX_NODES:
            raise ExpressionError(f"These sets overlap in more than {MAX_NODES:,} ways. Give separate=True fewer.")
    return [(union, sum(copies for names, copies in demands if names <= union)) for union in unions]


def _at_least(scope: Scope, number: Node, least: int) -> Node:
    return scope.apply(primitives.at_least, number, scope.constant(least))


@spelt_as("total({ACE: 4, KING: 3})")
def total(values: Mapping[Any, Any] | Callable[[Card], Any]) -> Expression:
    """The sum of the cards' values, given as a mapping from cards to numbers (overlaps add) or a function of a card.

    >>> total({ACE: 11, FACE: 10, HEARTS: -1})("Ah Kd")
    20
    """
    if isinstance(values, Mapping):
        pairs = [(CardSet(cards), _weight(value, cards)) for cards, value in zip(values, values.values(), strict=True)]
        text = ", ".join(f"{spelt(cards)}: {value!r}" for (cards, _), value in zip(pairs, values.values(), strict=True))
        users = functions_of(*[cards for cards, _ in pairs])
        return _leaf(_lower_total, f"total({{{text}}})", Kind.NUMBER, values=pairs, users=users)
    if not callable(values) or isinstance(values, Symbolic):
        raise ExpressionError(
            "The values of cards are a mapping such as {ACE: 4, KING: 3}, or a function of one card such as "
            "lambda c: c.pips. Give total(...) and values=... one of those."
        )
    value_of = GuardedFunction(values)
    return _leaf(_lower_total, f"total({value_of!r})", Kind.NUMBER, values=value_of, users=of_users(value_of))


def _weight(value: object, cards: object) -> Fraction | int:
    number = exact(value)
    if not isinstance(number, int | Fraction):
        raise ExpressionError(f"The value of {cards!r} must be a number, not {shorten(repr(value))}. Write 0 for none.")
    return int(number) if number.denominator == 1 else Fraction(number)


def _lower_total(scope: Scope, _: list[Node], values: _Values) -> Node:
    weights, scale = whole_weights(values, scope.stock, scope.names)
    tally = scope.tally(weights)
    return tally if scale == 1 else scope.apply(primitives.divide, tally, scope.constant(scale))


def whole_weights(values: _Values, stock: Stock, names: frozenset[str] | None = None) -> tuple[dict[str, int], int]:
    """Each card's value in a `total`, multiplied by the number that makes them all whole. And that number."""
    weights: dict[str, Fraction | int] = defaultdict(int)
    if isinstance(values, GuardedFunction):
        value_of = stock.checked(values)
        for name, card in stock.kinds.items():
            if stock.copies[name] and (names is None or name in names):
                weights[name] = _weight(called_on(card, value_of), card)
    else:
        for cards, weight in values:
            for name in stock.members(cards):
                weights[name] += weight
    scale = lcm(*(weight.denominator for weight in weights.values()))
    return {name: int(weight * scale) for name, weight in weights.items()}, scale


def total_of_groups(worth: Mapping[Any, int], least: int) -> Expression:
    """The sum of what each set of cards is worth, over those of which at least so many are held."""
    return _leaf(_lower_total_of_groups, f"total_of_groups({worth}, {least})", Kind.NUMBER, worth=worth, least=least)


def _lower_total_of_groups(scope: Scope, _: list[Node], worth: Mapping[Any, int], least: int) -> Node:
    counts = [scope.number_of(scope.stock.members(cards)) for cards in worth]
    pairs = zip(counts, map(scope.constant, worth.values()), strict=True)
    return linear.add(scope, [scope.apply(_worth, held, scope.constant(least), value) for held, value in pairs])


@alike_from(lambda least, _: least)
def _worth(held: int, least: int, value: int) -> int:
    return value if held >= least else 0


def _of_groups(lower: Callable[..., Node], name: str, attribute: str, kind: Kind) -> Expression:
    if not isinstance(attribute, str):
        raise ExpressionError(f"{name} takes an attribute's name, as in {name}('suit'). For cards add .within(...).")
    return _leaf(lower, f"{name}({attribute!r})", kind, attribute=attribute)


@spelt_as("distinct('suit')")
def distinct(attribute: str, /) -> Expression:
    """How many values of "rank", "suit" or any other attribute occur.

    >>> hands(5).count(distinct("suit") == 4)
    685464
    """
    return _of_groups(_lower_distinct, "distinct", attribute, Kind.NUMBER)


def _lower_distinct(scope: Scope, _: list[Node], attribute: str) -> Node:
    return linear.add(scope, (_at_least(scope, size, 1) for size in scope.counts(attribute).values()))


@spelt_as("most('rank')")
def most(attribute: str, /) -> Expression:
    """The size of the largest group of cards that share a value of the attribute.

    >>> most("rank")("Ks Kd Kc 2h")
    3
    """
    return _of_groups(_lower_most, "most", attribute, Kind.NUMBER)


def _lower_most(scope: Scope, _: list[Node], attribute: str) -> Node:
    return scope.fold(max, list(scope.counts(attribute).values()) or [scope.constant(0)])


@spelt_as("pattern('suit')")
def pattern(attribute: str, /) -> Expression:
    """The sizes of the groups, largest first and without zeros. It also compares with text such as "5440".

    >>> pattern("rank")("Ks Kd Kc 2h 2d"), hands(5).count(pattern("rank") == "3-2")
    ((3, 2), 3744)
    """
    return _of_groups(_lower_pattern, "pattern", attribute, Kind.PATTERN)


def shape_of(attribute: str, length: int) -> Expression:
    """The pattern, padded with zeros to that length."""
    return _leaf(_lower_pattern, f"pattern({attribute!r})", Kind.PATTERN, attribute=attribute, length=length)


def _lower_pattern(scope: Scope, _: list[Node], attribute: str, length: int = 0) -> Node:
    sizes = list(scope.counts(attribute).values())
    node = scope.apply(_as_pattern, group_sizes(scope, sizes), scope.constant(len(sizes) + 1), scope.constant(length))
    if not isinstance(node, Constant):
        scope.binding.patterns[node] = scope.fixed_number_of(scope.stock.ladder(attribute)[1]), len(sizes)
    return node


def group_sizes(scope: Scope, sizes: list[Node]) -> Node:
    """A sum with a digit for each size, which counts the groups of that size."""
    radix = scope.constant(len(sizes) + 1)
    return linear.add(scope, (scope.apply(_digit, size, radix) for size in sizes))


def _digit(size: int, radix: int) -> int:
    return int(radix ** (size - 1)) if size else 0


def _as_pattern(digits: int, radix: int, length: int) -> Pattern:
    sizes: list[int] = []
    size = 0
    while digits:
        digits, groups = divmod(digits, radix)
        size += 1
        sizes += [size] * groups
    return Shape([*reversed(sizes), *[0] * (length - len(sizes))]) if length else Pattern(reversed(sizes))


@spelt_as("highest()", "highest().within(SPADES)")
def highest(attr: str = "rank", ace: Literal["high", "low"] = "high") -> Expression:
    """The highest rank held, or value of another attribute. None if there is no card. With ace="low" an ace is 1.

    >>> highest()("9s Qd 2c"), highest(ace="low")("As 4d"), highest("suit")("9h Qd")
    (QUEEN, FOUR, HEARTS)
    """
    return _extreme("highest", primitives.larger, attr, ace)


@spelt_as("lowest()", "lowest().within(SPADES)")
def lowest(attr: str = "rank", ace: Literal["high", "low"] = "high") -> Expression:
    """The lowest rank held, or value of another attribute. None if there is no card. With ace="low" an ace is 1.

    >>> lowest()("9s Ad 3c"), lowest(ace="low")("9s Ad 3c")
    (THREE, 1)
    """
    return _extreme("lowest", primitives.smaller, attr, ace)


def _extreme(name: str, choose: Callable[[Any, Any], Any], attribute: str, ace: str) -> Expression:
    if not isinstance(attribute, str) or attribute in ("high", "low"):
        raise ExpressionError(f"{name} takes an attribute's name. Write {name}().within(SPADES), or {name}(ace='low').")
    if not isinstance(ace, str) or ace not in (("high", "low") if attribute == "rank" else ("high",)):
        raise ExpressionError(f"ace is 'high' or 'low', and is only for ranks. Write {name}(ace='low').")
    text = "ace='low'" if ace == "low" else repr(attribute) * (attribute != "rank")
    kind = Kind.ANY if attribute != "rank" else Kind.RANK if ace == "high" else Kind.NUMBER
    extreme = _leaf(_lower_extreme, f"{name}({text})", kind, choose=choose, attribute=attribute, ace=ace)
    extreme._tree.check_constant = _refuse_the_ace if ace == "low" else None
    return extreme


def _refuse_the_ace(constant: object) -> None:
    if constant is ACE:
        raise ExpressionError("With ace='low' an ace is 1, while ACE is 14. Compare it with 1.")


def _lower_extreme(scope: Scope, _: list[Node], choose: Callable[[Any, Any], Any], attribute: str, ace: str) -> Node:
    counts = _rank_counts(scope) if attribute == "rank" else scope.counts(attribute)
    if not any(all(isinstance(value, kind) for value in counts) for kind in (Real, Suit)):
        raise CardError(f"This deck's {attribute}s have no order. Give them as numbers, or write total({{...}}).")
    values = [scope.constant(1 if value is ACE and ace == "low" else value) for value in counts]
    return scope.fold(choose, list(map(partial(scope.apply, _if_held), counts.values(), values)))


@alike_from(lambda _: 1)
def _if_held(size: int, rank: int) -> int | None:
    return rank if size else None


def _rank_counts(scope: Scope) -> dict[int, Node]:
    counts = scope.counts("rank")
    if not all(isinstance(rank, int) for rank in counts):
        raise CardError("This deck's ranks have no order. Build it with rank=RANKS, or with whole numbers.")
    return counts


@spelt_as("longest_run()", "longest_run(ace='low')")
def longest_run(ace: Literal["high", "low", "both"] = "both") -> Expression:
    """The most consecutive ranks held. The ace is "high", "low" or "both", but a run never goes round the corner.

    >>> longest_run()("Kc Ad 2h 3s"), longest_run("high")("Kc Ad 2h 3s")
    (3, 2)
    """
    if not isinstance(ace, str) or ace not in ("high", "low", "both"):
        raise ExpressionError(f"ace must be 'high', 'low' or 'both', not {ace!r}. For one suit add .within(SPADES).")
    return _leaf(_lower_run, "longest_run()" if ace == "both" else f"longest_run({ace!r})", Kind.NUMBER, ace=ace)


def _lower_run(scope: Scope, _: list[Node], ace: str) -> Node:
    held = {rank: _at_least(scope, size, 1) for rank, size in _rank_counts(scope).items()}
    ranks = len(held)
    if ace != "high" and any(rank is ACE for rank in held):
        held[1] = held[ACE] if ace == "both" else held.pop(ACE)
    steps = [scope.constant((0, 0))]
    for rank in sorted(held, reverse=True):
        steps += [held[rank]] if rank + 1 in held else [scope.constant(False), held[rank]]
    return scope.apply(_longest, scope.fold(run_on, steps, commutes=False), scope.constant(ranks))


def run_on(runs: tuple[int, int], is_held: int) -> tuple[int, int]:
    """The longest run so far and the current one, after one more step."""
    longest, current = runs
    return (max(longest, current + 1), current + 1) if is_held else (longest, 0)


def _longest(runs: tuple[int, int], ranks: int) -> int:
    """In a run of every rank, the ace counts once."""
    return min(runs[0], ranks)


@spelt_as("feature(function)")
def feature(function: Callable[[Hand], Any], /) -> Expression:
    """Any pure function of a `Hand`, as an expression, so that it takes `of`, `within` and operators.

    >>> gaps = feature(lambda h: h.ranks[0] - h.ranks[-1])
    >>> deal(hole=2, flop=3).count(gaps.of("hole") == 0) // 19_600
    78
    """
    if isinstance(function, Expression):
        return function
    if not callable(function):
        raise ExpressionError(f"feature takes a function of a hand, not {shorten(repr(function))}.")
    taken = GuardedFunction(function)
    return _leaf(
        lower_call,
        f"feature({taken!r})",
        Kind.ANY,
        function=taken,
        is_verdict=False,
        takes_deal=False,
        users=frozenset([taken]),
    )
