"""Panels that work with no Python: frames drawn ahead, and a script that swaps them."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image

from helpers.tools.site.fingerprint import digest
from helpers.tools.site.fragment import fragment
from helpers.tools.site.frames import FrameCache
from helpers.tools.site.grids import Grid, grid_for
from helpers.tools.site.panel_cells import PanelCell, Recipe, panel_cells

_PANELS = "panels"
_STATIC = Path(__file__).parent / "static"


def live_panels(
    notebooks: list[Path],
    folder: Path,
    lectures: Sequence[Path] = (),
    *,
    cache: Path | None = None,
    sparse: bool = False,
) -> dict[tuple[str, str], str]:
    """HTML for each cell that shows a Panel, by the notebook's stem and the cell's id.

    `folder` is the site's root. A page there must include panels/panel.css and panels/panel.js.
    `sparse` draws only a few frames of each panel, for a quick trial.
    """
    cells: dict[Recipe, list[PanelCell]] = defaultdict(list)
    for notebook in *notebooks, *lectures:
        for cell in panel_cells(notebook, notebook in lectures):
            cells[cell.recipe].append(cell)
    grids = {recipe: grid_of_cells(cells[recipe], sparse) for recipe in cells}
    frames = FrameCache(cache)
    frames.fill(grids)
    (folder / _PANELS).mkdir(parents=True, exist_ok=True)
    for name in "panel.css", "panel.js":
        shutil.copyfile(_STATIC / name, folder / _PANELS / name)
    return {
        (cell.notebook, cell.cell_id): html
        for recipe, grid in grids.items()
        for cell, html in _published(cells[recipe], grid, frames, folder)
    }


def grid_of_cells(cells: list[PanelCell], sparse: bool = False) -> Grid:
    shown, steps = ([c.panel for c in cells if c.is_step == is_step] for is_step in (False, True))
    return grid_for(cells[0].recipe.name, shown, sparse, steps)


def _write(site: Path, recipe: Recipe, content: bytes, suffix: str) -> str:
    """Returns the address, which follows from the content, so no browser shows a stale file."""
    address = f"{_PANELS}/{recipe.name}/{digest(content)}{suffix}"
    if not (site / address).is_file():  # equal pictures are kept once
        (site / address).parent.mkdir(exist_ok=True)
        (site / address).write_bytes(content)
    return address


def _published(
    cells: list[PanelCell], grid: Grid, frames: FrameCache, site: Path
) -> Iterator[tuple[PanelCell, str]]:
    """Write one panel's files, and yield the HTML of each cell that shows it."""
    recipe = cells[0].recipe
    sizes: list[tuple[int, int]] = []
    index: dict[str, tuple[str, str, str]] = {}

    def key(settings: dict[str, object]) -> str:
        return ",".join(map(str, grid.places(settings)))

    for settings, (sentence, *pictures) in frames.frames(recipe, grid):
        wide, narrow = (_write(site, recipe, webp, ".webp") if webp else "" for webp in pictures)
        index[key(settings)] = wide, sentence, narrow
        if wide and not sizes:
            sizes = [Image.open(BytesIO(webp)).size for webp in pictures]
    assert sizes, f"{recipe.name} has no picture at any setting"
    # A page on disk may not fetch, but it may load a script.
    script = f"document.currentScript.frames = {json.dumps(index, indent=0)};\n"
    address = _write(site, recipe, script.encode(), ".js")
    for cell in cells:
        yield cell, fragment(cell.panel, grid, address, index[key(cell.panel.settings)], sizes)
