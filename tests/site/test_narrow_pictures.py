"""The narrow pictures that a phone shows: each panel's, and each saved figure's twin."""

import ast
import re
from base64 import b64decode
from functools import partial
from io import BytesIO

import nbformat
import numpy as np
import pytest
from PIL import Image

from helpers import plots
from helpers.course import NOTEBOOKS, OURS
from helpers.errors import InputError
from helpers.panels.canvas import Canvas
from helpers.plots import pictures
from helpers.plots.labels import stamps
from helpers.plots.pictures import DPI, NARROW, NARROW_INCHES, NARROW_KEY, wrapped
from helpers.tools.notebooks import Names
from helpers.tools.site.grids import grid_for
from helpers.tools.site.panel_cells import panel_cells
from scripts.refresh_notebooks import still_cells
from tests.browser import needs_browser, new_browser
from tests.panel_checks import PHONE_PICTURE_WIDTH, assert_reads_on_a_phone

PAGES = [path for path in OURS.notebooks.values() if not path.name.startswith("lecture_")]
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)


@pytest.mark.parametrize("rows, columns", [(1, 1), (1, 3), (2, 1), (2, 2)])
def test_a_narrow_figure_has_the_same_axes_in_one_column(rows, columns):
    _, wide = plots.figure(columns, rows, width_ratios=range(1, columns + 1))
    _, narrow = plots.figure(columns, rows, width_ratios=range(1, columns + 1), narrow=True)
    assert np.shape(narrow) == np.shape(wide)
    places = [ax.get_position() for ax in np.ravel(narrow)]
    assert len({(place.x0, place.x1) for place in places}) == 1
    assert all(upper.y0 > lower.y1 for upper, lower in zip(places, places[1:], strict=False))


def test_wrapping_keeps_every_word_and_prefers_the_end_of_a_clause():
    assert wrapped("One two, three four five", 16) == "One two,\nthree four five"
    assert wrapped("one two three four five", 20) == "one two three\nfour five"
    random = np.random.default_rng(0)
    for _ in range(100):
        lengths = random.integers(1, 10, random.integers(1, 20)).tolist()
        words = ["x" * n + "," * (n == 3) for n in lengths]
        lines = wrapped(" ".join(words), letters := random.integers(10, 50))
        assert lines.split() == words and max(map(len, lines.split("\n"))) <= letters


@pytest.mark.parametrize(
    "spoil, fault",
    [
        (lambda ax: ax.text(0.5, 0.5, "small", size=9), "9.2 px"),
        (lambda ax: stamps(ax, 0.5, 0.5, [7], "black", 9), "9.2 px"),
        (lambda ax: stamps(ax, [0.5, 0.51], 0.5, [10, 11], "black"), "touch"),
        (lambda ax: ax.text(0.5, 0.5, "long " * 20, in_layout=False), "clipped"),
    ],
)
def test_the_check_finds_what_a_phone_cannot_show(spoil, fault):
    figure, ax = plots.figure(narrow=True)
    spoil(ax)
    figure.draw_without_rendering()
    with pytest.raises(AssertionError, match=fault):
        assert_reads_on_a_phone(figure)


def far_apart(grid, start, mixes=2):
    """The start, each control alone at its two ends, and some of the other frames."""
    frames = list(grid.settings())
    ends = [start | {name: values[end]} for name, values in grid.values.items() for end in (0, -1)]
    mixed = np.random.default_rng(0).choice(frames, mixes)
    return [start, *(each for each in ends if each != start), frames[0], frames[-1], *mixed]


@pytest.mark.slow
@each_page
def test_each_panel_reads_on_a_phone(path):
    for cell in panel_cells(path):
        panel = cell.recipe.make()
        canvas = Canvas(narrow=True, **panel.layout)
        for settings in far_apart(grid_for(cell.recipe.name, [cell.panel], False), panel.settings):
            try:
                numbers = panel.compute(**settings)
            except InputError:
                continue
            figure = canvas.drawn(partial(panel.draw, numbers))
            figure.draw_without_rendering()  # a cached background leaves the last ticks in place
            assert_reads_on_a_phone(figure, (cell.recipe.name, settings))


def cells_behind(cells, places):
    """Those cells, and the earlier ones that make what they use."""
    needed, wanted = [], set()
    for place, cell in reversed(list(enumerate(cells))):
        names = Names(cell.source if cell.cell_type == "code" else "")
        if place in places or wanted & {*names.bound, *names.changed}:
            wanted = wanted - names.bound.keys() | names.read
            needed.insert(0, place)
    return needed


def narrow_stills(path, monkeypatch):
    """Run a notebook's figures in their narrow form. Yields each with the output that it twins."""
    notebook, scope, drawn = nbformat.read(path, 4), {"display": print}, []
    places = still_cells(notebook, path)

    class RecordedPicture(pictures.Picture):
        def subplots(self, *grid, **options):
            drawn.append(self)
            return super().subplots(*grid, **options)

    monkeypatch.setenv(NARROW, "1")
    monkeypatch.chdir(NOTEBOOKS)
    monkeypatch.setattr(pictures, "Picture", RecordedPicture)
    for place in cells_behind(notebook.cells, places):
        cell = notebook.cells[place]
        *steps, last = ast.parse(cell.source).body
        exec(compile(ast.Module(steps, []), path.name, "exec"), scope)
        shown = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), scope)
        if place in places:
            getattr(shown, "_ipython_display_", list)()  # the workbench draws only when shown
            for figure in drawn:
                figure.canvas.draw()
            saved = [output for output in cell.outputs if "image/png" in output.get("data", {})]
            yield from zip(drawn, saved, strict=True)
        drawn.clear()


@pytest.mark.slow
@each_page
def test_each_saved_figure_has_a_twin_that_reads_on_a_phone(path, monkeypatch):
    for figure, saved in narrow_stills(path, monkeypatch):
        assert_reads_on_a_phone(figure, saved.data["text/plain"])
        twin = Image.open(BytesIO(b64decode(saved.metadata[NARROW_KEY])))
        assert twin.size == figure.canvas.get_width_height()


@pytest.fixture(scope="module")
def phone():
    with new_browser() as browser:
        size = {"width": 390, "height": 844}
        # The dark theme leaves a picture no more room than the light one, and may pad it.
        yield browser.new_context(viewport=size, is_mobile=True, color_scheme="dark").new_page()


@pytest.mark.slow
@needs_browser
@each_page
def test_at_390_px_a_page_shows_each_narrow_picture_at_full_width(site, phone, path):
    notebook = nbformat.read(path, 4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    phone.goto((site / f"{path.stem}.html").as_uri())
    seen = phone.locator(".bd-article .output img").evaluate_all(
        """images => Promise.all(images.map(async image => {
            image.loading = "eager";
            await image.decode();
            const padding = 2 * parseFloat(getComputedStyle(image).paddingLeft);
            const { width, height } = image.getBoundingClientRect();
            const shape = image.naturalWidth / image.naturalHeight;
            return [image.naturalWidth, Math.round(Math.min(width, height * shape) - padding)];
        }))"""
    )
    assert len(seen) == sum("image/png" in output.get("data", {}) for output in outputs)
    for pixels, shown in seen:
        assert pixels == NARROW_INCHES * DPI and shown >= PHONE_PICTURE_WIDTH


@pytest.mark.slow
@needs_browser
def test_a_phone_prints_the_wide_pictures(site, phone):
    phone.goto((site / "01_overfitting.html").as_uri())
    # One saved figure, and three panels.
    assert re.findall(rb"/Width (\d+)", phone.pdf()) == [b"1080", *[b"1512"] * 3]
    phone.wait_for_function("document.querySelector('.output img').naturalWidth == 600")
