"""The lectures' decks, in a browser that can reach no other host."""

import re

import pytest
from playwright.sync_api import expect

from helpers.tools.site.panel_cells import panel_cells
from tests.browser import needs_browser
from tests.site.test_lecture import FIRST
from tests.site.test_site_pages import DECKS, PHONE, TOO_WIDE, parsed, serious_findings
from tests.site.test_site_pages import browser as browser
from tests.site.test_site_pages import visit as visit

pytestmark = [pytest.mark.slow, needs_browser]
DECK = f"slides-{FIRST.stem}.html"
PRESENT = "section section.present"
FAULTS = """async () => {
    const step = Reveal.getCurrentSlide(), scale = Reveal.getScale();
    const frame = step.querySelector('.screen').getBoundingClientRect();
    const faults = [...step.querySelectorAll('.screen *')].filter(part => {
        const box = part.getBoundingClientRect();
        return box.height && (box.bottom > frame.bottom + 1 || box.right > frame.right + 1);
    }).map(part => part.outerHTML.slice(0, 80));
    if (frame.top < -1 || frame.bottom > innerHeight + 1 || frame.right > innerWidth + 1)
        faults.push('off the screen');
    for (const picture of step.querySelectorAll('.picture img')) {
        await picture.decode();
        if (picture.getBoundingClientRect().height < 380 * scale) faults.push('a small picture');
    }
    return faults.map(fault => `${step.id}: ${fault}`);
}"""


def opened(visit, name, **options):
    page = visit(name, **options)
    page.wait_for_selector(".reveal.ready")
    page.evaluate("document.fonts.ready")
    return page


def first_vote(site):
    return parsed(site / DECK).select_one(".vote").parent["id"].removesuffix("0")


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (1024, 768)], ids=str)
def test_a_clicker_reaches_every_step_and_each_fits_the_screen(visit, site, deck, size):
    page = opened(visit, f"{deck}.html", viewport=dict(zip(PHONE, size, strict=True)))
    faults = []
    for step in parsed(site / f"{deck}.html").select("section section"):
        assert page.evaluate("Reveal.getCurrentSlide().id") == step["id"]
        faults += page.evaluate(FAULTS)
        page.keyboard.press("PageDown")
    assert faults == []


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone_a_deck_is_one_page_that_passes_axe(visit, deck, theme):
    page = visit(f"{deck}.html", viewport=PHONE, color_scheme=theme)
    expect(page.locator(".screen").last).to_be_visible()
    assert not page.evaluate(TOO_WIDE) and serious_findings(page) == []


def test_the_answers_step_moves_the_panel_and_only_then_marks_the_option(visit, site):
    page = opened(visit, f"{DECK}#{first_vote(site)}0")
    step = page.locator(PRESENT).locator("visible=true")

    def shades():
        return step.locator("li").evaluate_all("l => l.map(x => getComputedStyle(x).color)")

    rows = step.get_by_role("slider", name="Training rows")
    expect(rows).to_have_attribute("aria-valuetext", "30")
    assert len(set(shades())) == 1 and not step.locator(".caption").is_visible()
    page.keyboard.press("PageDown")
    expect(rows).to_have_attribute("aria-valuetext", "500")
    assert shades()[0] == shades()[2] != shades()[1]
    panel = next(c.panel for c in panel_cells(FIRST) if c.panel.settings["rows"] == 500)
    expect(step.locator("img")).to_have_attribute("alt", panel.view_of(panel.settings).sentence)


def test_a_slider_takes_the_arrows_and_a_clicker_still_moves_the_slides(visit, site):
    vote = first_vote(site)
    page = opened(visit, f"{DECK}#{vote}1")
    step = page.locator(f"#{vote}1")
    degree, words, sentence = map(step.locator, ["[name=degree]", ".caption", ".live-sentence"])
    degree.press("ArrowLeft")
    expect(degree).not_to_have_attribute("aria-valuetext", "12")
    expect(sentence).to_be_visible()
    expect(words).to_be_hidden()  # they are about degree 12
    moved = degree.input_value()
    for key, blank in ("b", True), ("ArrowLeft", False):
        page.keyboard.press(key)
        assert page.evaluate("Reveal.isPaused()") == blank and degree.input_value() == moved
    degree.press("PageDown")
    expect(page).to_have_url(re.compile(f"{vote}2$"))
    page.keyboard.press("ArrowLeft")
    expect(degree).to_have_attribute("aria-valuetext", "12")
    expect(words).to_be_visible()
    degree.press("Escape")
    assert not page.evaluate("Reveal.isOverview()")
    page.keyboard.press("Escape")
    assert page.evaluate("Reveal.isOverview()")
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile(f"{vote}1$"))
    page.reload()
    expect(words).to_be_visible()
    page.keyboard.press("m")
    expect(page.get_by_role("heading", name="Lecture slides")).to_be_visible()


def test_the_speakers_view_has_the_notes_and_drives_the_projector(visit, site):
    vote = first_vote(site)
    page = opened(visit, f"{DECK}#{vote}0")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    speaker = popup.value
    expect(speaker.locator(".speaker-controls-notes")).to_contain_text("Take the vote.")
    degree = speaker.frame_locator("#current-slide iframe").locator(f"#{vote}0 [name=degree]")
    degree.press("ArrowLeft")
    expect(page.locator(f"#{vote}0 [name=degree]")).to_have_value(degree.input_value())
    expect(page.locator(f"#{vote}0 .live-moved")).to_be_visible()
    degree.press("PageDown")
    expect(page).to_have_url(re.compile(f"{vote}1$"))
    expect(speaker.locator(".speaker-controls-notes")).to_contain_text("The dots are as noisy")
    speaker.close()


@pytest.mark.parametrize("deck", DECKS)
def test_a_hand_out_has_a_page_for_each_picture_and_each_finished_slide(visit, site, deck):
    page = visit(f"{deck}.html?print-pdf", color_scheme="dark")
    wanted = len(parsed(site / f"{deck}.html").select("section section:not([data-grows])"))
    expect(page.locator(".pdf-page")).to_have_count(wanted)
    page.evaluate("Promise.all([...document.images].map(picture => picture.decode()))")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == wanted
    assert page.locator("html").get_attribute("data-theme") == "light"


def test_a_hand_out_with_notes_loses_none(visit, site):
    page = visit(f"{DECK}?print-pdf&showNotes=separate-page")
    expect(page.locator(".speaker-notes-pdf").first).to_be_visible()
    printed = " ".join(page.locator(".speaker-notes-pdf").all_text_contents())
    assert all(note.get_text() in printed for note in parsed(site / DECK).select(".notes p"))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_vote_on_the_projector_passes_axe(visit, site, theme):
    page = opened(visit, f"{DECK}#{first_vote(site)}1", color_scheme=theme)
    assert serious_findings(page) == []
