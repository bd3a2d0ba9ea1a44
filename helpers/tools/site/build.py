"""Building the web edition, from the notebooks and the docs as they are saved."""

import json
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

from helpers.course import OURS, Course
from helpers.errors import InputError
from helpers.tools.copies.units import ensure_sound
from helpers.tools.notebooks import read
from helpers.tools.packing import package_files
from helpers.tools.site.contents import Contents
from helpers.tools.site.destination import claim, deliver
from helpers.tools.site.downloads import write_downloads
from helpers.tools.site.lecture import decks_of
from helpers.tools.site.live import live_panels
from helpers.tools.site.pages import THEME, write_pages
from helpers.tools.site.practice import write_practice

# What Sphinx and the theme write, and no page uses.
_UNUSED = shutil.ignore_patterns(
    "*.map", "fontawesome.js*", "locales", "webpack-macros.html", "sbt-webpack-macros.html",
    ".buildinfo", "objects.inv", "_sources", "searchindex.js", "searchtools.js",
)  # fmt: skip


def build_site(
    course: Course, folder: Path, address: str | None, *, teacher: bool, sparse: bool
) -> None:
    """`address` comes from `site_address`. Until all is built, an earlier site stays as it is."""
    ensure_sound(course)
    with TemporaryDirectory() as temporary:
        declared, theme, sources, html, site = (Path(temporary, str(step)) for step in range(5))
        contents = Contents(course, declared, teacher)
        contents.gather()
        claim(folder)
        print("Drawing the panels. The pictures are kept for the next build.", flush=True)
        with chdir(declared / "notebooks"):  # a panel's cell may read the unit's data
            panels = live_panels(contents.notebooks(), site, contents.lectures(), sparse=sparse)
        for file in contents.notebooks():
            for cell in read(file)["cells"]:
                if "practice" in cell["metadata"].get("tags", []):
                    panels[file.stem, cell["id"]] = write_practice(course, site, sparse)
        print("Writing the pages.", flush=True)
        decks = decks_of(contents, site, panels)
        facts = {
            "course_title": course.title,
            "ours": course is OURS,
            "teacher": teacher,
            "slides": bool(decks),
            "address": address,
            "notebooks": [path.stem for path in contents.notebooks()],
            "lessons": [lesson.notebook for lesson in course.lessons],
            "wheel": write_downloads(contents, site, address),
        }
        write_pages(contents, sources, site, panels, facts | {"decks": decks})
        _copy_theme(theme)
        (theme / "facts.json").write_text(json.dumps(facts), "utf-8")
        options = ["-q", "-c", theme, "-d", sources / ".doctrees", sources, html]
        if build_main(list(map(str, options))):
            raise InputError("Sphinx could not write the pages. Its reason is above.")
        shutil.copytree(html, site, ignore=_UNUSED, dirs_exist_ok=True)
        (site / ".nojekyll").touch()  # without it, GitHub Pages leaves out _static
        deliver(site, folder)


def _copy_theme(folder: Path) -> None:
    """Sphinx would publish whatever else lay in the theme's own folder."""
    for file in package_files(teacher=False).values():
        if file.is_relative_to(THEME):
            (copy := folder / file.relative_to(THEME)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
