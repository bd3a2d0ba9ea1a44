"""What a site is made from: a copy of the declared files, so that no other can reach it."""

import shutil
from pathlib import Path
from typing import NamedTuple

from helpers.course import FILES, OURS, Course
from helpers.errors import InputError
from helpers.tools.copies.adapting import handed_out
from helpers.tools.notebooks import slide_type, written
from helpers.tools.packing import has_teacher_docs, manual

DEMOS = "lecture_demos.ipynb"
_OTHER_NAMES = {"README.md": "about", "data/README.md": "data-sets", "CHANGELOG.md": "changelog"}
_LINKED = "LICENSE", "docs/panel.png"


class Contents(NamedTuple):
    course: Course
    root: Path  # laid out as a checkout is
    teacher: bool = False

    def gather(self) -> None:
        if self.teacher and not has_teacher_docs():
            raise InputError(
                "This installation came from a learners' edition, which has no teaching guide. "
                "Install the course from its repository, or leave out --teacher."
            )
        course = self.course
        sources = {f"notebooks/{name}": course.file.parent / name for name in course.files}
        sources |= {name: FILES / name for name in [*self._docs(), *_LINKED]}
        for name, source in sources.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, self.root / name)
        (self.root / "notebooks").mkdir(exist_ok=True)
        for path in self.notebooks():
            path.write_bytes(written(handed_out(course, path.name)))
        with_lectures = course._replace(beside=(*course.beside, *course.lectures))
        for path in self.lectures():
            lecture = handed_out(with_lectures, path.name)
            cells = [c for c in lecture["cells"] if self.teacher or slide_type(c) != "notes"]
            path.write_bytes(written(lecture | {"cells": cells}))

    def notebooks(self) -> list[Path]:
        return [self.root / "notebooks" / name for name in self.course.notebooks]

    def lectures(self) -> list[Path]:
        """An installation from a learners' edition has none of ours."""
        there = [path for path in self.course.lectures if path.is_file()]
        for path in self.course.lectures.keys() - there - OURS.lectures.keys():
            raise InputError(f"In {self.course.file}, `lectures`: There is no file {path}.")
        return [self.root / "notebooks" / path.name for path in there]

    def page_names(self) -> dict[Path, str]:
        """Each source's place in the site, less ".html"."""
        names = {notebook: notebook.stem for notebook in self.notebooks()}
        for name in {"index", "run", "slides", "search"}.intersection(names.values()):
            raise InputError(f"The site has a page called {name} already. Rename {name}.ipynb.")
        names |= {lecture: f"slides-{lecture.stem}" for lecture in self.lectures()}
        docs = [name for name in self._docs() if name.endswith(".md")]
        return names | {self.root / n: f"manual/{_OTHER_NAMES.get(n, Path(n).stem)}" for n in docs}

    def sections(self) -> dict[str, list[str]]:
        """The pages under each heading of the navigation."""
        course = self.course
        listed = {p: [x.notebook for x in course.lessons if x.part == p] for p in course.parts}
        beside = [path.stem for path in course.beside]
        docs = [name for source, name in self.page_names().items() if source.suffix == ".md"]
        for heading, pages in ("Beside the lessons", ["run", *beside]), ("Manual", docs):
            listed.setdefault(heading, []).extend(pages)
        return listed

    def _docs(self) -> list[str]:
        return ["README.md"] * (self.course is OURS) + manual(self.teacher)
