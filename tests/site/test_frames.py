"""Drawing frames, keeping them between builds, and writing them into a site."""

import json
import re
from html import unescape
from io import BytesIO

import matplotlib
import nbformat
import numpy as np
import pytest
from PIL import Image

from helpers.course import NOTEBOOKS
from helpers.errors import InputError
from helpers.panels import subgroups
from helpers.panels.controls import Choice
from helpers.panels.panel import Panel
from helpers.progress import reporting_to
from helpers.tools.site import drawing, fingerprint
from helpers.tools.site.destination import claim, deliver
from helpers.tools.site.fingerprint import Fingerprints
from helpers.tools.site.live import live_panels
from helpers.tools.site.panel_cells import panel_cells

IMPORT = "from helpers.panels.subgroups import {0}\n\n{0}()"
PARITY, TINY = IMPORT.format("parity_panel"), IMPORT.format("tiny_panel")
ODD = '<b>"$1" & é</b>'


@pytest.fixture(autouse=True)
def tiny_panel(monkeypatch):
    def compute(word):
        if word == "none":
            raise InputError("There is nothing to draw.")
        return word

    def draw(word, ax):
        ax.set_axis_off()
        ax.axvspan(0, 0.5, color="red" if word == ODD else "blue")

    def make(height=0.4):
        words = Choice(ODD, ("plain", "same", ODD, "none"), "plain")
        return Panel({"word": words}, compute, draw, "It is {}.".format, height=height)

    monkeypatch.setattr(subgroups, "tiny_panel", make, raising=False)


@pytest.fixture
def build(tmp_path):
    """Builds from cells of code, and leaves in `build.drawn` how many frames it had to draw."""

    def run(*sources, prose="Some prose.", **options):
        cells = [nbformat.v4.new_code_cell(s, id=f"cell{n}") for n, s in enumerate(sources)]
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(prose), *cells])
        nbformat.write(notebook, tmp_path / "lesson.ipynb")
        options.setdefault("cache", tmp_path / "cache")
        with reporting_to(lambda done, total: setattr(run, "drawn", done)):
            return live_panels([tmp_path / "lesson.ipynb"], run.site, **options)

    run.site = tmp_path / "site"
    return run


def index_of(html, site):
    script = (site / re.search(r'data-frames="(.*?)"', html)[1]).read_text("ascii")
    return json.loads(script[script.index("{") : script.rindex("}") + 1])


def pixels(picture):
    return np.asarray(Image.open(BytesIO(picture)).convert("RGB")).astype(np.int16)


def test_a_cell_starts_at_its_own_settings_and_shares_its_frames(build):
    found = build(PARITY, PARITY + '.set(equal="precision").large()', sparse=True)
    lesson, demo = found["lesson", "cell0"], found["lesson", "cell1"]
    assert build.drawn == 2 * 2 * 2 and index_of(lesson, build.site) == index_of(demo, build.site)
    view = subgroups.parity_panel().set(equal="precision").large().refresh()
    picture, alt = re.search(r'<img .*src="(.*?)".* alt="(.*?)">', demo).groups()
    assert unescape(alt) == view.sentence and view.sentence not in unescape(lesson)
    assert np.abs(pixels((build.site / picture).read_bytes()) - pixels(view.png)).max() < 40
    assert pixels((build.site / picture).read_bytes())[0, 0].tolist() == [255, 255, 255]


def test_an_edit_to_the_prose_draws_nothing_and_a_wider_grid_only_what_is_new(build):
    build(TINY, sparse=True)
    assert build.drawn == 2
    first = build(TINY)
    assert build.drawn == 2
    assert build("# A comment.\n" + TINY, prose="Other prose.") == first and build.drawn == 0


def test_other_arguments_make_other_frames(build):
    found = build(TINY, TINY.replace("()", "(height=0.5)"))
    assert build.drawn == 8
    assert [re.search(r'<img .*height="(\d+)"', html)[1] for html in found.values()] == ["67", "84"]


def test_equal_pictures_are_one_file_and_an_impossible_setting_has_only_its_sentence(build):
    (html,) = build(TINY + '.set(word="none")').values()
    frames = index_of(html, build.site)
    assert frames["0"][0] == frames["1"][0] != frames["2"][0]
    assert frames["0"][2] == frames["1"][2] != frames["2"][2]
    assert frames["3"] == ["", "There is nothing to draw.", ""]
    assert "src=" not in html and ">There is nothing to draw.<" in html
    assert len(list(build.site.rglob("*.webp"))) == 2 * 2  # wide and narrow


def test_text_stays_text(build):
    (html,) = build(TINY + f".set(word={ODD!r})").values()
    assert "<b>" not in html and f"It is {ODD}." in unescape(html)


def test_frames_no_longer_used_are_removed_and_nothing_else(build, tmp_path):
    published = tmp_path / "published"
    claim(published)
    build(TINY)
    deliver(build.site, published)
    assert list(published.rglob("*.webp"))
    (published / "panels" / "mine").mkdir()
    (published / "panels" / "mine" / "photo.webp").touch()
    build.site = tmp_path / "second"
    assert build("x = 1") == {}
    deliver(build.site, published)
    left = {path.name for path in (published / "panels").rglob("*")}
    assert left == {"panel.css", "panel.js", "mine", "photo.webp"}


def test_only_a_panels_cell_is_run(build):
    assert len(build("raise SystemExit", "%time 1", "my_panel()", "", TINY)) == 1


def test_a_cell_that_leans_on_another_is_named(build):
    with pytest.raises(InputError, match="lesson.ipynb.*tiny_panel leans on another cell.*'tall'"):
        build("tall = 3", TINY.replace("()", "(tall)"))


def test_a_damaged_cache_is_named(build, tmp_path):
    build(TINY)
    (file,) = (tmp_path / "cache").rglob("*.sqlite")
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="delete that folder") as refusal:
        build(TINY)
    assert str(file.parent) in str(refusal.value)


def test_a_new_library_draws_afresh_and_old_versions_do_not_pile_up(build, tmp_path, monkeypatch):
    for release in "1234":
        monkeypatch.setattr(fingerprint, "version", lambda _, release=release: release)
        build(TINY, sparse=True)
        assert build.drawn == 2
    assert len(list((tmp_path / "cache").rglob("*.sqlite"))) == 3


def test_the_builders_own_style_does_not_reach_the_frames(build, tmp_path):
    plain = build(TINY)
    drawing._laid_out.cache_clear()
    with matplotlib.rc_context({"patch.force_edgecolor": True, "patch.linewidth": 9}):
        assert build(TINY, cache=tmp_path / "other") == plain


SOURCES = {
    "helpers/__init__.py": "if TYPE_CHECKING:\n    from helpers.lazy import load",
    "helpers/lazy.py": "",
    "helpers/course.py": "",
    "helpers/tools/commands/site.py": "import helpers.panels.mine",
    "helpers/panels/__init__.py": "",
    "helpers/panels/mine.py": "import helpers.course\ndef f():\n    from helpers.plots import dots",
    "helpers/panels/other.py": "from helpers import load",
    "helpers/plots/__init__.py": "",
    "helpers/plots/dots.py": "import helpers.plots.style, helpers.panels.mine",
    "helpers/plots/style.py": "",
    "data/table.arff": "",
    "data/README.md": "",
}


@pytest.mark.parametrize(
    ("panel", "file", "added", "matters"),
    [
        ("mine", "helpers/panels/mine.py", "x = 1", True),
        ("mine", "helpers/plots/style.py", "x = 1", True),
        ("mine", "helpers/plots/__init__.py", "x = 1", True),
        ("mine", "data/table.arff", "1", True),
        ("other", "helpers/lazy.py", "x = 1", True),
        ("mine", "helpers/lazy.py", "x = 1", False),
        ("mine", "helpers/panels/mine.py", "# A comment.", False),
        ("mine", "helpers/panels/other.py", "x = 1", False),
        ("mine", "helpers/tools/commands/site.py", "x = 1", False),
        ("mine", "helpers/course.py", "x = 1", False),
        ("mine", "data/README.md", "Prose.", False),
    ],
)
def test_a_fingerprint_follows_what_a_panel_uses(tmp_path, panel, file, added, matters):
    def of_the_panel():
        return Fingerprints(tmp_path, tmp_path / "data").of(f"from helpers.panels.{panel} import f")

    for name, source in SOURCES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    before = of_the_panel()
    (tmp_path / file).write_text(f"{SOURCES[file]}\n{added}")
    assert (of_the_panel() != before) == matters


@pytest.mark.slow
def test_fewer_colours_spoil_no_panel():
    for path in NOTEBOOKS.glob("[0-9]*.ipynb"):
        for cell in panel_cells(path):
            png = cell.panel.large().view_of(cell.panel.settings).png
            webp = drawing.as_webp(Image.open(BytesIO(png)))
            errors = np.abs(pixels(webp) - pixels(png)).max(axis=2)
            assert errors.max() < 40, cell.recipe.name
            # Only a soft edge may change its shade: one that differs from its neighbours.
            here = pixels(png)
            flat = ((here == np.roll(here, 1, 0)) & (here == np.roll(here, 1, 1))).all(axis=2)
            assert (errors[flat] > 5).mean() < 0.005, cell.recipe.name


@pytest.mark.slow
def test_several_processes_draw_what_one_draws(build, tmp_path, monkeypatch):
    monkeypatch.setattr("helpers.tools.site.frames._FRAMES_IN_A_BATCH", 2)
    built = []
    for cores in 1, 2:
        monkeypatch.setattr("helpers.tools.site.frames.cpu_count", lambda cores=cores: cores)
        built.append(build(PARITY, sparse=True, cache=tmp_path / f"cache{cores}"))
        assert build.drawn == 8
    assert built[0] == built[1]  # files are named by their content
