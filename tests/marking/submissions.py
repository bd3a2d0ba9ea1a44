"""Made-up work to hand in, and the docs' recipes."""

import io
import json
import re
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from helpers.course import LESSONS, NOTEBOOKS
from helpers.exercises.exercise import exercises_of

LESSON = LESSONS[3]
FILE = f"{LESSON.notebook}.ipynb"
GUIDE = Path(__file__).parents[2] / "docs" / "marking.md"


def notebook_of(*cells):
    code = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
    return json.dumps({"cells": code, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


@cache
def worked(answers="PPP", lesson=LESSON, checks=True, start=None):
    """The whole lesson. A letter for each exercise: Passed, Failed, Not attempted or Endless."""
    notebook = json.loads((start or NOTEBOOKS / f"{lesson.notebook}.ipynb").read_bytes())
    for exercise, answer in zip(exercises_of(lesson), answers, strict=True):
        name = exercise.solution.__name__
        call = f'check("{exercise.number}", {name})'
        code = {
            "P": exercise.solution_code(),
            "F": f"def {name}(*_):\n    return -1",
            "N": "",
            "E": f"def {name}(*_):\n    while True:\n        pass",
        }[answer]
        for cell in notebook["cells"]:
            if call in (source := "".join(cell["source"])) and "def " in source:
                cell["source"] = source.replace(call, f"{code}\n" * bool(code) + call * checks)
    return json.dumps(notebook)


def zipped(files, compression=ZIP_DEFLATED):
    content = io.BytesIO()
    with ZipFile(content, "w", compression, compresslevel=1) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def recipe(heading, guide=GUIDE):
    """The blocks of code under a heading of a guide."""
    section = guide.read_text("utf-8").split(f"## {heading}\n")[1].split("\n##")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
