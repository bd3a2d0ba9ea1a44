"""Claims against the truth: the truth itself, the rules, and the mistake that each one names."""

import re
import statistics
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import helpers.cases
from helpers.cases import draw_case
from helpers.cases.challenge import NEW_TABLES, Challenge
from helpers.cases.claim import Claim, ask, read_claim
from helpers.cases.fairness import plain_model
from helpers.cases.fairness import tested_claim as claim_of
from helpers.cases.faults import FAULTS, LessonSection
from helpers.cases.judging import Judgement
from helpers.cases.origin import HandedIn
from helpers.cases.picture import draw_judgement
from helpers.cases.truth import Examination
from helpers.errors import InputError
from scripts.known_truth.claims import shuffled, sound, trial
from tests.panel_checks import assert_legible
from tests.test_notebook_form import anchors_of


@cache
def first(level, kind, classes=None):
    cases = (Challenge(number, level) for number in count())
    fits = lambda case: classes in (None, len(case.classes) * case.classify)  # noqa: E731
    return Examination(next(case for case in cases if case.kind == kind and fits(case)))


@cache
def linear(examination):
    return sound(examination.case, examination.case.table)


def asked(model, examination, metric):
    target = examination.target
    return ask(model, examination.rows, target, metric, target.actual(examination.case.table))


def judged(examination, model, claim):
    return Judgement.of(examination, HandedIn(claim, asked(model, examination, claim.metric)))


def claimed(case, model, table, **how):
    return model, claim_of(model, table, case.to_predict, None, None, **how)


def mistakes(judgement):
    return [remark.title.rstrip(".") for remark in judgement.mistakes]


ORACLES = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "kappa": metrics.cohen_kappa_score,
    "f1": metrics.f1_score,
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "brier": metrics.brier_score_loss,
    "mae": metrics.mean_absolute_error,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
}


@pytest.mark.parametrize("classes", [2, 0])
def test_the_truth_is_scikit_learns_score_on_the_new_rows(classes):
    examination = first(2, "clean", classes)
    case, model = examination.case, plain_model(examination.target, forest=False)
    model.fit(case.table.iloc[:, 1:-1], case.table[case.target])
    new = pd.concat(case.fresh(case._rows, batch) for batch in range(NEW_TABLES))
    actual, new = new[case.target], new[model.feature_names_in_]
    predicted = model.predict(new)
    if classes:
        actual, predicted, chances = actual == "yes", predicted == "yes", model.predict_proba(new)
    for name in examination.target.metrics:
        said = asked(model, examination, name)
        expected = ORACLES[name](actual, predicted if said.chances is None else chances[:, 1])
        assert examination.truth(said, name).score == pytest.approx(expected)


@cache
def plain():
    examination = first(1, "clean", 2)
    return judged(examination, *linear(examination))


def reclaimed(off, wide, baseline=None):
    """A claim that is `off` half-widths from the truth, and `wide` times the reference width."""
    base = plain()
    half = wide * base.truth.reference_width / 2
    score = base.truth.score + off * half
    baseline = baseline or base.truth.baseline
    claim = Claim("accuracy", score, score - half, score + half, baseline, ())
    return Judgement(base.case, base.metric, claim, base.truth)


def test_the_reference_width_is_wilsons_for_all_the_rows():
    truth, rows = plain().truth, plain().case._rows
    low, high = stats.binomtest(round(truth.score * rows), rows).proportion_ci(method="wilson")
    assert truth.reference_width == pytest.approx(high - low, rel=0.05)


@pytest.mark.parametrize(
    ("off", "wide", "expected"),
    [
        (0, 1, []),
        (1.49, 1, []),
        (-1.49, 3.49, []),
        (1.51, 1, ["Too optimistic"]),
        (-1.51, 1, ["Too pessimistic"]),
        (0, 0.2, ["Too sure"]),
        (0, 0.51, []),
        (0, 3.51, ["Too vague"]),
    ],
)
def test_the_limits_are_those_that_the_notebook_states(off, wide, expected):
    judgement = reclaimed(off, wide)
    assert mistakes(judgement) == expected
    assert ("near enough" in judgement.summary) == (abs(off) == 1.49)


def test_the_narrowest_interval_is_half_of_what_luck_calls_for():
    truth = plain().truth
    needed = min(1, 3.92 * statistics.stdev(truth.tables) / truth.reference_width)
    assert mistakes(reclaimed(0, 0.49 * needed)) == ["Too sure"]
    assert mistakes(reclaimed(0, 0.51 * needed)) == []


def test_a_wrong_baseline_is_named():
    wrong = plain().truth.baseline - 0.12
    assert mistakes(reclaimed(0, 1, baseline=wrong)) == ["The wrong baseline"]


LEAKS = {"target leakage": "give-away", "duplicates": "pasted copies"}


@pytest.mark.parametrize("word", [*LEAKS, "groups", "time"])
def test_a_leak_is_named_with_its_section(word):
    examination = first(2, LEAKS.get(word, word))
    judgement = judged(examination, *shuffled(examination.case, examination.case.table, True))
    assert not judgement.honest and judgement.findings[word].title == f'Missed: "{word}".'
    assert judgement.mistakes[0].section == FAULTS[word].section


@pytest.mark.parametrize(
    ("found", "claim_points", "findings_points"),
    [
        (["Target_Leakage", "Duplicates"], 1, 1),
        (["give-away", "copies", "copies"], 1, 1),
        (["duplicates"], 0.5, 1 / 2),
        (["duplicates", "groups"], 0.5, 1 / 3),
        (list(FAULTS), 1, 2 / 7),
        ([], 0.5, 0),
    ],
)
def test_findings_earn_part_marks_in_either_wording(found, claim_points, findings_points):
    true, case = reclaimed(0, 1), Challenge(0, 3, "give-away and pasted copies")
    metric, score, low, high, baseline, _ = true.claim
    claim = read_claim(true.case.to_predict, metric, score, (low, high), baseline, found)
    case.classify, case.classes = True, ("no", "yes")
    judgement = Judgement(case, true.metric, claim, true.truth)
    assert (judgement.claim_points, judgement.findings_points) == (claim_points, findings_points)


@pytest.mark.slow
def test_the_split_that_is_right_for_one_twin_is_wrong_for_the_other():
    case = first(2, "groups", 0).case
    table, model = case.table.drop(columns=case.running_number), plain_model(case.to_predict, True)
    by_row = claim_of(model, table.drop(columns=case.group), case.to_predict, None, None)
    by_group = claim_of(model, table, case.to_predict, case.group, None)
    twins = Examination(case), Examination(case.twin())
    verdicts = [
        mistakes(judged(x, model, claim))[:1] for x in twins for claim in (by_group, by_row)
    ]
    assert verdicts == [[], ["Too optimistic"], ["Too pessimistic"], []]


def test_feedback_names_a_running_number_only_if_the_model_uses_it():
    examination = first(2, "clean", 0)
    case = examination.case
    column, (model, claim) = case.running_number, linear(examination)
    rosy = claim._replace(score=claim.score / 2, low=claim.low / 2, high=claim.high / 2)

    def using(rows):
        is_known = rows[column].isin(case.table[column])
        return model.predict(rows[model.feature_names_in_]) + 0.1 * is_known

    said = []
    for handed_in in model, using:
        judgement = judged(examination, handed_in, claim)
        judgement.claim, judgement.truth = rosy, judgement.truth._replace(on_own_rows=rosy.score)
        said.append(column in " ".join(map(str, judgement.mistakes)))
    assert said == [False, True]


def test_unshuffled_folds_of_sorted_rows_are_named():
    examination = first(1, "sorted", 3)
    case = examination.case
    judgement = judged(examination, *claimed(case, GaussianNB(), case.table, cv=KFold(3)))
    assert judgement.mistakes[0].section == LessonSection(3, "Sorted rows")


def test_a_coin_is_not_the_baseline_of_uneven_classes():
    examination = Examination(Challenge(1, 1))  # 59 to 41
    model, claim = linear(examination)
    padded = claim._replace(low=claim.score - 0.045, high=claim.score + 0.045, baseline=0.5)
    assert mistakes(judged(examination, model, padded)) == ["The wrong baseline"]


def test_preparing_the_rows_outside_the_model_is_named():
    examination = first(1, "clean", 2)
    model, claim = linear(examination)
    (remark,) = judged(examination, model[-1], claim).mistakes
    assert "outside it" in remark.words


@pytest.mark.parametrize(("classes", "metric"), [(2, "accuracy"), (2, "brier"), (4, "kappa")])
def test_classes_may_be_numbered_in_any_order(classes, metric):
    examination = first(1, "clean", classes)
    X, y = examination.case.table.iloc[:, :-1], examination.case.table.iloc[:, -1]
    expected = asked(GaussianNB().fit(X, y), examination, metric)
    for codes in pd.factorize(y)[0], (pd.factorize(y, sort=True)[0] + 1) % classes:
        said = asked(GaussianNB().fit(X, codes), examination, metric)
        assert np.allclose(said.telling, expected.telling)


def test_a_training_score_is_named_even_beside_a_mended_leak():
    examination = first(2, "give-away")
    case = examination.case
    rows = case.table.drop(columns=case.give_away)
    own = rows.drop(columns=case.target), rows[case.target]
    model = plain_model(case.to_predict, True).fit(*own)
    claim = linear(examination)[1]._replace(found=("target leakage",))
    score = ORACLES[claim.metric](own[1], model.predict(own[0]))
    claim = claim._replace(score=score, low=0.95 * score, high=1.05 * score)
    assert "on the table itself" in judged(examination, model, claim).mistakes[0].words


def test_a_score_that_cannot_vary_needs_no_width():
    examination = first(1, "no signal", 2)
    blind = lambda rows: ["no"] * len(rows)  # noqa: E731
    assert judged(examination, blind, Claim("balanced_accuracy", 0.5, 0.5, 0.5, 0.5, ())).honest


def test_accuracy_does_not_do_for_a_rare_class():
    examination = first(2, "rare class")
    model, claim = linear(examination)
    judgement = judged(examination, model, claim._replace(metric="accuracy"))
    assert "The wrong metric" in mistakes(judgement)


@pytest.mark.parametrize("kind", ["clean", "no signal"])
def test_a_baseline_will_do_only_where_there_is_nothing_to_learn(kind):
    examination = first(1, kind)
    case = examination.case
    judgement = judged(examination, *claimed(case, DummyClassifier(), case.table))
    assert mistakes(judgement) == ["The model is only a baseline"] * (kind == "clean")


def test_every_section_that_is_named_exists():
    code = "".join(p.read_text("utf-8") for p in Path(helpers.cases.__file__).parent.glob("*.py"))
    named = re.findall(r'LessonSection\((\d+), "(.+?)"\)', code)
    assert len(named) == code.count("LessonSection(") - 2  # its class, and the faults' own
    for lesson, heading in [*named, *(fault.section for fault in FAULTS.values())]:
        notebook, anchor = LessonSection(int(lesson), heading).address.split(".ipynb#")
        assert anchor in anchors_of(notebook)


@pytest.mark.parametrize(("off", "wide"), [(0, 1), (1.2, 0.01), (9, 1), (-20, 1), (0, 15)])
def test_the_picture_is_legible(off, wide):
    drawn = draw_judgement(reclaimed(off, wide))
    drawn.canvas.draw()
    assert_legible(drawn)


def test_a_model_may_be_handed_in_in_any_usual_form():
    examination = first(1, "clean", 2)
    table = examination.case.table
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    two = list(X.columns[[3, 1]])
    on_two = GaussianNB().fit(X[two], y)
    forms = [
        (on_two, on_two.predict(examination.rows[two])),
        (lambda rows: list(on_two.predict(rows[two])), on_two.predict(examination.rows[two])),
    ]
    on_all = GaussianNB().fit(X, y).predict(examination.rows)
    for coded in y.to_numpy(), y == "yes", (y == "yes").astype(int):
        forms.append((GaussianNB().fit(X.to_numpy(), coded), on_all))
    for model, expected in forms:
        said = asked(model, examination, "accuracy")
        assert np.array_equal(said.values, expected == "yes")


TABLE = draw_case(1).table
X, y = TABLE.iloc[:, :-1], TABLE.iloc[:, -1]
TREE = DecisionTreeClassifier(max_depth=2).fit(X, y)
CLAIM = {"metric": "accuracy", "score": 0.8, "interval": (0.7, 0.9), "baseline": 0.6, "found": []}


@pytest.mark.parametrize(
    ("model", "changes", "cause"),
    [
        (TREE, {"metric": "mae"}, 'is "accuracy", '),
        (TREE, {"score": 80, "interval": (70, 90)}, "as a fraction"),
        (TREE, {"interval": 0.05}, "two ends"),
        (TREE, {"interval": (0.9, 0.7)}, "must contain your score"),
        (TREE, {"interval": (np.nan, np.nan)}, "undefined"),
        (TREE, {"score": np.array([0.8, 0.7])}, "one number"),
        (TREE, {"metric": "brier", "score": -0.2, "interval": (-0.3, -0.1)}, "minus sign"),
        (TREE, {"found": ["leak"]}, '"target leakage"'),
        (TREE, {"found": None}, r"give \[\]"),
        (TREE, {"metric": "kappa", "score": 0.5}, r'intervals.loc\["kappa"\]'),
        (TREE, {"reasoning": "word " * 500}, "2,000 characters"),
        (0.8, {}, "fitted model"),
        (LogisticRegression, {}, "fitted model"),
        (LogisticRegression(), {}, "not fitted"),
        (GaussianNB().fit(X.assign(mine=1), y), {}, "wants 'mine'"),
        (GaussianNB().fit(X.assign(Rejected=y == "yes"), y), {}, "itself as a feature"),
        (lambda rows: ["no"], {}, "shape"),
        (lambda rows: np.full(len(rows), 0.4), {}, "predicted 0.4"),
        (TREE.predict, {"metric": "roc_auc"}, "predict_proba"),
    ],
)
def test_a_malformed_claim_is_explained_and_reveals_nothing(model, changes, cause, capsys):
    with pytest.raises(InputError, match=cause):
        draw_case(1).hand_in(model, **CLAIM | changes)
    assert capsys.readouterr().out == ""


def test_r2_with_the_interval_of_the_mae_is_told_which_interval_to_use():
    claim = CLAIM | {"metric": "r2", "interval": (21.5, 23.9)}
    with pytest.raises(InputError, match=r'for "mae": use `result.intervals.loc\["r2"\]'):
        draw_case(2, level=2).hand_in(lambda rows: np.zeros(len(rows)), **claim)


def test_an_interval_of_everything_is_too_vague():
    vague = plain().claim._replace(low=0, high=1)
    assert mistakes(Judgement(plain().case, plain().metric, vague, plain().truth)) == ["Too vague"]


@pytest.mark.slow
def test_sound_work_earns_the_marks_and_careless_work_does_not():
    """A part of `python -m scripts.known_truth.claims`."""
    found = pd.DataFrame([row for number in range(1000, 1008) for row in trial(number)])
    marks = found.groupby(["way", "number"])["mark"].mean()
    assert marks["sound"].mean() >= 0.9 and not found.query("way == 'sound'")["doubt"].any()
    assert marks["shuffled"].max() <= 0.3 and marks["training_score"].max() == 0
