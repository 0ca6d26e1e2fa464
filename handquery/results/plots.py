"""Tables as Matplotlib plots."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from handquery.errors import QueryError, shorten
from handquery.results.exports import extra
from handquery.results.keys import in_order, label

_MOST_TICKS = 40
_COLOUR = "#31688e"

Records = Sequence[Sequence[Any]]


def plot(headings: Sequence[str], title: str, records: Records, log: bool, ax: Any) -> Any:
    pyplot = extra("matplotlib.pyplot", "plot")
    if not records:
        raise QueryError("The table has no rows, so there is nothing to plot. Loosen the query's conditions.")
    values, title = _as_floats([record[-1] for record in records], title)
    ax = ax or pyplot.subplots(figsize=(8, 4.8), layout="constrained")[1]
    if len(headings) == 2:
        _heat_map(ax, headings, title, records, values, log)
    else:
        _bars(ax, ", ".join(headings), title, [record[:-1] for record in records], values, log)
    return ax


def _as_floats(values: list[Any], title: str) -> tuple[list[float], str]:
    if max(map(abs, values)) < 10**300:
        return [float(value) for value in values], title
    return [float(Fraction(value, max(values))) for value in values], f"{title}, as a share of the largest"


def _bars(ax: Any, heading: str, title: str, keys: list[Any], values: list[float], log: bool) -> None:
    is_numeric = all(len(key) == 1 and type(key[0]) is int for key in keys) and max(keys)[0] - min(keys)[0] < 500
    ax.bar([key[0] for key in keys] if is_numeric else range(len(keys)), values, log=log, color=_COLOUR)
    if is_numeric:
        ax.xaxis.get_major_locator().set_params(integer=True)
    else:
        _ticks(ax.xaxis, [", ".join(map(label, key)) for key in keys])
    if not log and 10**4 <= max(values) < 10**13:
        ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.set(xlabel=_text(heading), ylabel=title)
    ax.spines[["top", "right"]].set_visible(False)


def _heat_map(ax: Any, headings: Sequence[str], title: str, records: Records, values: list[float], log: bool) -> None:
    across, up = (_places([record[i] for record in records]) for i in (0, 1))
    cells = np.full((len(up), len(across)), np.nan)
    for (x, y, _), value in zip(records, values, strict=True):
        cells[up[y], across[x]] = value
    image = ax.imshow(cells, origin="lower", aspect="auto", norm="log" if log else "linear")
    ax.figure.colorbar(image, ax=ax, label=title)
    _ticks(ax.xaxis, list(map(label, across)))
    _ticks(ax.yaxis, list(map(label, up)))
    ax.set(xlabel=_text(headings[0]), ylabel=_text(headings[1]))


def _places(keys: list[Any]) -> dict[Any, int]:
    different = dict.fromkeys(keys)
    return {key: i for i, key in enumerate(in_order(different) or different)}


def _ticks(axis: Any, labels: list[str]) -> None:
    shown = range(0, len(labels), -(-len(labels) // _MOST_TICKS))
    texts = [_text(labels[i], 30) for i in shown]
    is_crowded = axis.axis_name == "x" and max(map(len, texts)) * len(texts) > 80
    slant = {"rotation": 90 if len(texts) > 20 else 45, "ha": "right", "va": "center", "rotation_mode": "anchor"}
    axis.set_ticks(shown, texts, fontsize=7 if len(texts) > 20 else 10, **(slant if is_crowded else {}))


def _text(text: str, width: int = 70) -> str:
    """Matplotlib reads what stands between dollar signs as mathematics."""
    return shorten(text, width).replace("$", r"\$")
