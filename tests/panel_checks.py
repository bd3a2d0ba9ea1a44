"""Moves a panel's real widgets, and checks what must hold for every panel."""

import re
from io import BytesIO
from itertools import combinations

import numpy as np
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)
PHONE_PICTURE_WIDTH = 366  # the least that a page gives a picture, on a screen 390 pixels wide


def sweep(panel, most=None, mixes=4, **only):
    """Yield (settings, view) for each value of each control in turn, then for some mixtures.

    `most` thins each control to that many values, ends included, for a slow panel.
    `only` gives the values to try, for the controls that it names.
    """
    defaults, random = panel.settings, np.random.default_rng(0)
    panel.refresh()
    tried = {name: list(control.values) for name, control in panel.controls.items()} | only
    for name, values in tried.items():
        if most and len(values) > most:
            values = [values[round(i)] for i in np.linspace(0, len(values) - 1, most)]
        for value in values:
            panel.inputs[name].value = value
            yield _checked(panel, closely=value in (values[0], values[-1]))
        panel.set(**defaults)
    ends = [{name: values[end] for name, values in tried.items()} for end in (0, -1)]
    mixed = [{n: v[random.integers(len(v))] for n, v in tried.items()} for _ in range(mixes)]
    for settings in ends + mixed:
        panel.set(**settings)
        yield _checked(panel, closely=True)


def _checked(panel, closely):
    if panel.slow:
        panel.button.click()
    view, settings = panel.view, panel.settings
    assert view.sentence.endswith((".", "?", ")")), settings
    assert not NOT_A_NUMBER.search(view.sentence), settings
    assert view.sentence == panel.screen.frame["sentence"], settings
    if not view.png:
        assert panel.screen.frame["png"] is None, f"a stale picture at {settings}"
        return settings, view
    assert panel.screen.frame["png"] == view.png, settings
    if closely:
        assert panel.canvas.paint(lambda *axes: panel.draw(view.numbers, *axes)) == view.png, (
            f"the picture depends on earlier settings at {settings}"
        )
        _assert_as_drawn_in_full(panel.canvas.figure, view.png, settings)
        assert_legible(panel.canvas.figure, settings)
    return settings, view


def _assert_as_drawn_in_full(figure, png, settings):
    figure.canvas.draw()
    full = np.asarray(figure.canvas.buffer_rgba())[..., :3].astype(int)
    differs = np.abs(full - np.asarray(Image.open(BytesIO(png)))).max(axis=2) > 40
    # Only where data cross an axis line does the order of drawing show.
    for ax in figure.axes:
        left, bottom, right, top = np.round(ax.bbox.extents).astype(int)
        for x in left, right:
            differs[:, max(x - 3, 0) : x + 4] = False
        for y in len(full) - bottom, len(full) - top:
            differs[max(y - 3, 0) : y + 4] = False
    assert differs.sum() < 30, f"the cached background is stale at {settings}"


def _texts(figure):
    ticks = [t for ax in figure.axes for axis in (ax.xaxis, ax.yaxis) for t in _shown_ticks(axis)]
    labels = [a.label for ax in figure.axes if ax.axison for a in (ax.xaxis, ax.yaxis)]
    own = [t for ax in figure.axes for t in ax.get_children() if isinstance(t, Text)]
    keys = [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]
    texts = [*ticks, *labels, *own, *figure.texts, *(t for key in keys for t in key.get_texts())]
    return [text for text in texts if text.get_visible() and text.get_text()]


def _stamps(figure):
    """The size in points, and the box, of each number that `labels.stamps` drew."""
    for ax in figure.axes:
        for stamps in (each for each in ax.collections if each.get_label() == "_stamps"):
            size, places = (
                stamps.get_sizes()[0] ** 0.5,
                ax.transData.transform(stamps.get_offsets()),
            )
            for outline, place in zip(stamps.get_paths(), places, strict=True):
                corners = outline.vertices.min(axis=0), outline.vertices.max(axis=0)
                yield size, Bbox(place + np.array(corners) * size * figure.dpi / 72)


def assert_reads_on_a_phone(figure, context=""):
    stamps = list(_stamps(figure))
    points = min([text.get_size() for text in _texts(figure)] + [size for size, _ in stamps])
    pixels = points / 72 * PHONE_PICTURE_WIDTH / figure.get_figwidth()
    assert pixels >= 10, f"lettering of {pixels:.1f} px at {context}"
    assert_legible(figure, context)
    boxes = [box.padded(1) for _, box in stamps]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes), f"numbers touch at {context}"
    for legend in figure.legends:
        assert legend.get_window_extent().x0 >= 0, f"the key is clipped at {context}"


def assert_legible(figure, context=""):
    """No text leaves the figure or overlaps other text."""
    boxes = [(text.get_text(), Text.get_window_extent(text).padded(-1)) for text in _texts(figure)]
    for words, box in boxes:
        assert not NOT_A_NUMBER.search(words), f"{words!r} is not a number at {context}"
        inside = figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1)
        assert inside, f"{words!r} is clipped at {context}"
    for (words, box), (other, other_box) in combinations(boxes, 2):
        assert not box.overlaps(other_box), f"{words!r} overlaps {other!r} at {context}"


def _shown_ticks(axis):
    low, high = sorted(axis.get_view_interval())
    shown = axis.axes.axison and axis.get_visible()
    return [
        t.label1
        for t in axis.get_major_ticks(len(axis.get_majorticklocs()))
        if shown and low <= t.get_loc() <= high
    ]
