"""`heldout update` on a folder, and all that can go wrong with files."""

import errno
import os
import shlex
import subprocess
import sys

import nbformat
import pytest

from helpers.cli import main
from helpers.course import OURS
from helpers.tools.copies import folder as folders
from scripts.refresh_notebooks import normalise
from tests.copies.learner import (
    LESSON,
    contents,
    in_either_release,
    old,
    save,
    solve,
    unpack,
    without_ids,
)
from tests.notebook_files import read


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """An old, half-worked lesson in my-lessons."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-lessons").mkdir()
    notebook = old()
    solve(notebook, "3.1")
    return save(notebook, tmp_path / "my-lessons" / f"{LESSON}.ipynb")


def backups(copy):
    return [path.read_bytes() for path in sorted(copy.parent.glob("before-update/*/*"))]


@in_either_release
def test_a_folder_from_an_earlier_release(tmp_path, monkeypatch, capsys, release):
    folder = unpack(tmp_path / "my work", release)
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    assert main(["update", str(folder), "--dry-run"]) == 0
    assert contents(folder) == before and f"Would update {LESSON}" in capsys.readouterr().out

    monkeypatch.chdir(folder)
    assert main(["update"]) == 0
    for lesson in OURS.notebooks.values():
        assert (folder / lesson.name).read_bytes() == lesson.read_bytes()
    (backup,) = folder.glob("before-update/*")
    assert contents(backup) == {path: text for path, text in before.items() if text != b"mine"}

    after = contents(folder)
    assert main(["update"]) == 0 and main(["update", str(backup)]) == 2
    assert contents(folder) == after and "Nothing to update" in capsys.readouterr().out


def test_the_notice_gives_a_command_that_silences_it(copy, capsys):
    folder = copy.parent.rename("my work")
    main([str(folder), "--copy-only"])
    *_, said, _, command = capsys.readouterr().out.splitlines()
    assert "new edition of 1 of your files" in said
    assert main(shlex.split(command)[1:]) == 0
    assert f"Updated {LESSON}.ipynb, with your 1 answer." in capsys.readouterr().out
    main([str(folder), "--copy-only"])
    assert len(capsys.readouterr().out.splitlines()) == 1


def test_the_notice_waits_for_no_library(copy):
    code = "import sys, helpers.cli as c; c.main(['--copy-only']); print(*sys.modules)"
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "NEWER" in said and not {"nbformat", "numpy", "jupyterlab"} & set(said.split())


def test_work_on_the_present_edition_is_left_alone(copy):
    notebook = read(LESSON)
    solve(notebook)
    del notebook.cells[2:4]
    without_ids(notebook)
    before = save(notebook, copy).read_bytes()
    assert main(["update"]) == 0 and copy.read_bytes() == before and not backups(copy)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"cells": [',
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"nbformat": 3, "worksheets": []}',
        b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": 1}]}',
        b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": "my own project"}]}',
    ],
    ids=range(7),
)
def test_a_file_that_is_no_lesson_stays_and_holds_up_no_other(copy, capsys, content):
    other = copy.with_name("01_overfitting.ipynb")
    other.write_bytes(content)
    before = copy.read_bytes()
    assert main(["--copy-only"]) == 0 and main(["update"]) == 2
    assert other.read_bytes() == content and other.name in capsys.readouterr().err
    assert backups(copy) == [before] != [copy.read_bytes()]


def test_a_file_past_the_limit_stays(copy, monkeypatch, capsys):
    monkeypatch.setattr(folders, "MAX_MEGABYTES", 0.001)
    assert main(["update", str(copy)]) == 2 and "over the limit" in capsys.readouterr().err


def test_a_later_release_is_not_undone(copy, capsys):
    notebook = read(LESSON)
    notebook.cells[0].source += "\n\nA correction from next year."
    normalise(notebook, copy.name)
    notebook.metadata.heldout.release = "10.0"
    before = save(notebook, copy).read_bytes()
    assert main(["--copy-only"]) == 0 and main(["update"]) == 2
    said = capsys.readouterr()
    assert copy.read_bytes() == before and "later release" in said.out
    assert "later release" in said.err


def test_a_renamed_copy_is_updated_only_by_name(copy, capsys):
    renamed = copy.rename(copy.with_name("lab 3.ipynb"))
    before = renamed.read_bytes()
    assert main(["update"]) == 0 and renamed.read_bytes() == before
    assert main(shlex.split(capsys.readouterr().out.splitlines()[-1])[1:]) == 0
    assert backups(copy) == [before]
    assert nbformat.read(renamed, 4).cells[-1] == read(LESSON).cells[-1]


def test_a_read_only_file_stays(copy, capsys):
    before = copy.read_bytes()
    copy.chmod(0o444)
    assert main(["update"]) == 2 and "read-only" in capsys.readouterr().err
    assert copy.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="links and modes are Unix's")
def test_a_link_stays_a_link_and_private_work_stays_private(copy, tmp_path):
    real = copy.rename(tmp_path / "synced.ipynb")
    real.chmod(0o600)
    copy.symlink_to(real)
    assert main(["update"]) == 0 and copy.is_symlink() and backups(copy) != [real.read_bytes()]
    (kept,) = copy.parent.glob("before-update/*/*")
    assert real.stat().st_mode & 0o777 == kept.stat().st_mode & 0o777 == 0o600


def test_a_second_backup_never_replaces_the_first(copy):
    first = copy.read_bytes()
    main(["update"])
    second = save(old(), copy).read_bytes()
    main(["update"])
    assert sorted(backups(copy)) == sorted([first, second])


@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize(("step", "nth"), [("fsync", 1), ("fsync", 2), ("replace", 1)])
def test_an_interrupt_or_a_full_disk_at_any_step_loses_nothing(
    copy, monkeypatch, trouble, step, nth
):
    before, calls = copy.read_bytes(), []

    def fail(*_):
        calls.append(step)
        if len(calls) == nth:
            raise trouble

    with monkeypatch.context() as patch:
        patch.setattr(os, step, fail)
        assert main(["update", str(copy)]) in (2, 130)
    assert set(contents(copy.parent).values()) == {before}
    assert main(["update", str(copy)]) == 0 and copy.read_bytes() != before


def test_a_save_during_the_update_wins(copy, monkeypatch, capsys):
    monkeypatch.setattr(os, "fsync", lambda _: copy.write_text("saved by JupyterLab"))
    assert main(["update"]) == 2 and "saved again" in capsys.readouterr().err
    assert copy.read_text() == "saved by JupyterLab"


def test_a_folder_without_lessons_is_refused_and_not_filled(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["update"]) == main(["update", "."]) == 2
    assert "There are no lessons" in capsys.readouterr().err and not any(tmp_path.iterdir())
