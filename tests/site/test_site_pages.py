"""The built site: its files, and its pages in a browser that can reach no other host."""

import re
import shutil
from copy import copy
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from helpers.course import FILES, LESSONS, LESSONS_WITH_EXERCISES, OURS
from helpers.exercises.exercise import exercises_of
from helpers.tools.site.contents import Contents
from scripts.check_install import hosted
from tests.browser import needs_browser, new_browser
from tests.notebook_files import exercise_cells, read

pytestmark = [pytest.mark.slow, needs_browser]
NAMES = Contents(OURS, FILES, teacher=True).page_names().values()
DECKS = [*(name for name in NAMES if name.startswith("slides-")), "slides-lecture_demos"]
PAGES = ["index", "run", "search", "slides", *(name for name in NAMES if name not in DECKS)]
LESSON = LESSONS[3].notebook
PHONE = {"width": 390, "height": 844}
LEFT_OUT = {"notebook-only", "remove-output"}
TOO_WIDE = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
ONLY_IN_A_NOTEBOOK = re.compile(
    r"(?i)\b(?:run (?:the|this|its|that|each|all)(?: \w+)? cells?|cell (?:again|runs)|a new cell"
    r"|press run|run all|shift ?\+ ?enter|type a count|double-click|(?:the|restart) kernel"
    r"|in this notebook)\b|\b(?:hint|solution)\("
)


@cache
def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


@cache
def anchors(file):
    return [tag["id"] for tag in parsed(file).select("[id]")]


def serious_findings(page):
    # To preload styles, axe would fetch them, which a page on a disk may not.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response
    return [
        (violation["id"], node["html"][:150], node["failureSummary"])
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.fixture(scope="module")
def browser():
    with new_browser() as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    """Opens a page. Afterwards, it must have had no error, and asked for nothing but its site."""
    troubles, opened = [], []

    def open_page(name, root=None, **options):
        root = root or site.as_uri()
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda said: said.type == "error" and troubles.append(said.text))
        page.on("request", lambda r: r.url.startswith((root, "data:")) or troubles.append(r.url))
        opened.append(page)
        page.goto(f"{root}/{name}")
        if options.get("java_script_enabled", True):
            page.evaluate("document.fonts.ready")
        return page

    yield open_page
    for page in opened:
        page.close()
    assert troubles == []


def test_no_link_is_dead_and_nothing_comes_from_another_host(site):
    pages = sorted(site.rglob("*.html"))
    assert {site / f"{name}.html" for name in [*PAGES, *DECKS]} == set(pages)
    for file in pages:
        assert len(set(anchors(file))) == len(anchors(file)), file.name
        for tag in parsed(file).select("[href], [src], [action]"):
            link = urlsplit(tag.get("href") or tag.get("src") or tag.get("action"))
            if link.scheme or link.netloc:
                assert tag.name == "a" or link.scheme == "data" or tag.get("rel") == ["canonical"]
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            assert target.is_file() and target.is_relative_to(site), (file.name, link)
            assert not link.fragment or unquote(link.fragment) in anchors(target), (file.name, link)
    for sheet in site.rglob("*.css"):
        assert not re.search(r"""(url\(|@import)[\s"']*(https?:|//)""", sheet.read_text("utf-8"))


@pytest.mark.parametrize("name", [path.stem for path in OURS.notebooks.values()])
def test_a_page_shows_what_its_notebook_holds(site, name):
    notebook, page = read(name), parsed(site / f"{name}.html")
    article = page.article
    notebook.cells = [c for c in notebook.cells if not LEFT_OUT & {*c.metadata.get("tags", [])}]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    described = [
        o.metadata["image/png"]["alt"] for o in outputs if "image/png" in o.get("data", {})
    ]
    assert [picture["alt"] for picture in article("img")] == described and all(described)
    assert all(o.text.strip() in article.get_text() for o in outputs if o.output_type == "stream")

    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert len(article.select(".option.right")) == prose.count("**Right.**")
    assert len(article.select(".option.no")) == prose.count("**No.**")
    assert len(article.select(".formula")) == prose.count("$$") // 2
    assert not any("\\" in formula.get_text() for formula in article("math"))
    words = "".join(s for s in article.strings if not s.find_parent(["pre", "code", "style"]))
    assert not re.search(r"\$|\*\*|\]\(|Run this cell to get", words)

    download = f'a[download][href="notebooks/{name}.ipynb"]'
    assert page.select(f".article-header-buttons {download}")
    need_python = len(exercise_cells(notebook)) + sum(
        "workbench_panel(" in cell.source for cell in notebook.cells if cell.cell_type == "code"
    )
    assert len(article.select(f".cell {download}")) >= need_python


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_passes_axe_in_both_themes(visit, name):
    page = visit(f"{name}.html", viewport=PHONE, color_scheme="dark")
    page.evaluate("for (const answer of document.querySelectorAll('details')) answer.open = true")
    page.wait_for_timeout(400)  # the theme then makes whatever scrolls focusable
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    assert not page.evaluate(TOO_WIDE)
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 1366, "height": 768})
    page.emulate_media(color_scheme="light")
    page.wait_for_function("document.documentElement.dataset.theme == 'light'")
    page.wait_for_timeout(400)
    assert not page.evaluate(TOO_WIDE)
    assert serious_findings(page) == []


@pytest.mark.parametrize("name", [path.stem for path in OURS.notebooks.values()])
def test_no_page_tells_its_reader_to_do_what_only_a_notebook_can(site, name):
    page = copy(parsed(site / f"{name}.html").article)
    frames = "".join((site / p["data-frames"]).read_text() for p in page.select(".live-panel"))
    for code in page.select(".cell_input"):
        code.decompose()
    assert not ONLY_IN_A_NOTEBOOK.findall(" ".join(page.get_text().split()) + frames)


@pytest.mark.parametrize("lesson", LESSONS_WITH_EXERCISES, ids=lambda lesson: lesson.notebook)
def test_each_exercise_has_its_hints_and_its_solution_folded(site, lesson):
    page, exercises = parsed(site / f"{lesson.notebook}.html"), exercises_of(lesson)
    assert not page.select(".help[open]")
    for exercise in exercises:
        [section] = page.select(f'section:has(> h3:-soup-contains("Exercise {exercise.number} "))')
        *hints, solution = section.select(".help")
        assert [h.p.get_text() for h in hints] == [h.replace("`", "") for h in exercise.hints]
        assert solution.pre.get_text().strip() == exercise.solution_code()


def test_hints_open_one_at_a_time_with_no_script(visit):
    page = visit(f"{LESSON}.html", java_script_enabled=False)
    exercise = page.locator("section", has=page.locator("> h3", has_text="Exercise 3.2"))
    for number in 1, 2, 3:
        expect(exercise.locator("summary:visible", has_text="Hint")).to_have_count(number)
        exercise.get_by_text(f"Hint {number} of 3").click()
        expect(exercise.locator(".help p:visible")).to_have_count(number)
    expect(exercise.locator(".help pre")).to_be_hidden()
    exercise.locator("summary", has_text="Solution").click()
    expect(exercise.locator(".help pre")).to_contain_text("def stratified_folds(y, k):")


def test_each_lesson_loads_under_two_megabytes_even_when_read_to_the_end(visit, site):
    with hosted(site) as root:
        for name in "index", *(lesson.notebook for lesson in LESSONS):
            page = visit(f"{name}.html", root)
            for panel in page.locator(".live-panel").all():
                panel.scroll_into_view_if_needed()
            page.wait_for_load_state("networkidle")
            sizes = page.evaluate("performance.getEntries().map(e => e.decodedBodySize ?? 0)")
            assert 500_000 < sum(sizes) < 2_000_000, name
            page.close()


def test_the_front_pages_panel_works(visit):
    page = visit("index.html")
    expect(page.locator(".live-sentence")).to_contain_text("Degree 12 has")
    page.get_by_role("slider", name="Degree").press("Home")
    expect(page.locator(".live-sentence")).not_to_contain_text("Degree 12 has")


def test_practice_asks_a_question_under_its_heading(visit):
    page = visit("practice.html", viewport=PHONE)
    expect(page.locator(".heldout-practice form fieldset")).to_be_visible()
    expect(page.get_by_role("heading", name="Practice questions")).to_be_visible()
    assert page.get_by_role("button", name="Skip", exact=True).bounding_box()["height"] >= 44


def test_a_phone_opens_the_navigation_answers_a_quiz_and_downloads(visit, site):
    page = visit("index.html", viewport=PHONE)
    page.locator(".primary-toggle").click()
    page.get_by_role("dialog").get_by_role("link", name="03 ·").click()
    option = page.locator(".option.right").first
    expect(option.get_by_text("Right.")).to_be_hidden()
    option.locator("summary").click()
    expect(option.get_by_text("Right.")).to_be_visible()
    with page.expect_download() as started:
        page.get_by_role("link", name="Notebook", exact=True).click()
    assert started.value.suggested_filename == f"{LESSON}.ipynb"
    assert started.value.path().read_bytes() == (site / f"notebooks/{LESSON}.ipynb").read_bytes()


def test_a_hand_out_has_answers_only_when_they_are_opened(visit):
    page = visit(f"{LESSON}.html")
    for shown in False, True:
        page.emulate_media(media="print")
        printed = page.locator("body").inner_text()
        assert "k-fold cross-validation" in printed and "A. It is tested in nine rounds" in printed
        assert ("Right." in printed) == ("What you should have seen" in printed) == shown
        assert "Download the notebook" not in printed and "Search" not in printed
        page.emulate_media(media="screen")
        page.get_by_role("button", name="All answers").click()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_field_guide_prints_on_one_sheet_with_links_to_the_published_site(
    visit, site, tmp_path, paper
):
    shutil.copytree(site / "_static", tmp_path / "_static")
    html = (site / "field_guide.html").read_text("utf-8")
    published = '<link rel="canonical" href="https://example.org/course/field_guide.html">'
    (tmp_path / "guide.html").write_text(html.replace("<head>", f"<head>{published}"), "utf-8")
    page = visit("guide.html", tmp_path.as_uri())
    pdf = page.pdf(format=paper)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
    links = re.findall(rb"/URI \((.*?)\)", pdf)
    assert b"https://example.org/course/08_leakage.html#groups" in links
    assert all(link.startswith(b"https://example.org/course/") for link in links)
    assert page.locator("article a[href^='https://example.org']").count() == 0


# Everything on show must lie inside the slide, and the panel must end above the answer.
