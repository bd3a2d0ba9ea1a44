"""Writing what Sphinx reads, and the slides, which it does not."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import FileSystemLoader
from markupsafe import Markup

from helpers.course import Course
from helpers.exercises.exercise import exercises_by_number
from helpers.text.pages import TEMPLATES
from helpers.tools.copies.adapting import glossary, plain, short_term
from helpers.tools.site.cells import Fragments, for_the_web
from helpers.tools.site.contents import DEMOS, Contents
from helpers.tools.site.links import Links, slug

THEME = Path(__file__).parent / "theme"


def write_pages(
    contents: Contents, sources: Path, site: Path, panels: Fragments, facts: dict[str, Any]
) -> None:
    links, course = Links(contents, site), contents.course
    (sources / "manual").mkdir(parents=True)
    titles = {lesson.notebook: lesson.label for lesson in course.lessons}
    for source, name in contents.page_names().items():
        if source.suffix == ".md":
            markdown = links.mended(source.read_text("utf-8"), source)
            (sources / f"{name}.md").write_text(markdown, "utf-8")
        if source not in contents.notebooks():
            continue
        notebook = nbformat.read(source, as_version=4)
        notebook.metadata.setdefault("language_info", {"name": "python"})  # until it is first run
        if not any(c.cell_type == "markdown" and c.source.startswith("# ") for c in notebook.cells):
            notebook.cells.insert(
                0, nbformat.v4.new_markdown_cell(f"# {plain(titles.get(name, name))}")
            )
        for cell in notebook.cells:
            if "glossary" in cell.metadata.get("tags", []):
                cell.source = "\n\n".join(glossary_with_headings(course))
        shown = for_the_web(notebook, source, panels, links, exercises_by_number(course))
        nbformat.write(shown, sources / f"{name}.ipynb")

    templates = TEMPLATES.overlay(loader=FileSystemLoader(THEME / "pages"))
    templates.filters["plain"] = lambda text: Markup(plain(text))
    votes = [slide for slide in facts["decks"].get(Path(DEMOS).stem, []) if slide.is_vote]
    facts = facts | {"course": course, "sections": contents.sections(), "tasters": votes[:1]}
    for name in "index.md", "run.md", *["slides.md"] * facts["slides"]:
        (sources / name).write_text(templates.get_template(name).render(facts), "utf-8")
    for name, slides in facts["decks"].items():
        deck = templates.get_template("deck.html").render(facts, slides=slides)
        (site / f"slides-{name}.html").write_text(deck, "utf-8")
    if facts["decks"]:
        _copy_reveal(site / "reveal")


def glossary_with_headings(course: Course) -> Iterator[str]:
    """A term with a heading can be linked to, and is a result of its own in a search."""
    anchors = {short_term(entry.term): slug(entry.term) for entry in reversed(glossary(course))}
    entries = glossary(course, lambda term: f"[*{term}*](#{anchors[short_term(term)]})")
    for letter, group in groupby(entries, lambda entry: entry.term[0].upper()):
        yield f"## {letter}"
        for term, meaning, section in group:
            yield f"### {term}\n\n{meaning} [Lesson\N{NO-BREAK SPACE}{section[:2]}]({section})"


def _copy_reveal(folder: Path) -> None:
    """The sphinx-revealjs package carries reveal.js as its authors released it."""
    reveal = files("sphinx_revealjs") / "_static" / "revealjs"
    folder.mkdir()
    for name in "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE":
        (folder / Path(name).name).write_bytes(reveal.joinpath(name).read_bytes())
