"""How much of a count must be remembered, when cards go back and it can grow without end.

`has(ACE)` is `count(ACE) >= 1`, so every count from 1 up is as good as 1. `count() % 2` needs only a remainder. Such
needs are handed down from each function to its operands, and a tally then forgets what no function needs:

>>> from handquery.expressions.lowered.scope import Binding, Scope
>>> from handquery.expressions.trees.tree import lower
>>> scope = Scope(Binding(STANDARD, {"": None}))
>>> def needs(expression):
...     return needs_of_operands(lower(expression._tree, scope), EXACT)[0]
>>> [needs(count(ACE) > 2).reduced(aces) for aces in range(6)]
[0, 1, 2, 3, 3, 3]
>>> [needs(count() % 2).reduced(cards) for cards in range(6)]
[0, 1, 0, 1, 0, 1]

A mean needs even less: see `rewards`.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, inf
from typing import Any, NamedTuple

from handquery.expressions.lowered import primitives as p
from handquery.expressions.lowered.nodes import Apply, Constant, Node, Running, Tally

_COMPARISONS = (p.equal, p.unequal, p.less, p.at_most, p.greater, p.at_least, p.between)
_GREATEST, _LEAST = (max, p.larger), (min, p.smaller)


class Need(NamedTuple):
    """The values from `high` up are all alike or, if there is a `period`, those that differ by a multiple of it."""

    high: Any = inf
    period: int = 0

    def reduced(self, value: int) -> int:
        """The least value that is as good."""
        if value < self.high:
            return value
        start: int = 0 if self.high == -inf else ceil(self.high)
        return start + (value - start) % self.period if self.period else start


EXACT, NOTHING = Need(), Need(-inf)


def need_of_leaf(leaf: Tally | Running, need: Need) -> Need:
    """A value that has passed `high` must not be able to fall below it again."""
    if isinstance(leaf, Running):
        if need == NOTHING:
            is_a_sum = leaf.folding.step is p.add and leaf.folding.cap is None
            return need if is_a_sum else EXACT
        return need if leaf.folding.rises and not need.period else EXACT
    if need.high == -inf:
        return need
    # What is added to it relies on its least value, so it is never reduced to less.
    return need._replace(high=max(need.high, leaf.offset)) if _least(leaf) > -inf else EXACT


def needs_of_operands(node: Apply, need: Need) -> list[Need]:
    function, operands = node.function, node.children
    if function is p.add:
        least = list(map(_least, operands))
        return [_before_adding(need, least[:place] + least[place + 1 :]) for place in range(len(least))]
    if function in _GREATEST or function is p.first_taken:
        return [need if function is p.first_taken or not need.period else EXACT] * len(operands)
    if function in _LEAST:
        bounds = [number for each in operands if (number := constant_number(each)) is not None]
        return [Need(min([*bounds, inf if need.period else need.high]))] * len(operands)
    if function is p.branch:
        return [EXACT, need]
    constants = [each.value for each in operands if isinstance(each, Constant)]
    if len(constants) != len(operands) - 1:
        return [EXACT] * len(operands)
    return [_need_beside_constants(constants, function, need, is_first=not isinstance(operands[0], Constant))] * len(
        operands
    )


def _before_adding(need: Need, least_of_others: Sequence[Any]) -> Need:
    if need.high == -inf:
        return need
    return EXACT if need == EXACT or -inf in least_of_others else need._replace(high=need.high - sum(least_of_others))


def _need_beside_constants(constants: list[Any], function: Any, need: Need, is_first: bool) -> Need:
    """Of the one operand `x` that is not a constant, if the result has that `need`.

    `x >= 3` needs `x` up to 3, and `x > 3` or `x == 3` up to 4. `x % 2` needs a remainder. If `2 * x` or `x // 2` is
    needed up to 6, then `x` is needed up to 3 or 12. Anything else needs it exactly.
    """
    if bound := getattr(function, "__dict__", {}).get("alike_from"):
        return Need(bound(*constants))
    if function is bool:
        return Need(1)
    if function is p.is_in and is_first:
        (listed,) = constants
        constants = [*listed[:1], *listed[-1:]] if isinstance(listed, range) else list(listed)
    if not constants or not all(isinstance(each, int | Fraction) for each in constants):
        return EXACT
    number = max(constants)
    if function in _COMPARISONS or function is p.is_in:
        return Need(number if is_first and function in (p.at_least, p.less) else floor(number) + 1)
    if function is p.remainder and is_first and type(number) is int and number > 0:
        return Need(-inf, number)
    if function is p.multiply and need == NOTHING:
        return need
    if number <= 0 or need.period or abs(need.high) == inf:
        return EXACT
    if function is p.multiply:
        return Need(Fraction(need.high) / number)
    return Need(ceil(need.high) * number) if function in (p.divide, p.floor_divide) and is_first else EXACT


def constant_number(node: Node) -> int | Fraction | None:
    return node.value if isinstance(node, Constant) and isinstance(node.value, int | Fraction) else None


def _least(node: Node) -> Any:
    """A number that its value is never under."""
    if isinstance(node, Tally):
        return node.offset if min(node.weights.values()) >= 0 else -inf
    if isinstance(node, Running):
        return 0 if node.folding.rises else -inf
    if isinstance(node, Apply):
        return 0 if node.function in _COMPARISONS else -inf
    return -inf if (number := constant_number(node)) is None else number
