"""The course in real JupyterLab."""

from urllib.error import HTTPError
from urllib.request import urlopen

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from helpers.panels.k_fold import fold_map_panel
from helpers.panels.still import HINT, WIDGET_MIME
from scripts.refresh_notebooks import METADATA
from tests.browser import PICTURE, cell_with, command, course, needs_browser, run_all, slider
from tests.notebook_files import read

pytestmark = needs_browser
LESSON = "03_k_fold_cross_validation"
PANEL = "fold_map_panel()"
SCROLL_TO = """words => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const place = notebook.widgets.findIndex(c => c.model.sharedModel.source.includes(words));
    return notebook.scrollToItem(place, 'start');
}"""


def assert_a_picture_and_no_error(page):
    cell = cell_with(page, PANEL)
    expect(cell.locator(PICTURE)).to_have_count(1)
    assert cell.locator("img:visible").evaluate("i => i.decode().then(() => i.naturalWidth)") > 500
    expect(cell.get_by_text(HINT)).to_be_visible()
    readable = cell.inner_text()
    assert fold_map_panel().refresh().sentence in readable
    assert "Error" not in readable and "Loading" not in readable


def test_a_learner_starts_runs_moves_saves_and_comes_back(tmp_path):
    with course(tmp_path) as lab:
        with pytest.raises(HTTPError, match="403"):
            urlopen(f"{lab.origin}/api/contents")
        first = lab.open()
        expect(first.locator(".jp-Notebook h1")).to_contain_text("Start here")
        first.close()

        page = lab.open(LESSON)
        assert_a_picture_and_no_error(page)
        cell = cell_with(page, PANEL)
        command(page, "notebook:run-cell")  # as the words say, and nothing before it
        picture, sentence = cell.locator(PICTURE), cell.get_by_role("status")
        mirror = fold_map_panel()
        expect(sentence).to_have_text(mirror.refresh().sentence)
        expect(picture).to_have_count(1)
        moves = [
            (lambda: cell.get_by_label("Shuffle").check(), {"shuffle": True}),
            (lambda: slider(cell, "Folds").press("ArrowRight"), {"folds": 4}),
            (lambda: slider(cell, "Seed").press("ArrowRight"), {"seed": 2}),
        ]
        for move, setting in moves:
            pixels, words = picture.screenshot(), sentence.inner_text()
            move()
            expect(sentence).to_have_text(mirror.set(**setting).refresh().sentence)
            assert picture.screenshot() != pixels and sentence.inner_text() != words
        option = page.locator("summary", has_text="It is tested in nine rounds")
        page.evaluate(SCROLL_TO, "It is tested in nine rounds")
        option.dblclick()
        page.wait_for_timeout(500)
        expect(option).to_be_visible()
        expect(
            page.get_by_text("The row is left out of training").locator("visible=true")
        ).to_have_count(0)
        command(page, "docmanager:save")
        command(page, "kernelmenu:shutdown")
        page.close()

        saved = nbformat.read(tmp_path / f"{LESSON}.ipynb", as_version=4)
        assert WIDGET_MIME in str(saved)
        page = lab.open(kernel=False)
        page.evaluate(
            """path => { jupyterapp.commands.execute('docmanager:open',
                {path, kernelPreference: {shouldStart: false, canStart: false}}) }""",
            f"{LESSON}.ipynb",
        )
        context = "jupyterapp.shell.currentWidget.context"
        page.wait_for_function(f"{context}.path == '{LESSON}.ipynb' && {context}.isReady")
        assert page.evaluate("!jupyterapp.shell.currentWidget.sessionContext.session")
        assert_a_picture_and_no_error(page)
        page.close()

        # Reopened in the usual way, it gets a new kernel that knows nothing of the widget.
        assert_a_picture_and_no_error(lab.open(LESSON))


def test_each_demo_fits_a_720p_projector(tmp_path):
    cells = read("lecture_demos").cells
    places = [n for n, cell in enumerate(cells) if cell.cell_type == "code"]
    with course(tmp_path) as lab:
        page = lab.open("lecture_demos", width=1280, height=720)
        run_all(page)
        command(page, "application:toggle-left-area")
        command(page, "notebook:hide-all-cell-code")
        room = page.locator(".jp-WindowedPanel-outer").bounding_box()
        for place in places:
            question = cells[place - 1].source.splitlines()[0].lstrip("# ")
            panel = cell_with(page, cells[place].source).locator(".heldout-large")
            picture, sentence = panel.locator(PICTURE), panel.get_by_role("status")
            heading = page.get_by_role("heading", name=question)
            expect(picture).to_be_visible()
            page.evaluate(SCROLL_TO, question)
            page.wait_for_timeout(500)
            heading.evaluate("heading => heading.scrollIntoView()")
            for part in heading, panel.locator(".heldout-controls"), picture, sentence:
                expect(part, question).to_be_in_viewport(ratio=0.99)
            drawn_width = picture.evaluate(
                "c => Math.min(c.clientWidth, c.clientHeight * c.width / c.height)"
            )
            assert drawn_width > 0.6 * room["width"], question


EVERY_CONTROL = """
from importlib import import_module
import ipywidgets
from helpers.course import LESSONS
from helpers.panels.controls import Slider
from helpers.panels.own_data import workbench_panel
from helpers.panels.panel import Panel

controls = {}
for module in {lesson.module for lesson in LESSONS} - {"own_data"}:
    for name, make in list(vars(import_module(f"helpers.panels.{module}")).items()):
        for control in make().controls.values() if name.endswith("_panel") else ():
            widest = max(control.values, key=lambda value: len(control.text(value)))
            controls[control.label, control.text(widest)] = control, widest
settings = {f"c{n}": widest for n, (_, widest) in enumerate(controls.values())}
controls = {f"c{n}": control for n, (control, _) in enumerate(controls.values())}
for size in (lambda panel: panel), Panel.large:
    display(size(Panel(controls, dict, lambda *_: None, lambda _: "All.")).set(**settings))
bench = workbench_panel()
folds, in_use = bench.form.inputs["folds"], ipywidgets.Label()
folds.observe(lambda _: setattr(in_use, "value", f"{bench.form.said['folds']} in use"), "value")
display(bench, in_use)"""
CLIPPED = """parts => parts.filter(part => part.offsetWidth).filter(part => {
    const words = document.createRange();
    words.selectNodeContents(part);
    const right = (box => box.getBoundingClientRect().right);
    return right(words) > Math.min(right(part), right(part.parentElement)) + 1;
}).map(part => part.parentElement.textContent)"""


@pytest.mark.slow
def test_every_control_is_named_shows_its_whole_value_and_heeds_what_it_takes(tmp_path):
    cells = [nbformat.v4.new_code_cell(EVERY_CONTROL)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), tmp_path / "all.ipynb")
    with course(tmp_path) as lab:
        page = lab.open("all")
        run_all(page)
        bench = page.locator(".heldout-bench")
        handle = bench.get_by_role("slider", name="Folds")
        expect(handle).to_be_visible()
        expect(page.get_by_role("slider", name="One is worse by")).to_have_count(2)
        parts = page.locator(".heldout-panel :is(.widget-readout, label.widget-label)")
        assert parts.count() > 150 and parts.evaluate_all(CLIPPED) == []
        expect(page.locator(".heldout-controls [contenteditable=true]")).to_have_count(0)
        rules = {"runOnly": {"type": "tag", "values": ["cat.forms", "cat.aria"]}}
        found = Axe().run(page, context=".heldout-panel", options=rules)
        assert not found.violations_count, found.generate_report()

        value = bench.get_by_role("textbox", name="Folds")
        for typed, taken in ("7", "7"), ("many", "7"), ("0", "2"):
            value.fill(typed)
            value.press("Enter")
            expect(value).to_have_text(taken)
            expect(handle).to_have_attribute("aria-valuetext", taken)
            expect(page.get_by_text(f"{taken} in use", exact=True)).to_be_visible()
