"""How much of a count must be remembered, when cards go back and it can grow without end.

`has(ACE)` is `count(ACE) >= 1`, so every count from 1 up is as good as 1. `count() % 2` needs only a remainder. Such
needs are handed down from each function to its operands, and a tally then forgets what no function needs:

>>> from handquery.expressions.lowered.scope import Binding, Scope
>>> from handquery.expressions.trees.tree import lower
>>> scope = Scope(Binding(STANDARD, {"": None}))
>>> def needs(expression):
...     node = lower(expression._tree, scope)
...     return need_of_leaf(node.children[0], needs_of_operands(node, EXACT)[0])
>>> [needs(count(ACE) > 2).reduced(aces) for aces in range(6)]
[0, 1, 2, 3, 3, 3]
>>> [needs(count() % 2).reduced(cards) for cards in range(6)]
[0, 1, 0, 1, 0, 1]

A count that only falls is the mirror image of one that only rises:

>>> [needs(3 - count() > 0).reduced(3 - cards) for cards in range(6)]
[3, 2, 1, 0, -1, -1]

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

_Bounds = tuple[Any, Any]  # the least and the most, either of which may be infinite


class Need(NamedTuple):
    """The values from `high` up are all alike, and so are those from `low` down.

    If there is a `period`, those are alike that differ by a multiple of it.
    """

    high: Any = inf
    low: Any = -inf
    period: int = 0

    @property
    def is_cyclic(self) -> bool:
        """Whether no more than a remainder is needed, however far the value goes either way."""
        return bool(self.high == -inf)

    def is_passed_by(self, value: int) -> bool:
        return not self.low < value < self.high

    def reduced(self, value: int) -> int:
        """The value that stands for all that are as good."""
        if self.is_cyclic:
            return value % self.period if self.period else 0
        if value >= self.high:
            return int(ceil(self.high))
        return value if value > self.low else floor(self.low)

    def mirrored(self) -> "Need":
        """That of -x, if this is that of x."""
        return self if self.is_cyclic else Need(-self.low, -self.high)


EXACT, NOTHING = Need(), Need(-inf)


def need_of_leaf(leaf: Tally | Running, need: Need) -> Need:
    """A value that has passed a bound must not be able to come back."""
    if isinstance(leaf, Running):
        if need == NOTHING:
            is_a_sum = leaf.folding.step is p.add and leaf.folding.cap is None
            return need if is_a_sum else EXACT
        return Need(need.high) if leaf.folding.rises and not need.period else EXACT
    if need.is_cyclic:
        return need
    # What is added to it relies on its bounds, so it is never reduced to a value beyond them.
    least, most = _bounds(leaf)
    if least > -inf:
        return Need(high=max(need.high, least))
    return Need(low=min(need.low, most)) if most < inf else EXACT


def needs_of_operands(node: Apply, need: Need) -> list[Need]:
    function, operands = node.function, node.children
    if function is p.add:
        bounds = list(map(_bounds, operands))
        return [_before_adding(need, bounds[:place] + bounds[place + 1 :]) for place in range(len(bounds))]
    if function is p.subtract:
        bounds = [_bounds(operands[0]), _times(-1, _bounds(operands[1]))]
        return [_before_adding(need, bounds[1:]), _before_adding(need, bounds[:1]).mirrored()]
    if function is p.first_taken:
        return [need] * len(operands)
    if function in (*_GREATEST, *_LEAST):
        numbers = [number for each in operands if (number := constant_number(each)) is not None]
        high, low, _ = EXACT if need.period else need
        each_need = Need(min([high, *numbers]), low) if function in _LEAST else Need(high, max([low, *numbers]))
        return [each_need] * len(operands)
    if function is p.branch:
        return [EXACT, need]
    constants = [each.value for each in operands if isinstance(each, Constant)]
    if len(constants) != len(operands) - 1:
        return [EXACT] * len(operands)
    is_first = not isinstance(operands[0], Constant)
    return [_need_beside_constants(constants, function, need, is_first)] * len(operands)


def _before_adding(need: Need, others: Sequence[_Bounds]) -> Need:
    if need.is_cyclic:
        return need
    high = _less(need.high, [least for least, _ in others], unbounded=inf)
    return Need(high, _less(need.low, [most for _, most in others], unbounded=-inf))


def _less(bound: Any, numbers: list[Any], unbounded: float) -> Any:
    """A huge integer cannot be added to an infinite float."""
    return unbounded if inf in map(abs, [bound, *numbers]) else bound - sum(numbers)


def _need_beside_constants(constants: list[Any], function: Any, need: Need, is_first: bool) -> Need:
    """Of the one operand `x` that is not a constant, if the result has that `need`.

    `x >= 3` needs `x` up to 3, and `x > 3` or `x == 3` up to 4. `x % 2` needs a remainder. If `2 * x` or `x // 2` is
    needed up to 6, then `x` is needed up to 3 or 12. A negative factor swaps the two ends. Anything else needs it
    exactly.
    """
    if bound := getattr(function, "__dict__", {}).get("alike_from"):
        return Need(bound(*constants))
    if function is bool:
        return Need(1, -1)
    if function is p.is_in and is_first:
        (listed,) = constants
        constants = [*listed[:1], *listed[-1:]] if isinstance(listed, range) else list(listed)
    if not constants or not all(isinstance(each, int | Fraction) for each in constants):
        return EXACT
    number = max(constants)
    if function in _COMPARISONS or function is p.is_in:
        high = number if is_first and function in (p.at_least, p.less) else floor(number) + 1
        return Need(high, ceil(min(constants)) - 1)
    if function is p.remainder and is_first and type(number) is int and number > 0:
        return Need(-inf, period=number)
    if function is p.multiply and need == NOTHING:
        return need
    divides = is_first and function in (p.divide, p.floor_divide)
    if not number or need.is_cyclic or not (divides or function is p.multiply):
        return EXACT
    factor = abs(number) if divides else 1 / abs(Fraction(number))
    high = inf if need.high == inf else (ceil(need.high) if divides else need.high) * factor
    low = -inf if need.low == -inf else (floor(need.low) if divides else need.low) * factor
    return Need(high, low) if number > 0 else Need(high, low).mirrored()


def constant_number(node: Node) -> int | Fraction | None:
    return node.value if isinstance(node, Constant) and isinstance(node.value, int | Fraction) else None


def _bounds(node: Node) -> _Bounds:
    """Numbers that its value is never under, and never over."""
    if isinstance(node, Apply) and node.function is p.multiply and (factor := constant_number(node.children[1])):
        return _times(factor, _plain_bounds(node.children[0]))
    return _plain_bounds(node)


def _plain_bounds(node: Node) -> _Bounds:
    if isinstance(node, Tally):
        weights = node.weights.values()
        return node.offset if min(weights) >= 0 else -inf, node.offset if max(weights) <= 0 else inf
    if isinstance(node, Running) and node.folding.rises:
        return 0, inf
    if isinstance(node, Apply) and node.function in _COMPARISONS:
        return 0, 1
    return (-inf, inf) if (number := constant_number(node)) is None else (number, number)


def _times(factor: int | Fraction, bounds: _Bounds) -> _Bounds:
    least, most = (bound if abs(bound) == inf else bound * abs(factor) for bound in bounds)
    return (least, most) if factor > 0 else (-most, -least)
