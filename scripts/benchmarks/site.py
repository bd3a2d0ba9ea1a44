"""The web edition: its builds, and key press to painted picture beside `interact` in JupyterLab.

The first build draws every frame afresh, which takes about five minutes on two cores. To leave the
builds out, name a built site in HELDOUT_SITE.
"""

import os
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from helpers.course import LESSONS, NOTEBOOKS, OURS
from helpers.tools.site.build import build_site
from helpers.tools.site.panel_cells import panel_cells
from scripts.benchmarks import panels
from scripts.benchmarks.timing import Row, best_of
from tests.browser import course


def rows() -> Iterator[Row]:
    if given := os.environ.get("HELDOUT_SITE"):
        yield from _key_presses(Path(given).resolve())
        return
    with TemporaryDirectory() as folder:
        site, cache = Path(folder, "site"), Path(folder, "cache")
        with (
            patch("helpers.tools.site.frames.user_cache_path", return_value=cache),
            redirect_stdout(None),
        ):
            build = partial(build_site, OURS, site, None, teacher=False, sparse=False)
            first, again = best_of(1, build, build)
        yield "a build with every frame cached", "the first build", again, first
        yield from _key_presses(site)


def _key_presses(site: Path) -> Iterator[Row]:
    """The first panel of each lesson that has sliders and does not wait for Run."""
    with TemporaryDirectory() as folder, course(folder) as lab:
        for lesson in LESSONS:
            cells = enumerate(panel_cells(NOTEBOOKS / f"{lesson.notebook}.ipynb"))
            timed = [(n, c) for n, c in cells if panels.sliders(c.panel) and not c.panel.slow]
            if not timed:
                continue
            number, cell = timed[0]
            name = cell.recipe.name.split(".")[-1]
            page = lab.browser.new_page(viewport={"width": 1366, "height": 900})
            page.goto((site / f"{lesson.notebook}.html").as_uri())
            ours = median(_presses(page, page.locator(".live-panel").nth(number)))
            page.close()
            with panels.notebook(lab, Path(folder), lesson.module) as page:
                theirs = panels.rivals_seconds(page, name, cell.panel)
            yield f"{lesson.number:02} {name}, new value", "interact", ours, theirs


def _presses(page: Any, figure: Any) -> Iterator[float]:
    """Each slider goes some steps out, to new values, and is then put back."""
    figure.scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    for slider in figure.get_by_role("slider").all():
        left = int(slider.input_value())
        right = int(slider.get_attribute("max")) - left
        slider.focus()
        for _ in range(min(panels.STEPS, max(left, right))):
            figure.evaluate(panels.STOPWATCH)
            page.keyboard.press("ArrowRight" if right >= left else "ArrowLeft")
            if seconds := page.evaluate("window.elapsed"):
                yield seconds
            page.wait_for_timeout(100)
        slider.fill(str(left))
        page.wait_for_timeout(100)
