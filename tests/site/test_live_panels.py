"""The live panels in Chromium, from disk and with no network."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from helpers.course import LESSONS, NOTEBOOKS
from helpers.errors import InputError
from helpers.panels.classification import matrix_panel
from helpers.panels.controls import Slider, Toggle, WebFrames
from helpers.panels.start import first_test_panel
from helpers.plots.pictures import DPI, NARROW_INCHES
from helpers.tools.site.live import live_panels
from helpers.tools.site.panel_cells import panel_cells
from tests.browser import needs_browser, new_browser
from tests.notebook_files import read
from tests.site.test_frames import pixels

pytestmark = [pytest.mark.slow, needs_browser]

# What the reader sees, once the panel has come to the settings that `words` name.
SEEN = """async (figure, words) => {
    const arrived = () => figure.querySelector('.live-settings').textContent == words;
    for (const end = Date.now() + 30000; !arrived() && Date.now() < end; )
        await new Promise(resolve => setTimeout(resolve, 4));
    const image = figure.querySelector('img');
    if (!image.hidden) await image.decode();
    const shown = input => input.type == 'checkbox' ? (input.checked ? 'yes' : 'no')
        : (input.selectedOptions?.[0] ?? input.nextElementSibling).textContent;
    const inputs = [...figure.querySelectorAll('input, select')];
    return {
        controls: Object.fromEntries(inputs.map(input => [input.name, shown(input)])),
        sentence: figure.querySelector('.live-sentence').textContent,
        alt: image.alt,
        arrived: arrived(),
        picture: image.checkVisibility() ? image.currentSrc : '',
    };
}"""
HOLD_BACK_NEW_PICTURES = """() => {
    const released = new Promise(resolve => window.release = resolve);
    const decode = Image.prototype.decode;
    Image.prototype.decode = function () {
        return (this.isConnected ? Promise.resolve() : released).then(() => decode.call(this));
    };
}"""


@pytest.fixture(scope="module")
def browser():
    with new_browser() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a file. Afterwards, no script may have failed or have asked anything of a host."""
    contexts, faults = [], []

    def open_page(file, width=1280, height=800, **options):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(offline=True, viewport=size, **options))
        page = contexts[-1].new_page()
        page.asked = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: page.asked.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    asked = [url for context in contexts for page in context.pages for url in page.asked]
    for context in contexts:
        context.close()
    assert not faults and all(url.startswith(("file:", "data:")) for url in asked)


def on_disk(url):
    return Path(url2pathname(urlparse(url).path))


def sentence_for(panel, settings):
    try:
        return panel.describe(panel.compute(**settings))
    except InputError as error:
        return str(error)


def assert_shows(figure, panel, settings):
    sentence = sentence_for(panel, settings)
    texts = {name: panel.controls[name].text(value) for name, value in settings.items()}
    in_words = " · ".join(f"{panel.controls[name].label}: {text}" for name, text in texts.items())
    seen = figure.evaluate(SEEN, in_words)
    assert (seen["controls"], seen["sentence"], seen["alt"]) == (texts, sentence, sentence)
    assert seen["arrived"], in_words
    return seen["picture"]


def assert_pictured(url, panel, settings):
    png = panel.view_of(settings).png
    assert bool(url) == bool(png), settings
    if png:
        assert np.abs(pixels(on_disk(url).read_bytes()) - pixels(png)).max() < 64, settings


def moves(figure, name, control):
    """Take a control to each of its values with the keyboard, and yield the value."""
    field = figure.locator(f'[name="{name}"]')
    field.focus()
    if isinstance(control, Toggle):
        for _ in range(2):
            figure.page.keyboard.press("Space")
            yield field.is_checked()
        return
    texts = field.evaluate("field => JSON.parse(field.dataset.texts)")
    assert len(texts) > 1
    for place, text in enumerate(texts):
        onward = "ArrowRight" if isinstance(control, Slider) else "ArrowDown"
        figure.page.keyboard.press(onward if place else "Home")
        yield next(value for value in control.values if control.text(value) == text)


def go_to(figure, panel, name, value):
    control, field = panel.controls[name], figure.locator(f'[name="{name}"]')
    if isinstance(control, Toggle):
        field.set_checked(value)
    elif isinstance(control, Slider):
        texts = field.evaluate("field => JSON.parse(field.dataset.texts)")
        field.fill(str(texts.index(control.text(value))))
    else:
        field.select_option(label=control.text(value))


def assert_every_control_works(figure, cell, every_value):
    start, panel = cell.panel.settings, cell.recipe.make().large()
    panel.view_of(panel.settings)  # fixes the layout
    figure.scroll_into_view_if_needed()
    assert_pictured(assert_shows(figure, panel, start), panel, start)
    for name, control in panel.controls.items():
        for value in moves(figure, name, control):
            picture = assert_shows(figure, panel, settings := {**start, name: value})
            if not every_value and value != start[name]:
                break
        if every_value:
            assert_pictured(picture, panel, settings)
        go_to(figure, panel, name, start[name])
        assert_shows(figure, panel, start)


@pytest.mark.parametrize("lesson", [lesson.notebook for lesson in LESSONS])
def test_every_control_of_every_panel_gives_pythons_sentence_and_picture(site, visit, lesson):
    cells = list(panel_cells(NOTEBOOKS / f"{lesson}.ipynb"))
    page = visit(site / f"{lesson}.html")
    figures = page.locator(".live-panel").all()
    for figure, cell in zip(figures, cells, strict=True):
        assert_every_control_works(figure, cell, every_value=True)


def test_every_control_of_every_demo_gives_pythons_sentence(site, visit):
    cells = [c for c in panel_cells(NOTEBOOKS / "lecture_demos.ipynb") if not c.is_step]
    figures = visit(site / "lecture_demos.html").locator(".live-panel").all()
    for figure, cell in zip(figures, cells, strict=True):
        assert_every_control_works(figure, cell, every_value=False)


@pytest.mark.parametrize("lesson", [lesson.notebook for lesson in LESSONS])
def test_a_lesson_first_loads_under_two_megabytes(site, visit, lesson):
    page = visit(site / f"{lesson}.html")
    page.wait_for_load_state("networkidle")
    files = {on_disk(url) for url in page.asked if url.startswith("file:")}
    assert sum(file.stat().st_size for file in files) < 2_000_000


# The rest is about the script and the styles, on a bare page with two panels in full.


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Makes a page of the first panel, with the seeds of only one setting, and the matrix."""
    folder = tmp_path_factory.mktemp("bare")
    notebook = read("05_classification_metrics")
    notebook.cells = [
        *(cell for cell in read("00_start_here").cells if "first_test_panel()" in cell.source),
        *(cell for cell in notebook.cells if "matrix_panel()" in cell.source),
    ]
    nbformat.write(notebook, folder / "two.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(first_test_panel, "web_frames", WebFrames(held_out=(20, 40, 60)))
        first, matrix = live_panels([folder / "two.ipynb"], folder).values()

    def page(body="{first}{matrix}", theme="light", into=folder):
        colours = "background: #14181e; color: #ced6dd" if theme == "dark" else ""
        (into / "page.html").write_text(
            f'<!doctype html><html lang="en" data-theme="{theme}"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width"><title>Panels</title>'
            '<link rel="stylesheet" href="panels/panel.css"><script src="panels/panel.js"></script>'
            f'<body style="{colours}"><main><h1>Panels</h1>'
            f"{body.format(first=first, matrix=matrix)}</main>",
            "utf-8",
        )
        return into / "page.html"

    page.folder = folder
    return page


def test_only_the_reader_changes_the_seed_and_is_offered_one_that_is_drawn(bare, visit):
    figure, panel = visit(bare()).locator(".live-panel").first, first_test_panel()
    note, offer = figure.locator(".live-note"), figure.get_by_role("button", name="Go to seed 1")
    go_to(figure, panel, "seed", 7)
    go_to(figure, panel, "held_out", 40)
    expect(figure.locator(".live-sentence")).to_contain_text("up to seed 3, and you are at seed 7")
    expect(figure.locator('[name="seed"]')).to_have_attribute("aria-valuetext", "7")
    expect(figure.locator("img")).to_be_hidden()
    go_to(figure, panel, "held_out", 20)
    assert assert_shows(figure, panel, {"held_out": 20, "seed": 7})
    expect(offer).to_be_hidden()
    go_to(figure, panel, "held_out", 40)
    offer.press("Enter")
    assert assert_shows(figure, panel, {"held_out": 40, "seed": 1})
    expect(figure.locator('[name="held_out"]')).to_be_focused()
    expect(note).to_contain_text("The seed is different now")
    go_to(figure, panel, "held_out", 20)
    assert_shows(figure, panel, {"held_out": 20, "seed": 1})
    go_to(figure, panel, "held_out", 60)
    figure.locator('[name="seed"]').press("End")
    assert_shows(figure, panel, {"held_out": 60, "seed": 3})
    expect(note).to_contain_text("stops at seed 3")
    figure.locator('[name="seed"]').press("ArrowLeft")
    assert_shows(figure, panel, {"held_out": 60, "seed": 2})
    expect(note).to_be_empty()


def test_a_preset_sets_every_count_and_an_impossible_matrix_has_no_picture(bare, visit):
    figure, panel = visit(bare()).locator(".live-panel").last, matrix_panel()
    figure.get_by_role("button", name="Always good").click()
    assert assert_shows(figure, panel, {"tn": 700, "fp": 0, "fn": 300, "tp": 0})
    expect(figure).to_contain_text("Accuracy 0.700.")
    height = figure.bounding_box()["height"]
    for name in "tn", "fn":
        go_to(figure, panel, name, 0)
    assert not assert_shows(figure, panel, dict.fromkeys(panel.controls, 0))
    expect(figure).to_contain_text("nothing to score")
    assert figure.bounding_box()["height"] == height
    figure.get_by_role("button", name="The tree").press("Enter")
    assert assert_shows(figure, panel, panel.settings)


def test_a_moved_panel_says_so_and_its_button_or_an_event_resets_it(bare, visit):
    figure, panel = visit(bare("{first}")).locator(".live-panel"), first_test_panel()
    for reset in (
        figure.get_by_role("button", name="Reset").click,
        lambda: figure.dispatch_event("live-reset"),
        lambda: go_to(figure, panel, "held_out", 20),
    ):
        go_to(figure, panel, "held_out", 40)
        expect(figure).to_contain_class("live-moved")
        reset()
        assert_shows(figure, panel, panel.settings)
        expect(figure).not_to_contain_class("live-moved")


def test_a_late_picture_never_replaces_a_newer_one(bare, visit):
    page, panel = visit(bare("{first}")), first_test_panel()
    figure = page.locator(".live-panel")
    page.wait_for_load_state("networkidle")
    page.evaluate(HOLD_BACK_NEW_PICTURES)
    go_to(figure, panel, "seed", 12)
    expect(figure).to_have_attribute("aria-busy", "true")
    go_to(figure, panel, "seed", 2)  # a neighbour of the start, and so loaded already
    picture = assert_shows(figure, panel, {"held_out": 20, "seed": 2})
    page.evaluate("release()")
    page.wait_for_timeout(200)
    assert assert_shows(figure, panel, {"held_out": 20, "seed": 2}) == picture
    expect(figure).to_have_attribute("aria-busy", "false")


@pytest.mark.parametrize("lost", ["*.webp", "*.js"])
def test_a_lost_file_is_owned_up_to_and_tried_again(bare, visit, tmp_path, lost):
    shutil.copytree(bare.folder / "panels", tmp_path / "panels")
    for file in tmp_path.glob(f"panels/*/{lost}"):
        file.unlink()
    figure = visit(bare("{first}", into=tmp_path)).locator(".live-panel")
    go_to(figure, panel := first_test_panel(), "seed", 9)
    expect(figure).to_contain_text("could not be loaded")
    expect(figure.locator("img")).to_be_hidden()
    shutil.copytree(bare.folder / "panels", tmp_path / "panels", dirs_exist_ok=True)
    go_to(figure, panel, "seed", 10)
    assert assert_shows(figure, panel, {"held_out": 20, "seed": 10})


def test_a_hidden_panel_loads_nothing_and_a_shown_one_only_its_neighbours(bare, visit):
    page = visit(bare("<div hidden>{first}</div>"))
    page.wait_for_load_state("networkidle")
    assert not [url for url in page.asked if "first_test_panel" in url]
    page.evaluate("document.querySelector('div').hidden = false")
    page.wait_for_timeout(1000)
    assert len({url for url in page.asked if url.endswith(".webp")}) == 3


def test_two_copies_move_apart_and_keep_their_keys_from_the_page(bare, visit):
    page, panel = visit(bare("{first}{first}")), first_test_panel()
    page.evaluate("addEventListener('keydown', () => window.turned = true)")
    one, other = page.locator(".live-panel").all()
    one.get_by_role("slider", name="Held out").press("ArrowRight")
    assert_shows(one, panel, {"held_out": 40, "seed": 1})
    expect(one.get_by_role("slider", name="Held out")).to_have_attribute("aria-valuetext", "40")
    assert_shows(other, panel, panel.settings)
    assert not page.evaluate("window.turned")


def test_with_no_script_and_in_print_there_is_a_picture_its_settings_and_no_controls(bare, visit):
    panel, printed = first_test_panel(), visit(bare("{first}"))
    printed.emulate_media(media="print")
    for page in visit(bare("{first}"), java_script_enabled=False), printed:
        expect(page.get_by_role("img", name=sentence_for(panel, panel.settings))).to_be_visible()
        expect(page.get_by_text(sentence_for(panel, panel.settings))).to_be_visible()
        expect(page.get_by_text("Held out: 20 · Seed: 1")).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(0)


def test_a_phone_needs_no_sideways_scrolling_and_a_tap_moves_a_slider(bare, visit):
    page = visit(bare(), 390, 844, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    box = page.get_by_role("slider", name="Held out").bounding_box()
    assert box["height"] >= 44
    page.touchscreen.tap(box["x"] + box["width"] - 4, box["y"] + box["height"] / 2)
    assert_shows(page.locator(".live-panel").first, first_test_panel(), {"held_out": 60, "seed": 1})


def test_a_finger_that_scrolls_from_a_sliders_track_leaves_it_and_one_that_drags_moves_it(
    bare, visit
):
    page = visit(bare(), 390, 400, has_touch=True, is_mobile=True)
    figure, screen = page.locator(".live-panel").first, page.context.new_cdp_session(page)
    figure.evaluate("f => f.addEventListener('live-change', () => window.moved = true)")

    def swipe(start, right, down):
        box = figure.get_by_role("slider", name="Seed").bounding_box()
        x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
        for step in range(11):
            point = {"x": x + right * step / 10, "y": y + down * step / 10}
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            screen.send("Input.dispatchTouchEvent", touch)
            page.wait_for_timeout(20)
        page.wait_for_timeout(150)  # so that the page does not glide on
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(0.7, 6, -60)
    assert page.evaluate("scrollY") > 20 and not page.evaluate("window.moved")
    assert_shows(figure, first_test_panel(), {"held_out": 20, "seed": 1})
    swipe(0.3, 160, 5)
    assert_shows(figure, first_test_panel(), {"held_out": 20, "seed": 20})


def test_a_phone_loads_only_narrow_pictures_and_a_turned_or_printed_one_is_wide(bare, visit):
    def widths_asked(page):
        page.wait_for_load_state("networkidle")
        return {Image.open(on_disk(url)).width for url in page.asked if url.endswith(".webp")}

    def assert_pictured_at(width):
        page.wait_for_function(f"document.querySelector('img').naturalWidth == {width}")
        assert page.locator("img").evaluate("image => image.currentSrc") != first
        box, picture = page.locator("img").bounding_box(), Image.open(on_disk(shown()))
        assert box["width"] / box["height"] == pytest.approx(width / picture.height, 0.01)

    def shown():
        return assert_shows(figure, panel, panel.settings | {"seed": 9})

    page, panel = visit(bare("{first}"), 390, 844), first_test_panel()
    figure, wide, narrow = page.locator(".live-panel"), 1512, NARROW_INCHES * DPI
    first = assert_shows(figure, panel, panel.settings)
    go_to(figure, panel, "seed", 9)
    shown()
    assert_pictured_at(narrow)
    assert widths_asked(page) == {narrow}
    page.set_viewport_size({"width": 844, "height": 390})
    assert_pictured_at(wide)
    page.set_viewport_size({"width": 390, "height": 844})
    assert_pictured_at(narrow)
    page.emulate_media(media="print")
    assert_pictured_at(wide)
    assert widths_asked(visit(bare("{first}"))) == {wide}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing(bare, visit, theme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright")
    page = visit(bare(theme=theme))
    page.get_by_role("slider", name="Held out").press("End")
    page.get_by_role("slider", name="Seed").press("End")
    expect(page.get_by_text(re.compile("stops at seed"))).to_be_visible()
    results = axe.Axe().run(page)
    assert not results.violations_count, results.generate_report()
