"""What follows from notebooks/course.toml outside the notebooks. refresh_notebooks.py writes it."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from helpers.course import FILES, LESSONS_WITH_EXERCISES, OURS
from helpers.exercises.exercise import exercises_of
from helpers.tools.copies.adapting import lesson_tables
from helpers.tools.notebooks import code_cells, read

README, RELEASED = FILES / "README.md", FILES / "tests" / "released_names.txt"
_TABLES = re.compile(r"(?<=<!-- From notebooks/course.toml -->\n).*?(?=\n\n## )", re.DOTALL)


def derived_files() -> dict[Path, str]:
    """The text that each should have."""
    tables = "\n".join(lesson_tables(OURS, "notebooks/", "You learn", "topics"))
    readme = _TABLES.sub(lambda _: tables, README.read_text("utf-8"))
    readme = re.sub(r"\d+(?=\sJupyter\slessons)", str(len(OURS.lessons)), readme)
    listed = RELEASED.read_text("utf-8").splitlines()
    names = dict.fromkeys([*listed, *sorted(_used_by_the_notebooks())])
    return {README: readme, RELEASED: "".join(f"{name}\n" for name in names)}


def _used_by_the_notebooks() -> Iterator[str]:
    for path in *OURS.notebooks.values(), *OURS.lectures:
        for node in ast.walk(ast.parse("\n".join(code_cells(read(path))))):
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("helpers"):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for lesson in LESSONS_WITH_EXERCISES:
        yield from (f"{e.number}({', '.join(e.parameters)})" for e in exercises_of(lesson))
