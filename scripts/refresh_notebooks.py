"""Re-run the lessons and save them in the form that is committed.

python -m scripts.refresh_notebooks [NOTEBOOK ...]

It also brings up to date all that follows from the course file.
"""

import os
import sys
from base64 import b64decode, b64encode
from copy import deepcopy
from io import BytesIO
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

from helpers.course import OURS
from helpers.panels.still import WIDGET_MIME
from helpers.plots.pictures import NARROW, NARROW_KEY
from helpers.tools.copies.adapting import derived
from helpers.tools.copies.editions import stamped
from helpers.tools.notebooks import text_of
from helpers.tools.site.panel_cells import panel_cells
from scripts.derived_files import derived_files
from scripts.kernels import private_kernels

KEPT_METADATA = {"tags", "slideshow", "lesson"}
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def normalise(notebook: nbformat.NotebookNode, name: str) -> None:
    """Leave only what a reader needs, fill in what the course file gives, and stamp the edition."""
    for part in notebook, *notebook.cells:
        part.metadata = {key: part.metadata[key] for key in KEPT_METADATA & part.metadata.keys()}
    notebook.metadata.update(METADATA)
    for cell in notebook.cells:
        cell.source = text_of(derived(OURS, cell))
        if cell.cell_type == "markdown" and "<details" in cell.source:
            # A double click would open the source, and with it every folded answer.
            cell.metadata["editable"] = False
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_MIME, None)
    notebook.update(nbformat.from_dict(stamped(name, notebook)))


def _pictures(cell: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]


def _shrunk(png: str) -> str:
    """With 256 colours a drawing looks the same, and takes a third of the room."""
    picture, file = Image.open(BytesIO(b64decode(png))).convert("RGB"), BytesIO()
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()


def _run(notebook: nbformat.NotebookNode, **environment: str) -> None:
    NotebookClient(
        notebook,
        config=private_kernels(),
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute(env=os.environ | environment)


def still_cells(notebook: nbformat.NotebookNode, path: Path) -> list[int]:
    """The places of the cells whose saved pictures a phone shows. A Panel has frames instead."""
    if path.name.startswith("lecture_"):
        return []
    live = {cell.cell_id for cell in panel_cells(path)}
    return [n for n, cell in enumerate(notebook.cells) if _pictures(cell) and cell.id not in live]


def _add_narrow_pictures(notebook: nbformat.NotebookNode, places: list[int]) -> None:
    """From a second run. Each is kept in its output, so that running the cell drops both."""
    again = nbformat.v4.new_notebook(cells=deepcopy(notebook.cells[: places[-1] + 1]))
    _run(again, **{NARROW: "1"})
    for place in places:
        pairs = zip(_pictures(notebook.cells[place]), _pictures(again.cells[place]), strict=True)
        for wide, narrow in pairs:
            wide.metadata[NARROW_KEY] = _shrunk(narrow.data["image/png"])


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    _run(notebook)
    if places := still_cells(notebook, path):
        _add_narrow_pictures(notebook, places)
    normalise(notebook, path.name)
    for output in (output for cell in notebook.cells for output in _pictures(cell)):
        output.data["image/png"] = _shrunk(output.data["image/png"])
    nbformat.write(notebook, path)


def follow_the_course_file() -> None:
    """The map and the glossary are prose, so their notebooks need not be run again."""
    for path in OURS.notebooks.values():
        notebook = nbformat.read(path, as_version=4)
        if any(text_of(derived(OURS, cell)) != cell.source for cell in notebook.cells):
            normalise(notebook, path.name)
            nbformat.write(notebook, path)
    for path, text in derived_files().items():
        path.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    for path in [Path(name) for name in sys.argv[1:]] or [*OURS.notebooks.values(), *OURS.lectures]:
        refresh(path)
        print(f"refreshed {path.name}")
    follow_the_course_file()
