"""Marks that many figures use, in forms that are quick to redraw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN, CARETLEFT, CARETRIGHT, CARETUP
from matplotlib.patches import Patch
from matplotlib.textpath import text_to_path
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from helpers.plots.pictures import NARROW_INCHES, is_narrow
from helpers.plots.style import STYLE, TEST

FAINT = "#BBBBBB"


def boxes(
    ax: Axes,
    left: ArrayLike,
    bottom: ArrayLike,
    width: ArrayLike,
    height: ArrayLike,
    colour: Any,
    **style: Any,
) -> None:
    """Rectangles as one artist, where `ax.bar` makes one each. Set the axis limits yourself."""
    x, y, w, h = np.broadcast_arrays(*map(np.ravel, (left, bottom, width, height)))
    corners = np.stack([np.c_[x, y], np.c_[x + w, y], np.c_[x + w, y + h], np.c_[x, y + h]], axis=1)
    collection = PolyCollection(corners, facecolors=colour, **{"linewidths": 0, **style})  # type: ignore[arg-type]
    ax.add_collection(collection, autolim=False)


def key(ax: Axes, entries: dict[str, tuple[Any, str]], columns: int = 5) -> None:
    """One legend under the whole figure: {label: (colour, "box", a line style or a marker)}.

    A panel keeps it in its cached background, so it costs nothing while it stays the same.
    """
    figure, identity = ax.figure, repr(entries)
    if [legend.get_gid() for legend in figure.legends] == [identity]:
        return
    figure.legends.clear()
    handles = [_handle(*entry) for entry in entries.values()]
    narrow = is_narrow(ax)
    while narrow and columns > 1 and _points_across(list(entries), columns) > 72 * NARROW_INCHES:
        columns -= 1
    legend = figure.legend(
        handles,
        list(entries),
        loc="outside lower center",
        ncols=columns,
        columnspacing=1 if narrow else 1.4,
        handlelength=1.4 if narrow else 2,
        handletextpad=0.5,
        borderaxespad=0.2,
    )
    legend.set_gid(identity)


def _points_across(labels: list[str], columns: int) -> float:
    """A narrow key's width. A handle and its gaps take three times the font's size."""
    font = FontProperties(size=STYLE["font.size"])
    widths = [text_to_path.get_text_width_height_descent(each, font, False)[0] for each in labels]
    by_column = np.array_split(widths, min(columns, len(labels)))
    return sum(column.max() + 3 * font.get_size() for column in by_column)


def share_axes(ax: Axes, across: str, up: str) -> None:
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel=across, ylabel=up)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_ticks([0, 0.25, 0.5, 0.75, 1])
        axis.set_major_formatter(PercentFormatter(1))


def _handle(colour: Any, kind: Any) -> Patch | Line2D:
    if kind == "box":
        return Patch(color=colour)
    if kind in ("-", "--", ":", "-."):
        return Line2D([], [], color=colour, linestyle=kind)
    return Line2D([], [], color=colour, marker=kind, linestyle="none")


def as_one_line(curves: Sequence[tuple[ArrayLike, ArrayLike]]) -> np.ndarray:
    """The x and y of many curves with breaks between them, which draw as one quick artist."""
    return np.vstack([np.r_[np.c_[x, y], [[np.nan, np.nan]]] for x, y in curves]).T


def round_bars(ax: Axes, scores: np.ndarray, colours: Any = TEST) -> None:
    """An upright bar for each round, above its number."""
    rounds = len(scores)
    boxes(ax, np.arange(rounds) + 0.6, 0, 0.8, scores, colours)
    ax.set(xlim=(0.4, rounds + 0.6), xticks=some_numbers(rounds), xlabel="Round")


def some_numbers(count: int, most: int = 10) -> np.ndarray:
    """From 1 to `count`; or, if there is no room for so many, 1 and every fifth."""
    return np.arange(1, count + 1) if count <= most else np.r_[1, 5 : count + 1 : 5]


def arrowheads(ax: Axes, x: ArrayLike, y: ArrayLike, colour: Any, size: float = 9) -> None:
    """For each point beyond the frame, an arrowhead on the edge. Set the limits first."""
    x, y = map(np.ravel, np.broadcast_arrays(x, y))
    (left, right), (low, high) = ax.get_xlim(), sorted(ax.get_ylim())
    # Carets have their tip on the point, so they stay inside the frame.
    less, more = (CARETUP, CARETDOWN) if ax.yaxis_inverted() else (CARETDOWN, CARETUP)
    sides = {CARETLEFT: x < left, CARETRIGHT: x > right, more: y > high, less: y < low}
    for marker, beyond in sides.items():
        if beyond.any():
            edge = x[beyond].clip(left, right), y[beyond].clip(low, high)
            ax.plot(*edge, ls="none", marker=marker, color=colour, markersize=size)


def dots(
    ax: Axes, x: ArrayLike, y: ArrayLike, colour: Any, marker: str = "o", **style: Any
) -> None:
    """A mark for each point in the frame, and an arrowhead for each beyond it."""
    x, y = map(np.ravel, np.broadcast_arrays(x, y))
    inside = in_frame(ax, x, y)
    ax.plot(x[inside], y[inside], marker, color=colour, **style)
    arrowheads(ax, x, y, colour)


def in_frame(ax: Axes, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    (left, right), (low, high) = ax.get_xlim(), sorted(ax.get_ylim())
    return (left <= x) & (x <= right) & (low <= y) & (y <= high)
