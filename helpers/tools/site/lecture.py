"""A lecture's slides, from its notebook's slide metadata and tags. docs/lectures.md explains."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers.errors import InputError
from helpers.tools.notebooks import slide_type
from helpers.tools.site.cells import NOT_LIVE, Fragments, for_the_web
from helpers.tools.site.contents import DEMOS, Contents
from helpers.tools.site.links import Links
from helpers.tools.site.panel_cells import LIVE_PANEL
from helpers.tools.site.rendering import mathml

_OPENERS = "slide", "subslide"
_MINUTES = re.compile(r"\**(\d+(?:\.\d+)?) min")
_MEANT_FOR_US = re.compile(r"vote$|(answer|set) *[ :=]", re.IGNORECASE)
_TAG = re.compile(r"vote|answer: *[A-Ea-e]|set:.*")


@dataclass
class Step:
    """All that is on the screen after one click, as HTML."""

    top: str = ""  # grows with each step, until the slide has a picture
    picture: str = ""
    caption: str = ""
    notes: str = ""
    answer: str = ""  # the right option's letter, once it is shown


@dataclass
class Slide:
    steps: list[Step]
    title: str = ""
    is_vote: bool = False
    minutes: float = 0


def decks_of(contents: Contents, site: Path, panels: Fragments) -> dict[str, list[Slide]]:
    """The slides of each lecture and of the demos, by the notebook's stem."""
    demos = [path for path in contents.notebooks() if path.name == DEMOS]
    decks, links = {}, Links(contents, site)
    for path in *contents.lectures(), *demos:
        if slides := slides_of(nbformat.read(path, as_version=4), path, panels, links):
            decks[path.stem] = slides
        else:
            print(f"{path.name} makes no deck, since no cell's Slide Type is Slide.")
    return decks


def slides_of(notebook: NotebookNode, path: Path, panels: Fragments, links: Links) -> list[Slide]:
    """Cells before the first that is marked as a slide are left out."""
    slides: list[Slide] = []
    for cell in for_the_web(notebook, path, {}, links, {}).cells:
        kind, tags = slide_type(cell), cell.metadata.get("tags", [])
        if kind in _OPENERS:
            heading = re.search(r"^#+ (.+)", cell.source * (cell.cell_type == "markdown"), re.M)
            title = _markdown().renderInline(heading[1]) if heading else ""
            slides.append(Slide([Step()], title))
        if not slides or kind == "skip" or cell.cell_type == "raw":
            continue
        steps = slides[-1].steps
        slides[-1].is_vote |= "vote" in tags
        if kind == "notes":
            # A step that has no notes of its own still holds those of the step before.
            inherited = len(steps) > 1 and steps[-1].notes == steps[-2].notes
            steps[-1].notes = steps[-1].notes * (not inherited) + _shown(cell)
            slides[-1].minutes += sum(map(float, _MINUTES.findall(cell.source[:12])))
            continue
        if kind == "fragment":
            steps.append(replace(steps[-1], caption=""))
        panel = panels.get((path.stem, cell.id), "")
        _check(cell, panel, f"In {path.name}, on slide {len(slides)},")
        _place(cell, steps[-1], panel)
    return slides


def _check(cell: NotebookNode, panel: str, where: str) -> None:
    """Name the slips that would otherwise first be seen in the lecture."""
    for tag in cell.metadata.get("tags", []):
        if _MEANT_FOR_US.match(tag) and not _TAG.fullmatch(tag):
            raise InputError(
                f"{where} the tag {tag} is not understood. "
                "Write it as vote, answer:B (from A to E) or set:rows=500."
            )
    if cell.cell_type != "code" or panel or not cell.source.strip():
        return
    if any(output.output_type == "error" for output in cell.outputs):
        print(f"{where} a cell shows an error.")
    elif cell.execution_count is None and not cell.outputs:
        print(f"{where} a cell has not been run. Run the notebook, and save it.")
    elif NOT_LIVE in str(cell.outputs):
        print(f"{where} a panel is only a picture. {LIVE_PANEL}")


def _place(cell: NotebookNode, step: Step, panel: str) -> None:
    """A cell of words has a panel if its tags move the one before it."""
    for tag in cell.metadata.get("tags", []):
        if tag.startswith("answer:"):
            step.answer = tag.removeprefix("answer:").strip().upper()
    picture = panel or "".join(output for output in _outputs(cell) if "<img " in output)
    step.picture = picture or step.picture
    if picture and cell.cell_type == "code":
        return
    if step.picture:
        step.caption += _shown(cell)
    else:
        step.top += _shown(cell)


def _shown(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        words = cell.source
        for name, forms in cell.get("attachments", {}).items():  # pictures that were pasted in
            for kind, content in forms.items():
                words = words.replace(f"attachment:{name}", f"data:{kind};base64,{content}")
        return _markdown().render(words)
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    return code * ("remove-input" not in cell.metadata.get("tags", [])) + "".join(_outputs(cell))


def _outputs(cell: NotebookNode) -> Iterator[str]:
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        text = output.get("text") or data.get("text/plain") or output.get("evalue", "")
        html = data.get("text/html") or f"<pre>{escape(text)}</pre>"
        yield f'<div class="output">{html}</div>'


def _markdown() -> MarkdownIt:
    def formula(latex: str, options: dict[str, bool]) -> str:
        return mathml(latex, "block" if options["display_mode"] else "inline")

    return MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin, renderer=formula)
