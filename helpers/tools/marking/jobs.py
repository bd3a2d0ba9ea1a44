"""A notebook to be run, and its process from the inside: a copy of the folder, and some limits."""

import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import Any, NoReturn

import psutil

from helpers.tools.marking.files import MEGABYTE

LARGEST_WRITTEN = 500 * MEGABYTE


@dataclass(frozen=True)
class Job:
    cells: Sequence[str]
    seconds: float  # the most that one cell may take
    files: Mapping[str, Path] = field(default_factory=dict)  # the learner's folder, to be copied
    notebook: str = ""  # its name among them: the code runs in the folder that it stands in
    extra_files: Mapping[str, bytes] = field(default_factory=dict)  # put there, over any others
    environment: Mapping[str, str] = field(default_factory=dict)  # a value may name one of those
    numbers: Sequence[int] = ()  # by which messages name the cells, if not from 1 upwards


def run_job(job: Job, folder: Path) -> NoReturn:
    from helpers.tools.marking.shell import run_cells  # the marking process needs no IPython

    try:
        _keep_to_itself(folder)
        _move_in(job, folder / "copy" / "lessons")
        with (folder / "report").open("ab", buffering=0) as file:

            def report(*event: Any) -> None:
                file.write(json.dumps(event).encode() + b"\n")

            run_cells(job.cells, folder / "ipython", report)
    finally:
        _leave()


def _keep_to_itself(folder: Path) -> None:
    if sys.platform != "win32":
        import resource

        os.setsid()  # so that whatever it starts can be ended with it
        for limit, most in [(resource.RLIMIT_FSIZE, LARGEST_WRITTEN), (resource.RLIMIT_CORE, 0)]:
            with suppress(ValueError):  # the machine's own limit is lower
                resource.setrlimit(limit, (most, most))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    # In UTF-8, as in Jupyter: what the marker's terminal can show must not fail a learner's print.
    sys.stdout, sys.stderr = (open(n, "w", encoding="utf-8", errors="replace") for n in (1, 2))  # noqa: SIM115
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)
    Thread(target=_leave_with_parent, daemon=True).start()
    multiprocessing.set_start_method(None, force=True)  # the learner's code gets the usual one


def _move_in(job: Job, copy: Path) -> None:
    for name, source in job.files.items():
        with suppress(OSError):  # the code may not need it; if it does, it will say so
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy / name)
    home = (copy / job.notebook).parent if job.notebook else copy
    home.mkdir(parents=True, exist_ok=True)
    for name, content in job.extra_files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    os.chdir(home)
    for variable, value in job.environment.items():  # a whole path, as the code may change folder
        os.environ[variable] = str(home / value) if value in job.extra_files else value
    sys.path.append(str(home))  # last, so that a learner's module hides no library


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _leave()


def _leave() -> NoReturn:
    """At once: a learner's threads and exit handlers are not waited for."""
    try:
        end_processes(os.getpid(), psutil.Process().children(recursive=True))
    finally:
        os._exit(0)


def end_processes(first: int, others: Sequence[psutil.Process]) -> None:
    """End the process group that `first` leads, and the `others`, which may have left it."""
    for process in others:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(first, signal.SIGKILL)
