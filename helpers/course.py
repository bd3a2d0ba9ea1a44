"""A course as its file declares it, ours or an instructor's, and where our own files are."""

import os
import re
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from helpers.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel carries the files inside the package; a checkout has them beside it.
FILES = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
DATA = FILES / "data"
NOTEBOOKS = FILES / "notebooks"
DEFAULT_FOLDER = Path("my-lessons")  # for a learner's own copies
COURSE_FILE = "course.toml"
REMEMBERED = ".heldout"  # inside a learner's folder: their unit, as it was handed out

# In a notebook's environment: set while `heldout check` runs it; and its course file's path.
CHECKING, COURSE_IN_USE = "HELDOUT_CHECKING", "HELDOUT_COURSE"
# A check's output carries its verdict under this metadata key, with one of three statuses.
VERDICT_KEY = "heldout"
PASSED, FAILED, NOT_ATTEMPTED = "passed", "failed", "not attempted"

# Each key, with a value to show in a message.
_COURSE_KEYS = {
    "title": "STAT 301",
    "lessons": [0, 1, "our_case.ipynb"],
    "parts": [],
    "beside": ["glossary.ipynb"],
    "lectures": ["our_lecture.ipynb"],
    "files": ["fraud.csv"],
    "exercises": ["our_exercises.py"],
    "questions": ["our_questions.py"],
}
_PART_KEYS = {"name": "Week 1", "about": "The basics.", "lessons": [0, 1]}
_LESSON_KEYS = {
    "notebook": "our_case.ipynb",
    "replaces": 3,
    "title": "A fraud case",
    "question": "Is the model worth using?",
    "topics": "Costs",
    "module": "k_fold",
}


class Lesson(NamedTuple):
    notebook: str  # its name in a learner's folder, less ".ipynb"
    source: Path
    title: str
    number: int | None = None  # an instructor's own lesson has none
    part: str = ""
    question: str = ""
    topics: str = ""
    module: str = ""  # its name under helpers.panels and helpers.exercises

    @property
    def label(self) -> str:
        return self.title if self.number is None else f"{self.number:02} · {self.title}"


class Course(NamedTuple):
    file: Path
    title: str
    lessons: tuple[Lesson, ...]
    parts: dict[str, str]  # each one's name, and the sentence about it
    beside: tuple[Path, ...]  # notebooks that are not lessons
    lectures: dict[Path, set[int]]  # each with the lessons that it rests on; never handed out
    files: tuple[str, ...]  # data and modules, relative to the course file
    exercises: tuple[str, ...]  # modules that hold EXERCISES, likewise
    questions: tuple[str, ...]  # and modules of templates

    @property
    def notebooks(self) -> dict[str, Path]:
        """Each one's source, by its file's name in a learner's folder."""
        lessons = {f"{lesson.notebook}.ipynb": lesson.source for lesson in self.lessons}
        return lessons | {path.name: path for path in self.beside}


def read_course(file: Path) -> Course:
    return OURS if file.samefile(OURS.file) else _CourseFile(file.absolute(), OURS).course()


def course_in_use() -> Course:
    """For a notebook: the marker's, or that of the learner's or author's folder that it is in."""
    folders = Path.cwd(), *Path.cwd().parents
    places = [folder / inner / COURSE_FILE for folder in folders for inner in (REMEMBERED, "")]
    file = os.environ.get(COURSE_IN_USE) or next(filter(os.path.isfile, places), None)
    return read_course(Path(file)) if file else OURS


class _CourseFile:
    def __init__(self, file: Path, ours: Course | None) -> None:
        self.file = file
        self.our_lessons = {lesson.number: lesson for lesson in ours.lessons} if ours else {}
        self.our_pages = {path.name: path for path in ours.beside} if ours else {}
        self.our_lectures = ours.lectures if ours else {}

    def course(self) -> Course:
        try:
            declared = tomllib.loads(self.file.read_text("utf-8-sig"))
        except ValueError as error:
            raise InputError(
                f"{self.file} cannot be read: {error}. Save it as UTF-8, and write each line "
                'like title = "STAT 301", with straight quotes round words.'
            ) from None
        self._check(declared, _COURSE_KEYS, "title")
        if ("lessons" in declared) == ("parts" in declared):
            raise self._mistake("lessons", "Write it once, or else once under each [[parts]].")
        parts = declared.get("parts") or [{"name": "Lessons", "lessons": declared.get("lessons")}]
        for part in parts:
            self._check(part, _PART_KEYS, "name", "lessons")
        lessons = tuple(
            self._lesson(entry)._replace(part=part["name"])
            for part in parts
            for entry in part["lessons"]
        )
        beside = tuple(map(self._page, declared.get("beside", self.our_pages)))
        modules = [
            tuple(self._own(key, name, ".py") for name in declared.get(key, []))
            for key in ("exercises", "questions")
        ]
        files = tuple(self._files(declared.get("files", [])))
        names = [*(f"{x.notebook}.ipynb" for x in lessons), *(p.name for p in beside), *files]
        taught = {lesson.number for lesson in lessons}
        lectures = {
            path: needs
            for path, needs in self.our_lectures.items()
            if needs <= taught and path.name not in names
        }
        if "lectures" in declared:
            lectures = dict(map(self._lecture, declared["lectures"]))
        names += [path.name for path in lectures]
        folded = [name.casefold() for name in names]
        if twice := [name for name in names if folded.count(name.casefold()) > 1]:
            raise self._mistake("lessons", f"{twice[0]} is in the course twice. Name it once.")
        about = {part["name"]: part.get("about", "") for part in parts}
        title = declared["title"]
        return Course(self.file, title, lessons, about, beside, lectures, files, *modules)

    def _lesson(self, entry: Any) -> Lesson:
        if type(entry) is int:
            return self._ours("lessons", entry)
        if isinstance(entry, str) and entry.isdecimal():
            raise self._mistake("lessons", f'Write {int(entry)}, with no quotes, not "{entry}".')
        entry = {"notebook": entry} if isinstance(entry, str) else entry
        self._check(entry, _LESSON_KEYS, "notebook")
        source = self.file.parent / self._own("lessons", entry["notebook"], ".ipynb")
        words = {key: entry[key] for key in entry.keys() - {"notebook", "replaces"}}
        namesakes = [n for n, x in self.our_lessons.items() if x.notebook == source.stem]
        if (number := entry.get("replaces", next(iter(namesakes), None))) is not None:
            return self._ours("replaces", number)._replace(source=source, **words)
        number = None if self.our_lessons else int(source.stem[:2])
        title = source.stem.replace("_", " ")
        return Lesson(source.stem, source, title[:1].upper() + title[1:], number)._replace(**words)

    def _ours(self, key: str, number: int) -> Lesson:
        if number not in self.our_lessons:
            numbers = f"from 0 to {len(self.our_lessons) - 1}"
            raise self._mistake(key, f"There is no lesson {number}. Write a number {numbers}.")
        return self.our_lessons[number]

    def _page(self, name: Any) -> Path:
        if str(name) in self.our_pages and not (self.file.parent / name).exists():
            return self.our_pages[name]
        return self.file.parent / self._own("beside", name, ".ipynb")

    def _lecture(self, entry: Any) -> tuple[Path, set[int]]:
        """A learner's unit names lectures that it lacks, so only the site looks for the file."""
        if isinstance(entry, dict) and not self.our_lessons:
            return self.file.parent / entry["notebook"], set(entry["lessons"])
        if not isinstance(entry, str) or not re.fullmatch(r"[^./\\:][^/\\:]*\.ipynb", entry):
            advice = 'Put each beside the course file, and write its name, as "ours.ipynb"'
            raise self._mistake("lectures", f"{advice}, not {entry!r}.")
        own, ours = self.file.parent / entry, NOTEBOOKS / entry
        return ours if ours in self.our_lectures and not own.exists() else own, set()

    def _files(self, names: list[Any]) -> Iterator[str]:
        for name in names:
            if (own := self._own("files", name, "")).endswith((".ipynb", COURSE_FILE)):
                raise self._mistake("files", f"Leave out {own}. Notebooks go in `lessons`.")
            yield own

    def _own(self, key: str, name: Any, ending: str) -> str:
        """A file that is named outright, since a pattern or a folder could take in a roster."""
        if not isinstance(name, str) or not name.endswith(ending):
            raise self._mistake(key, f'Write a file\'s name, as "ours{ending}", not {name!r}.')
        path = PurePosixPath(name.replace("\\", "/"))
        if path.is_absolute() or ":" in name or any(p.startswith(".") for p in path.parts):
            raise self._mistake(key, f"Put {name} in {self.file.parent}, and name it from there.")
        if not (self.file.parent / path).is_file():
            there = [file.name for file in self.file.parent.glob(f"*{ending}") if file.is_file()]
            meant = "".join(f' Is it "{n}"?' for n in get_close_matches(name, there, 1, 0.8))
            raise self._mistake(
                key, f"There is no file {name} in {self.file.parent}. Name each file.{meant}"
            )
        if ending == ".ipynb" and len(path.parts) > 1:  # or its links would lead elsewhere
            raise self._mistake(key, f'Put {name} beside the course file, and write "{path.name}".')
        return str(path)

    def _check(self, table: Any, examples: dict[str, Any], *needed: str) -> None:
        if not isinstance(table, dict):
            key = "parts" if examples is _PART_KEYS else "lessons"
            raise self._mistake(key, f"Write {_line(key, _COURSE_KEYS)}, not {table!r}.")
        for key in table.keys() - examples.keys():
            keys = " or ".join(get_close_matches(key, examples, 1)) or ", ".join(examples)
            on_top = " Put it above the first [[parts]]." * (key in _COURSE_KEYS)
            raise self._mistake(key, f"There is no such key here.{on_top or f' Write {keys}.'}")
        for key in [*needed, *table]:
            value = table.get(key)
            if type(value) is not type(examples[key]) or (key in needed and not value):
                raise self._mistake(key, f"Write it as {_line(key, examples)}.")

    def _mistake(self, key: str, advice: str) -> InputError:
        return InputError(f"In {self.file}, `{key}`: {advice}")


def _line(key: str, examples: dict[str, Any]) -> str:
    if key == "parts":
        return f"[[parts]], and under it {_line('name', _PART_KEYS)}"
    return f"{key} = {examples[key]!r}".replace("'", '"')


OURS = _CourseFile(NOTEBOOKS / COURSE_FILE, None).course()
LESSONS = OURS.lessons
LESSONS_WITH_EXERCISES = tuple(
    lesson for lesson in LESSONS if (_PACKAGE / "exercises" / f"{lesson.module}.py").is_file()
)
