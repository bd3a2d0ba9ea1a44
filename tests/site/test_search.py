"""The search, from a disk."""

import pytest
from playwright.sync_api import expect

from tests.browser import needs_browser
from tests.site.test_site_pages import PHONE, serious_findings
from tests.site.test_site_pages import browser as browser
from tests.site.test_site_pages import visit as visit

pytestmark = [pytest.mark.slow, needs_browser]


def test_a_search_starts_from_any_page_and_reaches_the_glossary(visit):
    page = visit("manual/setup.html")
    page.get_by_role("button", name="Search").first.click()
    page.keyboard.type("silhouette\n")
    expect(page.locator("#found h2").first).to_have_text("07 · Clustering indices")
    assert serious_findings(page) == []
    page.locator("#found a[href^=glossary]").first.click()
    expect(page.locator("#silhouette")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("data leakage", "08"),
        ("AUC", "05"),
        ("overfitting", "01"),
        ("confusion matrix", "05"),
        ("what is the bootstrap?", "13"),
        ("conform", "16"),
    ],
)
def test_the_lesson_that_teaches_it_comes_first(visit, query, lesson):
    page = visit(f"search.html?q={query}")
    assert page.locator("#found").get_by_role("heading").first.inner_text().startswith(lesson)


@pytest.mark.parametrize("word", ["AUC", "hyperparameter", "Chinstrap"])
def test_a_result_quotes_its_section_and_opens_at_the_match(visit, word):
    page = visit(f"search.html?q={word}", viewport=PHONE)
    results = page.locator("#found li li")
    for quoted in results.all_inner_texts():
        assert word.lower() in quoted.lower()
        assert not any(tool in quoted for tool in ("All answers", "Next:", "Reset", "**Right"))
    for link in results.locator("a").evaluate_all("links => links.slice(0, 4).map(a => a.href)"):
        page.goto("about:blank")
        page.goto(link)
        page.wait_for_function(
            """word => [...document.querySelectorAll('mark')].some(mark => {
                const {top, bottom} = mark.getBoundingClientRect();
                return mark.checkVisibility() && top > 50 && bottom < innerHeight
                    && mark.textContent.toLowerCase().startsWith(word) })""",
            arg=word.lower(),
            timeout=10_000,
        )


def test_no_quiz_or_solution_is_quoted_and_a_query_stays_text(visit, site):
    index = (site / "sections.js").read_text("utf-8")
    assert "Right. " not in index and "Hint 1 of" not in index
    for query in "<img src=x>zzz", "???":
        page = visit(f"search.html?q={query}")
        expect(page.get_by_role("status")).to_contain_text(f"No section has “{query}”")
