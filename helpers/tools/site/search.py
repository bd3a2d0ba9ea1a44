"""A Sphinx extension: the text of every section, for the search page to rank and quote."""

import json
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

# Controls, and what would give an answer away. The page's script passes over the same.
UNSEARCHED = ".headerlink, .live-panel, .needs-python, .option, .help, math, script, style"
_NEXT_LESSON = 'p:has(> strong:-soup-contains-own("Next:"))'


def setup(app: Sphinx) -> dict[str, Any]:
    sections: list[list[str]] = []

    def gather(_app: Sphinx, page: str, _template: str, facts: dict[str, Any], _tree: Any) -> None:
        facts["unsearched"] = UNSEARCHED
        if page != "index":
            sections.extend(sections_of(page, facts.get("body", "")))

    def write(_app: Sphinx, _error: Exception | None) -> None:
        # A page on disk may not fetch, but it may load a script.
        (app.outdir / "sections.js").write_text(f"var sections = {json.dumps(sections)};", "utf-8")

    app.connect("html-page-context", gather)
    app.connect("build-finished", write)
    return {}


def sections_of(page: str, html: str) -> list[list[str]]:
    """Each is its page, the page's title, its anchor, heading and text, and its terms in bold."""
    body = BeautifulSoup(html, "html.parser")
    for part in body.select(f"{UNSEARCHED}, {_NEXT_LESSON}"):
        part.replace_with(" ")
    for part in body.select("td, th, summary, p"):
        part.append(" · " if part.name in ("td", "th") else " ")
    found = []
    for section in [section.extract() for section in body.select("section[id]:has(> *)")]:
        heading = section.select("*", limit=1)[0].extract().get_text().strip()
        bold = " . ".join(term.get_text() for term in section.select("section > p > strong"))
        found.append([str(section["id"]), heading, " ".join(section.get_text().split()), bold])
    return [[page, found[0][1], *section] for section in found]
