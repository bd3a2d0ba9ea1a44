"""A notebook's cells and saved outputs, as its page shows them."""

import re
from base64 import b64decode
from collections.abc import Mapping
from html import escape
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from PIL import Image

from helpers.course import VERDICT_KEY
from helpers.exercises import Exercise
from helpers.panels.still import HINT
from helpers.plots.pictures import NARROW_KEY
from helpers.text.pages import render
from helpers.tools.notebooks import checks_in, code_of
from helpers.tools.site.fragment import narrow_source
from helpers.tools.site.links import Links

Fragments = Mapping[tuple[str, str], str]  # a live panel's HTML, by notebook and cell id

NOT_LIVE = "The controls here need Python."
_QUIZ_OPTION = re.compile(
    r"<details>(?=<summary>(?:(?!</summary>).)*</summary>\s*\*\*(Right|No)\.\*\*)", re.DOTALL
)
_STILL = re.compile(r'<p class="heldout-still[^>]*>(.*?)</p>', re.DOTALL)
_UNTRIED = "Not attempted. Replace"  # an exercise that is checked by its object has no VERDICT_KEY
_ONLY_A_CALL = re.compile(r"(?:(?:from .*)?\n)*.*")


def for_the_web(
    notebook: NotebookNode,
    path: Path,
    panels: Fragments,
    links: Links,
    exercises: Mapping[str, Exercise],
) -> NotebookNode:
    kept = [c for c in notebook.cells if "notebook-only" not in c.metadata.get("tags", [])]
    notebook.cells = []
    for cell in kept:
        notebook.cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = _with_marked_options(links.mended(cell.source, path))
        elif panel := panels.get((path.stem, cell.get("id"))):
            cell.outputs = [_html(panel)]
            cell.metadata.tags = ["panel"]
            if _ONLY_A_CALL.fullmatch(cell.source):
                cell.metadata.tags.append("remove-input")
        elif cell.cell_type == "code":
            cell.outputs = [shown for o in cell.outputs if (shown := _output(o, path, links))]
            for exercise in filter(None, map(exercises.get, checks_in(code_of(cell)))):
                notebook.cells.append(new_markdown_cell(render("web_help", exercise=exercise)))
    return notebook


def _with_marked_options(markdown: str) -> str:
    marked = _QUIZ_OPTION.sub(lambda o: f'<details class="option {o[1].lower()}">', markdown)
    return re.sub(r"<details style=[^>]*>", "<details>", marked)  # sized for a projector


def _output(saved: NotebookNode, path: Path, links: Links) -> NotebookNode | None:
    data = saved.get("data", {})
    download = f'<a href="notebooks/{quote(path.name)}" download>Download the notebook</a>'
    elsewhere = f'{download}, and <a href="run.html">run it</a>.'
    if VERDICT_KEY in saved.get("metadata", {}) or _UNTRIED in data.get("text/plain", ""):
        return _html(f'<p class="needs-python">Python checks your answer. {elsewhere}</p>')
    if still := _STILL.search(data.get("text/html", "")):
        sentence = still[1].removesuffix(f"<em>{HINT}</em>")
        pointer = f'<p class="needs-python">{NOT_LIVE} {elsewhere}</p>'
        return _html(f"<p>{sentence}</p>{pointer}")
    if "text/html" in data:
        return _html(links.mended(data["text/html"], path, html=True))
    if "image/png" in data:
        return _html(_picture(saved))
    return saved if saved.output_type in ("stream", "error") or any(data.values()) else None


def _picture(saved: NotebookNode) -> str:
    """myst-nb would name the file in the alt text, in place of the saved description."""
    address, (width, height) = _inline(saved.data["image/png"])
    alt, narrow = escape(saved.data.get("text/plain", "")), saved.metadata.get(NARROW_KEY)
    image = f'<img src="{address}" alt="{alt}" width="{width}" height="{height}">'
    return f"<picture>{narrow_source(*_inline(narrow))}{image}</picture>" if narrow else image


def _inline(png: str) -> tuple[str, tuple[int, int]]:
    return f"data:image/png;base64,{png.strip()}", Image.open(BytesIO(b64decode(png))).size


def _html(html: str) -> NotebookNode:
    return new_output("display_data", {"text/html": html})
