"""The form that every committed notebook keeps."""

import ast
import re
from copy import deepcopy
from decimal import Decimal
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from helpers.course import LESSONS, NOTEBOOKS, OURS
from scripts.refresh_notebooks import normalise
from tests.notebook_files import read

NAMES = [path.stem for path in [*OURS.notebooks.values(), *OURS.lectures]]
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.notebook)
every_notebook = pytest.mark.parametrize("name", NAMES)

# The whole of a number: neither the 4.5 of C4.5, nor a piece of 1.6.0 or of 10.52.
DECIMAL = re.compile(r"(?<![\w.])((?:\d{1,3}(?:,\d{3})+|\d+)\.\d+)(?!\.?\d)(\\?%|\spoints)?")
NOT_FIGURES = re.compile(r"https?://\S+|[Ee]xercise\s[\d.]+")


def text_of(notebook, kind):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


def claims_held_for(lesson):
    files = Path(__file__).parent.glob(f"lessons/test_{lesson.number:02}_*.py")
    return "".join(file.read_text(encoding="utf-8") for file in files)


@cache
def anchors_of(name):
    """JupyterLab's anchor is the heading as it stands, with a hyphen for each space."""
    prose = re.sub(r"```.*?```", "", text_of(read(name), "markdown"), flags=re.DOTALL)
    return [title.replace(" ", "-") for title in re.findall(r"^#+ (.+)", prose, re.MULTILINE)]


def decimals(text):
    """Each number, and whether it is a percentage."""
    return [(Decimal(x.replace(",", "")), bool(unit)) for x, unit in DECIMAL.findall(text)]


def asserted(tests):
    """The conditions of the assert statements, without their tolerances."""
    statements = (node for node in ast.walk(ast.parse(tests)) if isinstance(node, ast.Assert))
    conditions = "\n".join(ast.unparse(statement.test) for statement in statements)
    return re.sub(r"\b(abs|rel|atol|rtol)=[\d.]+", "", conditions)


def sections_of(notebook):
    """Each section's prose, outputs and code. A cell of code belongs to the heading above it."""
    sections = [["", "", ""]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            rest, *new = re.split(r"^(?=## )", cell.source, flags=re.MULTILINE)
            sections[-1][0] += f"\n{rest}"
            sections += [[prose, "", ""] for prose in new]
        else:
            for output in cell.outputs:
                sections[-1][1] += f"\n{output.get('text') or output.data.get('text/plain', '')}"
            sections[-1][2] += f"\n{ast.unparse(ast.parse(cell.source))}"
    return sections


def unsupported(prose, outputs, code):
    """The decimals that neither round an output nor equal a number in the code."""
    shown = [value for value, _ in decimals(outputs)]
    written = [value for value, _ in decimals(code)]

    def is_supported(figure, scale):
        half_a_digit = Decimal(5).scaleb(figure.as_tuple().exponent - 1)
        is_rounded = any(abs(value * scale - figure) <= half_a_digit for value in shown)
        return is_rounded or figure / scale in written

    return [
        str(figure)
        for figure, is_percentage in decimals(prose)
        if not (is_supported(figure, 1) or (is_percentage and is_supported(figure, 100)))
    ]


@every_notebook
def test_it_is_saved_run_and_normalised(name):
    notebook = read(name)
    normalised = deepcopy(notebook)
    normalise(normalised, f"{name}.ipynb")
    assert notebook == normalised, "run: python -m scripts.refresh_notebooks"
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert all(len(cell.source.splitlines()) <= 25 for cell in code)
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        if "image/png" in output.get("data", {}):
            assert output.metadata["image/png"]["alt"]
    assert (NOTEBOOKS / f"{name}.ipynb").stat().st_size < 1_500_000


@every_notebook
def test_its_links_lead_to_files_that_a_learner_has(name):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text_of(read(name), "markdown")):
        assert (NOTEBOOKS / target).is_file() and ".." not in target


@every_notebook
def test_its_links_to_sections_lead_to_headings(name):
    links = re.findall(r"\]\((?:(\w+)\.ipynb)?#([^)]*)\)", text_of(read(name), "markdown"))
    for target, anchor in links:
        assert anchors_of(target or name).count(anchor) == 1, f"{target}#{anchor}"
        # A browser escapes other characters, and JupyterLab then finds no such heading.
        assert re.fullmatch(r"[\w:,?'-]+", anchor, re.ASCII), anchor


def test_the_glossary_is_in_order_and_its_cross_references_exist():
    text = text_of(read("glossary"), "markdown")
    entries = re.findall(r"^\| \*\*(.+?)\*\* \| (.+) \| \[\d\d\]\(.+\) \|$", text, re.MULTILINE)
    assert len(entries) == text.count("\n| **")
    terms = [re.sub("[-–²]", " ", term.lower()) for term, _ in entries]
    assert terms == sorted(set(terms))
    referred_to = {word for _, meaning in entries for word in re.findall(r"\*(.+?)\*", meaning)}
    assert referred_to <= {term.split(" (")[0] for term, _ in entries}
    cited = set(re.findall(r"\| \[\d\d\]\((\w+)", text))
    assert cited == {lesson.notebook for lesson in LESSONS[: len(cited)]}


@pytest.mark.parametrize(
    ("prose", "outputs", "code", "expected"),
    [
        ("0.71, 0.7 and 70.6%.", "kappa 0.7058", "", []),
        ("0.70, 0.705 and 70.6.", "kappa 0.7058", "", ["0.70", "0.705", "70.6"]),
        ("0.5 and 234.5", "10.52 1,234.5 0.5.1", "", ["0.5", "234.5"]),
        ("1,234.5 by C4.5", "1234.48", "", []),
        ("0.250, 2.5 points and 0.2", "", "0.25 - 0.025", ["0.2"]),
        (
            "0.1 0.2 0.3 0.4",
            "",
            asserted("a = 0.1\nassert b(0.2, abs=0.3)  # 0.4"),
            ["0.1", "0.3", "0.4"],
        ),
    ],
)
def test_a_decimal_is_matched_whole(prose, outputs, code, expected):
    assert unsupported(prose, outputs, code) == expected


@every_lesson
def test_each_decimal_in_the_prose_is_in_its_own_section_or_held_by_a_test(lesson):
    # Some output of a whole lesson rounds to almost any figure, so only the nearby ones count.
    held = asserted(claims_held_for(lesson))
    loose = [
        (prose.strip().splitlines()[0], figure)
        for prose, outputs, code in sections_of(read(lesson.notebook))
        if not prose.startswith(("## Exercises", "## Quiz"))  # these make up their numbers
        for figure in unsupported(NOT_FIGURES.sub("", prose), outputs, f"{code}\n{held}")
    ]
    assert loose == []


@every_lesson
def test_each_quiz_question_has_one_right_option_and_explains_them_all(lesson):
    quiz = text_of(read(lesson.notebook), "markdown").split("## Quiz")[1].split("\n## ")[0]
    questions = re.split(r"^\*\*\d\. ", quiz, flags=re.MULTILINE)[1:]
    assert len(questions) >= (3 if lesson.number else 1)
    for question in questions:
        verdicts = re.findall(r"</summary>\n\n\*\*(Right|No)\.\*\* \S", question)
        assert len(verdicts) == question.count("<details>") >= 3
        assert verdicts.count("Right") == 1


@every_lesson
def test_each_of_its_panels_is_shown_and_tested(lesson):
    module = import_module(f"helpers.panels.{lesson.module}")
    names = [name for name in vars(module) if name.endswith("_panel")]
    assert names
    for name in names:
        assert f"{name}(" in text_of(read(lesson.notebook), "code")
        assert f"{name}(" in claims_held_for(lesson)


def minutes_on_the_main_path(notebook):
    minutes, skipped_at = 0, None
    for cell in notebook.cells:
        if cell.cell_type == "code":
            minutes += 0 if skipped_at else 2 if "_panel(" in cell.source else 0.5
            continue
        for line in cell.source.splitlines():
            if (heading := re.match(r"(##+) (.+)", line)) and len(heading[1]) <= (skipped_at or 9):
                aside = heading[2].startswith(("Optional: ", "Exercises", "Quiz", "Out in the"))
                skipped_at = len(heading[1]) if aside else None
            words = re.findall(r"[^\s|]*\w[^\s|]*", re.sub(r"\]\(\S+\)", "", line))
            minutes += 0 if skipped_at else len(words) / 130
    return minutes


@pytest.mark.parametrize("lesson", LESSONS[:8], ids=lambda lesson: lesson.notebook)
def test_a_core_lessons_main_path_takes_at_most_35_minutes(lesson):
    assert 5 < minutes_on_the_main_path(read(lesson.notebook)) <= 35


def test_no_blind_rule_beats_chance_on_the_quizzes():
    gains = {"longest": [], "shortest": [], 0: [], 1: [], 2: []}
    for lesson in LESSONS:
        quiz = text_of(read(lesson.notebook), "markdown").split("## Quiz")[1].split("\n## ")[0]
        for question in re.split(r"^\*\*\d\. ", quiz, flags=re.MULTILINE)[1:]:
            options = re.findall(r"<summary>(.*?)</summary>\s*\*\*(Right|No)", question, re.DOTALL)
            lengths = [len(words) for words, _ in options]
            right = [verdict for _, verdict in options].index("Right")
            for rule, gain in gains.items():
                wanted = {"longest": max(lengths), "shortest": min(lengths)}.get(rule)
                picked = [at for at, length in enumerate(lengths) if length == wanted] or [rule]
                gain.append((right in picked) / len(picked) - 1 / len(options))
    means = {rule: round(sum(gain) / len(gain), 3) for rule, gain in gains.items()}
    assert max(map(abs, means.values())) <= 0.05, means


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.notebook)
def test_no_picture_is_named_by_a_side_that_it_loses_on_a_phone(lesson):
    prose = " ".join(c.source for c in read(lesson.notebook).cells if c.cell_type == "markdown")
    sides = r"\b(?:left|middle|right)\s+(?:picture|plot)|picture\s+on\s+the\s+(?:left|right)"
    assert not re.findall(sides, prose)
