"""Every page on a phone, with all that is folded opened."""

import json
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import needs_browser
from tests.site.test_site_pages import LESSON, PAGES, PHONE, parsed, serious_findings
from tests.site.test_site_pages import browser as browser
from tests.site.test_site_pages import visit as visit

pytestmark = [pytest.mark.slow, needs_browser]
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}

FAULTS = """async () => {
    for (const fold of document.querySelectorAll('details')) fold.open = true;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    await new Promise(resolve => setTimeout(resolve));
    const faults = [], width = document.documentElement.clientWidth;
    const note = (fault, part) => faults.push(`${fault}: ${part.textContent.trim().slice(0, 60)}`);
    if (document.documentElement.scrollWidth > width) faults.push('page too wide');
    const inside = '.bd-article-container *, .bd-footer-content *';
    for (const part of document.querySelectorAll(inside)) {
        if (!part.checkVisibility()) continue;
        const style = getComputedStyle(part), box = part.getBoundingClientRect();
        const lettered = [...part.childNodes].some(node => node.nodeType == 3 && node.data.trim());
        if (lettered && parseFloat(style.fontSize) < 10) note(style.fontSize, part);
        const boxed = part.parentElement.closest('.scrolls, pre');  // whose box is tried below
        if (lettered && !boxed && (box.left < 0 || box.right > width + 0.5))
            note('off the screen', part);
        if (part.matches('.cell_output img') && box.width < Math.min(width - 24, part.naturalWidth))
            if (!part.closest('.text_html > div')) faults.push(`picture of ${box.width} px`);
        if (style.overflowX == 'visible' || part.scrollWidth <= part.clientWidth + 1) continue;
        if (part.matches('select, input')) continue;
        const table = part.matches('.printed-table') || part.querySelector(':scope > table');
        const cue = part.previousElementSibling;
        if (!table || !/\\d/.test(part.textContent)) note('scrolls, and is no data table', part);
        else if (!cue?.textContent.includes('Scroll sideways') || part.tabIndex)
            note('scrolls with no cue, or no focus', part);
    }
    return faults;
}"""


@pytest.mark.parametrize("name", PAGES)
def test_no_lettering_is_under_ten_pixels_and_only_a_data_table_scrolls(visit, site, name):
    page = visit(f"{name}.html?q=fold", **TOUCH)
    for width in 390, 360, 320:
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate(FAULTS) == [], width
    # Fitting adds no letter to code, output or a formula, and loses none.
    shown = page.locator("article :is(pre, .formula)").evaluate_all(
        "parts => parts.map(p => p.textContent.replaceAll('Scroll sideways for more', ''))"
    )
    written = parsed(site / f"{name}.html").select("article :is(pre, .formula)")
    assert [text.rstrip() for text in shown] == [part.get_text().rstrip() for part in written]


def test_a_printed_table_keeps_its_columns_and_the_arrows_scroll_it(visit):
    page = visit("14_rare_classes.html", viewport=PHONE)
    table = page.locator(".printed-table", has_text="mean probability")
    lines = table.inner_text().strip("\n").split("\n")
    line_height = table.evaluate("table => parseFloat(getComputedStyle(table).lineHeight)")
    assert len(lines) == round(table.bounding_box()["height"] / line_height) == 5
    table.press("ArrowRight")
    page.wait_for_function("table => table.scrollLeft > 0", arg=table.element_handle())
    assert "14_rare_classes" in page.url


def test_a_table_of_words_shows_its_last_column(visit):
    page = visit("00_start_here.html", viewport={"width": 320, "height": 600})
    cell = page.get_by_role("cell", name="how far its number is from the true number")
    cell.scroll_into_view_if_needed()
    expect(cell).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollX") == 0 and cell.bounding_box()["width"] > 200


def test_a_tap_or_enter_enlarges_a_still_and_a_panels_present_picture(visit):
    page = visit(f"{LESSON}.html", **TOUCH)
    larger = page.get_by_role("dialog", name="Enlarged picture").locator("img")
    panel = page.locator(".live-panel").first
    panel.get_by_role("checkbox", name="Shuffle").check()
    expect(panel.locator(".live-settings")).to_contain_text("Shuffle: yes")
    for picture in page.locator("article img").first, panel.locator("img"):
        picture.tap()
        assert larger.get_attribute("src") == picture.evaluate("picture => picture.currentSrc")
        assert larger.bounding_box()["width"] > 1.9 * picture.bounding_box()["width"]
        page.get_by_role("button", name="Close").tap()
        expect(larger).to_be_hidden()
    picture.press("Enter")
    expect(larger).to_be_visible()
    assert serious_findings(page) == []
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('.enlarged div').scrollLeft > 0")
    page.keyboard.press("Escape")
    expect(picture).to_be_focused()


def test_the_toolbar_is_labelled_and_the_list_of_sections_closes_behind_the_reader(visit):
    page = visit(f"{LESSON}.html", **TOUCH)
    words = page.locator(".bd-header-article .tool:visible span").all()
    assert [word.inner_text() for word in words if word.bounding_box()["width"] > 20] == [
        "Menu", "Notebook", "All answers", "Print", "Colours", "Search", "Sections",
    ]  # fmt: skip
    page.get_by_role("button", name="Sections").tap()
    page.get_by_role("dialog").get_by_role("link", name="Choosing k").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("heading", name="Choosing k")).to_be_in_viewport()
    expect(page.locator("#choosing-k")).to_be_focused()
    page.get_by_role("button", name="Colours").tap()
    page.get_by_role("button", name="Dark").tap()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_wrapped_code_is_copied_as_it_was_written(visit, site):
    page = visit(f"{LESSON}.html", viewport=PHONE)
    copied = page.locator(".cell_input pre").evaluate_all(
        "all => all.map(pre => (getSelection().selectAllChildren(pre), `${getSelection()}`))"
    )
    written = parsed(site / f"{LESSON}.html").select(".cell_input pre")
    assert [code.strip() for code in copied] == [code.get_text().strip() for code in written]


def test_a_root_sign_covers_its_fraction_in_the_sites_own_font(visit):
    page = visit("02_train_test_split.html", viewport=PHONE)
    assert page.evaluate(
        "[...document.fonts].some(font => font.family.includes('Math') && font.status == 'loaded')"
    )
    root = page.locator(".formula msqrt").first
    shot = Image.open(BytesIO(root.screenshot())).convert("L")
    sign = root.locator("mfrac").bounding_box()["x"] - root.bounding_box()["x"]
    _, top, _, bottom = shot.crop((0, 0, sign, shot.height)).point(lambda v: v < 128).getbbox()
    assert bottom - top > 0.8 * shot.height


def test_every_kind_of_practice_question_fits_a_phone(visit, site):
    """The page asks one at random, so here it shows one of each kind at once."""
    files = [file for file in (site / "practice").iterdir() if file.stem != "practice"]
    scripts = [file.read_text("utf-8") for file in files]
    firsts = [json.loads(script.partition(" = ")[2].rstrip(";\n"))[0] for script in scripts]
    assert len(firsts) > 100
    page = visit("practice.html", **TOUCH)
    page.locator(".heldout-practice").evaluate(
        "(box, html) => box.insertAdjacentHTML('afterbegin', html)",
        "".join(f"<div>{variant['text']}{variant['solution']}</div>" for variant in firsts),
    )
    for width in 390, 360, 320:
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate(FAULTS) == [], width
