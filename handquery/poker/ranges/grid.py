"""A range as the usual 13 by 13 grid: pairs on the diagonal, suited hands above it, and offsuit hands below."""

from collections.abc import Mapping
from fractions import Fraction
from math import comb
from typing import Any

from handquery.formats.ranges import ACE, NAMES, Class, Combo, combos_of, name_of
from handquery.results.exports import extra
from handquery.results.figures import percent

Weights = Mapping[Combo, Fraction]

_HELD, _NOT_HELD = "#7cc4a0", "#f1f1f1"
_CLASSES: list[list[Class]] = [
    [
        (max(row, column), min(row, column), "" if row == column else "s" if row > column else "o")
        for column in range(ACE, -1, -1)
    ]
    for row in range(ACE, -1, -1)
]


def _share(hands: Class, weights: Weights) -> float:
    """How much of the cell is filled."""
    return float(sum(weights.get(combo, 0) for combo in combos_of(hands)) / len(combos_of(hands)))


def _caption(weights: Weights) -> str:
    combos = Fraction(sum(weights.values()))
    noun = "combo" if combos == 1 else "combos"
    return f"{float(combos):,g} {noun}, {percent(combos / comb(len(NAMES), 2))} of all hands"


def html(weights: Weights) -> str:
    def cell(hands: Class) -> str:
        filled = f"{_share(hands, weights):.0%}"
        fill = f"linear-gradient(to top,{_HELD} {filled},{_NOT_HELD} {filled})"
        style = f"background:{fill};color:#000;border:1px solid #fff;padding:6px 3px;text-align:center"
        return f'<td title="{filled}" style="{style}">{name_of(hands)}</td>'

    rows = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in _CLASSES)
    return (
        f'<table style="border-collapse:collapse;font-size:0.85em"><caption>{_caption(weights)}</caption>{rows}</table>'
    )


def plot(weights: Weights, ax: Any) -> Any:
    ax = ax or extra("matplotlib.pyplot", "plot").subplots(figsize=(6, 6.2), layout="constrained")[1]
    cells = [(x, -y, hands) for y, row in enumerate(_CLASSES) for x, hands in enumerate(row)]
    across, up, classes = zip(*cells, strict=True)
    ax.bar(across, 0.94, 0.94, up, color=_NOT_HELD)
    ax.bar(across, [0.94 * _share(hands, weights) for hands in classes], 0.94, up, color=_HELD)
    for x, y, hands in cells:
        ax.text(x, y + 0.47, name_of(hands), ha="center", va="center", fontsize=8)
    ax.set(title=_caption(weights), aspect="equal", xlim=(-0.5, ACE + 0.5), ylim=(-ACE, 1))
    ax.set_axis_off()
    return ax
