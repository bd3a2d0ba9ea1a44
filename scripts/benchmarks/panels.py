"""Key press to painted picture in real JupyterLab: each panel, beside `interact` and pyplot.

python -m scripts.benchmarks.panels [--lessons 1 3] [--pauses 60]

The rival draws the same figure at the same pixel density. It gets its numbers from the panel's own
function, which flatters it: `cross_val_score` would be slower. The kernels import `helpers` from
PYTHONPATH, if that is set, so another checkout's panels can be timed with the same steps.
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from helpers.course import LESSONS
from helpers.panels.controls import Slider
from helpers.panels.panel import Panel
from scripts.benchmarks.timing import Row
from tests.browser import PICTURE, command, course, run_all, slider, wait_until_idle

STEPS = 4
PAUSES = 60, 600  # milliseconds from a picture to the next key press

# So that no run gains from the numbers that an earlier one worked out.
FORGET = """
import functools, gc
for kept in gc.get_objects():
    if type(kept) is type(functools.cache(len)) and kept.__module__.startswith("helpers."):
        kept.cache_clear()
"""

USUAL = """
import ipywidgets, matplotlib.pyplot as plt
from helpers.plots.pictures import DPI, WIDTH_INCHES
from helpers.plots.style import STYLE

def usual(panel):
    plt.rcParams.update(STYLE)
    options = {name: each for name, each in panel.layout.items() if name != "stacked"}
    grid = options.pop("rows", 1), options.pop("columns", 1)
    size = WIDTH_INCHES, options.pop("height", 3.6)

    def show(**settings):
        numbers = panel.compute(**settings)
        figure, _ = plt.subplots(*grid, figsize=size, dpi=DPI, layout="constrained", **options)
        panel.draw(numbers, *figure.axes)
        plt.show()

    ipywidgets.interact(show, **{name: c.widget() for name, c in panel.controls.items()})
"""

# Leaves in `window.elapsed` a promise of the time from the next key press to the end of the frame
# that shows its picture, or of null if no new picture comes.
STOPWATCH = """cell => { window.elapsed = new Promise(resolve => {
    const done = new AbortController(), options = {capture: true, signal: done.signal};
    const pen = CanvasRenderingContext2D.prototype, draw = pen.drawImage;
    const finish = value => { done.abort(); clearTimeout(limit); resolve(value) };
    const limit = setTimeout(() => finish(null), 3000);
    let pressed;
    const painted = () => pressed && requestAnimationFrame(() => {
        const after = new MessageChannel();
        after.port1.onmessage = () => finish((performance.now() - pressed) / 1000);
        after.port2.postMessage(0);
    });
    pen.drawImage = function (...what) {
        draw.apply(this, what);
        if (cell.contains(this.canvas)) painted();
    };
    done.signal.onabort = () => pen.drawImage = draw;
    cell.addEventListener('keydown', event => pressed = event.timeStamp, options);
    cell.addEventListener('load', event => event.target.decode().then(painted, () => {}), options);
}) }"""
REWRITE = """code => {
    jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.setSource(code) }"""


def rows() -> Iterator[Row]:
    for title, ours, theirs in _timings((), PAUSES):
        for pause, seconds in zip(PAUSES, ours, strict=True):
            yield f"{title}, {pause} ms apart", "interact", seconds, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", nargs="+", type=int, default=(), help="all, if left out")
    parser.add_argument("--pauses", nargs="+", type=int, default=PAUSES, metavar="MS")
    chosen = parser.parse_args()
    print("| Panel | `interact`, ms |", *(f"{ms} ms apart, ms | Ratio |" for ms in chosen.pauses))
    print("| :-- | --: |" + " --: | --: |" * len(chosen.pauses))
    ratios = []
    for title, ours, theirs in _timings(chosen.lessons, chosen.pauses):
        ratios.append([theirs / seconds for seconds in ours])
        times = (f"{seconds * 1000:.0f} | {theirs / seconds:.1f}× |" for seconds in ours)
        print(f"| {title} | {theirs * 1000:.0f} |", *times, flush=True)
    for name, summary in ("Least", min), ("Median", median):
        print(f"| **{name}** | |", *(f"| {summary(r):.1f}× |" for r in zip(*ratios, strict=True)))


def _timings(
    lessons: Sequence[int], pauses: Sequence[int]
) -> Iterator[tuple[str, list[float], float]]:
    """Each panel's title, its seconds at each pause, and the rival's seconds."""
    with TemporaryDirectory() as folder, course(folder) as lab:
        for lesson in (lesson for lesson in LESSONS if not lessons or lesson.number in lessons):
            if not (panels := _panels_with_sliders(lesson.module)):
                continue
            with notebook(lab, Path(folder), lesson.module) as page:
                for name, panel in panels.items():
                    ours = [_seconds(page, f"{name}()", panel, pause) for pause in pauses]
                    title = f"{lesson.number:02} {name.removesuffix('_panel').replace('_', ' ')}"
                    yield title, ours, rivals_seconds(page, name, panel)


def _panels_with_sliders(module: str) -> dict[str, Panel]:
    makers = dict(vars(import_module(f"helpers.panels.{module}")))
    made = {n: make() for n, make in makers.items() if n.endswith("_panel")}
    return {n: p for n, p in made.items() if isinstance(p, Panel) and sliders(p) and not p.slow}


def sliders(panel: Panel) -> list[Slider]:
    return [control for control in panel.controls.values() if isinstance(control, Slider)]


@contextmanager
def notebook(lab: Any, folder: Path, module: str) -> Iterator[Any]:
    """A page with one cell, whose kernel has a lesson's panels and `usual`."""
    cell = nbformat.v4.new_code_cell(f"from helpers.panels.{module} import *{USUAL}")
    made = nbformat.v4.new_notebook(cells=[cell])
    made.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(made, folder / f"{module}.ipynb")
    page = lab.open(module)
    run_all(page)
    yield page
    command(page, "kernelmenu:shutdown")
    page.close()


def rivals_seconds(page: Any, name: str, panel: Panel) -> float:
    """`interact` does nothing between steps, so it is timed once, at the short pause."""
    return _seconds(page, f"usual({name}())", panel, min(PAUSES))


def _seconds(page: Any, code: str, panel: Panel, pause: int) -> float:
    """The median over some steps of each slider, all to new values. It is then put back."""
    page.evaluate(REWRITE, FORGET + code)
    run_all(page)
    cell, times = page.locator(".jp-CodeCell").first.locator(".jp-OutputArea").first, []
    cell.locator(".widget-vbox").first.locator(PICTURE).wait_for()
    page.wait_for_timeout(200)
    for control in sliders(panel):
        left = list(control.values).index(control.default)
        right = len(control.values) - 1 - left
        out, back = ["ArrowRight", "ArrowLeft"][:: 1 if right >= left else -1]
        steps = range(min(STEPS, max(left, right)))
        slider(cell, control.label).focus()
        for _ in steps:
            cell.evaluate(STOPWATCH)
            page.wait_for_timeout(pause)
            page.keyboard.press(out)
            times.append(page.evaluate("window.elapsed"))
        for _ in steps:
            page.keyboard.press(back)
        slider(cell, control.label).blur()
        for _ in range(2):  # ipywidgets holds back the last move until the first is answered
            page.wait_for_timeout(50)
            wait_until_idle(page)
    return median(filter(None, times))


if __name__ == "__main__":
    main()
