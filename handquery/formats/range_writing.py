"""A range as short notation that reads back.

>>> from handquery.formats.ranges import read_range
>>> write_range(read_range("AA KK QQ AKs AKo A5s:50% A4s:0.5 7h6h"))
'QQ+, AK, 7h6h, A5s-A4s:0.5'
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import comb

from more_itertools import consecutive_groups, map_reduce

from handquery.basics.exact import as_decimal
from handquery.formats.ranges import ACE, NAMES, Class, Combo, combos_of, name_of, spelt


def write_range(weights: Mapping[Combo, Fraction]) -> str:
    by_weight = map_reduce(weights, weights.__getitem__, reducefunc=set)
    items = (item + _suffix(weight) for weight in sorted(by_weight, reverse=True) for item in _items(by_weight[weight]))
    return ", ".join(items) or "AA:0"  # no text is no range, so an empty one has a hand of no weight


def _suffix(weight: Fraction) -> str:
    decimal = as_decimal(weight, 25)
    return "" if weight == 1 else f":{decimal:f}" if decimal == weight and weight > 1e-5 else f":{weight}"


def _items(combos: set[Combo]) -> Iterator[str]:
    if len(combos) == comb(len(NAMES), 2) and len(min(combos)) == 2:
        yield "random"
        return
    left = set(combos)
    yield from _runs([(rank, rank, "") for rank in range(ACE + 1)], combos, left)
    for high in reversed(range(1, ACE + 1)):
        suited, offsuit = (_runs([(high, low, suits) for low in range(high)], combos, left) for suits in "so")
        both = [run for run in suited if run.replace("s", "o") in offsuit]
        yield from (run.replace("s", "") if run in both else run for run in suited)
        yield from (run for run in offsuit if run.replace("o", "s") not in both)
    yield from map(spelt, sorted(left, key=lambda combo: combo[::-1], reverse=True))


def _runs(ladder: list[Class], combos: set[Combo], left: set[Combo]) -> list[str]:
    """The whole classes on the ladder, highest first. Their combos are taken out of `left`."""
    held = [step for step, hands in enumerate(ladder) if combos.issuperset(combos_of(hands))]
    left.difference_update(*(combos_of(ladder[step]) for step in held))
    runs = []
    for steps in map(list, consecutive_groups(held)):
        low, high = name_of(ladder[steps[0]]), name_of(ladder[steps[-1]])
        runs.append(low if low == high else f"{low}+" if steps[-1] == len(ladder) - 1 else f"{high}-{low}")
    return runs[::-1]
