"""One panel with every kind of control, in each of the front ends."""

import os
import sys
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

    def __init__(self, browser, address, folder):
        self.folder = folder
        self.page = browser.new_page(viewport={"width": 1280, "height": 2200})
        self.origin, self.token = "/".join(address.split("/")[:3]), address.split("token=")[1]
        self.page.goto(self.address(f"{self.path}/panel.ipynb"), timeout=120_000)
        self.first, self.second = (self.page.locator(self.cell).nth(n) for n in (0, 1))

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

    def restart(self):
        self.page.evaluate(f"{self.session}.restartKernel()")

    def save(self):
        command(self.page, "docmanager:save")

    def cells(self):
        model = "jupyterapp.shell.currentWidget.content.model"
        return self.page.evaluate(f"{model}.toJSON().cells.map(c => [c.cell_type, c.source])")


class Notebook7(JupyterLab):
    program, path = "jupyter-notebook", "notebooks"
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


@pytest.fixture(scope="module", params=[JupyterLab, Notebook7, Classic, Voila])
def front_end(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("front_end")
    cells = list(map(nbformat.v4.new_code_cell, [CELL, SLOW_CELL]))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), folder / "panel.ipynb")
    with serving(*request.param.words(folder)) as address, new_browser() as browser:
        opened = request.param(browser, address, folder)
        opened.run_all()
        expect(opened.second.get_by_role("status")).to_be_visible()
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
        assert front_end.cells() == [["code", CELL], ["code", SLOW_CELL]]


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
