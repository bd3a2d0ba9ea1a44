"""Lesson 04: its panels' numbers against scikit-learn and SciPy, and its claims across seeds."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from matplotlib.markers import CARETDOWN, CARETUP
from scipy import stats
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

from helpers import C45Classifier, WekaKFold, WekaPercentageSplit, evaluate, load, plots
from helpers.evaluation import wilson_interval
from helpers.panels import variance
from helpers.panels.controls import SEEDS
from helpers.panels.material import FixedSplits
from helpers.plots.variance import seeds_and_truths
from helpers.population import clinic
from helpers.simulation import LookupTable, deal_folds
from tests import notebook_files
from tests.installed_weka import SAMPLES, needs_weka
from tests.panel_checks import assert_legible, sweep

LOANS = load("credit")
RISK = LOANS.pop("class")
TABLES = {"64 cells": LookupTable((0, 1, 2), 4), "4 cells": LookupTable((0, 1), 2)}


def last_sample(model, rows, folds, repeats, seed):
    """The scores and the truth of the last sample in a batch, by refitting on every fold."""
    X, y = clinic().sample(rows, 100 * seed - 1)
    table = TABLES[model]
    scores = [
        [
            np.mean(table.fit(X[deal != f], y[deal != f]).predict(X[deal == f]) == y[deal == f])
            for f in range(folds)
        ]
        for deal in deal_folds(y, folds, repeats, 100 * seed - 1)
    ]
    return np.array(scores), clinic().true_accuracy(table.fit(X, y))


@needs_weka
def test_a_path_to_wittens_file_replays_his_twenty_numbers(capsys):
    notebook = notebook_files.read("04_holdout_vs_cv_variance")
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    scope = {}

    def printed_by(words, old="", new=""):
        exec(next(cell for cell in cells if words in cell).replace(old, new), scope)
        return capsys.readouterr().out.splitlines()

    printed_by("import numpy")
    published = printed_by("his_holdout = ")
    printed_by("def summary")
    printed_by("def witten_experiment", 'witten_experiment(load("credit"))', "None")
    path = repr(str(SAMPLES / "diabetes.arff"))
    assert printed_by("diabetes_path = ", "= None", f"= {path}") == [
        f"{published[0]} -> 74.8% ± 4.6",
        f"{published[1]} -> 74.5% ± 0.9",
        "baseline: 65.1%",
    ]


def test_seeds_panel():
    encoded = pd.get_dummies(LOANS, dtype=float).to_numpy()
    models = {
        "C4.5": (C45Classifier(), LOANS),
        "C4.5, unpruned": (C45Classifier(prune=False), LOANS),
        "naive Bayes": (GaussianNB(), encoded),
    }
    panel = variance.seeds_panel().set(model="naive Bayes", repeats=5, folds=5)
    # Twenty repeats of twenty folds at equal cost would take 800 fits.
    for settings, view in sweep(panel, most=3, mixes=0, repeats=(10, 5)):
        (model, X), folds, seed = models[settings["model"]], settings["folds"], settings["seed"]
        each = folds if settings["equal_cost"] else 1
        splitters = [WekaPercentageSplit(100 - 100 / folds, seed * each - i) for i in range(each)]
        holdout = np.mean([cross_val_score(model, X, RISK, cv=cv) for cv in splitters])
        crossed = cross_val_score(model, X, RISK, cv=WekaKFold(folds, seed)).mean()
        run = view.numbers
        assert (run.holdout[0], run.cross_validation[0]) == pytest.approx((holdout, crossed))
        assert len(run.holdout) == len(run.cross_validation) == settings["repeats"]
        for scores in run.holdout, run.cross_validation:
            assert f"{scores.mean():.1%} ± {100 * stats.tstd(scores):.1f}" in view.sentence


def test_misses_panel():
    for settings, view in sweep(variance.misses_panel(), most=4, mixes=2):
        scores, truth = last_sample("64 cells", **settings)
        estimates = np.array([scores[0, 0], scores[:, 0].mean(), scores[0].mean(), scores.mean()])
        points = np.array(list(view.numbers.points.values()))
        assert points[:, -1] == pytest.approx(100 * (estimates - truth))
        assert view.numbers.typical == pytest.approx(np.linalg.norm(points, axis=1) / 10)
        assert f"one holdout {view.numbers.typical[0]:.1f} (1 fit)" in view.sentence


def test_coverage_panel():
    for settings, view in sweep(variance.coverage_panel(), most=5, mixes=3):
        recipe = settings.pop("interval")
        if settings["repeats"] == 1 and "seeds" in recipe:
            assert view.sentence.startswith("One seed has no SD") and not view.png
            continue
        scores, truth = last_sample(rows=768, **settings)
        low, high = view.numbers.intervals[-1]
        if recipe in ("Wilson", "effective rows"):
            k = settings["folds"]
            rows = 768 if recipe == "Wilson" else 768 * (k - 1) / (2 * k - 1)
            z = [(scores.mean() - end) / np.sqrt(end * (1 - end) / rows) for end in (low, high)]
            assert z == pytest.approx([1.959964, -1.959964])
        else:
            used = scores.ravel() if recipe == "corrected" else scores.mean(axis=1)
            ratio = 1 / (settings["folds"] - 1) if recipe == "corrected" else 0
            factor = stats.t.ppf(0.975, len(used) - 1) * np.sqrt(1 / len(used) + ratio)
            margin = stats.tstd(used) * (1 if "SD" in recipe else factor)
            assert [low, high] == pytest.approx([used.mean() - margin, used.mean() + margin])
        assert view.numbers.truths[-1] == pytest.approx(truth)
        held = sum(a <= t <= b for (a, b), t in zip(*view.numbers[:2], strict=True))
        assert f"in {held} of 100" in view.sentence


def credit_spreads(model="C4.5", folds=10, seed=1, equal_cost=False):
    run = variance.credit_scores(model, folds, 10, seed, equal_cost)
    return np.array([stats.tstd(run.holdout), stats.tstd(run.cross_validation)])


@pytest.mark.parametrize("model", ["C4.5", "C4.5, unpruned", "naive Bayes"])
@pytest.mark.slow
def test_one_holdout_has_at_least_twice_the_spread(model):
    assert min(np.divide(*credit_spreads(model, seed=seed)) for seed in SEEDS) > 2


@pytest.mark.slow
def test_equal_cost_and_a_larger_test_set_both_steady_the_holdout():
    usual, equal, halves = (
        np.array([credit_spreads(seed=seed, **change) for seed in SEEDS])
        for change in ({}, {"equal_cost": True}, {"folds": 2})
    )
    assert np.median(equal[:, 0] / usual[:, 0]) == pytest.approx(1 / 3, abs=0.08)
    assert (np.diff(equal) / np.diff(usual) < 0.5).mean() >= 0.8
    assert (halves[:, 1] > usual[:, 1]).mean() >= 0.75
    assert (halves[:, 0] < usual[:, 0]).all()


def test_ten_holdouts_miss_about_a_third_of_the_rows():
    tests = [next(WekaPercentageSplit(90, seed).split(LOANS))[1] for seed in range(1, 11)]
    assert 1 - len(np.unique(tests)) / 1000 == pytest.approx(0.9**10, abs=0.03)


def test_every_seed_beats_the_baseline_and_none_can_prove_it():
    runs = [evaluate(C45Classifier(), LOANS, RISK, cv=WekaKFold(10, s)) for s in range(1, 11)]
    assert all(run.metrics["accuracy"] > 0.7 and run.interval.holds(0.7) for run in runs)


@cache
def typical_misses(folds=10, repeats=10, rows=768):
    """Seeds by methods. The 20 batches hold 2,000 samples, four times the notebook's."""
    return np.array([variance.misses(folds, repeats, rows, seed).typical for seed in SEEDS])


@cache
def counts_held(interval, model="64 cells", repeats=10):
    return np.array([variance.coverage(interval, model, 10, repeats, s).held.sum() for s in SEEDS])


def width(interval, repeats=10):
    return np.diff(variance.coverage(interval, "64 cells", 10, repeats, 1).intervals).mean()


@pytest.mark.slow
def test_the_ranking_of_the_methods_and_the_floor():
    one, ten, crossed, repeated = typical_misses().mean(axis=0)
    assert one > 1.8 * ten and ten > 1.08 * crossed and 0.9 * crossed < repeated < crossed
    assert crossed / (100 * width("mean ± SD over seeds") / 2) == pytest.approx(3.2, abs=0.5)
    gains = typical_misses(repeats=1) - typical_misses(repeats=20)
    assert (gains.argmax(axis=1) == 1).all()
    assert typical_misses(repeats=20).min() > 1.6


@pytest.mark.slow
def test_rows_help_more_than_folds():
    usual, folds, rows = (
        typical_misses(repeats=1, **change)[:, 2] for change in ({}, {"folds": 20}, {"rows": 1536})
    )
    assert (rows < folds).sum() >= 18 and rows[0] < folds[0]
    assert folds.mean() == pytest.approx(usual.mean(), rel=0.06)


@pytest.mark.slow
def test_coverage_of_each_recipe():
    assert counts_held("mean ± SD over seeds").max() < 50
    assert counts_held("t over seeds").mean() == pytest.approx(20, abs=4)
    assert 82 < counts_held("Wilson").mean() < 91
    assert 82 < counts_held("corrected").mean() < 91
    assert 2 < counts_held("Wilson").std() < 6


@pytest.mark.slow
def test_more_repeats_lower_the_coverage():
    for interval in "t over seeds", "corrected":
        few = counts_held(interval, repeats=2 if "seeds" in interval else 1)
        assert (few > counts_held(interval, repeats=20)).all()
    assert counts_held("corrected", repeats=1).mean() == pytest.approx(95, abs=2)
    assert width("corrected", 1) / width("t over seeds") == pytest.approx(10, abs=1.5)
    assert width("corrected", 20) / width("corrected", 1) == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.slow
def test_effective_rows_keep_their_margin_and_their_promise_with_any_repeats():
    for repeats in 1, 10, 20:
        counts = counts_held("effective rows", repeats=repeats)
        assert counts.mean() == pytest.approx(96, abs=1) and 1 < counts.std() < 3
        assert width("effective rows", repeats) == pytest.approx(width("effective rows"), rel=0.005)


@pytest.mark.parametrize(("folds", "repeats"), [(2, 1), (10, 1), (2, 10), (10, 10)])
def test_the_panels_effective_rows_are_evaluates(folds, repeats):
    X, y = clinic().sample(768, 99)
    deals = deal_folds(y, folds, repeats, 99)
    cv = FixedSplits(split for deal in deals for split in PredefinedSplit(deal).split())
    in_panel = variance.coverage("effective rows", "64 cells", folds, repeats, 1).intervals[-1]
    assert evaluate(LookupTable(), X, y, cv=cv).interval == pytest.approx(in_panel, abs=2e-4)


def test_an_interval_that_leaves_the_frame_gets_an_arrowhead():
    panel = variance.coverage_panel().set(interval="corrected", folds=2, repeats=1)
    run, ax = panel.refresh().numbers, panel.canvas.figure.axes[0]
    beyond = np.abs(100 * (run.intervals - run.truths[:, None])) > ax.get_ylim()[1]
    arrowheads = [line for line in ax.lines if line.get_marker() in (CARETUP, CARETDOWN)]
    assert sum(len(line.get_xdata()) for line in arrowheads) == beyond.sum() > 0


def test_the_methods_sentence_and_wittens_margin():
    result = evaluate(C45Classifier(), LOANS, RISK, cv=WekaKFold(10, 1))
    sentence = notebook_files.read("04_holdout_vs_cv_variance").cells[-1].source
    assert f"{result.metrics['accuracy']:.1%}, against 70.0%" in sentence
    assert "{:.1%} to {:.1%}".format(*result.interval) in sentence
    assert f"= {1000 * 9 / 19:.0f}," in sentence
    assert wilson_interval(0.745, 768 * 9 / 19).low - 500 / 768 > 0.04


@pytest.mark.slow
def test_a_steady_model_suits_wilson_and_ruins_the_seeds():
    assert counts_held("t over seeds", "4 cells").max() <= 3
    assert counts_held("Wilson", "4 cells").mean() == pytest.approx(95, abs=2)


@pytest.mark.slow
def test_evaluate_keeps_its_promise_with_a_steady_and_an_unsteady_table():
    for table, least, most in (LookupTable(), 0.94, 0.98), (LookupTable((0, 1), 2), 0.98, 1):
        held = []
        for seed in range(400):
            X, y = clinic().sample(768, seed)
            truth = clinic().true_accuracy(table.fit(X, y))
            held.append(evaluate(table, X, y).interval.holds(truth))
        assert least < np.mean(held) <= most


@pytest.mark.parametrize("seed", SEEDS)
def test_evaluate_is_wilson_on_fewer_rows(seed):
    # Two folds count 900 rows as 300.
    result = evaluate(LookupTable(), *clinic().sample(900, seed), cv=KFold(2))
    share, z = result.metrics["accuracy"], stats.norm.ppf(0.975)
    ends = np.roots([1 + z**2 / 300, -2 * share - z**2 / 300, share**2])
    assert result.interval == pytest.approx(np.sort(ends))


def test_each_researchers_error_is_the_mean_of_the_seeds_minus_the_truth():
    figure, ax = plots.figure(height=3.6)
    seeds_and_truths(ax, np.array([[0.70, 0.72], [0.75, 0.77]]), np.array([0.74, 0.755]))
    assert [text.get_text().strip() for text in ax.texts] == ["error −3.0", "error +0.5"]
    figure.canvas.draw()
    assert_legible(figure)


def test_the_quiz_interval():
    assert np.round(wilson_interval(0.82, 200), 2).tolist() == [0.76, 0.87]


def test_the_methods_figures_by_the_textbook_formula():
    share = evaluate(C45Classifier(), LOANS, RISK, cv=WekaKFold(10, 1)).metrics["accuracy"]
    rows, z = 1000 / (1 + 10 / 9), stats.norm.ppf(0.975)
    reach = z * np.sqrt(share * (1 - share) / rows + (z / rows / 2) ** 2)
    ends = (share + z**2 / rows / 2 + np.array([-reach, reach])) / (1 + z**2 / rows)
    assert [share, *ends] == pytest.approx([0.705, 0.662, 0.744], abs=0.0005)
