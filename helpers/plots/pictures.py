"""Making a figure, and turning it into a picture."""

import inspect
import os
import re
import struct
import zlib
from collections.abc import Sequence
from textwrap import fill
from typing import Any, TypeVar

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import blended_transform_factory, offset_copy
from PIL import Image

from helpers.plots.style import STYLE, styled

WIDTH_INCHES = 9.0
DPI = 120
SHOWN_WIDTH = 860  # CSS pixels: what a laptop has left beside JupyterLab's file browser
# A phone shows the narrow form 366 pixels wide, where lettering of 10 points is 10 pixels high.
NARROW_INCHES = 5.0
NARROW = "HELDOUT_NARROW"  # with this in the environment, every figure is narrow
NARROW_KEY = "heldout_narrow"  # where a saved output's metadata holds its narrow picture
_STACKED_HEIGHT = 2.9
_LETTERS_ACROSS, _LETTERS_UP_AN_INCH = 44, 8.5

_Class = TypeVar("_Class", bound=type)


def _in_course_style(made: _Class) -> _Class:
    """Matplotlib reads its rcParams at each call, long after a figure is made. So each call that
    can add something sets them, and the user's own figures are left alone."""
    for name in dir(made):
        method = inspect.getattr_static(made, name)
        if inspect.isfunction(method) and not name.startswith(("_", "get_", "is_", "have_")):
            setattr(made, name, styled(method))
    return made


@_in_course_style
class CourseAxes(Axes):
    def clear(self) -> None:
        super().clear()
        # Ticks are made on demand, by any call at all.
        self.tick_params(which="both", labelsize=STYLE["font.size"])


@_in_course_style
class NarrowAxes(CourseAxes):
    """Its words wrap, and its title starts at the figure's edge."""

    title_lines = 1

    def set_title(self, label: str, *arguments: Any, **options: Any) -> Text:
        words = wrapped(label, _LETTERS_ACROSS)
        spare = "\n" * (self.title_lines - 1 - words.count("\n"))
        title = super().set_title(spare + words, *arguments, **options)
        edge = blended_transform_factory(self.figure.transSubfigure, self.transAxes)
        title.set_transform(offset_copy(edge, self.get_figure(root=True), 7, 8, "points"))
        return title

    def set_xlabel(self, xlabel: str, *arguments: Any, **options: Any) -> Text:
        return super().set_xlabel(wrapped(xlabel, _LETTERS_ACROSS), *arguments, **options)

    def set_ylabel(self, ylabel: str, *arguments: Any, **options: Any) -> Text:
        inches = self.figure.bbox.height / self.figure.dpi / len(self.figure.axes)
        words = wrapped(ylabel, int(_LETTERS_UP_AN_INCH * inches))
        for ax in self.get_shared_y_axes().get_siblings(self):  # side by side, one label served
            Axes.set_ylabel(ax, words, *arguments, **options)
        return self.yaxis.label


def is_narrow(ax: Axes) -> bool:
    return isinstance(ax, NarrowAxes)


def wrapped(words: str, letters: int) -> str:
    """Where a line is longer than this, two clauses that fit, or lines of about equal length."""
    if max(map(len, words.split("\n"))) <= letters:
        return words
    if clauses := re.fullmatch(f"(.{{1,{letters - 1}}}[,.:;]) +(.{{1,{letters}}})", words):
        return "\n".join(clauses.groups())
    ways = [fill(words, most, break_long_words=False) for most in range(1, letters + 1)]
    return min(ways, key=lambda way: way.count("\n"))


@_in_course_style
class Picture(Figure):
    """A figure that shows itself in a notebook, with no need of pyplot."""

    description = ""

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        self.canvas.draw()
        return _bundle(png_of(self), self.description)


@styled
def figure(
    columns: int = 1,
    rows: int = 1,
    height: float = 3.6,
    *,
    narrow: bool = False,
    stacked: Sequence[float] = (),
    **options: Any,
) -> tuple[Picture, Any]:
    """A figure in the course's style and its Axes, like `pyplot.subplots`.

    The `narrow` form, for a phone, has the same Axes in one column. `stacked` is their heights.
    """
    size, kind, grid = (WIDTH_INCHES, height), CourseAxes, (rows, columns)
    if narrow or NARROW in os.environ:
        if stacked or columns > 1:
            options["height_ratios"] = stacked or [_STACKED_HEIGHT] * (rows * columns)
            options.pop("width_ratios", None)
            height = sum(options["height_ratios"])
        size, kind, grid = (NARROW_INCHES, height + 0.4), NarrowAxes, (rows * columns, 1)
    options["subplot_kw"] = {"axes_class": kind, **options.get("subplot_kw", {})}
    made = Picture(size, DPI, layout="constrained")
    FigureCanvasAgg(made)
    axes = made.subplots(*grid, **options)
    return made, axes.reshape(rows, columns) if min(rows, columns) > 1 else axes


def show(drawn: Figure, description: str) -> None:
    """Display the figure. `description` is saved with it, for wherever pictures cannot show."""
    drawn.canvas.draw()
    show_png(png_of(drawn), description)


def pixels_of(drawn: Figure) -> Image.Image:
    """What the figure's canvas holds now."""
    assert isinstance(drawn.canvas, FigureCanvasAgg)
    size = drawn.canvas.get_width_height()
    return Image.frombytes("RGB", size, drawn.canvas.buffer_rgba(), "raw", "RGBX")


def png_of(drawn: Figure) -> bytes:
    pixels = pixels_of(drawn)
    width, height = pixels.size
    # Pillow's writer tries five filters on every row, which triples the time and saves nothing on
    # a flat drawing. Here each row starts with a 0, for "no filter".
    rows = np.zeros((height, 1 + 3 * width), np.uint8)
    rows[:, 1:] = np.asarray(pixels).reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def show_png(png: bytes, description: str, **how: Any) -> None:
    data, metadata = _bundle(png, description)
    display(data, metadata=metadata, raw=True, **how)


def _bundle(png: bytes, description: str) -> tuple[dict[str, Any], dict[str, Any]]:
    metadata = {"image/png": {"width": SHOWN_WIDTH, "alt": description}}
    return {"image/png": png, "text/plain": description}, metadata
