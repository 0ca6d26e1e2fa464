"""Facts about the values that a hand's cards give, and the nodes by which hands that differ in a fact are told apart.

>>> suits = {card.name: (card.suit,) for card in STANDARD}
>>> [most_classes(Fact(aspect, suits), dict.fromkeys(suits, 1), 7) for aspect in (Aspect.BAG, Aspect.SEQUENCE)]
[120, 16384]
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from enum import Enum, auto
from functools import partial
from itertools import chain, groupby
from math import comb, lcm, perm
from operator import concat
from typing import Any, NamedTuple, TypeAlias

from more_itertools import unique_everseen

from handquery.expressions.lowered import linear, primitives
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.lowered.values import identity
from handquery.expressions.words.features import group_sizes

ValuesByCard: TypeAlias = Mapping[str, tuple[Any, ...]]  # those that each card gives, by name and in the deck's order


class Aspect(Enum):
    SUM = auto()
    ANY = auto()  # whether one is true
    GREATEST = auto()  # of positive whole numbers
    FIRST = auto()  # the value of the first card
    DISTINCT = auto()  # how many different values there are
    PATTERN = auto()  # how often they occur, but not which does
    PRESENT = auto()  # which values occur
    BAG = auto()  # how often each occurs
    FIRSTS = auto()  # which occur, in the order in which they first do
    SEQUENCE = auto()  # all of them, in order


class Fact(NamedTuple):
    aspect: Aspect
    values: ValuesByCard
    reason: str = ""  # why no narrower fact would do, if a use could not be analysed


def needed_because(reason: str, facts: list[Fact]) -> list[Fact]:
    return [fact._replace(reason=reason) for fact in facts]


def nodes_of(fact: Fact, scope: Scope) -> list[Node]:
    """Hands on which these nodes agree agree on the fact."""
    aspect, values, _ = fact
    if aspect is Aspect.SUM:
        sums = {name: sum(given) for name, given in values.items()}
        scale = lcm(*(number.denominator for number in sums.values()))
        return [scope.tally({name: int(number * scale) for name, number in sums.items()})]
    if aspect is Aspect.ANY:
        return [_occurs(scope, scope.number_of(name for name, given in values.items() if any(given)))]
    if aspect in _JOINS:
        return _in_order(scope, _stretches(values), aspect)
    counts = {key: scope.tally(weights) for key, weights in _by_value(values).items()}
    if aspect is Aspect.BAG:
        return list(counts.values())
    if aspect is Aspect.PATTERN:
        return [group_sizes(scope, list(counts.values()))]
    present = [_occurs(scope, count) for count in counts.values()]
    if aspect is Aspect.GREATEST:
        held = [linear.multiply(scope, each, scope.constant(key[1])) for key, each in zip(counts, present, strict=True)]
        return [scope.fold(max, held)] if held else []
    return [linear.add(scope, present)] if aspect is Aspect.DISTINCT else present


def _occurs(scope: Scope, count: Node) -> Node:
    return scope.apply(primitives.at_least, count, scope.constant(1))


def _by_value(values: ValuesByCard) -> dict[Any, Counter[str]]:
    """For each value, how many times each card gives it."""
    found: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for name, given in values.items():
        for value in given:
            found[identity(value)][name] += 1
    return found


def _stretches(values: ValuesByCard) -> list[tuple[int, list[str]]]:
    """Neighbouring cards that give the same values, with a number for those. Cards that give none are passed over."""
    numbers: dict[Hashable, int] = {}
    giving = [(numbers.setdefault(identity(given), len(numbers)), name) for name, given in values.items() if given]
    return [(number, [name for _, name in run]) for number, run in groupby(giving, key=lambda pair: pair[0])]


def _are_unbroken(stretches: list[tuple[int, list[str]]]) -> bool:
    """As ranks are in the deck's order. Then how many there are of each says where they stand too."""
    return len(dict(stretches)) == len(stretches)


def _in_order(scope: Scope, stretches: list[tuple[int, list[str]]], aspect: Aspect) -> list[Node]:
    """The values are spelt as text, with a letter for each."""
    counts = [scope.number_of(names) for _, names in stretches]
    if aspect is not Aspect.SEQUENCE:
        counts = [_occurs(scope, count) for count in counts]
    if _are_unbroken(stretches) and aspect is not Aspect.FIRST:
        return counts
    pieces = [
        scope.apply(_repeated, scope.constant(number), count)
        for (number, _), count in zip(stretches, counts, strict=True)
    ]
    # Joining a few neighbours first leaves fewer steps in which the long sequences are handled.
    width = len(dict(stretches))
    fold = partial(scope.fold, _JOINS[aspect], commutes=False)
    return [fold([fold(pieces[start : start + width]) for start in range(0, len(pieces), width)])]


def _repeated(number: int, times: int) -> str:
    return chr(number) * times


def _joined_once(left: str, right: str) -> str:
    return "".join(unique_everseen(chain(left, right)))


def _earlier(left: str, right: str) -> str:
    return left or right


_JOINS: dict[Aspect, Any] = {Aspect.SEQUENCE: concat, Aspect.FIRSTS: _joined_once, Aspect.FIRST: _earlier}


def most_classes(fact: Fact, copies: Mapping[str, int], size: int) -> int:
    """About how many classes the fact makes of hands of that size, where that could be many."""
    aspect, values, _ = fact
    if aspect in (Aspect.SUM, Aspect.ANY, Aspect.GREATEST, Aspect.FIRST, Aspect.DISTINCT, Aspect.PATTERN):
        return 1
    stretches = _stretches(values)
    held: Counter[int] = Counter()
    for number, names in stretches:
        held[number] += sum(map(copies.__getitem__, names))
    in_any_order = aspect in (Aspect.FIRSTS, Aspect.SEQUENCE) and not _are_unbroken(stretches)
    if aspect in (Aspect.PRESENT, Aspect.FIRSTS):
        return sum((perm if in_any_order else comb)(len(held), some) for some in range(min(size, len(held)) + 1))
    others = sum(copies[name] for name, given in values.items() if not given)
    ways = [1] + [0] * size  # to take so many cards from the classes so far
    for cards in held.values():
        ways = [
            sum(ways[n - taken] * (comb(n, taken) if in_any_order else 1) for taken in range(min(n, cards) + 1))
            for n in range(size + 1)
        ]
    return sum(ways[max(0, size - others) :])
