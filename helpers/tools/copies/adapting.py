"""A course's notebooks as learners get them: with what follows from the course file filled in."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from helpers.course import NOTEBOOKS, OURS, Course, Lesson
from helpers.errors import InputError
from helpers.tools.copies.editions import stamped
from helpers.tools.notebooks import Cell, Notebook, read, relinked, text_of, with_text

CREDIT = "Made with Held Out, whose lessons are under the MIT licence."
_NEXT = re.compile(r"\s*^\*\*Next:\*\*(?:(?!\n\n).)*\s*\Z", re.MULTILINE | re.DOTALL)
_ITALICS = re.compile(r"(?<!\*)\*([^*]+)\*(?!\*)")


class Entry(NamedTuple):
    """Of the glossary. The term and its meaning are Markdown, with other terms in italics."""

    term: str
    meaning: str
    section: str  # a link to where it is explained

    @property
    def notebook(self) -> str:
        return self.section.partition("#")[0]


def handed_out(course: Course, name: str) -> Notebook:
    source = course.notebooks[name]
    notebook = _read(source)
    cells = [derived(course, cell) for cell in notebook["cells"] if _belongs(course, cell)]
    if course is not OURS:
        cells = [
            _with_live_links(course, source, cell) for cell in _leading_on(course, name, cells)
        ]
        credit = f"---\n\n<small>{plain(course.title)}. {CREDIT}</small>"
        no_slide = {"slideshow": {"slide_type": "skip"}}
        cells.append({"cell_type": "markdown", "metadata": no_slide, "source": [credit]})
    return stamped(name, {**notebook, "cells": cells})


def derived(course: Course, cell: Cell) -> Cell:
    """A cell with one of these tags is written from the course file, and never by hand."""
    writers = {"course-map": course_map, "glossary": glossary_table}
    tags = writers.keys() & set(cell.get("metadata", {}).get("tags", []))
    return with_text(cell, writers[tags.pop()](course)) if tags else cell


def course_map(course: Course) -> str:
    lines = ["## The map", "", f"This course, *{plain(course.title)}*, has these lessons."]
    return "\n".join([*lines, *lesson_tables(course, "", "Its question", "question")])


def lesson_tables(course: Course, folder: str, heading: str, column: str) -> Iterator[str]:
    for part, about in course.parts.items():
        yield from ["", f"### {plain(part)}"] * (len(course.parts) > 1)
        yield from ["", plain(about)] * bool(about)
        yield from ["", f"| Lesson | {heading} |", "| :-- | :-- |"]
        for lesson in course.lessons:
            if lesson.part == part:
                yield f"| {_link_to(lesson, folder)} | {plain(getattr(lesson, column))} |"


def glossary(course: Course, cite: Callable[[str], str] = "*{}*".format) -> list[Entry]:
    """The terms that its lessons explain. `cite` words a mention of another of them."""
    entries = [entry for entry in _all_entries() if entry.notebook in course.notebooks]
    terms = {short_term(entry.term) for entry in entries}

    def mention(found: re.Match[str]) -> str:
        return cite(found[1]) if short_term(found[1]) in terms else found[1]

    return [
        entry._replace(meaning=_ITALICS.sub(mention, entry.meaning))
        for entry in entries
        if not (see := re.fullmatch(r"See \*(.+?)\*\.", entry.meaning))
        or short_term(see[1]) in terms
    ]


def short_term(term: str) -> str:
    return term.split(" (")[0].lower()


def glossary_table(course: Course) -> str:
    rows = [f"| **{t}** | {meaning} | [{at[:2]}]({at}) |" for t, meaning, at in glossary(course)]
    return "\n".join(["| Term | Meaning | Lesson |", "| :-- | :-- | :-- |", *rows])


def plain(words: str) -> str:
    """An instructor's words, so that Markdown shows them as they are."""
    return re.sub(r"[\\`*_\[\]<>|$&#~]", lambda sign: f"&#{ord(sign[0])};", " ".join(words.split()))


@cache
def _all_entries() -> list[Entry]:
    terms = tomllib.loads((NOTEBOOKS / "glossary.toml").read_text("utf-8"))
    entries = (Entry(term, *rest) for term, rest in terms.items())
    return sorted(entries, key=lambda entry: re.sub("[-–²]", " ", entry.term.lower()))


def _read(source: Path) -> Notebook:
    try:
        return read(source)
    except ValueError as error:
        raise InputError(f"{source} cannot be used: {error}.") from None


def _belongs(course: Course, cell: Cell) -> bool:
    """A cell's metadata may name the lesson that it goes with, as those of the demos do."""
    lesson = cell.get("metadata", {}).get("lesson")
    return not isinstance(lesson, int) or lesson in {x.number for x in course.lessons}


def _link_to(lesson: Lesson, folder: str = "") -> str:
    return f"[{plain(lesson.label)}]({folder}{quote(lesson.notebook)}.ipynb)"


def _leading_on(course: Course, name: str, cells: list[Cell]) -> list[Cell]:
    """Our closing words speak of the whole course, so a unit's lesson ends with a plain link."""
    names = list(course.notebooks)[: len(course.lessons)]
    if name not in names:
        return cells
    cells = [with_text(c, _NEXT.sub("", text_of(c))) if _is_prose(c) else c for c in cells]
    following = course.lessons[names.index(name) + 1 :]
    words = f"**Next:** {_link_to(following[0])}" if following else "This is the last lesson."
    closing: Cell = {"cell_type": "markdown", "metadata": {}, "source": [words]}
    return [*(cell for cell in cells if text_of(cell) or not _is_prose(cell)), closing]


def _is_prose(cell: Cell) -> bool:
    return cell["cell_type"] == "markdown"


def _with_live_links(course: Course, source: Path, cell: Cell) -> Cell:
    renamed = {path.name: name for name, path in course.notebooks.items()}

    def live(link: str) -> str | None:
        path, _, anchor = link.partition("#")
        name = unquote(path).removeprefix("./")
        if not name or urlsplit(link).scheme or name in course.files:
            return link
        if (name := renamed.get(name, name)) in course.notebooks:
            has_it = unquote(anchor) in _anchors(course.notebooks[name])
            return f"{quote(name)}#{anchor}" if has_it else quote(name)
        if name in OURS.notebooks or name.endswith(".ipynb"):
            return None
        raise InputError(
            f"In {course.file}, `files`: {source.name} links to {name}, which learners would not "
            f'get. Write files = ["{name}"], or take the link out.'
        )

    if _is_prose(cell):
        return with_text(cell, relinked(text_of(cell), live))
    outputs = [
        {
            **o,
            "data": {**o["data"], "text/html": relinked("".join(html), _if_in(course), html=True)},
        }
        if (html := o.get("data", {}).get("text/html"))
        else o
        for o in cell.get("outputs", [])
    ]
    return {**cell, "outputs": outputs} if outputs else cell


def _if_in(course: Course) -> Callable[[str], str | None]:
    left_out = OURS.notebooks.keys() - course.notebooks.keys()
    return lambda link: None if link.partition("#")[0] in left_out else link


def _anchors(source: Path) -> set[str]:
    return _anchors_at(source, source.stat().st_mtime_ns)


@cache
def _anchors_at(source: Path, _saved_at: int) -> set[str]:
    """JupyterLab's anchor is the heading as it stands, with a hyphen for each space."""
    prose = "\n".join(map(text_of, filter(_is_prose, _read(source)["cells"])))
    return {title.replace(" ", "-") for title in re.findall(r"^#+ (.+)", prose, re.MULTILINE)}
