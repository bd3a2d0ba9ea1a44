"""What the browser remembers of a reader."""

import shutil

import pytest
from playwright.sync_api import expect

from scripts.check_install import hosted
from tests.browser import needs_browser
from tests.site.test_site_pages import LESSON, PHONE, serious_findings
from tests.site.test_site_pages import browser as browser
from tests.site.test_site_pages import visit as visit

pytestmark = [pytest.mark.slow, needs_browser]
REFUSALS = {
    "blocked": """for (const name of ['localStorage', 'sessionStorage'])
        Object.defineProperty(window, name, {configurable: true, get() { throw new Error() }})""",
    "full": "Storage.prototype.setItem = () => { throw new Error('full') }",
}


@pytest.fixture
def two_courses(site, tmp_path):
    for course in "one", "two":
        shutil.copytree(site / "_static", tmp_path / course / "_static")
        (tmp_path / course / "panels").symlink_to(site / "panels")
        for name in "index.html", f"{LESSON}.html":
            shutil.copyfile(site / name, tmp_path / course / name)
    return tmp_path


@pytest.fixture(params=["disk", "host"])
def root(request, two_courses):
    with hosted(two_courses) as host:
        yield host if request.param == "host" else two_courses.as_uri()


def read_down_to(page, heading):
    page.keyboard.press("Shift")
    page.get_by_role("heading", name=heading).evaluate(
        "h => scrollBy({top: h.getBoundingClientRect().top + 200, behavior: 'instant'})"
    )
    page.wait_for_timeout(700)


def assert_just_past(page, heading):
    page.wait_for_function(
        "heading => Math.abs(heading.getBoundingClientRect().top + 200) < 5",
        arg=page.get_by_role("heading", name=heading).element_handle(),
        timeout=10_000,
    )


def opened(page):
    return page.locator(".option[open] > summary").all_inner_texts()


def answer(page, *places):
    for place in places:
        page.locator(".option > summary").nth(place).click()
    return opened(page)


def test_the_front_page_and_the_lesson_offer_to_carry_on_in_this_course_alone(visit, root):
    page = visit("one/index.html", root, viewport=PHONE)
    expect(page.locator(".carry-on")).to_have_count(0)
    page.goto(f"{root}/one/{LESSON}.html")
    read_down_to(page, "Choosing k")
    page.goto(f"{root}/one/{LESSON}.html?from=a-link#sorted-rows")
    page.wait_for_timeout(700)
    page.goto(f"{root}/two/index.html")
    expect(page.locator(".carry-on")).to_have_count(0)
    page.goto(f"{root}/one/index.html")
    expect(page.locator(".carry-on")).to_contain_text("03 · k-fold cross-validation, at “Choosing")
    page.get_by_role("link", name="Carry on").click()
    assert_just_past(page, "Choosing k")
    page.goto("about:blank")
    page.goto(f"{root}/one/{LESSON}.html")
    assert page.evaluate("scrollY") == 0
    page.get_by_role("button", name="Carry on").click()
    assert_just_past(page, "Choosing k")


def test_a_whole_quiz_finishes_the_lesson_and_the_reader_can_forget_it_all(visit, root):
    page = visit(f"two/{LESSON}.html", root)
    kept = answer(page, 2)
    page.goto(f"{root}/one/{LESSON}.html")
    finished = page.get_by_role("checkbox", name="I have finished this lesson")
    page.get_by_role("button", name="All answers").click()
    page.reload()
    assert opened(page) == []
    answer(page, 0, 1, 0, 3)  # the first is opened, and shut again
    expect(finished).not_to_be_checked()
    chosen = answer(page, 8)
    page.reload()
    assert opened(page) == chosen and len(chosen) == 3
    expect(finished).to_be_checked()
    page.emulate_media(media="print")
    expect(page.locator(".option > p:visible")).to_have_count(0)
    page.emulate_media(media="screen")
    page.goto(f"{root}/one/index.html")
    expect(page.locator(".carry-on")).to_contain_text("finished 1 of 19 lessons. Next is")
    expect(page.locator(".lessons a:has(.tick)")).to_contain_text("k-fold")
    assert serious_findings(page) == []

    page.goto(f"{root}/one/{LESSON}.html")
    page.evaluate("localStorage['heldout-practice Held Out'] = '{}'")
    page.on("dialog", lambda question: question.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Forget my progress").click()
    assert opened(page) == [] and not finished.is_checked()
    left = [key for key in page.evaluate("Object.keys(localStorage)") if "heldout" in key]
    assert left and all("/two/" in key for key in left)
    page.goto(f"{root}/two/{LESSON}.html")
    assert opened(page) == kept


def test_after_a_rebuild_an_answer_stays_only_with_its_own_question(visit, two_courses):
    file = two_courses / f"one/{LESSON}.html"
    page = visit(f"one/{LESSON}.html", two_courses.as_uri())
    *_, third = answer(page, 0, 3, 6)
    page.get_by_role("checkbox", name="I have finished this lesson").uncheck()
    read_down_to(page, "Choosing k")
    html = file.read_text("utf-8")
    for old, new in [
        ("how is each row used?", "how is no row used?"),
        ("About 33%, the same as guessing", "About 50%"),
        ("choosing-k", "picking-k"),
    ]:
        assert old in html
        html = html.replace(old, new)
    page.goto("about:blank")
    file.write_text(html, "utf-8")
    page.goto(file.as_uri())
    assert opened(page) == [third]
    page.goto((file.parent / "index.html").as_uri())
    page.get_by_role("link", name="Carry on").click()
    page.wait_for_url(file.as_uri())
    page.wait_for_timeout(700)  # for any scroll to a place
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    expect(page.locator(".carry-on")).to_have_count(0)


@pytest.mark.parametrize("refusal", [None, *REFUSALS])
def test_back_from_the_glossary_keeps_a_panel_even_with_no_storage(visit, site, refusal):
    page = visit("run.html")
    page.add_init_script(REFUSALS.get(refusal, ""))
    page.goto(lesson := (site / f"{LESSON}.html").as_uri())
    expect(page.get_by_role("button", name="Forget my progress")).to_have_count(int(not refusal))
    assert len(answer(page, 0)) == 1
    page.get_by_text("What you should have seen").first.click()
    shuffle = page.get_by_role("checkbox", name="Shuffle").first
    shuffle.check()
    page.locator("article").get_by_role("link", name="glossary").last.click()
    page.wait_for_url("**/glossary.html")
    page.go_back()
    expect(shuffle).to_be_checked()
    expect(page.locator(".live-settings").first).to_contain_text("Shuffle: yes")
    expect(page.locator("details:not(.option)[open]")).to_have_count(1)
    expect(page.locator("article").get_by_role("link", name="glossary").last).to_be_in_viewport()
    page.goto("about:blank")
    page.goto(lesson)
    expect(shuffle).not_to_be_checked()
