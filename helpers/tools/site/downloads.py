"""What takes a reader from the site to Python: the notebooks, the wheel, and the install cell."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote

import nbformat

from helpers.errors import InputError
from helpers.tools.copies.units import UNIT_ZIP, packed
from helpers.tools.notebooks import read, written
from helpers.tools.packing import package_files, project
from helpers.tools.site.contents import Contents

# Holds the wheel's address. Its name has no version, so a kept notebook outlives a release.
REQUIREMENTS = "install.txt"

_ADDRESS = re.compile(
    r"(https?://(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::\d{1,5})?)(/[^?#\\]*)?",
    re.IGNORECASE | re.ASCII,
)
_INSTALL = """\
# Installs the course where it is missing, as on Colab. Anywhere else, this does nothing.
import importlib.metadata
import subprocess
import sys

try:
    importlib.metadata.version({name!r})
except importlib.metadata.PackageNotFoundError:
    print("Installing the course. This may take a minute.", flush=True)
    installing = subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "-r", {requirements!r}],
        capture_output=True,
        text=True,
    )
    if installing.returncode:
        raise RuntimeError("The course could not be installed.\\n" + installing.stderr) from None
    importlib.invalidate_caches()
    print("The course is installed.")"""
_FETCH_UNIT = """
    # The unit's own data and exercises.
    copying = "from helpers.cli import main; raise SystemExit(main())"
    options = [".", "--copy-only", "--course", {address!r}]
    subprocess.run([sys.executable, "-c", copying, *options], check=True)"""


def site_address(text: str) -> str:
    """The address, ending in a slash, with nothing that pip, a shell or a page would act on."""
    found = _ADDRESS.fullmatch(text.strip())
    if not found or not text.strip().isprintable():
        raise InputError(
            f"--url {text!r} is not the address of a site. Write it as https://example.org/course, "
            "with no user name, ? or #."
        )
    path = quote(unquote(found[2] or "")).removesuffix("/index.html")
    return f"{found[1].lower()}{path.rstrip('/')}/"


def install_cell(address: str, with_unit: bool = False) -> nbformat.NotebookNode:
    code = _INSTALL.format(name=project()["project"]["name"], requirements=address + REQUIREMENTS)
    code += _FETCH_UNIT.format(address=address) * with_unit
    return nbformat.v4.new_code_cell(code, id="install-the-course")


def write_downloads(contents: Contents, folder: Path, address: str | None) -> str:
    """Write the notebooks, the zip and the wheel into a site, and return the wheel's name."""
    course = contents.course
    (folder / "notebooks").mkdir(parents=True)
    for source in contents.notebooks() + contents.lectures() * contents.teacher:
        notebook, copy = read(source), folder / "notebooks" / source.name
        if address:
            notebook["cells"].insert(
                0, install_cell(address, bool(course.files or course.exercises or course.questions))
            )
        copy.write_bytes(written(notebook))
        Path(f"{copy}.js").write_bytes(as_script(copy))
    (folder / UNIT_ZIP).write_bytes(packed(course, address))
    wheel = write_wheel(folder, contents.teacher).name
    if address:
        (folder / REQUIREMENTS).write_text(f"{address}{wheel}\n", "utf-8")
    return wheel


def as_script(notebook: Path) -> bytes:
    """From a disk, a browser shows a notebook as text in place of saving it. See pages.js."""
    text = json.dumps(notebook.read_bytes().decode(errors="replace"))
    return f"document.currentScript.notebook = {text};\n".encode()


def write_wheel(folder: Path, teacher: bool) -> Path:
    with TemporaryDirectory() as root:
        for name, source in package_files(teacher).items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, Path(root, name))
        command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
        building = subprocess.run(command, cwd=root, capture_output=True, text=True)
        if building.returncode:
            raise InputError(f"The course's wheel could not be built.\n{building.stderr}")
        (wheel,) = Path(root).glob("dist/*.whl")
        return Path(shutil.copyfile(wheel, folder / wheel.name))
