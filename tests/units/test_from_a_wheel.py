"""A checkout strewn with private files is built, and a unit is taught from its wheel."""

import csv
import io
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from urllib.parse import unquote, urlsplit

import pytest

from helpers.tools.packing import package_files
from tests.browser import HELDOUT
from tests.units.author import OWN, edit, write_unit

pytestmark = pytest.mark.slow
pytest.importorskip("myst_nb", reason="the site extra is not installed")
BeautifulSoup = pytest.importorskip("bs4").BeautifulSoup

SECRET = b"PLANTED-" + b"SECRET"
STRAYS = "a.key roster.csv Untitled.ipynb 99_draft.ipynb marks.xlsx ann.html notes.md a.toml a.arff"
TEACHERS_WORDS = b"**Misconceptions**", b"Misconceptions</strong>", b"Capstone rubric"


def plant(root):
    for folder in [root, *(path for path in root.rglob("*") if path.is_dir())]:
        for name in [*STRAYS.split(), "results/evaluation.py", "my-lessons/00_start_here.ipynb"]:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(SECRET)


def holds(content, words):
    """Even inside a zip or a wheel."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return any(holds(archive.read(name), words) for name in archive.namelist())
    return any(word in content for word in words)


def run(*words, code, folder):
    """With the course that lies in `code`, and not the one that is under test here."""
    environment = os.environ | {"PYTHONPATH": str(code)}
    done = subprocess.run(list(map(str, words)), cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0 and b"WARNING" not in done.stderr, done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for name, source in package_files(teacher=True).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, root / name)
    plant(root)
    run(sys.executable, "-m", "hatchling", "build", code="", folder=root)
    return root


def test_neither_a_wheel_nor_a_source_archive_nor_the_site_holds_a_stray_byte(checkout, tmp_path):
    (wheel,), (sources,) = checkout.glob("dist/*.whl"), checkout.glob("dist/*.tar.gz")
    assert not holds(wheel.read_bytes(), [SECRET]) and holds(wheel.read_bytes(), TEACHERS_WORDS)
    with tarfile.open(sources) as archive:
        assert not any(SECRET in archive.extractfile(member).read() for member in archive)
    run(HELDOUT, "site", tmp_path, "--quick", code=checkout, folder=checkout)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [f.name for f in files if holds(f.read_bytes(), [SECRET, *TEACHERS_WORDS])] == []
    assert {"unit.zip", wheel.name, "setup.html"} <= {file.name for file in files}


def test_a_unit_is_opened_edited_updated_marked_and_published(checkout, tmp_path):
    installed, author, home = (tmp_path / name for name in ("installed", "author", "home"))
    wheel = next(checkout.glob("dist/*.whl"))
    run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--root-user-action=ignore",
        "--no-index", "--target", installed, wheel, code="", folder=tmp_path)  # fmt: skip
    write_unit(author)
    plant(author)
    home.mkdir()

    def heldout(*words, folder):
        return run(installed / "bin" / "heldout", *words, code=installed, folder=folder)

    heldout("pack", "../unit.zip", "--course", "course.toml", folder=author)
    heldout("--course", "../unit.zip", "--copy-only", folder=home)
    mine = home / "my-lessons"
    edit(mine / OWN, "return ...", "return sum(flags) / len(flags)")
    stub = '    return ...\\n",\n    "\\n",\n    "\\n",\n    "check(\\"3.1'
    edit(
        mine / "03_k_fold_cross_validation.ipynb",
        stub,
        stub.replace("...", "sum(correct) / sum(tested)"),
    )

    edit(author / OWN, "Friday", "Monday")
    heldout("pack", "../unit.zip", "--course", "course.toml", folder=author)
    assert f"Updated {OWN}, with your 1 answer." in heldout("update", folder=home)
    assert "Monday" in (mine / OWN).read_text() and "Friday" not in (mine / OWN).read_text()

    heldout("check", "--csv", "own.csv", folder=home)
    shutil.copytree(mine, tmp_path / "class" / "ann", ignore=shutil.ignore_patterns(".*", "data"))
    heldout(
        "check", "../class/ann", "--course", "course.toml", "--csv", "../ann.csv", folder=author
    )
    for file in home / "own.csv", tmp_path / "ann.csv":
        rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
        assert len(rows) == 4 * 3 + 1
        assert [row["exercise"] for row in rows if row["status"] == "passed"] == ["3.1", "A1"]

    heldout("site", "site", "--quick", "--course", "course.toml", folder=author)
    site = author / "site"
    files = [path for path in site.rglob("*") if path.is_file()]
    assert [f.name for f in files if holds(f.read_bytes(), [SECRET, *TEACHERS_WORDS])] == []
    assert [page.name[:2] for page in sorted(site.glob("[0-9]*.html"))] == [
        "00",
        "01",
        "02",
        "03",
        "08",
    ]
    assert sum("<summary>Solution" in page.read_text("utf-8") for page in site.glob("our*.html"))
    for file in site.rglob("*.html"):
        page = BeautifulSoup(file.read_text("utf-8"), "html.parser")
        assert "STAT 301: <models> & $costs$" in page.title.text and not page.find("models")
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            assert link.scheme or not link.path or (file.parent / unquote(link.path)).is_file()
    assert "made with Held Out" in (site / "our_fraud_case.html").read_text("utf-8")
