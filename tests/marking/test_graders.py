"""`check` in other graders, and on an exercise of one's own."""

import json
from importlib.util import find_spec

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

from helpers.errors import InputError
from helpers.exercises import Exercise, check, feedback, hint, solution
from tests.marking.graders import autograde, nbgrader_scores, run_commands, set_up_nbgrader
from tests.marking.submissions import GUIDE, lay_out, recipe, worked


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason="needs the graders extra")


@pytest.mark.slow
@needs("nbgrader")
def test_the_nbgrader_recipe(tmp_path):
    set_up_nbgrader(tmp_path, {"blank": "NNN", "half": "PFN", "solved": "PPP"})
    autograde(tmp_path)
    assert nbgrader_scores(tmp_path) == {"blank": (0, 3), "half": (1, 3), "solved": (3, 3)}


@pytest.mark.slow
@needs("otter")
@pytest.mark.parametrize(("answers", "points"), [("NNN", 0), ("PPP", 3)])
def test_the_otter_recipe(tmp_path, answers, points):
    tests, commands = recipe("Otter")
    lay_out(tmp_path, {"tests/lab.py": tests, "handed_in.ipynb": worked(answers)})
    run_commands(commands, tmp_path)
    results = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert [(r["score"], r["max_score"]) for r in results if "score" in r] == [(points, 3)]


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(feedback, "display", lambda output, **more: outputs.append((output, more)))
    return outputs


def test_only_a_pass_is_true_and_a_cell_shows_nothing_more(shown):
    right = check("3.1", lambda correct, tested: sum(correct) / sum(tested))
    assert right
    assert not any(check("3.1", wrong) for wrong in [lambda *_: ..., lambda *_: 0.5, None])
    assert DisplayFormatter().format(right) == ({}, {})


def test_the_guides_own_exercise(tmp_path, monkeypatch, shown):
    blocks = recipe("An exercise of your own", GUIDE.with_name("units.md"))
    lay_out(tmp_path, {"ours.py": next(block for block in blocks if "Exercise(" in block)})
    monkeypatch.syspath_prepend(tmp_path)
    from ours import SPECIFICITY

    assert check(SPECIFICITY, lambda a, p: sum((a == 0) & (p == 0)) / sum(a == 0))
    assert check(SPECIFICITY, lambda a, p: ...).status == "not attempted"
    assert "is the recall" in check(SPECIFICITY, lambda a, p: sum(a & p) / sum(a)).feedback
    assert not shown[-1][1]["metadata"], "it must not pass for one of the course's"
    hint(SPECIFICITY)
    assert "actual class is 0" in shown[-1][0]["text/plain"]
    solution(SPECIFICITY)
    assert "import numpy as np\n\n\ndef specificity(actual, predicted):" in shown[-1][0].data


def test_the_least_exercise_with_unseeded_cases(shown):
    def scaled(x: float, by: int = 2) -> float:
        return x * by

    exercise = Exercise("B", scaled, lambda: [(x,) for x in np.random.default_rng().random(3)])
    assert check(exercise, lambda x: x + x)
    assert not check(exercise, lambda x: x + 1)
    assert "hint" not in shown[-1][0]["text/plain"]
    solution(exercise)
    assert "def scaled(x, by=2):\n    return x * by\n" in shown[-1][0].data


def inverse(x):
    return 1 / x


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((inverse, lambda: [(1,), (0,)]), "its own solution fails on case 2"),
        ((inverse, lambda: []), "returns tuples"),
        ((inverse, lambda: [1, 2]), "returns tuples"),
        ((inverse, [(1,)]), "must be a function"),
        ((lambda x: x, lambda: [(1,)]), "with def"),
        ((inverse, lambda: [(1,)], {}, "One hint."), "list of sentences"),
    ],
)
def test_a_faulty_exercise_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        check(Exercise("C", *arguments), inverse)
