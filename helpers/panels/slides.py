"""Still pictures for a lecture's slides, with lettering that reads from the back of a room."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes

from helpers.panels.panel import Panel
from helpers.plots.pictures import Picture, figure
from helpers.plots.style import TEST, TRAIN, VALIDATION, styled

# Narrower than a lesson's figure, so that the same lettering is 24 px high at 1280 × 720.
_WIDTH_INCHES = 7.5
_DPI = 230  # sharp at 1920 × 1080


def slide_figure(columns: int = 1, height: float = 3.1, **options: Any) -> tuple[Picture, Any]:
    """As `plots.figure`. This height leaves room for a heading and two lines of words."""
    made, axes = figure(columns, **options)
    made.set_size_inches(_WIDTH_INCHES, height)
    made.set_dpi(_DPI)
    return made, axes


@styled
def one_picture(panel: Panel, number: int, height: float = 3.1) -> tuple[Picture, Axes]:
    """One of a panel's pictures, counted from 1, alone and at the panel's present settings."""
    made, ax = slide_figure(height=height)
    axes = figure(**panel.layout)[0].axes  # the others are drawn here, and dropped
    axes[number - 1] = ax
    panel.draw(panel.compute(**panel.settings), *axes)
    return made, ax


def split_bar(ax: Axes, rows: Mapping[str, int]) -> None:
    """One bar of all the rows, cut into some of "training", "validation" and "test"."""
    colours, start = {"training": TRAIN, "validation": VALIDATION, "test": TEST}, 0
    for role, count in rows.items():
        bar = ax.barh(0, count, left=start, color=colours[role], edgecolor="white", linewidth=3)
        ink = "white" if role == "training" else "black"
        ax.bar_label(bar, [f"{role}\n{count:,} rows"], label_type="center", color=ink, size=14)
        start += count
    ax.set_xlim(0, start)
    ax.set_axis_off()
