"""Turning a panel's settings into frames: small pictures, each with its sentence."""

from functools import lru_cache, partial
from io import BytesIO
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from helpers.errors import InputError
from helpers.panels.canvas import Canvas
from helpers.panels.panel import Panel
from helpers.plots.pictures import pixels_of
from helpers.progress import reporting_to
from helpers.tools.site.panel_cells import Recipe

_SLACK = 30  # how far, out of 255, the shade of a soft edge may move
_SHARE_OF_A_FILL = 0.001  # a colour with more of the picture than this is no edge
_PAPER = 0xFFFFFF


class Frame(NamedTuple):
    """The pictures are WebP files, and are empty for an impossible setting."""

    sentence: str
    wide: bytes = b""
    narrow: bytes = b""


def draw(recipe: Recipe, settings: list[dict[str, Any]]) -> list[Frame]:
    # The builder's own matplotlibrc must not reach the frames.
    with matplotlib.style.context("default"), threadpool_limits(1), reporting_to(lambda *_: None):
        return [_frame(*_laid_out(recipe), each) for each in settings]


@lru_cache(1)
def _laid_out(recipe: Recipe) -> tuple[Panel, Canvas]:
    """The first picture fixes the layout, so every process starts from the same one."""
    panel = recipe.make().large()
    narrow = Canvas(narrow=True, **panel.layout)
    _frame(panel, narrow, panel.settings)
    return panel, narrow


def _frame(panel: Panel, narrow: Canvas, settings: dict[str, Any]) -> Frame:
    try:
        numbers = panel.compute(**settings)
    except InputError as error:
        return Frame(str(error))
    figures = (canvas.drawn(partial(panel.draw, numbers)) for canvas in (panel.canvas, narrow))
    return Frame(panel.describe(numbers), *(as_webp(pixels_of(each)) for each in figures))


def as_webp(picture: Image.Image) -> bytes:
    file = BytesIO()
    _in_few_colours(picture).save(file, "webp", lossless=True, method=2, quality=80)
    return file.getvalue()


def _in_few_colours(picture: Image.Image) -> Image.Image:
    """Each fill keeps its colour exactly. The commonest other shades stand for those near."""
    pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
    codes, counts = np.unique(pixels[pixels != _PAPER], return_counts=True)
    codes, counts = np.r_[_PAPER, codes], np.r_[len(pixels), counts]
    shades = (codes >> np.c_[[0, 8, 16]]) & 255
    nearest, distances = np.zeros(len(codes), np.uint8), np.full(len(codes), 256)
    is_fill = counts > _SHARE_OF_A_FILL * len(pixels)
    palette: list[np.ndarray] = []
    while len(palette) < 256 and (unmet := distances > np.where(is_fill, 0, _SLACK)).any():
        chosen = shades[:, (counts * unmet).argmax()]
        away = np.abs(shades - chosen[:, None]).max(axis=0)
        nearest[away < distances], distances = len(palette), np.minimum(away, distances)
        palette.append(chosen)
    places = np.zeros(_PAPER + 1, np.uint8)
    places[codes] = nearest
    few = Image.frombytes("P", picture.size, places[pixels].tobytes())
    few.putpalette(np.ravel(palette).tolist())
    return few
