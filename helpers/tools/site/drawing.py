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

# How far, out of 255, a soft edge's colour may move to one in use. A phone's pixels are finer.
_WIDE_SLACK, _NARROW_SLACK = 16, 32
_SHARE_OF_A_FILL = 0.002  # a colour with more of the picture than this is no edge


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
    pictures = (
        as_webp(pixels_of(canvas.drawn(partial(panel.draw, numbers))), slack)
        for canvas, slack in ((panel.canvas, _WIDE_SLACK), (narrow, _NARROW_SLACK))
    )
    return Frame(panel.describe(numbers), *pictures)


def as_webp(picture: Image.Image, slack: int = _WIDE_SLACK) -> bytes:
    file = BytesIO()
    _in_few_colours(picture, slack).save(file, "webp", lossless=True, method=1, quality=60)
    return file.getvalue()


def _in_few_colours(picture: Image.Image, slack: int) -> Image.Image:
    picture = picture.quantize(256, Image.Quantize.FASTOCTREE)
    colours = np.reshape(picture.getpalette() or (), (-1, 3))
    # The paper is averaged with the palest edges, and would show as a faint box on a white page.
    colours[colours > 252] = 255
    shares = np.array(picture.histogram()) / (picture.width * picture.height)
    distances = np.abs(colours[:, None] - colours).max(axis=2)
    paper, *others = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    kept = [paper]
    for colour in others:
        if shares[colour] > _SHARE_OF_A_FILL or distances[colour, kept].min() > slack:
            kept.append(colour)
    picture.putpalette(colours[kept][distances[:, kept].argmin(axis=1)].ravel().tolist())
    return picture
