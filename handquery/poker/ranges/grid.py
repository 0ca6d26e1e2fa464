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
_CELLS = [(x, -y, hands) for y, row in enumerate(_CLASSES) for x, hands in enumerate(row)]
_SIDE = 0.94  # of a cell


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


def class_of(combo: Combo) -> Class:
    (low, one_suit), (high, other_suit) = (divmod(card, 4) for card in combo)
    return high, low, "" if high == low else "s" if one_suit == other_suit else "o"


def plot(weights: Weights, ax: Any) -> Any:
    ax = _empty_grid(ax, _caption(weights))
    across, up, classes = zip(*_CELLS, strict=True)
    ax.bar(across, [_SIDE * _share(hands, weights) for hands in classes], _SIDE, up, color=_HELD)
    for x, y, hands in _CELLS:
        ax.text(x, y + _SIDE / 2, name_of(hands), ha="center", va="center", fontsize=8)
    return ax


def plot_shares(shares: Mapping[Class, float], ax: Any) -> Any:
    """From orange for no share of the pot, through white for half, to purple for all of it."""
    ax, colour_of = _empty_grid(ax, "Share of the pot, in percent"), extra("matplotlib", "plot").colormaps["PuOr"]
    for x, y, hands in _CELLS:
        text, colour = name_of(hands), "#aaa"
        if (share := shares.get(hands)) is not None:
            ax.bar(x, _SIDE, _SIDE, y, color=colour_of(0.15 + 0.7 * share), edgecolor="#777", linewidth=0.4)
            text, colour = f"{text}\n{100 * share:.0f}", "white" if abs(share - 0.5) > 0.38 else "black"
        ax.text(x, y + _SIDE / 2, text, ha="center", va="center", fontsize=8, color=colour)
    return ax


def _empty_grid(ax: Any, title: str) -> Any:
    ax = ax or extra("matplotlib.pyplot", "plot").subplots(figsize=(6, 6.2), layout="constrained")[1]
    across, up, _ = zip(*_CELLS, strict=True)
    ax.bar(across, _SIDE, _SIDE, up, color=_NOT_HELD)
    ax.set(title=title, aspect="equal", xlim=(-0.5, ACE + 0.5), ylim=(-ACE, 1))
    ax.set_axis_off()
    return ax
