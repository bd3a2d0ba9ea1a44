"""Finding the cells of a notebook that show a Panel."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from helpers.errors import InputError
from helpers.panels.panel import Panel
from helpers.text.wording import listed
from helpers.tools.notebooks import code_of, read

_PACKAGE = "helpers.panels."
_MOVE = "set:"
LIVE_PANEL = "To be live, a panel's cell must import it and end by calling it."


class Recipe(NamedTuple):
    """The code that makes a panel, before `.set` or `.large`. Equal recipes share their frames."""

    name: str  # as in "k_fold.fold_map_panel"
    code: str

    def make(self) -> Panel:
        return _value_of(self.code)


class PanelCell(NamedTuple):
    notebook: str
    cell_id: str
    recipe: Recipe
    panel: Panel  # at the settings where the cell starts it
    is_step: bool = False  # it is on show only in a slide, so it needs only its own seed


def panel_cells(notebook: Path, is_lecture: bool = False) -> Iterator[PanelCell]:
    """Each cell that ends by calling a `..._panel` of the course. No other cell is run.

    Also each cell with a tag such as set:rows=500, which on a slide moves the last such panel.
    """
    last = None
    for cell in read(notebook)["cells"]:
        moves = [tag for tag in cell["metadata"].get("tags", []) if tag.startswith(_MOVE)]
        if not (recipe := _recipe_in(code_of(cell))):
            if "heldout-still" in str(cell.get("outputs")):
                last = None  # tags after this panel must not move an earlier one
            if moves:
                yield (last := _moved(last, moves, notebook)._replace(cell_id=cell["id"]))
            continue
        try:
            shown = _value_of(code_of(cell))
        except (NameError, ImportError, OSError) as error:
            raise InputError(
                f"In {notebook.name}, the cell of {recipe.name} leans on another cell or file "
                f"({error}). For the web edition, a panel's cell must import or make all that it "
                "uses, from installed libraries and the data that the course file names."
            ) from error
        except Exception as error:
            fault = f"In {notebook.name}, the cell of {recipe.name} fails with {error!r}."
            raise InputError(f"{fault} Run it in JupyterLab, and mend it.") from error
        if isinstance(shown, Panel):
            last = PanelCell(notebook.stem, cell["id"], recipe, shown, is_lecture)
            yield (last := _moved(last, moves, notebook) if moves else last)


def _moved(last: PanelCell | None, tags: list[str], notebook: Path) -> PanelCell:
    if last is None:
        fault = f"In {notebook.name}, the tag {tags[0]} has no panel before it to move."
        raise InputError(f"{fault} {LIVE_PANEL}")
    settings, controls = last.panel.settings, last.panel.controls
    for tag in tags:
        name, _, value = map(str.strip, tag.removeprefix(_MOVE).partition("="))
        fault = f"In {notebook.name}, the tag {tag} does not fit {last.recipe.name}."
        if name not in controls:
            raise InputError(f"{fault} Its controls are {listed(controls, most=9)}.")
        values = controls[name].values
        named = {text: v for v in values for text in (str(v), controls[name].text(v))}
        if value not in named:
            raise InputError(f"{fault} The values of {name} are {listed(values, most=25)}.")
        settings[name] = named[value]
    return last._replace(panel=last.recipe.make().set(**settings), is_step=True)


def _recipe_in(source: str) -> Recipe | None:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # IPython's own syntax, such as %time
        return None
    if not tree.body or not isinstance(last := tree.body[-1], ast.Expr):
        return None
    while True:
        match last.value:
            case ast.Call(func=ast.Attribute(value=panel, attr="set" | "large")):
                last.value = panel
            case ast.Call(func=ast.Name(id=maker)) if maker.endswith("_panel"):
                break
            case _:
                return None
    for line in tree.body:
        match line:
            case ast.ImportFrom(module=str(module), names=names) if module.startswith(_PACKAGE):
                if maker in (alias.name for alias in names):
                    return Recipe(f"{module.removeprefix(_PACKAGE)}.{maker}", ast.unparse(tree))
    return None


def _value_of(source: str) -> Any:
    *steps, last = ast.parse(source).body
    scope: dict[str, Any] = {}
    exec(compile(ast.Module(steps, []), "<cell>", "exec"), scope)
    return eval(ast.unparse(last), scope)
