"""The files that make up the course's package. No other file is ever packed or published.

The wheel's build runs this too, so it may use only Python's own library.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from helpers.course import FILES, OURS

_HELPERS = Path(__file__).parents[1]


@cache
def project() -> dict[str, Any]:
    return tomllib.loads((FILES / "pyproject.toml").read_text("utf-8"))


def release() -> str:
    return project()["project"]["version"]


def manual(teacher: bool) -> list[str]:
    """The docs, in the order of the site's menu."""
    declared = project()["tool"]["heldout"]
    return declared["learner-docs"] + declared["teacher-docs"] * teacher


def package_files(teacher: bool) -> dict[str, Path]:
    """By their places in a checkout. A learner's package lacks the teacher's docs and lectures."""
    declared = project()["tool"]["heldout"]
    sources = [*OURS.notebooks.values(), *(OURS.lectures if teacher else ())]
    notebooks = [path.relative_to(FILES).as_posix() for path in sources]
    beside = {name: FILES / name for name in [*declared["files"], *notebooks, *manual(teacher)]}
    inside = [*_modules(_HELPERS), *(_HELPERS / name for name in declared["assets"])]
    return beside | {f"helpers/{path.relative_to(_HELPERS).as_posix()}": path for path in inside}


def has_teacher_docs() -> bool:
    return all((FILES / name).is_file() for name in manual(teacher=True))


def _modules(package: Path) -> Iterator[Path]:
    yield from sorted(package.glob("[!.]*.py"))
    for inner in sorted(package.glob("*/__init__.py")):
        yield from _modules(inner.parent)
