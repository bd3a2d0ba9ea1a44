"""One panel with every kind of control, in each of the front ends."""

import os
import random
import sys
import time
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from helpers.panels.still import HINT
from scripts.refresh_notebooks import METADATA
from tests.browser import LAB_OPTIONS, PICTURE, command, needs_browser, new_browser, serving, slider

pytestmark = [needs_browser, pytest.mark.slow]
# .ci/versions names the programs of Colab's versions, where Notebook 6 takes nbclassic's place.
OLDEST = os.environ.get("HELDOUT_OLDEST")
PROGRAMS = Path(OLDEST or Path(sys.executable).parent)
# The picture is filled with a red of 20 times the slider's value, so its pixels can be read back.
CELL = """\
import os, time
from helpers.panels.controls import Choice, Count, Slider, Toggle
from helpers.panels.panel import Panel

runs = []

def slowly(level):
    runs.append(level)
    while os.path.exists("wait"):
        time.sleep(0.05)
    return f"Run {len(runs)} gave {level}."

def fill(settings, ax):
    ax.set_facecolor((20 * settings["level"] / 255, 0, 0))

level = Slider("Level", range(1, 11), 1)
controls = {
    "level": level,
    "kind": Choice("Kind", ["apple", "date", "rye"], "apple"),
    "count": Count("Count", range(100), 2),
    "on": Toggle("Lit", False),
}
Panel(controls, dict, fill, lambda s: "Now {level} {kind} {count} {on}.".format(**s), height=1.5)"""
SLOW_CELL = 'Panel({"level": level}, slowly, lambda *_: None, str, slow=True, height=1)'
# Every setting that is worked out is logged, and waits while there is a file named after it.
AHEAD_CELL = """\
from helpers.errors import InputError
from helpers.panels import panel

panel.DEAR_SECONDS = 600  # however busy the machine

def logged(level):
    with open("log", "a") as log:
        log.write(f"{level} ")
    while os.path.exists(f"hold{level}"):
        time.sleep(0.02)
    if level == 12:
        raise InputError("Not <b>$12$</b>.")
    return {"level": level, "bug": 1 / (level - 11)}

points = Slider("Lead", range(13), 1, "{} whole points")
ahead = Panel({"level": points}, logged, fill, lambda s: f"At {s['level']}.", height=1)
display(ahead, ahead)"""
CELLS = CELL, SLOW_CELL, AHEAD_CELL
# Notes each sentence that is shown, with the red of the picture at that moment.
WATCH = """screen => {
    const [canvas, sentence] = screen.querySelectorAll('canvas, [role=status]');
    window.watcher?.disconnect();
    window.seen = [];
    window.watcher = new MutationObserver(() => seen.push([sentence.textContent,
        canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[0]]));
    watcher.observe(sentence, {childList: true});
}"""
RED = """async picture => {
    await picture.decode?.();
    const pixels = await createImageBitmap(picture);
    const pen = new OffscreenCanvas(1, 1).getContext('2d');
    pen.drawImage(pixels, -pixels.width / 2, -pixels.height / 2);
    return pen.getImageData(0, 0, 1, 1).data[0];
}"""


class JupyterLab:
    program, path, options = "heldout", "lab/tree", LAB_OPTIONS
    session = "jupyterapp.shell.currentWidget.sessionContext"
    ready = f"window.jupyterapp?.shell.currentWidget?.sessionContext && {session}.session?.kernel"
    cell = ".jp-CodeCell"
    subshells = "disabled"

    def __init__(self, browser, address, folder):
        self.folder = folder
        self.page = browser.new_page(viewport={"width": 1280, "height": 2200})
        self.origin, self.token = "/".join(address.split("/")[:3]), address.split("token=")[1]
        self.page.goto(self.address(f"{self.path}/panel.ipynb"), timeout=120_000)
        self.first, self.second, self.third = map(self.page.locator(self.cell).nth, range(3))

    @classmethod
    def words(cls, folder):
        return PROGRAMS / cls.program, folder, "--allow-root", *cls.options

    def address(self, path):
        return f"{self.origin}/{path}?token={self.token}"

    def wait(self):
        self.page.wait_for_function(f"({self.ready})?.status == 'idle'", timeout=120_000)

    def run_all(self):
        self.wait()
        command(self.page, "notebook:run-all-cells")

    def execute(self, code):
        """Start some code, as a cell does."""
        kernel = f"{self.session}.session.kernel"
        self.page.evaluate(f"code => {{ {kernel}.requestExecute({{code}}) }}", code)

    def restart(self):
        self.page.evaluate(f"{self.session}.restartKernel()")

    def save(self):
        command(self.page, "docmanager:save")

    def cells(self):
        model = "jupyterapp.shell.currentWidget.content.model"
        return self.page.evaluate(f"{model}.toJSON().cells.map(c => [c.cell_type, c.source])")


class Notebook7(JupyterLab):
    program, path = "jupyter-notebook", "notebooks"
    subshells = "perCommTarget"  # as up to JupyterLab 4.6: widgets are answered beside a cell
    options = ("--JupyterNotebookApp.expose_app_in_browser=True", *LAB_OPTIONS)


class Classic(JupyterLab):
    program = "jupyter-notebook" if OLDEST else "jupyter-nbclassic"
    path = "notebooks" if OLDEST else "nbclassic/notebooks"
    cell = ".code_cell"

    def wait(self):
        manager = "window.Jupyter?.notebook?.kernel?.widget_manager"
        self.page.wait_for_function(
            f"{manager} && Jupyter.notebook.kernel.info_reply.status", timeout=120_000
        )

    def run_all(self):
        self.wait()
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")

    def execute(self, code):
        self.page.evaluate(
            "code => { Jupyter.notebook.kernel.execute(code, {}, {silent: false}) }", code
        )

    def restart(self):
        self.page.evaluate("new Promise(done => Jupyter.notebook.kernel.restart(() => done()))")

    def save(self):
        self.page.evaluate("Jupyter.notebook.save_notebook().then(() => {})")

    def cells(self):
        return self.page.evaluate(
            "Jupyter.notebook.get_cells().map(c => [c.cell_type, c.get_text()])"
        )


class Voila(JupyterLab):
    path = "voila/render"

    @classmethod
    def words(cls, folder):
        return PROGRAMS / "voila", folder, "--token", "--Voila.ip=127.0.0.1"

    def run_all(self):
        """Voilà has run the cells already."""

    def execute(self, code):
        pytest.skip("Voilà runs no more cells")


@pytest.fixture(scope="module", params=[JupyterLab, Notebook7, Classic, Voila])
def front_end(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("front_end")
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), folder / "panel.ipynb")
    server = serving(*request.param.words(folder), subshells=request.param.subshells)
    with server as address, new_browser() as browser:
        opened = request.param(browser, address, folder)
        opened.run_all()
        expect(opened.third.get_by_role("status")).to_have_count(2)
        yield opened


def assert_live(cell, level, rest):
    expect(cell.get_by_role("status")).to_have_text(f"Now {level} {rest}.")
    expect(cell.locator(PICTURE)).to_have_count(1)
    expect(cell.get_by_text(HINT)).to_be_hidden()
    assert cell.locator(PICTURE).evaluate(RED) == 20 * level


def assert_still(cell):
    expect(cell.get_by_text(HINT)).to_be_visible()
    expect(cell.locator("select:visible")).to_have_count(0)
    expect(cell.locator(PICTURE)).to_have_count(1)
    assert cell.locator(PICTURE).evaluate(RED) == 20
    words = cell.inner_text()
    assert "Now 1 apple 2 False." in words
    assert not any(word in words for word in ("Error", "Loading", "could not"))


def test_keys_stay_with_each_control_and_one_picture_follows_them(front_end):
    cell, keys = front_end.first, front_end.page.keyboard
    assert_live(cell, 1, "apple 2 False")

    track = cell.locator(".noUi-base, .ui-slider")
    track.click(position={"x": track.bounding_box()["width"] - 2, "y": 1})
    assert_live(cell, 10, "apple 2 False")
    expect(slider(cell, "Level")).to_be_focused()
    front_end.page.wait_for_timeout(400)  # the handle is deaf while it glides
    keys.press("ArrowDown")
    assert_live(cell, 9, "apple 2 False")
    keys.type("ddrm")

    cell.get_by_label("Kind").focus()
    keys.press("r")
    assert_live(cell, 9, "rye 2 False")
    keys.press("ArrowUp")
    assert_live(cell, 9, "date 2 False")
    keys.type("dd")

    for typed, taken in ("2.7", 3), ("3.2", 3), ("41", 41):
        cell.get_by_label("Count").select_text()
        keys.type(typed)
        keys.press("Enter")
        expect(cell.get_by_label("Count")).to_have_value(str(taken))
        assert_live(cell, 9, f"date {taken} False")
    keys.press("ArrowUp")

    cell.get_by_label("Lit").focus()
    keys.type("ddx ")
    assert_live(cell, 9, "date 42 True")
    front_end.second.get_by_role("button", name="Run", exact=True).focus()
    keys.type("ddm")
    if not isinstance(front_end, Voila):
        assert front_end.cells() == [["code", code] for code in CELLS]


def test_a_slow_panel_keeps_its_picture_and_runs_once_for_a_double_click(front_end):
    cell = front_end.second
    slider(cell, "Level").press("ArrowRight")
    expect(cell.get_by_role("status")).to_contain_text("Press Run")
    expect(cell.locator(PICTURE)).to_have_css("opacity", "0.4")
    (front_end.folder / "wait").touch()
    cell.get_by_role("button", name="Run", exact=True).dblclick()
    expect(cell.get_by_role("button", name="Working…")).to_be_visible()
    (front_end.folder / "wait").unlink()
    expect(cell.get_by_role("status")).to_have_text("Run 2 gave 2.")
    expect(cell.locator(PICTURE)).to_have_css("opacity", "1")
    slider(cell, "Level").press("ArrowRight")
    cell.get_by_role("button", name="Run", exact=True).click()
    expect(cell.get_by_role("status")).to_have_text("Run 3 gave 3.")


def test_the_picture_downloads(front_end):
    files = {}
    for kind in "PNG", "SVG":
        with front_end.page.expect_download() as download:
            front_end.first.get_by_role("button", name=f"as {kind}").click()
        assert download.value.suggested_filename == f"panel.{kind.lower()}"
        files[kind] = download.value.path()
    assert ElementTree.parse(files["SVG"]).getroot().tag.endswith("svg")
    red = front_end.first.locator(PICTURE).evaluate(RED)
    with Image.open(files["PNG"]) as picture:
        assert picture.getpixel((picture.width // 2, picture.height // 2))[0] == red


def test_a_slider_says_its_name_and_value_and_its_value_takes_no_typing(front_end):
    control = front_end.third.locator(".widget-slider").first
    handle, value = (
        control.get_by_role("slider", name="Lead", exact=True),
        control.locator(".widget-readout"),
    )
    expect(handle).to_have_attribute("aria-valuetext", "1 whole points")
    assert handle.get_attribute("aria-valuenow")
    assert value.evaluate("v => !v.isContentEditable && v.scrollWidth <= v.clientWidth")

    handle = front_end.first.get_by_role("slider", name="Level", exact=True)
    value = front_end.first.locator(".widget-readout")
    before = int(value.inner_text())
    handle.press("ArrowLeft" if before > 1 else "ArrowRight")
    after = str(before - 1 or 2)
    expect(handle).to_have_attribute("aria-valuetext", after)
    value.click()
    front_end.page.keyboard.type("77")
    expect(value).to_have_text(after)


def until(front_end, is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        front_end.page.wait_for_timeout(30)


def worked_out(front_end):
    return (front_end.folder / "log").read_text().split()


def assert_both_views_show(front_end, level):
    cell = front_end.third
    expect(cell.get_by_role("status")).to_have_text([f"At {level}."] * 2)
    expect(cell.locator(".widget-readout")).to_have_text([f"{level} whole points"] * 2)
    assert [picture.evaluate(RED) for picture in cell.locator(PICTURE).all()] == [20 * level] * 2


def test_the_next_frames_are_fetched_and_a_late_one_does_not_flash(front_end):
    page, folder = front_end.page, front_end.folder
    handle = slider(front_end.third, "Lead").first
    assert worked_out(front_end) == ["1"]
    handle.hover()
    until(front_end, lambda: len(worked_out(front_end)) == 5)
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    assert worked_out(front_end) == ["1", "2", "0", "3", "4"]

    (folder / "wait").touch()  # Python is busy from here
    slider(front_end.second, "Level").press("End")
    front_end.second.get_by_role("button", name="Run", exact=True).click()
    expect(front_end.second.get_by_role("button", name="Working…")).to_be_visible()
    front_end.third.locator(".heldout-screen").first.evaluate(WATCH)
    for key, level in zip(["Right"] * 3 + ["Left"], [2, 3, 4, 3], strict=True):
        handle.press(f"Arrow{key}")
        assert_both_views_show(front_end, level)
    (folder / "wait").unlink()  # it now answers for level 2, and then for 3
    until(front_end, lambda: "5" in worked_out(front_end))
    handle.press("End")  # which only Python can answer, after all the earlier moves
    expect(front_end.third.get_by_role("status").first).to_contain_text("Not")
    assert page.evaluate("seen")[:-1] == [[f"At {level}.", 20 * level] for level in (2, 3, 4, 3)]


def test_a_cell_waits_for_one_frame_at_most(front_end):
    folder, handle = front_end.folder, slider(front_end.third, "Lead").first
    handle.blur()
    front_end.execute("ahead.set(level=5)")
    assert_both_views_show(front_end, 5)
    (folder / "hold6").touch()
    handle.focus()
    until(front_end, lambda: "6" in worked_out(front_end))
    front_end.execute("time.sleep(0.5); print('cell', end=' ', file=open('log', 'a'), flush=True)")
    front_end.page.wait_for_timeout(100)
    (folder / "hold6").unlink()
    until(front_end, lambda: "cell" in worked_out(front_end))
    log = worked_out(front_end)
    assert log[log.index("6") + 1] == "cell"


def test_a_fault_and_an_impossible_setting_show_no_picture(front_end):
    cell, handle = front_end.third, slider(front_end.third, "Lead").first
    for key, words in ("End", "Not <b>$12$</b>."), ("ArrowLeft", "has a fault. ZeroDivisionError"):
        handle.press(key)
        expect(cell.get_by_role("status")).to_contain_text([words] * 2)
        expect(cell.locator(PICTURE)).to_have_count(0)
        expect(cell.get_by_role("button", name="Download")).to_have_count(0)
    handle.press("ArrowLeft")
    assert_both_views_show(front_end, 10)


def test_all_agree_after_drags_and_held_keys_that_cross_with_a_cell(front_end):
    page, cell, draws = front_end.page, front_end.third, random.Random(0)
    front_end.execute("ahead.set(level=4)")
    assert_both_views_show(front_end, 4)
    cell.locator(".heldout-screen").first.evaluate(WATCH)
    handle, track = slider(cell, "Lead").first, cell.locator(".noUi-base, .ui-slider").first
    said = front_end.folder / "said"

    def agree():
        said.write_text("")
        front_end.execute(
            "print(*ahead.settings.values(), ahead.view[0], file=open('said', 'w'), flush=True)"
        )
        until(front_end, lambda: said.read_text().endswith("\n"))
        level = cell.locator(".widget-readout").first.inner_text().split()[0]
        return said.read_text() == f"{level} At {level}.\n"

    for level in 8, 1, 5:
        front_end.execute(f"time.sleep({draws.random():.2f}); ahead.set(level={level})")
        handle.hover()
        box = track.bounding_box()
        page.mouse.down()
        for _ in range(3):
            page.mouse.move(box["x"] + box["width"] * draws.uniform(0, 0.6), box["y"], steps=4)
        page.mouse.up()
        for key in draws.choices(["ArrowLeft", "ArrowRight"], k=3):
            handle.press(key)
        until(front_end, agree)
        until(front_end, agree)  # again, behind a move that ipywidgets had held back
        assert_both_views_show(front_end, int(said.read_text().split()[0]))
    pictured = [pair for pair in page.evaluate("seen") if pair[0].startswith("At")]
    assert pictured and all(words == f"At {red // 20}." for words, red in pictured)


def test_a_move_made_while_a_cell_sets_the_panel_ends_in_agreement(front_end):
    folder, handle = front_end.folder, slider(front_end.third, "Lead").first
    front_end.execute("ahead.set(level=2)")
    assert_both_views_show(front_end, 2)
    (folder / "wait").touch()
    front_end.execute("slowly(0); ahead.set(level=7)")
    handle.press("ArrowRight")
    (folder / "wait").unlink()
    said = folder / "last"
    front_end.page.wait_for_timeout(500)
    front_end.execute("print(ahead.settings['level'], file=open('last', 'w'), flush=True)")
    until(front_end, lambda: said.exists() and said.read_text())
    assert_both_views_show(front_end, int(said.read_text()))


def test_without_its_kernel_it_says_what_to_do(front_end):
    cell, page = front_end.first, front_end.page
    if isinstance(front_end, Voila):  # it has no restart, and does not tell widgets of a death
        kernel = page.evaluate("JSON.parse(window['jupyter-config-data'].textContent).kernelId")
        assert page.request.delete(front_end.address(f"api/kernels/{kernel}")).ok
        page.wait_for_timeout(2000)
        slider(cell, "Level").press("ArrowLeft")
        expect(cell).to_contain_text("Python has not answered")
        expect(cell.locator(PICTURE)).to_have_css("opacity", "0.4")
        return
    front_end.restart()
    assert_still(cell)
    front_end.save()
    saved = nbformat.read(front_end.folder / "panel.ipynb", as_version=4).cells[0].outputs[0]
    assert Image.open(BytesIO(b64decode(saved.data["image/png"]))).width > 500

    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    front_end.wait()
    assert_still(cell)
    cell.get_by_text(HINT).click()
    page.keyboard.press("Control+Enter")
    assert_live(cell, 1, "apple 2 False")
    slider(cell, "Level").press("ArrowRight")
    assert_live(cell, 2, "apple 2 False")
