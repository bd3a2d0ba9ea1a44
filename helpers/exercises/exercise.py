"""What an exercise is, and how to find one by its number."""

import ast
import inspect
import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

import numpy as np

from helpers.course import (
    LESSONS_WITH_EXERCISES,
    Course,
    Lesson,
    course_in_use,
)
from helpers.errors import InputError

Answer = Callable[..., Any]


def result_of(answer: Answer, *arguments: Any) -> Any:
    return answer(*arguments)


@dataclass(frozen=True, eq=False)
class Exercise:
    """An answer is right if `observe` sees in it what it sees in the solution, on every case.

    `observe(answer, *case)` is by default the answer's result. Where many results are right, it
    returns a dict of named facts about the result. `mistakes` maps a message to a function that
    makes that mistake; an answer that behaves like the function gets the message.

    `random_case(rng)` draws one valid input, or None to skip a draw that has no single right
    result, such as a tie. `n_random` such draws follow the cases.
    """

    number: str
    solution: Answer
    cases: Callable[[], Sequence[tuple[Any, ...]]]
    mistakes: dict[str, Answer] = field(default_factory=dict)
    hints: tuple[str, ...] = ()
    takeaway: str = ""
    observe: Callable[..., Any] = result_of
    random_case: Callable[[np.random.Generator], tuple[Any, ...] | None] | None = None
    n_random: int = 30
    section: str = ""  # the heading that teaches it, for the teacher's page

    def __post_init__(self) -> None:
        if not inspect.isfunction(self.solution) or self.solution.__name__ == "<lambda>":
            raise InputError(f"Exercise {self.number}: write its solution as a function, with def.")
        if isinstance(self.hints, str):
            raise InputError(f"Exercise {self.number}: give its hints as a list of sentences.")

    @cached_property
    def inputs(self) -> list[tuple[Any, ...]]:
        """The cases, made once, so that the solution and an answer meet the same random draws."""
        cases = list(self.cases()) if callable(self.cases) else []
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise InputError(
                f"Exercise {self.number}: its cases must be a function that returns tuples of "
                "arguments, such as lambda: [(1, 2), (3, 4)], or [(1,), (3,)] for one argument."
            )
        return cases + self.random_cases(self.n_random, seed=0)

    def random_cases(self, draws: int, seed: int) -> list[tuple[Any, ...]]:
        if self.random_case is None:
            return []
        cases = map(self.random_case, np.random.default_rng(seed).spawn(draws))
        return [case for case in cases if case is not None]

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def solution_code(self) -> str:
        """The solution as a learner would type it: with its imports, and without annotations."""
        source = dedent(inspect.getsource(self.solution))
        function = ast.parse(source).body[0]
        assert isinstance(function, ast.FunctionDef)
        lines = source.splitlines()
        header = [i for i in range(function.body[0].lineno - 1) if _ends_header(lines[i])]
        for node in ast.walk(function.args):
            if isinstance(node, ast.arg):
                node.annotation = None
        first_line = f"def {function.name}({ast.unparse(function.args)}):"
        code = [first_line, *lines[header[-1] + 1 :]] if header else lines
        used = {n.id for line in function.body for n in ast.walk(line) if isinstance(n, ast.Name)}
        imports = _imports_of(inspect.getmodule(self.solution), used)
        return "\n".join([*imports, "", "", *code] if imports else code)


def exercises_of(lesson: Lesson) -> tuple[Exercise, ...]:
    return import_module(f"helpers.exercises.{lesson.module}").EXERCISES


def own_exercises(course: Course) -> list[Exercise]:
    """Those that an instructor wrote for a unit."""
    paths = [course.file.parent / name for name in course.exercises]
    return [exercise for path in paths for exercise in _loaded(path, path.stat().st_mtime_ns)]


def exercises_by_number(course: Course) -> dict[str, Exercise]:
    ours = [exercise for lesson in LESSONS_WITH_EXERCISES for exercise in exercises_of(lesson)]
    return {exercise.number: exercise for exercise in [*ours, *own_exercises(course)]}


def exercises_in(course: Course) -> tuple[set[str], set[str]]:
    """The numbers of our exercises, and of the instructor's."""
    own = {exercise.number for exercise in own_exercises(course)}
    return {e.number for x in LESSONS_WITH_EXERCISES for e in exercises_of(x)}, own


def find(number: str | Exercise) -> Exercise:
    if isinstance(number, Exercise):
        return number
    for lesson in LESSONS_WITH_EXERCISES:
        if str(number).startswith(f"{lesson.number}."):
            for exercise in exercises_of(lesson):
                if exercise.number == str(number):
                    return exercise
    for exercise in own_exercises(course_in_use()):
        if exercise.number == str(number):
            return exercise
    raise InputError(f'There is no exercise {number!r}. Give the number in its heading, as "3.1".')


@cache
def _loaded(path: Path, _saved_at: int) -> Sequence[Exercise]:
    try:
        exercises = runpy.run_path(str(path)).get("EXERCISES")
    except Exception as error:
        raise InputError(f"{path} does not run: {error!r}") from error
    if not isinstance(exercises, list | tuple) or not all(type(e) is Exercise for e in exercises):
        raise InputError(f"End {path} with a list of its exercises: EXERCISES = [Exercise(...)]")
    return exercises


def _ends_header(line: str) -> bool:
    return line.endswith(":") and not line.lstrip().startswith("#")


def _imports_of(module: Any, names: set[str]) -> list[str]:
    try:
        source = inspect.getsource(module)
    except (OSError, TypeError):  # it was written in a notebook
        return []
    lines = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement.names = [a for a in statement.names if (a.asname or a.name) in names]
            if statement.names:
                lines.append(ast.unparse(statement))
    return lines
