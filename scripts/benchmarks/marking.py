"""`heldout check`, beside nbgrader on a class and `jupyter execute` on one learner's folder.

nbgrader is set up as docs/marking.md says, and needs the graders extra.
"""

import csv
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from helpers.course import LESSONS, LESSONS_WITH_EXERCISES, Lesson
from scripts.benchmarks.timing import Row, best_of
from tests.marking.graders import autograde, nbgrader_scores, set_up_nbgrader
from tests.marking.submissions import lay_out, worked

LEARNERS = 12
ANSWERS = "PPP", "PPF", "PFN"  # passed, failed or not attempted
_PROGRAMS = Path(sys.executable).parent
_quietly = partial(subprocess.run, check=True, capture_output=True)


def rows() -> Iterator[Row]:
    yield _one_lesson(LESSONS[3], LEARNERS)
    yield _one_lesson(LESSONS[3], LEARNERS, "trying the lesson's model", "tree.fit(X, y)")
    yield _one_lesson(LESSONS[3], LEARNERS, "every cell run", "vars()")
    yield _one_learner()


def _one_lesson(lesson: Lesson, learners: int, kind: str = "", added: str = "") -> Row:
    """Everyone has put the `added` code in a cell of their own, at the end."""
    answers = {f"learner{n}": own for n, own in enumerate(islice(cycle(ANSWERS), learners))}
    with TemporaryDirectory() as name:
        folder = Path(name)
        set_up_nbgrader(folder, answers, f"{lesson.notebook}.ipynb", lesson=lesson)
        for path in folder.glob("submitted/*/lab/*.ipynb") if added else []:
            notebook = nbformat.read(path, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(added))
            nbformat.write(notebook, path)
        check = [_PROGRAMS / "heldout", "check", "submitted", "--lessons", str(lesson.number)]
        outputs = ["--gradebook", "ours.csv", "--feedback", "pages", "--summary", "class.html"]
        ours, theirs = best_of(
            1, lambda: _quietly([*check, *outputs], cwd=folder), lambda: autograde(folder)
        )
        with (folder / "ours.csv").open(encoding="utf-8-sig") as file:
            scores = {
                r["learner"]: (int(r["total"]), int(r["out of"])) for r in csv.DictReader(file)
            }
        if scores != nbgrader_scores(folder):
            raise RuntimeError("The two gave different marks.")
    what = f"lesson {lesson.number:02}, {learners} learners, {kind}".rstrip(", ")
    return f"heldout check, {what}", "nbgrader autograde", ours, theirs


def _one_learner() -> Row:
    files = {f"{x.notebook}.ipynb": worked(lesson=x) for x in LESSONS_WITH_EXERCISES}
    with TemporaryDirectory() as name:
        folder = lay_out(Path(name), files)
        ours, theirs = best_of(
            1,
            lambda: _quietly([_PROGRAMS / "heldout", "check", folder]),
            lambda: _quietly([_PROGRAMS / "jupyter-execute", *files], cwd=folder),
        )
    return f"heldout check, {len(files)} solved lessons", "jupyter execute", ours, theirs
