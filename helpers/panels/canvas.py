"""A kept figure that redraws only what changed.

Ticks, axis labels and the legend take most of a figure's drawing time and seldom change, so their
pixels are cached. The data and the titles are drawn afresh over them.
"""

from collections.abc import Callable, Hashable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from helpers.panels.lettering import WordCachingCanvas
from helpers.plots.pictures import NarrowAxes, figure, png_of
from helpers.plots.style import styled

_BACKGROUNDS_KEPT = 6


class Canvas:
    def __init__(self, **layout: Any) -> None:
        self.figure, _ = figure(**layout)
        for ax in self.figure.axes:
            # The layout is fixed once, and a later title that was made for the full width may wrap.
            if isinstance(ax, NarrowAxes) and "columns" not in layout:
                ax.title_lines = 2
        self._agg = WordCachingCanvas(self.figure)
        self._backgrounds: dict[Hashable, Any] = {}

    def paint(self, draw: Callable[..., None]) -> bytes:
        return png_of(self.drawn(draw))

    @styled
    def drawn(self, draw: Callable[..., None]) -> Figure:
        """After `draw(*axes)`. That meets empty Axes, with the last limits, ticks and labels."""
        axes, renderer = self.figure.axes, self._agg.get_renderer()
        for ax in axes:
            _empty(ax)
        draw(*axes)
        if not self._backgrounds:
            self._freeze_layout()
        for ax in axes:
            ax.apply_aspect()
        foreground = [*(artist for ax in axes for artist in _foreground(ax)), *self.figure.texts]
        frame = (*map(_frame, axes), *(legend.get_gid() for legend in self.figure.legends))
        background = self._backgrounds.pop(frame, None) or self._draw_background(foreground)
        self._backgrounds[frame] = background
        if len(self._backgrounds) > _BACKGROUNDS_KEPT:
            del self._backgrounds[next(iter(self._backgrounds))]
        self._agg.restore_region(background)
        for artist in foreground:
            artist.draw(renderer)
        return self.figure

    def _freeze_layout(self) -> None:
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)
        self.figure.set_layout_engine("none")

    def _draw_background(self, foreground: list[Artist]) -> Any:
        visible = [artist for artist in foreground if artist.get_visible()]
        try:
            for artist in visible:
                artist.set_visible(False)
            self._agg.draw()
        finally:  # titles outlive the picture, so an interrupt must not leave them hidden
            for artist in visible:
                artist.set_visible(True)
        return self._agg.copy_from_bbox(self.figure.bbox)


def _data(ax: Axes) -> list[Artist]:
    legend = ax.get_legend()
    marks = [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.artists, *ax.texts]
    return marks if legend is None else [*marks, legend]


def _foreground(ax: Axes) -> list[Artist]:
    frame = {ax.patch, ax.xaxis, ax.yaxis, *ax.spines.values()}
    return sorted((a for a in ax.get_children() if a not in frame), key=Artist.get_zorder)


def _empty(ax: Axes) -> None:
    # Axes.clear would also rebuild the ticks, which costs more than all the rest.
    for artist in _data(ax):
        artist.remove()
    ax.containers.clear()
    ax.relim()
    ax.set_prop_cycle(None)


def _frame(ax: Axes) -> Hashable:
    looks = ax.axison, ax.get_facecolor(), ax.get_position().bounds
    return looks, _scale(ax.xaxis), _scale(ax.yaxis)


def _scale(axis: Axis) -> Hashable:
    places = list(axis.get_majorticklocs())
    labels = axis.get_major_formatter().format_ticks(places)
    return *axis.get_view_interval(), axis.get_scale(), axis.get_label_text(), *places, *labels
