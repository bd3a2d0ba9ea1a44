"""Following the marking guide's recipes for nbgrader and Otter, word for word."""

import csv
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig

from tests.marking.submissions import FILE, lay_out, recipe, worked


def run_commands(block, folder):
    # Jupyter's own files stay in the folder, and the kernel is this Python's.
    places = dict.fromkeys(["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"], str(folder / ".jupyter"))
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    for line in block.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        done = subprocess.run(
            [shutil.which(program, path=path), *arguments],
            cwd=folder,
            env={**os.environ, **places, "PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr


def set_up_nbgrader(folder, answers, name=FILE, **options):
    """Make the assignment, and hand in each learner's answers."""
    script, generate, _ = recipe("nbgrader")
    subprocess.run([sys.executable, "-c", script.replace(FILE, name)], cwd=folder, check=True)
    run_commands(generate, folder)
    released = folder / "release" / "lab" / name
    for learner, own in answers.items():
        lay_out(folder, {f"submitted/{learner}/lab/{name}": worked(own, start=released, **options)})


def autograde(folder):
    run_commands(recipe("nbgrader")[2].splitlines()[0], folder)


def nbgrader_scores(folder):
    run_commands(recipe("nbgrader")[2].splitlines()[1], folder)
    with (folder / "grades.csv").open() as file:
        rows = list(csv.DictReader(file))
    return {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}
