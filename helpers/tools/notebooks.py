"""The one reader of a notebook: its cells, the names that they make and use, and its checks.

It reads plain JSON, since nbformat takes longer to import than a folder takes to read.
"""

import ast
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from html import escape, unescape
from pathlib import Path
from symtable import symtable
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]

# The exercise's number, and the function if it is given by name.
CHECK_CALL = re.compile(
    r"""^[^#\n]*\bcheck\(\s*["']?((?<=["'])[\w.-]+|\d+\.\d+)["']?(?:\s*,\s*(\w+)\s*\))?""",
    re.MULTILINE,
)
_MAGIC = re.compile(r"^([ \t]*)(?:%time(?:it)? +(?=\w)|[%!](?![ =]).*)", re.MULTILINE)
# Code is matched only so that it is passed over.
_CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)"
    r"|(?P<picture>!?)\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\((?P<target>(?:[^\s()]|\([^\s()]*\))+)\)",
    re.DOTALL,
)
_HTML_LINK = re.compile(r'<a href="(?P<target>[^"]+)"(?P<rest>[^>]*)>(?P<words>.*?)</a>', re.DOTALL)
_UNREADABLE = SyntaxError, ValueError, RecursionError, MemoryError


def read(path: Path) -> Notebook:
    return parse(path.read_bytes())


def parse(content: bytes) -> Notebook:
    """Raise a ValueError for anything but a notebook of format 4."""
    try:
        notebook = json.loads(content)
        sound = notebook["nbformat"] == 4 and all(
            isinstance(cell["cell_type"], str)
            and isinstance(cell.get("id", ""), str)
            and isinstance(cell.get("metadata", {}), dict)
            and isinstance(text_of(cell), str)
            for cell in notebook["cells"]
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        sound = False
    if not sound:
        raise ValueError("it is damaged, or is not a Jupyter notebook")
    return notebook


def written(notebook: Notebook) -> bytes:
    """The file as Jupyter would write it."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")


def text_of(cell: Cell) -> str:
    return "".join(cell["source"])


def with_text(cell: Cell, text: str) -> Cell:
    return {**cell, "source": text.splitlines(keepends=True)}


def code_of(cell: Cell) -> str:
    return text_of(cell) if cell["cell_type"] == "code" else ""


def slide_type(cell: Cell) -> str:
    return cell.get("metadata", {}).get("slideshow", {}).get("slide_type", "-")


def code_cells(notebook: Notebook) -> list[str]:
    return [text_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def checks_in(code: str) -> dict[str, str]:
    """The exercises that `code` checks, each with the name of its function, if it has one."""
    return dict(CHECK_CALL.findall(code))


def statements_in(code: str) -> list[str] | None:
    """A cell's Python, less its magics, with each import apart. None if it cannot be read."""
    with warnings.catch_warnings(action="ignore"), suppress(*_UNREADABLE):
        statements = []
        for node in ast.parse(_MAGIC.sub(r"\1", code)).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                statements += [_import_of(node, alias) for alias in node.names]
            else:
                statements.append(ast.unparse(node))
        return statements
    return None


def relinked(text: str, retarget: Callable[[str], str | None], html: bool = False) -> str:
    """Markdown or HTML with new targets for its links. One that gets None becomes plain text."""

    def in_markdown(link: re.Match[str]) -> str:
        if link["ticks"]:
            return link[0]
        target = retarget(link["target"])
        return f"{link['picture']}[{link['words']}]({target})" if target else link["words"]

    def in_html(link: re.Match[str]) -> str:
        target = retarget(unescape(link["target"]))
        opening = f'<a href="{escape(target or "")}"{link["rest"]}>'
        return f"{opening}{link['words']}</a>" if target else link["words"]

    return _HTML_LINK.sub(in_html, text if html else _CODE_OR_LINK.sub(in_markdown, text))


class Names(ast.NodeVisitor):
    """What code takes from earlier cells, and leaves for later ones. Broken code has no names."""

    def __init__(self, code: str) -> None:
        self.read: set[str] = set()
        self.bound: dict[str, str | None] = {}  # with the import statement, if one binds it
        self.functions: set[str] = set()  # those of `bound` that def or lambda made
        self.changed: set[str] = set()  # as by `rows.append(1)` or `rows[0] = 1`
        with warnings.catch_warnings(action="ignore"), suppress(*_UNREADABLE):
            self.visit(ast.parse(_MAGIC.sub(r"\1", code)))

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.bound[node.id] = None
        elif node.id not in self.bound:
            self.read.add(node.id)

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            self.changed |= _all_in(node.value.func)
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript | ast.Attribute) -> None:
        if isinstance(node.ctx, ast.Store):
            self.changed |= _all_in(node.value)
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        for part in node.value, *node.targets:
            self.visit(part)
        if isinstance(node.value, ast.Lambda):
            self.functions |= _all_in(node.targets[0])

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.read |= _all_in(node.target) - self.bound.keys()
        self.generic_visit(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.split(".")[0]
            self.bound[name] = _import_of(node, alias)

    def visit_scope(self, node: ast.AST) -> None:
        if name := getattr(node, "name", None):
            self.bound[name] = None
            self.functions.add(name)
        self.read |= _free_in(node) - self.bound.keys()

    visit_Attribute = visit_Subscript
    visit_ImportFrom = visit_Import
    visit_FunctionDef = visit_ClassDef = visit_Lambda = visit_scope
    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_scope


def _import_of(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
    return f"{start}import {ast.unparse(alias)}"


def _all_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _free_in(tree: ast.AST) -> set[str]:
    """The notebook's names that a function, a class or a comprehension uses."""
    tables, free = [symtable(ast.unparse(tree), "cell", "exec")], set()
    for table in tables:
        tables += table.get_children()
        used = (s for s in table.get_symbols() if s.is_referenced() or s.is_declared_global())
        free |= {symbol.get_name() for symbol in used if symbol.is_global()}
    return free
