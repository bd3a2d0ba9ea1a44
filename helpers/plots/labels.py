"""Names and numbers beside their marks: how they are written, and where they stand."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import EngFormatter
from matplotlib.transforms import Affine2D, IdentityTransform, offset_copy
from numpy.typing import ArrayLike

from helpers.plots.pictures import is_narrow
from helpers.plots.style import TRUTH, literal

# The test rows' orange, dark enough to be read as text.
TEST_INK = "#9A6200"
DIGIT_SPACE = "\N{FIGURE SPACE}"  # as wide as a digit
_LINE_HEIGHT, _NARROW_LINE_HEIGHT = 0.075, 0.095  # of an Axes' height
_BACKING = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}


def beside(
    ax: Axes,
    x: float,
    y: float,
    words: str,
    where: str,
    colour: str = TRUTH,
    *,
    gap: float = 7,
    backed: bool = False,
    **style: Any,
) -> None:
    """`where` is "above", "below", "left", "right", or a pair such as "above left".

    The layout keeps no room for the words, unless you pass `in_layout=True`.
    """
    across, up = ("right" in where) - ("left" in where), ("above" in where) - ("below" in where)
    shifted = offset_copy(ax.transData, ax.get_figure(root=True), gap * across, gap * up, "points")
    usual: dict[str, Any] = {
        "ha": ("center", "left", "right")[across],
        "va": ("center", "bottom", "top")[up],
        "bbox": _BACKING if backed else None,
        "in_layout": False,
    }
    ax.text(x, y, words, color=colour, transform=shifted, **(usual | style))


def apart(heights: ArrayLike, room: ArrayLike, bottom: float, top: float) -> np.ndarray:
    """Heights for labels that are `room` tall, moved to clear one another and the two ends."""
    heights, room = np.broadcast_arrays(np.asarray(heights, dtype=float), room)
    order = np.argsort(heights, kind="stable")
    stacked = np.cumsum(room[order]) - room[order] / 2
    slack = heights[order] - stacked
    pushed_up, pushed_down = np.fmax.accumulate(slack), np.fmin.accumulate(slack[::-1])[::-1]
    slack = ((pushed_up + pushed_down) / 2).clip(bottom, top - room.sum())
    return (stacked + slack)[order.argsort()]


def label_lines(ax: Axes, x: float, lines: Sequence[tuple[float, str, str]]) -> None:
    """Each (height, words, colour) to the right of `x`, kept apart. Set the limits first."""
    bottom, top = ax.get_ylim()
    line = (_NARROW_LINE_HEIGHT if is_narrow(ax) else _LINE_HEIGHT) * (top - bottom)
    room = [(words.count("\n") + 1) * line for _, words, _ in lines]
    heights = apart([height for height, _, _ in lines], room, bottom, top)
    for height, (_, words, colour) in zip(heights, lines, strict=True):
        beside(ax, x, height, words, "right", colour, in_layout=True)


def stamps(
    ax: Axes, x: ArrayLike, y: ArrayLike, words: Iterable[Any], colour: Any, size: float = 11
) -> None:
    """Many short numbers, each centred on its point, as one artist: `ax.text` takes 1 ms each."""
    collection = PathCollection(
        [_outline(str(each)) for each in words],
        sizes=[size**2],
        label="_stamps",
        offsets=np.column_stack([np.ravel(along) for along in np.broadcast_arrays(x, y)]),
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors=colour,
        linewidths=0,
        clip_on=False,
        in_layout=False,
    )
    ax.add_collection(collection, autolim=False)


def amount(value: float) -> str:
    """About three figures in few letters, whatever the unit."""
    if abs(value) >= 1e4:
        return in_full(float(f"{value:.3g}"))
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:z#.3g}"


def in_full(value: float) -> str:
    """As 0.25, 2,500 or 2.5M."""
    return EngFormatter(sep="")(value) if abs(value) >= 1e4 else f"{value:z,.7g}"


def shortened(name: object, most: int) -> str:
    """A user's name for something, cut in the middle: like names often differ only at the end."""
    words, ending = " ".join(str(name).split()), min(2 * most // 5, 8)
    return words if len(words) <= most else f"{words[: most - ending - 1]}…{words[-ending:]}"


def short_name(name: object, most: int = 20) -> str:
    """The same, safe for a label."""
    return literal(shortened(name, most))


@lru_cache(512)
def _outline(words: str) -> Path:
    outline = TextPath((0, 0), words, size=1)
    centre = (outline.vertices.min(axis=0) + outline.vertices.max(axis=0)) / 2
    return outline.transformed(Affine2D().translate(*-centre))
